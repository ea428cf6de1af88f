"""Numbered migrations. The number of the last one applied is the database's format version."""

from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.errors import SotaError
from sota_tracker.records.workspace import Workspace
lazy from sota_tracker.store.redact_stored import redact_stored


def list_migration_files() -> list[Path]:
    return sorted((get_bundled_directory("schemas") / "migrations").glob("[0-9]*.sql"))


def get_latest_version() -> int:
    return len(list_migration_files())


def format_version(connection: DuckDBPyConnection, file: Path) -> int:
    """0 for a database that holds nothing of ours. One from a newer release is refused."""
    try:
        [(version,)] = connection.execute("SELECT max(version) FROM stored.format").fetchall()
    except duckdb.CatalogException:
        return 0
    if version > get_latest_version():
        raise SotaError(
            f"{file} has format version {version}, newer than the {get_latest_version()} that this "
            "release reads. It was left untouched. Upgrade sota-tracker."
        )
    return int(version)


def migrate(connection: DuckDBPyConnection, workspace: Workspace) -> bool:
    """Return whether stored text was redacted, after which the file must be compacted."""
    applied = format_version(connection, workspace.database)
    is_redacted = False
    for version, migration in enumerate(list_migration_files()[applied:], applied + 1):
        connection.execute(migration.read_text(encoding="utf-8"))
        if applied and migration.stem.endswith("_privacy"):
            is_redacted = redact_stored(connection, workspace)
        connection.execute(f"DELETE FROM stored.format; INSERT INTO stored.format SELECT {version}")
    return is_redacted
