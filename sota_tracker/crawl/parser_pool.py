"""Runs parse jobs: in this process while they are small, and then in the worker pool."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from sota_tracker.crawl.parse_job import ReadJob, run
from sota_tracker.errors import SotaError
from sota_tracker.processes import WorkerPool
from sota_tracker.records.crawls import StagedReading

IN_PROCESS_BYTES = 2 << 20  # less than this is parsed sooner than workers start
MAX_WORKERS = 8
_LONG_CRAWL_DOCUMENTS = 300

type Callback = Callable[[StagedReading | SotaError], None]


class ParserPool:
    def __init__(self, *, isolate: bool) -> None:
        """`isolate` keeps even small jobs out of this process, for code that might crash it."""
        self._in_process_budget = -1 if isolate else IN_PROCESS_BYTES
        # A first death may be no fault of the document's, as when memory runs short.
        self._pool = WorkerPool(MAX_WORKERS, max_attempts=2)

    def expect(self, document_count: int) -> None:
        """Sends a long crawl to the workers from its first page, so that they start early."""
        if document_count > _LONG_CRAWL_DOCUMENTS:
            self._in_process_budget = -1

    def submit(self, job: ReadJob, size: int, callback: Callback) -> None:
        """Calls `callback` with the outcome, now or later and from any thread."""
        self._in_process_budget -= size
        if self._in_process_budget >= 0:
            callback(run(job))
        else:
            self._pool.submit(partial(run, job)).add_done_callback(partial(_report, job, callback))

    def close(self) -> None:
        self._pool.close()


def _report(job: ReadJob, callback: Callback, future: Future[StagedReading | SotaError]) -> None:
    if future.cancelled():
        return
    if future.exception() is None:
        callback(future.result())
        return
    callback(
        SotaError(
            f"The worker reading {job.capture.url} died twice. It may have run out of memory or "
            "time, or its scraper crashed. Try `sota extract` on it."
        )
    )
