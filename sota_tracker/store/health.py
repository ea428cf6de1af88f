"""Decides, without I/O, the state that a run leaves each document in."""

from dataclasses import dataclass, replace
from datetime import datetime

from sota_tracker.records.crawls import OWN_EXPORT, Crawl, Problem, SourceReport, Visit
from sota_tracker.store.documents import NIGHTS_BEFORE_ARCHIVING, DocumentState

_RETRIEVED = ("read", "unchanged")


@dataclass(slots=True)
class Case:
    """One document in one run."""

    crawl: Crawl
    before: DocumentState
    is_new: bool
    visit: Visit | None
    objection: str | None = None  # the guard's reason not to take what the visit found
    taken: bool = False  # its stored results give way to the visit's, of which there may be none

    @property
    def missing(self) -> bool:
        if self.visit:
            return self.visit.outcome == "gone"
        looked = self.crawl.complete and not self.crawl.offline
        return looked and self.before.document not in self.crawl.met_earlier

    @property
    def is_lapsed_paper(self) -> bool:
        """A paper that leaves a rolling feed, or cannot be had tonight, still says what it said."""
        if self.visit:
            return self.visit.reached_by == "paper" and self.visit.outcome not in _RETRIEVED
        return self.before.reached_by == "paper"

    @property
    def first_page(self) -> str:
        stated = self.visit.first_page if self.visit else self.before.first_page
        return stated or self.before.document

    @property
    def is_reread(self) -> bool:
        capture = self.visit.capture if self.visit and self.visit.staged else None
        return capture is not None and capture.snapshot == self.before.accepted_snapshot

    @property
    def has_new_reader(self) -> bool:
        if not (self.visit and self.visit.staged and self.before.result_count):
            return False
        return self.visit.reader != self.before.accepted_reader

    @property
    def is_own_export(self) -> bool:
        return bool(
            self.visit
            and self.visit.staged
            and self.visit.staged.reading.empty_because == OWN_EXPORT
        )

    def is_expired_file(self, now: datetime) -> bool:
        """Whether it is a local file that has been missing for long enough to be withdrawn.

        Unlike a page that went offline, a deleted file was never there for others to cite.
        """
        since, url = self.before.missing_since, self.before.url or ""
        return bool(
            self.missing and url.startswith("file:") and since and _is_archive_due(since, now)
        )

    @property
    def emptied(self) -> bool:
        """It had results, and there is no reading of it to compare them with."""
        unreadable = self.visit is not None and self.visit.outcome == "skipped"
        return (
            self.before.result_count > 0
            and (self.missing or unreadable)
            and not self.is_lapsed_paper
        )


def build_cases(crawl: Crawl, states: dict[str, DocumentState], now: datetime) -> list[Case]:
    visits = {visit.document: visit for visit in crawl.visits}
    cases = [Case(crawl, state, False, visits.get(name)) for name, state in states.items()]
    return cases + [
        Case(crawl, DocumentState(crawl.source, name, now), True, visit)
        for name, visit in visits.items()
        if name not in states
    ]


def compute_next_state(case: Case, now: datetime, *, unreachable: bool) -> DocumentState | None:
    """None for a document that is no longer worth remembering."""
    visit = case.visit
    state = case.before.visited(visit) if visit else case.before
    if visit and visit.staged and case.taken:
        return _mark_read(case, state.accepting(visit), now)
    if case.taken:
        blank = DocumentState(state.source, state.document, state.first_seen)
        blank = replace(blank, reached_by=state.reached_by, problem=_get_cause(case))
        if case.is_expired_file(now) or state.state == "archived":
            return replace(blank, state="archived")
        return blank if visit else None
    if visit and case.missing and state.state == "archived" and not state.result_count:
        return state
    if case.is_lapsed_paper:
        return (
            state
            if state.accepted_snapshot or not visit
            else replace(state, problem=_get_cause(case))
        )
    if case.missing and state.result_count:
        return _mark_missing(state, _get_cause(case), now)
    if not visit:
        if case.missing:
            return None
        cut_off = unreachable and state.result_count
        return replace(state, stale_since=state.stale_since or now) if cut_off else state
    if visit.outcome == "unchanged":
        return _mark_unchanged(case, state, now)
    return _mark_unread(case, state, now)


def add_to_report(report: SourceReport, case: Case, after: DocumentState | None) -> None:
    if after is None:
        return
    report.results += after.result_count
    if not case.visit and (case.is_lapsed_paper or not case.missing):
        return
    if after.state == "skipped" or case.is_lapsed_paper:
        report.skipped += 1
    elif after.state == "ok":
        report.read += case.taken
        report.unchanged += not case.taken
    elif after.state != "archived" or case.before.state != "archived":
        report.problems.append(Problem(after.document, after.state, _format_problem(after)))


def _mark_read(case: Case, state: DocumentState, now: datetime) -> DocumentState:
    assert case.visit and case.visit.staged
    reading = case.visit.staged.reading
    is_quiet_feed = state.reached_by == "start" and not reading.empty_because
    if state.result_count or reading.links or reading.models or is_quiet_feed:
        return _mark_healthy(case, state, now)
    cause = reading.empty_because or "it has no results"
    state = replace(state, problem=cause, stale_since=None, missing_since=None)
    if state.reached_by == "start" and not case.before.result_count:
        return replace(state, state="failed", accepted_snapshot=None)
    return replace(state, state="skipped")


def _mark_unchanged(case: Case, state: DocumentState, now: datetime) -> DocumentState:
    if case.visit and case.visit.capture and case.visit.capture.snapshot != state.accepted_snapshot:
        return state
    if state.result_count or state.links not in (None, "[]") or state.reached_by == "start":
        return _mark_healthy(case, state, now)
    return replace(state, state="skipped", missing_since=None)


def _mark_healthy(case: Case, state: DocumentState, now: datetime) -> DocumentState:
    if not case.crawl.offline:
        return replace(
            state, state="ok", problem=None, last_success=now, stale_since=None, missing_since=None
        )
    # A snapshot says nothing of the site, but taking it does end a hold on that very reading.
    if state.missing_since or (state.state == "failed" and case.before.result_count):
        return state
    read_at = state.stale_since or state.last_success or now
    return replace(state, state="ok", problem=None, stale_since=None, last_success=read_at)


def _mark_missing(state: DocumentState, cause: str, now: datetime) -> DocumentState:
    since = state.missing_since or now
    return replace(
        state,
        state="archived" if _is_archive_due(since, now) else "held",
        problem=cause,
        missing_since=since,
        stale_since=state.stale_since or now,
    )


def _mark_unread(case: Case, state: DocumentState, now: datetime) -> DocumentState:
    failed = case.visit is not None and case.visit.outcome == "failed"
    state = replace(state, problem=_get_cause(case))
    if state.result_count:
        if failed and state.state == "archived":
            return state
        return replace(
            state,
            state="failed" if failed else "held",
            stale_since=state.stale_since or now,
            missing_since=state.missing_since if failed else None,
        )
    since = state.missing_since or now
    led_to_results = state.links not in (None, "[]")
    if case.missing and led_to_results:
        is_failure = not _is_archive_due(since, now)
    else:
        is_failure = state.reached_by == "start" or (failed and not _is_archive_due(since, now))
    return replace(state, state="failed" if is_failure else "skipped", missing_since=since)


def _is_archive_due(since: datetime, now: datetime) -> bool:
    return (now.date() - since.date()).days >= NIGHTS_BEFORE_ARCHIVING


def _get_cause(case: Case) -> str:
    if not case.visit:
        return "it is no longer linked from its index"
    return case.visit.problem or case.objection or f"the document is {case.visit.outcome}"


def _format_problem(state: DocumentState) -> str:
    cause = (state.problem or "").rstrip(".") + "."
    if not state.result_count:
        withdrawn = f" After {NIGHTS_BEFORE_ARCHIVING} nights its results were withdrawn."
        return cause + withdrawn * (state.state == "archived")
    read_on = f" from {state.last_success:%Y-%m-%d}" if state.last_success else ""
    kept = f"{cause} Kept the {state.result_count:,} results{read_on}."
    if state.state == "archived":
        return (
            f"{kept} After {NIGHTS_BEFORE_ARCHIVING} nights it is archived and fails no more runs. "
            f"To withdraw its results, run `sota accept {state.source}`."
        )
    if state.state == "held":
        return f"{kept} If the change is real, run `sota accept {state.source}`."
    return f"{kept} It will be tried again on the next run."
