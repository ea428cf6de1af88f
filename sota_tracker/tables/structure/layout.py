"""Sorts the rows of a grid into titles, headers, group rows, body rows and notes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from sota_tracker.records.parse_context import ParseContext
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.structure.headers import build_header_labels
from sota_tracker.tables.structure.named_cells import names_scores
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.cells import is_missing, is_numeric
from sota_tracker.tables.words import get_word_list

MAX_HEADER_ROWS = 6
_ARROWED_GAIN = re.compile(r"[↑↓] ?[\d.]+ ?%?")
_CORNERS = ("method", "metric", "dataset")
_FRACTION = re.compile(r"\d[.,]\d")


class Row(NamedTuple):
    number: int
    cells: list[Cell]


def split_sections(grid: Grid, context: ParseContext) -> list[Table]:
    """One table, or several when a new header starts further down."""
    rows = [Row(n, cells) for n, cells in enumerate(grid.rows, grid.first_row) if _is_filled(cells)]
    titles: list[str] = []
    notes: list[str] = []
    if grid.header_rows is None:
        while len(rows) > len(titles) + 2 and _is_title(*rows[len(titles) : len(titles) + 2]):
            titles.append(_get_only_text(rows[len(titles)].cells))
        rows = rows[len(titles) :]
    while len(rows) > 2 and not grid.is_data_file and (note := _get_only_text(rows[-1].cells)):
        notes.insert(0, note)
        rows.pop()
    if grid.is_data_file and grid.header_rows is None and rows and _is_result(rows[0].cells):
        rows.insert(0, Row(0, [Cell("") for _ in rows[0].cells]))
    tables = [
        _build_table(grid, header, body, " ".join(titles), (*notes, *grid.notes), context)
        for header, body in _iterate_sections(rows, grid, context.registry)
        if body
    ]
    return [replace(table, is_section=True) for table in tables] if len(tables) > 1 else tables


def _is_result(cells: list[Cell]) -> bool:
    """Whether a file starts with a name and its scores, and so has no header."""
    name, *others = (cell.text for cell in cells)
    is_corner = not name or any(get_word_list(role).heads(name) for role in _CORNERS)
    return (
        bool(others)
        and not is_corner
        and all(_FRACTION.search(t) and is_numeric(t) for t in others)
    )


def _is_filled(cells: list[Cell]) -> bool:
    return bool(cells and cells[0].text) or any(cell.text for cell in cells)


def _get_only_text(cells: list[Cell]) -> str:
    """The text of a row in which one cell alone says anything, and that is no number."""
    text = ""
    for cell in cells:
        if cell.text and cell.text != text:
            if text:
                return ""
            text = cell.text
    spans = len(cells) > 1 and cells[0] is cells[1]
    return text if len(cells) > 1 and (spans or not is_numeric(text.lstrip("±"))) else ""


def _is_title(row: Row, below: Row) -> bool:
    """A lone cell further right heads the columns under it instead."""
    first = row.cells[0]
    heads_stub = first is below.cells[0] or get_word_list("method").heads(first.text)
    return bool(first.text and _get_only_text(row.cells)) and not heads_stub


def _iterate_sections(
    rows: list[Row], grid: Grid, registry: Registry
) -> Iterator[tuple[list[Row], list[Row]]]:
    start = 0
    header: list[Row] = []
    while start < len(rows):
        if header and _renames_columns(rows, start):
            depth, header = 1, [*header[:-1], _add_method_header(rows[start], header[-1])]
        else:
            depth = grid.header_rows or _count_header_rows(
                rows[start : start + MAX_HEADER_ROWS + 1], registry
            )
            header = rows[start : start + depth]
        end = start + depth
        while end < len(rows) and (
            grid.header_rows or not _ends_section(rows, end, header[0], registry)
        ):
            end += 1
        yield header, rows[start + depth : end]
        start = end


def _ends_section(rows: list[Row], index: int, header: Row, registry: Registry) -> bool:
    if is_numeric(rows[index].cells[-1].text):
        return False
    return _starts_section(rows[index], header, registry) or _renames_columns(rows, index)


def _renames_columns(rows: list[Row], index: int) -> bool:
    """A nameless row of different words between rows of numbers: the table goes on under those."""
    if not 0 < index < len(rows) - 1 or rows[index].cells[0].text:
        return False
    above, cells, below = (row.cells for row in rows[index - 1 : index + 2])
    named = [place for place, cell in enumerate(cells) if not is_missing(cell.text)]
    return len({cells[place].text for place in named}) == len(named) > 1 and all(
        cells[place].text[0].isalpha()
        and not is_numeric(cells[place].text)
        and is_numeric(above[place].text)
        and is_numeric(below[place].text)
        for place in named
    )


def _add_method_header(row: Row, header: Row) -> Row:
    start = next(place for place, cell in enumerate(row.cells) if cell.text)
    return Row(row.number, [*header.cells[:start], *row.cells[start:]])


def _count_header_rows(rows: list[Row], registry: Registry) -> int:
    if len(rows) > 3 and len(rows[0].cells) > 2 and rows[0].cells[0] is rows[-1].cells[0]:
        # A label beside the whole table says nothing of where its header ends.
        rows = [Row(row.number, row.cells[1:]) for row in rows]
    depth = 1
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        if not _continues_header(above.cells, row.cells, below.cells, registry):
            break
        depth += 1
    return depth


def _continues_header(
    above: list[Cell], cells: list[Cell], below: list[Cell], registry: Registry
) -> bool:
    fresh = [cell for cell, upper in zip(cells, above, strict=True) if cell is not upper]
    texts = [cell.text for cell in fresh if not is_missing(cell.text)]
    stub_is_open = cells[0] is above[0] or not cells[0].text
    if numbers := [text for text in texts if is_numeric(text)]:
        is_worded = 2 * len(numbers) < len(texts) and not above[0].text
        is_headed = is_worded and any(
            get_word_list("method").heads(cell.text) for cell in cells[:3]
        )
        return is_headed or _is_numeric_header(cells, above, numbers)
    if (
        not texts
        or (_get_only_text(cells) and not stub_is_open)
        or any(names_scores(text, registry) for text in texts)
    ):
        return False
    if all(cell.is_header for cell in fresh if cell.text) or cells[0] is above[0]:
        return True
    if _has_spans(above) or (stub_is_open and len(texts) > 1 and _are_labels(texts, registry)):
        return len(texts) > 1 or stub_is_open
    is_repeated = any(a.text == b.text != "" for a, b in pairwise(above))  # in place of a span
    if stub_is_open and len(texts) > 1 and (is_repeated or _is_above_numbers(cells, below)):
        return True
    has_gaps = sum(not cell.text for cell in above[1:]) > 1
    is_corner = any(
        get_word_list(role).heads(cells[0].text) for role in (*_CORNERS, "split", "config")
    )
    return len(texts) > 1 and (has_gaps or is_corner or _are_labels(texts[1:], registry))


def _is_above_numbers(cells: list[Cell], below: list[Cell]) -> bool:
    pairs = zip(cells, below, strict=True)
    are_numbers = all(is_numeric(lower.text) for cell, lower in pairs if not is_missing(cell.text))
    return are_numbers and not _has_spans(cells)


def _is_numeric_header(cells: list[Cell], above: list[Cell], numbers: list[str]) -> bool:
    """Settings such as "512, 1024" or "10%, 50%" under a header that spans them."""
    has_fractions = any(_FRACTION.search(text[:12]) for text in numbers)
    if cells[0] is above[0] and has_fractions and not _has_spans(above):
        # A label may hang down from the header beside rows that have names of their own.
        return all(
            a is b or is_missing(a.text) or is_numeric(a.text)
            for a, b in zip(cells, above, strict=True)
        )
    if cells[0] is above[0] or all(cell.is_header for cell in cells if cell.text):
        return _has_spans(above) or cells[0] is above[0]
    is_corner = not cells[0].text or any(
        get_word_list("method").heads(cell.text) for cell in cells[:3]
    )
    is_blank_led = not cells[0].text and has_fractions
    return _has_spans(above) and is_corner and not is_blank_led


def _has_spans(cells: list[Cell]) -> bool:
    return any(a is b and a.text for a, b in pairwise(cells))


def _are_labels(texts: list[str], registry: Registry) -> bool:
    return 2 * sum(read_terms(text, registry).is_recognised for text in texts) > len(texts)


def _starts_section(row: Row, header: Row, registry: Registry) -> bool:
    cells = row.cells
    if any(is_numeric(cell.text) or names_scores(cell.text, registry) for cell in cells):
        return False
    texts = [cell.text for cell in cells[1:] if not is_missing(cell.text)]
    if not texts or _get_only_text(cells) or any(map(_ARROWED_GAIN.fullmatch, texts)):
        return False
    repeated = sum(a.text == b.text != "" for a, b in zip(cells[1:], header.cells[1:], strict=True))
    if 2 * repeated > len(texts):
        return True
    same_corner = bool(cells[0].text) and cells[0].text == header.cells[0].text
    return len(texts) > 1 and (same_corner or _are_labels(texts, registry))


def _build_table(
    grid: Grid,
    header: list[Row],
    rows: list[Row],
    title: str,
    notes: tuple[str, ...],
    context: ParseContext,
) -> Table:
    body: list[Row] = []
    groups: list[str] = []
    group = ""
    for row in rows:
        if not grid.is_data_file and (text := _get_group_text(row, body)):
            group = text
        else:
            body.append(row)
            groups.append(group)
    labels = build_header_labels([row.cells for row in header], context.registry)
    columns = [
        Column(label, list(cells), number)
        for number, (label, *cells) in enumerate(
            zip(labels, *(row.cells for row in body), strict=True), 1
        )
        if any(level.text for level in label) or _is_filled(cells)
    ]
    return Table(
        grid=grid,
        parse_context=context,
        columns=columns,
        row_numbers=[row.number for row in body],
        groups=groups,
        title=title,
        notes=notes,
    )


def _get_group_text(row: Row, body: list[Row]) -> str:
    """A group row may stand beside a cell that hangs down from the rows above."""
    cells = row.cells
    if body and len(cells) > 2 and cells[0] is body[-1].cells[0]:
        return _get_only_text(cells[1:]) if cells[1] is cells[2] else ""
    return _get_only_text(cells)
