"""Reads the per-item scores of the entries that a board's page resamples."""

from typing import NamedTuple

lazy from duckdb import DuckDBPyConnection

from sota_tracker.records import Direction
from sota_tracker.store.typed_rows import fetch_named_rows


class BoardHeading(NamedTuple):
    dataset: str
    split: str | None
    metric: str
    direction: Direction


class ResampledEntry(NamedTuple):
    method: str
    submitter: str | None
    config: dict[str, str]
    score_factor: float  # puts `items` on the board's scale
    items: dict[str, float]


def read_board_heading(connection: DuckDBPyConnection, board_id: str) -> BoardHeading:
    sql = "FROM boards WHERE board_id = $board_id"
    return fetch_named_rows(connection, BoardHeading, sql, board_id=board_id)[0]


def read_resampled_entries(connection: DuckDBPyConnection, board_id: str) -> list[ResampledEntry]:
    sql = """
        SELECT results.method, results.submitter, results.config::MAP(VARCHAR, VARCHAR) AS config,
            score_factor, claim.items::JSON::MAP(VARCHAR, DOUBLE) AS items
        FROM derived.stability AS paired JOIN results USING (result_id)
        JOIN stored.claims AS claim USING (result_id)
        WHERE paired.board_id = $board_id AND valid_to IS NULL ORDER BY position"""
    return fetch_named_rows(connection, ResampledEntry, sql, board_id=board_id)


def list_unsampled_methods(connection: DuckDBPyConnection, board_id: str) -> list[str]:
    sql = """
        SELECT method FROM results ANTI JOIN derived.stability USING (board_id, entry_id)
        WHERE board_id = ? AND is_primary ORDER BY rank, method"""
    return [method for (method,) in connection.execute(sql, [board_id]).fetchall()]
