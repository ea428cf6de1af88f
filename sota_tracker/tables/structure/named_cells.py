"""Splits a column of cells such as "F1: 92.3 EM: 86.6" into a column for each name."""

import re
from dataclasses import replace
from functools import lru_cache

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.labels.terms import classify_term
from sota_tracker.tables.table import Column, Label, Table
from sota_tracker.tables.values.cells import LONGEST_SCORE, is_numeric
from sota_tracker.tables.words import get_word_list

_ENTRY = re.compile(
    r"([^\W\d_][\w@. -]{0,30}?) ?[:：=] ?"
    r"([-−]?\d+(?:[.,]\d+)?(?: ?%)?(?: ?± ?\d+(?:[.,]\d+)?%?)?)(?:[\s,;，；/|]+|$)"
)
_SCORED_KINDS = ("metric", "dataset", "split")
_OTHER_HEADERS = ("config", "setting_number", "quantity", "description", "split")
_MAX_NAME_COUNT = 12


def split_named_cells(table: Table) -> Table:
    splits = [_split_columns_by_name(column, table.registry) for column in table.columns]
    if not any(splits):
        return table
    columns = (
        split or [Column((Label(""), *column.header), column.cells, column.number)]
        for column, split in zip(table.columns, splits, strict=True)
    )
    return replace(table, columns=[column for split in columns for column in split])


def names_scores(text: str, registry: Registry) -> bool:
    """Whether the cell gives numbers for metrics or splits: "lr=0.1, epochs=3" holds settings."""
    return (":" in text or "=" in text or "：" in text) and _names_scores(text, registry)


def _split_columns_by_name(column: Column, registry: Registry) -> list[Column]:
    """Empty unless most of its cells name their scores."""
    if column.is_numeric or 2 * sum(names_scores(text, registry) for text in column.sample) <= len(
        column.sample
    ):
        return []
    if any(get_word_list(name).heads(column.leaf) for name in _OTHER_HEADERS):
        return []
    rows = [_parse_entries(cell.text) for cell in column.cells]
    names = list(dict.fromkeys(name for entries in rows for name in entries))
    if len(names) > _MAX_NAME_COUNT:
        return []
    header = tuple(Label("") if get_word_list("value").heads(c.text) else c for c in column.header)
    # A bare number among them keeps the header that it was printed under.
    rest = [Cell("") if entries else cell for cell, entries in zip(column.cells, rows, strict=True)]
    columns = [
        Column((*header, Label(name)), [Cell(row.get(name, "")) for row in rows], column.number)
        for name in names
    ]
    if any(is_numeric(cell.text) for cell in rest):
        columns.append(Column((Label(""), *column.header), rest, column.number))
    return columns


def _parse_entries(text: str) -> dict[str, str]:
    """Empty unless the whole cell is names with their numbers, each name once."""
    found = list(_ENTRY.finditer(text[: 3 * LONGEST_SCORE]))
    entries = {match[1]: match[2] for match in found}
    is_whole = sum(len(match[0]) for match in found) == len(text)
    return entries if is_whole and len(entries) == len(found) else {}


@lru_cache(maxsize=4096)
def _names_scores(text: str, registry: Registry) -> bool:
    entries = _parse_entries(text)
    if len(entries) < 2 and "=" in text:
        return False  # "IoU=0.5" alone is a threshold
    # Whole numbers after splits or datasets are their sizes.
    kinds = ("metric",) if all(map(str.isdigit, entries.values())) else _SCORED_KINDS
    known = sum(classify_term(name, registry) in kinds for name in entries)
    return known > 0 and 2 * known >= len(entries)
