"""Gathers the per-item scores of a file or a board, and reports their bootstrap."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from sota_tracker.errors import SotaError, UnreadableError
from sota_tracker.fetch.local import resolve_local_path
from sota_tracker.fetch.urls import is_remote
from sota_tracker.records import Claim, Direction, Document, Reading
from sota_tracker.records.validation import validate_model
from sota_tracker.records.workspace import Workspace
from sota_tracker.stats.bootstrap import Stability, compute_stability
from sota_tracker.store.lookup import find_board, format_board_title
from sota_tracker.store.rows import Row
lazy from sota_tracker.crawl.retrieve import retrieve
lazy from sota_tracker.records.definition import Definition
lazy from sota_tracker.registry.registry import Registry, load_parse_registry
lazy from sota_tracker.scrapers.dispatch import scrape
lazy from sota_tracker.store.database import open_read_only
lazy from sota_tracker.store.freshness import warn_if_outdated
lazy from sota_tracker.store.item_scores import (
    list_unsampled_methods,
    read_board_heading,
    read_resampled_entries,
)

_NAMES_LISTED = 10
_REMEDY = "Resampling needs a score for each system on each item: columns system, item and score."


@dataclass(frozen=True, slots=True)
class ItemScoreMatrix:
    """Systems scored on the items of one dataset, by one metric."""

    board: Row  # dataset, split and metric
    direction: Direction
    scores: Mapping[str, Mapping[str, float]]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class StabilityReport:
    rows: list[Row] = field(default_factory=list)  # each contest's, in rank order
    notes: list[str] = field(default_factory=list)  # what was assumed or left out


def find_item_scores(
    target: str, workspace: Workspace, pins: dict[str, Any], now: datetime
) -> list[ItemScoreMatrix]:
    if is_remote(target) or os.path.lexists(resolve_local_path(target, Path.cwd())):
        return _read_documents(target, pins, load_parse_registry(workspace))
    if not workspace.settings_file.is_file():
        raise SotaError(
            f"There is no file {target}, and {workspace.root} is not a workspace in which it "
            "could name a board. Check the path, or name a workspace with `sota -w DIR`."
        )
    if pins:
        raise SotaError(
            f"There is no file {target}, and {', '.join(pins)} can be set only for a file. "
            "To change a board, add a correction to sota.toml."
        )
    return [_read_board(target, workspace, now)]


def estimate_stability(
    contests: Iterable[ItemScoreMatrix], resamples: int, seed: int
) -> StabilityReport:
    report = StabilityReport()
    for contest in contests:
        higher = contest.direction != "lower"
        outcome = compute_stability(
            contest.scores, higher_is_better=higher, resamples=resamples, seed=seed
        )
        title = format_board_title(contest.board)
        report.notes.extend(f"{title}: {note}" for note in _build_notes(contest, outcome))
        shared = {"direction": contest.direction, "items": outcome.items}
        report.rows.extend(
            asdict(row)
            | shared
            | {"items_lacking": outcome.unshared.get(row.method, 0)}
            | contest.board
            for row in outcome.rows
        )
    if not report.rows:
        remedy = "Score the systems on the same items, under the same ids."
        raise SotaError("\n".join([*report.notes, remedy]))
    return report


def _build_notes(contest: ItemScoreMatrix, outcome: Stability) -> Iterator[str]:
    if not outcome.rows:
        yield f"the systems share {outcome.items} items, and resampling needs at least 2."
    else:
        yield (
            f"{len(outcome.rows):,} systems on {outcome.items:,} shared items, "
            f"{outcome.resamples:,} paired resamples, seed {outcome.seed}, 95% intervals."
        )
    if outcome.rows and contest.direction == "unknown":
        yield (
            "nothing says which way is better, so the highest mean comes first. "
            "If lower is better, pass --direction lower."
        )
    if outcome.unshared:
        lacking = [f"{method} lacks {count:,}" for method, count in outcome.unshared.items()]
        yield (
            f"left out {len(outcome.unshared_items):,} items that are not shared by all systems "
            f"({_format_names(outcome.unshared_items)}): {_format_names(lacking)}."
        )
    yield from contest.notes


def _read_documents(
    location: str, pins: dict[str, Any], registry: Registry
) -> list[ItemScoreMatrix]:
    skips: Counter[str] = Counter()
    by_board: dict[str, list[Claim]] = {}
    for document in retrieve(location, validate_model(Definition, pins, "The pins"), registry):
        reading = _read_items(document)
        for claim in reading.claims:
            by_board.setdefault(registry.interpret(claim.measure).board_key, []).append(claim)
        skips += reading.skips
    contests = []
    for claims in by_board.values():
        if itemised := [claim for claim in claims if claim.items]:
            meaning = registry.interpret(itemised[0].measure)
            board = {"dataset": meaning.dataset, "split": meaning.split, "metric": meaning.metric}
            names = _make_distinct_names(
                [(c.entrant.method, c.entrant.submitter, c.config) for c in itemised]
            )
            scores = {name: c.items or {} for name, c in zip(names, itemised, strict=True)}
            without = [claim.entrant.method for claim in claims if not claim.items]
            notes = [f"no per-item scores for {_format_names(without)}."] if without else []
            contests.append(ItemScoreMatrix(board, meaning.direction, scores, notes))
    skipped = [f"skipped {count:,}: {reason}" for reason, count in skips.items()]
    if not contests:
        cause = f" ({'; '.join(skipped)})" if skipped else ""
        raise SotaError(
            f"{location} has no per-item scores{cause}, so its stability is unknown. {_REMEDY}"
        )
    contests[0].notes.extend(skipped)
    return contests


def _read_items(document: Document) -> Reading:
    """Headers such as "model, task, score" mean a leaderboard elsewhere, but items here."""
    reading = scrape(document)
    reading.claims = list(reading.claims)
    if any(claim.items for claim in reading.claims):
        return reading
    pinned = document.definition.model_copy(update={"scraper": "per-item"})
    try:
        return scrape(replace(document, definition=pinned))
    except UnreadableError:
        return reading


def _read_board(name: str, workspace: Workspace, now: datetime) -> ItemScoreMatrix:
    """The entries that the board's page resamples, so that the two always agree."""
    with open_read_only(workspace) as connection:
        warn_if_outdated(connection, workspace, now)
        board_id = find_board(connection, name)
        board = read_board_heading(connection, board_id)._asdict()
        entries = read_resampled_entries(connection, board_id)
        left_out = list_unsampled_methods(connection, board_id)
    direction = board.pop("direction")
    if direction == "unknown":
        raise SotaError(
            f"{format_board_title(board)} is unranked, because nothing says which way is better. "
            "Set its direction with a correction in sota.toml, and run `sota render`."
        )
    if not entries:
        raise SotaError(
            f"{format_board_title(board)} has no per-item scores that two ranked entries share, "
            f"so its stability is unknown. {_REMEDY} `sota show` gives any standard errors."
        )
    names = _make_distinct_names([(row.method, row.submitter, row.config) for row in entries])
    scores = {
        name: {item: score * row.score_factor for item, score in row.items.items()}
        for name, row in zip(names, entries, strict=True)
    }
    reason = "are unranked or lack per-item scores that fit their total and the others' items"
    notes = (
        [f"ranks leave out entries that {reason}: {_format_names(left_out)}."] if left_out else []
    )
    return ItemScoreMatrix(board, direction, scores, notes)


def _make_distinct_names(
    systems: Sequence[tuple[str, str | None, Mapping[str, str]]],
) -> Iterator[str]:
    """Method names, made distinct by submitter and settings, and failing that by a number."""
    counts = Counter(method for method, _, _ in systems)
    seen: Counter[str] = Counter()
    for method, submitter, config in systems:
        marks = ", ".join(filter(None, [submitter, *map("=".join, config.items())]))
        name = f"{method} ({marks})" if counts[method] > 1 and marks else method
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} #{seen[name]}"


def _format_names(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_LISTED
    return ", ".join(names[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")
