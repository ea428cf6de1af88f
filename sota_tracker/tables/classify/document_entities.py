"""What the unambiguous tables of a document show about the labels in its other tables."""

from collections import defaultdict
from collections.abc import Sequence

from sota_tracker.registry.names import normalize_key
from sota_tracker.tables.claims.methods import clean_method
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.words import get_word_list

MAX_INSPECTED_COLUMNS = 3  # at the left of each table


class DocumentEntities:
    """The labels that other tables list as methods, as datasets, or as headers over scores."""

    def __init__(self, tables: Sequence[Table], own_method: str | None) -> None:
        self._own_method = own_method
        self._grid_ids: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._excluded_grid_id = 0
        for table in tables if len(tables) > 1 else ():
            self._index_table(table)

    def exclude_table(self, table: Table) -> DocumentEntities:
        """Return a view without the evidence of `table` itself."""
        view = DocumentEntities((), self._own_method)
        view._grid_ids, view._excluded_grid_id = self._grid_ids, id(table.grid)
        return view

    def is_own_method(self, text: str) -> bool:
        is_named = self._own_method is not None and self._own_method in text
        return is_named or get_word_list("ours").is_in(text)

    def tag_label(self, text: str) -> list[str]:
        if not self._grid_ids:
            return []
        return [
            tag
            for tag, grid_ids in self._grid_ids.get(_make_key(text), {}).items()
            if len(grid_ids) > 1 or self._excluded_grid_id not in grid_ids
        ]

    def _index_table(self, table: Table) -> None:
        for column in table.columns[:MAX_INSPECTED_COLUMNS]:
            if column.is_numeric or not column.sample:
                continue
            if get_word_list("dataset").heads(column.leaf):
                self._add_labels("dataset_elsewhere", column.sample, table)
            elif self._lists_methods(column):
                self._add_labels("method_elsewhere", column.sample, table)
                headers = [text for c in table.columns if c.is_numeric for text in c.levels]
                self._add_labels("score_header_elsewhere", headers, table)

    def _add_labels(self, tag: str, texts: list[str], table: Table) -> None:
        for text in set(texts):
            self._grid_ids[_make_key(text)][tag].add(id(table.grid))

    def _lists_methods(self, column: Column) -> bool:
        sample = column.sample
        if get_word_list("method").heads(column.leaf) or any(map(self.is_own_method, sample)):
            return True
        return 3 * sum(map(get_word_list("model_family").is_in, sample)) >= len(sample)


def _make_key(text: str) -> str:
    return normalize_key(clean_method(text))
