"""What a table implies about the direction of scores for which nothing else gives one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sota_tracker.records import Direction
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.claims.fields import Row
from sota_tracker.tables.direction.bold import find_bold_ends, select_trusted_bold_ends
from sota_tracker.tables.direction.direction_heuristics import find_evidence_for_higher
from sota_tracker.tables.direction.directions import find_common_direction
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.values.numbers import Series

_MIN_CLASS_COUNT = 3
_MEAN_METRIC = re.compile(r"m[A-Z]|(?i:mean|avg|average)\b")
_NEIGHBOURS = 8


def imply_directions(
    found: Sequence[Series], rows: Sequence[Row | None], topic: TableContext, registry: Registry
) -> None:
    ways = {series: registry.interpret(series.measure).direction for series in found}
    unknown = [series for series in found if ways[series] == "unknown"]
    if not unknown:
        return
    bold_ends = find_bold_ends(ways)
    bold = select_trusted_bold_ends(bold_ends, ways, topic.prose)
    signs = find_evidence_for_higher(bold_ends, ways, rows, topic, registry)
    known = [series for series in found if ways[series] != "unknown"]
    averages = _select_averages(known, len(unknown), registry)
    benchmarks = [series for series in known if not series.measure.metric]
    benchmark_directions = [ways[series] for series in benchmarks]
    captioned = _get_caption_direction(topic, benchmark_directions, registry)
    benchmarks = benchmarks if find_common_direction(benchmark_directions) != "unknown" else []
    for series in unknown:
        measure = series.measure
        peers = (averages if measure.metric else averages + benchmarks)[:_NEIGHBOURS]
        followed = [ways[peer] for peer in peers if series.follows(peer)]
        if series in bold:
            measure = replace(measure, implied_direction=bold[series], implied_by="bold")
        elif captioned != "unknown" and not measure.metric:
            measure = replace(measure, implied_direction=captioned, implied_by="caption")
        elif (
            2 * len(followed) >= len(peers)
            and (way := find_common_direction(followed)) != "unknown"
        ):
            measure = replace(measure, implied_direction=way, implied_by="neighbours")
        elif series in signs:
            measure = replace(measure, implied_direction="higher", implied_by=signs[series])
        series.measure = measure


def _select_averages(known: list[Series], others: int, registry: Registry) -> list[Series]:
    """Beside several classes, their mIoU is their average."""
    averages = [series for series in known if read_terms(series.column.leaf, registry).average]
    if averages or others < _MIN_CLASS_COUNT:
        return averages
    return [series for series in known if _MEAN_METRIC.match(series.measure.metric)]


def _get_caption_direction(
    topic: TableContext, benchmark_directions: list[Direction], registry: Registry
) -> Direction:
    """The direction that several metrics of the caption share."""
    if topic.metric_guessed or len(topic.metrics) < 2:
        return "unknown"
    named = map(registry.direction_of, topic.metrics)
    return find_common_direction([*named, *benchmark_directions])
