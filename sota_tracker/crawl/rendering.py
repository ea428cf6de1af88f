"""Decides when a page without results is worth rendering in a browser."""

from sota_tracker.crawl.frontier import Target
from sota_tracker.fetch.messages import BrowserUnavailableError
from sota_tracker.fetch.urls import is_remote
from sota_tracker.records import Reading
from sota_tracker.records.sources import CrawlSettings


def should_render(reading: Reading, target: Target, settings: CrawlSettings) -> bool:
    """Whether to render `target`, whose plain `reading` has no claims.

    A page that the user named needs only a script. An index's page must look like an empty
    application, because most pages of a site have scripts and no results.
    """
    if not settings.browser or target.reached_by == "paper" or not is_remote(target.url):
        return False
    is_named_by_user = target.reached_by == "start"
    return reading.scripts == "shell" or (reading.scripts == "some" and is_named_by_user)


def add_install_advice(reading: Reading, error: BrowserUnavailableError) -> None:
    cause = reading.empty_because
    if reading.scripts != "shell":
        cause = f"{cause} Its scripts may draw a table."
    reading.empty_because = f"{cause} {error}"
