"""Reads the record of past runs."""

from datetime import datetime

from duckdb import DuckDBPyConnection


def get_last_run_time(connection: DuckDBPyConnection) -> datetime | None:
    rows: list[tuple[datetime | None]]
    rows = connection.execute("SELECT max(started_at) FROM runs").fetchall()
    return rows[0][0]
