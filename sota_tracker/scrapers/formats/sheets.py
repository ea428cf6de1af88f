"""Finds the tables in a sheet of cells, among its titles, notes and empty rows."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from sota_tracker.tables.grid import Cell, Grid, check_cell_count
from sota_tracker.tables.parse.markup import get_visible_text, resolve_absolute_url
from sota_tracker.tables.values.text import LONGEST_CELL

Row = list[Cell]

_MARKDOWN_LINK = re.compile(r'\[([^\[\]]*)\]\(([^\s()"]+)\)')
_NUMBER_START = re.compile(r"[-+−~≈<>$€]?[.,]?\d(?![\w-]*[^\W\d_eE]{2})")


def build_text_cell(text: str) -> Cell:
    """Leaderboard apps keep links in their data, as HTML or Markdown for the app to draw."""
    text = text.strip()
    if ("</" not in text and "](" not in text) or len(text) > LONGEST_CELL:
        return Cell(text)
    page = LexborHTMLParser(_MARKDOWN_LINK.sub(r'<a href="\2">\1</a>', text))
    links: list[tuple[str, str]] = []
    shown = get_visible_text(page.body, links) if page.body else text
    return Cell(shown, tuple(link for link in links if resolve_absolute_url("", link[1])))


def build_sheet_grids(rows: list[Row], url: str, sheet: str = "") -> list[Grid]:
    """A grid for each table of the sheet. Empty rows and columns stay, so locators are true."""
    check_cell_count(len(rows) * max(map(len, rows), default=0), url)
    grids: list[Grid] = []
    for start, header, end in _find_tables(rows):
        last = next(
            row for row in reversed(range(header, end)) if _count_filled_cells(rows[row]) > 1
        )
        body = rows[header : last + 1]
        width = max(map(_find_row_end, body))
        number = f"table {len(grids) + 1}"
        grids.append(
            Grid(
                rows=[row[:width] + [Cell("") for _ in range(width - len(row))] for row in body],
                locator=f'sheet "{sheet}"' + (f", {number}" if grids else "") if sheet else number,
                caption=" ".join(_join_lines(rows[start:header])),
                headings=(sheet,) if sheet and not re.fullmatch(r"[^\W\d]+ ?\d", sheet) else (),
                notes=_join_lines(rows[last + 1 : end]),
                first_row=header + 1,
                is_data_file=True,
            )
        )
    return grids


def _find_tables(rows: list[Row]) -> Iterator[tuple[int, int, int]]:
    """For each table, the indexes of its first title, its header, and the row after its notes."""
    blocks = list(_find_blocks(rows))
    widest = max((_count_filled_cells(row) for row in rows), default=0)
    start, header, has_numbers = 0, None, False
    for top, bottom in blocks:
        first = next((row for row in range(top, bottom) if _may_be_header(rows, row, bottom)), None)
        if first is None:
            continue
        if header is None and not _is_preamble(rows[top:bottom], widest):
            header = first
        elif header is not None and has_numbers and _starts_table(rows[first:bottom]):
            yield start, header, top
            start, header = top, first
        has_numbers = header is not None and any(map(_has_number, rows[top:bottom]))
    if header is not None:
        yield start, header, len(rows)


def _find_blocks(rows: list[Row]) -> Iterator[tuple[int, int]]:
    """The runs of rows between empty ones."""
    pattern = "".join("x" if any(cell.text for cell in row) else " " for row in rows)
    return (run.span() for run in re.finditer("x+", pattern))


def _may_be_header(rows: list[Row], index: int, bottom: int) -> bool:
    """A title fills one cell. So may the top level of a header, but then not the first."""
    row, below = rows[index], rows[index + 1 : min(index + 4, bottom)]
    if _count_filled_cells(row) == 1:
        return (
            bool(below)
            and _find_row_start(row) > _find_row_start(below[0])
            and _count_filled_cells(below[0]) > 1
        )
    is_remark = row[_find_row_start(row)].text.endswith(":") or row[0].text.startswith("# ")
    cut_short = (
        bool(below) and _count_filled_cells(row) == 2 and len(row) + 1 < min(map(len, below))
    )
    return not (is_remark or cut_short)


def _is_preamble(block: list[Row], widest: int) -> bool:
    """Lines such as "Exported on, 2 May" that stand apart above a wider table."""
    return widest > 2 and all(_count_filled_cells(row) <= 2 for row in block) and len(block) < 10


def _starts_table(block: list[Row]) -> bool:
    return len(block) > 1 and not _has_number(block[0]) and any(map(_has_number, block[1:]))


def _has_number(row: Row) -> bool:
    return any(_NUMBER_START.match(cell.text) for cell in row)


def _count_filled_cells(row: Row) -> int:
    return len({id(cell) for cell in row if cell.text})


def _find_row_start(row: Row) -> int:
    return next(index for index, cell in enumerate(row) if cell.text)


def _find_row_end(row: Row) -> int:
    return next((index + 1 for index in reversed(range(len(row))) if row[index].text), 0)


def _join_lines(rows: list[Row]) -> tuple[str, ...]:
    lines = (" ".join(dict.fromkeys(cell.text for cell in row if cell.text)) for row in rows)
    return tuple(line.lstrip("# ") for line in lines if line)
