"""Reads the benchmarks, boards, methods and papers that have pages, in order of importance."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.evidence import DOCUMENT_TITLES
from sota_tracker.store.typed_rows import fetch_named_rows

# A `*_hash` column changes with the data of a page, which is rendered again only then.
_TEMPORARY_TABLES = rf"""
CREATE OR REPLACE TEMP TABLE site_boards AS
SELECT boards.*, benchmark_id,
    row_number() OVER (ORDER BY position, board_position) - 1 AS board_index,
    hash(board_id, benchmark_id, split, metric, ranked, disputed, importance, board_position,
        shares_dataset) AS heading_hash
FROM boards JOIN (
    SELECT benchmark_id, position, importance, shares_dataset, unnest(board_ids) AS board_id,
        generate_subscripts(board_ids, 1) AS board_position
    FROM site_benchmarks
) USING (board_id);

CREATE OR REPLACE TEMP TABLE site_documents AS FROM {DOCUMENT_TITLES};

CREATE OR REPLACE TEMP TABLE site_methods AS
WITH usage AS (
    SELECT method_id, count(DISTINCT benchmark_id) AS benchmarks, count(*) AS entries,
        min(board_index) FILTER (rank IS NOT NULL) AS ranked_board_index,
        min(lower(results.dataset)) != max(lower(results.dataset)) AND min(role) != 'local'
            AS has_page,
        sum(hash(result_id, score, decimals, scale_factor, rank, protocol, provenance, source_url,
            document_title, heading_hash)) AS content_hash
    FROM results JOIN site_boards USING (board_id) JOIN site_documents USING (source, document)
    WHERE is_primary GROUP BY method_id
)
SELECT *, row_number() OVER (ORDER BY benchmarks DESC, lower(method), method_id) AS subject_number
FROM usage JOIN methods USING (method_id);

-- One paper is cited with and without "www", and on arXiv by version and as abstract, PDF or HTML.
CREATE OR REPLACE TEMP TABLE site_paper_urls AS
SELECT paper_url, regexp_replace(
    regexp_replace(paper_url, '^https?://([^/]*@)?(www\.)?|(\.md|\.pdf|/)?(#.*)?$', '', 'g'),
    '^arxiv\.org/(?:abs|pdf|html)/(.+?)(?:v\d+)?$', 'arxiv.org/abs/\1'
) AS paper_id
FROM (SELECT DISTINCT paper_url FROM results) WHERE regexp_matches(paper_url, '^https?://');

CREATE OR REPLACE TEMP TABLE site_papers AS
SELECT *, row_number() OVER (ORDER BY benchmarks DESC, lower(title), paper_id) AS subject_number
FROM (
    SELECT paper_id, coalesce(min(paper_title), paper_id) AS title, min(paper_url) AS url,
        list(DISTINCT paper_url) AS urls, count(DISTINCT benchmark_id) AS benchmarks,
        count(*) AS results,
        sum(hash(result_id, display_name, score, decimals, scale_factor, rank, protocol,
            provenance, source_url, document_title, heading_hash)) AS content_hash
    FROM results JOIN site_paper_urls USING (paper_url) JOIN site_boards USING (board_id)
    JOIN site_documents USING (source, document)
    GROUP BY paper_id HAVING min(lower(results.dataset)) != max(lower(results.dataset))
        -- An untitled link on the rows of one method would only repeat that method's page.
        AND (count(paper_title) > 0 OR starts_with(paper_id, 'arxiv.org/')
            OR min(method_id) != max(method_id))
)
"""
_BENCHMARK_TABLE = """
CREATE OR REPLACE TEMP TABLE site_benchmarks AS
SELECT *, count(*) OVER (PARTITION BY lower(dataset)) > 1 AS shares_dataset FROM benchmarks
"""
_LEADERS = """(
    SELECT board_id, derived.some_of(list_sort(list(DISTINCT display_name))) AS leader_names,
        arg_min(decimals, (lower(method), entry_id)) AS decimals,
        arg_min(scale_factor, (lower(method), entry_id)) AS scale_factor
    FROM results WHERE rank = 1 AND is_primary GROUP BY board_id
)"""
_BENCHMARKS = f"""
SELECT * REPLACE (leader_names AS leader), len(board_ids) AS board_count
FROM site_benchmarks LEFT JOIN {_LEADERS} USING (board_id) ORDER BY position
"""
_BOARDS = f"""
SELECT * REPLACE (leader_names AS leader)
FROM site_boards LEFT JOIN {_LEADERS} USING (board_id) JOIN (
    SELECT board_id, sum(hash(result_id, has_page, paper.paper_id, document_title)) AS linked_hash
    FROM results JOIN site_documents USING (source, document)
    LEFT JOIN site_methods USING (method_id)
    LEFT JOIN site_paper_urls USING (paper_url)
    LEFT JOIN site_papers AS paper USING (paper_id)
    GROUP BY board_id
) USING (board_id)
ORDER BY board_index
"""
_DATA_HASH = f"""
SELECT (SELECT sum(hash(boards)) FROM boards), (SELECT sum(hash(methods)) FROM methods),
    (SELECT sum(hash(titles)) FROM {DOCUMENT_TITLES} titles)
"""


class Benchmark(NamedTuple):
    benchmark_id: str
    area: str | None
    task: str | None
    dataset: str
    aliases: list[str]
    shares_dataset: bool  # another benchmark has a dataset of this name
    importance: float
    board_count: int
    total_entries: int
    documents: int
    sources: list[str]
    # The rest describe its main board.
    board_id: str
    split: str | None
    metric: str
    direction: str
    entries: int
    leader: str | None
    disputed: bool
    best_score: float | None
    decimals: int | None
    scale_factor: float | None


class Board(NamedTuple):
    board_id: str
    benchmark_id: str
    task: str | None
    dataset: str
    split: str | None
    metric: str
    split_order: int | None
    unit: str | None
    direction: str
    direction_basis: str | None
    direction_reason: str | None
    identified: bool
    results: int
    entries: int
    ranked: int
    sources: list[str]
    leader: str | None
    disputed: bool
    best_score: float | None
    decimals: int | None
    scale_factor: float | None
    tie_test: str | None
    updated_at: datetime | None
    stale_since: datetime | None
    source_total: int | None
    facts: list[str]
    corrections: list[str]
    revision: str
    linked_hash: int  # of the titles and links that its pages show


class Method(NamedTuple):
    method_id: str
    family_id: str | None
    method: str
    aliases: list[str]
    organisation: str | None
    parameters: float | None
    active_parameters: float | None
    open_weights: bool | None
    license: str | None
    release_date: date | None
    benchmarks: int
    entries: int
    ranked_board_index: int | None  # the most important board that ranks it
    has_page: bool
    content_hash: int


class Paper(NamedTuple):
    paper_id: str
    title: str
    url: str
    urls: list[str]
    benchmarks: int
    results: int
    content_hash: int


@dataclass(frozen=True)
class Catalog:
    benchmarks: list[Benchmark]
    boards: list[Board]  # by `board_index`
    methods: list[Method]
    papers: list[Paper]  # only those with a page


def fetch_data_hash(connection: DuckDBPyConnection) -> tuple[int, ...]:
    """Changes with anything that `fetch_catalog` and the result queries return."""
    return connection.execute(_DATA_HASH).fetchall()[0]


def fetch_benchmarks(connection: DuckDBPyConnection) -> list[Benchmark]:
    connection.execute(_BENCHMARK_TABLE)
    return fetch_named_rows(connection, Benchmark, _BENCHMARKS)


def fetch_catalog(connection: DuckDBPyConnection) -> Catalog:
    """Also creates the temporary tables that the queries of `results.py` read."""
    benchmarks = fetch_benchmarks(connection)
    connection.execute(_TEMPORARY_TABLES)
    return Catalog(
        benchmarks,
        fetch_named_rows(connection, Board, _BOARDS),
        fetch_named_rows(connection, Method, "FROM site_methods ORDER BY subject_number"),
        fetch_named_rows(connection, Paper, "FROM site_papers ORDER BY subject_number"),
    )
