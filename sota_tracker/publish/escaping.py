"""Keeps scraped text as text in Markdown and HTML, and lets only web addresses become links."""

import html
import re
from urllib.parse import quote, urlsplit

# Control characters, lone surrogates, direction overrides, and what XML forbids.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(
    r"""
      [\\`*\[\]<>|~${}]
    | (?<![^\W_])_ | _(?![^\W_])      # an underscore inside a word is no emphasis
    | &(?=\#?\w+;)                    # an entity
    | (?<!\S)\# | ^[-+=](?![\w.])      # a heading, its closing marks, a list or a rule
    | :(?=//) | (?<=www)\.             # what GitHub's dialect would link unasked
    | !$                              # would make an image of a link that follows
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED_ITEM = re.compile(r"^(\d+)([.)])(?= |$)")
# Most texts need no escape in either format, which this sees at a fraction of the cost.
_PLAIN_WORDS = re.compile(
    r"(?![0-9]++[.)](?: |$))[A-Za-z0-9](?:[A-Za-z0-9,;/+%()-]++| (?=[^ ])|:(?!/)|(?<![Ww])\.)*+"
)
# Brackets become entities because llms.txt parsers end a link's text at `]`, escaped or not.
_ENTITIES = {"[": "&#91;", "]": "&#93;", "<": "&lt;"}


def to_one_line(text: str) -> str:
    """The text with single spaces in place of line breaks and invisible characters."""
    return " ".join((text if text.isprintable() else _INVISIBLE.sub(" ", text)).split())


def escape_html(text: str) -> str:
    """HTML or XML that reads as `text` in an element or a quoted attribute."""
    return text if _PLAIN_WORDS.fullmatch(text) else html.escape(to_one_line(text))


def escape_markdown(text: str) -> str:
    """Markdown that reads as `text` in a paragraph, heading, link or table cell."""
    if _PLAIN_WORDS.fullmatch(text):
        return text
    escaped = _MARKUP.sub(lambda mark: _ENTITIES.get(mark[0], "\\" + mark[0]), to_one_line(text))
    return _NUMBERED_ITEM.sub(r"\1\\\2", escaped)


def escape_markdown_url(url: str) -> str:
    """The address as a link target, which neither ends the link nor splits a table cell."""
    encoded = quote(url, safe="%/:?#@!$&+,;=~", errors="replace")
    return re.sub(r"&(?=#?\w+;)", "&amp;", encoded)


def validate_web_url(url: str | None) -> str | None:
    """The address without any password if it is http(s), the only kind that we make clickable."""
    address = (url or "").strip()
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or _INVISIBLE.search(address):
        return None
    if "@" in parts.netloc:
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return address
