"""Finds the captions of tables and figures among the lines of a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sota_tracker.tables.parse.pdf.geometry import Rule, TextLine, measure_gap, measure_overlap
from sota_tracker.tables.parse.pdf.text import join_lines

MAX_CAPTION_LINES = 16
CAPTION_LABEL = re.compile(
    r"(?:(?:Supplementary|Extended Data|Appendix) )?"
    r"(?:(?P<table>T ?(?:able|ABLE|ab\.)|表)|Fig(?:ure|\.)|FIG(?:URE|\.)|Algorithm)\s?"
    r"(?P<number>[A-Z]?[.-]?\d+(?:\.\d+)?[a-z]?|[IVXL]+\b)"
    r"(?=\s?[:.：|–—-](?!\d)|\s*$| [A-Z(\u4e00-\u9fff]| continued)"
)
_CONTINUED = re.compile(r"(?i)\W*cont(?:inued|['’]?d|\.)|.*\(cont(?:inued|['’]?d|\.)[^()]*\)")


@dataclass(slots=True, eq=False)
class Caption:
    number: str
    is_table: bool
    lines: list[TextLine]

    @property
    def text(self) -> str:
        return join_lines([line.text for line in self.lines])

    @property
    def is_continuation(self) -> bool:
        return bool(_CONTINUED.match(CAPTION_LABEL.sub("", self.text, count=1)))

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)


def split_adjacent_captions(lines: Sequence[TextLine]) -> Iterator[TextLine]:
    """The one-line captions of side-by-side tables are consecutive and share a baseline."""
    for line in lines:
        start = 0
        for index, (previous, word) in enumerate(pairwise(line.words), 1):
            is_apart = word.text[0] in "TF" and measure_gap(previous, word) > line.size
            if is_apart and CAPTION_LABEL.match(TextLine(line.words[index : index + 6]).text):
                yield TextLine(line.words[start:index])
                start = index
        yield TextLine(line.words[start:]) if start else line


def find_captions(lines: Sequence[TextLine], rules: Sequence[Rule]) -> list[Caption]:
    captions = []
    for index, line in enumerate(lines):
        if line.angle or not (label := CAPTION_LABEL.match(line.text)):
            continue
        if index and _is_inside_paragraph(lines[index - 1], line, label, rules):
            continue
        caption = Caption(label["number"], bool(label["table"]), [line])
        for following in lines[index + 1 : index + MAX_CAPTION_LINES]:
            if not _continues_caption(caption, following, rules):
                break
            caption.lines.append(following)
        captions.append(caption)
    return captions


def is_next_line(
    above: TextLine, below: TextLine, rules: Sequence[Rule], max_leading: float = 1.4
) -> bool:
    """Whether `below` follows `above` at normal line spacing, with no rule between them."""
    return (
        0.5 * above.size
        < below.baseline - above.baseline
        < max_leading * max(above.size, below.size)
        and measure_overlap(above.left, above.right, below.left, below.right) > 0
        and not any(
            above.baseline + 0.1 * above.size < rule.position < below.middle
            and rule.start < min(above.left, below.left) + 2
            and rule.end > min(above.right, below.right) - 2
            for rule in rules
        )
    )


def _is_inside_paragraph(
    previous: TextLine, line: TextLine, label: re.Match[str], rules: Sequence[Rule]
) -> bool:
    """A sentence that ends in "Table 2." can wrap just before those words."""
    return (
        not line.text[label.end() :].startswith(":")
        and not line.words[0].is_bold
        and previous.is_prose
        and not previous.text.endswith(".")
        and abs(previous.size - line.size) < 0.3
        and is_next_line(previous, line, rules)
    )


def _continues_caption(caption: Caption, line: TextLine, rules: Sequence[Rule]) -> bool:
    first, last = caption.lines[0], caption.lines[-1]
    is_label_only = bool(CAPTION_LABEL.fullmatch(last.text.rstrip(".:")))
    if line.angle or not is_next_line(last, line, rules, 2 if is_label_only else 1.5):
        return False
    is_aligned = abs(line.left - last.left) < 2 or abs(line.center - last.center) < 3
    is_hanging = (
        abs(line.right - first.right) < 2 or first.left < line.left < first.left + 6 * first.size
    )
    has_same_size = is_label_only or 0.75 < line.size / last.size < 1.15
    return (
        (is_aligned or is_hanging or is_label_only)
        and has_same_size
        and (line.max_gap < 0.9 or line.is_prose)
        and not CAPTION_LABEL.match(line.text)
    )
