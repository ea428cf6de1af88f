"""Transposes a table whose columns are methods, so that later stages find them in rows."""

from dataclasses import replace

from sota_tracker.tables.grid import Cell
from sota_tracker.tables.table import LABEL_ROLES, Column, Label, Table
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list


def transpose(table: Table) -> Table:
    """Header rows become columns with number 0, and label columns become header rows."""
    methods = table.having("score", "value")
    labels = sorted(table.having(*LABEL_ROLES, "config", "category"), key=_is_not_config)
    columns = [
        Column((Label(corner.text),), [Cell(method.header[level].text) for method in methods], 0)
        for level, corner in enumerate(table.columns[0].header)
    ]
    for row, number in enumerate(table.row_numbers):
        header = [Label(table.groups[row], "category")]
        header += [Label(c.cells[row].text, c.role, _get_label_key(c)) for c in labels]
        columns.append(Column(tuple(header), [method.cells[row] for method in methods], number))
    return replace(
        table,
        columns=columns,
        row_numbers=[method.number for method in methods],
        groups=[""] * len(methods),
        transposed=True,
    )


def name_header_columns(table: Table) -> Table:
    """Title each former header row after its role, since the corner beside it may name neither."""
    header_columns = [column for column in table.columns if not column.number]
    columns = []
    for column in header_columns:
        cells = _list_names(column, header_columns) if column.role == "method" else column.cells
        title = "Setting" if column.role == "config" else column.role.title()
        if column.role != "ignore":
            columns.append(replace(column, header=(Label(title),), cells=cells))
    return replace(table, columns=columns + table.columns[len(header_columns) :])


def _get_label_key(column: Column) -> str:
    """A corner such as "Metric" over a column of settings names the header row beside it."""
    if column.role != "metric" and get_word_list("metric").heads(column.leaf):
        return "Setting" if column.role == "config" else column.role.title()
    return to_printed_text(column.leaf)


def _is_not_config(column: Column) -> bool:
    return column.role != "config"


def _list_names(method_column: Column, header_columns: list[Column]) -> list[Cell]:
    """A name that spans header rows is in the last one. A shared "Score" is no part of a name."""
    names = [
        cell.text or next(filter(None, (c.cells[row].text for c in header_columns[::-1])), "")
        for row, cell in enumerate(method_column.cells)
    ]
    parts = [name.rpartition(" ") for name in names]
    if len(names) > 1 and all(
        stem and get_word_list("value").is_all_of(last) for stem, _, last in parts
    ):
        names = [stem for stem, _, _ in parts]
    return list(map(Cell, names))
