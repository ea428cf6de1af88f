"""Reads what a comparison needs."""

from collections.abc import Sequence
from datetime import datetime
from math import inf

from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.store.lookup import (
    build_ambiguity_error,
    find_boards,
    names_with,
    parse_typed_words,
)
from sota_tracker.store.methods.lookup import find_method_ids
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.standings import build_in_condition, read_boards

# Excluded, unreliable and reference rows stay out of a paper. A board with no direction does not.
_COMPETING = "is_primary AND (rank IS NOT NULL OR unranked_reason LIKE 'the direction%')"
_CANDIDATES = 16
_OF_ENTRY = """result_id, board_id, method, method_id, submitter, score, decimals, scale_factor,
    stderr, stddev, standard_error, n, direction, rank, group_rank, group_id, protocol, result_date,
    source, derived.public_url(source_url, source, document) AS source_url, first_seen, paper_url,
    paper_title, paper_authors, origin_paper_url, parameters, details,
    hash(details) AS details_hash"""


class DatabaseSignificanceTester:
    """Puts scores that are on no board to the tests that rank the boards."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection

    def lead(self, score: float, competitor: float, direction: str) -> float:
        sql = "SELECT derived.goodness(?::DOUBLE, ?)"
        return float(
            self._connection.execute(sql, [score - competitor, direction]).fetchall()[0][0]
        )

    def indistinguishable(self, score: float, error: float | None, competitor: Row) -> bool | None:
        if error is None and competitor["standard_error"] is None:
            return None
        sql = "SELECT derived.indistinguishable($1::DOUBLE, $2::DOUBLE, $3::DOUBLE, $4::DOUBLE)"
        values = [score, error, competitor["score"], competitor["standard_error"]]
        tied: bool | None = self._connection.execute(sql, values).fetchall()[0][0]
        return tied

    def sampling_error(self, score: float, competitor: Row) -> float | None:
        """The error of a proportion measured on the competitor's test set, if its size is known."""
        error: float | None = self._connection.execute(
            """SELECT derived.sampling_error(
                   $score::DOUBLE, min(whole), coalesce($n::INTEGER, max(test_size)))
               FROM derived.columns JOIN (
                   SELECT board_id, CASE unit WHEN 'percent' THEN 100 WHEN 'fraction' THEN 1 END
                       AS whole
                   FROM boards
               ) USING (board_id)
               WHERE board_id = $board AND proportion AND $score::DOUBLE BETWEEN 0 AND whole""",
            {"score": score, "n": competitor["n"], "board": competitor["board_id"]},
        ).fetchall()[0][0]
        return error


def read_natural_range(connection: DuckDBPyConnection, board: Row) -> tuple[float, float]:
    """The scores that the board's metric can take, on the board's scale."""
    [(low, high)] = connection.execute(
        """SELECT min(low) * any_value(whole), max(high) * any_value(whole) FROM (
               SELECT *, if(percentable AND $unit::VARCHAR IS DISTINCT FROM 'fraction', 100, 1)
                   AS whole
               FROM derived.columns WHERE board_id = $board
           )""",
        {"board": board["board_id"], "unit": board["unit"]},
    ).fetchall()
    return -inf if low is None else low, inf if high is None else high


def find_dataset_boards(
    connection: DuckDBPyConnection, text: str, metrics: Sequence[str]
) -> list[Row]:
    """The boards of the one dataset that `text` names: all, or those of `metrics` in order."""
    boards = find_boards(connection, text)
    datasets = list(dict.fromkeys(board["dataset"] for board in boards))
    if len(datasets) > 1:
        raise build_ambiguity_error(text, "datasets", datasets)
    if not metrics:
        return _sort_primary_first(read_boards(connection, [board["board_id"] for board in boards]))
    chosen = [
        board
        for metric in metrics
        for board in _find_boards_of_metric(connection, text, metric, boards)
    ]
    return read_boards(connection, list(dict.fromkeys(board["board_id"] for board in chosen)))


def _sort_primary_first(boards: list[Row]) -> list[Row]:
    """The first column orders the rows, so it should be the headline score, not a cost or speed."""
    benchmark = get_builtin_registry().benchmark(boards[0]["dataset"])
    splits, usual = (benchmark.splits, benchmark.metric) if benchmark else ((), None)

    def get_sort_key(board: Row) -> tuple[object, ...]:
        split, is_share = board["split"] or "", board["unit"] in ("percent", "fraction")
        metric = board["metric"] != usual, not board["ranked"], not is_share, board["metric"]
        return split not in splits, split, metric

    return sorted(boards, key=get_sort_key)


def _find_boards_of_metric(
    connection: DuckDBPyConnection, text: str, metric: str, boards: list[Row]
) -> list[Row]:
    dataset = boards[0]["dataset"]
    if named := [board for board in boards if board["metric"].casefold() == metric.casefold()]:
        return sorted(named, key=lambda board: board["split"] or "")
    try:
        found = find_boards(connection, f"{text} {metric}", dataset)
    except SotaError:
        known = ", ".join(sorted({board["metric"] for board in boards}))
        raise SotaError(f"{dataset} has no metric {metric!r}. It has: {known}.") from None
    names = sorted({board["metric"] for board in found})
    if len(names) > 1:
        raise build_ambiguity_error(metric, f"metrics of {dataset}", names)
    return sorted(found, key=lambda board: board["split"] or "")


def read_competing_entries(
    connection: DuckDBPyConnection, column: str, values: Sequence[str]
) -> list[Row]:
    """The entries that have one of `values` in `column`, best first."""
    return fetch_rows(
        connection,
        f"""SELECT {_OF_ENTRY} FROM results
            WHERE {build_in_condition(column, values)} AND {_COMPETING}
            ORDER BY rank, method, result_id""",
    )


def read_entries_by_id(connection: DuckDBPyConnection, result_ids: Sequence[str]) -> list[Row]:
    """Best first, whether or not each is the primary copy of its number."""
    condition = build_in_condition("result_id", result_ids)
    return fetch_rows(
        connection, f"SELECT {_OF_ENTRY} FROM results WHERE {condition} ORDER BY rank, result_id"
    )


def find_method(connection: DuckDBPyConnection, text: str) -> tuple[str, list[str]]:
    """A method's usual name and its ids, from any spelling of its whole name."""
    words = parse_typed_words(text)
    # Spellings that one table lists apart have an id each, after a "#".
    spellings = fetch_rows(
        connection,
        """SELECT method, method_id, count(*) AS uses FROM results
           WHERE method = $text OR method_id IN (SELECT unnest($ids::VARCHAR[]))
           GROUP BY method, method_id
           ORDER BY method != $text, uses DESC, method, method_id""",
        text=text.strip(),
        ids=find_method_ids(connection, text),
    )
    if not spellings:
        raise _build_unknown_method_error(connection, text, words)
    name = spellings[0]["method"]
    if name != text.strip() and len({row["method_id"] for row in spellings}) > 1:
        raise build_ambiguity_error(
            text, "methods", list(dict.fromkeys(row["method"] for row in spellings))
        )
    apart = any(row["method"] == name and "#" in row["method_id"] for row in spellings)
    meant = [row for row in spellings if row["method"] == name or not apart]
    usual = max(meant, key=lambda row: row["uses"])["method"]
    return usual, list(dict.fromkeys(row["method_id"] for row in meant))


def _build_unknown_method_error(
    connection: DuckDBPyConnection, text: str, words: list[str]
) -> SotaError:
    near = names_with(connection, "method", words, _CANDIDATES)
    names = ", ".join(map(repr, near))
    remedy = f"Names with those words: {names}." if near else "`sota search TEXT` lists methods."
    return SotaError(f"No method is called {text!r}. {remedy}")


def read_last_change(connection: DuckDBPyConnection) -> datetime:
    """When a source last said anything new: any later --as-of gives today's results."""
    sql = "SELECT max(greatest(valid_from, valid_to)) FROM stored.claims"
    moment: datetime = connection.execute(sql).fetchall()[0][0]
    return moment
