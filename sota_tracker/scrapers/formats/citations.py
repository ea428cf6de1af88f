"""Gives each row the paper that it cites, and a README's rows the paper in its BibTeX block."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sota_tracker.records import Claim, Entrant
from sota_tracker.registry.names import normalize_key
from sota_tracker.tables.page import Page
from sota_tracker.tables.parse.citations.bibliography import Bibliography
from sota_tracker.tables.parse.citations.reference import Reference, parse_reference
from sota_tracker.tables.parse.markup import get_visible_text
from sota_tracker.tables.values.text import to_printed_text
lazy from sota_tracker.tables.parse.citations.bibtex import parse_entry, split_entries
lazy from sota_tracker.tables.parse.latex.text import render_source

MAX_STORED_AUTHORS = 20
_MAX_BIBTEX_ENTRIES = 12  # a page with more is a reading list
_MAY_CITE = re.compile(r"\[|(?:19|20)\d\d")
_LISTED_REFERENCE = re.compile(r"\[(\d{1,3})\]:? ?(\S.{20,})")
# A citation before one of these belongs to a component, not to the whole method.
_COMBINATION = re.compile(r"[\])] ?(?:\+|w/|with\b)")


def attach_cited_papers(claims: Iterable[Claim], bibliography: Bibliography) -> None:
    for entrant in _list_entrants(claims):
        text = entrant.method_text
        is_citing = text != entrant.method and not entrant.is_own and not _COMBINATION.search(text)
        is_citation_only = text == entrant.method and text.endswith(("]", ")"))
        if (is_citing or is_citation_only) and (cited := bibliography.resolve_citation(text)):
            _attach_reference(entrant, cited)


def attach_page_citations(claims: list[Claim], tree: LexborHTMLParser, page: Page) -> None:
    """For an HTML or Markdown page."""
    entrants = _list_entrants(claims)
    if any(_MAY_CITE.search(entrant.method_text) for entrant in entrants):
        attach_cited_papers(claims, Bibliography(dict(_read_references(tree))))
    if entrants and not page.paper and (paper := _find_own_paper(tree, page)):
        for entrant in entrants:
            if not (entrant.paper_url or entrant.paper_title):
                entrant.paper_url, entrant.paper_title = paper.url, paper.title
                entrant.paper_authors = paper.authors[:MAX_STORED_AUTHORS]
                if entrant.is_own:
                    entrant.origin_paper_url = entrant.origin_paper_url or paper.url
                    entrant.result_date = entrant.result_date or paper.published


def _list_entrants(claims: Iterable[Claim]) -> list[Entrant]:
    return list({id(claim.entrant): claim.entrant for claim in claims}.values())


def _attach_reference(entrant: Entrant, reference: Reference) -> None:
    entrant.origin_paper_url = entrant.origin_paper_url or reference.url
    details = {
        "cited_title": reference.title,
        "cited_authors": "; ".join(reference.authors[:MAX_STORED_AUTHORS]),
        "cited_year": reference.year and str(reference.year),
    }
    entrant.details = {**entrant.details, **{key: text for key, text in details.items() if text}}
    # A number that the citing paper measured itself is as old as that paper.
    if (published := reference.published) and entrant.provenance != "reproduced":
        entrant.result_date = min(published, entrant.result_date or published)


def _read_references(tree: LexborHTMLParser) -> Iterator[tuple[str, Reference]]:
    """The entries of a LaTeXML bibliography, else the lines that start like "[3] "."""
    items = tree.css(".ltx_bibitem")
    for index, item in enumerate(items):
        tag = item.css_first(".ltx_tag_bibitem")
        label = tag.text().strip().strip("[]()") if tag else f"item {index}"
        blocks = [to_printed_text(get_visible_text(block)) for block in item.css(".ltx_bibblock")]
        reference = parse_reference(blocks, _list_links(item))
        if suffix := re.search(r"\d{4}([a-z])$", label):
            reference = replace(reference, year_suffix=suffix[1])
        yield label, reference
    listed: dict[str, list[Reference]] = {}
    for node in () if items else tree.css("p, li"):
        if (
            node.text().lstrip().startswith("[")
            and not node.css("p")[1 if node.tag == "p" else 0 :]
        ):
            lines = re.split(r"\s(?=\[\d{1,3}\]:? [A-Z])", to_printed_text(get_visible_text(node)))
            for match in filter(None, map(_LISTED_REFERENCE.fullmatch, lines)):
                links = _list_links(node) if len(lines) == 1 else []
                listed.setdefault(match[1], []).append(parse_reference([match[2]], links))
    # Sections that each number their own list leave a label ambiguous.
    yield from (
        (label, found[0]) for label, found in listed.items() if len(found) == 1 and found[0].year
    )


def _list_links(node: LexborNode) -> list[str]:
    hrefs = (link.attributes.get("href") or "" for link in node.css("a"))
    return [href for href in hrefs if href.startswith("http") and "#" not in href]


def _find_own_paper(tree: LexborHTMLParser, page: Page) -> Reference | None:
    """The entry whose title names the page's subject, or else the only entry."""
    source = "\n".join(text for node in tree.css("pre") if "@" in (text := node.text()))
    entries = list(split_entries(source)) if source else []
    if len(entries) > _MAX_BIBTEX_ENTRIES:
        return None
    parsed = (parse_entry(entry, render_source) for _, entry in entries)
    papers = list({paper.title: paper for paper in parsed if paper.title}.values())
    title, name = normalize_key(page.title), normalize_key(page.own_method or "")
    for paper in papers:
        key = normalize_key(paper.title or "")
        if (title and title in key) or key in title or (len(name) > 2 and key.startswith(name)):
            return paper
    return papers[0] if len(papers) == 1 else None
