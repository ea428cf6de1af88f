"""Finds the columns of a table from the horizontal extents of its body fragments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sota_tracker.tables.parse.pdf.fragments import Fragment
from sota_tracker.tables.parse.pdf.geometry import measure_gap, measure_overlap

_WIDE_SPACE = 0.39  # em; wider than the space of any proportional font


@dataclass(slots=True)
class ColumnExtent:
    left: float
    right: float

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2


def find_columns(rows: Sequence[Sequence[Fragment]]) -> list[ColumnExtent]:
    """The fullest rows define the columns, and the other rows widen them or add more."""
    columns: list[ColumnExtent] = []
    for row in sorted(rows, key=len, reverse=True):
        for fragment in row:
            indexes = find_overlapped(columns, fragment)
            if not indexes:
                columns.append(ColumnExtent(fragment.left, fragment.right))
                columns.sort(key=lambda column: column.left)
            elif len(indexes) == 1:
                column = columns[indexes[0]]
                column.left = min(column.left, fragment.left)
                column.right = max(column.right, fragment.right)
    while index := _find_false_boundary(columns, rows):
        columns[index - 1].right = columns.pop(index).right
    return _drop_spanning_columns(columns, rows)


def _drop_spanning_columns(
    columns: list[ColumnExtent], rows: Sequence[Sequence[Fragment]]
) -> list[ColumnExtent]:
    """Removes the false columns of short cells that are centered between two real ones."""
    occupied: list[set[int]] = [set() for _ in columns]
    for row_index, row in enumerate(rows):
        for fragment in row:
            for index in find_overlapped(columns, fragment):
                occupied[index].add(row_index)
    for index in reversed(range(1, len(columns) - 1)):
        before, own, after = occupied[index - 1 : index + 2]
        if 2 * len(own) < min(len(before), len(after)) and own.isdisjoint(before | after):
            del columns[index], occupied[index]
    return columns


def find_overlapped(columns: Sequence[ColumnExtent], fragment: Fragment) -> list[int]:
    return [
        index
        for index, column in enumerate(columns)
        if column.left < fragment.right and fragment.left < column.right
    ]


def _find_false_boundary(
    columns: list[ColumnExtent], rows: Sequence[Sequence[Fragment]]
) -> int | None:
    """The index of a column that text joins to its left neighbor more often than it is apart."""
    apart: dict[int, int] = defaultdict(int)
    joined: dict[int, int] = defaultdict(int)
    for row in rows:
        spans = [(each, found) for each in row if (found := find_overlapped(columns, each))]
        for _, indexes in spans:
            for index in indexes[1:]:
                joined[index] += 1
        for (first, before), (second, after) in pairwise(spans):
            if before[-1] + 1 == after[0]:
                apart[after[0]] += 3 if first.is_number and second.is_number else 1
    return next((index for index in sorted(joined) if joined[index] > apart[index]), None)


def split_across_columns(
    fragment: Fragment, columns: Sequence[ColumnExtent], may_span: bool
) -> list[Fragment]:
    """Separates cells that are set as closely as words: each part must fit its own column.

    The words of a label that `may_span` columns can line up with them by chance.
    """
    indexes = find_overlapped(columns, fragment)
    if len(indexes) < 2 or len(fragment.lines) > 1 or fragment.is_rotated:
        return [fragment]
    parts = [] if may_span else _split_at_column_edges(fragment, columns, indexes)
    parts = parts or _split_at_wide_gaps(fragment, columns)
    for part in parts:
        part.rows = fragment.rows
    return parts or [fragment]


def _split_at_wide_gaps(fragment: Fragment, columns: Sequence[ColumnExtent]) -> list[Fragment]:
    words = fragment.lines[0].words
    cuts = [
        index
        for index, (previous, word) in enumerate(pairwise(words), 1)
        if measure_gap(previous, word) > _WIDE_SPACE * fragment.size
        and previous.text[-1] not in ".,:"
    ]
    parts = [
        Fragment.from_words(words[start:stop]) for start, stop in pairwise([0, *cuts, len(words)])
    ]
    overlapped = [index for part in parts for index in find_overlapped(columns, part)]
    return parts if len(set(overlapped)) == len(overlapped) <= len(parts) else []


def _split_at_column_edges(
    fragment: Fragment, columns: Sequence[ColumnExtent], indexes: list[int]
) -> list[Fragment]:
    words = fragment.lines[0].words
    groups = [[words[0]]]
    for previous, word in pairwise(words):
        is_space = measure_gap(previous, word) > 0.15 * fragment.size
        starts_column = len(groups) < len(indexes) and (
            word.right > columns[indexes[len(groups)]].left
            and previous.right < columns[indexes[len(groups)]].left + 0.1 * fragment.size
            and word.left > columns[indexes[len(groups) - 1]].right - 0.1 * fragment.size
        )
        if is_space and starts_column:
            groups.append([])
        groups[-1].append(word)
    parts = [Fragment.from_words(group) for group in groups]
    if len(parts) != len(indexes) or not all(
        _is_aligned(part, columns[index]) for part, index in zip(parts, indexes, strict=True)
    ):
        return []
    return parts


def _is_aligned(fragment: Fragment, column: ColumnExtent) -> bool:
    offsets = (
        fragment.left - column.left,
        fragment.center - column.center,
        fragment.right - column.right,
    )
    return min(map(abs, offsets)) < 0.15 * fragment.size


def locate_columns(fragment: Fragment, columns: Sequence[ColumnExtent]) -> range:
    """The columns that `fragment` overlaps, else the nearest one."""
    indexes = find_overlapped(columns, fragment) or [
        max(
            range(len(columns)),
            key=lambda i: measure_overlap(
                columns[i].left, columns[i].right, fragment.left, fragment.right
            ),
        )
    ]
    return range(indexes[0], indexes[-1] + 1)
