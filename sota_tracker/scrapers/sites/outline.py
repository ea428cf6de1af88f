"""The headings, links and stated facts of a machine-written page.

Markdown is read line by line: a renderer would take the `*`, `_` and `<` that these sites print in
names and in JSON for markup, and would lose the line numbers that locate a result.
"""

import html
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from sota_tracker.records import Direction, Link

_HEADING = re.compile(r"(#{1,3})(?: +|$)(.*)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[|: -]+")
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])*)\]\((?:<([^<>]*)>|([^\s()<>]*))\)")
_NEXT = re.compile(
    r"\W*next(?: (?:\d+ )?(?:results )?(?:page|results))?(?:\W+\d+)?\W*", re.IGNORECASE
)


@dataclass(slots=True)
class Section:
    """A heading and the lines up to the next heading of any level."""

    level: int
    title: str
    lines: list[tuple[int, str]] = field(default_factory=list)  # line number, Markdown

    def table(self) -> list[tuple[int, list[str]]]:
        """The line number and cells of each row of the section's table, header first."""
        return [
            (number, [cell.strip() for cell in _CELL_BORDER.split(line.removesuffix("|"))[1:]])
            for number, line in self.lines
            if line.startswith("|") and not _RULE.fullmatch(line)
        ]

    def pairs(self) -> dict[str, str]:
        """A two-column table as a mapping."""
        return {
            strip_markdown(row[0]): strip_markdown("|".join(row[1:]))
            for _, row in self.table()
            if row
        }

    def after(self, label: str) -> str | None:
        """The rest of the first line that starts with `label`."""
        rests = (line[len(label) :].strip() for _, line in self.lines if line.startswith(label))
        return next(rests, None)

    def links(self, base_url: str) -> list[tuple[str, str]]:
        return [link for _, line in self.lines for link in find_links(line, base_url)]


def parse_outline(markdown: str) -> list[Section]:
    sections = [Section(0, "")]
    for number, line in enumerate(re.split(r"\r\n?|\n", markdown), 1):
        line = line.strip()
        if heading := _HEADING.fullmatch(line):
            sections.append(Section(len(heading[1]), strip_markdown(heading[2])))
        elif line:
            sections[-1].lines.append((number, line))
    return sections


def find_section(sections: list[Section], title: str) -> Section:
    """The second-level section of that name, which is empty when the page lacks it."""
    found = (section for section in sections if (section.level, section.title) == (2, title))
    return next(found, Section(2, title))


def strip_markdown(markdown: str) -> str:
    """The text of a line, without escapes or link targets."""
    return unescape_markdown(_LINK.sub(r"\1", markdown)).strip()


def unescape_markdown(markdown: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), markdown)


def find_links(markdown: str, base_url: str) -> list[tuple[str, str]]:
    """The text and address of each link."""
    found = (
        (unescape_markdown(text), resolve_url(unescape_markdown(bracketed or bare), base_url))
        for text, bracketed, bare in _LINK.findall(markdown)
    )
    return [(text, url) for text, url in found if url]


def find_anchors(node: LexborNode | None, base_url: str) -> list[tuple[str, str]]:
    """The text and address of each link within an HTML element."""
    found = (
        (get_node_text(anchor), resolve_url(anchor.attributes["href"], base_url))
        for anchor in (node.css("a[href]") if node else ())
    )
    return [(text, url) for text, url in found if url]


def get_node_text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def resolve_url(target: str | None, base_url: str) -> str | None:
    try:
        return urljoin(base_url, target) if target else None
    except ValueError:
        return None


def find_next_page(links: list[tuple[str, str]]) -> list[Link]:
    return [Link(url, "page") for text, url in links if _NEXT.fullmatch(text)][-1:]


def parse_stated_direction(text: str) -> Direction:
    first_word = text.casefold().partition(" ")[0]
    return "higher" if first_word == "higher" else "lower" if first_word == "lower" else "unknown"


def parse_stated_total(text: str) -> int | None:
    """The 250 of "100 of 250"."""
    total = re.search(r"\bof (\d[\d,]{0,10})", text)
    return int(total[1].replace(",", "")) if total else None


def parse_stated_time(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, OverflowError:
        return None
