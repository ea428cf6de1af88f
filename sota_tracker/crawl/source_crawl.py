"""One source's crawl: what to ask for, what to read again, and what became of each document."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sota_tracker.crawl.engine import Crawler
from sota_tracker.crawl.fingerprint import compute_parser_fingerprint
from sota_tracker.crawl.frontier import MAX_DEPTH, Frontier, Target
from sota_tracker.crawl.pagination import strip_paging_state
from sota_tracker.crawl.parse_job import ReadJob
from sota_tracker.crawl.rendering import add_install_advice, should_render
from sota_tracker.crawl.retrieve import build_request
from sota_tracker.errors import FetchError, SotaError
from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.manifest import Entry, SnapshotManifest
from sota_tracker.fetch.messages import (
    BrowserUnavailableError,
    ClientStatusError,
    DeferredError,
    GoneError,
    RefusedError,
    Request,
    ThrottledError,
    TimeBudgetError,
    TokenRequiredError,
    TooLargeError,
)
from sota_tracker.fetch.urls import is_remote
from sota_tracker.records import Link
from sota_tracker.records.crawls import Capture, Crawl, KnownDocument, StagedReading, Visit
from sota_tracker.records.sources import Source
from sota_tracker.redaction.paths import abbreviate_paths
from sota_tracker.scrapers.addresses import KEEP_WHEN_UNLINKED
from sota_tracker.scrapers.definitions import get_size_limit

MAX_FAILED_RUNS = 7  # after which a document leaves the backlog
_PERMANENT_ERRORS = (GoneError, RefusedError, ClientStatusError, TooLargeError)


class SourceCrawl:
    def __init__(
        self,
        name: str,
        source: Source,
        frontier: Frontier,
        known: Mapping[str, KnownDocument],
        crawler: Crawler,
    ) -> None:
        self.name = name
        self.source = source
        self._frontier = frontier
        self._known = known
        self._crawler = crawler
        self._fingerprint = compute_parser_fingerprint(source, crawler.registry_overlay)
        self._credentials = frontier.credentials
        self._manifest = SnapshotManifest(crawler.snapshots.folder, name)
        if self._credentials.is_private:
            self._manifest.redact(self._credentials)
            for link in (link for document in known.values() for link in document.links):
                self._credentials.mask_link(link.url)  # so that offline runs compute the same ids
        self._interrupted = self._manifest.interrupted()
        self._visits: list[tuple[int, Visit]] = []  # each with its depth
        self._seen_snapshots: set[str] = set()
        self._offline = False
        self.deferral_problem: str | None = None  # why documents wait for the next run
        self._resume_state: str | None = None  # which an offline run hands back untouched

    def start(self, resume_state: str | None) -> None:
        try:
            self._enqueue(self._frontier.begin(resume_state, self._fingerprint))
        except FetchError as error:
            self._frontier.is_complete = False
            self._enqueue_failure(error)

    def start_offline(self, resume_state: str | None) -> None:
        """Reads the copies that the database, or else the manifest, knows of."""
        entries = self._manifest.stored()
        entries |= {key: Entry.of(key, known) for key, known in self._known.items()}
        if not entries and not any(
            isinstance(location, str) for location in self._frontier.locations
        ):
            self.start(None)  # files that were never read need no network either
            return
        self._offline = True
        self._resume_state = resume_state
        if not entries:
            self._enqueue_failure(
                SotaError("There are no snapshots of it yet. Run `sota refresh` without --offline.")
            )
        for entry in entries.values():
            self._reparse(entry)

    def start_accepting(self, held: list[Visit], resume_state: str | None) -> None:
        """Replays what was held, so that what gets accepted is what the user was told about."""
        self._offline = True
        self._resume_state = resume_state
        replayed = {
            key: Visit(
                document=key,
                outcome="unchanged",
                reached_by=known.reached_by,
                first_page=known.first_page,
            )
            for key, known in self._known.items()
            if known.settled
        }
        for visit in (replayed | {visit.document: visit for visit in held}).values():
            if visit.outcome == "read":
                self._reparse(Entry.of(visit.document, self._known[visit.document]))
            else:
                self._frontier.record_first_page(visit.document, visit.first_page)
                self._visits.append((0, visit))

    def build_crawl(self) -> Crawl:
        frontier = self._frontier
        # Threads finish in any order, and the store should see the same one every run.
        self._visits.sort(key=lambda pair: (pair[0], pair[1].document))
        visits = [visit for _, visit in self._visits]
        for visit in visits:
            visit.first_page = frontier.get_first_page(visit.document)
        retained = {
            key for key, known in self._known.items() if KEEP_WHEN_UNLINKED in known.capture.context
        }
        return Crawl(
            source=self.name,
            location=frontier.location,
            title=self.source.title,
            credit=self.source.credit,
            licence=self.source.licence,
            authenticated=frontier.sends_token,
            visits=visits,
            met_earlier=frozenset(frontier.seen_earlier | retained),
            complete=frontier.is_complete and not (frontier.deferred or self._offline),
            offline=self._offline,
            resume_state=self._resume_state if self._offline else frontier.serialize_state(),
            update_days=self.source.expect.update_days,
            frozen_since=self.source.expect.frozen_since,
        )

    def _reparse(self, entry: Entry) -> None:
        self._frontier.record_first_page(entry.document, entry.first_page)
        target = Target(entry.document, entry.capture.url, entry.reached_by)
        self._crawler.add_progress(started=1)
        self._crawler.schedule(partial(self._parse, target, entry.capture))

    def _enqueue(self, targets: list[Target]) -> None:
        self._crawler.add_progress(started=len(targets))
        self._crawler.parser_pool.expect(sum(t.document not in self._known for t in targets))
        for target in targets:
            self._crawler.schedule(partial(self._fetch_target, target))

    def _enqueue_failure(self, error: SotaError) -> None:
        self._crawler.add_progress(started=1)
        start = self._frontier.start_document
        self._record_visit(Target(start, self._frontier.location), "failed", problem=str(error))

    def _fetch_target(self, target: Target) -> None:
        if target.depth > MAX_DEPTH:
            self._on_failure(target, _build_depth_error(target))
            return
        copy = self._find_cached_copy(target)
        if copy and self._needs_no_request(target, copy):
            self._process_capture(target, copy)
        elif is_remote(target.url) and not self._frontier.consume_budget():
            self._defer(target)
        else:
            request = replace(self._build_request(target), copy=copy)
            self._crawler.fetch(request, partial(self._on_fetched, target, copy))

    def _build_request(self, target: Target) -> Request:
        megabytes = get_size_limit(self.source)
        url = self._credentials.mask_link(target.url)
        return build_request(url, megabytes, self._credentials, target.referrer)

    def _find_cached_copy(self, target: Target) -> Capture | None:
        """The newest copy that could stand in for the document if it has not changed."""
        if not is_remote(target.url):
            return None
        known = self._known.get(target.document)
        copy = self._interrupted.get(target.document) or (known.capture if known else None)
        if copy is None:
            return None
        if self._is_current(target, copy):
            present = target.reached_by == "paper" or self._crawler.snapshots.size(copy.snapshot)
            return copy if present else None
        return copy if self._crawler.snapshots.is_intact(copy.snapshot) else None

    def _needs_no_request(self, target: Target, copy: Capture) -> bool:
        if target.reached_by == "paper":
            known = self._known.get(target.document)
            return copy.context == target.context and (known is None or known.settled)
        if target.reached_by == "start" or target.document not in self._interrupted:
            return False
        can_revalidate = (copy.etag or copy.last_modified) and not self._crawler.is_paced(copy.url)
        return not can_revalidate

    def _is_current(self, target: Target, capture: Capture) -> bool:
        known = self._known.get(target.document)
        return bool(
            known
            and known.settled
            and known.reader == self._fingerprint
            and _get_parser_inputs(known.capture) == _get_parser_inputs(capture)
        )

    def _on_fetched(
        self, target: Target, copy: Capture | None, outcome: Capture | SotaError | None
    ) -> None:
        if isinstance(outcome, SotaError):
            self._on_failure(target, outcome)
            return
        capture = outcome or copy
        assert capture, "only a conditional request is answered with no body"
        capture = replace(capture, context=target.context)
        if is_remote(target.url) and not self._is_current(target, capture):
            self._manifest.note(target.document, capture)
        self._process_capture(target, capture)

    def _process_capture(self, target: Target, capture: Capture, is_rendered: bool = False) -> None:
        capture = replace(capture, context=target.context)
        if target.reached_by in ("page", "metric") and capture.snapshot in self._seen_snapshots:
            self._record_visit(
                target, "skipped", problem="It is a copy of another page of this board."
            )
            return
        self._seen_snapshots.add(capture.snapshot)
        if self._is_current(target, capture):
            self._follow_links(target, capture, self._known[target.document].links)
            self._record_visit(target, "unchanged", capture=capture, reader=self._fingerprint)
        else:
            self._parse(target, capture, can_render=not is_rendered)

    def _parse(self, target: Target, capture: Capture, can_render: bool = False) -> None:
        job = ReadJob(
            source=self.name,
            document=target.document,
            reached_by=target.reached_by,
            capture=capture,
            definition=self.source,
            registry_overlay=self._crawler.registry_overlay,
            snapshots=self._crawler.snapshots.folder,
            staging=self._crawler.staging,
            identity=self._credentials.get_identity(target.document),
            replacements=self._credentials.replacements,
            is_private=self._credentials.is_private,
        )
        self._crawler.parse(job, partial(self._on_parsed, target, capture, can_render))

    def _on_parsed(
        self, target: Target, capture: Capture, can_render: bool, read: StagedReading | SotaError
    ) -> None:
        if isinstance(read, SotaError):
            self._on_failure(target, read)
        elif (
            can_render
            and not read.results
            and should_render(read.reading, target, self._crawler.settings)
        ):
            self._seen_snapshots.discard(capture.snapshot)  # an application's pages share one shell
            callback = partial(self._on_rendered, target, capture, read)
            self._crawler.render(self._build_request(target), capture, callback)
        else:
            self._record_reading(target, capture, read, self._fingerprint)

    def _on_rendered(
        self,
        target: Target,
        page: Capture,
        read: StagedReading,
        outcome: Capture | SotaError | None,
    ) -> None:
        if isinstance(outcome, BrowserUnavailableError):
            add_install_advice(read.reading, outcome)
            # Under another fingerprint the next run tries again, though the page is unchanged.
            self._record_reading(target, page, read, f"{self._fingerprint}-unrendered")
        elif isinstance(outcome, SotaError):
            self._on_failure(target, outcome)
        elif outcome:
            self._process_capture(target, outcome, is_rendered=True)

    def _record_reading(
        self, target: Target, capture: Capture, read: StagedReading, fingerprint: str
    ) -> None:
        reading = read.reading
        reading.links, external_links = self._frontier.partition_links(
            target, capture.url, reading.links
        )
        if external_links:
            reading.skips["link to another site"] += len(external_links)
            reading.empty_because = (
                f"It lists only pages of other sites, such as {masked(external_links[0].url)}. "
                "To follow them, name those sites under `hosts` for this source in sota.toml."
            )
        if not self._offline:
            self._follow_links(target, capture, reading.links)
        self._record_visit(target, "read", capture=capture, reader=fingerprint, staged=read)

    def _follow_links(self, target: Target, capture: Capture, links: list[Link]) -> None:
        self._enqueue(self._frontier.follow(target, capture.url, links))

    def _on_failure(self, target: Target, error: SotaError) -> None:
        if self._defer_after_failure(target, error):
            return
        if isinstance(error, GoneError):
            self._record_visit(target, "gone", problem=str(error))
            return
        known = self._known.get(target.document)
        if target.reached_by == "start" or target.depth > MAX_DEPTH or (known and known.links):
            self._frontier.is_complete = False
        skipped = (
            isinstance(error, RefusedError | TokenRequiredError) and target.reached_by != "start"
        )
        self._record_visit(target, "skipped" if skipped else "failed", problem=str(error))

    def _defer_after_failure(self, target: Target, error: SotaError) -> bool:
        """Queue `target` for the next run if `error` may have passed by then."""
        if isinstance(error, DeferredError):
            is_throttled = isinstance(error, ThrottledError)
            was_sent = isinstance(error, ThrottledError) and error.was_sent
            # A quota is an expected end for a budgeted source that made progress.
            is_problem = is_throttled or not (
                isinstance(error, TimeBudgetError) or (self.source.page_budget and self._visits)
            )
        elif target.reached_by == "paper" and isinstance(error, FetchError):
            if isinstance(error, _PERMANENT_ERRORS):
                return False
            # The feed may have dropped it by the next run. One unreachable paper fails no run.
            was_sent, is_problem = True, False
        else:
            return False
        if target.failed_runs + was_sent >= MAX_FAILED_RUNS:
            return False
        if is_problem:
            self.deferral_problem = self.deferral_problem or str(error)
        self._defer(replace(target, failed_runs=target.failed_runs + 1) if was_sent else target)
        return True

    def _defer(self, target: Target) -> None:
        self._frontier.deferred.append(target)
        self._crawler.add_progress(started=-1)

    def _record_visit(self, target: Target, outcome: Any, **found: Any) -> None:
        if found.get("problem"):
            found["problem"] = abbreviate_paths(found["problem"], self._frontier.workspace_root)
        visit = Visit(
            document=target.document, outcome=outcome, reached_by=target.reached_by, **found
        )
        self._visits.append((target.depth, visit))
        self._crawler.add_progress(done=1)


def _get_parser_inputs(capture: Capture) -> tuple[object, ...]:
    """All that a scraper sees of a copy. A page's other Link relations often vary by the hour."""
    kind = (capture.media_type, capture.charset)
    context = strip_paging_state(capture.context)
    return capture.snapshot, capture.url, kind, context, capture.header_links.get("next")


def _build_depth_error(target: Target) -> FetchError:
    return FetchError(
        f"{target.document} was not fetched: it is more than {MAX_DEPTH:,} links from the start, "
        "so the paging seems endless. Ask for larger pages, or add a narrower address."
    )
