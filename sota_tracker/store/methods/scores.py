"""Reads the matrix of methods by boards."""

from collections.abc import Sequence
from dataclasses import dataclass

lazy import numpy as np
lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.bulk import encode_json_parameter
from sota_tracker.store.lookup import format_board_title, has_words, parse_typed_words
from sota_tracker.store.methods.filters import Condition, count_unknown, join_conditions
from sota_tracker.store.rows import stream_rows
from sota_tracker.store.schema import quote_literal, read_sql
lazy from sota_tracker.stats.capability import Observations

_BOARD_COLUMNS = ("board_id", "dataset", "area", "direction", "ranked", "full_score")
_COMPETES = "rank IS NOT NULL AND role = 'method'"


@dataclass(frozen=True, slots=True)
class ModelBoard:
    board_id: str
    title: str
    dataset: str
    area: str | None
    direction: str
    ranked: int
    full_score: int | None  # 1 or 100; None for an unbounded score, which cannot be fitted


@dataclass(frozen=True, slots=True)
class ModelScore:
    """The result chosen for a method on a board, and the range of all its entries there."""

    method_id: str
    board_id: str
    result_id: str
    score: float
    rank: int
    protocol: dict[str, str]
    provenance: str
    source: str
    source_url: str
    other_count: int
    lowest: float
    highest: float


def select_ids(ids: Sequence[str]) -> str:
    """Return a subquery of `ids` that DuckDB parses quickly however many there are."""
    return f"(SELECT unnest({quote_literal(encode_json_parameter(ids))}::JSON::VARCHAR[]))"


def read_model_boards(connection: DuckDBPyConnection, board_ids: Sequence[str]) -> list[ModelBoard]:
    """Return those of `board_ids` that have a ranked result, in the same order."""
    boards = _read_boards(connection, f"WHERE board_id IN {select_ids(board_ids)}")
    positions = {board_id: position for position, board_id in enumerate(board_ids)}
    return sorted(boards, key=lambda board: positions[board.board_id])


def read_main_boards(connection: DuckDBPyConnection, task: str | None = None) -> list[ModelBoard]:
    """Return one board for each identified dataset, of `task` if given, largest first."""
    of_task = "true" if task is None else has_words("task", parse_typed_words(task))
    return _read_boards(
        connection,
        f"""WHERE identified AND {of_task}
            QUALIFY row_number() OVER (PARTITION BY dataset ORDER BY is_primary_metric DESC,
                full_score IS NULL, ranked DESC, is_primary_split DESC, board_id) = 1
            ORDER BY ranked DESC, dataset""",
    )


def _read_boards(connection: DuckDBPyConnection, clauses: str) -> list[ModelBoard]:
    query = f"FROM ({read_sql('methods/benchmark_boards')}) {clauses}"
    return [
        ModelBoard(title=format_board_title(row), **{name: row[name] for name in _BOARD_COLUMNS})
        for row in stream_rows(connection, query)
    ]


def list_method_boards(connection: DuckDBPyConnection, method_id: str) -> list[str]:
    query = f"""SELECT board_id FROM results WHERE method_id = ? AND {_COMPETES}
        GROUP BY board_id, dataset, split, metric ORDER BY dataset, split, metric, board_id"""
    return [board_id for (board_id,) in connection.execute(query, [method_id]).fetchall()]


def get_board_scope(boards: Sequence[ModelBoard]) -> str:
    return f"board_id IN {select_ids([board.board_id for board in boards])}"


class ScoreMatrix:
    """The ranked results on `boards` that meet `conditions`."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        boards: Sequence[ModelBoard],
        conditions: list[Condition],
    ) -> None:
        self._connection = connection
        self._boards = boards
        self._conditions = conditions
        self._ranked = f"{get_board_scope(boards)} AND {_COMPETES}"
        self._passing = f"{self._ranked} AND {join_conditions(conditions)}"

    def _select_chosen(self, methods: str = "true") -> str:
        return f"""WITH candidates AS NOT MATERIALIZED (FROM results WHERE {self._passing})
            FROM ({read_sql("methods/chosen_scores")}) WHERE {methods}"""

    def list_method_ids(self, conditions: list[Condition]) -> list[str]:
        """Return the methods that meet `conditions`, those with the most boards first.

        On a single board, that is the order of the chosen results.
        """
        direction = quote_literal(self._boards[0].direction) if len(self._boards) == 1 else "NULL"
        query = f"""SELECT method_id FROM ({self._select_chosen()})
            SEMI JOIN (FROM methods WHERE {join_conditions(conditions)}) USING (method_id)
            GROUP BY method_id
            ORDER BY count(*) DESC, max(derived.goodness(score, {direction})) DESC, method_id"""
        return [method_id for (method_id,) in self._connection.execute(query).fetchall()]

    def count_unknown_methods(self, conditions: list[Condition]) -> dict[str, int]:
        """Count, by column, the methods that a filter drops only for lack of a value."""
        relation = f"""(SELECT method_id, methods.parameters, methods.open_weights, result_date,
                provenance, config, protocol
            FROM (FROM results WHERE {self._ranked}) JOIN methods USING (method_id))"""
        return count_unknown(self._connection, relation, "method_id", conditions + self._conditions)

    def read_scores(self, method_ids: Sequence[str]) -> list[ModelScore]:
        of_methods = f"method_id IN {select_ids(method_ids)}"
        query = f"""SELECT chosen.*, rank, protocol, provenance, source,
                derived.public_url(source_url, source, document) AS source_url
            FROM ({self._select_chosen(of_methods)}) AS chosen
            JOIN (FROM results WHERE {of_methods}) USING (board_id, result_id)"""
        return [ModelScore(**row) for row in stream_rows(self._connection, query)]

    def read_observations(self) -> tuple[list[str], Observations]:
        """Return the method ids and the scores, whose indices refer to those ids and `boards`."""
        board_ids = quote_literal(encode_json_parameter([board.board_id for board in self._boards]))
        table = self._connection.execute(
            f"""SELECT method_id, list(position - 1 ORDER BY position) AS boards,
                    list(score ORDER BY position) AS scores
                FROM ({self._select_chosen()})
                JOIN unnest({board_ids}::JSON::VARCHAR[]) WITH ORDINALITY AS t(board_id, position)
                    USING (board_id)
                GROUP BY method_id HAVING count(*) > 1 ORDER BY method_id"""
        ).fetchall()
        counts = np.array([len(row[1]) for row in table], dtype=np.intp)
        boards = np.array([index for row in table for index in row[1]], dtype=np.intp)
        scores = np.array([score for row in table for score in row[2]], dtype=float)
        scores /= np.array([board.full_score for board in self._boards], dtype=float)[boards]
        is_lower = np.array([board.direction == "lower" for board in self._boards], dtype=bool)
        models = np.repeat(np.arange(len(table)), counts)
        observations = Observations(models, boards, np.where(is_lower[boards], 1 - scores, scores))
        return [row[0] for row in table], observations
