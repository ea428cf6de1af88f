"""Turns likely merges into corrections that a user can paste into `sota.toml`."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from duckdb import DuckDBPyConnection

from sota_tracker.records.settings import CorrectedValues, Correction
from sota_tracker.registry.registry import Registry
from sota_tracker.store.board_links.labels import LabelReader, Series, format_labels, get_vagueness
from sota_tracker.store.board_links.update import fetch_series
from sota_tracker.store.schema import read_sql


def suggest_board_merges(
    connection: DuckDBPyConnection, registry: Registry, board_ids: Collection[str]
) -> Iterator[Correction]:
    """Moves each board that has exactly one more specific related board, with no label conflict."""
    boards = {board.board_id: board for board in fetch_series(connection, "select_boards")}
    read_label = LabelReader(registry).read_label
    sources: dict[str, list[str]] = {}
    targets = defaultdict(list)
    for board_id, related_id, selectable_sources in connection.execute(
        read_sql("board_links/select_suggestions")
    ).fetchall():
        board, related = boards[board_id], boards[related_id]
        if board_id not in board_ids and related_id not in board_ids:
            continue
        labels = read_label(board), read_label(related)
        if (
            related.identified
            and get_vagueness(related, labels[1]) < get_vagueness(board, labels[0])
            and not labels[0].conflicts_with(labels[1])
        ):
            targets[board_id].append(related)
            sources[board_id] = selectable_sources
    for board_id, [target, *others] in targets.items():
        for source in () if others else sources[board_id]:
            yield from _build_corrections(source, boards[board_id], target)


def _build_corrections(source: str, board: Series, target: Series) -> Iterator[Correction]:
    reason = f"The same benchmark as {format_labels(target)}"
    split = board.split if board.is_split_stated else None
    selector = Correction.model_construct(
        reason=reason, source=source, dataset=board.dataset, split=split
    )
    if board.dataset != target.dataset or not board.identified:
        yield selector.model_copy(update={"alias_of": target.dataset})
    if board.metric != target.metric:
        yield selector.model_copy(update={"metric": board.metric, "alias_of": target.metric})
    if board.split != target.split:
        values = CorrectedValues(split=target.split or "")
        yield selector.model_copy(update={"metric": board.metric, "set": values})


def suggest_method_alias(connection: DuckDBPyConnection, result_ids: list[str]) -> Correction:
    """For the methods of two results, renames the one that has fewer results."""
    [(name,), (alias,)] = connection.execute(
        """SELECT min(method) FROM results
            WHERE method_id IN (SELECT method_id FROM results WHERE list_contains(?, result_id))
            GROUP BY method_id ORDER BY count(*) DESC, method_id""",
        [result_ids],
    ).fetchall()
    return Correction(reason=f"A spelling of {name}", method=alias, alias_of=name)
