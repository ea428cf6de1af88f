"""Parses HTML, and refuses nesting at which the parser would take quadratic time."""

import re
from itertools import accumulate

lazy from selectolax.lexbor import LexborHTMLParser

from sota_tracker.errors import UnreadableError

MAX_ELEMENT_DEPTH = 5_000

# Opening one of these makes the parser search all the open elements.
_BLOCK_TAG = re.compile(
    r"<(/?)(?:div|blockquote|[uod]l|section|article|aside|nav|main|header|footer|figure|details"
    r"|center|fieldset|address|menu|pre)[\s>]",
    re.IGNORECASE,
)


def parse_html(html: str, url: str) -> LexborHTMLParser:
    if html.count("<") > MAX_ELEMENT_DEPTH and _measure_depth(html) > MAX_ELEMENT_DEPTH:
        raise UnreadableError(
            f"{url}: elements are nested more than {MAX_ELEMENT_DEPTH:,} deep. "
            "Close the open tags, or save the table that you need as a file of its own."
        )
    return LexborHTMLParser(html)


def _measure_depth(html: str) -> int:
    """The end of a table row closes whatever its cells left open."""
    steps = [-1 if slash else 1 for slash in _BLOCK_TAG.findall(html)]
    depth = max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0)
    if depth > MAX_ELEMENT_DEPTH and "</tr>" in html:
        return max(map(_measure_depth, html.split("</tr>")))
    return depth
