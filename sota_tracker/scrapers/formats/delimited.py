"""CSV and its relatives, as spreadsheets and scripts really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.formats.sheets import build_sheet_grids, build_text_cell
from sota_tracker.tables.grid import Cell, Grid, check_cell_count
from sota_tracker.tables.interpret import read_grids
from sota_tracker.tables.values.text import strip_colour_codes

_SEPARATORS = "\t;,| "  # on a tie the first wins: a decimal comma is likelier than a stray tab
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SAMPLED_ROWS = 200
_SAMPLED_CHARACTERS = 200_000

# The document's size limit bounds a cell. The default of 131,072 characters is process-wide.
csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))


def scrape_delimited(document: Document) -> Reading:
    rows = read_rows(document)
    grids = build_sheet_grids(rows, document.url)
    overlong = sum(_blank_overlong_rows(grid, rows, document.url) for grid in grids)
    reading = read_grids(grids, document)
    if overlong:
        reading.skips["row has more fields than the header; quote its separators"] += overlong
    return reading


def read_rows(document: Document) -> list[list[Cell]]:
    """The rows as they stand, cut at whichever separator fits them best."""
    text = strip_colour_codes(document.text)
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda mark: _fit(text[:_SAMPLED_CHARACTERS], mark))
    check_cell_count(text.count(separator) + text.count("\n"), document.url)
    rows: list[list[Cell]] = []
    try:
        # The added empty line is swallowed only by a quote that is still open at the end.
        for row in _split(text + "\n\n", separator):
            rows.append(list(map(build_text_cell, row)))
    except csv.Error as error:
        raise UnreadableError(
            f"{document.url}, row {len(rows) + 1}: {error}. Fix it and run again."
        ) from None
    if rows[-1]:
        raise UnreadableError(
            f"{document.url}, row {len(rows)}: a quote is never closed. Close it and run again."
        )
    return rows


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(sample: str, separator: str) -> float:
    """The share of rows that the separator cuts into the same number of fields."""
    try:
        rows = islice(_split(sample, separator), _SAMPLED_ROWS)
        widths = Counter(len(row) for row in rows if any(row))
    except csv.Error:
        return 0
    agreeing = max((count for width, count in widths.items() if width > 1), default=0)
    # Titles and names hold spaces and commas too, so those must fit better than the others.
    return agreeing / max(widths.total(), 1) * {" ": 0.3, ",": 0.8}.get(separator, 1)


def _blank_overlong_rows(grid: Grid, rows: list[list[Cell]], url: str) -> int:
    """An unquoted separator shifts every later cell of its row under the wrong header."""
    width = len(rows[grid.first_row - 1])
    overlong = [n for n, row in enumerate(grid.rows) if any(cell.text for cell in row[width:])]
    if len(overlong) * 2 >= len(grid.rows):
        raise UnreadableError(
            f"{url}, row {grid.first_row + overlong[0]} and others have more fields than the "
            f"{width} of the header. Quote cells that hold the separator, as decimal commas do, "
            "or name every column."
        )
    for index in overlong:
        grid.rows[index] = [Cell("") for _ in grid.rows[index]]
    return len(overlong)
