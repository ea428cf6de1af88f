"""Writes a run's changes, and finds its new bests by comparing leaders before and after."""

from collections import Counter, defaultdict
from dataclasses import fields
from datetime import datetime

from duckdb import DuckDBPyConnection

from sota_tracker.store.bulk import insert_rows, run_sql_file
from sota_tracker.store.changes.comparison import Change
from sota_tracker.store.health import Case

_FIELDS = [field.name for field in fields(Change)]


def record_leaders(connection: DuckDBPyConnection) -> None:
    run_sql_file(connection, "ingest/record_leaders")


def save_changes(
    connection: DuckDBPyConnection, changes: list[tuple[Case, Change]], run_id: int, now: datetime
) -> defaultdict[str, Counter[str]]:
    """Call it once the boards are ranked. Returns each source's count of each kind."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if not changes:
        return counts
    rows = (
        {name: getattr(change, name) for name in _FIELDS}
        | {"run_id": run_id, "position": position, "observed_at": now}
        | {"source": case.before.source, "document": case.before.document}
        for position, (case, change) in enumerate(changes, 1)
    )
    insert_rows(connection, "stored.changes", rows)
    run_sql_file(connection, "ingest/drop_echoes", run_id=run_id)
    run_sql_file(connection, "ingest/new_bests", run_id=run_id, now=now, after=len(changes))
    query = "SELECT source, kind, count(*) FROM stored.changes WHERE run_id = ? GROUP BY ALL"
    for source, kind, count in connection.execute(query + " ORDER BY ALL", [run_id]).fetchall():
        counts[source][kind] = count
    return counts
