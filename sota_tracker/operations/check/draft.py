"""Reads a draft, and finds the file and line of each of its cells."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from sota_tracker.crawl.retrieve import locate, retrieve
from sota_tracker.errors import UnreadableError
from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.local import list_files, resolve_local_path
from sota_tracker.operations.check.findings import DraftCell
from sota_tracker.records import Claim, Document
from sota_tracker.records.crawls import Capture
from sota_tracker.records.definition import Definition
from sota_tracker.records.validation import validate_model
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.store.drafts import DraftDocument, ResultRow

TEXT_NAME = "draft"
_LOCATOR = re.compile(
    r"(?:(?P<member>.+?): )??(?:page (?P<page>\d+), |(?P<file>(?:(?!: )[^,])+):(?P<line>\d+), )?"
    r"(?P<table>[^:]*?)(?:,? ?row (?P<row>-?\d+), column \d+)?"
)
_LINE_FORMATS = ("markdown", "html", "delimited")


@dataclass(frozen=True, slots=True)
class _Position:
    claim: Claim
    file: str
    line: int | None
    table: str


class Draft:
    """The documents of a draft that hold results."""

    def __init__(
        self, location: str | None, text: str | None, pins: Mapping[str, Any], registry: Registry
    ) -> None:
        self._registry = registry
        self._positions: dict[tuple[str, str], _Position] = {}
        self.documents: list[DraftDocument] = []
        self.warnings: list[str] = []
        definition = validate_model(Definition, dict(pins), "The pins")
        reason = "None of its files holds a results table."
        for document in self._retrieve(location, text, definition):
            reading = scrape(document)
            reading.claims = claims = [claim for claim in reading.claims if not claim.sentence]
            self.warnings += [each for each in reading.skips if "include" in each]
            if not claims:
                reason = reading.empty_because or reason
                continue
            key = f"document {len(self.documents) + 1}"
            lines = document.text.split("\n") if reading.scraper in _LINE_FORMATS else []
            for position in _locate_claims(claims, document, lines):
                self._positions[key, position.claim.locator] = position
            capture = Capture(
                url=document.url, snapshot=hashlib.sha256(document.content).hexdigest()
            )
            self.documents.append(DraftDocument(key, capture, reading))
        if not self.documents:
            name = masked(location) if location else "the text"
            raise UnreadableError(f"No results to check in {name}. {reason[0].upper()}{reason[1:]}")

    def _retrieve(
        self, location: str | None, text: str | None, definition: Definition
    ) -> list[Document]:
        if location is None:
            content = (text or "").encode(errors="replace")
            return [Document(TEXT_NAME, content, definition=definition, registry=self._registry)]
        path = locate(location, Path.cwd())
        # A paper's directory also holds its figures, data and notes, which are not the draft.
        sources = list_files(path, {".tex"}) if isinstance(path, Path) and path.is_dir() else []
        locations = [str(source) for source in sources] or [location]
        return [each for one in locations for each in retrieve(one, definition, self._registry)]

    def build_cells(
        self, results: Sequence[ResultRow], own_names: Sequence[str]
    ) -> list[DraftCell]:
        """`own_names` replace the draft's own marking of its method."""
        own_keys = {self._registry.method(name).key for name in own_names}
        cells = []
        for result in results:
            position = self._positions.get((result.document, result.locator))
            if position is None:
                continue
            is_named = self._registry.method(result.method).key in own_keys
            cells.append(
                DraftCell(
                    result=result,
                    file=position.file,
                    line=position.line,
                    table=f"{result.document} {position.table}",
                    block=position.claim.block,
                    is_bold=position.claim.is_bold,
                    is_own=is_named if own_names else result.is_own,
                )
            )
        return cells


def _locate_claims(
    claims: list[Claim], document: Document, lines: list[str]
) -> Iterator[_Position]:
    is_local = document.url.startswith("file:")
    name = _get_display_path(resolve_local_path(document.url, Path())) if is_local else document.url
    line_index = 0
    for claim in claims:
        parts = _LOCATOR.fullmatch(claim.locator)
        if parts is None:
            yield _Position(claim, name, None, claim.locator)
            continue
        file = f"{name}#{parts['member']}" if parts["member"] else name
        line = int(number) if (number := parts["line"] or parts["page"]) else None
        if parts["file"] and (is_local or parts["member"]):
            directory = Path(parts["member"] or name).parent
            file = (f"{name}#" if parts["member"] else "") + str(Path(directory, parts["file"]))
        elif lines and (found := _find_line(lines, claim, line_index)) is not None:
            line_index, line = found, found + 1
        yield _Position(claim, file, line, f"{parts['member']} {parts['table']}")


def _find_line(lines: list[str], claim: Claim, start: int) -> int | None:
    """The nearest line from `start` with the number, preferring one that also has the method."""
    number = re.search(r"[\d.,]*\d", claim.value_text)
    pattern = re.compile(
        rf"(?<![\d.]){re.escape(number[0] if number else claim.value_text)}(?!\.?\d)"
    )
    nearby = [
        *range(start, min(len(lines), start + 500)),
        *range(start - 1, max(-1, start - 200), -1),
    ]
    later = range(start + 500, len(lines))
    found = [index for index in nearby if pattern.search(lines[index])]
    named = (index for index in found if claim.entrant.method in lines[index])
    return next(
        chain(named, found, (index for index in later if pattern.search(lines[index]))), None
    )


def _get_display_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
