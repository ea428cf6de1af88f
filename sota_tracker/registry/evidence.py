"""Gathers what speaks for each direction of a column."""

from collections.abc import Iterable, Iterator

from sota_tracker.records import Direction, Measure
from sota_tracker.registry.entries import Benchmark
from sota_tracker.registry.meaning import BASES, Basis, Evidence
from sota_tracker.registry.resolver import ResolvedLabels
from sota_tracker.registry.wording import Cue

_STATEMENTS: dict[str, tuple[Basis, str]] = {
    "user": ("correction", "the source's definition in sota.toml sets {} as better"),
    "authors": ("authors", "the authors' own table or feed marks {} as better"),
    "aggregator": ("aggregator", "the aggregator states that {} is better"),
}
_IMPLICATIONS = {
    "bold": "the source prints the {} end of these scores in bold",
    "caption": "{} is better for every metric that the table's caption names",
    "own_row": "the authors' own system has {} scores than all that they compare it with",
    "bounds": "the table's human or oracle row has the {} scores, or its random row the others",
    "order": "the leaderboard lists {} averages first",
    "range": "the best scores lie near the top of their scale, where {} is nearly always better",
    "other_table": "{} is better under the same headers in another table of the page",
    "neighbours": "these scores follow the columns beside them, for which {} is better",
}


def build_evidence(direction: Direction | None, basis: Basis, reason: str) -> Iterator[Evidence]:
    """Nothing for an unknown direction."""
    if direction == "higher" or direction == "lower":
        yield Evidence(direction, basis, reason)


def sort_by_strength(found: Iterable[Evidence]) -> tuple[Evidence, ...]:
    return tuple(sorted(found, key=lambda each: BASES.index(each.basis)))


def from_source(measure: Measure) -> Iterator[Evidence]:
    basis, reason = _STATEMENTS[measure.direction_stated_by]
    yield from build_evidence(measure.direction, basis, reason.format(measure.direction))
    reason = f"the source's rank column puts {measure.rank_direction} scores first"
    yield from build_evidence(measure.rank_direction, "rank_column", reason)
    if measure.implied_by:
        reason = _IMPLICATIONS[measure.implied_by].format(measure.implied_direction)
        yield from build_evidence(measure.implied_direction, "table", reason)


def from_registry(column: ResolvedLabels) -> Iterator[Evidence]:
    metric, benchmark = column.metric, column.benchmark
    if metric is None:
        return
    better = f"{metric.direction} is better"
    if benchmark and column.defined_by_benchmark and not column.usual:
        source = metric.source or benchmark.source
        reason = f"the authors of {benchmark.name} define {metric.name} so that {better}"
        yield from build_evidence(metric.direction, "benchmark", _append_citation(reason, source))
    elif benchmark and column.usual:
        reason = f"{benchmark.name} is usually scored by {metric.name}, for which {better}"
        yield from build_evidence(metric.direction, "metric", reason)
    else:
        reason = f"by the standard definition of {metric.name}, {better}"
        yield from build_evidence(
            metric.direction, "metric", _append_citation(reason, metric.source)
        )


def from_words(cue: Cue) -> Iterator[Evidence]:
    better = f"{cue.direction} is better"
    if cue.metric and cue.plain:
        reason = f"by the standard definition of {cue.text}, {better}"
        return build_evidence(cue.direction, "metric", reason)
    return build_evidence(
        cue.direction, "name", f"the name has '{cue.text}', which suggests {better}"
    )


def from_parts(directions: set[Direction]) -> Iterator[Evidence]:
    if len(directions) == 1:
        [common] = directions
        yield from build_evidence(
            common, "metric", f"{common} is better for each part of this average"
        )


def from_habit(benchmark: Benchmark, direction: Direction) -> Iterator[Evidence]:
    """For a column that names no metric. Any statement about the column itself is stronger."""
    return build_evidence(direction, "name", f"on {benchmark.name}, {direction} is usually better")


def _append_citation(reason: str, source: str | None) -> str:
    return f"{reason} ({source})" if source else reason
