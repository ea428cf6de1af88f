"""What a crawl reads from the store about its sources, and the source-level problems it records."""

from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection


class SourceSummary(NamedTuple):
    result_count: int
    last_success: datetime | None


def list_stored_sources(
    connection: DuckDBPyConnection, *, include_removed: bool = False
) -> set[str]:
    query = "SELECT source FROM stored.sources WHERE removed_at IS NULL OR ?"
    return {name for (name,) in connection.execute(query, [include_removed]).fetchall()}


def read_source_summaries(connection: DuckDBPyConnection) -> dict[str, SourceSummary]:
    rows = connection.execute("SELECT source, results, last_success FROM sources").fetchall()
    return {name: SourceSummary(*values) for name, *values in rows}


def list_source_boards(connection: DuckDBPyConnection, source: str) -> list[tuple[str, str, str]]:
    """Return the dataset, split and metric, in the source's own words, of its current results."""
    query = """
        SELECT DISTINCT coalesce(measure->>'dataset', ''), coalesce(measure->>'split', ''),
            coalesce(measure->>'metric', '')
        FROM stored.measures
        SEMI JOIN (FROM stored.claims WHERE source = $1 AND valid_to IS NULL) USING (column_id)
        WHERE source = $1"""
    return connection.execute(query, [source]).fetchall()


def save_source_problem(connection: DuckDBPyConnection, source: str, problem: str | None) -> None:
    connection.execute("UPDATE stored.sources SET problem = ? WHERE source = ?", [problem, source])
