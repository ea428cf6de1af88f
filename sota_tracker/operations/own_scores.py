"""Reads the scores and the protocol that a user gives to `compare`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from sota_tracker.errors import SotaError
from sota_tracker.publish.papers.verdict import OwnScore
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.store.rows import Row
from sota_tracker.tables.values.cells import parse_score

_DEFAULT_NAME = "Ours"
_BETWEEN_VALUES = re.compile(r"(?<!\+)/|;|,")
_NO_SCORE = ("", "-")


def read_own_scores(
    texts: Sequence[str], boards: Sequence[Row], entries: Sequence[Row]
) -> list[OwnScore]:
    """Each text is NAME=VALUE[/VALUE...], NAME:METRIC=VALUE or METRIC=VALUE."""
    scores: dict[tuple[str, str], OwnScore] = {}
    for text in texts:
        for method, board, value in _parse_assignments(text, boards):
            if (method, board["board_id"]) in scores:
                raise SotaError(f"--mine gives {method} two values on {board['title']}. Keep one.")
            others = [row["score"] for row in entries if row["board_id"] == board["board_id"]]
            scores[method, board["board_id"]] = _parse_own_score(method, board, value, others)
    return list(scores.values())


def read_protocol(stated: Mapping[str, str]) -> dict[str, str]:
    """In the spelling that groups have, and without the settings that only describe."""
    settings = (get_builtin_registry().setting(key, str(value)) for key, value in stated.items())
    return {each.key: each.value for each in settings if each.value and each.kind != "descriptive"}


def require_possible(
    own: OwnScore, limits: tuple[float, float], competitors: Sequence[Row]
) -> None:
    """A typo must not beat the state of the art. A range that ranked results break is no guide."""
    low, high = limits
    if low <= own.score <= high or not all(
        low <= competitor["score"] <= high for competitor in competitors
    ):
        return
    limit = f"below {low:g}" if own.score < low else f"above {high:g}"
    raise SotaError(f"--mine: {own.text} is impossible. {own.board['title']} cannot be {limit}.")


def _parse_assignments(text: str, boards: Sequence[Row]) -> Iterator[tuple[str, Row, str]]:
    name, _, values = (part.strip() for part in text.rpartition("="))
    if not name or values in _NO_SCORE:
        raise SotaError(f"--mine {text!r} is not NAME=VALUE, as in --mine Ours=84.2.")
    method, _, metric = name.rpartition(":")
    if named := _find_boards_by_name(metric, boards):
        name, boards = method.strip() or _DEFAULT_NAME, named
    if re.fullmatch(r"-?\d+,\d+%?", values):
        raise SotaError(
            f"--mine {text!r} could be one number or two. "
            "Write a decimal point, and put / between values."
        )
    listed = [value.strip() for value in _BETWEEN_VALUES.split(values)]
    if len(listed) != len(boards):
        raise SotaError(
            f"--mine {text!r} needs a value for each column: "
            f"{' / '.join(board['title'] for board in boards)}. Put / between values and - for "
            "none, write NAME:METRIC=VALUE, or choose columns with --metric and --split."
        )
    for board, value in zip(boards, listed, strict=True):
        if value not in _NO_SCORE:
            yield name, board, value


def _find_boards_by_name(name: str, boards: Sequence[Row]) -> list[Row]:
    known = get_builtin_registry().metric(name)
    for key in (normalize_key(name), known and normalize_key(known.name)):
        named = [
            board
            for board in boards
            if key
            in (
                normalize_key(board["metric"]),
                normalize_key(f"{board['split']} {board['metric']}"),
                normalize_key(board["split"] or ""),
            )
        ]
        if key and named:
            return named
    return []


def _parse_own_score(method: str, board: Row, text: str, others: list[float]) -> OwnScore:
    read = parse_score(text)
    if read is None or read.interval or read.remark or read.marks:
        raise SotaError(f"--mine: {text!r} is not a score. Write 84.2, 84.2% or 84.2±0.3.")
    if read.unit not in (None, "percent", board["unit"]):
        raise SotaError(
            f"--mine: {text!r} is in {read.unit}, but the unit of {board['title']} is "
            f"{board['unit'] or 'unstated'}. Give a bare number on the board's scale."
        )
    shift = 2 if read.unit == "percent" and board["unit"] == "fraction" else 0
    score = float(f"{read.value / 10**shift:.15g}")
    if read.unit is None:
        _refuse_other_scale(text, score, board, others)
    error = None if read.spread is None else read.spread / 10**shift
    printed = f"{score:.{max(0, read.decimals + shift)}f}"
    return OwnScore(method, board, score, printed, error, None if error is None else f"{error:g}")


def _refuse_other_scale(text: str, score: float, board: Row, others: list[float]) -> None:
    """0.91 against percentages would lose, or as an error rate win, by a slip of scale."""
    if not others or score <= 0:
        return
    if score <= 1 and median(others) >= 10 * score and board["unit"] == "percent":
        remedy = f"Write {score * 100:.15g} if it is a fraction, or {score:g}% if not."
    elif score > 1 >= max(others) and board["unit"] == "fraction":
        remedy = f"Write {score:g}% if it is a percentage."
    else:
        return
    raise SotaError(
        f"--mine: {text!r} may be on another scale than {board['title']}, "
        f"whose scores run from {min(others):g} to {max(others):g}. {remedy}"
    )
