"""PDF papers. They are parsed in a worker process, where a crash fails only that document."""

import atexit
from functools import cache, partial

from sota_tracker.errors import UnreadableError
from sota_tracker.processes import WorkerDiedError, WorkerPool
from sota_tracker.records import Document, Reading
from sota_tracker.tables.parse.pdf.worker import (
    MAX_MEMORY_BYTES,
    TIMEOUT_SECONDS,
    parse_with_limits,
)
lazy from sota_tracker.scrapers.formats.papers import read_paper


def scrape_pdf(document: Document) -> Reading:
    try:
        paper = (
            _get_pool().submit(partial(parse_with_limits, document.content, document.url)).result()
        )
    except WorkerDiedError:
        raise UnreadableError(
            f"{document.url}: the PDF parser crashed, or passed its limit of {TIMEOUT_SECONDS} "
            f"seconds or {MAX_MEMORY_BYTES >> 30} GiB. Export the pages with tables as a new PDF."
        ) from None
    return read_paper(
        paper, document, "It has no table made of text. A table that is an image cannot be read."
    )


@cache
def _get_pool() -> WorkerPool:
    pool = WorkerPool(max_workers=1)
    atexit.register(pool.close)
    return pool
