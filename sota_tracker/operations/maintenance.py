"""The health of the sources, and the pruning of snapshots."""

from dataclasses import dataclass
from datetime import datetime

from sota_tracker.errors import SotaError
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.database import lock_workspace, open_read_only
from sota_tracker.store.freshness import STALE_AFTER
from sota_tracker.store.rows import Row
from sota_tracker.store.status import load_document_statuses, load_source_statuses
lazy from sota_tracker.crawl.source_names import require_known
lazy from sota_tracker.fetch.manifest import list_recorded_snapshots
lazy from sota_tracker.fetch.snapshots import Snapshots
lazy from sota_tracker.files import translate_write_errors
lazy from sota_tracker.store.snapshot_references import (
    load_cited_snapshots,
    load_inherited_snapshots,
)


@dataclass(frozen=True, slots=True)
class Pruned:
    snapshots: int
    bytes: int
    kept: int
    inherited: int = 0  # of those kept, the ones that only a lost database may cite


def read_source_status(workspace: Workspace, now: datetime) -> list[Row]:
    """A row of `sources` for each source in `sota.toml`, refreshed yet or not, with its age."""
    names = list(workspace.settings().sources)
    with open_read_only(workspace) as connection:
        rows = load_source_statuses(connection, names)
    for row in rows:
        age = now - row["last_success"] if row["last_success"] else None
        row["age_days"] = None if age is None else max(round(age.total_seconds() / 86400, 1), 0.0)
        if row["state"] == "ok" and age and age > STALE_AFTER:
            row["state"] = "stale"
    return list(map(dict, rows))


def read_document_status(workspace: Workspace, source: str) -> list[Row]:
    """Each document of a source, those in trouble first."""
    require_known([source], workspace.settings().sources)
    with open_read_only(workspace) as connection:
        return list(map(dict, load_document_statuses(connection, source)))


def prune_snapshots(workspace: Workspace, *, dry_run: bool, inherited: bool = False) -> Pruned:
    """Keeps what any version of a result cites, and what the next refresh would read."""
    workspace.require()
    snapshots = Snapshots(workspace.snapshots)
    with lock_workspace(workspace):
        saved = snapshots.all()
        if saved and not workspace.database.exists():
            raise SotaError(
                f"{workspace.database} is missing, so any snapshot may be needed. Nothing was "
                "deleted. Restore the database, or rebuild it with `sota refresh --offline`."
            )
        with open_read_only(workspace) as connection:
            needed = load_cited_snapshots(connection) | list_recorded_snapshots(workspace.snapshots)
            protected = set() if inherited else load_inherited_snapshots(connection)
        unused = set(saved) - needed
        deletable = [snapshots.path(sha) for sha in unused - protected]
        size = sum(path.stat().st_size for path in deletable)
        for path in () if dry_run else deletable:
            with translate_write_errors(path):
                path.unlink()
    return Pruned(
        snapshots=len(deletable),
        bytes=size,
        kept=len(saved) - len(deletable),
        inherited=len(unused & protected),
    )
