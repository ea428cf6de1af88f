"""Lays out charts. Positions are percentages, so a chart fits any width.

"Better" always means a smaller rank, so nothing here needs the metric's direction.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, Self

from sota_tracker.publish.phrases import format_score
from sota_tracker.publish.site import template_filters as filters
from sota_tracker.store.site.results import BenchmarkEntry, BoardResult, DateBasis

type Tick = tuple[float, str]
type Formatter = Callable[[float], str]

_MAX_MARKERS = 200
_MAX_INTERVALS = 10
_OUTLIER_FACTOR = 2  # times the 90th percentile of the distance from the best score
_CHARACTER_WIDTH = 2.2  # in percent of the narrowest chart
_Z_95 = 1.96
_MAX_PLOTTED_MAGNITUDE = 1e100
_DATE_NOTES = frozendict(
    result="", release=", released", paper=", the paper's month", first_seen=", first seen"
)
# By the number of decades that a log axis spans, where in each decade its ticks go.
_LOG_TICK_FACTORS: tuple[tuple[float, Sequence[float]], ...] = (
    (0.4, [tenths / 10 for tenths in range(10, 100)]),
    (0.8, range(1, 10)),
    (2.5, (1, 2, 5)),
    (math.inf, (1,)),
)


class Point(NamedTuple):
    method: str
    score: float
    decimals: int
    scale_factor: float
    rank: int
    day: int
    date_basis: DateBasis
    parameters: float | None
    cost: float | None

    @classmethod
    def from_result(cls, row: BoardResult | BenchmarkEntry) -> Self:
        precision = row.decimals, row.scale_factor
        dating = row.day, row.date_basis
        sizes = row.parameters, row.cost
        return cls(row.display_name, row.score, *precision, row.rank or 0, *dating, *sizes)


@dataclass(frozen=True, slots=True)
class Marker:
    x: float
    y: float
    method: str
    score_text: str
    x_text: str
    is_undated: bool  # plotted at the date first seen

    @property
    def label(self) -> str:
        return filters.clip_text(self.method, 22)

    @property
    def fits_label_on_left(self) -> bool:
        return self.x > _CHARACTER_WIDTH * len(self.label)


@dataclass(frozen=True, slots=True)
class Chart:
    kind: str  # day, parameters or cost
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    front: list[Marker]  # better than everything to their left
    labelled: list[Marker]
    others: list[Marker]
    steps: list[tuple[Marker, Marker]]
    plotted_count: int
    undated_count: int


class Interval(NamedTuple):
    low: float
    high: float
    meaning: str


class IntervalRow(NamedTuple):
    result: BoardResult
    x: float
    interval: Interval | None
    x_range: tuple[float, float] | None


class IntervalPlot(NamedTuple):
    rows: list[IntervalRow]
    ticks: list[Tick]
    meanings: list[str]


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float

    @classmethod
    def from_values(cls, values: Sequence[float], margin: float) -> Self:
        low, high = min(values), max(values)
        padding = (high - low) * margin or abs(high) * margin or 1
        return cls(low - padding, high + padding)

    def get_position(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 1)

    def select_ticks(self, candidates: Iterable[tuple[float, str]]) -> list[Tick]:
        """At most five of the candidates that fall on the axis, evenly spread."""
        inside = [
            (self.get_position(value), text)
            for value, text in candidates
            if self.low <= value <= self.high
        ]
        return inside[:: math.ceil(len(inside) / 5) or 1]

    def get_linear_ticks(self) -> list[Tick]:
        min_step = (self.high - self.low) / 5
        power = 10.0 ** math.floor(math.log10(min_step))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= min_step)
        values = (step * (math.ceil(self.low / step) + index) for index in range(6))
        return self.select_ticks((value, filters.format_short(value)) for value in values)


def build_charts(points: Sequence[Point]) -> list[Chart]:
    """The best score over time, and the Pareto fronts against size and cost, where known."""
    charts = (_build_chart(kind, points) for kind in ("day", "parameters", "cost"))
    return [chart for chart in charts if chart]


def _build_chart(kind: str, points: Sequence[Point]) -> Chart | None:
    get_x = attrgetter(kind)
    if len(set(map(get_x, points))) < 2:
        return None
    plotted = [
        point
        for point in points
        if (x := get_x(point) or 0) > 0 and _is_plottable(x) and _is_plottable(point.score)
    ]
    is_time = kind == "day"
    scale: Callable[[float], float] = float if is_time else math.log10
    format_x: Formatter = _format_cost if kind == "cost" else filters.format_magnitude
    front_points = _find_front(sorted(plotted, key=attrgetter(kind, "rank")))
    on_front = set(front_points)
    if is_time:  # the date first seen says little, so it places only a new best
        plotted = [
            point for point in plotted if point.date_basis != "first_seen" or point in on_front
        ]
    if len(set(map(get_x, plotted))) < 2:
        return None
    plotted = _drop_outliers(plotted, front_points)
    x_axis = Axis.from_values([scale(get_x(point)) for point in plotted], 0.04)
    y_axis = Axis.from_values([point.score for point in plotted], 0.15)

    def build_markers(selected: Sequence[Point]) -> list[Marker]:
        sampled = selected[:: -math.ceil(len(selected) / _MAX_MARKERS) or 1][::-1]
        return [
            Marker(
                x_axis.get_position(scale(get_x(point))),
                round(100 - y_axis.get_position(point.score), 1),
                point.method,
                format_score(point.score, point.decimals, point.scale_factor),
                _format_date(point) if is_time else format_x(get_x(point)),
                is_time and point.date_basis == "first_seen",
            )
            for point in sampled
        ]

    front = build_markers(front_points)
    others = build_markers([point for point in plotted if point not in on_front])
    return Chart(
        kind,
        x_axis.select_ticks(
            _get_date_ticks(x_axis) if is_time else _get_log_ticks(x_axis, format_x)
        ),
        [(round(100 - position, 1), text) for position, text in y_axis.get_linear_ticks()],
        front,
        _select_labelled(front),
        others,
        list(pairwise(front)),
        len(front) + len(others),
        sum(point.date_basis == "first_seen" for point in plotted) if is_time else 0,
    )


def _is_plottable(value: float) -> bool:
    return value == 0 or 1 / _MAX_PLOTTED_MAGNITUDE < abs(value) < _MAX_PLOTTED_MAGNITUDE


def _drop_outliers(points: Sequence[Point], front: Sequence[Point]) -> list[Point]:
    """Drops the few scores so poor that they would flatten the chart. The front always stays."""
    best = front[-1].score
    distances = sorted(abs(point.score - best) for point in points)
    limit = max(_OUTLIER_FACTOR * distances[len(distances) * 9 // 10], abs(front[0].score - best))
    return [point for point in points if not limit or abs(point.score - best) <= limit]


def _find_front(left_to_right: Iterable[Point]) -> list[Point]:
    front: list[Point] = []
    for point in left_to_right:
        if not front or point.rank < front[-1].rank:
            front.append(point)
    return front


def _select_labelled(front: Sequence[Marker]) -> list[Marker]:
    """Starting from the best, the markers that are far apart and have space for a label."""
    labelled: list[Marker] = []
    for marker in reversed(front):
        previous = labelled[-1] if labelled else None
        is_apart = not previous or abs(previous.y - marker.y) > 10 or previous.x - marker.x > 70
        if is_apart and (marker.fits_label_on_left or marker in (front[0], front[-1])):
            labelled.append(marker)
    return labelled


def _format_cost(cost: float) -> str:
    return f"${filters.format_magnitude(cost)}"


def _format_date(point: Point) -> str:
    text = filters.format_result_date(point.day, point.date_basis)
    return (text or date.fromordinal(point.day).isoformat()) + _DATE_NOTES[point.date_basis]


def _get_date_ticks(axis: Axis) -> Iterable[tuple[float, str]]:
    days = range(max(math.ceil(axis.low), 1), min(int(axis.high), date.max.toordinal()) + 1)
    years = range(date.fromordinal(days[0]).year, date.fromordinal(days[-1]).year + 1)
    if len(days) > 900:
        return ((date(year, 1, 1).toordinal(), str(year)) for year in years)
    if len(days) > 75:
        months = (date(year, month, 1) for year in years for month in range(1, 13))
        return ((month.toordinal(), month.isoformat()[:7]) for month in months)
    return ((day, date.fromordinal(day).isoformat()[5:]) for day in days)


def _get_log_ticks(axis: Axis, format_value: Formatter) -> Iterable[tuple[float, str]]:
    decades = axis.high - axis.low
    factors = next(factors for max_decades, factors in _LOG_TICK_FACTORS if decades <= max_decades)
    powers = range(math.floor(axis.low), math.ceil(axis.high) + 1)
    values = (factor * 10.0**power for power in powers for factor in factors)
    return ((math.log10(value), format_value(value)) for value in values)


def build_interval_plot(results: Sequence[BoardResult]) -> IntervalPlot | None:
    """The best results with the uncertainty of each. None if none of them has any."""
    top = [row for row in results[:_MAX_INTERVALS] if row.rank and _is_plottable(row.score)]
    intervals = list(map(_get_interval, top))
    bounds = [bound for interval in intervals if interval for bound in interval[:2]]
    if not bounds or not all(map(_is_plottable, bounds)):
        return None
    axis = Axis.from_values([*bounds, *(row.score for row in top)], 0.04)
    rows = [
        IntervalRow(
            row,
            axis.get_position(row.score),
            interval,
            interval and (axis.get_position(interval.low), axis.get_position(interval.high)),
        )
        for row, interval in zip(top, intervals, strict=True)
    ]
    meanings = sorted({interval.meaning for interval in intervals if interval})
    return IntervalPlot(rows, axis.get_linear_ticks(), meanings)


def _get_interval(result: BoardResult) -> Interval | None:
    score, factor = result.score, result.scale_factor
    if result.ci_low is not None and result.ci_high is not None:
        return Interval(result.ci_low * factor, result.ci_high * factor, "the printed interval")
    if error := result.standard_error:
        origin = "as printed" if result.stderr else "from the size of the test set"
        meaning = f"±1.96 standard errors, {origin}"
        return Interval(score - _Z_95 * error, score + _Z_95 * error, meaning)
    if spread := result.stddev:
        return Interval(score - spread * factor, score + spread * factor, "the printed ± spread")
    return None
