"""Gathers what lies behind one result."""

from dataclasses import asdict

lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.store.lookup import (
    build_ambiguity_error,
    parse_id_prefix,
    parse_typed_words,
    split_search_words,
)
from sota_tracker.store.methods.lookup import read_identity_evidence, read_methods
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.search import find_results
from sota_tracker.store.standings import (
    PUBLIC_URL,
    SELECT_PUBLIC_RESULTS,
    build_in_condition,
    read_boards,
)

_WEIGHED = 100


def trace(connection: DuckDBPyConnection, text: str) -> Row:
    """The row of `results`, with its `board`, the `other_copies` and the size of its group."""
    result = _find_result(connection, text)
    [board] = read_boards(connection, [result["board_id"]])
    on_board = build_in_condition("board_id", [result["board_id"]])
    copies = fetch_rows(
        connection,
        f"""SELECT result_id, source, {PUBLIC_URL}, locator, value_text FROM results
            WHERE {on_board} AND entry_id = $entry AND result_id != $result ORDER BY ALL""",
        entry=result["entry_id"],
        result=result["result_id"],
    )
    [group] = fetch_rows(
        connection,
        f"""SELECT count(rank) AS group_size FROM results
            WHERE {on_board} AND is_primary AND group_id = $group_id""",
        group_id=result["group_id"],
    )
    links = connection.execute(
        """SELECT evidence FROM derived.board_links JOIN stored.claims USING (column_id)
            WHERE result_id = ? AND valid_to IS NULL""",
        [result["result_id"]],
    ).fetchall()
    board_link = links[0][0] if links else None
    [method] = read_methods(connection, [result["method_id"]])
    evidence = read_identity_evidence(connection, result["result_id"])
    result["identity"] = asdict(method) | {"evidence": evidence}
    return result | group | {"board": board, "other_copies": copies, "board_link": board_link}


def _find_result(connection: DuckDBPyConnection, text: str) -> Row:
    found = _find_by_id(connection, text) or _find_by_name(connection, text)
    if not found:
        raise SotaError(
            f"No current result matches {text!r}. Give an id from `sota show` or `sota search`, "
            "or a method and its board. For a withdrawn result, add --as-of."
        )
    if len(found) > 1:
        boards = read_boards(connection, [row["board_id"] for row in found])
        candidates = [
            f"{row['result_id']} {row['method']}, {row['score']:g} on {board['title']}"
            for row, board in zip(found, boards, strict=True)
        ]
        raise build_ambiguity_error(text, "results", candidates)
    query = f"{SELECT_PUBLIC_RESULTS} WHERE result_id = $id"
    return fetch_rows(connection, query, id=found[0]["result_id"])[0]


def _find_by_id(connection: DuckDBPyConnection, text: str) -> list[Row]:
    if not (prefix := parse_id_prefix(text)):
        return []
    return fetch_rows(
        connection,
        f"""SELECT result_id, board_id, method, score FROM results
            WHERE starts_with(result_id, '{prefix}') ORDER BY result_id LIMIT {_WEIGHED}""",
    )


def _find_by_name(connection: DuckDBPyConnection, text: str) -> list[Row]:
    """Whole words go before parts of words, and a method's whole name before part of one."""
    words = set(typed := parse_typed_words(text))
    found = find_results(connection, typed, _WEIGHED)
    boards = read_boards(connection, [row["board_id"] for row in found])
    fits = [
        (
            words <= set(split_search_words(f"{row['method']} {board['title']}")),
            words >= set(split_search_words(row["method"])),
        )
        for row, board in zip(found, boards, strict=True)
    ]
    return [row for row, fit in zip(found, fits, strict=True) if fit == max(fits)]
