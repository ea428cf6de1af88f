"""RSS and Atom feeds of papers, the arXiv API among them."""

import io
import re
import time
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser
lazy import feedparser

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Link, Reading
from sota_tracker.scrapers.addresses import to_readable_url
from sota_tracker.scrapers.indexes.common import find_xml_root, resolve_url

ARXIV_WINDOW = 300  # entries of a query that paging reaches; arxiv.org serves a paper every 15 s
_CATEGORY = r"[a-z-]+\.[A-Z]{2}"
_ARXIV_CATEGORIES = re.compile(
    rf"(?i:arxiv): ?({_CATEGORY}(?:\+{_CATEGORY})*)|https?://arxiv\.org/list/([\w.-]+)(?:/\S*)?"
)
_ABSTRACT = re.compile(r"/abs/(?=(?:\d{4}\.\d{4,5}|[\w.-]+/\d{7})(?:v\d+)?$)")
_ARXIV_VERSION = re.compile(r"^oai:arXiv\.org:.*(v\d+)$")
_AUTHOR_BREAK = re.compile(r",\s*(?:and\s+)?(?![^(]*\))|\s+and\s+")


def build_arxiv_feed_url(text: str) -> str | None:
    """The feed for `arxiv:cs.CL`, a category's listing page, or `arxiv:` and an API query."""
    if categories := _ARXIV_CATEGORIES.fullmatch(text.strip()):
        return f"https://rss.arxiv.org/rss/{categories[1] or categories[2]}"
    prefix, _, query = text.partition(":")
    if prefix.lower() != "arxiv" or not query.strip() or to_readable_url(text):
        return None
    terms = query.strip() if ":" in query else f'all:"{query.strip().strip(chr(34))}"'
    asked = {"search_query": terms, "sortBy": "submittedDate", "max_results": 100}
    return f"https://export.arxiv.org/api/query?{urlencode(asked, safe=':')}"


def scrape_feed(document: Document) -> Reading | None:
    if find_xml_root(document) not in ("rss", "feed", "RDF"):
        return None
    # A stream, because feedparser would open a string as a file name or URL.
    parsed = feedparser.parse(io.BytesIO(document.content), resolve_relative_uris=False)
    _refuse_errors(document, parsed)
    reading = Reading(title=_read_text(parsed.feed.get("title_detail")) or None)
    for entry in parsed.entries:
        url = resolve_url(document, entry.get("link", ""))
        if url and url != document.url:
            reading.links.append(_build_paper_link(entry, url))
        else:
            reading.skips["feed entry without a link"] += 1
    reading.links += _find_next_page(document, parsed)
    return reading


def _refuse_errors(document: Document, parsed: Any) -> None:
    if parsed.bozo and not parsed.entries and "SAX" in type(parsed.bozo_exception).__name__:
        raise UnreadableError(f"{document.url} is a malformed feed. Check the address.")
    for entry in parsed.entries[:1]:
        if "/api/errors" in entry.get("id", ""):
            raise UnreadableError(
                f"{document.url}: arXiv refused the query ({entry.get('summary', 'no reason')}). "
                "Correct it and add it again."
            )


def _build_paper_link(entry: Any, url: str) -> Link:
    # arXiv's daily feeds date a revision by its announcement, which is not the paper's date.
    revised = entry.get("arxiv_announce_type", "").startswith("replace")
    dated = None if revised else entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    version = _ARXIV_VERSION.match(entry.get("id", ""))
    url = re.sub(r"^http:(?=//arxiv\.org/)", "https:", url)
    context = {
        "paper_title": _read_text(entry.get("title_detail")),
        "paper_authors": "; ".join(_read_authors(entry)),
        "paper_date": time.strftime("%Y-%m-%d", dated) if dated else "",
        "paper_url": url,
        "paper_version": version[1] if version else "",  # so that a revision is fetched again
    }
    page = to_readable_url(url) or _ABSTRACT.sub("/html/", url)
    return Link(page, "paper", {key: text for key, text in context.items() if text})


def _read_authors(entry: Any) -> list[str]:
    names = [" ".join(author.get("name", "").split()) for author in entry.get("authors", ())]
    if len(names) == 1:
        listed = _AUTHOR_BREAK.split(names[0])
        # "Curie, Marie" is one author, where "M. Curie, P. Curie" is two.
        names = names if len(listed) == 2 and not all(" " in name for name in listed) else listed
    return [name for name in names if name]


def _read_text(detail: Any) -> str:
    if not detail:
        return ""
    text = LexborHTMLParser(detail.value).text() if "html" in detail.type else detail.value
    return " ".join(text.split())


def _find_next_page(document: Document, parsed: Any) -> list[Link]:
    """The arXiv API documents paging by `start`, and gives no link for it."""
    address = urlsplit(document.url)
    total, start = (
        parsed.feed.get(f"opensearch_{key}", "") for key in ("totalresults", "startindex")
    )
    if not (address.path.endswith("/api/query") and total.isdecimal() and start.isdecimal()):
        return []
    following = int(start) + len(parsed.entries)
    if not parsed.entries or following >= min(int(total), ARXIV_WINDOW):
        return []
    query = dict(parse_qsl(address.query)) | {"start": str(following)}
    return [Link(address._replace(query=urlencode(query, safe=":")).geturl(), "page")]
