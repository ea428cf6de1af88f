"""A repository's files, from the Hugging Face Hub's `tree` API."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote

from sota_tracker.records import Document, Link, Reading
from sota_tracker.scrapers.addresses import STABLE_URL
from sota_tracker.scrapers.definitions import is_included
from sota_tracker.scrapers.format_detection import PAPER_SUFFIXES, READABLE_SUFFIXES

_TREE = re.compile(r"(.+)/api/(?:models/|(?=datasets/|spaces/))(.+?)/tree/([^/?]+)")
_DATA_SUFFIXES = READABLE_SUFFIXES - PAPER_SUFFIXES
_SHARD_COUNT = re.compile(r"(?<=-\d{5})-of-\d{5}")


def scrape_hub_tree(document: Document) -> Reading | None:
    address = _TREE.match(document.url)
    if not address or not isinstance(document.data, list):
        return None
    root = "{}/{}/resolve/{}/".format(*address.groups())
    reading = Reading()
    for entry in document.data:
        path = entry["path"]
        is_readable = entry["type"] == "file" and PurePosixPath(path).suffix in _DATA_SUFFIXES
        if is_readable and is_included(path, document.definition):
            url = root + quote(path)
            # A shard stays the same document when the number of shards changes.
            stable_url = _SHARD_COUNT.sub("", url)
            context = {STABLE_URL: stable_url} if stable_url != url else {}
            reading.links.append(Link(url, "item", context))
    if next_url := document.header_links.get("next"):
        reading.links.append(Link(next_url, "page"))
    if not reading.links:
        reading.empty_because = "It lists no readable file. Check the address and `include`."
    return reading
