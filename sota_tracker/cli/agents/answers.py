"""Answers one tool call, from stdin to stdout, within a bound on its size and on memory."""

import json
import logging.handlers
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict
from itertools import islice
from operator import itemgetter
from typing import Any
lazy import resource

from sota_tracker.errors import SotaError
from sota_tracker.publish.delimited import to_json_text
from sota_tracker.publish.phrases import Row
from sota_tracker.redaction.fields import redact_paths
from sota_tracker.tracker import Tracker
lazy from sota_tracker.publish.papers import to_latex, to_markdown, to_records

MOST_ROWS = 200
MOST_CHARACTERS = 24_000

_MOST_MEMORY = 4 << 30
_LONGEST_TEXT = 1_000
_LONGEST_LIST = 50
_OF_BOARD = (
    *("board_id", "title", "unit", "direction", "direction_reason", "leader", "disputed"),
    *("leader_evidence", "entries", "tie_test", "sources", "updated_at"),
)
_CAVEAT_FIELDS = ("kind", "severity", "message", "related_board_id")
_OF_ENTRY = (
    *("board_id", "rank", "group_rank", "method", "submitter", "score", "value_text", "protocol"),
    *("standard_error", "tied_with_leader", "unranked_reason", "provenance", "result_date"),
    *("parameters", "open_weights", "sources", "source_url", "paper_url", "result_id"),
)
_OF_MODEL = (
    *("method_id", "method", "organisation", "parameters", "open_weights", "license"),
    *("release_date", "capability_index", "capability_low", "capability_high", "scores"),
)
_OF_SCORE = ("board_id", "result_id", "score", "rank", "source", "disagrees")
_MAX_MODEL_BOARDS = 8


def answer_call(tracker: Tracker, tool: str, arguments: Mapping[str, Any]) -> Row:
    """`rows`, the `boards` behind them, and whether either was cut to fit."""
    found = redact_paths(_TOOLS[tool](tracker, **arguments), tracker.workspace.root)
    always, rows = found.pop("board_ids", []), found.pop("rows")
    of_rows = [str(row.get("board_id")) for row in rows[:MOST_ROWS]]
    described = tracker.boards([*always, *of_rows], as_of=arguments.get("as_of"))
    boards = {board["board_id"]: _build_context(board) for board in described}
    latex_or_markdown = found.pop("table", None)
    kept = min(len(rows), MOST_ROWS)
    while True:
        board_ids = dict.fromkeys([*always, *of_rows[:kept]])
        shown = [_truncate_value(row) for row in rows[:kept]]
        reply: Row = _truncate_value(found) | {
            "boards": [boards[board_id] for board_id in board_ids if board_id in boards],
            "rows": shown,
            "truncated": shown != rows or found.get("matching", 0) > kept,
        }
        reply |= {"table": latex_or_markdown} if latex_or_markdown else {}
        if len(to_json_text(reply)) <= MOST_CHARACTERS:
            return reply
        if kept <= 1:
            raise SotaError("The answer is too large. Ask for fewer rows, columns or metrics.")
        kept = kept * 3 // 4


def _search(tracker: Tracker, text: str, top: int) -> Row:
    hits = tracker.search(text, top=top + 1)
    names = ("kind", "board_id", "title", "method", "score", "rank", "result_id", "paper_title")
    return {
        "rows": [_select_stated_fields(hit, names) for hit in hits[:top]],
        "matching": len(hits),
    }


def _answer_board(tracker: Tracker, **arguments: Any) -> Row:
    board = tracker.show(**arguments)
    rows = [_select_stated_fields(entry, _OF_ENTRY) for entry in board["rows"]]
    counts = {"matching": board["matching"], "unknown": board["unknown"]}
    return {"board_ids": [board["board_id"]], "rows": rows} | counts


def _answer_models(tracker: Tracker, **arguments: Any) -> Row:
    records = tracker.models(**arguments)
    rows = [_select_stated_fields(record, _OF_MODEL) for record in records]
    for row in rows:
        row["board_count"] = len(row["scores"])
        cells = islice(row["scores"].items(), _LONGEST_LIST)
        row["scores"] = {title: _select_stated_fields(cell, _OF_SCORE) for title, cell in cells}
    board_ids = Counter(cell["board_id"] for row in rows for cell in row["scores"].values())
    return {
        "board_ids": [board_id for board_id, _ in board_ids.most_common(_MAX_MODEL_BOARDS)],
        "rows": rows,
        "matching": records.table.matching,
        "unknown": records.table.unknown,
        "held_out_error": records.table.capabilities.held_out_error,
    }


def _compare(tracker: Tracker, format: str, **arguments: Any) -> Row:
    table = tracker.compare(**arguments)
    text = {"latex": to_latex, "markdown": to_markdown}.get(format)
    return {
        "board_ids": [board["board_id"] for board in table.boards],
        "verdicts": [asdict(verdict) for verdict in table.verdicts],
        "remarks": [*table.remarks, *table.findings],
        "command": table.command,
        "rows": [] if text else to_records(table),
        "table": text and text(table),
    }


def _check(tracker: Tracker, text: str, mine: list[str]) -> Row:
    findings = tracker.check(text=text, mine=mine)
    counts = Counter(finding["kind"] for finding in findings)
    return {"rows": findings, "counts": dict(counts), "matching": len(findings)}


def _answer_changes(tracker: Tracker, since: str, board: str | None, top: int) -> Row:
    changes = sorted(
        tracker.changes(since, board=board), key=itemgetter("observed_at"), reverse=True
    )
    return {
        "rows": [_select_stated_fields(row, tuple(row)) for row in changes[:top]],
        "matching": len(changes),
    }


def _answer_sql(tracker: Tracker, sql: str, as_of: str | None) -> Row:
    with tracker.stream(sql, as_of=as_of) as table:
        found: Row = {"rows": list(islice(table.records(), MOST_ROWS + 1))}
    if "board_id" not in table.columns:
        found["note"] = "Select board_id too, to get each board's direction, caveats and sources."
    return found


_TOOLS: dict[str, Callable[..., Row]] = {
    "search": _search,
    "board": _answer_board,
    "models": _answer_models,
    "compare": _compare,
    "check": _check,
    "changes": _answer_changes,
    "sql": _answer_sql,
}


def _build_context(board: Row) -> Row:
    caveats = [_select_stated_fields(caveat, _CAVEAT_FIELDS) for caveat in board["caveats"]]
    context: Row = _truncate_value(_select_stated_fields(board, _OF_BOARD) | {"caveats": caveats})
    return context


def _select_stated_fields(row: Row, names: tuple[str, ...]) -> Row:
    return {name: row[name] for name in names if row[name] is not None}


def _truncate_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _truncate_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_truncate_value(item) for item in value[:_LONGEST_LIST]]
    if isinstance(value, str | bytes) and len(value) > _LONGEST_TEXT:
        return f"{value[:_LONGEST_TEXT]!s}…"
    return value


def _main() -> None:
    if sys.platform == "linux":
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > _MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, ceiling))
    warnings = logging.handlers.BufferingHandler(capacity=100)
    logging.getLogger("sota_tracker").addHandler(warnings)
    request = json.loads(sys.stdin.buffer.read())
    tracker = Tracker(request.pop("workspace"))
    try:
        reply = answer_call(tracker, request.pop("tool"), request)
    except SotaError as error:
        reply = {"error": redact_paths(str(error), tracker.workspace.root)[: 3 * _LONGEST_TEXT]}
    if warnings.buffer:
        reply["warning"] = warnings.buffer[0].getMessage()
    sys.stdout.buffer.write(to_json_text(reply).encode())


if __name__ == "__main__":
    _main()
