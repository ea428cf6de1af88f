"""The event loop of a refresh.

Threads fetch and workers read, but every decision is made here on the calling thread, so the
crawl's state needs no locks and Ctrl-C takes effect at once.
"""

import math
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from queue import Empty, SimpleQueue

from sota_tracker.crawl.parse_job import ReadJob
from sota_tracker.crawl.parser_pool import ParserPool
from sota_tracker.errors import FetchError, SotaError, StoreError
from sota_tracker.fetch.local import read_file, resolve_local_path
from sota_tracker.fetch.messages import Request, Response
from sota_tracker.fetch.rate_limit import RunLimits
from sota_tracker.fetch.snapshots import Snapshots
from sota_tracker.fetch.urls import is_remote
from sota_tracker.records.crawls import Capture, StagedReading
from sota_tracker.records.sources import CrawlSettings
from sota_tracker.registry.files import RegistryOverlay
from sota_tracker.scrapers.plugins import list_plugins
lazy from sota_tracker.fetch.browser import render_page
lazy from sota_tracker.fetch.client import HttpClient
lazy from sota_tracker.fetch.scheduler import HostScheduler

type Progress = Callable[[int, int], None]  # documents done, documents known so far
_POLL_SECONDS = 0.2


class Crawler:
    def __init__(
        self,
        snapshots: Snapshots,
        staging: Path,
        settings: CrawlSettings,
        progress: Progress,
        registry_overlay: RegistryOverlay = (),
        time_budget: float = math.inf,
    ) -> None:
        self.registry_overlay = registry_overlay
        self.snapshots = snapshots
        self.staging = staging
        self.settings = settings
        self._limits = RunLimits(time.monotonic() + time_budget)
        self._progress = progress
        self.parser_pool = ParserPool(isolate=bool(list_plugins()))
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._pending_count = 0
        self._started_count = self._done_count = 0

    def run(self) -> None:
        """Returns when nothing is left to fetch or read."""
        while self._pending_count:
            try:
                # A signal that lands on another thread is acted on only when this one wakes.
                event = self._events.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            self._pending_count -= 1
            event()

    def close(self) -> None:
        self.parser_pool.close()
        if "_scheduler" in vars(self):
            self._scheduler.close()

    def add_progress(self, *, started: int = 0, done: int = 0) -> None:
        self._started_count += started
        self._done_count += done
        self._progress(self._done_count, self._started_count)

    def schedule(self, step: Callable[[], None]) -> None:
        self._pending_count += 1
        self._events.put(step)

    def fetch(
        self, request: Request, callback: Callable[[Capture | SotaError | None], None]
    ) -> None:
        """Saves a snapshot and reports it, or None if the server says that ours is current."""
        if is_remote(request.url):
            deliver = self._register_callback(callback)
            self._scheduler.submit(
                request, lambda get: deliver(self._save_capture(request.url, get))
            )
        else:
            read = partial(read_file, resolve_local_path(request.url, Path()), request.megabytes)
            self._register_callback(callback)(self._save_capture(request.url, read))

    def render(
        self,
        request: Request,
        page: Capture,
        callback: Callable[[Capture | SotaError | None], None],
    ) -> None:
        """As `fetch`, for the document that the scripts of `page` produce."""
        deliver = self._register_callback(callback)

        def render_snapshot() -> Response:
            content = self.snapshots.load(page.snapshot)
            response = Response(url=page.url, content=content, charset=page.charset)
            return render_page(self._scheduler.client, request, response)

        self._scheduler.submit(
            request, lambda _: deliver(self._save_capture(request.url, render_snapshot))
        )

    def parse(self, job: ReadJob, callback: Callable[[StagedReading | SotaError], None]) -> None:
        size = self.snapshots.size(job.capture.snapshot) or 0
        self.parser_pool.submit(job, size, self._register_callback(callback))

    def is_paced(self, url: str) -> bool:
        return bool(self._scheduler.client.get_host(url).rate_limiter.delay)

    @cached_property
    def _scheduler(self) -> HostScheduler:
        return HostScheduler(HttpClient(self.settings, limits=self._limits))

    def _register_callback[Result](
        self, callback: Callable[[Result], None]
    ) -> Callable[[Result], None]:
        """A function that any thread may call once, to have `callback` run on the loop."""

        def deliver(result: Result) -> None:
            if isinstance(result, StoreError):  # a full disk is no one document's failure
                raise result
            callback(result)

        self._pending_count += 1
        return lambda result: self._events.put(partial(deliver, result))

    def _save_capture(self, url: str, get: Callable[[], Response]) -> Capture | SotaError | None:
        try:
            response = get()
            if not response.modified:
                return None
            return Capture(
                url=response.url,
                snapshot=self.snapshots.save(response.content),
                media_type=response.media_type,
                charset=response.charset,
                etag=response.etag,
                last_modified=response.last_modified,
                header_links=response.header_links,
            )
        except SotaError as error:
            return error
        except Exception as error:  # whatever a server provokes, the other pages go on
            return FetchError(f"{url} could not be fetched: unexpected {type(error).__name__}.")
