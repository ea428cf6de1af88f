"""Runs the structure stage: from a grid to tables with one record in each row."""

from sota_tracker.records.parse_context import ParseContext
from sota_tracker.tables.grid import Grid
from sota_tracker.tables.page import Page
from sota_tracker.tables.pins import has_column_pins
from sota_tracker.tables.structure.checkpoint_names import split_checkpoint_names
from sota_tracker.tables.structure.compound_headers import split_compound_headers
from sota_tracker.tables.structure.decimal_columns import join_decimal_columns
from sota_tracker.tables.structure.layout import split_sections
from sota_tracker.tables.structure.link_rows import drop_link_rows
from sota_tracker.tables.structure.reshape import reshape_table
from sota_tracker.tables.structure.sort_marks import drop_sort_marks
from sota_tracker.tables.structure.summary_rows import drop_summary_rows
from sota_tracker.tables.table import Table


def structure_grid(grid: Grid, page: Page, parse_context: ParseContext) -> list[Table]:
    tables = []
    for section in map(join_decimal_columns, split_sections(grid, parse_context)):
        keep_headers = has_column_pins(section)
        if not grid.is_data_file:
            section = drop_link_rows(section)
        if not (keep_headers or grid.is_data_file or page.paper):
            section = split_checkpoint_names(section, page.own_method)
        for table in map(drop_summary_rows, reshape_table(section, keep_headers=keep_headers)):
            table = table if page.paper else drop_sort_marks(table)
            tables.append(table if keep_headers else split_compound_headers(table, page.own_method))
    return tables
