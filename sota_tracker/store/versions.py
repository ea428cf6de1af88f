"""Loads staged claims and versions them, in SQL over all of a run's documents at once."""

from datetime import datetime
from pathlib import Path

import orjson
from duckdb import DuckDBPyConnection

from sota_tracker.store.bulk import encode_json_parameter, escape_glob, insert_rows, run_sql_file
from sota_tracker.store.health import Case
from sota_tracker.store.schema import read_sql

_JOINED_BYTES = 8 << 20


def load_incoming(
    connection: DuckDBPyConnection, direct: list[Case], compared: list[Case], now: datetime
) -> None:
    """`direct` documents go straight into the store; `compared` ones wait for the guard."""
    visited = [_build_visit_row(case, True) for case in direct]
    insert_rows(
        connection, "visited", visited + [_build_visit_row(case, False) for case in compared]
    )
    measures = (
        {"column_id": column_id, **_place(case), "measure": orjson.Fragment(measure)}
        for case in direct + compared
        if case.visit and case.visit.staged
        for column_id, measure in case.visit.staged.measures.items()
    )
    insert_rows(connection, "staged_measures", measures)
    _load(connection, "stored.claims", direct, now)
    if compared:
        _load(connection, "incoming", compared, now)
        run_sql_file(connection, "ingest/pair_versions")


def save_versions(
    connection: DuckDBPyConnection, direct: list[Case], compared: list[Case], now: datetime
) -> None:
    insert_rows(connection, "taken", (_place(case) for case in direct + compared if case.taken))
    run_sql_file(connection, "ingest/save_measures")
    if any(case.taken for case in compared):
        run_sql_file(connection, "ingest/save_versions", now=now)


def _load(connection: DuckDBPyConnection, table: str, cases: list[Case], now: datetime) -> None:
    staged = [case.visit.staged for case in cases if case.visit and case.visit.staged]
    if files := _concatenate_files([reading.file for reading in staged if reading.results]):
        statement = f"INSERT INTO {table} BY NAME {read_sql('ingest/read_staged')}"
        connection.execute(
            statement, {"files": encode_json_parameter(map(escape_glob, files)), "now": now}
        )


def _concatenate_files(files: list[Path]) -> list[Path]:
    """Moves the lines of small files into their neighbours, and returns the files that are left.

    DuckDB takes as long to open a file as to load a hundred claims, but wants one for each thread.
    """
    left: list[Path] = []
    for file in files:
        if left and left[-1].stat().st_size + file.stat().st_size < _JOINED_BYTES:
            with left[-1].open("ab") as joined:
                joined.write(file.read_bytes())
            file.unlink()
        else:
            left.append(file)
    return left


def _place(case: Case) -> dict[str, object]:
    return {"source": case.before.source, "document": case.before.document}


def _build_visit_row(case: Case, direct: bool) -> dict[str, object]:
    capture = case.visit and case.visit.capture
    origin = {"source_url": capture.url, "snapshot": capture.snapshot} if capture else {}
    return _place(case) | origin | {"first_page": case.first_page, "direct": direct}
