"""Reads the health of the sources and the latest changes, for the home page and the feed."""

from datetime import datetime
from typing import NamedTuple

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.typed_rows import fetch_named_rows

_TOTALS = """
SELECT count(*) AS boards, coalesce(sum(entries), 0) AS entries, max(updated_at) AS updated_at
FROM boards
"""
# A new best also has an `added` or `revised` row, which is dropped here.
_CHANGES = """
WITH recent AS (FROM changes ORDER BY run_id DESC, kind != 'new_best', position LIMIT 300)
SELECT change_id, observed_at, kind, summary, source, board_id, revision IS NOT NULL AS has_page,
    coalesce(boards.dataset, recent.dataset) AS dataset,
    coalesce(boards.split, recent.split) AS split,
    coalesce(boards.metric, recent.metric, '') AS metric
FROM recent LEFT JOIN boards USING (board_id)
QUALIFY kind = 'new_best' OR result_id IS NULL
    OR NOT bool_or(kind = 'new_best') OVER (PARTITION BY run_id, result_id)
ORDER BY run_id DESC, kind != 'new_best', position LIMIT 200
"""


class SourceStatus(NamedTuple):
    source: str
    title: str | None
    credit: str | None
    licence: str | None
    location: str  # may be a local path, which no page may show
    state: str
    last_success: datetime | None
    stale_since: datetime | None
    results: int


class Totals(NamedTuple):
    boards: int
    entries: int
    updated_at: datetime | None


class Change(NamedTuple):
    change_id: str
    observed_at: datetime
    kind: str
    summary: str
    source: str
    board_id: str
    has_page: bool
    dataset: str
    split: str | None
    metric: str


def fetch_sources(connection: DuckDBPyConnection) -> list[SourceStatus]:
    """Failed, held and archived sources first, then the largest."""
    sql = "FROM sources ORDER BY state = 'ok', results DESC, source"
    return fetch_named_rows(connection, SourceStatus, sql)


def fetch_totals(connection: DuckDBPyConnection) -> Totals:
    return fetch_named_rows(connection, Totals, _TOTALS)[0]


def fetch_recent_changes(connection: DuckDBPyConnection) -> list[Change]:
    return fetch_named_rows(connection, Change, _CHANGES)
