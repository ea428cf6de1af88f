"""Finds, without I/O, the pairs of boards that may be one benchmark but were not merged."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sota_tracker.registry.names import normalize_key, split_words
from sota_tracker.registry.resolver import UNNAMED_METRIC
from sota_tracker.store.board_links.labels import Label, Series

_MAX_VAGUE_BOARDS = 50  # compared with the other boards of one dataset; keeps the work linear


@dataclass(frozen=True, slots=True)
class BoardPair:
    left_id: str
    right_id: str
    shared_count: int  # 0 when only the labels suggest it


@dataclass(frozen=True, slots=True)
class _Board:
    series: Series
    label: Label
    split_words: frozenset[str]  # empty when the split is omitted or inferred
    metric_words: frozenset[str]  # empty when the metric is unnamed or guessed
    tables: frozenset[int]


def find_related_boards(
    boards: Sequence[Series], overlaps: Iterable[BoardPair], read_label: Callable[[Series], Label]
) -> Iterator[BoardPair]:
    """Boards that share numbers, or whose labels differ only by what one of them omits."""
    shared_counts = {(pair.left_id, pair.right_id): pair.shared_count for pair in overlaps}
    overlapping = {board_id for pair in shared_counts for board_id in pair}
    by_dataset = defaultdict(list)
    for series in boards:
        by_dataset[normalize_key(series.dataset)].append(series)
    by_id = {
        series.board_id: _describe_board(series, read_label(series))
        for group in by_dataset.values()
        for series in group
        if len(group) > 1 or series.board_id in overlapping
    }
    pairs = {
        (left, right)
        for left, right in shared_counts
        if _may_be_copies(by_id[left], by_id[right], shared_counts[left, right])
    }
    for dataset, group in by_dataset.items():
        if dataset and len(group) > 1:
            pairs.update(_pair_by_labels([by_id[series.board_id] for series in group]))
    return (BoardPair(*pair, shared_counts.get(pair, 0)) for pair in sorted(pairs))


def _describe_board(series: Series, label: Label) -> _Board:
    is_named = series.metric != UNNAMED_METRIC and not series.metric_guessed
    return _Board(
        series,
        label,
        frozenset(split_words(series.split or "") if series.is_split_stated else ()),
        frozenset(split_words(series.metric) if is_named else ()),
        frozenset(series.tables),
    )


def _may_be_copies(left: _Board, right: _Board, shared_count: int) -> bool:
    """Three shared numbers put even conflicting labels in doubt, since papers mislabel copies."""
    is_plausible = shared_count > 2 or not left.label.conflicts_with(right.label)
    return is_plausible and left.tables.isdisjoint(right.tables)


def _pair_by_labels(boards: list[_Board]) -> Iterator[tuple[str, str]]:
    """`boards` have one dataset name."""
    by_detail = sorted(boards, key=lambda board: (len(board.split_words), board.series.board_id))
    for vague in islice(by_detail, _MAX_VAGUE_BOARDS):
        for other in boards:
            if other is not vague and _is_less_specific(vague, other):
                ids = vague.series.board_id, other.series.board_id
                yield min(ids), max(ids)


def _is_less_specific(vague: _Board, other: _Board) -> bool:
    # A guessed dataset, such as a heading, may be anything unless another board identifies it.
    if not (vague.series.identified or other.series.identified):
        return False
    has_same_metric = vague.series.metric == other.series.metric
    has_same_split = vague.split_words == other.split_words
    omits_split = not vague.split_words and bool(other.label.splits)
    has_vaguer_metric = vague.metric_words < other.metric_words
    has_vaguer_split = bool(vague.split_words) and vague.split_words < other.split_words
    if has_same_split or omits_split:
        omits_detail = has_same_metric or has_vaguer_metric
    else:
        omits_detail = has_same_metric and has_vaguer_split
    return (
        omits_detail
        and not vague.label.conflicts_with(other.label)
        and vague.tables.isdisjoint(other.tables)
    )
