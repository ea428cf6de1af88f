"""Finds boards, methods and papers by words of their names, the most important first."""

from typing import NamedTuple

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.lookup import (
    BOARD_NAME,
    ORDERED_BOARDS,
    build_distinct_names,
    has_word,
    has_words,
    names_with,
    parse_typed_words,
    split_search_words,
)
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.standings import build_in_condition, read_boards
from sota_tracker.store.typed_rows import fetch_named_rows

_BOARD_FIELDS = ("board_id", "title", "task", "dataset", "split", "metric", "direction", "disputed")
_RESULT_FIELDS = ("method", "score", "rank", "result_id", "paper_title")
_MAX_SCORED_BOARDS = 2_000
_ALIASED_NAME = "concat_ws(' ', dataset, array_to_string(dataset_aliases, ' '))"


class _BoardCandidate(NamedTuple):
    board_id: str
    benchmark_id: str
    task: str | None
    dataset: str
    dataset_aliases: list[str] | None
    split: str | None
    metric: str
    leader: str | None
    best_score: float | None


def search(connection: DuckDBPyConnection, text: str, limit: int) -> list[Row]:
    """Boards with their leaders, then results by method, then results by paper."""
    words = parse_typed_words(text)
    hits = _find_boards(connection, words, limit)
    if len(hits) < limit:
        find = _find_methods if hits else find_results
        hits += find(connection, words, limit - len(hits))
    if len(hits) < limit:
        seen = {hit.get("result_id") for hit in hits}
        papers = _find_papers(connection, words, limit - len(hits))
        hits += [hit for hit in papers if hit["result_id"] not in seen]
    hits = hits or _find_named_benchmarks(connection, words, limit)
    boards = read_boards(connection, [hit["board_id"] for hit in hits])
    return [
        {"kind": hit["kind"]}
        | {name: board[name] for name in _BOARD_FIELDS}
        | {name: hit.get(name) for name in _RESULT_FIELDS}
        | {name: board[name] for name in ("entries", "ranked", "sources")}
        | {"caveats": list(dict.fromkeys(caveat["kind"] for caveat in board["caveats"]))}
        for hit, board in zip(hits, boards, strict=True)
    ]


def find_results(connection: DuckDBPyConnection, words: list[str], limit: int) -> list[Row]:
    """Entries whose method has the words or, failing that, whose board has the rest of them."""
    return _find_methods(connection, words, limit) or _find_methods_on_boards(
        connection, words, limit
    )


def _find_methods(connection: DuckDBPyConnection, words: list[str], limit: int) -> list[Row]:
    names = names_with(connection, "method", words, limit)
    pairs = f"""SELECT DISTINCT method, board_id FROM results
        WHERE {build_in_condition("method", names)}"""
    return _fetch_entries(connection, pairs, limit) if names else []


def _find_methods_on_boards(
    connection: DuckDBPyConnection, words: list[str], limit: int
) -> list[Row]:
    full_mask = 2 ** len(words) - 1
    named = f"""SELECT board_id, {_build_word_mask(BOARD_NAME, words)} AS in_board
        FROM boards WHERE in_board NOT IN (0, {full_mask})"""
    supplied = connection.execute(f"SELECT DISTINCT in_board FROM ({named})").fetchall()
    if not supplied:
        return []
    completes = " OR ".join(f"in_method | {bits} = {full_mask}" for (bits,) in supplied)
    pairs = f"""
        WITH found AS MATERIALIZED (
            SELECT method, {_build_word_mask("method", words)} AS in_method
            FROM {build_distinct_names("method")}
        )
        SELECT DISTINCT method, board_id
        FROM results JOIN (FROM found WHERE {completes}) USING (method)
        JOIN ({named}) USING (board_id) WHERE in_method | in_board = {full_mask}"""
    return _fetch_entries(connection, pairs, limit)


def _fetch_entries(connection: DuckDBPyConnection, pairs: str, limit: int) -> list[Row]:
    """Selects (method, board) `pairs` first, since reading every result's ids would be slow."""
    chosen = connection.execute(
        f"""SELECT method, board_id FROM ({pairs}) JOIN {ORDERED_BOARDS} USING (board_id)
            ORDER BY length(method), method, benchmark_position, board_position LIMIT {limit}"""
    ).fetchall()
    order = {pair: position for position, pair in enumerate(chosen)}
    entries = fetch_rows(
        connection,
        f"""SELECT 'method' AS kind, board_id, method, score, rank, result_id FROM results
            WHERE {build_in_condition("board_id", list({board_id for _, board_id in chosen}))}
                AND {build_in_condition("method", list({method for method, _ in chosen}))}
            -- Copies of a number share a rank, which is much quicker to read than their entry_id.
            QUALIFY is_primary OR NOT bool_or(is_primary) OVER (PARTITION BY board_id, rank)
            ORDER BY rank, result_id""",
    )
    selected = [entry for entry in entries if (entry["method"], entry["board_id"]) in order]
    return sorted(selected, key=lambda entry: order[entry["method"], entry["board_id"]])[:limit]


def _build_word_mask(column: str, words: list[str]) -> str:
    """SQL for a number with one bit set for each word that the column has."""
    bits = (f"if({has_word(column, word)}, {2**index}, 0)" for index, word in enumerate(words))
    return f"(0::BIGINT + {' + '.join(bits)})"


def _find_boards(connection: DuckDBPyConnection, words: list[str], limit: int) -> list[Row]:
    """The best matching board of each benchmark, then the other matching boards."""
    names = f"concat_ws(' ', {_ALIASED_NAME}, split, metric, task)"
    has_match = f"FROM boards WHERE {has_words(names, words)} LIMIT 1"
    if not connection.execute(has_match).fetchall():
        return []
    lacks_name = f"{_build_word_mask(_ALIASED_NAME, words)} = 0"
    candidates = fetch_named_rows(
        connection,
        _BoardCandidate,
        f"""FROM (
                FROM {ORDERED_BOARDS} WHERE {has_words(names, words)}
                ORDER BY {lacks_name}, benchmark_position, board_position
                LIMIT {max(limit, _MAX_SCORED_BOARDS)}
            ) ORDER BY benchmark_position, board_position""",
    )
    phrases = _build_phrases(words)
    # The sort is stable, so equal scores keep their order of importance.
    candidates.sort(key=lambda board: _score_board(board, words, phrases), reverse=True)
    best_ids = {board.benchmark_id: board.board_id for board in reversed(candidates)}
    candidates.sort(key=lambda board: best_ids[board.benchmark_id] != board.board_id)
    return list(map(_convert_candidate, candidates[:limit]))


def _find_named_benchmarks(
    connection: DuckDBPyConnection, words: list[str], limit: int
) -> list[Row]:
    """The main boards of the benchmarks with the longest whole name among `words`."""
    candidates = fetch_named_rows(
        connection,
        _BoardCandidate,
        f"""FROM {ORDERED_BOARDS} WHERE board_position = 1 AND identified
            ORDER BY benchmark_position LIMIT {_MAX_SCORED_BOARDS}""",
    )
    phrases = _build_phrases(words)
    coverages = {board.board_id: _compute_name_coverage(board, phrases) for board in candidates}
    max_coverage = max([1, *coverages.values()])
    named = [board for board in candidates if coverages[board.board_id] == max_coverage]
    return list(map(_convert_candidate, named[:limit]))


def _convert_candidate(board: _BoardCandidate) -> Row:
    return {
        "kind": "board",
        "board_id": board.board_id,
        "method": board.leader,
        "score": board.best_score,
        "rank": 1 if board.leader else None,
    }


def _build_phrases(words: list[str]) -> set[str]:
    """Each run of consecutive `words`, joined without separators."""
    return {
        "".join(words[start:stop])
        for start in range(len(words))
        for stop in range(start + 1, len(words) + 1)
    }


def _get_name_keys(board: _BoardCandidate) -> list[str]:
    return [
        "".join(split_search_words(name))
        for name in (board.dataset, *(board.dataset_aliases or ()))
    ]


def _compute_name_coverage(board: _BoardCandidate, phrases: set[str]) -> int:
    return max((len(name) for name in _get_name_keys(board) if name in phrases), default=0)


def _score_board(board: _BoardCandidate, words: list[str], phrases: set[str]) -> tuple[int, ...]:
    """Higher is better. `phrases` are the runs of `words`. The site's search scores alike."""
    names = _get_name_keys(board)
    details = [split_search_words(part or "") for part in (board.task, board.split, board.metric)]
    name_coverage = _compute_name_coverage(board, phrases)
    name_tests = (
        name_coverage > 0,
        "".join(details[0]) == "".join(words),
        any(name.startswith("".join(words)) for name in names),
        any(all(word in name for word in words) for name in names),
        True,
    )
    whole_words = set(split_search_words(board.dataset)).union(*details)
    return (
        -name_tests.index(True),
        name_coverage,
        sum(len(key) for key in map("".join, details) if key in phrases),
        sum(word in whole_words for word in words),
    )


def _find_papers(connection: DuckDBPyConnection, words: list[str], limit: int) -> list[Row]:
    """The paper's own method, or else its best entry, on each board."""
    titles = names_with(connection, "paper_title", words, limit)
    return fetch_rows(
        connection,
        f"""SELECT 'paper' AS kind, board_id, {", ".join(_RESULT_FIELDS)} FROM results
            WHERE {build_in_condition("paper_title", titles)}
            QUALIFY row_number() OVER (
                PARTITION BY paper_title, board_id ORDER BY is_own DESC, rank, result_id) = 1
            ORDER BY paper_title, rank, result_id LIMIT {limit}""",
    )
