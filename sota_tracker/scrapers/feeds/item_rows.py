"""Finds the system, item and score columns of a per-item file, in whichever format it is saved."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import Any

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records import Document
from sota_tracker.records.validation import read_toml
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.formats import delimited

Row = dict[str, Any]

_HEADER_WITHIN_LINES = 6
_LINE_END = re.compile(
    r"[\r\n]"
)  # `splitlines` would also cut at characters that JSON allows in text
_SEPARATOR = re.compile(r"[,;\t|]")


@dataclass(frozen=True, slots=True)
class ItemTable:
    system: str
    item: str
    scores: list[str]
    labels: dict[str, str]  # dataset, split or metric: its column
    rows: list[Row]  # an empty one for each that was malformed


@cache
def load_words() -> dict[str, Any]:
    lists = read_toml(get_bundled_directory("data") / "words" / "per_item.toml")
    return {
        role: {normalize_key(k): v for k, v in names.items()}
        if isinstance(names, dict)
        else [normalize_key(name) for name in names]
        for role, names in lists.items()
    }


def find_item_table(document: Document) -> ItemTable | None:
    rows = iter(_iter_rows(document))
    first = next(filter(None, rows), {})
    system, item = _find_column(first, "system"), _find_column(first, "item")
    if _is_pinned(document) and len(first) == 3:
        score = _find_column(first, "score") or _find_column(first, "outcome")
        rest = iter([key for key in first if key not in (system, item, score)])
        system, item = system or next(rest), item or next(rest)
    if system is None or item is None:
        return None
    labels = {
        role: c for role in ("dataset", "split", "metric") if (c := _find_column(first, role))
    }
    labels = {role: column for role, column in labels.items() if column not in (system, item)}
    others = [key for key in first if key and key not in (system, item, *labels.values())]
    scores = _score_columns(others, document.registry)
    return ItemTable(system, item, scores, labels, [first, *rows]) if scores else None


def _find_column(headers: Iterable[str], role: str) -> str | None:
    folded = {normalize_key(header): header for header in headers}
    return next((folded[name] for name in load_words()[role] if name in folded), None)


def _score_columns(headers: list[str], registry: Registry) -> list[str]:
    if len(headers) == 1:
        return headers
    if stated := _find_column(headers, "score") or _find_column(headers, "outcome"):
        return [stated]
    return [h for h in headers if normalize_key(h).endswith("score") or registry.metric(h)]


def _is_pinned(document: Document) -> bool:
    """Then a table of three columns is system, item and score, whatever its headers."""
    return document.definition.scraper == "per-item"


def _iter_rows(document: Document) -> Iterable[Row]:
    start = fields.read_prefix(document, 1024)
    if start.startswith("<") or document.path.suffix == ".md":
        return ()
    lines = start.splitlines()[:_HEADER_WITHIN_LINES]
    if not start.startswith("[") and not any(line.startswith("{") for line in lines):
        return _iter_delimited_rows(document, lines)
    if isinstance(document.data, list):
        return map(fields.get_section, document.data)
    if isinstance(document.data, dict):
        return _iter_nested_rows(document.data)
    return map(_parse_json_line, filter(str.strip, _LINE_END.split(document.text)))


def _iter_delimited_rows(document: Document, start: list[str]) -> Iterator[Row]:
    def is_header(names: list[str]) -> bool:
        if _is_pinned(document):
            return len(list(filter(None, names))) >= 3
        return len(names) >= 3 and bool(
            _find_column(names, "system") and _find_column(names, "item")
        )

    # Only titles may stand above the header, so it is the first line with three fields.
    parted = (list(filter(None, _SEPARATOR.split(line))) for line in start)
    lines: Iterator[list[str]]
    if is_header(next((names for names in parted if len(names) >= 3), [])):
        lines = ([cell.text for cell in row] for row in delimited.read_rows(document))
    elif start and not re.search("[,;|]", start[0]) and is_header(start[0].split()):
        lines = map(str.split, document.text.splitlines())  # WMT's files mix tabs and spaces
    else:
        return
    header = next(filter(is_header, lines), [])
    for line in filter(any, lines):
        overlong = any(line[len(header) :])
        yield {} if overlong else dict(zip(header, chain(line, repeat("")), strict=False))


def _parse_json_line(line: str) -> Row:
    try:
        return fields.get_section(json.loads(line.rstrip(", ")))
    except ValueError, RecursionError:
        return {}


def _iter_nested_rows(systems: dict[str, Any]) -> Iterator[Row]:
    """SWE-bench's form: system, then instance, then `resolved`."""
    runs = [fields.get_section(instances) for instances in systems.values()]
    if any(
        isinstance(fields.get_section(r).get("resolved"), bool) for s in runs for r in s.values()
    ):
        for system, instances in zip(systems, runs, strict=True):
            for item, run in instances.items():
                resolved = fields.get_section(run).get("resolved")
                yield {"system": system, "item": item, "resolved": resolved}
