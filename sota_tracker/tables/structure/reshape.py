"""Rewrites unusual shapes as ordinary tables: ranks as columns, folded and stacked rows."""

import re
from dataclasses import replace
from itertools import takewhile

from sota_tracker.tables.classify.digits import has_fractions
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.structure.bracketed import split_bracketed
from sota_tracker.tables.structure.named_cells import split_named_cells
from sota_tracker.tables.table import Column, Label, Table
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.words import get_word_list

_RANK = re.compile(r"(?:#|rank |top[- ])?(\d{1,4})(?:st|nd|rd|th|\.)?(?: place)?", re.IGNORECASE)
_NON_METHOD_HEADERS = ("description", "dataset", "split", "metric", "date", "quantity")
_MEDALS = {"🥇": "1", "🥈": "2", "🥉": "3"}
_NAME_AND_SCORE = re.compile(r"(.{1,200}?)(?:\s*\(([^()]{1,30})\)|(?::\s*|\n)(.{1,30}))")


def reshape_table(table: Table, *, keep_headers: bool) -> list[Table]:
    """`keep_headers` is for a table whose columns are pinned under their printed headers."""
    if rankings := _split_rankings(table):
        return rankings
    table = split_named_cells(_unstack_rows(_merge_spread_rows(_unfold_table(table, keep_headers))))
    return [table if keep_headers else split_bracketed(table)]


def _split_rankings(table: Table) -> list[Table]:
    """Each row of cells such as "team (0.43)" under the headers 1, 2, 3 is a ranking of its own."""
    ranked = [
        column for column in table.columns if _parse_rank_header(column) and not column.is_numeric
    ]
    if len(ranked) < 2 or not all(_parse_entry(text) for text in ranked[0].sample):
        return []
    stubs = [column for column in table.columns if not _parse_rank_header(column)]
    return [_build_ranking(table, row, stubs, ranked) for row in range(len(table.row_numbers))]


def _build_ranking(table: Table, row: int, stubs: list[Column], ranked: list[Column]) -> Table:
    filled = [column for column in ranked if column.cells[row].text]
    entries = [_parse_entry(c.cells[row].text) or (c.cells[row].text, "") for c in filled]
    header = (Label(table.groups[row], "category"), *(Label(s.cells[row].text) for s in stubs))
    columns = [
        Column((Label("Rank"),), [Cell(_parse_rank_header(column)) for column in filled], 0),
        Column((Label("Method"),), [Cell(name) for name, _ in entries], 0),
        Column(header, [Cell(score) for _, score in entries], table.row_numbers[row]),
    ]
    numbers = [column.number for column in filled]
    groups = [""] * len(filled)
    return replace(table, columns=columns, row_numbers=numbers, groups=groups, transposed=True)


def _parse_rank_header(column: Column) -> str:
    match = _RANK.fullmatch(column.leaf)
    return match[1] if match else _MEDALS.get(column.leaf[:1], "")


def _parse_entry(text: str) -> tuple[str, str] | None:
    match = _NAME_AND_SCORE.fullmatch(text)
    score = match and (match[2] or match[3])
    return (match[1], score) if match and score and is_numeric(score) else None


def _unfold_table(table: Table, keep_headers: bool) -> Table:
    """A long table folded in two, as under "Model, F1, Model, F1", goes on in its right half."""
    columns = table.columns
    titles = [column.title for column in columns]
    width = next((i for i, title in enumerate(titles) if i > 1 and title == titles[0]), 0)
    if is_headed_apart := not (width or keep_headers) and _has_two_halves(columns):
        width = len(columns) // 2
    elif not width or titles != titles[:width] * (len(titles) // width):
        return table
    is_varied = any(
        get_word_list(name).heads(titles[0]) for name in ("lone_setting", "setting_number")
    )
    is_varied = is_varied and columns[0].is_numeric and not has_fractions(columns[0])
    if not is_varied and any(column.is_numeric for column in columns[::width]):
        return table
    folds = len(columns) // width
    joined = [
        Column(first.header, [c for part in columns[i::width] for c in part.cells], first.number)
        for i, first in enumerate(columns[:width])
    ]
    if is_headed_apart:
        corners = [Cell(stub.title) for stub in columns[::width] for _ in stub.cells]
        joined[:1] = [
            columns[0].headed("Method", joined[0].cells),
            columns[0].headed("Setting", corners),
        ]
    return replace(
        table,
        columns=joined,
        row_numbers=table.row_numbers * folds,
        groups=table.groups * folds,
        column_shifts=[c.number - columns[0].number for c in columns[::width] for _ in c.cells],
    )


def _has_two_halves(columns: list[Column]) -> bool:
    """Names and the same scores twice over, as in "Small, F1, EM, Large, F1, EM"."""
    width, odd = divmod(len(columns), 2)
    if odd or width < 3 or columns[1].title != columns[width + 1].title:
        return False
    left, right = columns[:width], columns[width:]
    are_names = all(c.sample and c.title and not c.is_numeric for c in (left[0], right[0]))
    are_names = are_names and not any(
        get_word_list(name).is_in(right[0].leaf) for name in _NON_METHOD_HEADERS
    )
    return are_names and all(a.title == b.title for a, b in zip(left[1:], right[1:], strict=True))


def _merge_spread_rows(table: Table) -> Table:
    """A row of cells such as "±0.2" ends the cells of the row above."""
    last = table.columns[-1].cells if table.columns and not table.column_shifts else []
    tails = {row for row, cell in enumerate(last) if row and cell.text.startswith("±")}
    tails = {row for row in tails if all(_adds_no_score(c.cells, row) for c in table.columns)}
    if not tails:
        return table
    kept = [row for row in range(len(last)) if row not in tails]

    def joined(cells: list[Cell], row: int) -> Cell:
        if row + 1 in tails and (tail := cells[row + 1].text).startswith("±"):
            return replace(cells[row], text=f"{cells[row].text} {tail}")
        return cells[row]

    return replace(
        table,
        columns=[
            Column(column.header, [joined(column.cells, row) for row in kept], column.number)
            for column in table.columns
        ],
        row_numbers=[table.row_numbers[row] for row in kept],
        groups=[table.groups[row] for row in kept],
    )


def _adds_no_score(cells: list[Cell], row: int) -> bool:
    return cells[row] is cells[row - 1] or not is_numeric(cells[row].text)


def _unstack_rows(table: Table) -> Table:
    """A name cell of two lines, beside score cells of two lines, is two rows."""
    names = _find_stacked_names(table)
    if names is None or len(table.columns) < 2 or table.column_shifts:
        return table
    rows = [
        (row, cells)
        for row, stacked in enumerate(zip(*(c.cells for c in table.columns), strict=True))
        for cells in _split_stacked_row(stacked, names)
    ]
    return replace(
        table,
        columns=[
            Column(column.header, [cells[index] for _, cells in rows], column.number)
            for index, column in enumerate(table.columns)
        ],
        row_numbers=[table.row_numbers[row] for row, _ in rows],
        groups=[table.groups[row] for row, _ in rows],
    )


def _find_stacked_names(table: Table) -> int | None:
    """Return the index of the method column, or a leading label column, that has line breaks."""
    columns = list(enumerate(table.columns))
    candidates = [entry for entry in columns if get_word_list("method").heads(entry[1].leaf)][:1]
    leading = takewhile(lambda entry: not entry[0] or not entry[1].is_numeric, columns)
    for index, column in (*candidates, *reversed(list(leading)[:3])):
        if any("\n" in cell.text for cell in column.cells):
            return index
    return None


def _split_stacked_row(cells: tuple[Cell, ...], names: int) -> list[tuple[Cell, ...]]:
    lines = [cell.text.split("\n") for cell in cells]
    count = len(lines[names])
    stacked = [t for t in lines[names + 1 :] if len(t) == count and all(map(is_numeric, t))]
    if count == 1 or not stacked or any(t[0] in "(±+-↑↓" for s in stacked for t in s[1:]):
        return [cells]
    columns = [
        [cell] * count if index < names else _split_stacked_cell(cell, count)
        for index, cell in enumerate(cells)
    ]
    return list(zip(*columns, strict=True))


def _split_stacked_cell(cell: Cell, count: int) -> list[Cell]:
    """A lone number belongs to the first line, and lone words to all."""
    lines = cell.text.split("\n")
    if len(lines) == count:
        return [replace(cell, text=line) for line in lines]
    return [cell, *[Cell("") if is_numeric(cell.text) else cell] * (count - 1)]
