"""Positioned text and rules. Coordinates are in points, with y increasing down the page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

_LOWERCASE_WORD = re.compile(r"[(“]?[a-z][a-z’-]*[.,;:)”]*")
_SPACE_WIDTH = 0.12  # em; a narrower gap is kerning


@dataclass(slots=True)
class Word:
    """Adjacent characters of one font."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    origin_x: float
    baseline: float
    size: float
    is_bold: bool
    angle: int  # degrees counterclockwise
    follows_space: bool = False  # italic letters overhang, and hide the gap of a space

    def rotate_clockwise(self) -> Word:
        return replace(
            self,
            left=-self.bottom,
            right=-self.top,
            top=self.left,
            bottom=self.right,
            origin_x=-self.baseline,
            baseline=self.origin_x,
            angle=(self.angle - 90) % 360,
        )


@dataclass(slots=True)
class Rule:
    """A horizontal or vertical line segment."""

    position: float  # y of a horizontal rule, x of a vertical one
    start: float
    end: float


@dataclass(slots=True)
class PageContent:
    words: list[Word]  # in content stream order, which is reading order in typeset papers
    horizontal_rules: list[Rule]
    vertical_rules: list[Rule]

    def rotate_clockwise(self) -> PageContent:
        return PageContent(
            [word.rotate_clockwise() for word in self.words],
            [Rule(rule.position, -rule.end, -rule.start) for rule in self.vertical_rules],
            [Rule(-rule.position, rule.start, rule.end) for rule in self.horizontal_rules],
        )


class TextLine:
    """Words that are consecutive in the content stream and share a baseline."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.size = max(word.size for word in words)
        self.baseline = next(word.baseline for word in words if word.size >= 0.9 * self.size)
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        self.angle = words[0].angle
        self.top = min(w.top for w in words) if self.angle else self.baseline - 0.7 * self.size
        self.bottom = (
            max(w.bottom for w in words) if self.angle else self.baseline + 0.2 * self.size
        )
        self.middle = (self.top + self.bottom) / 2
        self.center = (self.left + self.right) / 2

    @cached_property
    def text(self) -> str:
        """Follows the conventions of `Cell.text` for superscripts and subscripts."""
        pieces: list[str] = []
        script, previous = "", None
        for word in self.words:
            sign = self._get_script_sign(word)
            if script and sign != script:
                pieces.append("}")
            is_wide = previous and measure_gap(previous, word) > _SPACE_WIDTH * self.size
            if is_wide or (previous and word.follows_space and word.text.isalpha() and not script):
                pieces.append(" " if not sign or sign == script else "")
            if sign and sign != script:
                pieces.append(sign + "{")
            pieces.append(word.text)
            script, previous = sign, word
        return "".join(pieces) + ("}" if script else "")

    @cached_property
    def max_gap(self) -> float:
        """The widest space between words, in em."""
        return max((measure_gap(a, b) for a, b in pairwise(self.words)), default=0) / self.size

    @cached_property
    def is_prose(self) -> bool:
        tokens = self.text.split()
        lowercase_count = sum(bool(_LOWERCASE_WORD.fullmatch(token)) for token in tokens)
        return lowercase_count >= max(3, 0.4 * len(tokens)) and self.max_gap < 1.25

    def _get_script_sign(self, word: Word) -> str:
        if word.size > 0.9 * self.size or self.angle:
            return ""
        rise = (self.baseline - word.baseline) / self.size
        return "^" if rise > 0.15 else "_" if rise < -0.08 else ""


def measure_gap(first: Word, second: Word) -> float:
    """The distance from `first` to `second` in the direction of writing."""
    if first.angle == 90:
        return first.top - second.bottom
    if first.angle == 270:
        return second.top - first.bottom
    return second.left - first.right


def measure_overlap(left: float, right: float, other_left: float, other_right: float) -> float:
    return min(right, other_right) - max(left, other_left)


def group_lines(words: Iterable[Word]) -> list[TextLine]:
    lines: list[list[Word]] = []
    for word in words:
        if lines and _continues_line(lines[-1], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [TextLine(line) for line in lines]


def _continues_line(line: list[Word], word: Word) -> bool:
    previous = line[-1]
    size = max(previous.size, word.size)
    gap = measure_gap(previous, word)
    if previous.angle != word.angle:
        return False
    if word.angle in (90, 270):
        return abs(word.origin_x - previous.origin_x) < 0.5 * size and -size < gap < size
    if word.angle:
        return word.baseline != previous.baseline and -size < gap < size
    shift = abs(word.baseline - previous.baseline)
    if min(previous.size, word.size) < 0.9 * max(size, line[0].size):  # a script is involved
        return (
            (shift < 0.25 * size and gap > -2 * size)
            or (shift < 0.9 * size and -2 * size < gap < size)
            or (abs(word.baseline - line[0].baseline) < 0.25 * size and gap > 0)
        )
    return gap > -size and shift < (0.45 if gap < 0.3 * size else 0.25) * size


def merge_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Joins collinear segments that touch, since borders are often drawn cell by cell."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules, key=lambda rule: rule.position):
        if tracks and rule.position - tracks[-1][0].position < 0.7:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    merged: list[Rule] = []
    for track in tracks:
        first_index = len(merged)
        for rule in sorted(track, key=lambda rule: rule.start):
            if len(merged) > first_index and rule.start - merged[-1].end < 1:
                merged[-1].end = max(merged[-1].end, rule.end)
            else:
                merged.append(replace(rule))
    return [rule for rule in merged if rule.end - rule.start > 4]
