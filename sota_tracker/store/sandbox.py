"""Runs a user's SQL so that it can read the database and do nothing else."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any
lazy import shutil
lazy from tempfile import TemporaryDirectory

import duckdb
lazy import pyarrow as pa

from sota_tracker.errors import SotaError
from sota_tracker.store.database import is_damage
from sota_tracker.store.rows import BATCH_ROWS, Row, get_database_file

type Parameters = Sequence[object] | Mapping[str, object] | None
type _Batch = list[tuple[Any, ...]]

# A SELECT can hold a COPY, and without external access DuckDB still lets SQL name the database's
# own files. So the guard is to take the file system away; the open database stays readable.
_NO_FILES = "SET disabled_filesystems = 'LocalFileSystem'"
_SEAL = "SET TimeZone = 'UTC'; SET enable_external_access = false"
MEMORY = "1200MB"  # past it, a query spills to disk
_READS = {"SELECT", "EXPLAIN", "PRAGMA", "CALL", "MULTI"}  # a PIVOT is a MULTI
_READ_ONLY = (
    "Queries are read-only and reach no file or network. "
    "`sota export` writes files, and a DuckDB client can open sota.duckdb for anything else."
)


class _OutOfMemoryError(SotaError):
    pass


@dataclass(frozen=True)
class Table:
    """The answer to a query. `rows` is a stream."""

    columns: list[str]
    rows: Iterator[Sequence[Any]]

    def records(self) -> Iterator[Row]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)


@contextmanager
def run_query(
    connection: duckdb.DuckDBPyConnection, sql: str, parameters: Parameters
) -> Iterator[Table]:
    """Seals the connection for good, and starts the query."""
    with _run_sealed(connection, sql, lambda sealed: _start(sealed, sql, parameters)) as table:
        yield table


def run_arrow_query(
    connection: duckdb.DuckDBPyConnection, sql: str, parameters: Parameters
) -> pa.Table:
    """As `run_query`, but returns all rows as an Arrow table with DuckDB's column types."""

    def fetch_table(sealed: duckdb.DuckDBPyConnection) -> pa.Table:
        return _fetch_interruptibly(
            sealed, lambda: sealed.sql(sql, params=parameters).to_arrow_table()
        )

    with _run_sealed(connection, sql, fetch_table) as table:
        return table.rename_columns(_make_distinct_names(table.column_names))


@contextmanager
def _run_sealed[Result](
    connection: duckdb.DuckDBPyConnection,
    sql: str,
    start: Callable[[duckdb.DuckDBPyConnection], Result],
) -> Iterator[Result]:
    with _translate_query_errors():
        _require_one_read(connection, sql)
    for attempt in _iter_attempts(connection):
        with attempt as sealed:
            try:
                result = start(sealed)
            except _OutOfMemoryError as error:
                failure = error
                continue
            yield result
            return
    raise failure


def _iter_attempts(
    connection: duckdb.DuckDBPyConnection,
) -> Iterator[AbstractContextManager[duckdb.DuckDBPyConnection]]:
    file = get_database_file(connection)
    connection.execute(f"SET memory_limit = '{MEMORY}'; SET temp_directory = ''")
    connection.execute(f"{_SEAL}; {_NO_FILES}")
    yield nullcontext(connection.execute("SET lock_configuration = true"))
    connection.close()  # to free its memory
    yield _open_spilling_copy(file, {"memory_limit": MEMORY})
    yield _open_spilling_copy(file, {})  # lists and some other aggregates cannot spill


@contextmanager
def _open_spilling_copy(file: str, limits: dict[str, Any]) -> Iterator[duckdb.DuckDBPyConnection]:
    """Spilling needs the file system, so all that SQL can name there must be disposable."""
    with TemporaryDirectory(prefix="sota-") as folder:
        copy = shutil.copyfile(file, f"{folder}/sota.duckdb")
        config = limits | {"autoinstall_known_extensions": False}
        with duckdb.connect(copy, read_only=True, config=config) as connection:
            connection.execute(f"SET enable_progress_bar = false; {_SEAL}")
            yield connection.execute("SET lock_configuration = true")


def _start(connection: duckdb.DuckDBPyConnection, sql: str, parameters: Parameters) -> Table:
    # Most faults show in the first batch, before anything is printed.
    first = _fetch_interruptibly(
        connection, lambda: connection.execute(sql, parameters).fetchmany(BATCH_ROWS)
    )
    description = connection.description or []
    json_columns = [place for place, column in enumerate(description) if _is_json(str(column[1]))]
    names = _make_distinct_names([column[0] for column in description])
    return Table(names, _stream(connection, first, json_columns))


def _require_one_read(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    if re.search("[\ud800-\udfff]", sql):
        raise SotaError("The SQL is not UTF-8 text. Type it again in a UTF-8 terminal.")
    statements = connection.extract_statements(sql)
    for statement in statements:
        if statement.type.name not in _READS:
            raise SotaError(f"{statement.type.name} is not allowed. {_READ_ONLY}")
    if len(statements) != 1:
        raise SotaError(
            f"Expected one SQL statement and found {len(statements)}. Try: SELECT * FROM leaders"
        )


def _is_json(kind: str) -> bool:
    return kind.rstrip("[]") == "JSON"


def _decode_value(value: str | list[Any] | None) -> Any:
    return [*map(_decode_value, value)] if isinstance(value, list) else value and json.loads(value)


def _stream(
    connection: duckdb.DuckDBPyConnection, batch: _Batch, json_columns: list[int]
) -> Iterator[Sequence[Any]]:
    while batch:
        for row in map(list, batch):
            for place in json_columns:
                row[place] = _decode_value(row[place])
            yield row
        batch = _fetch_interruptibly(connection, lambda: connection.fetchmany(BATCH_ROWS))


def _fetch_interruptibly[Result](
    connection: duckdb.DuckDBPyConnection, fetch: Callable[[], Result]
) -> Result:
    """Fetches on another thread, because DuckDB does not notice Ctrl-C while it computes."""
    with ThreadPoolExecutor(1) as thread, _translate_query_errors():
        try:
            return thread.submit(fetch).result()
        except KeyboardInterrupt, SystemExit:
            connection.interrupt()
            raise


def _make_distinct_names(names: list[str]) -> list[str]:
    """A join repeats names, and an object keeps only one value for each."""
    distinct: dict[str, None] = {}
    for name in names:
        candidate, copies = name, 0
        while candidate in distinct or (copies and candidate in names):
            copies += 1
            candidate = f"{name}_{copies}"
        distinct[candidate] = None
    return list(distinct)


@contextmanager
def _translate_query_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.PermissionException:
        raise SotaError(f"That query names a file or an address. {_READ_ONLY}") from None
    except duckdb.OutOfMemoryException:
        raise _OutOfMemoryError(
            "The query needs more memory or temporary space than there is. "
            "Select fewer columns or rows, or set TMPDIR to a larger disk."
        ) from None
    except duckdb.Error as error:
        if is_damage(error):
            raise
        raise SotaError(
            f"The query failed. {str(error).strip()}\n"
            "`SHOW TABLES` lists the views, and `DESCRIBE results` the columns of one."
        ) from None
