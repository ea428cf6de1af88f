"""Reads boards with their caveats and entries."""

from collections.abc import Sequence

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.lookup import format_board_title
from sota_tracker.store.methods.filters import (
    Condition,
    Filters,
    count_unknown,
    list_method_conditions,
    list_result_conditions,
)
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.schema import quote_literal

PUBLIC_URL = "derived.public_url(source_url, source, document) AS source_url"
SELECT_PUBLIC_RESULTS = f"SELECT * REPLACE ({PUBLIC_URL}) FROM results"


def build_in_condition(column: str, values: Sequence[str]) -> str:
    """A test with its values written out, which lets DuckDB skip the rest of the table."""
    return f"{column} IN ({', '.join(map(quote_literal, values))})" if values else "false"


def read_boards(connection: DuckDBPyConnection, board_ids: Sequence[str]) -> list[Row]:
    """Rows of `boards` in the order asked for, each with its `title` and `caveats`."""
    chosen = build_in_condition("board_id", board_ids)
    boards: dict[str, Row] = {
        board["board_id"]: board | {"title": format_board_title(board), "caveats": []}
        for board in fetch_rows(connection, f"FROM boards WHERE {chosen}")
    }
    for caveat in fetch_rows(connection, f"FROM caveats WHERE {chosen} ORDER BY priority, message"):
        boards[caveat.pop("board_id")]["caveats"].append(caveat)
    return [boards[board_id] for board_id in board_ids if board_id in boards]


def read_entries(
    connection: DuckDBPyConnection, board_id: str, filters: Filters, top: int | None
) -> tuple[list[Row], int]:
    """One row for each entry, best first, with its `sources`; and how many pass the filters."""
    on_board = build_in_condition("board_id", [board_id])
    tests = [condition.sql for condition in _list_conditions(connection, on_board, filters)]
    # An entry passes when any of its copies does. Only the rows shown are read in full.
    passing = f"""FROM results WHERE {" AND ".join([on_board, *(tests or ["is_primary"])])}
        QUALIFY row_number() OVER (PARTITION BY entry_id ORDER BY is_primary DESC, result_id) = 1"""
    order = "ORDER BY rank NULLS LAST, method, result_id"
    if top:
        chosen = fetch_rows(
            connection,
            f"""SELECT result_id, count(*) OVER () AS matching
                FROM (SELECT result_id, rank, method {passing}) {order} LIMIT {int(top)}""",
        )
        shown = build_in_condition("result_id", [row["result_id"] for row in chosen])
    else:
        shown = f"result_id IN (SELECT result_id {passing})"
    sql = f"{SELECT_PUBLIC_RESULTS} WHERE {on_board} AND {shown} {order}"
    entries = fetch_rows(connection, sql)
    _add_sources(connection, on_board, entries)
    return entries, chosen[0]["matching"] if top and chosen else len(entries)


def count_unknown_entries(
    connection: DuckDBPyConnection, board_id: str, filters: Filters
) -> dict[str, int]:
    """Count, by column, the entries that `filters` drop only for lack of a value."""
    on_board = build_in_condition("board_id", [board_id])
    conditions = _list_conditions(connection, on_board, filters)
    return count_unknown(connection, f"(FROM results WHERE {on_board})", "entry_id", conditions)


def _list_conditions(
    connection: DuckDBPyConnection, on_board: str, filters: Filters
) -> list[Condition]:
    return list_method_conditions(filters) + list_result_conditions(connection, filters, on_board)


def _add_sources(connection: DuckDBPyConnection, on_board: str, entries: list[Row]) -> None:
    copied = [entry["entry_id"] for entry in entries if entry["copies"] > 1]
    sources = dict(
        connection.execute(
            f"""SELECT entry_id, list_sort(list(DISTINCT source)) FROM results
                WHERE {on_board} AND {build_in_condition("entry_id", copied)} GROUP BY entry_id"""
        ).fetchall()
    )
    for entry in entries:
        entry["sources"] = sources.get(entry["entry_id"], [entry["source"]])
