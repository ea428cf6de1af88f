"""Sites that publish a page for each board."""

from collections.abc import Callable

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.sites.own_site import scrape_own_site
from sota_tracker.scrapers.sites.sota2_html import scrape_sota2_html
from sota_tracker.scrapers.sites.sota2_markdown import scrape_sota2_markdown


def scrape_sota2(document: Document) -> Reading | None:
    return scrape_sota2_markdown(document) or scrape_sota2_html(document)


BOARD_SCRAPERS: dict[str, Callable[[Document], Reading | None]] = {
    "sota-tracker": scrape_own_site,
    "sota2": scrape_sota2,
}
