"""Finds the areas of a page that hold tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sota_tracker.tables.parse.pdf.captions import Caption, is_next_line
from sota_tracker.tables.parse.pdf.geometry import (
    PageContent,
    Rule,
    TextLine,
    group_lines,
    measure_overlap,
)
from sota_tracker.tables.parse.pdf.text import join_lines

MIN_TABLE_WIDTH = 50
MAX_CAPTION_DISTANCE = 45
MAX_RULES = 600  # a page with more is a drawing
_EDGE_TOLERANCE = 3
_SUBCAPTION = re.compile(r"\(?[a-z]\) \S")
_NOTE_START = re.compile(r"\^\{|[*∗†‡§⋆]|Notes?\b")


@dataclass(slots=True, eq=False)
class Region:
    left: float
    right: float
    top: float
    bottom: float
    lines: list[TextLine] = field(default_factory=list)
    caption: Caption | None = None
    subcaption: str = ""
    notes: tuple[str, ...] = ()

    def measure_overlap(self, left: float, right: float) -> float:
        return measure_overlap(self.left, self.right, left, right)

    def measure_distance(self, caption: Caption) -> float:
        """The vertical gap to `caption`, which is negative when that is above."""
        if caption.lines[0].middle < self.top:
            return min(-0.01, caption.lines[-1].bottom - self.top)
        return max(0.01, caption.lines[0].top - self.bottom)


class RegionFinder:
    """Bounds tables by their horizontal rules, then by the rows that adjoin a rule or caption."""

    def __init__(self, page: PageContent, lines: list[TextLine], captions: list[Caption]) -> None:
        self._page, self._captions = page, captions
        self._caption_lines = {line for caption in captions for line in caption.lines}
        self._lines = lines

    def find_regions(self) -> list[Region]:
        regions: list[Region] = []
        candidates = [region for rules in self._group_rules() for region in self._split(rules)]
        # Partial rules inside a table form candidates too, so the largest ones come first.
        candidates.sort(key=lambda each: (each.top == each.bottom, each.left - each.right))
        for region in candidates:
            if not any(_intersects(region, other) for other in regions):
                self._add_region(region, regions)
        for caption in self._captions:
            if caption.is_table and not any(is_adjacent(each, caption) for each in regions):
                self._add_unruled_region(caption, regions)
        for region in regions:
            self._attach_side_text(region)
        return regions

    def has_text_between(self, region: Region, caption: Caption) -> bool:
        """Whether a paragraph or another caption separates `region` from `caption`."""
        top = min(region.bottom, caption.lines[-1].bottom)
        bottom = max(region.top, caption.lines[0].top)
        between = self._select_lines(region, top, bottom)
        prose_count = sum(
            line.is_prose and line.size > caption.lines[0].size - 0.1 for line in between
        )
        has_subcaption = any(_SUBCAPTION.match(line.text) for line in between)
        return (prose_count > 2 and not has_subcaption) or not self._caption_lines.isdisjoint(
            between
        )

    def _group_rules(self) -> list[list[Rule]]:
        """Horizontal rules with the same extent, from top to bottom."""
        rules = [r for r in self._page.horizontal_rules if r.end - r.start >= MIN_TABLE_WIDTH]
        groups: list[list[Rule]] = []
        for rule in _bridge_gaps(rules) if len(rules) <= MAX_RULES else ():
            for group in groups:
                if (
                    max(abs(rule.start - group[0].start), abs(rule.end - group[0].end))
                    < _EDGE_TOLERANCE
                ):
                    group.append(rule)
                    break
            else:
                groups.append([rule])
        return [sorted(group, key=lambda rule: rule.position) for group in groups]

    def _split(self, rules: list[Rule]) -> Iterator[Region]:
        first = rules[0]
        region = Region(first.start, first.end, first.position, first.position)
        for rule in rules[1:]:
            if self._is_table_band(region, rule.position):
                region.bottom = rule.position
            else:
                yield region
                region = Region(rule.start, rule.end, rule.position, rule.position)
        yield region

    def _is_table_band(self, region: Region, bottom: float) -> bool:
        """Whether the area between `region` and the rule at `bottom` holds only table rows."""
        lines = self._select_lines(region, region.bottom, bottom)
        if not lines:
            return bottom - region.bottom < 7
        if any(
            self._is_boundary(region, line) or self._is_subcaption(line)
            for line in lines
            if line.max_gap < 1
        ):
            return False
        width = region.right - region.left
        prose_widths = [line.right - line.left for line in lines if line.is_prose]
        has_paragraph = sum(each > 0.9 * width for each in prose_widths) > 1
        has_text_columns = sum(each > 0.4 * width for each in prose_widths) > max(1, len(lines) / 2)
        edges = [(region.bottom,) * 2, *sorted((n.top, n.bottom) for n in lines), (bottom,) * 2]
        blank_height = max(below[0] - above[1] for above, below in pairwise(edges))
        return not (has_paragraph or has_text_columns) and blank_height < max(
            22, 2.5 * lines[0].size
        )

    def _is_subcaption(self, line: TextLine) -> bool:
        """A row label such as "(a) baseline" has other cells on its baseline."""
        return bool(_SUBCAPTION.match(line.text)) and line.max_gap < 1

    def _is_boundary(self, region: Region, line: TextLine) -> bool:
        overhang = max(region.left - line.left, line.right - region.right)
        return line in self._caption_lines or (overhang > line.size and line.is_prose)

    def _select_lines(self, region: Region, top: float, bottom: float) -> list[TextLine]:
        return [
            line
            for line in self._lines
            if top < line.middle < bottom and region.measure_overlap(line.left, line.right) > 2
        ]

    def _add_region(self, region: Region, regions: list[Region]) -> None:
        self._extend_along_dividers(region)
        for direction in (-1, 1):
            self._extend(region, direction, regions)
        self._extend_sideways(region)
        words = [
            word
            for line in self._select_lines(region, region.top, region.bottom)
            if line not in self._caption_lines
            for word in line.words
            if region.left - 2 < (word.left + word.right) / 2 < region.right + 2
        ]
        region.lines = group_lines(words)
        if len(region.lines) > 1 and any(line.max_gap > 0.5 for line in region.lines):
            regions.append(region)

    def _extend_along_dividers(self, region: Region) -> None:
        """Vertical rules that cross a horizontal one run the whole height of the table."""
        for rule in self._page.vertical_rules:
            is_crossing = rule.start < region.bottom + 1 and rule.end > region.top - 1
            if is_crossing and region.left + 5 < rule.position < region.right - 5:
                top, bottom = min(region.top, rule.start), max(region.bottom, rule.end)
                lines = self._select_lines(region, top, bottom)
                if not any(self._is_boundary(region, line) for line in lines):
                    region.top, region.bottom = top, bottom

    def _extend_sideways(self, region: Region) -> None:
        """Includes the row labels that stand to the left of rules which omit the first column."""
        for line in self._select_lines(region, region.top, region.bottom):
            overhang = region.left - line.left
            if 0 < overhang < 4 * line.size and not line.is_prose:
                region.left = line.left

    def _extend(self, region: Region, direction: int, regions: list[Region]) -> None:
        """Adds the rows beyond the first or last rule, for a table without outer rules."""
        edge = region.top if direction < 0 else region.bottom
        beyond = self._select_lines(region, *sorted((edge, direction * float("inf"))))
        beyond.sort(key=lambda line: direction * line.middle)
        for line in beyond:
            near, far = (line.bottom, line.top) if direction < 0 else (line.top, line.bottom)
            if direction * (near - edge) > line.size or self._ends_table(region, line, regions):
                break
            edge = direction * max(direction * edge, direction * far)
            if _is_row(line):
                region.top, region.bottom = min(region.top, edge), max(region.bottom, edge)
            elif (
                direction < 0
                and region.top - edge < 2 * line.size
                and self._is_spanning_header(region, line)
            ):
                region.top = min(region.top, edge)

    def _is_spanning_header(self, region: Region, line: TextLine) -> bool:
        """A lone label above other header cells, unlike a heading above the top rule."""
        has_top_rule = any(abs(r.position - region.top) < 0.1 for r in self._page.horizontal_rules)
        return not has_top_rule and line.left > region.left + 2 * line.size

    def _ends_table(self, region: Region, line: TextLine, regions: list[Region]) -> bool:
        is_note = _NOTE_START.match(line.text) and len(line.words) > 2 and not _is_row(line)
        return (
            self._is_boundary(region, line)
            or bool(is_note)
            or (line.is_prose and line.max_gap < 0.9 and len(line.words) > 5)
            or self._is_subcaption(line)
            or any(
                other.top < line.middle < other.bottom
                and other.measure_overlap(line.left, line.right) > 0
                and other.measure_overlap(region.left, region.right) > 2
                for other in regions
            )
        )

    def _add_unruled_region(self, caption: Caption, regions: list[Region]) -> None:
        for direction, edge in ((1, caption.lines[-1].bottom), (-1, caption.lines[0].top)):
            probe = Region(caption.left, caption.right, edge, edge)
            lines = self._select_lines(probe, *sorted((edge, edge + direction * 70)))
            lines.sort(key=lambda line: direction * line.middle)
            rows = [line for line in lines if _is_row(line)]
            if len(rows) > 1 and rows[0] in lines[:2] and abs(lines[0].middle - edge) < 35:
                left, right = min(row.left for row in rows), max(row.right for row in rows)
                region = Region(left - 15, right + 15, rows[0].top, rows[0].bottom)
                if not any(_intersects(region, other) for other in regions):
                    self._add_region(region, regions)
                    return

    def _attach_side_text(self, region: Region) -> None:
        """Reads the notes below `region`, and the "(a) ..." line of a subtable."""
        below = self._select_lines(region, region.bottom, region.bottom + 20)[:1]
        above = self._select_lines(region, region.top - 20, region.top)[-1:]
        for line in [*below, *above]:
            if line in self._caption_lines:
                continue
            words = [w for w in line.words if region.measure_overlap(w.left, w.right) > -line.size]
            text = TextLine(words).text if words else ""
            if _SUBCAPTION.match(text):
                gap = max(line.top - region.bottom, region.top - line.bottom)
                if not region.subcaption or gap < below[0].top - region.bottom:
                    region.subcaption = join_lines([text, *self._read_paragraph(line)[1:]])
            elif line in below and _NOTE_START.match(text):
                paragraph = "\n".join(self._read_paragraph(line))
                notes = re.split(r"\n(?=\^\{|[*∗†‡§⋆])", paragraph)
                region.notes = tuple(join_lines(note.split("\n")) for note in notes)

    def _read_paragraph(self, first: TextLine) -> list[str]:
        lines = [first]
        start = self._lines.index(first) + 1
        for line in self._lines[start : start + 8]:
            is_next = is_next_line(lines[-1], line, self._page.horizontal_rules)
            if not is_next or line in self._caption_lines or _is_row(line):
                break
            lines.append(line)
        return [line.text for line in lines]


def is_adjacent(region: Region, caption: Caption) -> bool:
    narrower = min(region.right - region.left, caption.right - caption.left)
    return (
        abs(region.measure_distance(caption)) < MAX_CAPTION_DISTANCE
        and region.measure_overlap(caption.left, caption.right) > 0.2 * narrower
    )


def _is_row(line: TextLine) -> bool:
    digit_count = sum(map(str.isdigit, line.text))
    return not line.is_prose and (line.max_gap > 0.9 or (line.max_gap > 0.45 and digit_count > 5))


def _intersects(region: Region, other: Region) -> bool:
    return (
        region.measure_overlap(other.left, other.right) > 2
        and measure_overlap(region.top, region.bottom, other.top, other.bottom) > -2
    )


def _bridge_gaps(rules: Sequence[Rule]) -> list[Rule]:
    """Joins the pieces of a rule that double vertical rules interrupt."""
    joined: list[Rule] = []
    for rule in rules:
        last = joined[-1] if joined else None
        if last and abs(last.position - rule.position) < 0.7 and 0 < rule.start - last.end < 2.6:
            joined[-1] = Rule(last.position, last.start, rule.end)
        else:
            joined.append(rule)
    return joined
