"""Which snapshots the database needs, and which ones a lost database may have needed."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from sota_tracker.store.bulk import insert_rows

_CITED = """
    SELECT source, snapshot FROM stored.claims
    UNION SELECT source, unnest([accepted_snapshot, capture ->> 'snapshot']) FROM stored.documents
"""


def load_cited_snapshots(connection: DuckDBPyConnection) -> set[str]:
    """Return those of any version of a result, and the latest of each document."""
    return {snapshot for _, snapshot in connection.execute(_CITED).fetchall()}


def load_inherited_snapshots(connection: DuckDBPyConnection) -> set[str]:
    rows = connection.execute("FROM stored.inherited_snapshots").fetchall()
    return {snapshot for (snapshot,) in rows}


def record_inherited_snapshots(connection: DuckDBPyConnection, directory: Path) -> None:
    """Record the snapshots in `directory`, for a database that has just been created."""
    rows = ({"snapshot": path.stem} for path in directory.glob("??/[0-9a-f]*"))
    insert_rows(connection, "stored.inherited_snapshots", rows)
    connection.execute(
        """DELETE FROM stored.inherited_snapshots
        WHERE snapshot IN (SELECT snapshot FROM stored.claims)"""
    )


def release_inherited_snapshots(connection: DuckDBPyConnection, source: str) -> None:
    """Let `sota gc` delete the snapshots that `source` cites. Call it before a purge."""
    connection.execute(
        f"""DELETE FROM stored.inherited_snapshots
        WHERE snapshot IN (SELECT snapshot FROM ({_CITED}) WHERE source = ?)""",
        [source],
    )
