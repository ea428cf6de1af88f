"""Turns two readings of a document into changes, and into the guard's objection if it has one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from statistics import median
from typing import Literal, NamedTuple

import orjson

from sota_tracker.records.claims import Measure
from sota_tracker.records.crawls import ChangeKind
from sota_tracker.registry.names import normalize_key
from sota_tracker.store.changes import anomalies
from sota_tracker.store.changes.cells import Cell, Column
from sota_tracker.store.changes.matching import Match, Table, match_readings
from sota_tracker.store.changes.scales import Rescaling, find_rescaling

# The same names count as a new benchmark when so many methods move by a median of so much.
_MIN_MEDIAN_CHANGE = {8: 0.2, 4: 0.5}
_MIN_PLACEHOLDERS = 3
_SETTINGS_SHOWN = 4
_OBJECTIONS_SHOWN = 3


@dataclass(slots=True)
class Change:
    kind: ChangeKind
    column_ids: list[str]
    result_id: str | None = None
    method: str | None = None
    old_name: str | None = None
    old_value: float | None = None
    new_value: float | None = None
    note: str | None = None


class Rename(NamedTuple):
    kind: Literal["method", "column", "rescaled_column"]
    old_name: str  # for a column, its id
    new_name: str


@dataclass(slots=True)
class Comparison:
    changes: list[Change] = field(default_factory=list)
    objection: str | None = None
    lost_methods: int = 0
    lost_results: int = 0
    successors: list[Cell] = field(default_factory=list)  # under a new id, with the old first_seen
    renames: set[Rename] = field(default_factory=set)


def compare(
    old: list[Column], new: list[Column], *, same_reader: bool = True, same_bytes: bool = False
) -> Comparison:
    """Without `same_reader`, new or renamed columns and respellings may be the reader's: no change.

    With `same_bytes`, the page cannot have broken, so its columns are not validated one by one.
    """
    tables = match_readings(old, new)
    matches = [match for table in tables for match in table.matches]
    before, after = _list_methods(old), _list_methods(new)
    lost = _find_lost_methods(old, after.union(*(table.renames for table in tables)))
    comparison = Comparison(lost_methods=len(lost), successors=list(_find_successors(matches)))
    comparison.lost_results = sum(len(match.lost) for match in matches)
    had, has = _count_results(old), _count_results(new)
    objections = []
    if 2 * len(lost) > len(before):
        objections.append(_describe_loss(lost, len(before), len(after)))
    elif 2 * min(had - has, comparison.lost_results) > had:  # whole tables or columns went
        objections.append(f"it had {had:,} results and now has {has:,}")
    replaced: list[Match] = []
    for table in tables:
        rescalings = [find_rescaling(match.pairs) for match in table.matches]
        comparison.renames.update(*map(_find_renames, table.matches, rescalings, strict=True))
        objections += filter(None, map(_describe_flip, table.matches, rescalings, strict=False))
        objections += filter(None, map(_describe_placeholders, table.matches))
        if not any(rescalings) and _is_replaced(table):
            replaced += table.matches
            continue
        for match, rescaling in zip(table.matches, rescalings, strict=True):
            if same_reader or (match.old and match.new):
                comparison.changes += _find_column_changes(match, rescaling, same_reader)
    if replaced:
        comparison.changes.append(_build_replacement(replaced))
    if not (objections or same_bytes):
        objections += _find_anomalies(tables, matches, is_replaced=bool(replaced))
    comparison.objection = "; ".join(objections[:_OBJECTIONS_SHOWN]) or None
    if replaced and 2 * len(lost) > len(before):
        comparison.objection = f"{comparison.objection}: it looks like a new benchmark"
    return comparison


def _find_anomalies(tables: list[Table], matches: list[Match], *, is_replaced: bool) -> list[str]:
    """Return the objections of the first check that has any, since one fault trips several."""
    checks = (
        anomalies.find_changed_benchmarks(matches),
        anomalies.find_swapped_columns(matches),
        anomalies.find_lost_columns(tables),
        iter(["nearly all of its scores moved far, as for a new benchmark"] if is_replaced else ()),
        anomalies.find_implausible_values(matches),
    )
    return next(filter(None, (list(islice(check, _OBJECTIONS_SHOWN)) for check in checks)), [])


def _find_renames(match: Match, rescaling: Rescaling | None) -> Iterator[Rename]:
    for old, new in match.pairs:
        if old.method != new.method:
            yield Rename("method", old.method, new.method)
        if old.column_id != new.column_id:
            yield Rename("rescaled_column" if rescaling else "column", old.column_id, new.column_id)


def _list_methods(columns: list[Column]) -> set[str]:
    return {cell.method for column in columns for cell in column.cells}


def _count_results(columns: list[Column]) -> int:
    return sum(len(column.cells) for column in columns)


def _find_lost_methods(old: list[Column], surviving: set[str]) -> set[str]:
    moved = {cell.method for column in old for cell in column.cells if cell.elsewhere is not None}
    return _list_methods(old) - surviving - moved


def _describe_loss(lost: set[str], before: int, after: int) -> str:
    if not after:
        return "it now has no results"
    examples = ", ".join(sorted(lost)[:3]) + (", ..." if len(lost) > 3 else "")
    return f"it lost {len(lost):,} of its {before:,} methods ({examples}) and now lists {after:,}"


def _find_successors(matches: list[Match]) -> Iterator[Cell]:
    for match in matches:
        for old, new in match.pairs:
            if old.result_id != new.result_id:
                yield new._replace(first_seen=old.first_seen)
        if match.new:
            yield from (cell for cell in match.new.cells if cell.elsewhere is not None)


def _describe_flip(match: Match, rescaling: Rescaling | None) -> str | None:
    if not (match.old and match.new):
        return None
    old, new = match.old.measure, match.new.measure
    if rescaling and rescaling.flips:
        before, after = max(match.pairs, key=lambda pair: rescaling.explains(*pair))
        return (
            f'the scale of "{new.metric_text}" flipped: its values were {rescaling.how} '
            f"({after.method} went from {before.value:g} to {after.value:g})"
        )
    was, now = anomalies.get_direction(old), anomalies.get_direction(new)
    if {was, now} == {"higher", "lower"} and new.direction_stated_by != "user":
        return f'the direction of "{new.metric_text}" flipped from {was} to {now} is better'
    return None


def _describe_placeholders(match: Match) -> str | None:
    """A page that has not loaded its numbers may show the same one, such as 0, in every row."""
    if not match.new or len({new.value for _, new in match.pairs}) != 1:
        return None
    shown = match.pairs[0][1].value
    if len({old.value for old, _ in match.pairs}) < (_MIN_PLACEHOLDERS if shown else 2):
        return None
    return f'every value of "{match.new.measure.metric_text}" is now {shown:g}'


def _is_replaced(table: Table) -> bool:
    """Under the old headers, next to no number is left: either the names went, or all moved far."""
    old = [match.old for match in table.matches if match.old and match.new]
    new = [match.new for match in table.matches if match.old and match.new]
    pairs = [pair for match in table.matches for pair in match.pairs]
    before, after = _list_methods(old), _list_methods(new)
    if min(len(before), len(after)) < 2:
        return False
    unchanged = sum(old.value == new.value for old, new in pairs)
    is_mostly_changed = 10 * unchanged <= _count_results(old)
    lost = len(_find_lost_methods(old, after.union(table.renames)))
    if 2 * lost > len(before):
        added_count = len(after - before - set(table.renames.values()))
        return 2 * added_count > len(after) and (is_mostly_changed or 2 * unchanged <= len(pairs))
    if not pairs or not is_mostly_changed:
        return False
    move = median(abs(new.value - old.value) / (abs(old.value) or 1) for old, new in pairs)
    return any(
        len(before) - lost >= many and move > far for many, far in _MIN_MEDIAN_CHANGE.items()
    )


def _build_replacement(matches: list[Match]) -> Change:
    old = [match.old for match in matches if match.old]
    new = [match.new for match in matches if match.new]
    note = (
        f"A new benchmark took the old headers: {len(_list_methods(old)):,} methods gave way to "
        f"{len(_list_methods(new)):,}, and scores cannot be compared with earlier ones"
    )
    return Change("replaced", [column.cells[0].column_id for column in new + old], note=note)


def _find_column_changes(
    match: Match, rescaling: Rescaling | None, renames: bool
) -> Iterator[Change]:
    if match.old and match.new:
        column_ids = [match.new.cells[0].column_id, match.old.cells[0].column_id]
        was, now = _get_titles(match.old.measure, match.new.measure)
        if renames and normalize_key(was) != normalize_key(now):
            note = f'The column "{was}" was renamed "{now}"'
            yield Change("renamed", column_ids, old_name=match.old.measure.metric_text, note=note)
        if rescaling:
            yield Change("rescaled", column_ids, note=f"Every value was {rescaling.how}")
    for old, new in match.pairs:
        if renames and old.method != new.method:
            yield _build_change("renamed", match, new, old.value, new.value, old.method)
        if old.value != new.value and not (rescaling and rescaling.explains(old, new)):
            yield _build_change("revised", match, new, old.value, new.value)
    for cell in match.new.cells if match.new else ():
        if cell.elsewhere not in (None, cell.value) and not rescaling:
            yield _build_change("revised", match, cell, cell.elsewhere, cell.value)
    yield from (_build_change("added", match, cell, None, cell.value) for cell in match.gained)
    yield from (_build_change("withdrawn", match, cell, cell.value, None) for cell in match.lost)


def _build_change(
    kind: ChangeKind,
    match: Match,
    cell: Cell,
    old: float | None,
    new: float | None,
    old_name: str | None = None,
) -> Change:
    note = _describe_row(cell) if cell.method in match.shared_names else None
    return Change(kind, [cell.column_id], cell.result_id, cell.method, old_name, old, new, note)


def _describe_row(cell: Cell) -> str | None:
    """What tells a row from the others of its name."""
    settings = [f"{key}: {value}" for key, value in orjson.loads(cell.config).items()]
    return ", ".join(filter(None, [cell.submitter, *settings[:_SETTINGS_SHOWN]])) or None


def _get_titles(old: Measure, new: Measure) -> tuple[str, str]:
    """Each column's name, with its dataset and split only if those changed."""
    if (old.dataset, old.split) == (new.dataset, new.split):
        return old.metric, new.metric
    was, now = (" / ".join(filter(None, (m.dataset, m.split, m.metric))) for m in (old, new))
    return was, now
