"""Decides which links of a document count, and when paging has stopped bringing anything new.

Each link to a next page carries, in its context, the state of the page before. That is stored
with the link, so a later run or an offline run reaches the same decision.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from sota_tracker.records import Claim, Document, Link, Reading
from sota_tracker.records.crawls import ReachedBy

SAMPLED_CLAIMS = 40
MAX_EMPTY_PAGES = 10  # in a row
_SAMPLE, _EMPTY_PAGES, _INDEX = _STATE_KEYS = (
    "previous_sample",
    "previous_empty",
    "previous_index",
)
_SITE_INDEXES = ("llms-txt", "sitemap")

Context = Mapping[str, str]


def strip_paging_state(context: Context) -> Context:
    """The part of a link's context that is for the scraper."""
    return {key: text for key, text in context.items() if key not in _STATE_KEYS}


def hash_page_start(first: list[Claim], reading: Reading) -> str:
    """A digest of how a page begins, or "" if it lists nothing."""
    members = [link.url for link in reading.links if link.kind in ("item", "paper")]
    rows = [
        (c.measure.dataset, c.measure.metric, c.entrant.method_text, c.value_text, c.config)
        for c in first
    ]
    return (
        hashlib.sha256(ascii((rows, members)).encode()).hexdigest()[:16] if rows or members else ""
    )


def repeats_previous(sample: str, paging_state: Context) -> bool:
    return bool(sample) and sample == paging_state.get(_SAMPLE)


def select_links(
    reading: Reading, document: Document, reached_by: ReachedBy, sample: str, paging_state: Context
) -> list[Link]:
    """A board leads only to more of itself, and a feed is read only where the user asked for it."""
    is_index = reading.scraper in _SITE_INDEXES
    # A link to a deleted page of a board may end at the site's index.
    is_redirect_to_index = (
        is_index and reached_by in ("page", "metric") and _INDEX not in paging_state
    )
    if is_redirect_to_index or reached_by == "paper":
        return []
    links = [link for link in reading.links if (reached_by, link.kind) != ("item", "paper")]
    next_url = document.header_links.get("next")
    if next_url and all(link.kind != "page" for link in links):
        links.append(Link(next_url, "page", document.context))
    # Rows that a filter dropped show that the pages go on.
    empty_pages = 0 if sample or reading.skips else int(paging_state.get(_EMPTY_PAGES, 0)) + 1
    next_state = {_SAMPLE: sample, _EMPTY_PAGES: str(empty_pages)} | (
        {_INDEX: ""} if is_index else {}
    )
    return [
        replace(link, context={**link.context, **next_state}) if link.kind == "page" else link
        for link in links
        if link.kind != "page" or empty_pages < MAX_EMPTY_PAGES
    ]
