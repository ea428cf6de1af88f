"""Lists every caveat, and the method names that may be spellings of one another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection
from rapidfuzz.fuzz import ratio

from sota_tracker.errors import SotaError
from sota_tracker.records.workspace import Workspace
from sota_tracker.registry.names import normalize_key, split_words
from sota_tracker.store.lookup import format_board_title
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.standings import build_in_condition
lazy from sota_tracker.registry.registry import load_registry
lazy from sota_tracker.store.idle_corrections import find_idle_corrections

_SIMILAR_METHODS = "similar_methods"
_IDLE_CORRECTION = "unmatched_correction"
KINDS = (
    *("direction_conflict", "direction_doubted", "direction_unknown", "mixed_protocol"),
    *("unstated_protocol", "mixed_scale", "out_of_range", "conflicting_values", "statistical_tie"),
    *("single_paper", "not_reproduced", "closed_test_set", "approximate", "incomplete", "stale"),
    "related_board",
    "frozen",
    "better_unranked",
    "inferred_dataset",
    _SIMILAR_METHODS,
    _IDLE_CORRECTION,
)

_NEIGHBOURS = 4
_ALIKE = 84  # enough for names that different documents put on one board
_VERY_ALIKE = 90
_LONGEST_TAG = 3  # such as the "hf" of a converted checkpoint
_SHORTEST_NAME = 4


def audit(
    connection: DuckDBPyConnection,
    workspace: Workspace,
    board_ids: Sequence[str] | None,
    kinds: Sequence[str],
    sources: Sequence[str] = (),
) -> list[Row]:
    """For the boards, kinds and sources given, or else for all."""
    if unknown := set(kinds) - set(KINDS):
        raise SotaError(f"{min(unknown)!r} is no kind of caveat. Use: {', '.join(KINDS)}.")
    findings = []
    if board_ids is None and (not kinds or _IDLE_CORRECTION in kinds):
        findings += _find_idle_corrections(connection, workspace, sources)
    if sources:
        board_ids = _select_boards_of_sources(connection, board_ids, sources)
    findings += _read_caveats(connection, board_ids, kinds)
    if not kinds or _SIMILAR_METHODS in kinds:
        findings += _find_similar_methods(connection, board_ids)
    return findings


def _select_boards_of_sources(
    connection: DuckDBPyConnection, board_ids: Sequence[str] | None, sources: Sequence[str]
) -> list[str]:
    stored = {name for (name,) in connection.execute("SELECT source FROM sources").fetchall()}
    if unknown := set(sources) - stored:
        raise SotaError(f"No source named {min(unknown)!r} is stored. `sota sources` lists them.")
    query = f"""SELECT board_id FROM boards
        WHERE list_has_any(sources, ?) AND {_build_board_condition(board_ids)}"""
    return [board_id for (board_id,) in connection.execute(query, [list(sources)]).fetchall()]


def _find_idle_corrections(
    connection: DuckDBPyConnection, workspace: Workspace, sources: Sequence[str]
) -> list[Row]:
    if not workspace.raw_settings().get("corrections"):
        return []
    messages = find_idle_corrections(connection, load_registry(workspace), sources)
    return [_build_finding("high", _IDLE_CORRECTION, message, []) for message in messages]


def _read_caveats(
    connection: DuckDBPyConnection, board_ids: Sequence[str] | None, kinds: Sequence[str]
) -> list[Row]:
    caveats = fetch_rows(
        connection,
        f"""SELECT severity, kind, board_id, dataset, split, metric, message, disputes_leader,
                result_ids
            FROM caveats JOIN boards USING (board_id)
            WHERE {_build_board_condition(board_ids)}
                AND {build_in_condition("kind", kinds) if kinds else "true"}
            ORDER BY priority, entries DESC, dataset, split, metric, board_id, message""",
    )
    return [caveat | {"title": format_board_title(caveat)} for caveat in caveats]


def _find_similar_methods(
    connection: DuckDBPyConnection, board_ids: Sequence[str] | None
) -> list[Row]:
    """Suggestions, which join nothing."""
    competing = f"role = 'method' AND {_build_board_condition(board_ids)}"
    names = dict(
        connection.execute(
            f"SELECT method_id, min(method) FROM results WHERE {competing} GROUP BY method_id"
        ).fetchall()
    )
    pairs = sorted(set(_find_near_pairs(names)), key=lambda pair: (-pair[0], pair[1:]))
    places = {
        row["method_id"]: row
        for row in fetch_rows(
            connection,
            f"""SELECT method_id, list(DISTINCT board_id) AS boards, min(result_id) AS result_id,
                    list(DISTINCT hash(source, document)) AS documents
                FROM results WHERE {competing} AND method_id IN (SELECT unnest($ids::VARCHAR[]))
                GROUP BY method_id""",
            ids=list({method_id for _, *ids in pairs for method_id in ids}),
        )
    }
    suggestions = []
    for likeness, one, other in pairs:
        shared = set(places[one]["boards"]) & set(places[other]["boards"])
        together = not set(places[one]["documents"]).isdisjoint(places[other]["documents"])
        if likeness >= _VERY_ALIKE or (shared and not together):
            result_ids = [places[one]["result_id"], places[other]["result_id"]]
            suggestions.append(_build_suggestion(names[one], names[other], together, result_ids))
    return suggestions


def _find_near_pairs(names: dict[str, str]) -> Iterator[tuple[float, str, str]]:
    """Compares each name with a few neighbours, sorted from either end, so the work is linear."""
    blocks = defaultdict(list)
    for method_id, name in names.items():
        # Other numbers or plus signs mean another size, version or variant.
        numbers = tuple(re.findall(r"\d+(?:\.\d+)*|\+", _strip_owner(name)))
        if len(letters := normalize_key(_strip_owner(name))) >= _SHORTEST_NAME:
            blocks[numbers].append((letters, method_id))
    for block in blocks.values():
        for ordered in (sorted(block), sorted((key[::-1], method_id) for key, method_id in block)):
            for place, (key, one) in enumerate(ordered):
                for near_key, other in ordered[place + 1 : place + 1 + _NEIGHBOURS]:
                    if ratio(key, near_key, score_cutoff=_ALIKE) and (
                        likeness := _compute_similarity(names[one], names[other])
                    ):
                        yield likeness, min(one, other), max(one, other)


def _compute_similarity(one: str, other: str) -> float:
    """Of the words that differ, so that a long shared part does not make two names alike."""
    first, second = (
        Counter(split_words(_strip_owner(one))),
        Counter(split_words(_strip_owner(other))),
    )
    only_first = "".join((first - second).elements())
    only_second = "".join((second - first).elements())
    if bool(only_first) != bool(only_second):
        return _ALIKE if len(only_first + only_second) <= _LONGEST_TAG else 0
    return ratio(only_first, only_second, score_cutoff=_ALIKE)


def _strip_owner(name: str) -> str:
    return re.sub(r"^[\w.-]+/(?=[\w.-]+$)", "", name)


def _build_suggestion(one: str, other: str, together: bool, result_ids: list[str]) -> Row:
    message = f'"{one}" and "{other}" are kept apart, but may be one method'
    doubt = ", although one document lists both." if together else "."
    remedy = " If so, join them with an alias_of correction in sota.toml."
    return _build_finding("low", _SIMILAR_METHODS, message + doubt + remedy, result_ids)


def _build_finding(severity: str, kind: str, message: str, result_ids: list[str]) -> Row:
    """In the shape of a caveat, but on no board."""
    return {
        "severity": severity,
        "kind": kind,
        **dict.fromkeys(("board_id", "dataset", "split", "metric")),
        "message": message,
        "disputes_leader": False,
        "result_ids": result_ids,
        "title": None,
    }


def _build_board_condition(board_ids: Sequence[str] | None) -> str:
    return "true" if board_ids is None else build_in_condition("board_id", board_ids)
