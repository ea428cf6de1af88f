"""Carries a direction from the tables of a page that show it to those that are silent."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sota_tracker.records import Claim, Direction, Measure
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.direction.directions import find_common_direction
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.values.parts import UNNAMED_PART
from sota_tracker.tables.words import get_word_list

_MAX_SCALE_RATIO = 1.5  # between the best scores of two columns of one metric
_MIN_HEADER_COUNT = 2
_MIN_HEADER_LENGTH = 2


class _Scores(NamedTuple):
    measure: Measure
    direction: Direction
    magnitude: float


class _Precedent(NamedTuple):
    """The columns under one header whose direction is known."""

    direction: Direction
    magnitudes: list[float]

    @classmethod
    def of(cls, columns: list[_Scores]) -> _Precedent:
        direction = find_common_direction(scores.direction for scores in columns)
        return cls(direction, sorted(scores.magnitude for scores in columns))

    def direction_for(self, scores: _Scores) -> Direction:
        start = bisect(self.magnitudes, scores.magnitude / _MAX_SCALE_RATIO)
        has_like = start < bisect(self.magnitudes, scores.magnitude * _MAX_SCALE_RATIO)
        return self.direction if has_like else "unknown"


def propagate_directions(
    tables: Sequence[tuple[TableContext, list[Claim]]], registry: Registry
) -> None:
    claims = [claim for _, found in tables for claim in found]
    measures = {id(claim.measure): claim.measure for claim in claims}
    interpret = registry.interpret
    if any(interpret(measure).direction == "unknown" for measure in measures.values()):
        _apply(_propagate_by_metric(measures, registry), claims)
        _apply(_propagate_by_headers(tables, registry), claims)


def _apply(changed: dict[int, Measure], claims: list[Claim]) -> None:
    for claim in claims if changed else ():
        claim.measure = changed.get(id(claim.measure), claim.measure)


def _propagate_by_metric(measures: dict[int, Measure], registry: Registry) -> dict[int, Measure]:
    """What one table shows of a metric holds for the page's tables that are silent about it."""
    directed: dict[str, list[Measure]] = defaultdict(list)
    for measure in measures.values():
        if measure.direction_stated_by == "authors" and _get_shown_direction(measure) != "unknown":
            directed[_get_subject(measure)].append(measure)
    agreed = {
        name: ms[0]
        for name, ms in directed.items()
        if find_common_direction(map(_get_shown_direction, ms)) != "unknown"
    }
    return {
        address: replace(
            measure,
            direction=model.direction,
            implied_direction=model.implied_direction,
            implied_by=model.implied_by,
        )
        for address, measure in measures.items()
        if (model := agreed.get(_get_subject(measure)))
        and registry.interpret(measure).direction == "unknown"
    }


def _propagate_by_headers(
    tables: Sequence[tuple[TableContext, list[Claim]]], registry: Registry
) -> dict[int, Measure]:
    """An ablation often repeats the main table's classes, and leaves its metric unsaid."""
    headed = [_group_by_header(found, registry) for _, found in tables]
    directed: dict[str, list[_Scores]] = defaultdict(list)
    for columns in headed:
        for header, scores in columns:
            if scores.direction != "unknown":
                directed[header].append(scores)
    precedents = {header: _Precedent.of(found) for header, found in directed.items()}
    changed: dict[int, Measure] = {}
    for (topic, _), columns in zip(tables, headed, strict=True):
        if topic.metrics or topic.hints_at_lower:
            continue
        undirected = [
            (header, scores) for header, scores in columns if scores.direction == "unknown"
        ]
        ways = [(h, s, precedents[h].direction_for(s)) for h, s in undirected if h in precedents]
        told = {header for header, _, way in ways if way != "unknown"}
        if len(told) >= max(_MIN_HEADER_COUNT, len({header for header, _ in undirected}) / 2):
            changed |= {
                id(s.measure): replace(s.measure, implied_direction=way, implied_by="other_table")
                for _, s, way in ways
                if way != "unknown"
            }
    return changed


def _group_by_header(claims: list[Claim], registry: Registry) -> list[tuple[str, _Scores]]:
    largest: dict[int, float] = defaultdict(float)
    claims = [claim for claim in claims if UNNAMED_PART not in claim.config]
    for claim in claims:
        largest[id(claim.measure)] = max(largest[id(claim.measure)], abs(claim.value))
    interpret = registry.interpret
    return [
        (header, _Scores(measure, interpret(measure).direction, largest[address]))
        for address, measure in {id(claim.measure): claim.measure for claim in claims}.items()
        if (header := normalize_key(measure.metric_text.rpartition(" / ")[2]))
        and not (header.isdigit() or len(header) < _MIN_HEADER_LENGTH)
    ]


def _get_shown_direction(measure: Measure) -> Direction:
    return measure.implied_direction if measure.implied_by else measure.direction


def _get_subject(measure: Measure) -> str:
    is_named = measure.metric and not get_word_list("filler").heads(measure.metric)
    return measure.metric if is_named else f"{measure.dataset} / {measure.split} / {measure.unit}"
