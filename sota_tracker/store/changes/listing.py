"""Reads stored changes: those that a person asks for, and those that a watch catches."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import itemgetter
from typing import get_args

lazy import duckdb
lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.records.crawls import ChangeKind
from sota_tracker.store.lookup import (
    BOARD_NAME,
    find_boards,
    has_words,
    parse_id_prefix,
    parse_typed_words,
    score_board_fit,
)
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.schema import quote_literal, read_sql
from sota_tracker.store.standings import build_in_condition
lazy from sota_tracker.records.watches import Watch
lazy from sota_tracker.registry.registry import get_builtin_registry
lazy from sota_tracker.store.database import is_fault_of_reading

KINDS: tuple[str, ...] = get_args(ChangeKind.__value__)  # weightiest first

# The keys of a watch that match some results of a board and not others.
_ROW_FILTERS = ("method", "source", "open_weights", "min_size", "max_size", "where")
# Columns in which each key of a watch is looked for.
_NAMED_COLUMNS = {
    "task": ("task", "measure ->> 'task'"),
    "dataset": ("dataset", "measure ->> 'dataset'"),
    "metric": ("metric", "metric_text", "measure ->> 'metric'"),
    "method": ("method", "regexp_replace(method, '.*/', '')", "old_name"),
    "source": ("source",),
}
# A claim has the columns of a change too, so that one condition can be applied to both.
_DEFINE_CLAIMS = f"""WITH described_claims AS NOT MATERIALIZED (
    SELECT *, NULL::INTEGER AS run_id, NULL::INTEGER AS position, 'added' AS kind,
        NULL::VARCHAR AS old_name, valid_from AS observed_at
    FROM ({read_sql("methods/described_claims")}))"""
_DEFINE_WATCHED = f"""{_DEFINE_CLAIMS}, watched AS MATERIALIZED ({read_sql("ingest/watched")})"""


def list_changes(
    connection: DuckDBPyConnection,
    since: datetime | None,
    kinds: Sequence[str],
    board: str | None,
    source: str | None,
) -> list[Row]:
    """Oldest run first; within a run by board, and the weightiest kinds first."""
    tests = ["(observed_at < $since) IS NOT TRUE", *_build_kind_tests(kinds)]
    if board is not None:
        tests.append(_build_board_condition(connection, board, ever=True))
    if source is not None:
        if not connection.execute("FROM stored.sources WHERE source = ?", [source]).fetchall():
            raise SotaError(f"No source named {source!r} has been refreshed. See `sota status`.")
        tests.append(f"source = {quote_literal(source)}")
    query = f"""FROM changes WHERE {" AND ".join(tests)}
        ORDER BY run_id, dataset, split, metric, board_id, list_position($kinds, kind), position"""
    return fetch_rows(connection, query, since=since, kinds=KINDS)


def list_watched_changes(
    connection: DuckDBPyConnection, watches: Sequence[Watch], after: datetime
) -> list[Row]:
    """Changes from the run at `after` on, in order, each with the names of its `watches`."""
    _require_runnable(connection, watches)
    catches = [
        f"""SELECT DISTINCT run_id, position, {quote_literal(format_watch_name(watch))} AS watch
            FROM watched
            WHERE {" AND ".join(_build_kind_tests(watch.kinds)) or "true"}
                AND ({_build_condition(connection, watch)})"""
        for watch in watches
    ]
    query = f"""
        {_DEFINE_WATCHED},
        caught AS (
            SELECT run_id, position, list(DISTINCT watch ORDER BY watch) AS watches
            FROM ({" UNION ALL ".join(catches)}) GROUP BY ALL
        )
        SELECT changes.*, watches FROM changes JOIN caught USING (run_id, position)
        ORDER BY run_id, position"""
    changes = _run_watch(connection, query, after=after)
    changes += _find_filtered_bests(connection, watches, after)
    return sorted(changes, key=itemgetter("run_id", "position"))


def _find_filtered_bests(
    connection: DuckDBPyConnection, watches: Sequence[Watch], after: datetime
) -> list[Row]:
    """Return a `new_best` for each result that is the best only among those a watch matches."""
    bests: dict[tuple[object, ...], Row] = {}
    for number, watch in enumerate(watches, 1):
        selects_rows = any(getattr(watch, key) is not None for key in _ROW_FILTERS)
        if not selects_rows or (watch.kinds and "new_best" not in watch.kinds):
            continue
        condition = _build_condition(connection, watch)
        query = f"""{_DEFINE_WATCHED},
            matching_changes AS (FROM watched WHERE {condition}),
            matching_claims AS (FROM described_claims WHERE {condition})
            FROM ({read_sql("methods/filtered_bests")})"""
        for best in _run_watch(connection, query, after=after):
            key = best["change_id"], best["summary"]
            # Past the run's stored changes, so that delivery can resume at any one change.
            best["position"] += number * best.pop("last_position")
            best |= {"change_id": f"{best['run_id']}-{best['position']}", "watches": []}
            bests.setdefault(key, best)["watches"].append(format_watch_name(watch))
    return list(bests.values())


def find_idle_watches(connection: DuckDBPyConnection, watches: Sequence[Watch]) -> list[str]:
    """Names of those that no current result would set off, which may be misspelt."""
    results = f"{_DEFINE_CLAIMS} FROM described_claims WHERE valid_to IS NULL"
    _require_runnable(connection, watches)
    names = [watch.model_copy(update={"where": None}) for watch in watches]
    return [
        format_watch_name(watch)
        for watch, named in zip(watches, names, strict=True)
        if not _run_watch(
            connection,
            f"SELECT 1 FROM ({results}) WHERE {_build_condition(connection, named)} LIMIT 1",
        )
    ]


def format_watch_name(watch: Watch) -> str:
    conditions = watch.model_dump(exclude_defaults=True)
    stated = (f"{key} {_format_toml_value(value)}" for key, value in conditions.items())
    return watch.name or ", ".join(stated) or "everything"


def _format_toml_value(value: object) -> str:
    if isinstance(value, list):
        return " or ".join(value)
    if isinstance(value, float):
        return f"{value:,.0f}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _require_runnable(connection: DuckDBPyConnection, watches: Sequence[Watch]) -> None:
    """Tries each `where` alone, so that the message can name its watch."""
    for watch in watches:
        if watch.where:
            query = f"{_DEFINE_WATCHED} FROM watched WHERE ({watch.where}\n) LIMIT 0"
            _run_watch(connection, query, f"the watch {format_watch_name(watch)!r}", after=None)


def _run_watch(
    connection: DuckDBPyConnection, query: str, whose: str = "a watch", **values: object
) -> list[Row]:
    try:
        return fetch_rows(connection, query, **values)
    except duckdb.Error as error:
        if is_fault_of_reading(error):
            raise
        cause = str(error).partition("\n")[0].rstrip(".!")
        raise SotaError(f"The `where` of {whose} in sota.toml cannot be run: {cause}.") from None


def _build_condition(connection: DuckDBPyConnection, watch: Watch) -> str:
    """The watch's sizes must already be numbers."""
    tests = ["true", *_name_tests(watch)]
    if watch.board is not None:
        tests.append(_build_board_condition(connection, watch.board, ever=False))
    if watch.open_weights is not None:
        tests.append(f"open_weights = {watch.open_weights}")
    for comparison, size in ((">=", watch.min_size), ("<=", watch.max_size)):
        if size is not None:
            tests.append(f"parameters {comparison} {float(size)}")
    if watch.where:
        tests.append(f"({watch.where}\n)")
    return " AND ".join(tests)


def _name_tests(watch: Watch) -> Iterator[str]:
    registry = get_builtin_registry()
    finders = {"dataset": registry.benchmark, "metric": registry.metric}
    for key, columns in _NAMED_COLUMNS.items():
        if (name := getattr(watch, key)) is not None:
            known = finders[key](name) if key in finders else None
            spellings = {name, known.name if known else name}
            matches = [_is_named(column, text) for column in columns for text in sorted(spellings)]
            if key == "method" and "*" not in name:
                matches.append(f"method_id = {quote_literal(registry.method(name).key)}")
            yield f"({' OR '.join(matches)})"


def _is_named(column: str, name: str) -> str:
    """Whatever the case, accents and separators."""

    def bare(text: str) -> str:
        return rf"regexp_replace(lower(strip_accents({text})), '[\s_()\[\],/:%-]+', '', 'g')"

    return f"{bare(column)} LIKE replace({bare(quote_literal(name))}, '*', '%')"


def _build_kind_tests(kinds: Sequence[str]) -> list[str]:
    if unknown := set(kinds) - set(KINDS):
        raise SotaError(f"{min(unknown)!r} is not a kind of change. Use {', '.join(KINDS)}.")
    return [build_in_condition("kind", kinds)] if kinds else []


def _build_board_condition(connection: DuckDBPyConnection, text: str, *, ever: bool) -> str:
    """A test for the boards that `text` names. With `ever`, there must be or have been one."""
    former = _find_former_boards(connection, text)
    try:
        current = [board["board_id"] for board in find_boards(connection, text)]
    except SotaError:
        if ever and not former:
            raise
        current = []
    return build_in_condition("board_id", [*current, *former])


def _find_former_boards(connection: DuckDBPyConnection, text: str) -> list[str]:
    """Those that lost their last result, where `text` fits them as well as any board."""
    words, prefix = parse_typed_words(text), parse_id_prefix(text)
    boards = fetch_rows(
        connection,
        f"""SELECT DISTINCT board_id, task, dataset, split, metric,
                board_id IN (SELECT board_id FROM boards) AS is_current
            FROM derived.columns
            WHERE starts_with(board_id, $prefix::VARCHAR) OR {has_words(BOARD_NAME, words)}""",
        prefix=prefix,
    )
    best = max((score_board_fit(board, words) for board in boards), default=0)
    fitting = (board for board in boards if score_board_fit(board, words) == best)
    return [board["board_id"] for board in fitting if not board["is_current"]]
