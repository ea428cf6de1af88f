"""Removes the rows under a table's scores that count wins, ties and losses."""

import re

from sota_tracker.tables.classify.digits import has_fractions
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.words import get_word_list

_TALLY = re.compile(r"\(?\d{1,3}(?: ?[/:|–-] ?\d{1,3}){2}\)?")
_COUNTS = re.compile(r"[\d\s/:|()–-]*")
_DECIMAL = re.compile(r"\d*\.\d")
_MIN_ROW_COUNT = 2


def drop_summary_rows(table: Table) -> Table:
    end = len(table.row_numbers)
    while table.columns and end > _MIN_ROW_COUNT and _is_summary_row(table, end - 1):
        end -= 1
    if end == len(table.row_numbers):
        return table
    shortened = table.select_rows(range(end))
    # Among whole numbers, the wins may be the results.
    has_scores = any(column.is_numeric and has_fractions(column) for column in shortened.columns)
    return shortened if has_scores else table


def _is_summary_row(table: Table, row: int) -> bool:
    """By its name, or by cells such as "7/1/2" under single numbers."""
    if _DECIMAL.match(table.columns[-1].cells[row].text):
        return False
    texts = [(column, column.cells[row].text) for column in table.columns]
    names = [text for _, text in texts if not _COUNTS.fullmatch(text)]
    if len(set(names)) != 1:
        return False
    counts = [(column, text) for column, text in texts if text[:1].isdigit() and text != names[0]]
    if counts and get_word_list("tally_row").heads(names[0]):
        return True
    return bool(counts) and all(
        _TALLY.fullmatch(text) and is_numeric(first := column.cells[0].text) and "/" not in first
        for column, text in counts
    )
