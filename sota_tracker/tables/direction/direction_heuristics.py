"""Signs that the higher scores of a table are the better ones.

None of them counts the other way: authors also single out a system of their own that loses.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Literal

from sota_tracker.records import Direction
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.claims.fields import Row
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.values.numbers import Series
from sota_tracker.tables.words import get_word_list

type Sign = Literal["bold", "own_row", "bounds", "order", "range"]

_SHORT_UNIT = re.compile(r"[(\[][A-Za-z]{1,3}[)\]]")
_MIN_RANGE_COLUMN_COUNT = 3
_MIN_SHARE_OF_SCALE = 0.6
_MIN_COMPETITOR_COUNT = 2
_MIN_SORTED_COUNT = 5
_STEPS_PER_GROUP = 5  # a leaderboard may start again with each group of systems


def find_evidence_for_higher(
    bold_ends: dict[Series, Direction],
    ways: dict[Series, Direction],
    rows: Sequence[Row | None],
    topic: TableContext,
    registry: Registry,
) -> dict[Series, Sign]:
    """For each unknown column that has one."""
    has_arrows = sum(series.measure.direction != "unknown" for series in ways) > 1
    if has_arrows or topic.hints_at_lower:  # arrows pass over a column that has no better end
        return {}
    entrants = {index: row.entrant for index, row in enumerate(rows) if row}
    own = {index for index, entrant in entrants.items() if entrant.is_own}
    ceilings, floors = (
        {index for index, entrant in entrants.items() if get_word_list(name).heads(entrant.method)}
        for name in ("ceiling_row", "floor_row")
    )
    is_contradicted = 2 * sum(
        bold_ends.get(one) == "lower" or _find_leading_end(one, floors) == "higher" for one in ways
    ) >= len(ways)
    signs: dict[Sign, set[Series]] = {  # the last that holds is given as the reason
        "range": set() if is_contradicted else _select_high_range(ways),
        "order": _select_sorted_descending(ways, registry) if topic.is_leaderboard else set(),
        "own_row": _select_mostly_highest({one: _find_leading_end(one, own) for one in ways}, ways),
        "bounds": _select_mostly_highest(
            {one: _find_bounded_end(one, ceilings, floors) for one in ways}, ways
        ),
        "bold": _select_mostly_highest(bold_ends, ways),
    }
    return {
        series: sign
        for sign, found in signs.items()
        for series in found
        if not _could_be_a_cost(series)
    }


def _could_be_a_cost(series: Series) -> bool:
    header = series.column.title
    has_unit = series.measure.unit not in (None, "percent") or _SHORT_UNIT.search(header)
    return bool(has_unit) or get_word_list("lower_hint").is_in(header)


def _select_high_range(directions: dict[Series, Direction]) -> set[Series]:
    """Return the unknown columns, if their best scores lie near the top of a 0-1 or 0-100 scale.

    Accuracies do, and error rates hardly ever.
    """
    maxima = {
        series: max(read.score.value for read in series.reads)
        for series, direction in directions.items()
        if direction == "unknown" and series.reads and not _could_be_a_cost(series)
    }
    if len(maxima) < _MIN_RANGE_COLUMN_COUNT or "lower" in directions.values():
        return set()
    if any(read.score.value < 0 for series in maxima for read in series.reads):
        return set()
    scale = 1 if max(maxima.values()) <= 1 else 100
    if max(maxima.values()) > scale or median(maxima.values()) < _MIN_SHARE_OF_SCALE * scale:
        return set()
    return {series for series, maximum in maxima.items() if maximum >= scale / 5}


def _select_mostly_highest(
    ends: dict[Series, Direction], ways: dict[Series, Direction]
) -> set[Series]:
    """The unknown columns, if the sign stands at the top of most and at the bottom of none."""
    unknown = [series for series, way in ways.items() if way == "unknown"]
    shown = {series: end for series, end in ends.items() if end != "unknown"}
    highest = [series for series in unknown if shown.get(series) == "higher"]
    expected = {**ways, **dict.fromkeys(unknown, "higher")}
    is_usual = 2 * len(highest) >= len(unknown) and len(shown) >= min(2, len(ways))
    if not is_usual or any(end != expected[series] for series, end in shown.items()):
        return set()
    return {series for series in unknown if series in shown or not series.measure.metric}


def _find_leading_end(series: Series, rows: set[int]) -> Direction:
    """The side on which these rows pass all the others."""
    theirs = [read.score.value for read in series.reads if read.row in rows] if rows else []
    competitor_values = (
        {read.score.value for read in series.reads if read.row not in rows} if theirs else ()
    )
    if len(competitor_values) < _MIN_COMPETITOR_COUNT:
        return "unknown"
    is_above, is_below = max(theirs) > max(competitor_values), min(theirs) < min(competitor_values)
    return "unknown" if is_above == is_below else "higher" if is_above else "lower"


def _find_bounded_end(series: Series, ceilings: set[int], floors: set[int]) -> Direction:
    """Weak systems often fall below chance, so only a random row at the bottom says anything."""
    if (end := _find_leading_end(series, ceilings)) != "unknown":
        return end
    return "higher" if _find_leading_end(series, floors) == "lower" else "unknown"


def _select_sorted_descending(ways: dict[Series, Direction], registry: Registry) -> set[Series]:
    """The average by which the rows are sorted, and the columns that it stands for."""
    keys = (one for one in ways if len(ways) == 1 or read_terms(one.column.leaf, registry).average)
    key = next(filter(_is_descending, keys), None)
    if key is None or "lower" in ways.values():
        return set()
    return {one for one in ways if not one.measure.metric or one is key or one.follows(key)}


def _is_descending(series: Series) -> bool:
    values = [read.score.value for read in series.reads]
    rises = [later > earlier for earlier, later in pairwise(values) if later != earlier]
    return len(rises) + 1 >= _MIN_SORTED_COUNT and sum(rises) * _STEPS_PER_GROUP <= len(rises)
