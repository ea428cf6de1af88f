"""What a crawl hands to the store, and what the store remembers for the next crawl."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from sota_tracker.records.reading import Link, Reading

# Starts the skip reason of a file in an archive that gave nothing.
BARREN_FILE = "file without results"
# Why a file in a folder source is not read.
OWN_EXPORT = "It is an export of sota-tracker. To read it, add the file itself as a source."

type ReachedBy = Literal["start", "page", "metric", "item", "paper"]
type ChangeKind = Literal[
    "new_best", "replaced", "rescaled", "added", "revised", "withdrawn", "renamed"
]


@dataclass(slots=True, kw_only=True)
class Capture:
    """One retrieved copy of a document: enough to scrape it again or to ask whether it changed."""

    url: str  # after redirects
    snapshot: str  # SHA-256 of the bytes
    media_type: str = ""
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    header_links: Mapping[str, str] = field(default_factory=dict)
    context: Mapping[str, str] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class KnownDocument:
    """A document as the last run left it."""

    capture: Capture
    links: list[Link]
    reader: str  # fingerprint of the code and definition that read it
    settled: bool  # False while held: scrape it again even if the bytes are the same
    reached_by: ReachedBy = "start"
    first_page: str = ""


@dataclass(slots=True, kw_only=True)
class StagedReading:
    """A reading whose claims were written to a file for bulk loading."""

    reading: Reading  # with `claims` emptied
    file: Path
    results: int
    measures: dict[str, str] = field(default_factory=dict)  # column id: Measure as JSON
    is_truncated: bool = False  # the document ends within a table


@dataclass(slots=True, kw_only=True)
class Visit:
    """What became of one document in this run.

    `gone` is a 404 or a missing file, `failed` a retrieval that may work another time, and
    `skipped` a document that may not be fetched or cannot be read. One that was not tried has no
    visit. The store decides, from what the document held before, whether any of these is trouble.
    """

    document: str  # its URL, or its path within a local source: the same on every machine
    outcome: Literal["read", "unchanged", "gone", "failed", "skipped"]
    reached_by: ReachedBy = "start"
    first_page: str = ""  # the document where its chain of `page` links began; empty for itself
    capture: Capture | None = None
    reader: str = ""
    staged: StagedReading | None = None
    problem: str | None = None


@dataclass(slots=True, kw_only=True)
class Crawl:
    """One source's part of a run."""

    source: str
    location: str
    title: str | None = None
    credit: str | None = None
    licence: str | None = None
    authenticated: bool = False  # its requests carry a token
    visits: list[Visit] = field(default_factory=list)
    complete: bool = True  # every link was tried in this run, so a document not met has dropped out
    met_earlier: frozenset[str] = frozenset()  # by earlier runs of a pass that took several
    offline: bool = False  # read from snapshots, which says nothing of the source's health
    resume_state: str | None = None  # opaque to the store; handed back on the next run
    update_days: int | None = None  # see `Expectations`
    frozen_since: date | None = None


@dataclass(frozen=True, slots=True)
class Problem:
    """A document that needs attention. An `archived` one is reported once and fails nothing."""

    document: str
    state: Literal["held", "failed", "archived"]
    message: str  # the cause, what became of the data, and the remedy


@dataclass(slots=True, kw_only=True)
class SourceReport:
    """What a run did to one source."""

    source: str
    results: int = 0  # current, after the run
    read: int = 0  # documents
    unchanged: int = 0
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)
    changes: Counter[str] = field(default_factory=Counter)  # by kind

    @property
    def ok(self) -> bool:
        return all(problem.state == "archived" for problem in self.problems)


@dataclass(slots=True, kw_only=True)
class RunReport:
    run_id: int
    sources: list[SourceReport]
    unmatched_corrections: list[str] = field(default_factory=list)  # they applied until this run

    @property
    def ok(self) -> bool:
        return all(source.ok for source in self.sources) and not self.unmatched_corrections

    @property
    def changes(self) -> Counter[str]:
        return sum((source.changes for source in self.sources), Counter())
