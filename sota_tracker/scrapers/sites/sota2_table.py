"""The table of a sota2.com board in HTML, whose method cell also holds settings and a month."""

import re
from dataclasses import dataclass, field
from datetime import date

from selectolax.lexbor import LexborNode

from sota_tracker.records import Document
from sota_tracker.scrapers.sites import sota2
from sota_tracker.scrapers.sites.outline import find_anchors, get_node_text

SITE = "https://www.sota2.com/"  # what the links of a saved copy are relative to, too
_TOOLTIP = '[role="tooltip"]'
_EQUALS = re.compile(r" ?\n?= ?\n?")
_NEXT_SETTING = re.compile(r"[,;·|\n]\s*(?=(?:[^,;·|\n=()]|\([^()]*\)){1,200}=)")
_MONTH = re.compile(r"([12]\d{3})\.(0[1-9]|1[0-2])")


@dataclass(slots=True, kw_only=True, eq=False)
class Row:
    name: str
    cells: dict[str, tuple[str, str]]  # metric: printed value, locator
    config: dict[str, str] = field(default_factory=dict)
    result_id: str | None = None
    result_date: date | None = None
    paper_url: str | None = None
    origin_paper_url: str | None = None
    code_url: str | None = None


def read_table_rows(document: Document) -> list[Row]:
    for number, table in enumerate(document.tree.css("table"), 1):
        first = table.css_first("tr")
        header = [get_node_text(cell) for cell in first.css("th, td")] if first else []
        if header[:2] == ["Method", "Links"]:
            return [
                _read_row(line.css("th, td"), header, f"table {number}, row {index}")
                for index, line in enumerate(table.css("tr")[1:], 2)
            ]
    return []


def _read_row(cells: list[LexborNode], header: list[str], at: str) -> Row:
    if len(cells) != len(header):
        return Row(name="", cells={})
    method, links = cells[:2]
    months = (_MONTH.fullmatch(get_node_text(small)) for small in method.css("small"))
    month = next(filter(None, months), None)
    linked = [target for _, target in find_anchors(links, SITE)]
    targets = linked + [target for _, target in find_anchors(method, SITE)]
    papers = [url for url in targets if "/research/paper/" in url] or filter(_is_arxiv, targets)
    return Row(
        name=_name(method),
        cells={
            metric: (get_node_text(cell), f"{at}, column {column}")
            for column, (metric, cell) in enumerate(zip(header[2:], cells[2:], strict=True), 3)
        },
        config=_parse_settings(method.css_first(_TOOLTIP)),
        result_date=date(int(month[1]), int(month[2]), 1) if month else None,
        paper_url=next(iter(papers), None),
        code_url=next(filter(_is_code, linked), None),
    )


def _name(method: LexborNode) -> str:
    bare = method.clone()  # the page may yet go to another scraper
    while aside := bare.css_first(f"{_TOOLTIP}, small"):
        aside.decompose()
    return next(filter(None, map(get_node_text, bare.css("a"))), get_node_text(bare))


def _parse_settings(tooltip: LexborNode | None) -> dict[str, str]:
    """Pairs are parted by punctuation, or only by standing in elements of their own."""
    pieces = tooltip.text(separator="\0").split("\0") if tooltip else []
    text = _EQUALS.sub("=", "\n".join(" ".join(piece.split()) for piece in pieces if piece.strip()))
    pairs = (" ".join(part.split()).partition("=") for part in _NEXT_SETTING.split(text))
    return sota2.parse_settings({key: value.rstrip(",; ") for key, _, value in pairs})


def _is_arxiv(url: str) -> bool:
    return "//arxiv.org/" in url


def _is_code(url: str) -> bool:
    if url.startswith(SITE):  # only a host's name that the site took for a path
        return "." in url.removeprefix(SITE).partition("/")[0]
    return url.startswith("http") and "/research/paper/" not in url and not _is_arxiv(url)
