"""Identifies what would read a source, so that a document is parsed again only if that changed."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from sota_tracker.bundled import get_bundled_directory, list_source_files
from sota_tracker.records.definition import Definition
from sota_tracker.records.sources import Source
from sota_tracker.registry.files import RegistryOverlay
from sota_tracker.scrapers.plugins import list_plugins

_PARSER_SOURCES = (
    *(
        f"{package}/**/*.py"
        for package in ("scrapers", "tables", "registry", "records", "redaction")
    ),
    "store/staging.py",
    "crawl/pagination.py",
)


def compute_parser_fingerprint(source: Source, overlay: RegistryOverlay) -> str:
    pins = source.model_dump_json(include={*Definition.model_fields, "hosts", "max_megabytes"})
    registry = b"\0".join(content for _, content in overlay)
    return hashlib.sha256(_hash_installed_parsers() + pins.encode() + registry).hexdigest()[:16]


@cache
def _hash_installed_parsers() -> bytes:
    digest = hashlib.sha256()
    for file in _list_parser_files():
        digest.update(file.read_bytes())
    for plugin in list_plugins():
        digest.update(
            f"{plugin.name} {plugin.value} {plugin.dist and plugin.dist.version}".encode()
        )
    return digest.digest()


def _list_parser_files() -> Iterator[Path]:
    yield from list_source_files(*_PARSER_SOURCES)
    yield from sorted(get_bundled_directory("data").rglob("*.*"))
    yield from sorted(get_bundled_directory("scrapers").glob("*.toml"))
    for plugin in list_plugins():  # one under development changes without a new version
        spec = find_spec(plugin.module.partition(".")[0])
        if spec and spec.submodule_search_locations:
            for directory in spec.submodule_search_locations:
                yield from sorted(Path(directory).rglob("*.py"))
        elif spec and spec.origin and Path(spec.origin).is_file():
            yield Path(spec.origin)
