"""Applies a definition's choice of table and its column rules."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document
from sota_tracker.records.definition import ColumnRole, ColumnRule
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.grid import Grid
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.table import Column, Table

_MAX_LISTED_COUNT = 12  # headers or tables named in a message


def select_grids(grids: list[Grid], document: Document) -> set[int]:
    """The indexes of the grids to read."""
    pinned_table = document.definition.table
    if pinned_table is None:
        return set(range(len(grids)))
    chosen = {
        index for index, grid in enumerate(grids) if _matches_grid(grid, index + 1, pinned_table)
    }
    if grids and not chosen:
        found = [
            f"{n} {get_grid_title(grid)[:40]!r}"
            for n, grid in enumerate(grids[:_MAX_LISTED_COUNT], 1)
        ]
        raise UnreadableError(
            f"{document.url}: no table matches table = {pinned_table!r}; found {', '.join(found)}. "
            "Correct the pin; `sota extract --explain` lists every table."
        )
    return chosen


def get_grid_title(grid: Grid) -> str:
    return grid.caption or " > ".join(grid.headings[-2:])


def pin_columns(table: Table) -> Table:
    """Return `table` with the rule and role of each pinned column."""
    definition = table.parse_context.pins
    if not (definition.columns or definition.other_columns):
        return table
    keys = sorted(definition.columns, key=lambda key: ("*" in key, _is_position(key)))
    columns = []
    for column in table.columns:
        key = next((key for key in keys if _matches(key, column, table)), None)
        pin = definition.other_columns if key is None else definition.columns[key]
        is_method_row = key is None and table.transposed and not column.number
        rule = _to_column_rule(pin) if pin and not is_method_row else None
        columns.append(column.annotate(rule=rule, role=rule.role) if rule else column)
    return replace(table, columns=columns)


def has_column_pins(table: Table) -> bool:
    return any(_matches_table(key, table) for key in table.parse_context.pins.columns)


def check_pins_matched(tables: Sequence[Table], document: Document) -> None:
    """A catalog entry covers files that have only some of its columns."""
    definition = document.definition
    absent = [
        key
        for key, pin in definition.columns.items()
        if (not definition.from_catalog or _to_column_rule(pin).by_user)
        and not any(_matches_table(key, table) for table in tables)
    ]
    if not absent:
        return
    headers = dict.fromkeys(c.title for table in tables for c in table.columns if c.title)
    if headers:
        raise UnreadableError(
            f'{document.url}: no "{absent[0]}" column; found '
            + ", ".join(f'"{header}"' for header in list(headers)[:_MAX_LISTED_COUNT])
            + ". Correct the pin; `sota extract --explain` lists every header."
        )


def matches_header(column: Column, name: str, registry: Registry) -> bool:
    pattern = _normalize_text(name).replace("[", "[[]").replace("?", "[?]")
    spellings = (column.title, column.leaf, read_terms(column.leaf, registry).bare)
    return any(fnmatchcase(_normalize_text(spelling), pattern) for spelling in spellings)


def _matches_grid(grid: Grid, number: int, pinned_table: int | str) -> bool:
    if isinstance(pinned_table, int) or pinned_table.isdecimal():
        return str(pinned_table) == str(number)
    texts = (grid.caption, *grid.headings, *grid.intro[:1], grid.locator)
    is_anchor = bool(grid.anchor) and pinned_table.lstrip("#") == grid.anchor
    return is_anchor or any(
        _normalize_text(pinned_table) in _normalize_text(text) for text in texts
    )


def _matches_table(key: str, table: Table) -> bool:
    return any(_matches(key, column, table) for column in table.columns)


def _matches(key: str, column: Column, table: Table) -> bool:
    if _is_position(key) and not table.transposed and key[1:] == str(column.number):
        return True
    return matches_header(column, key, table.registry)


def _is_position(key: str) -> bool:
    return key.startswith("#") and key[1:].isdecimal()


def _normalize_text(text: str) -> str:
    return "".join(text.casefold().replace("_", "").split())


def _to_column_rule(pin: ColumnRule | ColumnRole) -> ColumnRule:
    return ColumnRule(role=pin) if isinstance(pin, str) else pin
