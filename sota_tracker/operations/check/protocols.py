"""Compares the evaluation settings of two results."""

from collections.abc import Sequence
from dataclasses import replace

from sota_tracker.registry.registry import Registry
from sota_tracker.store.drafts import ResultRow


class ProtocolComparer:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._settings: dict[ResultRow, dict[str, str]] = {}

    def get_settings(self, row: ResultRow) -> dict[str, str]:
        """The part of the protocol that the row's own source states.

        Copies of a number share the fullest protocol among them, which may be the draft's.
        """
        if row not in self._settings:
            stated = (self._registry.setting(key, str(value)) for key, value in row.config.items())
            self._settings[row] = {
                each.key: each.value
                for each in stated
                if each.key in row.protocol and each.kind != "place"
            }
        return self._settings[row]

    def has_conflict(self, row: ResultRow, other: ResultRow) -> bool:
        """Whether both state a setting, with different values. An unstated one may be the same."""
        settings = self.get_settings(other)
        return any(
            settings.get(key, value) != value for key, value in self.get_settings(row).items()
        )


def align_splits(rows: Sequence[ResultRow]) -> list[ResultRow]:
    """Moves each result to the board whose split one of its settings names.

    One source's split, such as a forecast horizon, is another's setting.
    """
    boards = {(row.dataset, row.metric, row.split.casefold()): row for row in rows if row.split}
    aligned = []
    for row in rows:
        keys = ((row.dataset, row.metric, str(value).casefold()) for value in row.config.values())
        target = next((boards[key] for key in keys if key in boards), row)
        aligned.append(
            row if target is row else replace(row, board_id=target.board_id, split=target.split)
        )
    return aligned
