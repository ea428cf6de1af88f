"""States what the evidence supports about a board's leader, for pages, `show` and agents."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

lazy from duckdb import DuckDBPyConnection

from sota_tracker.publish.escaping import validate_web_url
from sota_tracker.publish.phrases import Row, format_index_as_letters
from sota_tracker.publish.phrases import format_score as format_printed_score
from sota_tracker.store.evidence import Evidence, ProtocolGroup, TopEntry, fetch_evidence

type Standing = Literal["Disputed", "Unverified", "Not disputed"]

NO_SETTINGS = "No settings stated"

_MEASURED_BY = frozendict(
    official="Measured by the leaderboard's maintainers",
    reproduced="Reproduced by a third party",
    paper_reported="Reported in a paper",
    self_reported="Reported by its own authors",
    secondary="Quoted second-hand",
    unknown="Who measured it is not stated",
)
_INDEPENDENT_PROVENANCES = ("official", "reproduced")


@dataclass(frozen=True, slots=True)
class GroupSummary:
    group_id: str
    label: str
    settings: str
    entries: int
    ranked: int
    best: TopEntry | None

    @property
    def has_settings(self) -> bool:
        return self.settings != NO_SETTINGS


@dataclass(frozen=True, slots=True)
class LeaderSummary:
    leader: TopEntry
    leader_names: str  # of all the entries of rank 1
    group: GroupSummary
    ranked_group_count: int
    main_group: GroupSummary | None  # the largest with stated settings, if the leader is outside it
    measured_by: str
    margin: str
    standing: Standing
    standing_reason: str


def format_score(entry: TopEntry) -> str:
    return format_printed_score(entry.score, entry.decimals, entry.scale_factor)


@lru_cache(maxsize=4096)
def format_settings(settings: str) -> str:
    """A JSON object of settings as "key: value; key: value"."""
    return "; ".join(f"{key}: {value}" for key, value in json.loads(settings).items())


def summarize_groups(evidence: Evidence) -> list[GroupSummary]:
    """The protocol groups by their best rank, labelled A, B and so on."""
    bests = {entry.group_id: entry for entry in reversed(evidence.top_entries)}
    return [
        GroupSummary(
            group.group_id,
            format_index_as_letters(index).upper(),
            format_settings(group.protocol) or NO_SETTINGS,
            group.entries,
            group.ranked,
            bests.get(group.group_id),
        )
        for index, group in enumerate(evidence.groups)
    ]


def summarize_leader(evidence: Evidence, tie_test: str | None) -> LeaderSummary | None:
    """None for a board without a ranked entry."""
    if not evidence.top_entries:
        return None
    leader = evidence.top_entries[0]
    runner_up = next((entry for entry in evidence.top_entries if entry.rank > 1), None)
    groups = [group for group in summarize_groups(evidence) if group.ranked]
    group = next(group for group in groups if group.group_id == leader.group_id)
    candidates = (other for other in groups if other.has_settings and other.ranked > 1)
    main_group = max(candidates, key=lambda other: other.ranked, default=None)
    standing, reason = _assess_standing(evidence, leader, group)
    is_comparable = runner_up is not None and _is_comparable(leader, runner_up, group)
    noise = _describe_noise(evidence.groups, runner_up, tie_test, is_comparable)
    measured_by = _MEASURED_BY[leader.provenance]
    if leader.submitter and leader.submitter != leader.method:
        measured_by += f"; submitted by {leader.submitter}"
    return LeaderSummary(
        leader,
        _join_names([entry.method for entry in evidence.top_entries if entry.rank == 1]),
        group,
        len(groups),
        None if main_group is group else main_group,
        measured_by,
        _describe_margin(evidence.groups, leader, runner_up),
        standing,
        f"{reason} {noise}".strip(),
    )


def add_leader_evidence(connection: DuckDBPyConnection, boards: list[Row]) -> list[Row]:
    """Rows of the `boards` view, each with its `leader_evidence`: None if it has no leader."""
    evidence = fetch_evidence(connection, (board["board_id"] for board in boards))
    summaries = (summarize_leader(evidence[row["board_id"]], row["tie_test"]) for row in boards)
    return [
        board | {"leader_evidence": summary and _convert_summary(summary)}
        for board, summary in zip(boards, summaries, strict=True)
    ]


def _convert_summary(summary: LeaderSummary) -> Row:
    main = summary.main_group
    return {
        "standing": summary.standing.lower(),
        "reason": summary.standing_reason,
        "measured_by": summary.measured_by,
        "settings": summary.group.settings,
        "document": summary.leader.document_title,
        "url": validate_web_url(summary.leader.source_url)
        or validate_web_url(summary.leader.paper_url),
        "main_protocol_best": main
        and main.best
        and {"method": main.best.method, "score": main.best.score, "settings": main.settings},
    }


def _join_names(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:3]) + (f" and {len(distinct) - 3} more" if distinct[3:] else "")


def _assess_standing(
    evidence: Evidence, leader: TopEntry, group: GroupSummary
) -> tuple[Standing, str]:
    if kinds := dict.fromkeys(caveat.kind for caveat in evidence.caveats if caveat.disputes_leader):
        return "Disputed", ", ".join(kinds).replace("_", " ").capitalize() + "."
    if leader.provenance in _INDEPENDENT_PROVENANCES:
        return "Not disputed", ""
    if leader.provenance in ("unknown", "secondary") or not group.has_settings:
        return "Unverified", "No independent run is tracked."
    return "Not disputed", "No independent run is tracked."


def _is_comparable(leader: TopEntry, runner_up: TopEntry, group: GroupSummary) -> bool:
    """Unstated settings count as equal only where one known party measured both results."""
    if leader.group_id != runner_up.group_id:
        return False
    if leader.provenance == "official":
        return group.has_settings or leader.source == runner_up.source
    is_first_hand = leader.provenance not in ("unknown", "secondary")
    return group.has_settings or (is_first_hand and leader.source_url == runner_up.source_url)


def _describe_noise(
    groups: list[ProtocolGroup], runner_up: TopEntry | None, tie_test: str | None, comparable: bool
) -> str:
    if tied := sum(group.tied for group in groups):
        return f"{tied:,} result{'' if tied == 1 else 's'} cannot be told from the leader."
    if runner_up is None or sum(group.leaders for group in groups) > 1:
        return ""
    if not comparable:
        return "The runner-up may not have been measured alike."
    if runner_up.tied_with_leader is False:
        return f"The lead holds by {tie_test}."
    return "No uncertainty data tests the lead."


def _describe_margin(
    groups: list[ProtocolGroup], leader: TopEntry, runner_up: TopEntry | None
) -> str:
    if (leader_count := sum(group.leaders for group in groups)) > 1:
        return f"{leader_count:,} results share the top score"
    if runner_up is None:
        return "No other result is ranked"
    # The margin is no more precise than the two scores as they are printed.
    scores = format_score(leader), format_score(runner_up)
    decimals = max(len(score.partition(".")[2]) for score in scores)
    distance = abs(leader.score - runner_up.score)
    return f"{round(distance, decimals) or distance:.6g} ahead of {runner_up.method} ({scores[1]})"
