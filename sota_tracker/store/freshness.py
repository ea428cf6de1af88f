"""Whether the derived boards still follow from the registry, the corrections and the date."""

import hashlib
from datetime import datetime, timedelta

lazy from duckdb import DuckDBPyConnection

from sota_tracker.bundled import get_bundled_directory, list_source_files
from sota_tracker.errors import warn
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.schema import hash_layout

# A source that nobody has refreshed for this long is stale even though it never failed.
STALE_AFTER = timedelta(days=7)

_OUTDATED = (
    "These rankings are out of date: corrections or the registry changed, or a source went "
    "stale, since they were derived. `sota render` or `sota refresh` brings them up to date."
)


def hash_registry(workspace: Workspace) -> str:
    digest = hashlib.sha256(repr(workspace.raw_settings().get("corrections", [])).encode())
    for path in (
        *sorted((get_bundled_directory("data") / "registry").rglob("*.toml")),
        *sorted(workspace.registry.glob("*.toml")),
        *list_source_files("registry/**/*.py", "store/meanings.py", "store/board_links/*.py"),
        *list_source_files("store/methods/identity.py"),
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def is_current(connection: DuckDBPyConnection, workspace: Workspace, now: datetime) -> bool:
    [(derived_layout, registry, next_stale)] = connection.execute("FROM derived.state").fetchall()
    return bool(
        derived_layout == hash_layout()
        and registry == hash_registry(workspace)
        and (next_stale is None or now <= next_stale)
    )


def warn_if_outdated(connection: DuckDBPyConnection, workspace: Workspace, now: datetime) -> None:
    if not is_current(connection, workspace, now) and _has_rows(connection, "boards"):
        warn(_OUTDATED)


def has_runs(connection: DuckDBPyConnection) -> bool:
    return _has_rows(connection, "stored.runs")


def _has_rows(connection: DuckDBPyConnection, table: str) -> bool:
    return bool(connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall())
