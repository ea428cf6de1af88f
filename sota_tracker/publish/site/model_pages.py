"""Renders the table of models by benchmarks, ordered by the capability index."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from duckdb import DuckDBPyConnection

from sota_tracker.publish.site.charts import Point, build_charts
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import Page
from sota_tracker.publish.site.render_context import RenderContext
from sota_tracker.publish.site.taxonomy import ListedBenchmark
from sota_tracker.store.methods.scores import ModelScore, ScoreMatrix, read_model_boards
from sota_tracker.store.site.catalog import Method

_MAX_MODELS = 1_000
_MAX_COLUMNS = 8
_CANDIDATE_COLUMNS = 60
_LEADING_MODELS = 40
_LEADING_WEIGHT = 20


class Capability(Protocol):
    """A fitted index with its 90% interval."""

    @property
    def value(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


type CapabilityEstimator = Callable[[DuckDBPyConnection], Mapping[str, Capability]]


class _ModelRow(NamedTuple):
    method: Method
    stem: str | None
    capability: Capability
    scores: list[ModelScore | None]


def render_models(
    connection: DuckDBPyConnection,
    capabilities: Mapping[str, Capability],
    methods: Sequence[Method],
    benchmarks: Sequence[ListedBenchmark],
    context: RenderContext,
) -> Iterator[File]:
    indexed = [method for method in methods if method.method_id in capabilities]
    indexed.sort(key=lambda method: -capabilities[method.method_id].value)
    shown = indexed[:_MAX_MODELS]
    candidates = [row for row in benchmarks[:_CANDIDATE_COLUMNS] if row.benchmark.importance > 0]
    scores = _fetch_scores(connection, shown, candidates) if shown else {}
    columns = _select_columns(candidates, shown, scores)
    rows = [
        _ModelRow(
            method,
            context.method_stems.get(method.method_id),
            capabilities[method.method_id],
            [scores.get((method.method_id, column.benchmark.board_id)) for column in columns],
        )
        for method in shown
    ]
    renderer = context.renderer
    html_rows, rows_url, scripts = renderer.render_expandable_rows("models", "models", rows)
    yield from scripts
    yield from renderer.render_page(
        "models",
        Page("models"),
        rows=rows,
        columns=columns,
        board_links=context.board_links,
        model_count=len(indexed),
        charts=build_charts(_build_points(indexed, capabilities)),
        html_rows=html_rows,
        rows_url=rows_url,
    )


def _fetch_scores(
    connection: DuckDBPyConnection, methods: Sequence[Method], benchmarks: Sequence[ListedBenchmark]
) -> dict[tuple[str, str], ModelScore]:
    """The results that `sota models` chooses, by method_id and board_id."""
    boards = read_model_boards(connection, [listed.benchmark.board_id for listed in benchmarks])
    scores = ScoreMatrix(connection, boards, []).read_scores([row.method_id for row in methods])
    return {(score.method_id, score.board_id): score for score in scores}


def _select_columns(
    candidates: Sequence[ListedBenchmark],
    methods: Sequence[Method],
    scores: Mapping[tuple[str, str], ModelScore],
) -> list[ListedBenchmark]:
    """The benchmarks with the most scores. Those of the leading models weigh more."""
    leading_ids = {method.method_id for method in methods[:_LEADING_MODELS]}
    weights: Counter[str] = Counter()
    for method_id, board_id in scores:
        weights[board_id] += _LEADING_WEIGHT if method_id in leading_ids else 1
    scored = [listed for listed in candidates if weights[listed.benchmark.board_id]]
    return sorted(scored, key=lambda listed: -weights[listed.benchmark.board_id])[:_MAX_COLUMNS]


def _build_points(methods: Sequence[Method], capabilities: Mapping[str, Capability]) -> list[Point]:
    """`methods` are in order of their index. A day of 0 leaves an undated model off the chart."""
    return [
        Point(
            method=method.method,
            score=capabilities[method.method_id].value,
            decimals=1,
            scale_factor=1,
            rank=rank,
            day=method.release_date.toordinal() if method.release_date else 0,
            date_basis="release",
            parameters=method.parameters,
            cost=None,
        )
        for rank, method in enumerate(methods, 1)
    ]
