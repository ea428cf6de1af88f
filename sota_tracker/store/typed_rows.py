"""Runs a query whose rows are instances of a NamedTuple, matched to its columns by name."""

from typing import NamedTuple

lazy from duckdb import DuckDBPyConnection


def select_fields(row_type: type[NamedTuple], sql: str) -> str:
    """SQL for the columns of `sql` that `row_type` names, in its order. Row order is kept."""
    return f"SELECT {', '.join(f'"{name}"' for name in row_type._fields)} FROM ({sql})"


def fetch_named_rows[Row: NamedTuple](
    connection: DuckDBPyConnection, row_type: type[Row], sql: str, **parameters: object
) -> list[Row]:
    rows = connection.execute(select_fields(row_type, sql), parameters or None).fetchall()
    return list(map(row_type._make, rows))


def match_ids(column: str, parameter: str) -> str:
    """SQL that tests `column` against space-separated ids, which bind faster than a list."""
    return f"{column} IN (SELECT unnest(string_split(${parameter}, ' ')))"
