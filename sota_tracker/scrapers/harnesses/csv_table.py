"""Finds the table of a delimited file by its header, without parsing files of other formats."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat

from sota_tracker.records import Document
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.formats.delimited import read_rows

_SEPARATOR = re.compile(r"[,;\t|]")
_SNIFFED_BYTES = 4096
_MAX_HEADER_LINE = 8
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+(?:[eE][-+]?\d+)?")

type HeaderTest = Callable[[list[str]], bool]  # takes the lower-case, non-empty column names


@dataclass(frozen=True, slots=True)
class CsvRow:
    number: int
    cells: dict[str, str]  # by lower-case column name


@dataclass(frozen=True, slots=True)
class CsvTable:
    header: list[str]  # as printed
    rows: list[CsvRow]

    def iter_columns(self) -> Iterator[tuple[int, str]]:
        """The number and printed name of each named column."""
        return ((number, name) for number, name in enumerate(self.header, 1) if name)


def find_table(document: Document, is_header: HeaderTest) -> CsvTable | None:
    """None if no early line passes `is_header`, or if pins ask for the table interpreter."""
    start = fields.read_prefix(document, _SNIFFED_BYTES)
    lines = start.splitlines()[:_MAX_HEADER_LINE]
    if document.definition.columns or start.startswith(("<", "{", "[")):
        return None
    if not any(is_header(_normalize_names(_SEPARATOR.split(line))) for line in lines):
        return None
    rows = enumerate(([cell.text for cell in row] for row in read_rows(document)), 1)
    header = next((row for _, row in rows if is_header(_normalize_names(row))), None)
    if header is None:
        return None
    keys = [name.lower() for name in header]
    return CsvTable(
        header,
        [
            CsvRow(
                number,
                dict(zip(keys, chain(map(_normalize_decimal, row), repeat("")), strict=False)),
            )
            for number, row in rows
            if any(row)
        ],
    )


def format_locator(row: CsvRow, column_number: int) -> str:
    return f"table 1, row {row.number}, column {column_number}"


def _normalize_names(names: list[str]) -> list[str]:
    return [key for name in names if (key := name.strip(' "').lower())]


def _normalize_decimal(text: str) -> str:
    """These tools write no thousands separators, so a comma is a spreadsheet's decimal mark."""
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text
