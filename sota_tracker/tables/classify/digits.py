"""Quick, approximate readings of numeric cells, for comparing rows and columns."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from sota_tracker.tables.table import Column

MAX_COMPARED_ROWS = 100

_FRACTION = re.compile(r"\W?\d+[.,](?!\d{3}\b)\d|\W?0?[.,]\d")
_NUMBER = re.compile(r"[-−+~]?(\d{0,30})(?:[.,](\d{1,30}))?")


@lru_cache(maxsize=16384)
def split_digits(text: str) -> tuple[str, str]:
    """Return the digits of the first number in `text`, before and after its decimal mark."""
    match = _NUMBER.match(text)
    return (match[1], match[2] or "") if match else ("", "")


@lru_cache(maxsize=16384)
def estimate_value(text: str) -> float | None:
    """Return the first number in `text`, reading any comma as a decimal mark."""
    text = text.lstrip("([")
    if (number := ".".join(split_digits(text))) == ".":
        return None
    return -float(number) if text[0] in "-−" else float(number)


def estimate_values(column: Column) -> list[float]:
    values = (estimate_value(cell.text) for cell in column.cells[:MAX_COMPARED_ROWS])
    return [value for value in values if value is not None]


def has_fractions(column: Column) -> bool:
    return any(_FRACTION.match(text) for text in column.sample)


def is_below(column: Column, limit: float) -> bool:
    values = map(estimate_value, column.sample)
    return all(abs(value) < limit for value in values if value is not None)


def list_concordances(rows: Iterable[tuple[float, float]]) -> list[bool]:
    """Return, for each pair of rows without a tie, whether two columns order them alike."""
    return [(a > c) == (b > d) for (a, b), (c, d) in combinations(rows, 2) if a != c and b != d]
