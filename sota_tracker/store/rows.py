"""Runs our own queries and gives their rows as dictionaries."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

lazy from duckdb import DuckDBPyConnection

type Row = dict[str, Any]

BATCH_ROWS = 2048


def fetch_rows(connection: DuckDBPyConnection, sql: str, **parameters: object) -> list[Row]:
    """Every row, with JSON columns decoded. The SQL names its parameters as `$name`."""
    return list(stream_rows(connection, sql, parameters))


def get_database_file(connection: DuckDBPyConnection) -> str:
    sql = "SELECT path FROM duckdb_databases() WHERE database_name = current_database()"
    return str(connection.execute(sql).fetchall()[0][0])


def stream_rows(
    connection: DuckDBPyConnection, sql: str, parameters: Mapping[str, object] | None = None
) -> Iterator[Row]:
    """The connection can run nothing else until the last row has been read."""
    description = connection.execute(sql, parameters).description
    names = [column[0] for column in description]
    json_names = [column[0] for column in description if str(column[1]) == "JSON"]
    while batch := connection.fetchmany(BATCH_ROWS):
        for values in batch:
            row = dict(zip(names, values, strict=True))
            for name in json_names:
                row[name] = {} if row[name] == "{}" else row[name] and json.loads(row[name])
            yield row
