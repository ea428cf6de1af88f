"""Finds the method of a table whose rows are datasets and whose cells name no method."""

from sota_tracker.tables.labels.phrases import find_introduced_method, find_models, read_heading
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.page import Page
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import to_printed_text


def find_stated_method(table: Table, page: Page) -> str:
    """Return the method that the lead-in or the page's title states, or else ""."""
    if table.having("method") or not table.having("dataset") or table.grid.is_data_file:
        return ""
    lead_in = to_printed_text("".join(table.grid.intro[:1]))
    if method := find_introduced_method(lead_in, table.registry):
        return method
    own_method = page.own_method or ""
    is_project_page = not page.paper and page.title.startswith(f"{own_method}:")
    return own_method if is_project_page and _allows_only_own_method(table, page) else ""


def _allows_only_own_method(table: Table, page: Page) -> bool:
    """Return whether no label or nearby text of `table` could name another method."""
    registry, grid = table.registry, table.grid
    if table.having("config", "category", "split") or any(table.groups):
        return False
    headings = [read_heading(text, registry) for text in grid.headings if text != page.title]
    levels = (level for column in table.having("score") for level in column.levels)
    return (
        all(read_terms(level, registry).metric for level in levels)
        and not any(heading.other for heading in headings)
        and not any(find_models(to_printed_text(text)) for text in (table.caption, *grid.intro))
    )
