"""Opens the database. Readers get the file as it is; a writer gets a copy that then replaces it.

In DuckDB a reader locks out the writer and the reverse, so the file is never written in place.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
lazy from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection
lazy import filelock

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.errors import SotaError, StoreError, warn
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.migrations import format_version, get_latest_version, migrate
from sota_tracker.store.schema import hash_layout, install_views, quote_literal
lazy from sota_tracker.store.rewind import rewind
lazy from sota_tracker.store.snapshot_references import record_inherited_snapshots

_MEMORY_LIMIT = "1GB"  # for a writer; past it DuckDB spills to disk
_STORAGE_VERSION = "STORAGE_VERSION 'v1.4.0'"
_DISK_FAULTS = (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)


@contextmanager
def open_read_only(
    workspace: Workspace, as_of: datetime | None = None
) -> Iterator[DuckDBPyConnection]:
    """A read-only connection to the database, or to a copy rewound to `as_of` (UTC)."""
    workspace.require()
    live = workspace.database
    with _translate_read_errors(live), ExitStack() as stack:
        connection = stack.enter_context(_open_live(live)) if live.exists() else None
        if not connection:
            _warn_if_lost(workspace)
        if as_of or not connection or not _has_current_layout(connection, live):
            copy = stack.enter_context(_create_temporary_copy(workspace, as_of))
            connection = stack.enter_context(attach(copy, "READ_ONLY"))
        yield connection


@contextmanager
def open_for_write(workspace: Workspace, *, compact: bool = False) -> Iterator[DuckDBPyConnection]:
    """A connection to a migrated copy, which replaces the database if the block succeeds.

    With `compact`, the file keeps no bytes of the rows that were deleted.
    """
    live = workspace.database.resolve()
    with lock_workspace(workspace), _translate_write_errors(live, live), ExitStack() as stack:
        temporary_path = stack.enter_context(create_scratch_directory(live)) / live.name
        _checkpoint_log(live)
        if live.exists():
            # Our read lock keeps out read-write clients, whose work the rename would discard.
            format_version(stack.enter_context(_open_live(live)), live)
            # Closing any handle on a file drops the process's lock, so this one stays open too.
            with temporary_path.open("wb") as target:
                shutil.copyfileobj(stack.enter_context(live.open("rb")), target, 1 << 20)
        with _open_copy(temporary_path, workspace, compact=compact) as connection:
            yield connection
            if not live.exists():
                record_inherited_snapshots(connection, workspace.snapshots)
        _replace(temporary_path, live)
        if compact:
            get_site_database(workspace).unlink(missing_ok=True)


@contextmanager
def create_scratch_directory(file: Path) -> Iterator[Path]:
    """An empty directory beside `file` for its next version. The caller holds the lock."""
    directory = file.with_name(f".{file.name.lstrip('.')}.draft")
    shutil.rmtree(directory, ignore_errors=True)  # a killed run leaves its copy and its log
    directory.mkdir()
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


@contextmanager
def open_for_edit(copy: Path, workspace: Workspace) -> Iterator[DuckDBPyConnection]:
    """A read-write connection to `copy`, a disposable copy of the database."""
    with (
        _translate_write_errors(copy, workspace.database),
        _open_copy(copy, workspace) as connection,
    ):
        yield connection


def get_site_database(workspace: Workspace) -> Path:
    """Return the path of the cached copy that lacks the sources which the site leaves out."""
    return workspace.root / ".site.duckdb"


@contextmanager
def lock_workspace(workspace: Workspace) -> Iterator[None]:
    """Makes this thread the workspace's only writer. The system frees the lock if it is killed."""
    lock = filelock.FileLock(workspace.root / ".sota.lock", blocking=False, is_singleton=True)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise StoreError(
            f"Another sota command is already writing to {workspace.root}. "
            "Nothing was changed. Run again when it has finished."
        ) from None
    except OSError as error:
        raise _build_write_error(workspace.root, error) from None
    try:
        yield
    finally:
        lock.release()


def is_damage(error: Exception) -> bool:
    """DuckDB checks a block only when a query reads it, and has no class for a bad one."""
    return bool(re.match(r"([\w ]+ Error: )?Corrupt database file", str(error)))


def is_fault_of_reading(error: Exception) -> bool:
    """As against a fault in the query."""
    return is_damage(error) or isinstance(error, duckdb.OperationalError)


def _warn_if_lost(workspace: Workspace) -> None:
    if any(workspace.snapshots.glob("*/*")):
        warn(
            f"{workspace.database} is missing, and its history with it. Restore a backup; "
            "without one, `sota refresh --offline` rebuilds the current results."
        )


@contextmanager
def attach(file: Path, options: str) -> Iterator[DuckDBPyConnection]:
    # Connecting by path would hand back a cached instance of a file that was since replaced.
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        try:
            connection.execute(
                f"ATTACH {quote_literal(str(file))} AS sota (TYPE duckdb, {options})"
            )
            connection.execute("USE sota; SET enable_progress_bar = false")
            yield connection
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # what DuckDB makes of Ctrl-C
                raise
            raise KeyboardInterrupt from None


@contextmanager
def _open_live(live: Path, options: str = "READ_ONLY") -> Iterator[DuckDBPyConnection]:
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(attach(live, options))
        except duckdb.Error as error:
            raise _build_open_error(live, _get_first_line(error)) from None
        yield connection


def _build_open_error(live: Path, cause: str) -> SotaError:
    if "Conflicting lock" in cause or "file handle conflict" in cause:
        return StoreError(
            f"{live} is open read-write in another DuckDB client. Nothing was changed. "
            "Close that client, or reopen it read-only (duckdb -readonly), and run again. "
            f"DuckDB said: {cause}"
        )
    return _build_read_error(live, cause)


def _build_read_error(live: Path, cause: str) -> SotaError:
    return SotaError(
        f"{live} cannot be read: {cause.rstrip('.')}. It was left untouched. If it is damaged, "
        "restore a backup, or move it away and run `sota refresh --offline`."
    )


def _has_current_layout(connection: DuckDBPyConnection, live: Path) -> bool:
    if format_version(connection, live) < get_latest_version():
        return False
    try:
        connection.execute("FROM sources LIMIT 0")  # a refresh reads it before it can put it back
        return connection.execute("SELECT layout FROM derived.state").fetchall() == [
            (hash_layout(),)
        ]
    except duckdb.CatalogException:
        return False


def _checkpoint_log(live: Path) -> None:
    """Folds in the write-ahead log of a client that crashed: it would corrupt the next file."""
    log = live.with_name(live.name + ".wal")
    if log.exists() and live.exists():
        with _open_live(live) as connection:
            format_version(connection, live)
        with _open_live(live, "READ_WRITE") as connection:
            connection.execute("CHECKPOINT")
    else:
        log.unlink(missing_ok=True)


@contextmanager
def _open_copy(
    temporary_path: Path, workspace: Workspace, *, compact: bool = False
) -> Iterator[DuckDBPyConnection]:
    compacted = temporary_path.with_name("compacted.tmp")
    with attach(temporary_path, _STORAGE_VERSION) as connection:
        connection.execute("SET temp_directory = ?", [str(temporary_path.parent / "spill")])
        connection.execute("SET memory_limit = ?", [_MEMORY_LIMIT])
        compact |= migrate(connection, workspace)
        if _lacks_a_view(connection):
            connection.execute("DROP TABLE IF EXISTS derived.state")
        install_views(connection)
        yield connection
        connection.execute("CHECKPOINT sota")  # closing would do it too, but hides a full disk
        if compact:  # deleted text stays in dictionaries and free blocks until it is overwritten
            connection.execute(
                f"""ATTACH {quote_literal(str(compacted))} AS compacted
                    (TYPE duckdb, {_STORAGE_VERSION});
                COPY FROM DATABASE sota TO compacted; CHECKPOINT compacted"""
            )
    if compact:
        compacted.replace(temporary_path)


def _lacks_a_view(connection: DuckDBPyConnection) -> bool:
    present = {name for (name,) in connection.execute("SHOW TABLES").fetchall()}
    return any(
        file.stem not in present
        for file in (get_bundled_directory("schemas") / "views").glob("*.sql")
    )


@contextmanager
def _create_temporary_copy(workspace: Workspace, as_of: datetime | None) -> Iterator[Path]:
    """For a database that is wanted as it was, is from an older release, or is not there yet."""
    with TemporaryDirectory(prefix="sota-") as directory:
        copy = Path(directory, "sota.duckdb")
        with _translate_write_errors(copy, workspace.database):
            if workspace.database.exists():
                shutil.copyfile(workspace.database, copy)
            with _open_copy(copy, workspace) as connection:
                rewind(connection, workspace, as_of)
        yield copy


def _replace(temporary_path: Path, live: Path) -> None:
    if live.exists():
        shutil.copymode(live, temporary_path)
    _fsync(temporary_path)
    temporary_path.replace(live)
    _fsync(live.parent)


def _fsync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _translate_read_errors(live: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.CatalogException as error:
        raise SotaError(
            f"{live} lacks something of ours: {_get_first_line(error)} "
            "`sota refresh --offline` puts back a view that was dropped."
        ) from None
    except duckdb.OutOfMemoryException as error:
        raise _build_memory_error(error) from None
    except duckdb.Error as error:
        if is_fault_of_reading(error):
            raise _build_read_error(live, _get_first_line(error)) from None
        raise


@contextmanager
def _translate_write_errors(file: Path, live: Path) -> Iterator[None]:
    """A fault of the disk is blamed on the `file` written, any other on the database it is of."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise _build_memory_error(error) from None
    except (OSError, duckdb.Error) as error:
        if is_damage(error):
            raise _build_read_error(live, _get_first_line(error)) from None
        if isinstance(error, _DISK_FAULTS):
            raise _build_write_error(file, error) from None
        raise StoreError(
            f"Could not update {live}: {_get_first_line(error).rstrip('.')}. "
            "The stored results are as they were. If that names a table or view of yours, rename "
            "it. Otherwise please report it; "
            "`sota refresh NAME` stores each source that is not the cause."
        ) from None


def _build_memory_error(error: Exception) -> StoreError:
    return StoreError(
        f"DuckDB ran out of memory, or of disk to spill to: {_get_first_line(error).rstrip('.')}. "
        "The stored results are as they were. Free some, or refresh fewer sources at a time."
    )


def _build_write_error(path: Path, error: Exception) -> StoreError:
    return StoreError(
        f"Could not write {path}: {_get_first_line(error).rstrip('.')}. The stored results are "
        "as they were. Check free space (a run needs room for a copy of the database) and "
        "permissions."
    )


def _get_first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
