"""Sets the draft's own method against the tracked results: missing baselines and verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from duckdb import DuckDBPyConnection

from sota_tracker.operations.check.findings import (
    DraftCell,
    Finding,
    build_finding,
    format_value,
    is_better,
)
from sota_tracker.operations.check.protocols import ProtocolComparer
from sota_tracker.publish.papers.verdict import OwnScore, judge_score
from sota_tracker.publish.phrases import format_protocol
from sota_tracker.store.comparing import DatabaseSignificanceTester, read_entries_by_id
from sota_tracker.store.drafts import ResultRow
from sota_tracker.store.standings import read_boards

MAX_MISSING_BASELINES = 3  # for one board
MAX_SIZE_RATIO = 2  # a model with more parameters than this many times ours is not comparable


def check_own_method(
    connection: DuckDBPyConnection,
    cells: Sequence[DraftCell],
    tracked: Sequence[ResultRow],
    protocols: ProtocolComparer,
) -> Iterator[Finding]:
    own_methods = {cell.result.method_id for cell in cells if cell.is_own}
    listed = {(cell.result.board_id, cell.result.method_id) for cell in cells}
    ranked: dict[str, list[ResultRow]] = defaultdict(list)
    for row in tracked:
        if row.rank and row.method_id not in own_methods:
            ranked[row.board_id].append(row)
    best_cells: dict[str, DraftCell] = {}
    for cell in cells:  # in rank order
        if cell.is_own and cell.result.rank and cell.result.board_id in ranked:
            best_cells.setdefault(cell.result.board_id, cell)
    boards = {board["board_id"]: board for board in read_boards(connection, list(best_cells))}
    tester = DatabaseSignificanceTester(connection)
    for board_id, cell in best_cells.items():
        result, competitors = cell.result, ranked[board_id]
        comparable = [row for row in competitors if not protocols.has_conflict(result, row)]
        unlisted = [row for row in comparable if (board_id, row.method_id) not in listed]
        yield from _find_missing_baselines(cell, unlisted, protocols)
        if own_baselines := _list_untracked_winners(cell, cells, competitors):
            competitors = sorted([*competitors, *own_baselines], key=lambda row: row.rank or 0)
            comparable = [row for row in competitors if not protocols.has_conflict(result, row)]
        settings = protocols.get_settings(result)
        is_exact = settings and any(row.protocol == settings for row in competitors)
        entries = read_entries_by_id(
            connection,
            _list_group_leaders(competitors if is_exact or not comparable else comparable),
        )
        protocol = settings if is_exact or not comparable else None
        own = OwnScore(
            result.method, boards[board_id], result.score, result.value_text, result.standard_error
        )
        _, verdict = judge_score(own, protocol, entries, tester, protocol_option="--config")
        against = [row for row in competitors if row.result_id in verdict.against]
        yield build_finding("verdict", cell, verdict.message, against, verdict.outcome)


def _list_untracked_winners(
    own: DraftCell, cells: Sequence[DraftCell], tracked: Sequence[ResultRow]
) -> list[ResultRow]:
    """Return the baselines of the draft's table that beat `own` and have no row in `tracked`."""
    tracked_methods = {row.method_id for row in tracked}
    return [
        cell.result
        for cell in cells
        if (cell.table, cell.result.board_id) == (own.table, own.result.board_id)
        and cell.result.protocol == own.result.protocol
        and cell.result.rank
        and not cell.is_own
        and cell.result.method_id not in tracked_methods
        and is_better(cell.result, own.result)
    ]


def _list_group_leaders(rows: list[ResultRow]) -> list[str]:
    """The ids of the best results under each protocol. `rows` is in rank order."""
    ranks: dict[str, int | None] = {}
    return [
        row.result_id for row in rows if ranks.setdefault(str(row.protocol), row.rank) == row.rank
    ]


def _find_missing_baselines(
    cell: DraftCell, competitors: list[ResultRow], protocols: ProtocolComparer
) -> Iterator[Finding]:
    own = cell.result
    best_rows: dict[str, ResultRow] = {}
    # Where most methods state their size, one that does not may be far larger.
    needs_size = 2 * sum(bool(row.parameters) for row in competitors) > len(competitors)
    for row in competitors:
        size = row.parameters or (inf if needs_size else 0)
        is_larger = own.parameters and size > MAX_SIZE_RATIO * own.parameters
        if is_better(row, own) and not is_larger and row.role == "method":
            best_rows.setdefault(row.method_id, row)
    for row in list(best_rows.values())[:MAX_MISSING_BASELINES]:
        value = format_value(row, own.scale_factor)
        message = (
            f"{row.method} ({value}; {format_protocol(protocols.get_settings(row))}; source "
            f"{row.source}) beats {cell.label} ({own.value_text}), and is not in the table."
        )
        finding = build_finding("missing_baseline", cell, message, [row])
        finding["method"], finding["value"] = row.method, finding["tracked"][0]["value"]
        yield finding
