"""Reads what supports a board's leader: its source, the runner-up, the groups and the caveats."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.typed_rows import fetch_named_rows, match_ids

DOCUMENT_TITLES = """(
    SELECT source, document,
        coalesce(
            nullif(trim(page.title), ''),
            origin.title,
            CASE WHEN reached_by != 'start' AND starts_with(url, 'file:') THEN document END,
            source
        ) AS document_title
    FROM stored.documents AS page LEFT JOIN stored.sources AS origin USING (source)
)"""
_SELECTED = match_ids("board_id", "board_ids")
_GROUPS = f"""
SELECT board_id, group_id, min(protocol)::VARCHAR AS protocol, count(*) AS entries,
    count(rank) AS ranked, count(*) FILTER (tied_with_leader) AS tied,
    count(*) FILTER (rank = 1) AS leaders
FROM results WHERE {_SELECTED} AND is_primary
GROUP BY board_id, group_id ORDER BY min(rank), group_id
"""
_TOP_ENTRIES = f"""
WITH runners_up AS (
    SELECT board_id, min(rank) AS next_rank FROM results WHERE {_SELECTED} AND rank > 1 GROUP BY ALL
)
SELECT * REPLACE (display_name AS method) FROM results LEFT JOIN runners_up USING (board_id)
LEFT JOIN {DOCUMENT_TITLES} USING (source, document)
WHERE {_SELECTED} AND is_primary AND (group_rank = 1 OR rank = next_rank)
ORDER BY rank, lower(results.method), entry_id
"""
_CAVEATS = f"""
FROM caveats WHERE {_SELECTED} ORDER BY priority, kind, message
"""


class ProtocolGroup(NamedTuple):
    board_id: str
    group_id: str
    protocol: str  # a JSON object
    entries: int
    ranked: int
    tied: int  # entries that cannot be told from the board's leader
    leaders: int  # entries of rank 1


class TopEntry(NamedTuple):
    board_id: str
    group_id: str
    method_id: str
    method: str
    rank: int
    score: float
    decimals: int
    scale_factor: float
    tied_with_leader: bool | None
    provenance: str
    submitter: str | None
    source: str
    document: str
    document_title: str
    source_url: str
    paper_url: str | None


class Caveat(NamedTuple):
    board_id: str
    kind: str
    severity: str
    message: str
    disputes_leader: bool
    related_board_id: str | None


@dataclass(frozen=True, slots=True)
class Evidence:
    groups: list[ProtocolGroup] = field(default_factory=list)  # by their best rank
    top_entries: list[TopEntry] = field(default_factory=list)  # group bests and runners-up, by rank
    caveats: list[Caveat] = field(default_factory=list)  # most serious first


def fetch_evidence(connection: DuckDBPyConnection, board_ids: Iterable[str]) -> dict[str, Evidence]:
    """The evidence of each board, by board_id."""
    evidence: dict[str, Evidence] = defaultdict(Evidence)
    ids = " ".join(board_ids)
    for group in fetch_named_rows(connection, ProtocolGroup, _GROUPS, board_ids=ids):
        evidence[group.board_id].groups.append(group)
    for entry in fetch_named_rows(connection, TopEntry, _TOP_ENTRIES, board_ids=ids):
        evidence[entry.board_id].top_entries.append(entry)
    for caveat in fetch_named_rows(connection, Caveat, _CAVEATS, board_ids=ids):
        evidence[caveat.board_id].caveats.append(caveat)
    return dict(evidence)
