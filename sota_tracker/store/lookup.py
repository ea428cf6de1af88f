"""Finds boards by the names that people type."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import permutations

lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.store.rows import Row, fetch_rows
from sota_tracker.store.typed_rows import match_ids
lazy from sota_tracker.registry.registry import get_builtin_registry

BOARD_NAME = "concat_ws(' ', dataset, split, metric, task)"
# The `boards` view with each board's order of importance.
ORDERED_BOARDS = """(
    FROM boards JOIN (
        SELECT benchmark_id, position AS benchmark_position, unnest(board_ids) AS board_id,
            generate_subscripts(board_ids, 1) AS board_position
        FROM benchmarks
    ) USING (board_id)
)"""

_MAX_WORDS = 60
_MAX_CANDIDATES = 15
_WORD = re.compile(r"[^\W_]+\+*")
_ID_PREFIX = re.compile(r"[0-9a-f]{6,}")
_NAMING_COLUMNS = (
    "board_id, task, dataset, split, metric, identified, sources, entries, "
    "is_primary_metric, split_order"
)
_WHOLE_NAME = 3  # fits from here up spell the dataset's whole name


def split_search_words(text: str) -> list[str]:
    """Lower-case words without accents. A trailing plus belongs to its word, as in HumanEval+."""
    letters = unicodedata.normalize("NFD", text.lower())
    unaccented = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")
    return _WORD.findall(unicodedata.normalize("NFC", unaccented))


def parse_typed_words(text: str) -> list[str]:
    words = split_search_words(text)
    if re.search("[\ud800-\udfff]", text):
        raise SotaError(f"Cannot look for {text!r}, which is not UTF-8 text. Check the locale.")
    if not 0 < len(words) <= _MAX_WORDS or len(text) > 1000:
        raise SotaError(
            f"Cannot look for {text[:80]!r}. Give from 1 to {_MAX_WORDS} words of a name."
        )
    return words


def parse_id_prefix(text: str) -> str | None:
    """The text if it could be the start of an id."""
    prefix = text.strip().lower()
    return prefix if _ID_PREFIX.fullmatch(prefix) else None


def has_word(column: str, word: str) -> str:
    """SQL that finds the word however it is hyphenated or spaced, but not 10 within 100."""
    # A word holds only letters, digits and plus signs, so it cannot end the SQL string.
    pattern = "[[:punct:][:space:]‐-―]*".join(map(re.escape, word))
    before = "(^|\\D)" if word[0].isdigit() else ""
    after = "(\\D|$)" if word[-1].isdigit() else ""
    return f"regexp_matches(strip_accents({column}), '{before}{pattern}{after}', 'i')"


def has_words(column: str, words: list[str]) -> str:
    return " AND ".join(has_word(column, word) for word in words)


def names_with(
    connection: DuckDBPyConnection, column: str, words: list[str], limit: int
) -> list[str]:
    """The shortest values in a column of `results` that have every word."""
    found = connection.execute(
        f"""WITH names AS {build_distinct_names(column)}
            FROM names WHERE {has_words(column, words)}
            ORDER BY length({column}), {column} LIMIT {limit}"""
    )
    return [name for (name,) in found.fetchall()]


def build_distinct_names(column: str) -> str:
    """The limit stops DuckDB from moving a slow test on these names down to every result."""
    return f"(SELECT DISTINCT {column} FROM results LIMIT {2**40})"


def format_board_title(board: Row) -> str:
    split = f" ({board['split']})" if board["split"] else ""
    return f"{board['dataset'] or 'Unnamed dataset'}{split}: {board['metric']}"


def find_board(connection: DuckDBPyConnection, text: str) -> str:
    """The id of the one board that `text` names. The error lists the boards it could mean."""
    boards = find_boards(connection, text)
    if len(boards) > 1:
        ids = " ".join(board["board_id"] for board in boards)
        boards = fetch_rows(
            connection,
            f"""SELECT {_NAMING_COLUMNS} FROM {ORDERED_BOARDS} WHERE {match_ids("board_id", "ids")}
                ORDER BY benchmark_position, board_position""",
            ids=ids,
        )
        if not _is_default_board(boards[0], boards):
            raise build_ambiguity_error(
                text, "boards", [_describe_candidate(board) for board in boards]
            )
    return str(boards[0]["board_id"])


def _is_default_board(board: Row, candidates: list[Row]) -> bool:
    """Whether the registry makes `board` the usual one among `candidates` of the same dataset."""
    is_usual_split = board["split_order"] or board["split"] is None
    return (
        board["is_primary_metric"]
        and all(other["dataset"] == board["dataset"] for other in candidates)
        and (is_usual_split or all(other["split"] == board["split"] for other in candidates))
    )


def find_boards(connection: DuckDBPyConnection, text: str, dataset: str | None = None) -> list[Row]:
    """The boards that fit `text` equally well and better than any other, largest first."""
    prefix = parse_id_prefix(text)
    if prefix and (boards := _fetch_boards_where(connection, f"starts_with(board_id, '{prefix}')")):
        return boards
    fitted: list[tuple[tuple[int, bool], Row]] = []
    for words, boards in _interpret_name(connection, text):
        for board in boards:
            if dataset in (None, board["dataset"]):
                fit = score_board_fit(board, words)
                fitted.append(((fit, fit >= _WHOLE_NAME and board["identified"]), board))
        if any(fit for (fit, _), _ in fitted):
            break
    if not fitted:
        raise SotaError(f"No board matches {text!r}. {_suggest_names(connection, text)}")
    best = max(fit for fit, _ in fitted)
    return list({board["board_id"]: board for fit, board in fitted if fit == best}.values())


def score_board_fit(board: Row, words: list[str]) -> int:
    """How exactly the words name the board: the higher, the less they leave unsaid."""
    typed = "".join(words)
    dataset, split, metric, task = (
        split_search_words(board[part] or "") for part in ("dataset", "split", "metric", "task")
    )
    spellings = (dataset, split, metric), (dataset, split), (dataset, metric), (dataset,)
    for fit, parts in zip((6, 5, 4, _WHOLE_NAME), spellings, strict=True):
        if _is_spelled_by(typed, parts) or _is_spelled_by(typed, (*parts, task)):
            return fit
    if not set(words) <= {*dataset, *split, *metric, *task}:
        return 0
    return 2 if {*dataset, *split} <= set(words) else 1


def build_ambiguity_error(text: str, kind: str, candidates: list[str]) -> SotaError:
    lines = [" ".join(candidate.split()) for candidate in candidates[:_MAX_CANDIDATES]]
    if len(candidates) > len(lines):
        lines.append("and more; `sota search` lists them")
    listing = "".join(f"\n  {line}" for line in lines)
    return SotaError(f"{text!r} fits several {kind}. Name one of them:{listing}")


def _interpret_name(
    connection: DuckDBPyConnection, text: str
) -> Iterator[tuple[list[str], list[Row]]]:
    """Each way to read the text, with the boards that it finds. The later ways are slower."""
    words = parse_typed_words(text)
    yield words, _fetch_boards_where(connection, has_words(BOARD_NAME, words))
    if (renamed := split_search_words(_replace_aliases(text))) != words:
        yield renamed, _fetch_boards_where(connection, has_words(BOARD_NAME, renamed))
    printed = f"concat_ws(' ', {BOARD_NAME}, metric_text, measure ->> 'dataset')"
    as_printed = f"""board_id IN (
        SELECT board_id FROM derived.columns JOIN stored.measures USING (column_id)
        WHERE {has_words(printed, words)})"""
    yield words, _fetch_boards_where(connection, as_printed)


def _replace_aliases(text: str) -> str:
    """The text with the longest aliases of benchmarks and metrics replaced by their names."""
    registry = get_builtin_registry()
    rest, renamed = text.split(), []
    while rest:
        for length in range(min(len(rest), 5), 0, -1):
            phrase = " ".join(rest[:length])
            if known := registry.metric(phrase) or registry.benchmark(phrase):
                break
        renamed.append(known.name if known and _keeps_numbers(known.name, phrase) else phrase)
        rest = rest[length:]
    return " ".join(renamed)


def _keeps_numbers(name: str, phrase: str) -> bool:
    """A family's name or a benchmark's would drop the 10 of Recall@10, or a version."""
    return set(re.findall(r"\d+", phrase)) <= set(re.findall(r"\d+", name))


def _is_spelled_by(typed: str, parts: tuple[list[str], ...]) -> bool:
    names = ["".join(part) for part in parts]
    return sum(map(len, names)) == len(typed) and typed in map("".join, permutations(names))


def _fetch_boards_where(connection: DuckDBPyConnection, condition: str) -> list[Row]:
    return fetch_rows(
        connection,
        f"""SELECT {_NAMING_COLUMNS} FROM boards WHERE {condition}
            ORDER BY entries DESC, dataset, split, metric, board_id""",
    )


def _describe_candidate(board: Row) -> str:
    return (
        f"{board['board_id']} {format_board_title(board)}, from {', '.join(board['sources'][:3])}"
    )


def _suggest_names(connection: DuckDBPyConnection, text: str) -> str:
    nearest = connection.execute(
        """
        SELECT dataset, max(jaro_winkler_similarity(lower(dataset), $text)) AS similarity
        FROM boards GROUP BY dataset ORDER BY similarity DESC, dataset LIMIT 3
        """,
        {"text": " ".join(split_search_words(text))},
    ).fetchall()
    if not nearest:
        return "There are no boards. `sota add` tracks a source, and `sota refresh` reads it."
    names = " or ".join(repr(dataset) for dataset, similarity in nearest if similarity > 0.8)
    return (f"Did you mean {names}? " if names else "") + "`sota search TEXT` lists boards."
