"""Builds comparisons from the database."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.publish.papers.by_dataset import MethodRow, build_dataset_table, build_method_rows
from sota_tracker.publish.papers.by_method import build_method_table
from sota_tracker.publish.papers.table import Comparison
from sota_tracker.publish.papers.verdict import OwnScore, judge_score
from sota_tracker.store.comparing import (
    DatabaseSignificanceTester,
    find_dataset_boards,
    find_method,
    read_competing_entries,
    read_last_change,
    read_natural_range,
)
from sota_tracker.store.lookup import split_search_words
from sota_tracker.store.rows import Row
from sota_tracker.store.standings import read_boards
lazy from sota_tracker.operations.own_scores import read_own_scores, read_protocol, require_possible

_MAX_COLUMNS = 12


@dataclass(frozen=True, kw_only=True)
class Request:
    dataset: str | None
    splits: Sequence[str]
    metrics: Sequence[str]
    methods: Sequence[str]
    rows: Sequence[str]
    parameters: bool
    top: int | None
    mine: Sequence[str]
    protocol: Mapping[str, str] | None


def compare(connection: DuckDBPyConnection, request: Request, as_of: datetime | None) -> Comparison:
    if request.protocol is not None and not request.mine:
        raise SotaError("--protocol describes your own result. Give that with --mine NAME=VALUE.")
    if request.methods:
        table = _compare_methods(connection, request)
    elif request.dataset:
        table = _compare_on_dataset(connection, request)
    else:
        raise SotaError("Name a dataset, or two methods with --method A --method B.")
    table.command = _format_command(request, as_of or read_last_change(connection))
    return table


def _find_boards(connection: DuckDBPyConnection, request: Request) -> list[Row]:
    """In the order of the splits, then of the metrics."""
    boards = {
        board["board_id"]: board
        for split in request.splits or [""]
        for board in find_dataset_boards(
            connection, f"{request.dataset} {split}".strip(), request.metrics
        )
    }
    if len(datasets := list(dict.fromkeys(board["dataset"] for board in boards.values()))) > 1:
        raise SotaError(
            f"The splits are of several datasets: {', '.join(datasets)}. "
            "Give the dataset's full name."
        )
    return list(boards.values())


def _compare_on_dataset(connection: DuckDBPyConnection, request: Request) -> Comparison:
    named = _find_boards(connection, request)
    boards = named if len(request.splits) > 1 else _limit_columns(named)
    entries = read_competing_entries(
        connection, "board_id", [board["board_id"] for board in boards]
    )
    others = build_method_rows(boards, entries)
    own = _build_own_rows(connection, request, boards, entries) if request.mine else []
    _leave_one_best(boards, others, own)
    shown = _select_rows(connection, request, others) if request.rows else others[: request.top]
    table = build_dataset_table(boards, others, shown, own)
    table.has_parameters = request.parameters
    if len(boards) < len(named):
        table.findings.append(
            f"This is the split with the most results. {len(named) - len(boards)} boards of other "
            "splits would not fit; choose one with --split."
        )
    if left_out := sum(board["entries"] for board in boards) - len(entries):
        table.findings.append(
            f"Unranked results left out: {left_out}. `sota show` lists them, with the reasons."
        )
    return table


def _select_rows(
    connection: DuckDBPyConnection, request: Request, rows: list[MethodRow]
) -> list[MethodRow]:
    """The rows of the named methods, in the order given, after the first `top` of the board."""
    selected = rows[: request.top or 0]
    for name in request.rows:
        method, method_ids = find_method(connection, name)
        found = [row for row in rows if row.line.results[0]["method_id"] in method_ids]
        if not found:
            raise SotaError(
                f"--row: {method} has no ranked result in these columns. "
                f"`sota search {shlex.quote(method)}` lists its boards."
            )
        selected += [row for row in found if row not in selected]
    return selected


def _limit_columns(boards: list[Row]) -> list[Row]:
    """All the boards or, if a page could not hold so many columns, those of the largest split."""
    if len(boards) <= _MAX_COLUMNS:
        return boards
    largest = max(boards, key=lambda board: board["entries"])
    return [board for board in boards if board["split"] == largest["split"]]


def _build_own_rows(
    connection: DuckDBPyConnection, request: Request, boards: list[Row], entries: list[Row]
) -> list[MethodRow]:
    protocol = None if request.protocol is None else read_protocol(request.protocol)
    by_method: dict[str, list[OwnScore]] = {}
    for own in read_own_scores(request.mine, boards, entries):
        by_method.setdefault(own.method, []).append(own)
    lines = []
    for method, scores in by_method.items():
        method_row = MethodRow(method, protocol).with_cells([None] * len(boards))
        for own in scores:
            competitors = [entry for entry in entries if entry["board_id"] == own.board["board_id"]]
            require_possible(own, read_natural_range(connection, own.board), competitors)
            cell, verdict = judge_score(
                own, protocol, competitors, DatabaseSignificanceTester(connection)
            )
            method_row.line.cells[boards.index(own.board)] = cell
            method_row.line.verdicts.append(verdict)
        lines.append(method_row)
    return lines


def _leave_one_best(boards: list[Row], others: list[MethodRow], own: list[MethodRow]) -> None:
    """A score of the user's that is the best of its group takes the bold from those it beats."""
    for column, board in enumerate(boards):
        winners = [(each, c) for each in own if (c := each.line.cells[column]) and c.best]
        if not winners:
            continue
        best = (max if board["direction"] == "higher" else min)(cell.score for _, cell in winners)
        protocol = winners[0][0].protocol
        for each in own + others:
            cell = each.line.cells[column]
            if cell and (each.protocol == protocol or (protocol is None and board["groups"] == 1)):
                cell.best = cell.score == best


def _compare_methods(connection: DuckDBPyConnection, request: Request) -> Comparison:
    if request.mine:
        raise SotaError("--mine goes with a dataset's table. Leave out --method, or --mine.")
    if request.rows or request.parameters:
        raise SotaError("--row and --parameters go with a dataset's table. Leave out --method.")
    methods = dict(find_method(connection, text) for text in request.methods)
    ids = [method_id for of_method in methods.values() for method_id in of_method]
    if len(methods) < 2 or len(set(ids)) < len(ids):
        raise SotaError("Name two or more different methods: --method A --method B.")
    entries = [read_competing_entries(connection, "method_id", ids) for ids in methods.values()]
    shared = set.intersection(*({entry["board_id"] for entry in each} for each in entries))
    boards = _select_boards(connection, request, shared)
    if not boards:
        raise SotaError(
            f"{' and '.join(methods)} are ranked together on no board"
            f"{' that you named' if shared else ''}. `sota search NAME` lists a method's boards."
        )
    return build_method_table(
        list(methods), boards[: request.top], entries, DatabaseSignificanceTester(connection)
    )


def _select_boards(connection: DuckDBPyConnection, request: Request, shared: set[str]) -> list[Row]:
    if request.dataset:
        return [board for board in _find_boards(connection, request) if board["board_id"] in shared]
    boards = read_boards(connection, sorted(shared))
    for column, names in (("metric", request.metrics), ("split", request.splits)):
        if expected := [split_search_words(name) for name in names if name]:
            boards = [
                board for board in boards if split_search_words(board[column] or "") in expected
            ]
    return sorted(boards, key=lambda board: board["title"].casefold())


def _format_command(request: Request, moment: datetime) -> str:
    settings = [f"{key}={value}" for key, value in (request.protocol or {}).items()]
    options: dict[str, Sequence[object]] = {
        "--split": request.splits,
        "--metric": request.metrics,
        "--method": request.methods,
        "--row": request.rows,
        "--top": [request.top],
        "--mine": request.mine,
        "--protocol": [] if request.protocol is None else settings or ["none"],
        "--as-of": [f"{moment.isoformat()}Z"],
    }
    given = [(name, str(value)) for name, values in options.items() for value in values if value]
    dataset = [request.dataset] if request.dataset else []
    flags = ["--parameters"] if request.parameters else []
    words = [word for pair in given for word in pair]
    return shlex.join(["sota", "compare", *dataset, *words, *flags])
