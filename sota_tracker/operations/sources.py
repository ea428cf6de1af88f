"""Creates a workspace and edits its list of sources."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from slugify import slugify

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.crawl.retrieve import locate
from sota_tracker.crawl.source_names import require_known
from sota_tracker.errors import SotaError
from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.manifest import SnapshotManifest
from sota_tracker.fetch.urls import get_site, is_remote
from sota_tracker.files import translate_write_errors, write_whole
from sota_tracker.operations.settings_file import edit_settings
from sota_tracker.records.sources import Source
from sota_tracker.records.validation import validate_model
from sota_tracker.records.workspace import Workspace
from sota_tracker.scrapers.catalog import list_preset_entries, load_catalog, resolve_source
lazy from sota_tracker.scrapers.indexes.syndication import build_arxiv_feed_url
lazy from sota_tracker.scrapers.scraper_registry import require_scraper
lazy from sota_tracker.store.crawl_state import (
    SourceSummary,
    list_stored_sources,
    read_source_summaries,
)
lazy from sota_tracker.store.database import lock_workspace, open_for_write, open_read_only
lazy from sota_tracker.store.derive import derive
lazy from sota_tracker.store.erase import purge_sources
lazy from sota_tracker.store.ingest import retire_source

_SETTINGS_HEADER = """\
# Sources, corrections and watches of this workspace. Edit freely: `sota add` and `sota remove`
# keep your comments.
"""
_STARTER = "starter"
_PLAIN_NAMES = {"", "readme", "index", "llms", "sitemap", "query", "head", "main", "master"}
_PLAIN_NAMES |= {"raw", "resolve", "api", "html"}


def create_workspace(workspace: Workspace, *, empty: bool) -> None:
    if workspace.settings_file.exists():
        raise SotaError(
            f"{workspace.root} is already a workspace, and was left as it is. "
            "Use `sota add` to track more, or name another folder with `sota -w DIR init`."
        )
    if workspace.root.exists() and not workspace.root.is_dir():
        raise SotaError(f"{workspace.root} is a file. Name a folder with `sota -w DIR init`.")
    with translate_write_errors(workspace.root):
        workspace.snapshots.mkdir(parents=True, exist_ok=True)
        starter = "" if empty else _copy_starter(workspace)
    write_whole(workspace.settings_file, (_SETTINGS_HEADER + starter).encode())
    with open_for_write(workspace):
        pass


def _copy_starter(workspace: Workspace) -> str:
    """Copies the starter boards, sparing the user's own files, and returns their entries."""
    boards = get_bundled_directory("data") / _STARTER
    folder = workspace.root / _STARTER
    folder.mkdir(exist_ok=True)
    for file in sorted(boards.iterdir()):
        if file.name != "sources.toml" and not (folder / file.name).exists():
            shutil.copyfile(file, folder / file.name)
    return "\n" + (boards / "sources.toml").read_text(encoding="utf-8")


def add(
    workspace: Workspace, texts: Sequence[str], name: str | None, pins: Mapping[str, Any]
) -> list[str]:
    """Returns the sources' names. One that is already tracked stays as it is."""
    if name is not None and len(texts) != 1:
        raise SotaError("--name names one source. Add the others in commands of their own.")
    if name is not None and not (name.strip() and name.isprintable()):
        raise SotaError("--name needs some printable text, such as my-board.")
    if pins.get("scraper"):
        require_scraper(pins["scraper"])
    names = []
    with edit_settings(workspace) as settings:
        present = dict(workspace.settings().sources)
        for text in texts:
            entry = _resolve_origin(workspace, text) | {
                k: v for k, v in pins.items() if v is not None
            }
            source = validate_model(Source, entry, f"The options for {masked(text)}")
            duplicate = next((key for key, other in present.items() if other == source), None)
            if duplicate and name in (None, duplicate):
                names.append(duplicate)
                continue
            chosen = _choose_name(name, source, present)
            settings.add(chosen, entry)
            present[chosen] = source
            names.append(chosen)
    return list(dict.fromkeys(names))


def list_untracked_entries(workspace: Workspace, preset: str | None = None) -> list[str]:
    """Return the catalog names of `preset`, or of `sota add --all`, that no source uses yet."""
    tracked = {source.catalog for source in workspace.settings().sources.values()}
    names = [name for name, entry in load_catalog().items() if entry.in_all]
    names = names if preset is None else list_preset_entries(preset)
    return [name for name in names if name not in tracked]


def remove(workspace: Workspace, names: Sequence[str], now: datetime, *, purge: bool) -> None:
    workspace.settings()  # names any fault in it before anything is changed
    with (
        lock_workspace(workspace),
        edit_settings(workspace) as settings,
        open_for_write(workspace, compact=purge) as connection,
    ):
        stored = list_stored_sources(connection, include_removed=purge)
        require_known(names, {*settings.sources, *stored})
        for name in set(names):
            settings.remove(name)
            if name in stored and not purge:
                retire_source(connection, name, now)
        if purge:
            purge_sources(connection, workspace, names, now)
        derive(connection, workspace, now)
    for name in names:
        SnapshotManifest(workspace.snapshots, name).forget()


def list_sources(workspace: Workspace) -> list[dict[str, Any]]:
    sources = workspace.settings().sources
    with open_read_only(workspace) as connection:
        stored = read_source_summaries(connection)
    return [_describe_source(name, source, stored.get(name)) for name, source in sources.items()]


def _describe_source(name: str, source: Source, stored: SourceSummary | None) -> dict[str, Any]:
    with suppress(SotaError):  # a misspelt catalog name is for `refresh` to report
        source = resolve_source(source)
    return {
        "name": name,
        "source": name,
        "location": masked(source.location or ""),
        "catalog": source.catalog,
        "title": source.title,
        "licence": source.licence,
        "results": stored.result_count if stored else 0,
        "last_success": stored and stored.last_success,
    }


def _resolve_origin(workspace: Workspace, text: str) -> dict[str, Any]:
    if not text.strip():
        raise SotaError("A source cannot be empty. Give a URL, file, folder or catalog name.")
    if text in load_catalog() and not Path(text).is_file():
        return {"catalog": text}
    location = build_arxiv_feed_url(text) or locate(text, Path.cwd())
    if isinstance(location, str):
        return {"location": location}
    if not location.exists():
        raise SotaError(
            f"{text} is not a file, a folder or a name in `sota catalog`. "
            "Check the spelling; a URL starts with https://."
        )
    if not str(location).isprintable():
        raise SotaError(f"The path {str(location)!a} cannot be kept in sota.toml. Rename it.")
    # Relative to the workspace if inside it, so that the two can be moved together.
    inside = location.is_relative_to(workspace.root)
    path = location.relative_to(workspace.root).as_posix() if inside else str(location)
    return {"location": f"./{path}" if path.startswith(("~", "file:")) else path}


def _choose_name(name: str | None, source: Source, present: Mapping[str, Source]) -> str:
    if name in present:
        raise SotaError(
            f'There is already a source called "{name}". Choose another --name, edit it in '
            "sota.toml, or `sota remove` it first."
        )
    if name:
        return name
    for other_name, other in present.items():
        is_same_location = (other.catalog, other.location) == (source.catalog, source.location)
        if is_same_location:
            raise SotaError(
                f'That source is already tracked as "{other_name}", with other options. Edit it in '
                "sota.toml, or give --name to track it a second time."
            )
    stem = source.catalog or _derive_name(source.location or "")
    numbered = (f"{stem}-{number}" for number in range(2, len(present) + 3))
    return next(free for free in (stem, *numbered) if free not in present)


def _derive_name(location: str) -> str:
    """The last part of the address that says something."""
    parts = PurePosixPath(location).parts
    if is_remote(location):
        address = urlsplit(masked(location))
        query = parse_qs(address.query).get("search_query", [])
        parts = (get_site(location) + ".", *unquote(address.path).split("/"), *query)
    for part in reversed(parts):
        stem, dot, suffix = part.removesuffix(".gz").rpartition(".")
        is_file_name = dot and stem and ((suffix.islower() and suffix.isalpha()) or not suffix)
        slug = slugify(stem if is_file_name else part, max_length=60)
        if slug not in _PLAIN_NAMES:
            return slug
    return "source"
