"""Queries for the health of sources and their documents."""

from collections import defaultdict
from datetime import datetime
from typing import TypedDict, cast

from duckdb import DuckDBPyConnection

from sota_tracker.store.rows import fetch_rows

# Of rows and cells, and of whole documents, whose own names are left out so that causes add up.
_SKIP_REASONS = """
    WITH skips(source, reason, count) AS (
        SELECT source, unnest(map_entries(skips::MAP(VARCHAR, BIGINT)), recursive := true)
        FROM stored.documents
        UNION ALL
        SELECT source, 'document: ' || problem
            .replace(coalesce(url, document), '').replace(document, '')
            .regexp_replace('[.] .*', '').trim(' .:'), 1
        FROM stored.documents WHERE state = 'skipped' AND problem IS NOT NULL
    )
    SELECT source, reason, sum(count) AS total FROM skips GROUP BY source, reason
    QUALIFY row_number() OVER (PARTITION BY source ORDER BY total DESC, reason) <= 20
    ORDER BY source, total DESC, reason"""


class SourceStatus(TypedDict):
    """The health columns of the `sources` view follow these keys."""

    source: str
    state: str
    last_success: datetime | None
    age_days: float | None
    results: int
    skip_reasons: dict[str, int]


class DocumentStatus(TypedDict):
    document: str
    state: str
    last_success: datetime | None
    stale_since: datetime | None
    results: int
    skips: dict[str, int] | None
    problem: str | None
    snapshot: str | None


def load_source_statuses(connection: DuckDBPyConnection, names: list[str]) -> list[SourceStatus]:
    """Return a row for each of `names`, refreshed yet or not. `age_days` is left to the caller."""
    reasons = defaultdict[str, dict[str, int]](dict)
    for source, reason, count in connection.execute(_SKIP_REASONS).fetchall():
        reasons[source][reason] = count
    query = """
        SELECT source, coalesce(state, 'new') AS state, last_success, NULL AS age_days,
            coalesce(results, 0) AS results,
            sources.* EXCLUDE (source, state, last_success, results, title, credit, licence)
        FROM (SELECT unnest($names::VARCHAR[]) AS source) LEFT JOIN sources USING (source)
        ORDER BY source"""
    return [
        cast(SourceStatus, row | {"skip_reasons": reasons[row["source"]]})
        for row in fetch_rows(connection, query, names=names)
    ]


def load_document_statuses(connection: DuckDBPyConnection, source: str) -> list[DocumentStatus]:
    """Return the documents of `source`, failed and held ones first."""
    query = """
        SELECT document, state, last_success, stale_since, result_count AS results, skips, problem,
            capture ->> 'snapshot' AS snapshot
        FROM stored.documents WHERE source = $source
        ORDER BY list_position(['failed', 'held', 'archived', 'skipped', 'ok'], state), document"""
    return cast(list[DocumentStatus], fetch_rows(connection, query, source=source))
