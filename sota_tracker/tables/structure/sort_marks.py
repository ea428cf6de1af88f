"""Takes a sortable table's indicators out of its headers, where they would pass for directions."""

import re
from dataclasses import replace

from sota_tracker.tables.classify.digits import estimate_values
from sota_tracker.tables.labels.terms import DOWN, UP
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.words import get_word_list

_RISING, _FALLING = f"{UP}△▴⏶", f"{DOWN}▽▾⏷"
_TRIANGLES = "▲△▴⏶🔼▼▽▾⏷🔽"
_BOTH_WAYS = "⇅⇵↕⇕⬍"
# Only at a header's end: an arrow in brackets was written by its author.
_MARK = re.compile(
    rf"\s*(↑\s*↓|↓\s*↑|[{_TRIANGLES}]\s*[{_TRIANGLES}]|[{_RISING}{_FALLING}{_BOTH_WAYS}])[\ufe0e\ufe0f]?$"
)
_MIN_SORTED_COUNT = 3


def drop_sort_marks(table: Table) -> Table:
    marked = (column for column in table.columns if not column.leaf.isascii())
    found = ((column, _MARK.search(column.leaf)) for column in marked)
    marks = {column: mark for column, mark in found if mark}
    if marks and _are_sort_marks({column: mark[1] for column, mark in marks.items()}, table):
        columns = [_cut(c, marks[c].start()) if c in marks else c for c in table.columns]
        return replace(table, columns=columns)
    return table


def _cut(column: Column, end: int) -> Column:
    header = (h._replace(text=h.text[:end]) if h.text == column.leaf else h for h in column.header)
    return Column(tuple(header), column.cells, column.number)


def _are_sort_marks(marks: dict[Column, str], table: Table) -> bool:
    if any(len(mark) > 1 or mark in _BOTH_WAYS for mark in marks.values()):
        return True
    if len(marks) == 1:
        return _is_sort_indicator(*marks.popitem(), table)
    kinds = set(marks.values())
    if len(marks) >= _MIN_SORTED_COUNT and len(kinds) == 1 and kinds < set(_TRIANGLES):
        return True  # if they were directions, the metrics' names would mostly say as much
    # Names have no better end, so a mark that they share with every score says nothing.
    is_on_all = all(column in marks for column in table.columns if column.is_numeric)
    is_on_names = any(column.sample and not column.is_numeric for column in marks)
    points_across = any("→" in column.title for column in table.columns)
    return is_on_all and is_on_names and not points_across


def _is_sort_indicator(column: Column, mark: str, table: Table) -> bool:
    """Read as a direction, the mark would put the worst row first, which no leaderboard does."""
    if not column.is_numeric:
        return False
    if mark in _TRIANGLES and sum(other.is_numeric for other in table.columns) > 1:
        return True
    values = estimate_values(column)
    is_sorted = values == sorted(values, reverse=mark in _FALLING)
    is_enough = len(set(values)) >= _MIN_SORTED_COUNT
    return is_sorted and is_enough and (mark in _TRIANGLES or not _is_incremental_ablation(table))


def _is_incremental_ablation(table: Table) -> bool:
    """Authors, unlike leaderboards, often end with the best: their own."""
    last = [column.cells[-1] for column in table.columns]
    is_own = any(
        get_word_list("ours").is_in(cell.text) for cell in last if not is_numeric(cell.text)
    )
    return is_own or any(cell.is_bold for cell in last if is_numeric(cell.text))
