"""Runs the SQL files of `schemas/`, and moves Python values into DuckDB in bulk."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile

import orjson
from duckdb import DuckDBPyConnection

from sota_tracker.store.encoding import encode
from sota_tracker.store.schema import read_sql


def run_sql_file(connection: DuckDBPyConnection, name: str, **values: object) -> DuckDBPyConnection:
    """Runs each statement of `schemas/NAME.sql` with the `values` that it names as `$name`."""
    for statement in connection.extract_statements(read_sql(name)):
        connection.execute(statement, {key: values[key] for key in statement.named_parameters})
    return connection


def insert_rows(connection: DuckDBPyConnection, table: str, rows: Iterable[object]) -> None:
    """Appends dataclasses or mappings by field name, a hundred times faster than `executemany`."""
    with NamedTemporaryFile(dir=_get_scratch_directory(connection), suffix=".ndjson") as file:
        file.writelines(encode(row) + b"\n" for row in rows)
        size = file.tell()
        if not size:
            return
        file.flush()
        columns = {name: kind for name, kind, *_ in connection.execute(f"DESC {table}").fetchall()}
        options = "columns = ?, maximum_object_size = ?, hive_partitioning = false"
        connection.execute(
            f"INSERT INTO {table} FROM read_ndjson(?, {options})",
            [escape_glob(file.name), columns, min(size + 1, 128 << 20)],
        )


def encode_json_parameter(values: Iterable[object] | Mapping[str, object]) -> str:
    """A long list as one parameter: DuckDB binds a Python list an element at a time."""
    return orjson.dumps(values, default=list).decode()


def escape_glob(path: Path | str) -> str:
    """DuckDB reads every path as a pattern, and a workspace may be called `boards [old]`."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(path))


def _get_scratch_directory(connection: DuckDBPyConnection) -> Path:
    """Beside the draft, where the next run clears up after a killed one."""
    [(spill,)] = connection.execute("SELECT current_setting('temp_directory')").fetchall()
    return Path(spill).parent
