"""Finds the words that belong to an HTML table: its caption, introduction and notes."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from sota_tracker.tables.parse.markup import finish_text, get_visible_text
from sota_tracker.tables.values.text import LONGEST_CELL

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BOUNDARY_TAGS = frozenset(
    {*HEADING_TAGS, "table", "figure", "details", "section", "nav", "header", "hr"}
)
_BOUNDARY = ",".join((*HEADING_TAGS, "table", ".ltx_tabular"))
_SILENT_TAGS = frozenset({"script", "style", "pre", "-comment", "button", "form", "figcaption"})
_NUMBERED_CAPTION = re.compile(r"(?i:Table|Tab\.|表)\s*[A-Za-z]?\d+\s*(?:[:.：|–—]|(?= [A-Z]))")
_LEVELS_UP = 5
_FIGURE_DEPTH = 24  # LaTeXML wraps a table in several elements each time that it is scaled
_SIBLINGS = 24
_PARAGRAPHS = 5


def find_caption(table: LexborNode) -> str:
    """The table's own caption, followed by those of the figures that hold it."""
    captions = [get_visible_text(child) for child in table.iter() if child.tag == "caption"]
    for holder in iterate_ancestors(table, _FIGURE_DEPTH):
        if holder.tag == "figure" and (caption := _find_figure_caption(holder, table)):
            captions.append(get_visible_text(caption))
    if not captions and (caption := _find_stranded_caption(table)):
        captions.append(get_visible_text(caption))
    inner = [text if text.endswith(".") else f"{text}." for text in captions[:-1] if text]
    return " ".join(" ".join([*inner, *captions[-1:]]).split())[:LONGEST_CELL]


def find_loose_caption(intro: tuple[str, ...], notes: tuple[str, ...], has_above: bool) -> str:
    """A paragraph beside the table that starts like "Table 2:"."""
    beside = (*intro[:1], *notes[:1]) if has_above else notes[:1]
    return next((text for text in beside if _NUMBERED_CAPTION.match(text)), "")


def find_paragraphs_beside(table: LexborNode, *, before: bool) -> tuple[str, ...]:
    """The text up to the nearest heading or table on one side, nearest first."""
    paragraphs: list[str] = []
    for node in _iter_siblings(table, before):
        if node.tag in _SILENT_TAGS:
            continue
        if node.tag == "-text":
            text = finish_text((node.text_content or "").replace("\n", " "))
        elif node.tag in _BOUNDARY_TAGS or node.css_first(_BOUNDARY):
            break
        else:
            text = get_visible_text(node)
        lines = [line[:LONGEST_CELL] for line in text.split("\n") if line]
        paragraphs += reversed(lines) if before else lines
        if len(paragraphs) >= _PARAGRAPHS:
            break
    return tuple(paragraphs[: 4 * _PARAGRAPHS])


def _iter_siblings(table: LexborNode, before: bool) -> Iterator[LexborNode]:
    for holder in (table, *iterate_ancestors(table, _LEVELS_UP)):
        if holder.tag in ("figure", "section", "body", "article"):
            return
        sibling = holder
        for _ in range(_SIBLINGS):
            if (following := sibling.prev if before else sibling.next) is None:
                break
            yield (sibling := following)


def iterate_ancestors(node: LexborNode, levels: int) -> Iterator[LexborNode]:
    for _ in range(levels):
        if (parent := node.parent) is None:
            return
        yield (node := parent)


def _find_stranded_caption(table: LexborNode) -> LexborNode | None:
    """LaTeXML closes the figure of a wrapped table after its caption, and the table follows."""
    if table.parent is None or "ltx_tabular" not in (table.attributes.get("class") or ""):
        return None
    before = (node for node in _iter_siblings(table, before=True) if node.tag != "-text")
    figure = next(before, None)
    if figure is None or figure.tag != "figure":
        return None
    children = list(islice(figure.iter(), 2))
    return children[0] if [child.tag for child in children] == ["figcaption"] else None


def _find_figure_caption(figure: LexborNode, table: LexborNode) -> LexborNode | None:
    children = list(islice(figure.iter(), 2 * _SIBLINGS))
    captions = [child for child in children if child.tag == "figcaption"]
    if len(captions) < 2:
        return captions[0] if captions else None
    # Several tables share the figure, and their captions come in the same order.
    inside = {table.mem_id, *(holder.mem_id for holder in iterate_ancestors(table, _FIGURE_DEPTH))}
    blocks = [c for c in children if c.tag != "figcaption" and c.css_first(_BOUNDARY)]
    place = next((i for i, block in enumerate(blocks) if block.mem_id in inside), 0)
    return captions[min(place, len(captions) - 1)]
