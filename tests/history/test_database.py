"""The database outlasts other clients, other runs, a full disk and a kill."""

import re
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pytest
from support.stores import claim, query, store

from sota_tracker.errors import SotaError, StoreError
from sota_tracker.records.workspace import Workspace
from sota_tracker.store import migrations
from sota_tracker.store.database import lock_workspace, open_for_write, open_read_only
from sota_tracker.tracker import Tracker

CLIENT = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
for line in sys.stdin:
    print(connection.execute(line).fetchall(), flush=True)
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    store(folder, {"a": [claim("A", 1), claim("B", 2)]})
    return folder


@pytest.fixture
def workspace(template, tmp_path):
    return Workspace(shutil.copytree(template, tmp_path / "workspace"))


@contextmanager
def client(workspace, mode):
    """A plain DuckDB client in a process of its own."""
    command = [sys.executable, "-c", CLIENT, workspace.database, mode]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:

        def ask(sql):
            print(sql, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        ask.kill = process.kill
        ask("SELECT 1")
        yield ask


def retitle(workspace, title="new"):
    with open_for_write(workspace) as connection:
        connection.execute("UPDATE stored.sources SET title = ?", [title])


def title(workspace):
    return query(workspace.root, "SELECT title FROM sources")[0][0]


def test_a_read_only_client_and_a_run_both_succeed(workspace):
    with client(workspace, "read-only") as ask:
        retitle(workspace)
        assert ask("SELECT count(*) FROM results") == "[(2,)]"
        assert title(workspace) == "new"


def test_a_notebooks_own_read_only_connection_does_not_hide_new_results(workspace):
    with duckdb.connect(workspace.database, read_only=True) as notebook:
        retitle(workspace)
        assert title(workspace) == "new"
        assert notebook.execute("SELECT count(*) FROM results").fetchall() == [(2,)]


def test_a_read_write_client_stops_the_run_and_its_work_outlives_its_crash(workspace):
    with client(workspace, "read-write") as ask:
        ask("CREATE TABLE notes AS SELECT 'mine' AS note")
        with pytest.raises(StoreError, match="open read-write"):
            retitle(workspace)
        ask("CREATE VIEW best AS SELECT method FROM sota.main.leaders")
        ask.kill()
    log = workspace.root / "sota.duckdb.wal"
    assert log.exists()
    retitle(workspace)
    assert not log.exists()
    assert query(workspace.root, "FROM notes, best") == [("mine", "B")]


def test_a_notebooks_own_read_write_connection_stops_the_run_and_keeps_its_lock(workspace):
    with duckdb.connect(workspace.database) as notebook:
        with pytest.raises(StoreError, match="open read-write"):
            retitle(workspace)
        assert "lock" in second_writer(workspace)
        notebook.execute("CREATE TABLE notes AS SELECT 1")
    assert query(workspace.root, "FROM notes") == [(1,)]


def second_writer(workspace):
    command = [sys.executable, "-c", CLIENT, workspace.database, "read-write"]
    return subprocess.run(command, input="", capture_output=True, text=True).stderr


def test_no_client_can_start_writing_what_the_rename_would_discard(workspace):
    with open_for_write(workspace):
        assert "lock" in second_writer(workspace)


def test_a_second_writer_is_turned_away(workspace):
    with lock_workspace(workspace), ThreadPoolExecutor() as pool:
        retitle(workspace, "first")
        with pytest.raises(StoreError, match="Another sota command"):
            pool.submit(retitle, workspace, "second").result()
    assert title(workspace) == "first"


def test_a_newer_database_is_refused_untouched(workspace):
    with duckdb.connect(workspace.database) as connection:
        connection.execute("UPDATE stored.format SET version = 99")
    before = workspace.database.read_bytes()
    for opening in (open_read_only, open_for_write):
        with pytest.raises(SotaError, match="format version 99"), opening(workspace):
            pass
    assert workspace.database.read_bytes() == before


@pytest.mark.parametrize("keep", [0, 100, 20_000])
def test_a_damaged_database_is_named_and_left_as_it_is(workspace, keep):
    damaged = workspace.database.read_bytes()[:keep]
    workspace.database.write_bytes(damaged)
    with pytest.raises(SotaError, match=r"sota\.duckdb.*backup"):
        retitle(workspace)
    assert workspace.database.read_bytes() == damaged


def test_users_tables_survive_a_migration_which_readers_need_not_wait_for(
    workspace, tmp_path, monkeypatch
):
    with duckdb.connect(workspace.database) as connection:
        connection.execute("""
            CREATE TABLE notes AS SELECT 1;
            CREATE MACRO latest() AS TABLE FROM results_at(now());
            CREATE VIEW mine AS FROM latest() SEMI JOIN history USING (result_id);
            UPDATE derived.state SET layout = 'of an earlier release'
        """)
    later = tmp_path / "002_later.sql"
    later.write_text("ALTER TABLE stored.runs ADD COLUMN later INTEGER DEFAULT 7;")
    files = [*migrations.list_migration_files(), later]
    monkeypatch.setattr(migrations, "list_migration_files", lambda: files)
    assert query(workspace.root, "SELECT later FROM stored.runs") == [(7,)]
    store(workspace.root, {})
    with duckdb.connect(workspace.database, read_only=True) as connection:
        survivors = "SELECT version, count(*) FROM stored.format, notes, mine GROUP BY ALL"
        assert connection.execute(survivors).fetchall() == [(len(files), 2)]


def test_a_view_of_ours_that_was_dropped_is_missed_clearly_and_comes_back(workspace):
    with duckdb.connect(workspace.database) as connection:
        connection.execute("DROP VIEW leaders")
    with pytest.raises(SotaError, match="puts back a view"):
        query(workspace.root, "FROM leaders")
    store(workspace.root, {})
    assert len(query(workspace.root, "FROM leaders")) == 1


def test_a_refresh_can_put_back_the_view_that_it_reads_first(workspace):
    with duckdb.connect(workspace.database) as connection:
        connection.execute("DROP VIEW sources")
    workspace.settings_file.write_text('[sources.a]\nlocation = "a.csv"')
    Tracker(workspace.root).refresh(offline=True)
    with duckdb.connect(workspace.database, read_only=True) as connection:
        assert connection.execute("SELECT source FROM sources").fetchall() == [("a",)]


@pytest.mark.parametrize(
    "operation",
    [
        lambda tracker: tracker.status(),
        lambda tracker: tracker.refresh(),
        lambda tracker: tracker.render(),
        lambda tracker: tracker.remove("a"),
        lambda tracker: tracker.gc(),
        lambda tracker: tracker.query("FROM history"),
        lambda tracker: tracker.show("example", as_of="today"),
        lambda tracker: tracker.export(tracker.workspace.root / "all.parquet"),
    ],
    ids=["status", "refresh", "render", "remove", "gc", "query", "as-of", "export"],
)
def test_damage_that_shows_only_when_a_block_is_read_is_named(workspace, operation):
    workspace.settings_file.write_text('[sources.a]\nlocation = "a.csv"')
    with duckdb.connect(workspace.database, read_only=True) as connection:
        [(size,)] = connection.execute("SELECT block_size FROM pragma_database_size()").fetchall()
        blocks = connection.execute(
            """SELECT block_id FROM pragma_storage_info('stored.claims')
               UNION SELECT block_id FROM pragma_storage_info('stored.documents')
               EXCEPT SELECT -1"""
        ).fetchall()
    with workspace.database.open("r+b") as file:
        for (block,) in blocks:
            file.seek(3 * 4096 + block * size + 100)  # after the file's three headers
            file.write(b"damaged")
    damaged = workspace.database.read_bytes()
    with pytest.raises(
        SotaError, match=r"sota\.duckdb cannot be read: .*Corrupt.*backup"
    ) as raised:
        operation(Tracker(workspace.root))
    assert (raised.value.exit_status, workspace.database.read_bytes()) == (2, damaged)


@pytest.mark.parametrize("opening", [open_read_only, open_for_write])
def test_running_out_of_memory_is_called_that(workspace, opening):
    with pytest.raises(StoreError, match="ran out of memory"), opening(workspace) as connection:
        connection.execute("SET memory_limit = '20MB'")
        connection.execute("SELECT list(range) FROM range(1e8::BIGINT)").fetchall()


@pytest.mark.parametrize("room", [0.5, 1.1], ids=["while copying", "while writing"])
def test_a_full_disk_leaves_the_old_database_whole(workspace, room):
    before = workspace.database.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(len(before) * room), limits[1]))
    try:
        with pytest.raises(StoreError, match="free space"), open_for_write(workspace) as connection:
            connection.execute("CREATE TABLE big AS SELECT random() FROM range(2_000_000)")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert workspace.database.read_bytes() == before
    assert not list(workspace.root.glob("*.draft"))


def test_a_database_error_in_the_middle_of_a_run_is_explained_and_loses_nothing(workspace):
    before = workspace.database.read_bytes()
    with (
        pytest.raises(StoreError, match=r"out of range.*as they were"),
        open_for_write(workspace) as draft,
    ):
        draft.execute("DELETE FROM stored.sources; UPDATE stored.claims SET decimals = value * 1e3")
    assert workspace.database.read_bytes() == before


def test_ctrl_c_during_a_query_leaves_the_old_database_whole(workspace):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), open_for_write(workspace) as connection:
            connection.execute("DELETE FROM stored.sources")
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            connection.execute("SELECT sum(hash(range)) FROM range(1e8::BIGINT)")
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert query(workspace.root, "SELECT source FROM sources") == [("a",)]


def test_what_a_killed_run_left_does_not_reach_the_next(workspace):
    draft = workspace.root / ".sota.duckdb.draft"
    draft.mkdir()
    for name in ("sota.duckdb", "sota.duckdb.wal"):
        (draft / name).write_bytes(b"half written")
    retitle(workspace)
    assert title(workspace) == "new"
    assert not draft.exists()


def test_the_file_keeps_its_permissions_and_its_symbolic_link(workspace, tmp_path):
    elsewhere = workspace.database.rename(tmp_path / "big-disk.duckdb")
    elsewhere.chmod(0o600)
    workspace.database.symlink_to(elsewhere)
    retitle(workspace)
    assert workspace.database.is_symlink()
    assert (elsewhere.stat().st_mode & 0o777, title(workspace)) == (0o600, "new")


def test_older_clients_can_read_the_file_and_no_extension_is_ever_downloaded(workspace):
    tags = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'sota'"
    retitle(workspace)
    assert query(workspace.root, tags) == [("v1.4.0+",)]
    # DuckDB 2 stores if() as a function that 1.4 does not have.
    stored_sql = """
        SELECT sql FROM duckdb_views() WHERE database_name = 'sota' AND NOT internal
        UNION ALL SELECT macro_definition FROM duckdb_functions() WHERE database_name = 'sota'"""
    assert not any(re.search(r'\bif"?\(', sql) for (sql,) in query(workspace.root, stored_sql))
    setting = "SELECT current_setting('autoinstall_known_extensions')"
    assert query(workspace.root, setting) == [(False,)]
