"""Finds the columns that each header label spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sota_tracker.tables.parse.pdf.columns import ColumnExtent, find_overlapped, locate_columns
from sota_tracker.tables.parse.pdf.fragments import Fragment
from sota_tracker.tables.parse.pdf.geometry import Rule

_UNCOVERED_COST = 0.9  # em of misalignment that one column without a label is worth
_MAX_SPAN = 64


@dataclass(slots=True)
class HeaderLayout:
    columns: list[ColumnExtent]
    label_column_count: int  # the leading columns, which hold no numbers
    horizontal_rules: Sequence[Rule]
    vertical_rules: Sequence[Rule]

    def assign_spans(
        self, labels: list[Fragment], lower_labels: Sequence[Fragment], blocked: set[int]
    ) -> None:
        """Sets `columns` of the `labels` of one row. `blocked` columns have labels from above."""
        # For each end index, the cheapest assignment of the labels so far.
        states: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}
        for label in labels:
            following: dict[int, tuple[float, list[range]]] = {}
            for span, cost in self._list_candidates(label, labels, lower_labels, blocked):
                for stop, (total, spans) in states.items():
                    candidate = total + cost + (100 if span.start < stop else 0)
                    if span.stop not in following or candidate < following[span.stop][0]:
                        following[span.stop] = candidate, [*spans, span]
            states = following
        for label, span in zip(labels, min(states.values(), key=lambda s: s[0])[1], strict=True):
            label.columns = span

    def _list_candidates(
        self,
        label: Fragment,
        row: list[Fragment],
        lower_labels: Sequence[Fragment],
        blocked: set[int],
    ) -> Iterator[tuple[range, float]]:
        own = locate_columns(label, self.columns)
        if label.is_rotated:
            yield self._locate_rotated(label), 0
            return
        if ruled := self._find_ruled_span(label, row):
            yield ruled, -_UNCOVERED_COST * len(ruled)
            return
        low, high = self._find_bounds(label, own, blocked)
        left, right = self.columns[low].left, self.columns[high - 1].right
        is_alone = sum(left < each.center < right for each in row) == 1
        if is_alone and self._measure_offset(label, range(low, high)) < 0.5:
            yield range(low, high), -_UNCOVERED_COST * (high - low)
        subdivided = {c for each in lower_labels if each.text[0] != "(" for c in each.columns}
        inner_edges = {c for each in lower_labels for c in each.columns[1:]}
        overlapped = find_overlapped(self.columns, label)
        yield (
            own,
            self._measure_offset(label, own)
            - _UNCOVERED_COST * len(own)
            + (5 if {own.start, own.stop} & inner_edges else 0),
        )
        for start in range(low, own.stop):
            for stop in range(max(own.start, start) + 1, high + 1):
                span = range(start, stop)
                offset = self._measure_offset(label, span)
                # A label that is wider than its column can overlap a neighbor slightly.
                dropped_count = sum(index not in span for index in overlapped)
                is_group = subdivided.issuperset(span) and not {start, stop} & inner_edges
                if is_group or len(span) == 1 or (len(span) == 2 and not overlapped):
                    yield span, offset - _UNCOVERED_COST * (len(span) - 2 * dropped_count)

    def _measure_offset(self, label: Fragment, span: range) -> float:
        left, right = self.columns[span.start].left, self.columns[span.stop - 1].right
        offset = abs(label.center - (left + right) / 2)
        if abs(label.left - left) < 0.5:  # a left-aligned label
            offset = min(offset, 1.5 * label.size if len(span) > 1 else 0)
        return offset / label.size

    def _locate_rotated(self, label: Fragment) -> range:
        x = label.center if label.lines[0].angle in (90, 270) else label.left + label.size
        index = min(range(len(self.columns)), key=lambda i: abs(self.columns[i].center - x))
        return range(index, index + 1)

    def _find_ruled_span(self, label: Fragment, row: list[Fragment]) -> range | None:
        """The columns over a partial rule that underlines `label` and no other."""
        bottom = label.lines[-1].baseline
        for rule in self.horizontal_rules:
            if (
                0 < rule.position - bottom < 1.1 * label.size
                and rule.start < label.center < rule.end
            ):
                covered = [
                    i for i, c in enumerate(self.columns) if rule.start < c.center < rule.end
                ]
                is_alone = sum(rule.start < each.center < rule.end for each in row) == 1
                is_centered = abs((rule.start + rule.end) / 2 - label.center) < 1.5 * label.size
                if (
                    covered
                    and is_alone
                    and len(covered) < len(self.columns)
                    and (is_centered or label.left - rule.start < label.size)
                ):
                    return range(covered[0], covered[-1] + 1)
        return None

    def _find_bounds(self, label: Fragment, own: range, blocked: set[int]) -> tuple[int, int]:
        """How far a span can extend before it meets a vertical rule or a blocked column."""
        middle = label.lines[0].middle
        dividers = [rule.position for rule in self.vertical_rules if rule.start < middle < rule.end]
        left = max((x for x in dividers if x < label.center), default=float("-inf"))
        right = min((x for x in dividers if x > label.center), default=float("inf"))
        low, high = own.start, own.stop
        is_over_labels = own.start < self.label_column_count
        while (
            low > max(0 if is_over_labels else self.label_column_count, own.start - _MAX_SPAN // 2)
            and low - 1 not in blocked
            and self.columns[low - 1].center > left
        ):
            low -= 1
        while (
            high < min(len(self.columns), own.stop + _MAX_SPAN // 2)
            and high not in blocked
            and self.columns[high].center < right
            and not (own.stop <= self.label_column_count <= high)
        ):
            high += 1
        return low, high
