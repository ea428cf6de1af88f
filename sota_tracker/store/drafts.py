"""Ranks a draft among the tracked results, in a temporary copy of the database.

The draft takes the same path as any source, so its boards, methods, scales and protocols are
identified exactly as theirs are.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from sota_tracker.records import Direction, Reading
from sota_tracker.records.crawls import Capture, Crawl, Visit
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.database import open_for_edit
from sota_tracker.store.ingest import store_run
from sota_tracker.store.rows import stream_rows
from sota_tracker.store.staging import stage

DRAFT_SOURCE = "(draft)"  # not a valid source name, so that no tracked source has it

_COLUMNS = """result_id, entry_id, board_id, dataset, split, metric, metric_text, method, method_id,
    role, is_own, value, value_text, score, decimals, scale_factor, direction, protocol, config,
    parameters, provenance, confidence, rank, standard_error, source, locator, document,
    derived.public_url(source_url, source, document) AS source_url"""
# A draft that is also tracked must not confirm itself.
_IS_TRACKED = """source != $draft
    AND snapshot NOT IN (SELECT snapshot FROM results WHERE source = $draft)
    AND results.source_url NOT IN (SELECT source_url FROM results WHERE source = $draft)
    AND coalesce(unranked_reason, '') NOT LIKE 'excluded%'"""


@dataclass(frozen=True, slots=True, eq=False)
class ResultRow:
    """Columns of the `results` view."""

    result_id: str
    entry_id: str
    board_id: str
    dataset: str
    split: str | None
    metric: str
    metric_text: str
    method: str
    method_id: str
    role: str
    is_own: bool
    value: float
    value_text: str
    score: float
    decimals: int
    scale_factor: float
    direction: Direction
    protocol: dict[str, str]
    config: dict[str, str]
    parameters: float | None
    provenance: str
    confidence: str
    rank: int | None
    standard_error: float | None
    source: str
    source_url: str
    locator: str
    document: str


@dataclass(frozen=True, slots=True)
class DraftDocument:
    key: str  # unique within the draft
    capture: Capture
    reading: Reading


@contextmanager
def open_with_draft(
    workspace: Workspace, documents: Sequence[DraftDocument], now: datetime
) -> Iterator[DuckDBPyConnection]:
    with TemporaryDirectory(prefix="sota-") as directory:
        copy = Path(directory, "sota.duckdb")
        if workspace.database.exists():
            shutil.copyfile(workspace.database, copy)
        visits = [
            Visit(
                document=each.key,
                outcome="read",
                capture=each.capture,
                staged=stage(DRAFT_SOURCE, each.key, each.capture, each.reading, Path(directory)),
            )
            for each in documents
        ]
        with open_for_edit(copy, workspace) as connection:
            store_run(
                connection, workspace, [Crawl(source=DRAFT_SOURCE, location="", visits=visits)], now
            )
            yield connection


def read_draft_results(connection: DuckDBPyConnection) -> list[ResultRow]:
    return _read_results(connection, "source = $draft")


def read_tracked_results(connection: DuckDBPyConnection) -> list[ResultRow]:
    """The results on the draft's boards, and those of its methods on any board, best first."""
    return _read_results(
        connection,
        f"""{_IS_TRACKED} AND (
            board_id IN (SELECT board_id FROM results WHERE source = $draft)
            OR method_id IN (SELECT method_id FROM results WHERE source = $draft))""",
    )


def _read_results(connection: DuckDBPyConnection, condition: str) -> list[ResultRow]:
    sql = f"SELECT {_COLUMNS} FROM results WHERE {condition} ORDER BY rank, source, result_id"
    return [ResultRow(**row) for row in stream_rows(connection, sql, {"draft": DRAFT_SOURCE})]
