"""Decides, without I/O, which printed columns move to which board."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sota_tracker.store.board_links.labels import Label, Series, get_vagueness

MIN_SHARED_TO_LINK = 3  # two shared pairs also occur between different benchmarks


class Overlap(NamedTuple):
    """Two series that give `shared_count` methods the same distinctive values."""

    left_id: str
    right_id: str
    shared_count: int
    contradiction_count: int
    examples: list[str]


class Link(NamedTuple):
    series: Series
    target: Series  # gives the board its id and labels
    overlap: Overlap  # the strongest evidence that joined the series to another


@dataclass(eq=False, slots=True)
class _Cluster:
    members: list[Series]
    labels: set[Label]
    boards_by_table: dict[int, str]
    target: Series


def link_series(
    series: Sequence[Series], overlaps: Sequence[Overlap], read_label: Callable[[Series], Label]
) -> list[Link]:
    """The series that leave the board of their labels. The order of the inputs does not matter."""
    clusters = _Clusters(series, read_label)
    by_board = defaultdict(list)
    for each in sorted(series):
        by_board[each.board_id].append(each)
    for members in by_board.values():
        complete = [each for each in members if each.identified and each.is_split_stated]
        for each in complete[1:]:
            clusters.merge(complete[0].series_id, each.series_id)
    evidence: dict[str, Overlap] = {}
    for overlap in sorted(overlaps, key=_get_overlap_order):
        ids = overlap.left_id, overlap.right_id
        if overlap.shared_count >= MIN_SHARED_TO_LINK and clusters.try_merge(*ids):
            for series_id in ids:
                evidence.setdefault(series_id, overlap)
    for members in by_board.values():
        _keep_board_together(members, clusters, evidence)
    return list(_iter_links(clusters, evidence))


def _get_overlap_order(overlap: Overlap) -> tuple[int, int, str, str]:
    return -overlap.shared_count, overlap.contradiction_count, overlap.left_id, overlap.right_id


def _keep_board_together(
    members: list[Series], clusters: _Clusters, evidence: dict[str, Overlap]
) -> None:
    """A link that only renames a board takes the whole board; one that adds a split does not."""
    renamed = (
        each
        for each in members
        if each.series_id in evidence
        and (target := clusters.get_target(each.series_id)).board_id != each.board_id
        and target.split == each.split
    )
    if first := next(renamed, None):
        for each in members:
            if clusters.get_target(each.series_id).board_id == each.board_id:
                clusters.try_merge(first.series_id, each.series_id)


def _iter_links(clusters: _Clusters, evidence: dict[str, Overlap]) -> Iterator[Link]:
    for cluster in clusters.list_distinct():
        linked = sorted(each for each in cluster.members if each.series_id in evidence)
        board_evidence = {each.board_id: evidence[each.series_id] for each in linked}
        for each in cluster.members:
            if each.board_id != cluster.target.board_id:
                overlap = evidence.get(each.series_id) or board_evidence[each.board_id]
                yield Link(each, cluster.target, overlap)


class _Clusters:
    """Disjoint sets of series, which refuse a merge that would span a conflict."""

    def __init__(self, series: Sequence[Series], read_label: Callable[[Series], Label]) -> None:
        board_sizes = Counter(each.board_id for each in series)
        self._clusters: dict[str, _Cluster] = {}
        self._preference: dict[str, tuple[bool | int | str, ...]] = {}
        for each in series:
            label = read_label(each)
            tables = dict.fromkeys(each.tables, each.board_id)
            self._clusters[each.series_id] = _Cluster([each], {label}, tables, each)
            self._preference[each.series_id] = _get_preference(each, label, board_sizes)

    def get_target(self, series_id: str) -> Series:
        return self._clusters[series_id].target

    def list_distinct(self) -> list[_Cluster]:
        return list(dict.fromkeys(self._clusters.values()))

    def try_merge(self, left_id: str, right_id: str) -> bool:
        """Whether the two series are in one cluster afterwards."""
        small, large = self._sort_by_size(left_id, right_id)
        if small is large:
            return True
        if any(a.conflicts_with(b) for a in small.labels for b in large.labels):
            return False
        tables = small.boards_by_table.items()
        if any(large.boards_by_table.get(table, board) != board for table, board in tables):
            return False
        self.merge(left_id, right_id)
        return True

    def merge(self, left_id: str, right_id: str) -> None:
        small, large = self._sort_by_size(left_id, right_id)
        large.members += small.members
        large.labels |= small.labels
        large.boards_by_table |= small.boards_by_table
        large.target = min(large.target, small.target, key=lambda s: self._preference[s.series_id])
        for each in small.members:
            self._clusters[each.series_id] = large

    def _sort_by_size(self, left_id: str, right_id: str) -> list[_Cluster]:
        pair = self._clusters[left_id], self._clusters[right_id]
        return sorted(pair, key=lambda cluster: len(cluster.members))


def _get_preference(
    series: Series, label: Label, board_sizes: Counter[str]
) -> tuple[bool | int | str, ...]:
    return (
        *get_vagueness(series, label),
        -board_sizes[series.board_id],
        len(series.split or ""),
        series.board_id,
        series.series_id,
    )
