"""Reads a page's title, its paper's citation, and the name of the method that it presents."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from selectolax.lexbor import LexborHTMLParser

from sota_tracker.records import Document
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.phrases import names_something
from sota_tracker.tables.labels.terms import classify_term, looks_like_name
from sota_tracker.tables.page import Page, Paper
from sota_tracker.tables.parse.markup import get_visible_text
from sota_tracker.tables.parse.paper import ParsedPaper
from sota_tracker.tables.values.dates import parse_date
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list

_ARXIV_ID = re.compile(r"(?<!\d)((\d\d)(0[1-9]|1[0-2])\.\d{4,5})(v\d+)?(?!\d)")
_WATERMARK_DATE = re.compile(r"\d\d? [A-Z][a-z]{2} \d{4}")
_NAME = r"[A-Z][\w+-]*(?:\.\d\w*)?"
_PROPOSAL = re.compile(
    rf"\b(?:[Ww]e (?:\w+ )?(?:propose|present|introduce)|called|named|dubbed|termed) ({_NAME})"
    rf"(?=[,.:]| \(| (?:an?|to|that|which|for)\b)"
    rf"|\b[Ww]e (?:\w+ )?(?:propose|present|introduce)[^.()]{{0,120}}\(({_NAME})\)"
)
_EMOJI = re.compile("[\U0001f300-\U0001faff]")
_TRAILING_ACRONYM = re.compile(rf"\(({_NAME})\)")


def read_page_facts(document: Document, tree: LexborHTMLParser, stated_title: str) -> Page:
    title = (
        document.context.get("paper_title") or stated_title or _find_title(tree, document.registry)
    )
    paper = _read_html_paper(document, tree, title)
    node = tree.css_first(".ltx_abstract, #abstract, .abstract")
    abstract = to_printed_text(get_visible_text(node)) if node else ""

    def read_text() -> str:
        return tree.body.text(separator=" ") if tree.body else ""

    own_method = _find_own_method(title, abstract, read_text, document.registry)
    return Page(
        title=title,
        own_method=own_method or _find_repository_name(document, tree),
        paper=paper,
        provenance="paper_reported" if paper else "unknown",
        read_text=read_text,
    )


def describe_paper(parsed: ParsedPaper, document: Document) -> Page:
    """The same facts as `page_facts`, for a PDF or a LaTeX document."""
    title = document.context.get("paper_title") or parsed.title
    cells = (cell.text for table in parsed.tables for row in table.grid.rows for cell in row)
    return Page(
        title=title,
        own_method=_find_own_method(
            title, parsed.abstract, lambda: " ".join(cells), document.registry
        ),
        paper=_build_paper(document, title, parsed.authors, parsed.arxiv_stamp),
        provenance="paper_reported",
        read_text=lambda: parsed.abstract,
    )


def _find_title(tree: LexborHTMLParser, registry: Registry) -> str:
    """The page's first heading if that is an h1, else its <title>, else that heading anyway."""
    first = tree.css_first(".ltx_title_document") or tree.css_first("h1, h2, h3")
    for node in (
        first if first and first.tag == "h1" else None,
        tree.css_first("head > title"),
        first,
    ):
        text = _EMOJI.sub("", to_printed_text(get_visible_text(node)))[:300].strip() if node else ""
        if names_something(text, registry):
            return text
    return ""


def _read_html_paper(document: Document, tree: LexborHTMLParser, title: str) -> Paper | None:
    """A feed's entry says most; an arXiv page otherwise speaks for itself."""
    context = document.context
    if "paper_url" not in context and tree.css_first("article.ltx_document") is None:
        return None
    watermark = stamp.text() if (stamp := tree.css_first("#watermark-tr")) else ""
    base = (
        " ".join(node.attributes.get("href") or "" for node in tree.head.css("base"))
        if tree.head
        else ""
    )
    return _build_paper(document, title, _read_authors(tree), f"{watermark} {base}")


def _build_paper(
    document: Document, title: str, printed_authors: tuple[str, ...], watermark: str
) -> Paper:
    context = document.context
    arxiv_id = _ARXIV_ID.search(f"{watermark} {document.path.name}")
    address = f"https://arxiv.org/abs/{arxiv_id[1]}" if arxiv_id else document.url
    authors = tuple(filter(None, context.get("paper_authors", "").split("; ")))
    return Paper(
        url=context.get("paper_url") or address,
        title=title or None,
        authors=authors or printed_authors,
        published=parse_date(context.get("paper_date", ""))
        or _infer_first_posted(arxiv_id, watermark),
    )


def _infer_first_posted(arxiv_id: re.Match[str] | None, watermark: str) -> date | None:
    """The id gives the month. The watermark gives the day, but of the version shown."""
    if arxiv_id is None:
        return None
    month = date(2000 + int(arxiv_id[2]), int(arxiv_id[3]), 1)
    stamp = _WATERMARK_DATE.search(watermark)
    day = parse_date(stamp[0]) if stamp else None
    return day if day and day.replace(day=1) == month else month


def _read_authors(tree: LexborHTMLParser) -> tuple[str, ...]:
    block = tree.css_first(".ltx_authors")
    people = block.css(".ltx_personname") if block else []
    lines = (get_visible_text(node).partition("\n")[0] for node in people)
    names = (n for line in lines for n in re.split(r"\^\{[^{}]*\}|,|&| and ", line))
    return tuple(
        dict.fromkeys(n.strip() for n in names if re.fullmatch(r"[^\d@]+ [^\d@]+", n.strip()))
    )


def _find_own_method(
    title: str, abstract: str, get_body_text: Callable[[], str], registry: Registry
) -> str | None:
    names = _iter_own_method_candidates(title, abstract, get_body_text)
    return next((name for name in names if name and _could_be_method(name, registry)), None)


def _iter_own_method_candidates(
    title: str, abstract: str, get_body_text: Callable[[], str]
) -> Iterator[str]:
    """The name before a title's colon, the one that the abstract proposes, or its initials."""
    head = re.sub(r"^\W+", "", re.split(r":| [-–—|] | vs\.? ", title)[0]).strip()
    count = len(head.split())
    if count == 1 or (head != title and (count <= 2 or (count == 3 and looks_like_name(head)))):
        yield head
    if proposal := _PROPOSAL.search(abstract):
        yield re.sub(r"(?<=[A-Z]{2})s$", "", proposal[1] or proposal[2])
    if acronym := _TRAILING_ACRONYM.search(title):
        yield acronym[1]
    if count <= 3 and looks_like_name(head):
        yield head
    initials = "".join(word[0] for word in head.split() if word[0].isupper())
    if len(initials) > 2 and initials in get_body_text():
        yield initials


def _find_repository_name(document: Document, tree: LexborHTMLParser) -> str | None:
    """The name of a README's file or repository, as the text spells it."""
    path = document.path
    if path.suffix.lower() != ".md" or tree.body is None:
        return None
    text = tree.body.text()
    for name in reversed([*path.parts[-3:-1], path.stem]):
        spellings = re.findall(rf"(?i)(?<![\w/-]){re.escape(name)}(?![\w/-])", text)
        named = [found for found in spellings if looks_like_name(found) and not found.islower()]
        if named and _could_be_method(named[0], document.registry):
            return str(named[0])
    return None


def _could_be_method(name: str, registry: Registry) -> bool:
    is_benchmark = classify_term(name, registry) != "other" or get_word_list(
        "dataset_ending"
    ).is_in(name)
    is_sentence = " " in name and get_word_list("sentence_word").is_in(name)
    return not (is_benchmark or is_sentence) and not get_word_list("generic").is_in(
        name.replace("-", "x")
    )
