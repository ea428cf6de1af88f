"""Attaches columns of errors, intervals and sample sizes to the scores that they qualify."""

from sota_tracker.records import Claim
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.pins import matches_header
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.cells import parse_interval, parse_number
from sota_tracker.tables.words import get_word_list, normalize_header_words

_QUALIFYING_ROLES = ("stderr", "stddev", "interval", "ci_low", "ci_high", "n")


def map_uncertainty_columns(table: Table) -> dict[Column, list[Column]]:
    """The pinned score, else the one named in the header, else the nearest on the left."""
    scores = table.having("score", "value")
    by_title = {normalize_key(score.title): score for score in scores}
    qualifiers: dict[Column, list[Column]] = {}
    nearest = scores[0]
    for column in table.columns:
        if column.role in ("score", "value"):
            nearest = column
        elif column.role in _QUALIFYING_ROLES:
            is_pinned = column.rule and column.rule.of
            for score in _find_qualified_scores(column, scores, by_title, table.registry) or (
                [] if is_pinned else [nearest]
            ):
                qualifiers.setdefault(score, []).append(column)
    return qualifiers


def attach_uncertainty(claim: Claim, column: Column, row: int, decimal: str) -> None:
    text = column.cells[row].text
    if column.role == "interval":
        claim.ci_low, claim.ci_high = parse_interval(text, claim.value, decimal) or (None, None)
    elif (number := parse_number(text, decimal)) is None:
        return
    elif column.role == "n":
        claim.n = int(number) if number.is_integer() and 0 < number < 2**31 else None
    elif number >= 0 or column.role.startswith("ci_"):
        setattr(claim, column.role, number)


def _find_qualified_scores(
    column: Column, scores: list[Column], by_title: dict[str, Column], registry: Registry
) -> list[Column]:
    if column.rule and column.rule.of:
        return [score for score in scores if matches_header(score, column.rule.of, registry)]
    if column.role == "n":
        return scores
    named = by_title.get(
        normalize_key(
            get_word_list(column.role).pattern.sub("", normalize_header_words(column.title))
        )
    )
    return [named] if named else []
