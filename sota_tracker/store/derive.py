"""Ranks the boards whose documents changed, by running the SQL in `schemas/` step by step."""

from datetime import datetime

lazy from duckdb import DuckDBPyConnection

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.workspace import Workspace
from sota_tracker.registry.registry import Registry, load_registry
from sota_tracker.store import meanings
from sota_tracker.store.board_links import update as links
from sota_tracker.store.correction_tracking import follow_renames
from sota_tracker.store.exclusions import extend_exclusions
from sota_tracker.store.freshness import STALE_AFTER, hash_registry
from sota_tracker.store.methods import identity
from sota_tracker.store.resampling import resample
from sota_tracker.store.schema import quote_literal, read_sql, read_steps

# Boards are ranked in batches of about this many results, which bounds memory.
_BATCH_RESULTS = 200_000
_BOARD_TABLES = ("results", "boards", "caveats", "stability")
_MAX_CAVEAT_RESULTS = 50


def derive(connection: DuckDBPyConnection, workspace: Workspace, now: datetime) -> None:
    """Afterwards the views follow from the stored claims, the registry and the corrections."""
    fingerprint = hash_registry(workspace)
    if connection.execute("SELECT registry FROM derived.state").fetchall() != [(fingerprint,)]:
        lookup_tables = (*meanings.TABLES, *links.TABLES, *identity.TABLES)
        for table in (*lookup_tables, *_BOARD_TABLES, "documents"):
            connection.execute(f"TRUNCATE derived.{table}")
    _keep(connection, "staleness", f"SELECT TIMESTAMP '{now - STALE_AFTER}' AS threshold")
    connection.execute(read_sql("derive/find_changes"))
    if connection.execute("FROM changed_documents LIMIT 1").fetchall():
        _rank_changed_boards(connection, workspace)
    connection.execute(f"""
        UPDATE derived.state SET registry = {quote_literal(fingerprint)}, next_stale = (
            SELECT min(last_success) + INTERVAL {STALE_AFTER.days} DAYS
            FROM stored.sources SEMI JOIN derived.documents USING (source), staleness
            WHERE last_success >= threshold
        )
    """)
    _drop_temporary(connection, "staleness", "seen_documents", "changed_documents")


def _rank_changed_boards(connection: DuckDBPyConnection, workspace: Workspace) -> None:
    # A change can move a column to another board: the one it left needs ranking too.
    _keep(connection, "changed_boards", read_sql("derive/changed_boards"))
    registry = load_registry(workspace)
    links.unlink_changed_documents(connection)
    meanings.interpret_changes(connection, registry)
    _link_boards(connection, registry)
    follow_renames(connection)
    identity.identify_methods(connection, registry.corrections)
    extend_exclusions(connection, registry)
    connection.execute(f"INSERT INTO changed_boards {read_sql('derive/changed_boards')}")
    connection.execute(read_sql("derive/record_documents"))
    for table in _BOARD_TABLES:
        connection.execute(f"DELETE FROM derived.{table} WHERE board_id IN (FROM changed_boards)")
    _keep(connection, "batches", read_sql("derive/batches").format(size=_BATCH_RESULTS))
    for (batch,) in connection.execute("SELECT DISTINCT batch FROM batches ORDER BY 1").fetchall():
        _rank_batch(connection, batch)
    links.update_related_caveats(connection, registry)
    _drop_temporary(connection, "changed_boards", "batches")


def _link_boards(connection: DuckDBPyConnection, registry: Registry) -> None:
    links.update_links(connection, registry)
    mark_boards = """INSERT INTO changed_boards SELECT DISTINCT board_id
        FROM derived.columns SEMI JOIN relinked_documents USING (source, document)"""
    connection.execute(mark_boards)
    meanings.interpret_columns(connection, registry, "relinked_documents")
    connection.execute(mark_boards)
    _drop_temporary(connection, "relinked_documents")


def _rank_batch(connection: DuckDBPyConnection, batch: int) -> None:
    inputs = {
        "scope": f"""FROM derived.columns
            SEMI JOIN (FROM batches WHERE batch = {batch}) USING (board_id)""",
        "moment": "SELECT TIMESTAMP 'infinity' AS time",
    }
    tables = inputs | dict(read_steps("ranking")) | dict(read_steps("caveats"))
    for name, query in tables.items():
        _keep(connection, name, query)
    resample(connection)
    _keep(connection, "tie_tests", read_sql("caveats/tie_tests"))
    connection.execute(f"INSERT INTO derived.results {read_sql('ranking/results')}")
    connection.execute(
        "CREATE TEMP VIEW batch AS FROM derived.results SEMI JOIN headings USING (board_id)"
    )
    _add_caveats(connection)
    connection.execute(
        f"INSERT INTO derived.boards BY NAME {read_sql('derive/boards')}; DROP VIEW temp.batch"
    )
    _drop_temporary(connection, "tie_tests", *tables)


def _add_caveats(connection: DuckDBPyConnection) -> None:
    """Each rule selects board, kind, priority, whether it disputes the leader, message and ids."""
    for path in sorted((get_bundled_directory("schemas") / "caveats" / "rules").glob("*.sql")):
        for rule in connection.extract_statements(path.read_text(encoding="utf-8")):
            connection.execute(f"""
                INSERT INTO derived.caveats BY NAME
                SELECT * REPLACE ((result_ids::VARCHAR[])[:{_MAX_CAVEAT_RESULTS}] AS result_ids)
                FROM ({rule.query.rstrip().removesuffix(";")})
                    AS rule(board_id, kind, priority, disputes_leader, message, result_ids)
            """)


def _keep(connection: DuckDBPyConnection, name: str, query: str) -> None:
    connection.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {query}")


def _drop_temporary(connection: DuckDBPyConnection, *names: str) -> None:
    connection.execute("".join(f"DROP TABLE temp.{name};" for name in names))
