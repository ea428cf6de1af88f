"""Erases sources from a database, with what they contributed to the changes of other sources."""

from collections.abc import Collection
from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from sota_tracker.records.workspace import Workspace
from sota_tracker.store.bulk import encode_json_parameter, run_sql_file
from sota_tracker.store.derive import derive
from sota_tracker.store.schema import read_sql, read_steps
from sota_tracker.store.snapshot_references import release_inherited_snapshots

_TABLES = (
    "claims",
    "measures",
    "documents",
    "past_documents",
    "changes",
    "renames",
    "exclusions",
    "sources",
)
_MAX_REPLAYED_RUNS = 10  # each ranks its boards twice


def purge_sources(
    connection: DuckDBPyConnection, workspace: Workspace, sources: Collection[str], now: datetime
) -> None:
    """Erase `sources` from the workspace's database, which must then be compacted."""
    derive(connection, workspace, now)  # shared boards are looked up in the derived tables
    for source in sources:
        release_inherited_snapshots(connection, source)
    # Lookup tables keep every name that they have seen, unless all is derived again.
    connection.execute("UPDATE derived.state SET registry = NULL")
    erase_sources(connection, workspace, sources, now)


def erase_sources(
    connection: DuckDBPyConnection, workspace: Workspace, sources: Collection[str], now: datetime
) -> None:
    """Delete the rows of `sources` and derive again, as if they had never been tracked."""
    names = encode_json_parameter(sorted(sources))
    run_sql_file(connection, "ingest/find_shared_columns", sources=names)
    for table in _TABLES:
        connection.execute(f"DELETE FROM stored.{table} WHERE source IN (FROM erased_sources)")
    run_sql_file(connection, "ingest/erase_mentions", sources=names)
    derive(connection, workspace, now)
    _replay_new_bests(connection)


def _replay_new_bests(connection: DuckDBPyConnection) -> None:
    """A new best names the former leader, and is one only if no erased result was better."""
    runs = connection.execute(
        f"""SELECT run_id, observed_at, max(position) FROM stored.changes GROUP BY ALL
        HAVING bool_or(kind IN ('added', 'revised') AND column_ids[1] IN (FROM shared_columns))
        ORDER BY run_id DESC LIMIT {_MAX_REPLAYED_RUNS}"""
    ).fetchall()
    chain = ",\n".join(
        f"{name} AS MATERIALIZED (\n{query})" for name, query in read_steps("ranking")
    )
    rank_scope = f"""CREATE OR REPLACE TEMP TABLE results AS
        WITH moment AS (SELECT ?::TIMESTAMP AS time), {chain}\n{read_sql("ranking/results")}"""
    for run_id, observed_at, last_position in runs:
        run_sql_file(connection, "ingest/past_scope", run_id=run_id)
        connection.execute(rank_scope, [observed_at - timedelta.resolution])
        run_sql_file(connection, "ingest/record_leaders")
        connection.execute(rank_scope, [observed_at])
        run_sql_file(
            connection, "ingest/new_bests", run_id=run_id, now=observed_at, after=last_position
        )
    for table in ("erased_sources", "shared_columns", "scope", "results"):
        connection.execute(f"DROP TABLE IF EXISTS temp.{table}")
