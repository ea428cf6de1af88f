"""Runs the paired bootstrap on the boards of a batch whose entries have per-item scores."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from operator import itemgetter

import orjson
lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.bulk import insert_rows
from sota_tracker.store.rows import Row, stream_rows
lazy from sota_tracker.stats.bootstrap import compute_stability

_ENTRIES = """
    SELECT board_id, entry_id, result_id, method, direction, score_factor, items FROM itemised
    WHERE rank IS NOT NULL AND NOT contradicted
    QUALIFY row_number() OVER (PARTITION BY board_id, entry_id ORDER BY result_id) = 1
    ORDER BY board_id, rank, entry_id
"""

# Pairing is the sharper test, so it replaces the z-test wherever it covers the leader.
_MARK_TIES = """
    UPDATE standings SET tied_with_leader = paired.p_beats_leader > 0.025
    FROM derived.stability AS paired
    WHERE paired.board_id = standings.board_id AND paired.entry_id = standings.entry_id
        AND standings.rank > 1 AND paired.board_id IN (
            SELECT board_id FROM derived.stability JOIN standings USING (board_id, entry_id)
            WHERE position = 1 AND rank = 1
        )
"""


def resample(connection: DuckDBPyConnection) -> None:
    insert_rows(connection, "derived.stability", _compute_stability(connection))
    connection.execute(_MARK_TIES)


def _compute_stability(connection: DuckDBPyConnection) -> Iterator[Row]:
    for _board_id, rows in groupby(stream_rows(connection, _ENTRIES), itemgetter("board_id")):
        entries = {row["entry_id"]: row for row in rows}
        scores = _select_comparable({key: _read_item_scores(row) for key, row in entries.items()})
        if len(scores) < 2:
            continue
        direction = next(iter(entries.values()))["direction"]
        outcome = compute_stability(scores, higher_is_better=direction == "higher")
        for position, row in enumerate(outcome.rows, 1):
            placed = {"position": position, "items": outcome.items}
            yield asdict(row) | entries[row.method] | placed


def _read_item_scores(entry: Row) -> dict[str, float]:
    factor = entry["score_factor"]
    return {item: score * factor for item, score in orjson.loads(entry["items"]).items()}


def _select_comparable(scores: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """From the best entry down, those that leave over half of its items shared by all."""
    best = next(iter(scores.values()))
    shared, kept = set(best), {}
    for entry_id, items in scores.items():
        common = shared & items.keys()
        if len(common) >= 2 and len(common) * 2 > len(best):
            shared, kept[entry_id] = common, items
    return kept
