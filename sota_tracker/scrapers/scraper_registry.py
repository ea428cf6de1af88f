"""Every scraper by name: other packages', those for one site or feed, and those for a format."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint

from sota_tracker.errors import SotaError
from sota_tracker.records import Document, Reading
from sota_tracker.scrapers import feeds
from sota_tracker.scrapers.formats import datafiles, delimited, latex, pdf, webpages, workbooks
from sota_tracker.scrapers.harnesses import HARNESS_SCRAPERS
from sota_tracker.scrapers.indexes import INDEX_SCRAPERS
from sota_tracker.scrapers.model_catalogs import scrape_model_catalog
from sota_tracker.scrapers.plugins import list_plugins
from sota_tracker.scrapers.sites import BOARD_SCRAPERS

type Scraper = Callable[[Document], Reading | None]

FORMAT_SCRAPERS: dict[str, Callable[[Document], Reading]] = {
    "html": webpages.read_html,
    "markdown": webpages.read_markdown,
    "delimited": delimited.scrape_delimited,
    "xlsx": workbooks.scrape_workbook,
    "json": datafiles.scrape_json,
    "yaml": datafiles.scrape_yaml,
    "parquet": datafiles.scrape_parquet,
    "pdf": pdf.scrape_pdf,
    "latex": latex.scrape_latex,
}
SITE_SCRAPERS: dict[str, Scraper] = (
    HARNESS_SCRAPERS | feeds.FEED_SCRAPERS | BOARD_SCRAPERS | INDEX_SCRAPERS
)
SITE_SCRAPERS["model-catalog"] = scrape_model_catalog
# These can read a very large document without holding all of it parsed.
STREAMING_SCRAPERS = {name: SITE_SCRAPERS[name] for name in feeds.STREAMING_SCRAPERS}


@cache
def load_installed_scrapers() -> dict[str, Scraper]:
    """Other packages' scrapers. They are tried first, so that they can replace ours."""
    return {point.name: _load(point) for point in list_plugins()}


def require_scraper(name: str) -> None:
    known = sorted(
        {*load_installed_scrapers(), *SITE_SCRAPERS, *feeds.ARCHIVE_SCRAPERS, *FORMAT_SCRAPERS}
    )
    if name not in known:
        raise SotaError(f'There is no scraper called "{name}". Choose one of: {", ".join(known)}.')


def _load(point: EntryPoint) -> Scraper:
    try:
        scraper: Scraper = point.load()
    except Exception as error:
        raise SotaError(
            f'The scraper "{point.name}" ({point.value}) cannot be loaded: {error}. '
            "Repair or uninstall its package."
        ) from error
    return scraper
