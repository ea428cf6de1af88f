"""Validates each revisited document before it is stored, and collects its changes."""

from collections import Counter
from collections.abc import Iterator, Set
from datetime import datetime
from itertools import groupby
from operator import itemgetter

import orjson
from duckdb import DuckDBPyConnection

from sota_tracker.records.claims import Measure
from sota_tracker.records.crawls import BARREN_FILE
from sota_tracker.records.reading import Reading
from sota_tracker.store.bulk import insert_rows, run_sql_file
from sota_tracker.store.changes.cells import Cell, Column
from sota_tracker.store.changes.comparison import Change, Comparison, compare
from sota_tracker.store.health import Case
from sota_tracker.store.rows import BATCH_ROWS


def validate_documents(
    connection: DuckDBPyConnection, cases: list[Case], accept: Set[str], now: datetime
) -> list[tuple[Case, Change]]:
    """Sets `taken` or `objection` on each case. Only documents that differ are compared."""
    cases_by_key = {(case.before.source, case.before.document): case for case in cases}
    crawls = {case.crawl.source: case.crawl for case in cases}
    unread_boards = {
        (source, visit.first_page or visit.document)
        for source, crawl in crawls.items()
        for visit in crawl.visits
        if visit.outcome == "failed"
    }
    for case in cases:
        case.taken = True
    changes, successors, renames = [], [], []
    reported: set[tuple[object, ...]] = set()
    for key, old, new in _stream_differing_documents(connection):
        case = cases_by_key[key]
        board = (case.before.source, case.first_page)
        comparison = compare(
            old, new, same_reader=not case.has_new_reader, same_bytes=case.is_reread
        )
        if not (case.before.source in accept or case.is_expired_file(now) or case.is_own_export):
            case.objection = _find_objection(case, comparison, board in unread_boards)
            case.taken = case.objection is None
        if not case.taken:
            continue
        successors += comparison.successors
        origin = {"source": key[0], "document": key[1], "observed_at": now}
        renames += [origin | rename._asdict() for rename in sorted(comparison.renames)]
        if not case.is_reread:
            changes += [
                (case, change)
                for change in _deduplicate_column_changes(comparison.changes, new, board, reported)
            ]
    insert_rows(connection, "successors", (cell._asdict() for cell in successors))
    insert_rows(connection, "stored.renames", renames)
    return changes


def _find_objection(case: Case, comparison: Comparison, board_is_unread: bool) -> str | None:
    reading = case.visit.staged.reading if case.visit and case.visit.staged else None
    if comparison.objection:
        cause = reading and reading.empty_because
        return f"{comparison.objection}: {cause}" if cause else comparison.objection
    if reading and comparison.lost_results and (member := _find_newly_empty_member(case, reading)):
        return f"it lost {comparison.lost_results:,} results, and holds a new {member}"
    if (
        case.visit
        and case.visit.staged
        and case.visit.staged.is_truncated
        and not case.is_reread
        and comparison.lost_results
    ):
        return "it ends in the middle of a table, so it was probably cut short"
    if not comparison.lost_methods:
        return None
    if board_is_unread:
        return "some rows left this page, and another page of its board could not be read"
    if not reading or case.first_page != case.before.document:
        return None
    was_complete = (case.before.loaded or 0) >= (case.before.total or 0)
    has_next_page = any(link.kind == "page" for link in reading.links)
    if (
        was_complete
        and not has_next_page
        and reading.loaded
        and reading.loaded < (reading.total or 0)
    ):
        return f"it came in part, with {reading.loaded:,} of {reading.total:,} results"
    return None


def _find_newly_empty_member(case: Case, reading: Reading) -> str | None:
    """The skip reason of a file in an archive that gave results before, or may have."""
    before = Counter(orjson.loads(case.before.skips or "{}"))
    fresh = Counter(reading.skips) - before
    return next((reason for reason in fresh if reason.startswith(BARREN_FILE)), None)


def _deduplicate_column_changes(
    changes: list[Change], columns: list[Column], board: object, reported: set[tuple[object, ...]]
) -> Iterator[Change]:
    """What happens to a whole column is one change, however many pages the column runs over."""
    measures = {column.cells[0].column_id: column.measure for column in columns}
    fresh = set()
    for change in changes:
        if change.method is None:
            measure = measures[change.column_ids[0]]
            key = (board, change.kind, measure.split, measure.metric)
            if key in reported:
                continue
            fresh.add(key)
        yield change
    reported |= fresh


def _stream_differing_documents(
    connection: DuckDBPyConnection,
) -> Iterator[tuple[tuple[str, str], list[Column], list[Column]]]:
    """Streams them, one document in memory at a time. The connection is busy until the end."""
    run_sql_file(connection, "ingest/find_moves")
    described = dict(
        connection.execute("SELECT column_id, measure FROM compared_columns").fetchall()
    )
    result = run_sql_file(connection, "ingest/differing_cells")
    rows = (row for batch in iter(lambda: result.fetchmany(BATCH_ROWS), []) for row in batch)
    for key, document_rows in groupby(rows, itemgetter(0, 1)):
        sides: tuple[dict[object, Column], ...] = ({}, {})
        for (is_new, column_id), cells in groupby(document_rows, itemgetter(2, 3)):
            measure = Measure(**orjson.loads(described[column_id]))
            header = (
                measure.task,
                measure.dataset,
                measure.split,
                measure.metric,
                measure.metric_text,
            )
            column = sides[is_new].setdefault(header, Column(measure))
            column.cells += [Cell._make(row[3:]) for row in cells]
        yield key, list(sides[0].values()), list(sides[1].values())
