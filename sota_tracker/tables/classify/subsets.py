"""Whether the numbers under an unfamiliar header could be a benchmark's usual metric."""

from statistics import median

from sota_tracker.tables.classify.digits import estimate_value, list_concordances
from sota_tracker.tables.table import Column

_MAX_SCALE_RATIO = 8  # between a hard subset and a typical one
_ROWS_COMPARED = 8
_PEERS = 4
_MIN_PAIR_COUNT = 3


class Subsets:
    """The score columns of one table."""

    def __init__(self, scores: list[Column]) -> None:
        self._peers = scores[: _PEERS + 1]
        self._values: dict[Column, list[float | None]] = {}

    def could_include(self, column: Column) -> bool:
        """A subset is one of several, of their magnitude, and ranks the rows no other way round."""
        peers = [other for other in self._peers if other is not column]
        own, others = (
            self._compute_magnitude(column),
            list(filter(None, map(self._compute_magnitude, peers))),
        )
        if not others:
            return False
        if own and not 1 / _MAX_SCALE_RATIO <= own / median(others) <= _MAX_SCALE_RATIO:
            return False
        return not self._is_opposed(column, peers[0]) or (
            2 * sum(self._is_opposed(column, peer) for peer in peers) <= len(peers)
        )

    def _parse_values(self, column: Column) -> list[float | None]:
        if column not in self._values:
            self._values[column] = [estimate_value(c.text) for c in column.cells[:_ROWS_COMPARED]]
        return self._values[column]

    def _compute_magnitude(self, column: Column) -> float:
        """That of the largest, since weak systems score next to nothing on any scale."""
        return max(map(abs, filter(None, self._parse_values(column))), default=0)

    def _is_opposed(self, column: Column, peer: Column) -> bool:
        pairs = zip(self._parse_values(column), self._parse_values(peer), strict=True)
        alike = list_concordances((a, b) for a, b in pairs if a is not None and b is not None)
        return len(alike) >= _MIN_PAIR_COUNT and 4 * sum(alike) < len(alike)
