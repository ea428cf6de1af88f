"""An index of a source's releases, as its `release` pin describes it."""

import re
from urllib.parse import quote, urljoin

from sota_tracker.records import Document, Link, Reading
from sota_tracker.scrapers.addresses import KEEP_WHEN_UNLINKED, RELEASE_VERSION, STABLE_URL

RELEASE_INDEX = "release-index"


def scrape_release_index(document: Document) -> Reading | None:
    """Link to the newest release. None if `document` is a release itself, or names none."""
    index = document.definition.release
    if index is None or RELEASE_VERSION in document.context:
        return None
    group = min(index.pattern.groups, 1)
    versions = [match[group] for match in index.pattern.finditer(document.text) if match[group]]
    if not versions:
        return None
    version = max(versions, key=_get_sort_key)

    def build_url(name: str) -> str:
        return urljoin(document.url, index.url.replace("{version}", quote(name, safe="")))

    identity = (
        {KEEP_WHEN_UNLINKED: ""} if index.keep_previous else {STABLE_URL: build_url("latest")}
    )
    link = Link(build_url(version), "item", {RELEASE_VERSION: version, **identity})
    return Reading(links=[link], scraper=RELEASE_INDEX)


def _get_sort_key(version: str) -> tuple[list[int], bool]:
    """Compare numerically, and put "1.2" after its pre-release "1.2-rc1"."""
    number, *suffix = re.split(r"(?<=\d)[-_.]?(?=[A-Za-z])", version, maxsplit=1)
    return [int(digits) for digits in re.findall(r"\d{1,18}", number)], not suffix
