"""Turns a private copy of the database back to an earlier moment."""

from datetime import UTC, datetime

from duckdb import DuckDBPyConnection

from sota_tracker.records.workspace import Workspace
from sota_tracker.store.bulk import run_sql_file
from sota_tracker.store.derive import derive


def rewind(connection: DuckDBPyConnection, workspace: Workspace, moment: datetime | None) -> None:
    """What the sources had said by `moment` (default: now), under today's corrections."""
    present = datetime.now(UTC).replace(tzinfo=None)
    if moment:
        run_sql_file(connection, "ingest/rewind", moment=moment)
    derive(connection, workspace, min(moment or present, present))
