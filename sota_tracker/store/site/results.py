"""Reads the results that pages show, for many pages in one ordered scan.

Each function needs the temporary tables of `fetch_catalog`.
"""

from collections.abc import Iterable
from datetime import date
from typing import Literal, NamedTuple

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.site.row_buffer import RowBuffer
from sota_tracker.store.typed_rows import fetch_named_rows, match_ids, select_fields

type DateBasis = Literal["result", "release", "paper", "first_seen"]

_SELECTED = match_ids("board_id", "ids")
_PAPER_MONTH = r"""try_strptime(regexp_extract(
    {url}, 'arxiv\.org/(?:abs|pdf|html)/(\d{{4}})\.\d{{4}}', 1), '%y%m')::DATE"""
# `day` is a date's ordinal, which converts to Python faster than a date.
_DESCRIBED_RESULTS = f"""
SELECT results.*, document_title,
    coalesce({_PAPER_MONTH.format(url="origin_paper_url")}, {_PAPER_MONTH.format(url="paper_url")})
        AS paper_date,
    coalesce(result_date, release_date, paper_date, first_seen::DATE) - DATE '0001-01-01' + 1
        AS day,
    CASE WHEN result_date IS NOT NULL THEN 'result' WHEN release_date IS NOT NULL THEN 'release'
        WHEN paper_date IS NOT NULL THEN 'paper' ELSE 'first_seen' END AS date_basis
FROM results JOIN site_documents USING (source, document)
WHERE {_SELECTED}
"""
_BOARD_RESULTS = f"""
FROM ({_DESCRIBED_RESULTS}) JOIN (SELECT board_id, board_index FROM site_boards) USING (board_id)
LEFT JOIN (
    SELECT board_id, entry_id, min(rank) AS entry_rank, min(lower(method)) AS entry_name
    FROM results WHERE {_SELECTED} AND copies > 1 GROUP BY ALL
) USING (board_id, entry_id)
ORDER BY board_index, coalesce(entry_rank, rank), coalesce(entry_name, lower(method)), entry_id,
    NOT is_primary, source, result_id
"""
_BENCHMARK_ENTRIES = f"""
FROM ({_DESCRIBED_RESULTS}) JOIN (SELECT board_id, board_index FROM site_boards) USING (board_id)
WHERE is_primary ORDER BY board_index, rank, lower(method), entry_id
"""
_SUBJECT_JOINS = {
    "method": """JOIN (SELECT method_id, subject_number FROM site_methods) USING (method_id)
        WHERE is_primary AND""",
    "paper": """JOIN site_paper_urls USING (paper_url)
        JOIN (SELECT paper_id, subject_number FROM site_papers) USING (paper_id) WHERE""",
}
_SUBJECT_RESULTS = f"""
SELECT * REPLACE (display_name AS method)
FROM results JOIN site_documents USING (source, document)
JOIN (SELECT board_id, board_index FROM site_boards) USING (board_id)
{{join}} {match_ids("subject_number::VARCHAR", "ids")}
ORDER BY subject_number, board_index, rank, result_id
"""


class BoardResult(NamedTuple):
    result_id: str
    entry_id: str
    method_id: str
    display_name: str
    method: str
    method_text: str
    score: float
    value: float
    value_text: str
    decimals: int
    scale_factor: float
    metric_text: str
    unit: str | None
    rank: int | None
    group_rank: int | None
    group_id: str
    tied_with_leader: bool | None
    standard_error: float | None
    stderr: float | None
    stddev: float | None
    ci_low: float | None
    ci_high: float | None
    n: int | None
    approximate: bool
    confidence: str
    sentence: str | None
    unranked_reason: str | None
    correction: str | None
    config: str
    provenance: str
    is_own: bool
    result_date: date | None
    day: int
    date_basis: DateBasis
    submitter: str | None
    organisation: str | None
    parameters: float | None
    open_weights: bool | None
    cost: float | None
    paper_title: str | None
    paper_url: str | None
    origin_paper_url: str | None
    code_url: str | None
    external_id: str | None
    source: str
    source_url: str
    document: str
    document_title: str
    locator: str


class BenchmarkEntry(NamedTuple):
    method_id: str
    display_name: str
    score: float
    decimals: int
    scale_factor: float
    rank: int | None
    protocol: str
    is_own: bool
    source: str
    source_url: str
    document_title: str
    day: int
    date_basis: DateBasis
    parameters: float | None
    open_weights: bool | None
    cost: float | None
    paper_url: str | None
    origin_paper_url: str | None
    code_url: str | None


class SubjectResult(NamedTuple):
    """A result on the page of its method or paper."""

    board_index: int
    method: str
    score: float
    decimals: int
    scale_factor: float
    rank: int | None
    protocol: str
    provenance: str
    source: str
    source_url: str
    document_title: str


class StabilityRow(NamedTuple):
    board_id: str
    method: str
    items: int
    mean: float
    mean_low: float
    mean_high: float
    rank_low: int
    rank_high: int
    p_beats_next: float | None


def fetch_board_results(
    connection: DuckDBPyConnection, board_ids: Iterable[str]
) -> RowBuffer[BoardResult]:
    """By `board_index`, then by rank, with the copies of an entry after its primary result."""
    return _fetch_buffer(connection, BoardResult, _BOARD_RESULTS, board_ids)


def fetch_benchmark_entries(
    connection: DuckDBPyConnection, board_ids: Iterable[str]
) -> RowBuffer[BenchmarkEntry]:
    """By `board_index`, then by rank."""
    return _fetch_buffer(connection, BenchmarkEntry, _BENCHMARK_ENTRIES, board_ids)


def fetch_subject_results(
    connection: DuckDBPyConnection, kind: Literal["method", "paper"], numbers: Iterable[int]
) -> RowBuffer[SubjectResult]:
    """`numbers` are positions, from 1, in the catalog's list of that `kind`."""
    sql = _SUBJECT_RESULTS.format(join=_SUBJECT_JOINS[kind])
    return _fetch_buffer(connection, SubjectResult, sql, map(str, numbers))


def fetch_stability(connection: DuckDBPyConnection, board_ids: Iterable[str]) -> list[StabilityRow]:
    sql = f"FROM stability WHERE {_SELECTED} ORDER BY position"
    return fetch_named_rows(connection, StabilityRow, sql, ids=" ".join(board_ids))


def _fetch_buffer[Row: NamedTuple](
    connection: DuckDBPyConnection, row_type: type[Row], sql: str, ids: Iterable[str]
) -> RowBuffer[Row]:
    relation = connection.sql(select_fields(row_type, sql), params={"ids": " ".join(ids)})
    return RowBuffer(relation.to_arrow_table(100_000), row_type)
