"""Renders Markdown to HTML, so that its tables take the same path as any page's."""

import re

import pyromark

from sota_tracker.tables.values.text import strip_colour_codes

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_MATH
)
_RULE = re.compile(r"\s{0,8}\|?(?:\s*:?[-–—]+:?\s*\|)+(?:\s*:?[-–—]+:?)?\s*")
_FENCED_MATH = re.compile(r"\$`([^`\n]{1,200})`\$")  # GitHub's spelling of $...$
_PIPE = re.compile(r"(?<!\\)\|")
_EMOJI_IN_HEADING = re.compile(r"^(#{1,6} ):[a-z_]+: ?", re.MULTILINE)
_FENCE = re.compile(r" {0,3}(?:`{3,}[^`]*$|~~~)")
# The parser's own option would also drop whatever stands between two rules further down.
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=\S)(?:.*\n)+?(?:---|\.\.\.)[ \t]*\r?$", re.MULTILINE)
_FRONT_TITLE = re.compile(r"---\r?\n(?:(?!---).*\n){0,40}?title: *[\"']?(.*?)[\"']?\r?\n")


def render_markdown_html(text: str) -> str:
    front_matter = _FRONT_MATTER.match(text)
    body = text[front_matter.end() :] if front_matter else text
    repaired = "\n".join(_repair_tables(strip_colour_codes(body).splitlines()))
    repaired = _FENCED_MATH.sub(r"$\1$", repaired)
    return pyromark.html(_EMOJI_IN_HEADING.sub(r"\1", repaired), options=_OPTIONS)


def read_front_matter_title(text: str) -> str:
    match = _FRONT_TITLE.match(text)
    return match[1] if match else ""


def _repair_tables(lines: list[str]) -> list[str]:
    """Repairs tables that their authors' renderers forgive and a strict one would drop."""
    repaired: list[str] = []
    in_code = in_table = False
    for line in lines:
        in_code ^= bool(_FENCE.match(line))
        if in_code:
            repaired.append(line)
        elif (
            "|" in line
            and not in_table
            and repaired
            and "|" in repaired[-1]
            and _RULE.fullmatch(line)
        ):
            header = repaired.pop().strip()
            width = len(_PIPE.split(header.removeprefix("|").removesuffix("|")))
            repaired += ["", header, "|" + "-|" * width]
            in_table = True
        elif in_table and "|" not in line:  # the text right below is a note, not another row
            repaired += ["", line]
            in_table = False
        else:
            repaired.append(line.lstrip() if in_table else line)
    return repaired
