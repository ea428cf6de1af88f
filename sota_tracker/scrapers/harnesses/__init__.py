"""Scrapers for the files that evaluation harnesses and experiment trackers write."""

from collections.abc import Callable

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.harnesses.inspect_log import scrape_inspect_log
from sota_tracker.scrapers.harnesses.lighteval import scrape_lighteval
from sota_tracker.scrapers.harnesses.opencompass import scrape_opencompass
from sota_tracker.scrapers.harnesses.run_export import scrape_run_export
from sota_tracker.scrapers.harnesses.vlmevalkit import scrape_vlmevalkit

HARNESS_SCRAPERS: dict[str, Callable[[Document], Reading | None]] = {
    "inspect": scrape_inspect_log,
    "lighteval": scrape_lighteval,
    "opencompass": scrape_opencompass,
    "vlmevalkit": scrape_vlmevalkit,
    "run-export": scrape_run_export,
}
