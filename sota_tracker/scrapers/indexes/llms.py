"""llms.txt, and the Markdown lists of links that such an index nests."""

import re

import pyromark
from selectolax.lexbor import LexborHTMLParser

from sota_tracker.records import Document, Link, Reading
from sota_tracker.scrapers.indexes.common import build_listing, read_first_text, resolve_url

_FILE_NAME = re.compile(r"llms(?!-full|-ctx)(?:[-_.][\w.-]+)?\.txt", re.IGNORECASE)
_LINK_ITEM = re.compile(r"\s*(?:[-*+]|\d+\.)\s+\[")
_TABLE = re.compile(r"^[ |:]*-+[ :]*\|[ |:-]*\r?$|<table", re.MULTILINE | re.IGNORECASE)
_NEXT = re.compile(r"\W*next(?: page)?\W*", re.IGNORECASE)


def scrape_llms_txt(document: Document) -> Reading | None:
    if not _is_index(document):
        return None
    tree = LexborHTMLParser(pyromark.html(document.text))
    entries = (item.css_first("a[href]") for item in tree.css("li"))
    reading = build_listing(
        document, (entry.attributes["href"] or "" for entry in entries if entry)
    )
    for anchor in tree.css("a[href]"):
        if _NEXT.fullmatch(anchor.text()):
            url = resolve_url(document, anchor.attributes["href"] or "")
            reading.links += [Link(url, "page")] if url else []
    if heading := tree.css_first("h1"):
        reading.title = heading.text().strip()
    return reading


def _is_index(document: Document) -> bool:
    start = read_first_text(document).lstrip()
    if _FILE_NAME.fullmatch(document.path.name) or document.definition.scraper == "llms-txt":
        return not start.startswith("<") or start.startswith("<!--")  # else an error page
    if not start.startswith("# ") or _TABLE.search(document.text):
        return False
    lines = [line for line in document.text.splitlines() if line.strip()[:1] not in ("", "#", ">")]
    return 2 * sum(bool(_LINK_ITEM.match(line)) for line in lines) >= len(lines) > 0
