"""Divides the text of a table region into fragments, each the content of at most one cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sota_tracker.tables.parse.pdf.captions import is_next_line
from sota_tracker.tables.parse.pdf.geometry import Rule, TextLine, Word, measure_gap
from sota_tracker.tables.parse.pdf.text import normalize_text
from sota_tracker.tables.values.cells import is_numeric

MAX_SPACE_WIDTH = 0.52  # em; a wider gap separates cells
_NUMBER_END = re.compile(r"(?:^|[\s(/±])[-−+]?\d*\.\d+[%*∗†]?\)?$|^[-–—]$")
_NUMBER_START = re.compile(r"[-−]?\d*\.\d+%?(?![\w×])|[-–—]$")
_ATTACHED_START = re.compile(r"±|\[\d+[\],]|\([+−±↑↓-]|[/%]$")


@dataclass(slots=True, eq=False)
class Fragment:
    lines: list[TextLine]
    baseline: float  # of the row that it is aligned with
    rows: range = range(0)
    columns: range = range(0)
    text: str = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)
    size: float = field(init=False)
    is_number: bool = field(init=False)

    def __post_init__(self) -> None:
        self.text = normalize_text("\n".join(line.text for line in self.lines))
        self.left = min(line.left for line in self.lines)
        self.right = max(line.right for line in self.lines)
        self.size = max(line.size for line in self.lines)
        self.is_number = is_numeric(self.text)

    @classmethod
    def from_words(cls, words: Sequence[Word]) -> Fragment:
        line = TextLine(words)
        return cls([line], line.middle + 0.25 * line.size)

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_rotated(self) -> bool:
        return bool(self.lines[0].angle)

    @property
    def is_bold(self) -> bool:
        """The first digit decides for a number, since its deviation is often not bold."""
        words = [word for line in self.lines for word in line.words]
        return next((w for w in words if any(map(str.isalnum, w.text))), words[0]).is_bold


def split_fragments(
    lines: Sequence[TextLine], horizontal_rules: Sequence[Rule], vertical_rules: Sequence[Rule]
) -> list[Fragment]:
    """The fragments in content stream order."""
    fragments = [each for line in lines for each in _split_line(line, vertical_rules)]
    return list(_merge_stacked(fragments, horizontal_rules))


def _split_line(line: TextLine, vertical_rules: Sequence[Rule]) -> Iterator[Fragment]:
    dividers = [rule.position for rule in vertical_rules if rule.start < line.middle < rule.end]
    start = 0
    for index, (previous, word) in enumerate(pairwise(() if line.angle else line.words), 1):
        gap = measure_gap(previous, word) / line.size
        if gap > 0.1 and (
            any(previous.right - 0.5 < x < word.left + 0.5 for x in dividers)
            or _is_cell_boundary(line.words[start:index], line.words[index : index + 4], gap)
        ):
            yield Fragment.from_words(line.words[start:index])
            start = index
    yield Fragment.from_words(line.words[start:])


def _is_cell_boundary(before: Sequence[Word], after: Sequence[Word], gap: float) -> bool:
    if gap > 1.1:
        return True
    left_text, right_text = TextLine(before).text, TextLine(after).text.partition(" ")[0]
    if left_text.endswith("±") or _ATTACHED_START.match(right_text):
        return False
    is_number_pair = _NUMBER_END.search(left_text) and _NUMBER_START.match(right_text)
    is_number = is_numeric(left_text) or len(left_text) == 1
    return gap > MAX_SPACE_WIDTH or bool(is_number_pair and is_number)


def _merge_stacked(fragments: list[Fragment], rules: Sequence[Rule]) -> Iterator[Fragment]:
    """The lines of one cell are consecutive in the content stream, unlike those of two rows."""
    start = 0
    previous: Fragment | None = None
    while start < len(fragments):
        end = start + 1
        while end < len(fragments) and _is_stacked(fragments[end - 1], fragments[end], rules):
            end += 1
        # The last line of a chain may instead be the first cell of the next row.
        for stop in range(end, start, -1):
            following = fragments[stop] if stop < len(fragments) else None
            if merged := _merge_cell_lines(fragments[start:stop], previous, following):
                break
        assert merged is not None
        yield (previous := merged)
        start = stop


def _is_stacked(first: Fragment, second: Fragment, rules: Sequence[Rule]) -> bool:
    above, below = first.lines[0], second.lines[0]
    if first.is_rotated or second.is_rotated:
        is_parallel = above.angle == below.angle and abs(above.middle - below.middle) < first.size
        is_long = (
            above.bottom - above.top > 0 and 0 < abs(below.center - above.center) < 1.3 * first.size
        )
        return is_parallel and is_long
    return is_next_line(above, below, rules, max_leading=1.75)


def _merge_cell_lines(
    stack: list[Fragment], previous: Fragment | None, following: Fragment | None
) -> Fragment | None:
    """None unless the neighbors in the content stream show that `stack` is within one row."""
    if len(stack) == 1:
        return stack[0]
    first, last, tolerance = stack[0].baseline, stack[-1].baseline, 0.2 * stack[0].size
    merged = Fragment([each.lines[0] for each in stack], (first + last) / 2)
    if merged.is_rotated:
        return merged
    left = previous if previous and previous.right < merged.left + 1 else None
    right = following if following and following.left > merged.right - 1 else None
    if left and left.baseline < first - 3 * merged.size:
        left = None
    is_last_line_alone = not following or abs(following.baseline - last) > tolerance
    if left and right and abs(right.baseline - last) < tolerance < abs(left.baseline - last):
        return None  # the last line starts the next row, beside a label that spans both rows
    if not (
        (right and right.baseline < last - tolerance)
        or (left and left.baseline > first + tolerance)
        or (left and is_last_line_alone and not stack[-1].is_number and stack[-1].left > left.right)
    ):
        return None
    for neighbor in (left, right):
        if (
            neighbor
            and len(neighbor.lines) == 1
            and first - tolerance < neighbor.baseline < last + tolerance
        ):
            merged.baseline = neighbor.baseline
            break
    return merged
