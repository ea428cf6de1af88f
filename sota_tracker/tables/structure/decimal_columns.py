"""Joins the two columns into which alignment on the decimal point splits a number."""

import re
from dataclasses import replace

from sota_tracker.tables.grid import Cell
from sota_tracker.tables.table import Column, Table

_SPLIT_NUMBER = re.compile(r"[-−+]?\d+(?:\.\0|\0\.)\d")


def join_decimal_columns(table: Table) -> Table:
    columns = table.columns[:1]
    for column in table.columns[1:]:
        if _is_fractional_part(column, columns[-1]):
            left = columns.pop()
            cells = list(map(_join_cells, left.cells, column.cells, strict=True))
            columns.append(Column(left.header, cells, left.number))
        else:
            columns.append(column)
    return table if len(columns) == len(table.columns) else replace(table, columns=columns)


def _is_fractional_part(column: Column, left: Column) -> bool:
    if column.levels and column.levels != left.levels:
        return False
    pairs = [
        f"{whole.text}\0{fraction.text}"
        for whole, fraction in zip(left.cells[:20], column.cells, strict=False)
        if whole is not fraction and fraction.text[-1:].isdigit()
    ]
    return 2 * sum(bool(_SPLIT_NUMBER.match(pair)) for pair in pairs) > len(pairs)


def _join_cells(whole: Cell, fraction: Cell) -> Cell:
    if whole is fraction or not _SPLIT_NUMBER.match(f"{whole.text}\0{fraction.text}"):
        return whole
    return replace(whole, text=whole.text + fraction.text)
