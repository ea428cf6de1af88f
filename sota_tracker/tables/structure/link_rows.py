"""Removes the rows of download links that stand between a model zoo's rows of scores."""

from sota_tracker.tables.table import Table
from sota_tracker.tables.values.cells import is_missing, is_numeric


def drop_link_rows(table: Table) -> Table:
    row_count = len(table.row_numbers)
    kept = [row for row in range(row_count) if not _is_link_row(table, row)]
    return table if len(kept) == row_count else table.select_rows(kept)


def _is_link_row(table: Table, row: int) -> bool:
    """Return whether `row` has no number, and has a link under each score of the row above."""
    if not row or not any(column.cells[row].has_link for column in table.columns[1:3]):
        return False
    pairs = [(column.cells[row - 1], column.cells[row]) for column in table.columns[1:]]
    below_scores = [cell for above, cell in pairs if is_numeric(above.text)]
    return (
        any(cell.has_link for cell in below_scores)
        and all(cell.has_link or is_missing(cell.text) for cell in below_scores)
        and not any(is_numeric(cell.text) for _, cell in pairs)
    )
