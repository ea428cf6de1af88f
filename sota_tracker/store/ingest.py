"""Stores a run: guards each document, versions its claims, ranks, and records what changed."""

from collections import Counter
from collections.abc import Set
from datetime import date, datetime, timedelta
from typing import TypedDict, cast

from duckdb import DuckDBPyConnection

from sota_tracker.records.crawls import Crawl, RunReport, SourceReport
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.bulk import insert_rows, run_sql_file
from sota_tracker.store.changes.change_events import record_leaders, save_changes
from sota_tracker.store.changes.change_validation import validate_documents
from sota_tracker.store.correction_tracking import (
    AppliedCorrection,
    describe_unmatched_corrections,
    load_applied_corrections,
)
from sota_tracker.store.derive import derive
from sota_tracker.store.documents import DocumentState, load_states, save_states
from sota_tracker.store.freshness import is_current
from sota_tracker.store.health import Case, add_to_report, build_cases, compute_next_state
from sota_tracker.store.rows import fetch_rows
from sota_tracker.store.versions import load_incoming, save_versions


class _SourceRow(TypedDict, total=False):
    """The columns of `stored.sources` that a run sets. The others are written back as read."""

    source: str
    location: str
    title: str | None
    credit: str | None
    licence: str | None
    first_seen: datetime
    imported_at: datetime | None
    removed_at: datetime | None
    last_attempt: datetime | None
    last_success: datetime | None
    resume_state: str | None
    authenticated: bool | None
    update_days: int | None
    frozen_since: date | None


def store_run(
    connection: DuckDBPyConnection,
    workspace: Workspace,
    crawls: list[Crawl],
    now: datetime,
    accept: Set[str] = frozenset(),
) -> RunReport:
    """`accept` names the sources whose readings are taken whatever the guard says."""
    run_id, now = _allocate_run(connection, now)
    run_sql_file(connection, "ingest/begin_run")
    rows = cast(list[_SourceRow], fetch_rows(connection, "FROM stored.sources"))
    sources = {row["source"]: row for row in rows}
    states = load_states(connection, [crawl.source for crawl in crawls])
    cases = {crawl.source: build_cases(crawl, states[crawl.source], now) for crawl in crawls}

    direct: list[Case] = []
    compared: list[Case] = []
    for name, source_cases in cases.items():
        imported_at = sources[name].get("imported_at") if name in sources else None
        for case in source_cases:
            if case.emptied or (case.visit and case.visit.staged):
                case.taken = _is_first_import(case, imported_at)
                (direct if case.taken else compared).append(case)
    corrections: set[AppliedCorrection] = set()
    if compared:
        if not is_current(connection, workspace, now):
            derive(
                connection, workspace, now
            )  # so that a new correction does not look like a change
        record_leaders(connection)
        corrections = load_applied_corrections(connection)
    load_incoming(connection, direct, compared, now)
    changes = validate_documents(connection, compared, accept, now) if compared else []
    save_versions(connection, direct, compared, now)

    report = RunReport(run_id=run_id, sources=_save_documents(connection, cases, now))
    _save_sources(connection, crawls, sources, report, now, accept)
    derive(connection, workspace, now)
    counts = save_changes(connection, changes, run_id, now)
    corrections = {applied for applied in corrections if applied.source in cases}
    report.unmatched_corrections = describe_unmatched_corrections(connection, corrections)
    for source in report.sources:
        source.changes = counts[source.source]
    _save_run(connection, report, now)
    return report


def retire_source(connection: DuckDBPyConnection, source: str, now: datetime) -> None:
    """End the source's results and keep their history. Call `derive` after."""
    _, now = _allocate_run(connection, now)
    run_sql_file(connection, "ingest/retire_source", source=source, now=now)
    states = load_states(connection, [source])[source]
    save_states(connection, [(state, None) for state in states.values()], now)


def _allocate_run(connection: DuckDBPyConnection, now: datetime) -> tuple[int, datetime]:
    """Its id and its time, which follows the last run's even if the clock was put back."""
    [(last_id, last_time)] = connection.execute(
        """SELECT max(run_id), max(time) FROM (
            SELECT run_id, started_at AS time FROM stored.runs
            UNION ALL SELECT NULL, removed_at FROM stored.sources
        )"""
    ).fetchall()
    if last_time and now <= last_time:
        now = last_time + timedelta(microseconds=1)
    return (last_id or 0) + 1, now


def _is_first_import(case: Case, imported_at: datetime | None) -> bool:
    """True also for a page that the first crawl met but could not read."""
    never_read = not case.before.result_count and case.before.accepted_snapshot is None
    return never_read and (imported_at is None or case.before.first_seen <= imported_at)


def _save_documents(
    connection: DuckDBPyConnection, cases: dict[str, list[Case]], now: datetime
) -> list[SourceReport]:
    reports = []
    edits: list[tuple[DocumentState | None, DocumentState | None]] = []
    for source, source_cases in cases.items():
        reports.append(report := SourceReport(source=source))
        outcomes = {case.visit.outcome for case in source_cases if case.visit}
        unreachable = bool(outcomes) and not outcomes & {"read", "unchanged"}
        for case in source_cases:
            after = compute_next_state(case, now, unreachable=unreachable)
            add_to_report(report, case, after)
            edits.append((None if case.is_new else case.before, after))
    save_states(connection, edits, now)
    return reports


def _save_sources(
    connection: DuckDBPyConnection,
    crawls: list[Crawl],
    sources: dict[str, _SourceRow],
    run: RunReport,
    now: datetime,
    accept: Set[str],
) -> None:
    for crawl, report in zip(crawls, run.sources, strict=True):
        row = sources.setdefault(crawl.source, {"source": crawl.source, "first_seen": now})
        row |= {"location": crawl.location, "title": crawl.title, "credit": crawl.credit}
        row |= {"licence": crawl.licence, "removed_at": None}
        row |= {"update_days": crawl.update_days, "frozen_since": crawl.frozen_since}
        if report.results and crawl.resume_state is None and not row.get("imported_at"):
            row["imported_at"] = now
        if not crawl.offline:
            # A failed crawl without the token keeps the results that the token gave access to.
            is_replaced = crawl.complete and not report.problems
            row["authenticated"] = crawl.authenticated or (
                not is_replaced and row.get("authenticated")
            )
            row |= {"last_attempt": now, "resume_state": crawl.resume_state}
        if report.read + report.unchanged and (
            not crawl.offline or crawl.source in accept or not row.get("last_success")
        ):
            row["last_success"] = row.get("last_attempt") or now
    connection.execute("DELETE FROM stored.sources")
    insert_rows(connection, "stored.sources", sources.values())


def _save_run(connection: DuckDBPyConnection, run: RunReport, now: datetime) -> None:
    states = Counter(problem.state for source in run.sources for problem in source.problems)
    row = {
        "run_id": run.run_id,
        "started_at": now,
        "sources": [source.source for source in run.sources],
        "documents_read": sum(source.read for source in run.sources),
        "documents_unchanged": sum(source.unchanged for source in run.sources),
        "documents_skipped": sum(source.skipped for source in run.sources),
        "documents_held": states["held"],
        "documents_failed": states["failed"],
        "changes": run.changes.total(),
    }
    insert_rows(connection, "stored.runs", [row])
