"""Finds the signs of a broken page in single columns of a document."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sota_tracker.records.claims import Direction, Measure
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.store.changes.cells import Cell, Column
from sota_tracker.store.changes.matching import Match, Table

_MIN_LOST_METHODS = 2
_MIN_SWAPPED_VALUES = 2
_IMPLAUSIBLE_FACTOR = 2  # between a new best and the former one
_MAX_COLUMNS_PER_VALUE = 25


def find_lost_columns(tables: list[Table]) -> Iterator[str]:
    """Yield an objection for each column that lost over half of its methods."""
    for table in tables:
        for match in table.matches:
            if not (match.old and match.lost):
                continue
            remaining = {cell.method for cell in match.new.cells} if match.new else set()
            methods = {cell.method for cell in match.lost}
            lost_count = sum(table.renames.get(name, name) not in remaining for name in methods)
            method_count = len({cell.method for cell in match.old.cells})
            if lost_count >= _MIN_LOST_METHODS and 2 * lost_count > method_count:
                title = _get_title(match.old.measure)
                yield f'"{title}" lost {lost_count:,} of its {method_count:,} methods'


def find_changed_benchmarks(matches: list[Match]) -> Iterator[str]:
    """Yield an objection for each column whose numbers now stand under another known benchmark."""
    find_benchmark = get_builtin_registry().benchmark
    for match in matches:
        if match.old and match.new and match.old.measure.dataset != match.new.measure.dataset:
            old, new = (find_benchmark(side.measure.dataset) for side in (match.old, match.new))
            if old and new and old.name != new.name:
                yield f"its {old.name} scores are now labelled {new.name}"


def find_swapped_columns(matches: list[Match]) -> Iterator[str]:
    """Yield an objection for each column that took most of its values from another one."""
    revised = [match for match in matches if _is_majority(len(_list_revisions(match)), match)]
    holders: defaultdict[tuple[str, float], list[Column]] = defaultdict(list)
    for column in (match.old for match in matches if match.old) if revised else ():
        for cell in column.cells:
            holders[cell.method, cell.value].append(column)
    for match in revised:
        votes = Counter(
            column
            for old, new in _list_revisions(match)
            for column in holders.get((old.method, new.value), ())[:_MAX_COLUMNS_PER_VALUE]
            if column is not match.old
        )
        for column, count in votes.most_common(1):
            if match.new and _is_majority(count, match):
                title, other_title = _get_title(match.new.measure), _get_title(column.measure)
                yield f'"{title}" now has the values that "{other_title}" had'


def find_implausible_values(matches: list[Match]) -> Iterator[str]:
    """Yield an objection for each value that looks like the start of a number that was cut."""
    lost_count = sum(len(match.lost) for match in matches)
    suffix = f", and {lost_count:,} results are gone" if lost_count else ""
    revisions = [pair for match in matches for pair in _list_revisions(match)]
    if len(revisions) == 1 and _is_cut(*revisions[0], whole_digits_only=not lost_count):
        old, new = revisions[0]
        yield f"the {old.value:g} of {new.method} was cut to {new.value:g}{suffix}"
        return
    # A cut takes the following rows with it, in the same column or in the same table.
    damaged = {_get_heading(match.old) for match in matches if match.old and match.lost}
    for match in matches:
        if match.old and match.new and _get_heading(match.old) in damaged:
            candidates = match.gained + [new for _, new in _list_revisions(match)]
            for cell, best in _find_implausible_bests(match.old, candidates):
                yield (
                    f'{cell.method} would lead "{_get_title(match.new.measure)}" with '
                    f"{cell.value:g}, where the best was {best:g}{suffix}"
                )


def get_direction(measure: Measure) -> Direction:
    """What the page states, else what its header implies, else what its rank column follows."""
    if measure.direction != "unknown":
        return measure.direction
    implied = get_builtin_registry().direction_of(measure.metric)
    return measure.rank_direction if implied == "unknown" else implied


def _find_implausible_bests(old: Column, candidates: list[Cell]) -> Iterator[tuple[Cell, float]]:
    values = [cell.value for cell in old.cells]
    lowest, highest = min(values), max(values)
    direction = get_direction(old.measure) if candidates and lowest > 0 else None
    for cell in candidates if direction else ():
        if direction != "higher" and cell.value * _IMPLAUSIBLE_FACTOR < lowest:
            yield cell, lowest
        elif direction != "lower" and cell.value > highest * _IMPLAUSIBLE_FACTOR:
            yield cell, highest


def _is_cut(old: Cell, new: Cell, *, whole_digits_only: bool) -> bool:
    old_text, new_text = (f"{cell.value:.{max(cell.decimals, 0)}f}" for cell in (old, new))
    if whole_digits_only:  # 18.6 to 18 may be rounding, and 12 to 1 a count that was revised
        return bool(old.decimals) and old_text.partition(".")[0][:-1].startswith(new_text)
    return old_text.startswith(new_text)


def _list_revisions(match: Match) -> list[tuple[Cell, Cell]]:
    return [(old, new) for old, new in match.pairs if old.value != new.value]


def _is_majority(count: int, match: Match) -> bool:
    return count >= _MIN_SWAPPED_VALUES and 2 * count > len(match.pairs)


def _get_heading(column: Column) -> tuple[str | None, str]:
    return column.measure.task, column.measure.dataset


def _get_title(measure: Measure) -> str:
    return " / ".join(filter(None, (measure.dataset, measure.split, measure.metric)))
