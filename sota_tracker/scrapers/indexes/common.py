"""What the index scrapers share."""

import codecs
import re
from collections.abc import Iterable
from urllib.parse import urldefrag, urljoin

from sota_tracker.records import Document, Link, Reading

_XML_ROOT = re.compile(
    r"\s*(?:<\?[^>]*>\s*|<!--(?:(?!-->).)*-->\s*|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>\s*)*"
    r"<(?:\w+:)?(\w+)",
    re.DOTALL,
)
_NEVER_A_TABLE = re.compile(
    r"[^?]*\.(?:png|jpe?g|gif|svg|webp|ico|css|js|woff2?|mp[34]|webm|pdf)(?:\?.*)?", re.IGNORECASE
)


def read_first_text(document: Document) -> str:
    """Enough to tell the format by. It runs on every document, so it guesses no encoding."""
    wide = document.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return document.content[:2048].decode("utf-16" if wide else "utf-8-sig", "replace")


def find_xml_root(document: Document) -> str | None:
    found = _XML_ROOT.match(read_first_text(document))
    return found[1] if found else None


def resolve_url(document: Document, reference: str) -> str | None:
    try:
        return urldefrag(urljoin(document.url, reference.strip())).url
    except ValueError:
        return None


def build_listing(document: Document, references: Iterable[str]) -> Reading:
    """The reading of an index with these members."""
    urls = dict.fromkeys(resolve_url(document, reference) for reference in references)
    links = [
        Link(url, "item")
        for url in urls
        if url and url != document.url and not _NEVER_A_TABLE.fullmatch(url)
    ]
    because = None if links else "It is an index that lists no pages. Add a board's own address."
    return Reading(links=links, empty_because=because)
