"""Which end of a column its bold cells mark, and whether bold stands for the best."""

from collections import Counter
from collections.abc import Collection

from sota_tracker.records import Direction
from sota_tracker.tables.direction.directions import find_common_direction
from sota_tracker.tables.values.numbers import Series
from sota_tracker.tables.words import get_word_list

_MIN_BOLD_COUNT = 3  # rows of a column, and columns of a table


def select_trusted_bold_ends(
    ends: dict[Series, Direction], ways: dict[Series, Direction], prose: str
) -> dict[Series, Direction]:
    """The bold `ends` of the columns, if bold marks the best score.

    It does so if the caption says it, if it does in every column whose direction is known, or if it
    follows the extremes from row to row rather than picking out one system.
    """
    unnamed = [series for series in ends if not series.measure.metric and ways[series] == "unknown"]
    # One metric has one better end.
    if find_common_direction(ends[series] for series in unnamed) == "unknown":
        ends = {series: end for series, end in ends.items() if series not in unnamed}
    agreed = [end == ways[series] for series, end in ends.items() if ways[series] != "unknown"]
    is_usual = len(ends) >= max(_MIN_BOLD_COUNT, 0.8 * len(ways))
    wanders = is_usual and not set.intersection(*map(_get_bold_rows, ends))
    is_best = len(agreed) > 1 or wanders or get_word_list("bold_is_best").is_in(prose)
    return ends if is_best and all(agreed) else {}


def find_bold_ends(found: Collection[Series]) -> dict[Series, Direction]:
    ends: dict[Series, Direction] = {
        series: end for series in found if (end := _find_bold_end(series)) != "unknown"
    }
    if ends and _marks_each_row(list(found)):
        return {series: end for series, end in ends.items() if len(_get_bold_values(series)) == 1}
    return ends


def _marks_each_row(found: list[Series]) -> bool:
    """Bold for the best of each row says nothing of a column's two ends."""
    rows = {read.row for series in found for read in series.reads}
    per_row = Counter(row for series in found for row in _get_bold_rows(series))
    return max(Counter(per_row.values()).values(), default=0) >= 0.75 * len(rows)


def _get_bold_values(series: Series) -> set[float]:
    rows = _get_bold_rows(series)
    return {read.score.value for read in series.reads if read.row in rows}


def _get_bold_rows(series: Series) -> set[int]:
    return {read.row for read in series.reads if series.column.cells[read.row].is_bold}


def _find_bold_end(series: Series) -> Direction:
    bold = _get_bold_values(series)
    if not bold or series.reads[0].parts > 1 or len(series.reads) < _MIN_BOLD_COUNT:
        return "unknown"
    values = [read.score.value for read in series.reads]
    has_highest, has_lowest = max(values) in bold, min(values) in bold
    return "unknown" if has_highest == has_lowest else "higher" if has_highest else "lower"
