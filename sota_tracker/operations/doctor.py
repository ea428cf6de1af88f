"""Checks sources on a small sample of their documents. Stores nothing."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sota_tracker.crawl.document_reader import RemoteReader
from sota_tracker.crawl.expectations import BoardLabels, describe_unmet_expectations
from sota_tracker.crawl.frontier import Frontier, Target
from sota_tracker.crawl.retrieve import build_document
from sota_tracker.crawl.source_names import require_known
from sota_tracker.errors import FetchError, SotaError
from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.hosts import Host
from sota_tracker.fetch.local import read_file, resolve_local_path
from sota_tracker.fetch.messages import (
    DeferredError,
    DisallowedError,
    GoneError,
    TokenRequiredError,
    TooLargeError,
    UnauthorizedError,
)
from sota_tracker.fetch.robots import is_robots_exempt
from sota_tracker.fetch.urls import is_remote
from sota_tracker.records import Document, Reading
from sota_tracker.records.settings import Settings
from sota_tracker.records.sources import Source
from sota_tracker.records.workspace import Workspace
from sota_tracker.redaction.paths import abbreviate_paths
from sota_tracker.redaction.urls import has_credentials
from sota_tracker.registry.files import read_overlay
from sota_tracker.registry.registry import Registry, build_registry
from sota_tracker.scrapers.catalog import load_catalog, resolve_source
from sota_tracker.scrapers.definitions import get_size_limit
from sota_tracker.scrapers.dispatch import scrape

MAX_SAMPLE_LINKS = 8  # documents beyond a source's own locations
MAX_SAMPLE_FILES = 20
MAX_SAMPLE_MEGABYTES = 48
_MAX_THREADS = 8
_BYTES_PER_SECOND = 5_000_000  # assumed, for the estimate


@dataclass(slots=True, kw_only=True)
class Diagnosis:
    """A row of `sota doctor`. A check that could not be made is "unknown"."""

    source: str
    status: Literal["ok", "warning", "failed"] = "ok"
    reachable: Literal["yes", "no", "throttled", "unknown"] = "unknown"
    robots: Literal["allowed", "disallowed", "exempt", "local", "unknown"] = "unknown"
    credentials: Literal["none needed", "accepted", "rejected", "missing", "not set", "unknown"] = (
        "unknown"
    )
    shape: Literal["ok", "unexpected", "unknown"] = "unknown"
    sampled_documents: int = 0
    sampled_results: int = 0
    estimated_documents: int | None = None
    first_crawl_seconds: int | None = None
    first_crawl_runs: int | None = None  # more than 1 under a page budget
    is_lower_bound: bool = False  # an index has further pages, so the estimates are too low
    problems: list[str] = field(default_factory=list)


def diagnose_sources(
    workspace: Workspace, names: Sequence[str], *, whole_catalog: bool
) -> list[Diagnosis]:
    """`names` are sources of the workspace, or else catalog entries. Default: every source."""
    has_workspace = workspace.settings_file.is_file()
    if not (names or whole_catalog or has_workspace):
        raise SotaError(
            f"{workspace.root} is not a workspace. Name catalog entries, or give --catalog."
        )
    settings = workspace.settings() if has_workspace else Settings()
    entries = {name: Source(catalog=name) for name in load_catalog()}
    known = entries if whole_catalog else entries | settings.sources
    require_known(names, known)
    selected = dict.fromkeys(names or (entries if whole_catalog else settings.sources))
    client, registry = HttpClient(settings.crawl), build_registry(read_overlay(workspace.registry))
    with ThreadPoolExecutor(_MAX_THREADS) as pool:
        try:
            samplers = (_Sampler(name, client, registry) for name in selected)
            return list(pool.map(lambda s: s.diagnose(known[s.name], workspace), samplers))
        finally:
            client.limits.stop_event.set()  # so that Ctrl-C waits for no rate limit


class _Sampler:
    """Reads a source's locations, and descends through its indexes until it finds results."""

    def __init__(self, name: str, client: HttpClient, registry: Registry) -> None:
        self.name = name
        self._client = client
        self._registry = registry
        self._diagnosis = Diagnosis(source=name)
        self._boards: set[BoardLabels] = set()
        self._claim_count = 0  # unlike `sampled_results`, without model facts
        self._hosts: set[Host] = set()
        self._remaining_links = MAX_SAMPLE_LINKS
        self._is_whole_source = True
        self._empty_reason: str | None = None
        self._document_count = self._seconds = 0.0  # estimates for the whole source

    def diagnose(self, source: Source, workspace: Workspace) -> Diagnosis:
        self._workspace_root = workspace.root
        try:
            self._source = resolve_source(source)
            self._frontier = Frontier(self._source, workspace, self._client.settings, self.name)
            starts = self._frontier.begin(None, "")
        except SotaError as error:
            self._report("failed", str(error))
            return self._diagnosis
        self._is_whole_source = len(starts) <= MAX_SAMPLE_FILES
        for target in starts[:MAX_SAMPLE_FILES]:
            self._sample(target, max(1, len(starts) / MAX_SAMPLE_FILES))
        self._check_credentials()
        self._check_shape()
        self._estimate_crawl()
        return self._diagnosis

    def _sample(self, target: Target, weight: float) -> None:
        """`weight` is the number of documents that `target` stands for."""
        try:
            document, reading = self._read(target)
            measures = [claim.measure for claim in reading.claims]
        except SotaError as error:
            self._record_error(target, error)
            self._add_to_estimate(target, weight, 0)
            return
        self._diagnosis.sampled_documents += 1
        self._diagnosis.sampled_results += len(measures) + len(reading.models)
        self._claim_count += len(measures)
        self._boards |= {(m.dataset, m.split or "", m.metric) for m in measures}
        self._empty_reason = reading.empty_because or self._empty_reason
        self._add_to_estimate(target, weight, len(document.content))
        if target.reached_by != "paper":
            self._descend(self._frontier.follow(target, document.url, reading.links), weight)

    def _descend(self, children: list[Target], weight: float) -> None:
        items = [child for child in children if child.reached_by != "page"]
        self._diagnosis.is_lower_bound |= len(items) < len(children)
        results_before, sampled_count = self._diagnosis.sampled_results, 0
        document_count, seconds = self._document_count, self._seconds
        for item in items:
            if not self._remaining_links or self._diagnosis.sampled_results > results_before:
                break
            self._remaining_links -= 1
            sampled_count += 1
            self._sample(item, weight)
        self._is_whole_source &= sampled_count == len(children)
        if sampled_count:  # the other items are taken to resemble the sampled ones
            factor = len(items) / sampled_count
            self._document_count = document_count + (self._document_count - document_count) * factor
            self._seconds = seconds + (self._seconds - seconds) * factor
        elif items:
            self._add_to_estimate(items[0], weight * len(items), 0)

    def _read(self, target: Target) -> tuple[Document, Reading]:
        if not is_remote(target.url):
            response = read_file(
                resolve_local_path(target.url, Path()), get_size_limit(self._source)
            )
            self._record_access("local")
            document = build_document(
                response, response.content, self._source, target.context, self._registry
            )
            return document, scrape(document)
        host = self._client.get_host(target.url)
        self._hosts.add(host)
        reader = RemoteReader(
            self._client,
            self._source,
            self._registry,
            self._frontier.credentials,
            MAX_SAMPLE_MEGABYTES,
        )
        result = reader.read(target)
        self._record_access("exempt" if is_robots_exempt(target.url, host) else "allowed")
        return result

    def _record_access(self, robots: Literal["allowed", "exempt", "local"]) -> None:
        if self._diagnosis.reachable == "unknown":
            self._diagnosis.reachable = "yes"
        if self._diagnosis.robots == "unknown":
            self._diagnosis.robots = robots

    def _record_error(self, target: Target, error: SotaError) -> None:
        diagnosis = self._diagnosis
        is_sample_limit = (
            isinstance(error, TooLargeError) and get_size_limit(self._source) > MAX_SAMPLE_MEGABYTES
        )
        if not isinstance(error, FetchError):  # it was fetched, and cannot be parsed
            self._record_access("allowed" if is_remote(target.url) else "local")
            self._empty_reason = str(error)
            if target.reached_by == "start":
                diagnosis.shape = "unexpected"
                self._report("failed", str(error))
            return
        self._is_whole_source = False
        if is_sample_limit:
            self._record_access("allowed")
            self._remaining_links = 0
            self._report(
                "warning",
                f"{target.document} was not sampled: it exceeds {MAX_SAMPLE_MEGABYTES} MiB.",
            )
            return
        # A crawl skips such a document too, unless it is the source's own location.
        is_skippable = isinstance(error, GoneError | DisallowedError | TokenRequiredError)
        if is_skippable and target.reached_by != "start":
            self._empty_reason = str(error)
            return
        if isinstance(error, DisallowedError):
            diagnosis.robots = "disallowed"
        elif isinstance(error, UnauthorizedError):
            self._record_access("allowed")
            has_token = self._client.get_host(target.url).token_variable
            diagnosis.credentials = (
                "rejected" if has_token or self._has_url_credentials else "missing"
            )
        else:
            diagnosis.reachable = "throttled" if isinstance(error, DeferredError) else "no"
        self._remaining_links = 0
        self._report("failed", str(error))

    @property
    def _has_url_credentials(self) -> bool:
        return any(has_credentials(url) for url in self._frontier.locations if isinstance(url, str))

    def _check_credentials(self) -> None:
        diagnosis = self._diagnosis
        if diagnosis.credentials != "unknown" or diagnosis.reachable != "yes":
            return
        if rejecting := [host for host in self._hosts if host.token_accepted is False]:
            diagnosis.credentials = "rejected"
            host = rejecting[0]
            self._report(
                "warning", f"{host.name} rejected ${host.token_variable}. Renew or unset it."
            )
        elif self._has_url_credentials or any(h.token_accepted for h in self._hosts):
            diagnosis.credentials = "accepted"
        else:
            takes_token = any(host.rules.token_variables for host in self._hosts)
            diagnosis.credentials = "not set" if takes_token else "none needed"

    def _check_shape(self) -> None:
        diagnosis, expect = self._diagnosis, self._source.expect
        if diagnosis.status == "failed" or (diagnosis.problems and not diagnosis.sampled_results):
            return
        problem = None
        if not diagnosis.sampled_results:
            cause = self._empty_reason or ""
            problem = f"The sample has no results. {cause[:1].upper()}{cause[1:]}"
        elif self._is_whole_source:
            problem = describe_unmet_expectations(expect, self._boards, self._claim_count)
        # Many pages of an index have no results, and a feed of papers may be empty for a day.
        is_conclusive = self._is_whole_source and (self._empty_reason or diagnosis.sampled_results)
        if problem:
            self._report("failed" if is_conclusive else "warning", problem.strip())
        diagnosis.shape = "ok" if not problem else "unexpected" if is_conclusive else "unknown"

    def _add_to_estimate(self, target: Target, weight: float, byte_count: int) -> None:
        self._document_count += weight
        if is_remote(target.url):
            delay = self._client.get_host(target.url).rate_limiter.delay
            self._seconds += weight * max(delay, byte_count / _BYTES_PER_SECOND)

    def _estimate_crawl(self) -> None:
        diagnosis = self._diagnosis
        if diagnosis.sampled_documents:
            diagnosis.estimated_documents = document_count = round(self._document_count)
            diagnosis.first_crawl_seconds = math.ceil(self._seconds)
            diagnosis.first_crawl_runs = math.ceil(
                document_count / (self._source.page_budget or document_count)
            )

    def _report(self, status: Literal["warning", "failed"], problem: str) -> None:
        self._diagnosis.problems.append(abbreviate_paths(problem, self._workspace_root))
        if self._diagnosis.status != "failed":
            self._diagnosis.status = status
