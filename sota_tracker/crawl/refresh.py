"""A refresh: crawl with the database closed, then store everything in one write."""

import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import Literal

from duckdb import DuckDBPyConnection

from sota_tracker.crawl.engine import Crawler, Progress
from sota_tracker.crawl.expectations import describe_unmet_expectations
from sota_tracker.crawl.frontier import Frontier
from sota_tracker.crawl.source_crawl import SourceCrawl
from sota_tracker.crawl.source_names import require_known
from sota_tracker.crawl.time_budget import parse_time_budget
from sota_tracker.errors import SotaError
from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.manifest import Entry, SnapshotManifest
from sota_tracker.fetch.snapshots import Snapshots
from sota_tracker.files import translate_write_errors
from sota_tracker.records.crawls import (
    Crawl,
    KnownDocument,
    Problem,
    RunReport,
    SourceReport,
    Visit,
)
from sota_tracker.records.settings import Settings
from sota_tracker.records.sources import Expectations, Source
from sota_tracker.records.workspace import Workspace
from sota_tracker.registry.files import read_overlay
from sota_tracker.scrapers.catalog import resolve_source
from sota_tracker.store.crawl_state import (
    list_source_boards,
    list_stored_sources,
    read_source_summaries,
    save_source_problem,
)
from sota_tracker.store.database import open_for_write, open_read_only
from sota_tracker.store.documents import load_held_visits, read_known_documents, resume_states
from sota_tracker.store.ingest import retire_source, store_run
lazy from sota_tracker.registry.registry import build_registry

type Mode = Literal["crawl", "offline", "accept"]


@dataclass(slots=True)
class SourceState:
    """What the database knew of a source before this run."""

    known: Mapping[str, KnownDocument] = field(default_factory=dict)
    resume_state: str | None = None
    held: list[Visit] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class CrawlOutcome:
    crawl: Crawl
    expectations: Expectations | None = None
    deferral_problem: str | None = None


@dataclass(slots=True, kw_only=True)
class RefreshReport(RunReport):
    unfinished: list[str] = field(default_factory=list)  # sources that the next run resumes
    retired: list[str] = field(default_factory=list)  # sources no longer in sota.toml
    digest: str = ""  # Markdown of the changes that watches caught
    alert_problem: str | None = None  # why they could not be delivered


def refresh(
    workspace: Workspace,
    names: Sequence[str],
    clock: Callable[[], datetime],
    mode: Mode,
    progress: Progress,
    time_budget: float | str | None = None,
) -> RefreshReport:
    """The caller holds the workspace's lock."""
    settings = workspace.settings()
    require_known(names, settings.sources)
    seconds = parse_time_budget(settings.crawl.time_budget if time_budget is None else time_budget)
    selected = list(dict.fromkeys(names or settings.sources))
    if not selected:
        return RefreshReport(run_id=0, sources=[])
    with open_read_only(workspace) as connection:
        states = _load_states(connection, selected, mode)
        summaries = read_source_summaries(connection)
        retired = [] if names else sorted(list_stored_sources(connection) - set(selected))
    if overlay := read_overlay(workspace.registry):
        build_registry(overlay)  # an invalid file stops the run before any fetch
    snapshots = Snapshots(workspace.snapshots)
    with _create_staging_directory(snapshots) as staging:
        crawler = Crawler(snapshots, staging, settings.crawl, progress, overlay, seconds)
        with closing(crawler):
            outcomes = crawl_sources(crawler, workspace, settings, states, mode)
        crawls = [outcome.crawl for outcome in outcomes]
        for crawl in crawls:
            if not (crawl.source in summaries and summaries[crawl.source].result_count):
                _fail_if_empty(crawl)
        baselines = []
        if outdated := _find_outdated_baselines(crawls, states):
            # A directory of its own, since staged files are named after their documents.
            crawler = Crawler(
                snapshots, staging / "baseline", settings.crawl, lambda *_: None, overlay
            )
            with closing(crawler):
                baselines = crawl_sources(crawler, workspace, settings, outdated, "accept")
        now = clock()
        accepted = frozenset(selected if mode == "accept" else ())
        with open_for_write(workspace) as connection:
            for name in retired:
                retire_source(connection, name, now)
            reread = [outcome.crawl for outcome in baselines]
            earlier = store_run(connection, workspace, reread, now) if reread else None
            run = store_run(connection, workspace, crawls, now, accepted)
            run.unmatched_corrections += earlier.unmatched_corrections if earlier else []
            known = read_known_documents(connection, selected)
            for outcome, report in zip(outcomes, run.sources, strict=True):
                _check_source(connection, outcome, report)
                name = report.source
                _update_manifest(workspace, outcome.crawl, states[name].known, known[name])
    for crawl in crawls:
        if not crawl.offline:
            SnapshotManifest(workspace.snapshots, crawl.source).clear_journal()
    unfinished = [crawl.source for crawl in crawls if crawl.resume_state]
    return RefreshReport(
        run_id=run.run_id,
        sources=run.sources,
        unmatched_corrections=run.unmatched_corrections,
        unfinished=unfinished,
        retired=retired,
    )


def crawl_sources(
    crawler: Crawler,
    workspace: Workspace,
    settings: Settings,
    states: Mapping[str, SourceState],
    mode: Mode,
) -> list[CrawlOutcome]:
    started: list[SourceCrawl | Crawl] = []
    for name, state in states.items():
        try:
            source = resolve_source(settings.sources[name])
            frontier = Frontier(source, workspace, settings.crawl, name)
        except SotaError as error:
            started.append(_build_misconfigured_crawl(name, settings.sources[name], error))
            continue
        started.append(crawl := SourceCrawl(name, source, frontier, state.known, crawler))
        if mode == "accept":
            crawl.start_accepting(state.held, state.resume_state)
        elif mode == "offline":
            crawl.start_offline(state.resume_state)
        else:
            crawl.start(state.resume_state)
    crawler.run()
    return [
        CrawlOutcome(crawl)
        if isinstance(crawl, Crawl)
        else CrawlOutcome(crawl.build_crawl(), crawl.source.expect, crawl.deferral_problem)
        for crawl in started
    ]


def _load_states(
    connection: DuckDBPyConnection, sources: list[str], mode: Mode
) -> dict[str, SourceState]:
    known, saved = read_known_documents(connection, sources), resume_states(connection)
    return {
        source: SourceState(
            known[source],
            saved.get(source),
            load_held_visits(connection, source) if mode == "accept" else [],
        )
        for source in sources
    }


def _find_outdated_baselines(
    crawls: list[Crawl], states: Mapping[str, SourceState]
) -> dict[str, SourceState]:
    """Return the documents whose bytes and reader both changed, as visits to replay.

    Their accepted snapshots are read again first, so that a reader's differences are no changes.
    """
    outdated = {}
    for crawl in crawls:
        state = states[crawl.source]
        visits = [
            Visit(document=visit.document, outcome="read")
            for visit in crawl.visits
            if visit.capture
            and (known := state.known.get(visit.document))
            and known.settled
            and known.reader != visit.reader
            and known.capture.snapshot != visit.capture.snapshot
        ]
        if visits:
            outdated[crawl.source] = SourceState(state.known, state.resume_state, visits)
    return outdated


def _check_source(
    connection: DuckDBPyConnection, outcome: CrawlOutcome, report: SourceReport
) -> None:
    """Fail the source if it was throttled, or if its stored results miss its expectations."""
    problem, expect = outcome.deferral_problem, outcome.expectations
    is_checkable = not outcome.crawl.resume_state and (report.results or report.ok)
    if expect and is_checkable and not problem:
        boards = list_source_boards(connection, report.source) if expect.boards else []
        if unmet := describe_unmet_expectations(expect, boards, report.results):
            problem = (
                f"{unmet} The source may have moved or changed its format. What was read is "
                f"stored. Run `sota doctor {report.source}`, or set `expect` for it in sota.toml."
            )
    save_source_problem(connection, report.source, problem)
    if problem:
        report.problems.insert(0, Problem("", "failed", problem))


def _build_misconfigured_crawl(name: str, source: Source, error: SotaError) -> Crawl:
    visit = Visit(document="sota.toml", outcome="failed", problem=f"In sota.toml: {error}")
    location = source.catalog or masked(source.location or "")
    return Crawl(source=name, location=location, visits=[visit], complete=False)


@contextmanager
def _create_staging_directory(snapshots: Snapshots) -> Iterator[Path]:
    parent = snapshots.folder.with_name(".staging")
    shutil.rmtree(parent, ignore_errors=True)  # a killed run leaves these
    snapshots.remove_partial_files()
    try:
        with translate_write_errors(parent):
            parent.mkdir(exist_ok=True)
            directory = mkdtemp(dir=parent)  # new, as that run's workers may still be writing
        yield Path(directory)
    finally:
        shutil.rmtree(parent, ignore_errors=True)


def _update_manifest(
    workspace: Workspace, crawl: Crawl, before: Collection[str], after: Mapping[str, KnownDocument]
) -> None:
    """A held document keeps its accepted copy, as does one that only a lost database knew."""
    manifest = SnapshotManifest(workspace.snapshots, crawl.source)
    seen = crawl.met_earlier | {visit.document for visit in crawl.visits}

    def is_withdrawn(entry: Entry) -> bool:
        dropped_out = crawl.complete and entry.document not in seen and entry.reached_by != "paper"
        return entry.document not in after and (entry.document in before or dropped_out)

    entries = {key: entry for key, entry in manifest.stored().items() if not is_withdrawn(entry)}
    entries |= {key: Entry.of(key, known) for key, known in after.items() if known.settled}
    manifest.record(entries.values())


def _fail_if_empty(crawl: Crawl) -> None:
    """Each empty page of an index or directory is an ordinary skip, but all of them are not."""
    items = [visit for visit in crawl.visits if visit.reached_by == "item"]
    if not (crawl.complete and items) or any(
        visit.outcome == "failed" or (visit.staged and visit.staged.results)
        for visit in crawl.visits
    ):
        return
    problem = (
        f"There are no results in the documents of {crawl.location} ({len(items):,} tried). "
        f"`sota status {crawl.source}` says why each was skipped."
    )
    crawl.visits.append(Visit(document="the documents", outcome="failed", problem=problem))
