"""Builds the table of models by benchmarks, ordered by the capability index."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.registry.method_families import read_method_data
from sota_tracker.store.lookup import find_board
from sota_tracker.store.methods.filters import (
    Condition,
    Filters,
    list_method_conditions,
    list_result_conditions,
)
from sota_tracker.store.methods.lookup import MethodRow, find_one_method, read_methods
from sota_tracker.store.methods.scores import (
    ModelBoard,
    ModelScore,
    ScoreMatrix,
    get_board_scope,
    list_method_boards,
    read_main_boards,
    read_model_boards,
)
from sota_tracker.store.row_list import RowList
lazy from sota_tracker.stats.capability import fit_capabilities

_MAX_FITTED_BOARDS = 500  # bounds the time of a fit, which every render runs


@dataclass(frozen=True, kw_only=True)
class ModelQuery:
    name: str | None = None
    benchmarks: Sequence[str] = ()
    task: str | None = None
    filters: Filters = field(default_factory=Filters)
    top: int | None = None


@dataclass(frozen=True, slots=True)
class CapabilityIndex:
    """A fitted value with its 90% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Capabilities:
    by_method: Mapping[str, CapabilityIndex] = frozendict()
    board_count: int = 0
    held_out_error: float | None = None  # mean absolute error, in percentage points
    held_out_count: int = 0


@dataclass(frozen=True, slots=True)
class ModelRow:
    method: MethodRow
    scores: dict[str, ModelScore]  # by board_id, in the order of the table's boards
    capability: CapabilityIndex | None


@dataclass(frozen=True, slots=True)
class ModelTable:
    boards: list[ModelBoard]
    rows: list[ModelRow]
    matching: int  # rows before `top` is applied
    unknown: dict[str, int]  # by column: methods that a filter dropped for lack of a value
    capabilities: Capabilities


class ModelRecords(RowList):
    """The rows of a `ModelTable` as dictionaries. `table` has the boards, counts and fit."""

    def __init__(self, table: ModelTable) -> None:
        title_counts = Counter(board.title for board in table.boards)
        titles = {
            board.board_id: board.title + f" [{board.board_id}]" * (title_counts[board.title] > 1)
            for board in table.boards
        }
        super().__init__(_to_record(row, titles) for row in table.rows)
        self.table = table


def _to_record(row: ModelRow, titles: Mapping[str, str]) -> dict[str, Any]:
    index = row.capability
    return _to_dict(row.method) | {
        "capability_index": index and index.value,
        "capability_low": index and index.low,
        "capability_high": index and index.high,
        "scores": {
            titles[board_id]: _to_dict(score) | {"disagrees": score.lowest != score.highest}
            for board_id, score in row.scores.items()
        },
    }


def _to_dict(record: MethodRow | ModelScore) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}


def list_models(connection: DuckDBPyConnection, query: ModelQuery) -> ModelTable:
    """The index is fitted on the selected boards if possible, and else on the largest field."""
    named = find_one_method(connection, query.name) if query.name is not None else None
    selected = _select_boards(connection, query)
    is_selection_fitted = len(_list_fitted(selected)) > 1
    main_boards = selected if is_selection_fitted else read_main_boards(connection)
    boards = selected or main_boards
    if named and not selected:
        boards = read_model_boards(connection, list_method_boards(connection, named.method_id))
    of_results = list_result_conditions(connection, query.filters, get_board_scope(boards))
    of_methods = list_method_conditions(query.filters)
    fitted = selected if is_selection_fitted else _keep_largest_field(main_boards)
    capabilities = _fit_boards(connection, fitted, of_results)
    matrix = ScoreMatrix(connection, boards, of_results)
    method_ids = matrix.list_method_ids(of_methods)
    if named:
        is_filtered_out = (of_methods or of_results) and named.method_id not in method_ids
        method_ids = [] if is_filtered_out else [named.method_id]
    elif len(boards) > 1:
        values = {method_id: -index.value for method_id, index in capabilities.by_method.items()}
        method_ids.sort(key=lambda method_id: values.get(method_id, float("inf")))
    shown = method_ids[: query.top]
    positions = {board.board_id: position for position, board in enumerate(boards)}
    scores: dict[str, dict[str, ModelScore]] = defaultdict(dict)
    for score in sorted(matrix.read_scores(shown), key=lambda score: positions[score.board_id]):
        scores[score.method_id][score.board_id] = score
    rows = [
        ModelRow(method, scores[method.method_id], capabilities.by_method.get(method.method_id))
        for method in read_methods(connection, shown)
    ]
    unknown = {} if named else matrix.count_unknown_methods(of_methods)
    return ModelTable(boards, rows, len(method_ids), unknown, capabilities)


def estimate_capabilities(connection: DuckDBPyConnection) -> Mapping[str, CapabilityIndex]:
    """Return the index of each method that has one, fitted on the largest field's benchmarks."""
    return _fit_boards(connection, _keep_largest_field(read_main_boards(connection)), []).by_method


def _keep_largest_field(boards: Sequence[ModelBoard]) -> list[ModelBoard]:
    """Otherwise one model that also transcribes would put speech and text on one scale."""
    shared_areas = read_method_data("vocabulary")["language_model_areas"]
    field_names = dict.fromkeys(shared_areas, shared_areas[0])
    sizes: Counter[str] = Counter()
    for board in boards:
        if board.area and board.full_score:
            sizes[field_names.get(board.area, board.area)] += board.ranked
    largest = max(sorted(sizes), key=sizes.__getitem__, default=None)
    return [b for b in boards if b.area is None or field_names.get(b.area, b.area) == largest]


def _select_boards(connection: DuckDBPyConnection, query: ModelQuery) -> list[ModelBoard]:
    boards = []
    for benchmark in query.benchmarks:
        if not (found := read_model_boards(connection, [find_board(connection, benchmark)])):
            raise SotaError(f"The board {benchmark!r} has no ranked result. `sota show` says why.")
        boards += found
    if query.task is not None:
        if not (of_task := read_main_boards(connection, query.task)):
            raise SotaError(
                f"No ranked benchmark has the task {query.task!r}. "
                '`sota query "SELECT DISTINCT task FROM boards"` lists the tasks.'
            )
        boards += of_task
    return list(dict.fromkeys(boards))


def _list_fitted(boards: Sequence[ModelBoard]) -> list[ModelBoard]:
    """Return one bounded board for each dataset: two metrics of one are not two benchmarks."""
    by_dataset = {board.dataset: board for board in reversed(boards) if board.full_score}
    largest = sorted(by_dataset.values(), key=lambda board: (-board.ranked, board.dataset))
    return largest[:_MAX_FITTED_BOARDS]


def _fit_boards(
    connection: DuckDBPyConnection, boards: Sequence[ModelBoard], conditions: list[Condition]
) -> Capabilities:
    matrix = ScoreMatrix(connection, _list_fitted(boards), conditions)
    method_ids, observations = matrix.read_observations()
    if (fit := fit_capabilities(observations)) is None:
        return Capabilities()
    estimates = zip(fit.models.tolist(), fit.index.tolist(), fit.margin.tolist(), strict=True)
    by_method = {
        method_ids[model]: CapabilityIndex(*(round(x, 2) for x in (v, v - margin, v + margin)))
        for model, v, margin in estimates
    }
    error = None if fit.held_out_error is None else 100 * fit.held_out_error
    return Capabilities(by_method, len(fit.boards), error, fit.held_out_count)
