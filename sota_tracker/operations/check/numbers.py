"""Compares each number of a draft with the tracked results of the same method."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sota_tracker.operations.check.alignment import RowAlignment, is_equal
from sota_tracker.operations.check.findings import DraftCell, Finding, build_finding, format_value
from sota_tracker.operations.check.protocols import ProtocolComparer
from sota_tracker.publish.phrases import format_protocol
from sota_tracker.registry.registry import Registry
from sota_tracker.store.drafts import ResultRow

_MAX_LISTED_VALUES = 4


class NumberChecker:
    def __init__(
        self, cells: Sequence[DraftCell], tracked: Sequence[ResultRow], registry: Registry
    ) -> None:
        self._cells, self._protocols = cells, ProtocolComparer(registry)
        self._by_method: dict[str, list[ResultRow]] = defaultdict(list)
        self._by_entry: dict[tuple[str, str], list[ResultRow]] = defaultdict(list)
        for row in tracked:
            self._by_method[row.method_id].append(row)
            self._by_entry[row.board_id, row.method_id].append(row)
        self._siblings: dict[tuple[str, str], list[ResultRow]] = defaultdict(list)
        self._table_boards: dict[str, set[str]] = defaultdict(set)
        self._table_methods: dict[str, dict[str, None]] = defaultdict(dict)
        for cell in cells:
            self._siblings[cell.result.board_id, cell.result.method_id].append(cell.result)
            self._table_boards[cell.table].add(cell.result.board_id)
            self._table_methods[cell.table][cell.result.method_id] = None
        self._alignment = RowAlignment(cells, tracked, registry)

    def check_numbers(self) -> Iterator[Finding]:
        return map(self._check_cell, self._cells)

    def _check_cell(self, cell: DraftCell) -> Finding:
        result = cell.result
        copied = self._alignment.find_originals(cell)
        same_method = self._by_entry.get((result.board_id, result.method_id), [])
        rows = list(dict.fromkeys([*copied, *same_method]))
        compatible = [
            row for row in rows if row in copied or not self._protocols.has_conflict(result, row)
        ]
        reliable = [row for row in compatible if row.confidence == "high"]
        # Another protocol or an unstated split confirms a number only if nothing contradicts it.
        related = [] if reliable else [*rows, *self._find_on_related_boards(result)]
        if equal := [
            row for row in dict.fromkeys([*compatible, *related]) if is_equal(result, row)
        ]:
            sources = ", ".join(list(dict.fromkeys(row.source for row in equal))[:3])
            message = f"{cell.label} is {result.value_text}, as in {sources}."
            return build_finding("confirmed", cell, message, equal)
        start = f"{cell.label} is {result.value_text}"
        if not rows:
            return build_finding("unverified", cell, f"{start}; nothing is tracked for it.")
        if copied:  # the rest of the row shows where the number came from
            reliable = copied
        elif excuse := self._find_excuse(result, reliable, compatible):
            message = f"{start}; {excuse}. Tracked: {self._list_values(result, rows)}."
            return build_finding("unverified", cell, message, rows)
        reason, hint = self._diagnose(cell, reliable)
        message = f"{start}, but tracked sources give {self._list_values(result, reliable)}.{hint}"
        return build_finding("mismatch", cell, message, rows, reason)

    def _find_on_related_boards(self, result: ResultRow) -> list[ResultRow]:
        return [
            row
            for row in self._by_method.get(result.method_id, [])
            if (row.dataset, row.metric) == (result.dataset, result.metric)
            and (row.split == result.split or None in (row.split, result.split))
        ]

    def _find_excuse(
        self, result: ResultRow, reliable: list[ResultRow], compatible: list[ResultRow]
    ) -> str:
        """Why a different number is no evidence of an error."""
        if not compatible:
            return "it is tracked only under other protocols"
        if not reliable or result.confidence == "low":
            return "a method or metric was guessed, so the numbers may not be comparable"
        if result.provenance == "reproduced":
            return "the draft marks it as its own reproduction"

        def measure_distance(row: ResultRow) -> float:
            return min(abs(row.score - other.score) for other in reliable)

        # Of several variants that the tracked sources do not tell apart, the closest is theirs.
        is_variant = any(
            measure_distance(sibling) < measure_distance(result)
            and any(not self._protocols.has_conflict(sibling, row) for row in reliable)
            for sibling in self._siblings[result.board_id, result.method_id]
        )
        if is_variant and not any(has_swapped_digits(result, row) for row in reliable):
            return "the tracked result matches another row of the draft"
        return ""

    def _diagnose(self, cell: DraftCell, reliable: list[ResultRow]) -> tuple[str | None, str]:
        """The likely cause of a mismatch, as a code and a sentence."""
        result = cell.result
        if swapped := next((row for row in reliable if has_swapped_digits(result, row)), None):
            value = format_value(swapped, result.scale_factor)
            return "swapped_digits", f" It looks like {value} with two digits swapped."
        equal = [row for row in self._by_method.get(result.method_id, []) if is_equal(result, row)]
        for row in sorted(
            equal, key=lambda row: (row.board_id != result.board_id, row.dataset != result.dataset)
        ):
            if row.board_id == result.board_id:
                return (
                    "other_protocol",
                    " That is its result under another protocol "
                    f"({format_protocol(row.protocol)}).",
                )
            if (row.dataset, row.metric) == (result.dataset, result.metric):
                return (
                    "wrong_split",
                    f" That is its result on another split ({row.split or 'unstated'}).",
                )
            if row.dataset == result.dataset or row.board_id in self._table_boards[cell.table]:
                column = " ".join(filter(None, (row.dataset, row.split, row.metric)))
                return "wrong_column", f" It looks like the wrong column: that is its {column}."
        # A number with two digits equals another row's by chance too often.
        is_specific = abs(result.value) * 10.0**result.decimals >= 100
        for method_id in self._table_methods[cell.table] if is_specific else ():
            for row in self._by_entry.get((result.board_id, method_id), []):
                if is_equal(result, row):
                    return (
                        "wrong_row",
                        f" It looks like the wrong row: that is the result of {row.method}.",
                    )
        if any(
            self._protocols.get_settings(row) != self._protocols.get_settings(result)
            for row in reliable
        ):
            return (
                "other_protocol",
                " It may be from another protocol; if so, state it in the table.",
            )
        return None, ""

    def _list_values(self, result: ResultRow, rows: list[ResultRow]) -> str:
        """Distinct values, nearest to the draft's first."""
        origins: dict[str, str] = {}
        for row in sorted(rows, key=lambda row: abs(row.score - result.score)):
            settings = self._protocols.get_settings(row)
            origin = f"{row.source}; {format_protocol(settings)}" if settings else row.source
            origins.setdefault(format_value(row, result.scale_factor), origin)
        listed = [f"{value} ({origin})" for value, origin in origins.items()]
        extra_count = len(listed) - _MAX_LISTED_VALUES
        return ", ".join(listed[:_MAX_LISTED_VALUES]) + (
            f" and {extra_count} more" if extra_count > 0 else ""
        )


def has_swapped_digits(result: ResultRow, row: ResultRow) -> bool:
    """Whether exchanging two adjacent digits of `result` gives the score of `row`."""
    actual, expected = (
        f"{value:.{min(max(result.decimals, 0), 12)}f}".replace(".", "").lstrip("-")
        for value in (result.value, row.score / result.scale_factor)
    )
    actual = actual.zfill(len(expected))
    return actual != expected and any(
        actual[:index] + actual[index + 1] + actual[index] + actual[index + 2 :] == expected
        for index in range(len(actual) - 1)
    )
