"""Shows a crawl's progress: a bar on a terminal, and an occasional plain line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich import progress
lazy from rich.console import Console

from sota_tracker.cli.output import note

Progress = Callable[[int, int], None]
SECONDS_BETWEEN_LINES = 30


@contextmanager
def show_crawl_progress(*, quiet: bool) -> Iterator[Progress]:
    if quiet:
        yield lambda done, known: None
    elif sys.stderr.isatty():
        with _show_progress_bar() as advance:
            yield advance
    else:
        yield _build_line_reporter()


def _build_line_reporter() -> Progress:
    last_line = time.monotonic()

    def advance(done: int, known: int) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            note(f"{done:,} of {known:,} documents")

    return advance


@contextmanager
def _show_progress_bar() -> Iterator[Progress]:
    with progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Crawling", total=None)
        yield lambda done, known: bar.update(
            task, completed=done, total=known, description="Crawling" if done < known else "Storing"
        )
