"""Finds the rows of a table, and the rows that each fragment covers."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from sota_tracker.tables.parse.pdf.fragments import Fragment
from sota_tracker.tables.parse.pdf.geometry import Rule

_WORD = re.compile(r"[^\W\d]{2}")
_BASELINE_TOLERANCE = 0.27  # em


def assign_rows(fragments: Sequence[Fragment]) -> list[float]:
    """Sets `Fragment.rows`, and returns the baseline of each row.

    A label that spans rows is drawn at their middle, but precedes the cells of the first one in the
    content stream. Those two positions give its span.
    """
    levels = _cluster_baselines(fragments)
    stream_rows = _split_stream_rows(fragments)
    anchors = [_choose_anchor(row, levels) for row in stream_rows]
    number_counts = Counter(levels[each] for each in fragments if each.is_number)
    size = max(fragment.size for fragment in fragments)
    baselines = _drop_overlapping(Counter(levels.values()), set(anchors), number_counts, size)
    for stream_row, anchor in zip(stream_rows, anchors, strict=True):
        anchor_index = _find_nearest(baselines, anchor)
        for fragment in stream_row:
            index = _find_nearest(baselines, fragment.baseline)
            offset = fragment.baseline - baselines[anchor_index]
            is_score = (
                fragment.is_number
                and number_counts[levels[fragment]] > 2
                and levels[fragment] in baselines
                and not _is_leading(fragment, stream_row, levels)
            )
            if abs(offset) > 0.33 * fragment.size and not is_score:
                far_index = _find_nearest(baselines, fragment.baseline + offset)
                fragment.rows = range(
                    min(anchor_index, far_index), max(anchor_index, far_index) + 1
                )
            else:
                fragment.rows = range(index, index + 1)
    return baselines


def _is_leading(
    fragment: Fragment, stream_row: list[Fragment], levels: dict[Fragment, float]
) -> bool:
    """Whether most of the cells that follow `fragment` are on another baseline."""
    following = stream_row[stream_row.index(fragment) + 1 :]
    return 2 * sum(levels[each] != levels[fragment] for each in following) > len(following)


def _cluster_baselines(fragments: Sequence[Fragment]) -> dict[Fragment, float]:
    clusters: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda each: each.baseline):
        tolerance = _BASELINE_TOLERANCE * fragment.size
        if clusters and fragment.baseline - clusters[-1][0].baseline < tolerance:
            clusters[-1].append(fragment)
        else:
            clusters.append([fragment])
    return {each: cluster[len(cluster) // 2].baseline for cluster in clusters for each in cluster}


def _split_stream_rows(fragments: Sequence[Fragment]) -> list[list[Fragment]]:
    """The rows of the table's source: a new one starts where the text returns to the left."""
    rows = [[fragments[0]]]
    for previous, fragment in pairwise(fragments):
        if fragment.center < previous.right and not (
            fragment.is_rotated and fragment.center > previous.center
        ):
            rows.append([])
        rows[-1].append(fragment)
    return rows


def _choose_anchor(stream_row: list[Fragment], levels: dict[Fragment, float]) -> float:
    numbers = Counter(levels[each] for each in reversed(stream_row) if each.is_number)
    if numbers:
        return numbers.most_common(1)[0][0]
    upright = [levels[each] for each in stream_row if not each.is_rotated]
    return min(upright or [levels[each] for each in stream_row])


def _drop_overlapping(
    counts: Counter[float], anchors: set[float], number_counts: Counter[float], size: float
) -> list[float]:
    """Of two candidate baselines that are too close to be rows, keeps the one with more cells."""
    candidates = anchors | {level for level, count in number_counts.items() if count > 2}
    baselines: list[float] = []
    for level in sorted(
        candidates, key=lambda level: (level not in anchors, -counts[level], level)
    ):
        if not baselines or abs(baselines[_find_nearest(baselines, level)] - level) > 0.62 * size:
            baselines.insert(bisect_left(baselines, level), level)
    return baselines


def _find_nearest(baselines: list[float], y: float) -> int:
    index = bisect_left(baselines, y)
    is_previous = index == len(baselines) or (
        index and y - baselines[index - 1] <= baselines[index] - y
    )
    return index - 1 if is_previous else index


def find_ruled_rows(baselines: list[float], rules: Sequence[Rule], x: float) -> list[int]:
    """The indexes of the rows that have a rule above them at horizontal position `x`."""
    indexes = {bisect_left(baselines, rule.position) for rule in rules if rule.start < x < rule.end}
    return sorted(index for index in indexes if 0 < index < len(baselines))


def fit_row_spans(
    body: Sequence[Fragment], baselines: list[float], rules: Sequence[Rule], first_row: int
) -> None:
    """Corrects the spans of row labels by the rules, since authors miscount and shift labels."""
    by_column: dict[int, list[Fragment]] = defaultdict(list)
    for fragment in body:
        for column in fragment.columns:
            by_column[column].append(fragment)
    score_columns = [c for c, cells in by_column.items() if _holds_scores(cells)]
    for column, cells in by_column.items():
        ruled = find_ruled_rows(baselines, rules, cells[len(cells) // 2].center)
        bounds = [first_row, *(row for row in ruled if row > first_row), len(baselines)]
        is_label_column = column < min(score_columns, default=1)
        for start, stop in pairwise(bounds):
            inside = [
                each for each in cells if start <= _find_nearest(baselines, each.baseline) < stop
            ]
            _fit_block(inside, range(start, stop), baselines, is_label_column)


def _holds_scores(cells: list[Fragment]) -> bool:
    return 2 * sum(each.is_number and len(each.rows) == 1 for each in cells) > len(cells)


def _fit_block(
    cells: list[Fragment], block: range, baselines: list[float], is_label_column: bool
) -> None:
    """`cells` are those of one column between two rules."""
    for cell in cells:
        if len(cell.rows) > 1:
            cell.rows = range(max(cell.rows.start, block.start), min(cell.rows.stop, block.stop))
    if len(cells) == 1 and len(cells[0].columns) == 1:
        [cell] = cells
        middle = (baselines[block.start] + baselines[block.stop - 1]) / 2
        height = baselines[block.stop - 1] - baselines[block.start]
        tolerance = max(0.9 * cell.size, 0.24 * height if cell.is_rotated else 0)
        is_centered = abs(cell.baseline - middle) < tolerance and _WORD.search(cell.text)
        # A label beside half of the block or less may have a neighbor that was not extracted.
        is_nearly_full = 2 * len(cell.rows) > len(block) and len(cell.rows) > 1
        if is_nearly_full or (is_label_column and is_centered):
            cell.rows = block
        return
    cells.sort(key=lambda each: (each.rows.start, each.baseline))
    for cell, following in zip(cells, [*cells[1:], None], strict=False):
        stop = following.rows.start if following else block.stop
        if len(cell.rows) > 1 and stop > cell.rows.start and stop - cell.rows.stop <= 1:
            cell.rows = range(cell.rows.start, stop)
