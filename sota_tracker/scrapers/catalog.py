"""The known sources: one TOML definition each, in the top-level `scrapers/` folder."""

import difflib
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.errors import SotaError
from sota_tracker.records import Document
from sota_tracker.records.sources import Source
from sota_tracker.records.validation import read_toml, validate_model
from sota_tracker.scrapers.definitions import merge_over_entry
from sota_tracker.scrapers.format_detection import DocumentFormat, read_prefix

_HEADER_WITHIN_LINES = 8


class CatalogEntry(Source):
    """A source, and what `sota catalog` says about it."""

    location: str
    title: str
    credit: str
    licence: str  # "not stated" where the source gives none
    size: str  # roughly what one refresh brings
    checked: Literal["capture", "documentation"]
    in_all: bool = True  # whether `sota add --all` adds it
    # A saved copy is this source's when its first 32 KB hold every text of any one of these lists.
    recognise: list[list[str]] = []
    presets: list[str] = []  # `sota add --preset` adds it under these names
    file_licences: dict[
        str, str
    ] = {}  # file name pattern: licence, where `licence` differs by file

    def get_file_licence(self, document: Document) -> str:
        """Return the licence of one file of the source. A file that is not listed has none."""
        if not self.file_licences:
            return self.licence
        name = document.path.name.removesuffix(".gz")
        matches = (text for key, text in self.file_licences.items() if fnmatchcase(name, key))
        return next(matches, "not stated")


@cache
def load_catalog() -> dict[str, CatalogEntry]:
    paths = sorted(get_bundled_directory("scrapers").glob("*.toml"))
    return {path.stem: validate_model(CatalogEntry, read_toml(path), path) for path in paths}


def list_preset_entries(preset: str) -> list[str]:
    catalog = load_catalog()
    if names := [name for name, entry in catalog.items() if preset.lower() in entry.presets]:
        return names
    known = sorted({name for entry in catalog.values() for name in entry.presets})
    raise SotaError(f'There is no preset called "{preset}". Choose one of: {", ".join(known)}.')


def resolve_source(source: Source) -> Source:
    """The source, with whatever it leaves unset filled in from the catalog entry that it names."""
    if source.catalog is None:
        return source
    catalog = load_catalog()
    if source.catalog not in catalog:
        near = difflib.get_close_matches(source.catalog, catalog, n=1)
        hint = f'Did you mean "{near[0]}"? ' if near else ""
        raise SotaError(f'The catalog has no "{source.catalog}". {hint}`sota catalog` lists it.')
    return merge_over_entry(catalog[source.catalog], source, Source)


def recognise(document: Document, kind: DocumentFormat) -> CatalogEntry | None:
    """The entry that a document belongs to, judged by its content alone."""
    scraper = None if kind in ("html", "markdown") else kind
    start = read_prefix(document)
    # An export or a model card may mention the same words, but not all in one header row.
    candidates = start.splitlines()[:_HEADER_WITHIN_LINES] if kind == "delimited" else [start]
    for entry in load_catalog().values():
        for marks in entry.recognise if entry.scraper == scraper else ():
            if any(all(mark in candidate for mark in marks) for candidate in candidates):
                return entry
    return None
