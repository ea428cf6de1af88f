"""Fills the label cells that a printed table leaves empty rather than repeat them."""

from dataclasses import replace
from itertools import pairwise

from sota_tracker.tables.grid import Cell
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.cells import is_tick


def fill_blank_labels(table: Table) -> Table:
    """A blank name repeats the one above only if something else tells the two rows apart."""
    if table.grid.is_data_file:
        return table
    labels = table.having("task", "dataset", "split", "metric", "category")
    settings = table.having("config")
    complete = [c.number for c in table.having("method", "config") if _is_complete(c)]
    outer = [column for column in settings if column.number < max(complete, default=0)]
    outer = [c for c in outer if c.cells[0].text and not any(map(is_tick, c.sample))]
    has_others = labels or settings or table.having("parameters")
    filled = {
        column: replace(column, cells=_fill_cells(column))
        for column in (*labels, *outer, *(table.having("method") if has_others else ()))
        if column.sample and not _is_complete(column)
    }
    return replace(table, columns=[filled.get(column, column) for column in table.columns])


def _is_complete(column: Column) -> bool:
    return all(cell.text for cell in column.cells)


def _fill_cells(column: Column) -> list[Cell]:
    """Downwards, unless the table prints each label in the middle or at the end of its rows."""
    cells = list(column.cells)
    filled = [row for row, cell in enumerate(cells) if cell.text]
    sizes = {row - previous for previous, row in pairwise([-1, *filled])}
    is_last = filled[-1] == len(cells) - 1 and len(filled) > 1 and max(sizes) < 2 * min(sizes)
    if is_last and column.role != "category":
        for previous, row in pairwise([-1, *filled]):
            cells[previous + 1 : row] = [cells[row]] * (row - previous - 1)
        return cells
    is_centred = column.role != "category" and filled[0] > 0 and filled[-1] < len(cells) - 1
    start = 0 if is_centred else filled[0]
    for row, following in zip(filled, [*filled[1:], len(cells)], strict=True):
        end = following
        if is_centred and following < len(cells):
            end = min(following, 2 * row - start + 1)
        cells[start:end] = [cells[row]] * (end - start)
        start = end
    return cells
