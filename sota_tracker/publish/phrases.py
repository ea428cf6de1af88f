"""Scores, directions and protocols as commands print them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

type Row = dict[str, Any]
type Protocol = Mapping[str, str]

ARROWS = {"higher": "↑", "lower": "↓"}
DIRECTIONS = {
    "higher": "higher is better",
    "lower": "lower is better",
    "unknown": "direction unknown",
}
_MOST_DIGITS = 8  # more than these are a float's residue, not a precision that anyone chose
_DIGITS_KEPT = 5
_LARGEST_IN_FULL = 1e15


@lru_cache(maxsize=256)
def count_decimal_places(decimals: int, scale_factor: float) -> int:
    """Decimal places of a score: the source's, moved as the point moved if it was rescaled."""
    return max(0, decimals - round(math.log10(scale_factor)))


def format_score(score: float, decimals: int, scale_factor: float) -> str:
    """A score at the precision that it was printed in."""
    places = count_decimal_places(decimals, scale_factor)
    leading = math.floor(math.log10(abs(score) or 1)) + 1
    if leading + places > _MOST_DIGITS:
        places = max(0, _DIGITS_KEPT - leading)
    text = f"{score:.{places}f}"
    faithful = abs(score) < _LARGEST_IN_FULL and math.isclose(float(text), score, rel_tol=1e-3)
    return text if faithful else f"{score:.{_DIGITS_KEPT}g}"


def round_float_error(value: float) -> float:
    """0.3752 for 0.37520000000000003. Digits that someone may have chosen are kept."""
    if float(f"{value:.{_MOST_DIGITS}g}") == value:
        return value
    return float(f"{value:.6g}") if abs(value) < 10_000 else round(value, 2)


def score_text(result: Row) -> str:
    return format_score(result["score"], result["decimals"], result["scale_factor"])


def format_spread(result: Row) -> str | None:
    """The standard error or deviation that the source printed, on the board's scale."""
    spread = result["stderr"] if result["stderr"] is not None else result["stddev"]
    if spread is None:
        return None
    scaled = spread * result["scale_factor"]
    places = len(score_text(result).partition(".")[2])
    fixed = f"{scaled:.{places}f}"
    return fixed if math.isclose(float(fixed), scaled, rel_tol=0.05) else f"{scaled:.2g}"


def format_protocol(protocol: Protocol, keys: Iterable[str] | None = None) -> str:
    """The values of `keys`, or else every setting."""
    settings = [f"{key}: {protocol.get(key, 'unstated')}" for key in keys or protocol]
    return "; ".join(settings) or "no settings stated"


def find_shared_settings(protocols: Sequence[Protocol]) -> Protocol:
    differing = find_differing_keys(protocols)
    return {
        key: value for each in protocols[:1] for key, value in each.items() if key not in differing
    }


def find_differing_keys(protocols: Iterable[Protocol]) -> list[str]:
    listed = list(protocols)
    keys = {key for protocol in listed for key in protocol}
    return sorted(key for key in keys if len({protocol.get(key) for protocol in listed}) > 1)


def format_index_as_letters(position: int) -> str:
    """a, b, ... z, aa, ab, ..."""
    more, letter = divmod(position, 26)
    return (format_index_as_letters(more - 1) if more else "") + chr(ord("a") + letter)
