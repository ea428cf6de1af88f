"""Streams the current results with the credit and licence of their sources."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TypedDict, cast

import duckdb

from sota_tracker.store.rows import BATCH_ROWS, stream_rows
from sota_tracker.store.schema import quote_literal

_CREDITED = """
    SELECT results.* REPLACE (
            derived.public_url(results.source_url, results.source, results.document) AS source_url
        ), boards.disputed,
        -- Only a saved copy of a catalog source has a licence, and then the entry's title too.
        coalesce(
            origin.credit, origin.title, if(page.licence IS NULL, NULL, page.title), results.source
        ) AS source_credit,
        coalesce(origin.licence, page.licence) AS source_licence
    FROM results
    LEFT JOIN boards ON boards.board_id = results.board_id
    LEFT JOIN stored.sources AS origin ON origin.source = results.source
    LEFT JOIN stored.documents AS page
        ON page.source = results.source AND page.document = results.document
"""


class DatasetResult(TypedDict):
    task: str
    own_document: str | None
    dataset: str
    split: str | None
    metric: str
    direction: str
    method: str
    method_id: str
    submitter: str | None
    score: float
    scale_factor: float
    decimals: int
    protocol: dict[str, str]
    is_primary: bool
    unranked_reason: str | None
    result_date: date | None
    paper_title: str | None
    paper_url: str | None
    code_url: str | None
    source: str
    source_url: str
    source_credit: str
    source_licence: str | None


def count_results(connection: duckdb.DuckDBPyConnection) -> int:
    return int(connection.execute("SELECT count(*) FROM results").fetchall()[0][0])


def is_read_from(connection: duckdb.DuckDBPyConnection, file: Path) -> bool:
    query = "FROM stored.documents WHERE url = ? AND result_count > 0 LIMIT 1"
    return bool(connection.execute(query, [file.as_uri()]).fetchall())


def list_export_columns(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return connection.sql(_CREDITED).columns


def stream_export_tuples(connection: duckdb.DuckDBPyConnection) -> Iterator[tuple[object, ...]]:
    """JSON columns stay text, for CSV cells."""
    connection.execute(_CREDITED)
    while batch := connection.fetchmany(BATCH_ROWS):
        yield from batch


def iter_credited_json(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    connection.execute(
        f"""SELECT to_json(credited) FROM (
                SELECT * REPLACE (replace(first_seen::VARCHAR, ' ', 'T') AS first_seen)
                FROM ({_CREDITED})
            ) AS credited"""
    )
    while batch := connection.fetchmany(BATCH_ROWS):
        yield from (line for (line,) in batch)


def write_parquet(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    try:
        connection.execute(
            f"""COPY ({_CREDITED}) TO {quote_literal(str(path))}
                (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)"""
        )
    except duckdb.IOException as error:
        raise OSError(str(error)) from None


def stream_results_by_dataset(connection: duckdb.DuckDBPyConnection) -> Iterator[DatasetResult]:
    """In order of task and dataset. `own_document` keeps a guessed dataset apart from others."""
    rows = stream_rows(
        connection,
        f"""SELECT coalesce(credited.task, 'Unknown task') AS task,
                if(identified, NULL, source || document) AS own_document,
                credited.dataset, credited.split, credited.metric, credited.direction,
                method, method_id, submitter, score, scale_factor, decimals, protocol, is_primary,
                unranked_reason, result_date, paper_title, paper_url, code_url, source, source_url,
                source_credit, source_licence
            FROM ({_CREDITED}) AS credited JOIN boards USING (board_id)
            ORDER BY 1, credited.dataset, own_document, credited.split NULLS FIRST,
                credited.metric, rank, result_id""",
    )
    return cast(Iterator[DatasetResult], rows)
