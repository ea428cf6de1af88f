"""Finds the tracked rows that a draft's rows were copied from, by the numbers that they share.

Sources spell one setting in many ways, so shared numbers are better evidence than equal protocols.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache

from sota_tracker.operations.check.findings import DraftCell
from sota_tracker.registry.registry import Registry
from sota_tracker.store.drafts import ResultRow

MIN_SHARED_NUMBERS = 2
_PERCENT_FACTORS = (1, 100, 0.01)


class RowAlignment:
    def __init__(
        self, cells: Sequence[DraftCell], tracked: Sequence[ResultRow], registry: Registry
    ) -> None:
        # By name, not by method id: wrong numbers can keep the store from joining two spellings.
        self._get_name_key = cache(lambda name: registry.method(name).key)
        self._by_name: dict[tuple[str, str], list[ResultRow]] = defaultdict(list)
        for row in tracked:
            self._by_name[row.board_id, self._get_name_key(row.method)].append(row)
        self._compared: Counter[Hashable] = Counter()
        self._shared: Counter[Hashable] = Counter()
        for cell in cells:
            rows = self._list_candidates(cell)
            self._compared.update({_get_pair_key(cell, row) for row in rows})
            self._shared.update(
                {_get_pair_key(cell, row) for row in rows if is_equal(cell.result, row)}
            )

    def find_originals(self, cell: DraftCell) -> list[ResultRow]:
        """The results whose row agrees with that of `cell` in half of the columns or more."""
        return [
            row
            for row in self._list_candidates(cell)
            if self._shared[key := _get_pair_key(cell, row)]
            >= max(MIN_SHARED_NUMBERS, self._compared[key] / 2)
        ]

    def _list_candidates(self, cell: DraftCell) -> list[ResultRow]:
        return self._by_name.get((cell.result.board_id, self._get_name_key(cell.result.method)), [])


def _get_pair_key(cell: DraftCell, row: ResultRow) -> Hashable:
    draft_row = cell.table, cell.result.method, frozenset(cell.result.config.items())
    return draft_row, row.source, row.document, row.method, frozenset(row.config.items())


def is_equal(result: ResultRow, row: ResultRow) -> bool:
    """Equal once rounded to the coarser precision, as a fraction or as a percentage."""
    for factor in _PERCENT_FACTORS:
        precision = max(10.0**-result.decimals, 10.0**-row.decimals * factor)
        is_plausible = factor == 1 or (
            min(abs(result.value), abs(row.value)) <= 1 and precision < abs(result.value) / 5
        )
        if is_plausible and abs(result.value - row.value * factor) <= precision * 0.500001:
            return True
    return False
