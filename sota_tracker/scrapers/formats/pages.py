"""HTML and Markdown pages, read by the table interpreter."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager

from selectolax.lexbor import LexborHTMLParser

from sota_tracker.records import Document, Link, Reading
from sota_tracker.records.html_parsing import parse_html
from sota_tracker.scrapers.formats.citations import attach_page_citations
from sota_tracker.scrapers.formats.page_facts import read_page_facts
from sota_tracker.tables.grid import Grid
from sota_tracker.tables.interpret import read_grids
from sota_tracker.tables.parse.html import parse_html_grids
from sota_tracker.tables.parse.markdown import read_front_matter_title, render_markdown_html
from sota_tracker.tables.parse.markup import resolve_absolute_url
from sota_tracker.tables.words import get_word_list

_NEXT_LINKS = '[rel~=next], a[aria-label*=next i], a:lexbor-contains("next" i)'
_COUNT = r"(\d[\d,]{0,9})"
_SHOWN = re.compile(
    rf"(?i)(?:^|\b(?:showing|displaying|loaded):? (?:the )?(?:top |first )?)"
    rf"(?:{_COUNT} ?(?:[-–]|to) ?)?{_COUNT} (?:out )?of {_COUNT}"
    r" (?:total )?(?:results|entries|rows|models|methods|systems|submissions|teams)"
    r"\s*(?:$|[^\w\s]|shown|loaded)"
)
_PAGE_NUMBER = re.compile(r"(?i)(?:page|offset|start|cursor|[?&]p)[=/_-]?\w*\d|\d\.\w+$|/\d+/?$")


def scrape_html(document: Document) -> Reading:
    return _read_page(document, document.tree, "")


def scrape_markdown(document: Document) -> Reading:
    return _read_page(document, parse_markdown(document), read_front_matter_title(document.text))


def parse_markdown(document: Document) -> LexborHTMLParser:
    return parse_html(render_markdown_html(document.text), document.url)


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """A page's cells form no cycles, and searching them for some slows the reading."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_pause_garbage_collection()
def _read_page(document: Document, tree: LexborHTMLParser, title: str) -> Reading:
    page = read_page_facts(document, tree, title)
    grids = parse_html_grids(tree, document.url)
    reading = read_grids(grids, document, page)
    attach_page_citations(list(reading.claims), tree, page)
    read = [grid for grid, report in zip(grids, reading.tables, strict=True) if report.results]
    if len(read) == 1 and not page.paper:
        reading.loaded, reading.total = _parse_row_counts(read[0])
    reading.title = _select_title(page.title, reading)
    if reading.claims and not page.paper and (following := _find_next_page(document, tree)):
        reading.links.append(Link(following, "page"))
    return reading


def _select_title(title: str, reading: Reading) -> str | None:
    """`title`, or else the paper that reports every result. A heading ending in ":" is no title."""
    if not title or title.endswith(":"):
        paper_titles = {claim.entrant.paper_title for claim in reading.claims}
        if len(paper_titles) == 1:
            return paper_titles.pop() or title or None
    return title or None


def _parse_row_counts(grid: Grid) -> tuple[int | None, int | None]:
    """From a line such as "Showing 1 to 3 of 9 entries" beside the table."""
    for text in (grid.caption, *grid.intro[:2], *grid.notes[:2]):
        if match := _SHOWN.search(text):
            first, last, total = (int(number.replace(",", "")) for number in match.groups("1"))
            if first <= last <= total:
                return last - first + 1, total
    return None, None


def _find_next_page(document: Document, tree: LexborHTMLParser) -> str | None:
    """Documentation sites also call their next chapter "next", so the address must look paged."""
    if declared := document.header_links.get("next"):
        return resolve_absolute_url(document.url, declared)
    for node in tree.css(_NEXT_LINKS):
        attributes = node.attributes
        is_declared = "next" in (attributes.get("rel") or "").split()
        label = attributes.get("aria-label") or node.text()[:40]
        if is_declared or get_word_list("next_page").is_all_of(label.strip(" \n\t>»›→")):
            url = resolve_absolute_url(document.url, attributes.get("href") or "")
            if url and url != document.url and _is_next_page(document.url, url):
                return url
    return None


def _is_next_page(url: str, following: str) -> bool:
    same_page = following.partition("?")[0] == url.partition("?")[0]
    return same_page or bool(_PAGE_NUMBER.search(following.partition("#")[0]))
