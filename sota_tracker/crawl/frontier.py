"""Which documents of a source to visit: its own, each once, within the run's page budget."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import orjson

from sota_tracker.crawl.retrieve import list_readable_files, locate, read_directory_context
from sota_tracker.errors import SotaError
from sota_tracker.fetch.credentials import Credentials
from sota_tracker.fetch.hosts import get_host_rules, has_token
from sota_tracker.fetch.local import find_site_index, resolve_local_path
from sota_tracker.fetch.urls import get_host, get_site, is_remote
from sota_tracker.records import Link
from sota_tracker.records.crawls import ReachedBy
from sota_tracker.records.sources import CrawlSettings, Source
from sota_tracker.records.workspace import Workspace
from sota_tracker.redaction.urls import get_document_key
from sota_tracker.scrapers.addresses import STABLE_URL

DEFAULT_PAGE_BUDGET = 200_000
MAX_DEPTH = 2_000  # links in a row from the start, as through a board's pages
_PAPER_VERSION = re.compile(r"(/html/(?:\d{4}\.\d{4,5}|[\w.-]+/\d{7}))v\d+$")


@dataclass(slots=True)
class Target:
    document: str
    url: str  # http(s) with secrets masked, or file
    reached_by: ReachedBy = "start"
    context: Mapping[str, str] = field(default_factory=dict)
    referrer: str | None = None
    depth: int = 0
    failed_runs: int = 0  # consecutive runs in which it was requested and failed


class Frontier:
    """One pass over a source, which a page budget may spread over several runs."""

    def __init__(
        self, source: Source, workspace: Workspace, settings: CrawlSettings, name: str = ""
    ) -> None:
        if not source.location:
            raise SotaError("The source needs a `location` or a `catalog` name.")
        texts = (source.location, *source.more_locations)
        self.workspace_root = workspace.root
        self.locations = [locate(text, workspace.root) for text in texts]
        self._budget = source.page_budget or DEFAULT_PAGE_BUDGET
        self.seen: set[str] = set()
        self.seen_earlier: set[str] = set()  # visited by the earlier runs of this pass
        self.deferred: list[Target] = []
        self.is_complete = True  # False once some links of this pass could not be seen
        self._read_directory_context = cache(read_directory_context)
        self._earlier_pages: dict[str, str] = {}
        self._excluded_directories = (workspace.snapshots, workspace.site, workspace.registry)
        self.credentials = Credentials(map(str, self.locations), name)
        self._urls = [
            self.credentials.mask_location(p) for p in self.locations if isinstance(p, str)
        ]
        self.sends_token = any(has_token(url, settings) for url in self._urls)
        named = [host if is_remote(host) else f"https://{host}" for host in source.hosts]
        for url in self._urls:
            named += [
                f"https://{host}" for host in get_host_rules(get_host(url), settings).links_to
            ]
        if source.release and is_remote(source.release.url):
            named.append(source.release.url)
        self._sites = set(map(get_site, (*self._urls, *named)))
        directories = [p if p.is_dir() else p.parent for p in self.locations if isinstance(p, Path)]
        self._root = Path(os.path.commonpath(directories)) if directories else None

    @property
    def location(self) -> str:
        return self.credentials.mask_location(str(self.locations[0]))

    @property
    def start_document(self) -> str:
        location = self.locations[0]
        return (
            self._get_path_key(location)
            if isinstance(location, Path)
            else get_document_key(self.location)
        )

    def begin(self, state: str | None, reader: str) -> list[Target]:
        """Where the last run stopped, or else the source's own locations."""
        self._identity = [reader, *(self.credentials.mask_location(str(p)) for p in self.locations)]
        saved = orjson.loads(state) if state else {}
        if saved.get("identity") != self._identity:
            # Their feed may no longer list these papers, so they outlive a change of parser.
            is_same_source = saved.get("identity", [])[1:] == self._identity[1:]
            backlog = [Target(**values) for values in saved["deferred"]] if is_same_source else []
            papers = (target for target in backlog if target.reached_by == "paper")
            return list(filter(self._mark_seen, (*self._list_start_targets(), *papers)))
        targets = [Target(**values) for values in saved["deferred"]]
        is_backlog = all(t.reached_by == "paper" or t.failed_runs for t in targets)
        if is_backlog and self._budget > len(self.locations):
            # A feed drops old entries, and a page that keeps failing must not stall its source.
            return list(filter(self._mark_seen, (*self._list_start_targets(), *targets)))
        self.seen = set(saved["met"])
        self.seen_earlier = self.seen - {target.document for target in targets}
        self._sites.update(saved["sites"])
        self._earlier_pages = saved["earlier_pages"]
        self.is_complete = saved["whole"]
        return targets

    def serialize_state(self) -> str | None:
        """What the next run needs to go on with this pass."""
        if not self.deferred:
            return None
        saved = {
            "identity": self._identity,
            "deferred": self.deferred,
            "met": sorted(self.seen),
            "sites": sorted(self._sites),
            "earlier_pages": self._earlier_pages,
            "whole": self.is_complete,
        }
        return orjson.dumps(saved).decode()

    def consume_budget(self) -> bool:
        """Takes one request from the run's budget, if any is left."""
        self._budget -= 1
        return self._budget >= 0

    def partition_links(
        self, parent: Target, url: str, links: list[Link]
    ) -> tuple[list[Link], list[Link]]:
        """The links that are this source's to follow, and the index entries that are not."""
        self._record_redirect(parent, url)
        own = [link for link in links if self._get_document_key(link, url)]
        entries = (link for link in links if link.kind in ("item", "paper"))
        return own, [link for link in entries if not self._get_document_key(link, url)]

    def follow(self, parent: Target, url: str, links: list[Link]) -> list[Target]:
        """The new targets among the links of `parent`, which was found at `url`."""
        self._record_redirect(parent, url)
        targets = []
        for link in links:
            document = self._get_document_key(link, url)
            if document is None:
                continue
            if link.kind == "page":
                self.record_first_page(document, parent.document)
            target = Target(document, link.url, link.kind, link.context, url, parent.depth + 1)
            if self._mark_seen(target):
                targets.append(target)
        return targets

    def record_first_page(self, document: str, earlier: str) -> None:
        first = self.get_first_page(earlier)
        if first and first != document:
            self._earlier_pages.setdefault(document, first)

    def get_first_page(self, document: str) -> str:
        while document in self._earlier_pages:
            document = self._earlier_pages[document]
        return document

    def _record_redirect(self, target: Target, url: str) -> None:
        if target.reached_by == "start" and is_remote(url):
            self._sites.add(get_site(url))

    def _list_start_targets(self) -> Iterator[Target]:
        yield from (Target(get_document_key(url), url) for url in self._urls)
        for location in self.locations:
            if not isinstance(location, Path):
                continue
            if not location.is_dir():
                yield self._build_file_target(location, "start")
            elif index := find_site_index(location):
                yield self._build_file_target(index, "start")
            else:
                yield from (
                    self._build_file_target(f, "item")
                    for f in list_readable_files(location, self._excluded_directories)
                )

    def _build_file_target(self, path: Path, reached_by: ReachedBy) -> Target:
        return Target(
            self._get_path_key(path),
            path.as_uri(),
            reached_by,
            self._read_directory_context(path.parent),
        )

    def _get_path_key(self, path: Path) -> str:
        relative = path.relative_to(self._root or "").as_posix()
        return os.fsencode(relative).decode(errors="backslashreplace")

    def _get_document_key(self, link: Link, referrer: str) -> str | None:
        """The key of a link's document, or None if it is not this source's to follow."""
        if is_remote(link.url) and get_host(link.url):
            key = get_document_key(self.credentials.mask_link(link.url))
            if link.kind == "paper":
                return _PAPER_VERSION.sub(r"\1", key)
            if get_site(link.url) in self._sites:
                stable_url = link.context.get(STABLE_URL)
                return (
                    get_document_key(self.credentials.mask_link(stable_url)) if stable_url else key
                )
        elif self._root and link.url.startswith("file:") and not is_remote(referrer):
            path = resolve_local_path(link.url, self._root)
            if path.is_relative_to(self._root) and not path.is_dir():
                return self._get_path_key(path)
        return None

    def _mark_seen(self, target: Target) -> bool:
        new = target.document not in self.seen
        self.seen.add(target.document)
        return new
