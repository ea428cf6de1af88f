"""Recognises a column whose values were all converted rather than measured again."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isclose, log10
from statistics import median

from sota_tracker.store.changes.cells import Cell

_MIN_SHARE = 0.8
# A few values with few digits fit some factor by chance, so a small one takes more of them.
_CLEAR_FACTOR, _SLIGHT_FACTOR, _MANY_VALUES = 0.1, 0.01, 5
_FAR_FACTOR = 0.2  # for two values, unless they agree on it very closely
_CLEAR_SHIFT = 0.05  # of a typical value


@dataclass(frozen=True, slots=True)
class Rescaling:
    how: str  # completes "every value was ..."
    explains: Callable[[Cell, Cell], bool]
    flips: bool  # the scale or the direction, which is cause to hold the page


def find_rescaling(pairs: list[tuple[Cell, Cell]]) -> Rescaling | None:
    nonzero_pairs = [(old, new) for old, new in pairs if old.value and new.value]
    if not nonzero_pairs or not _holds_for_most(
        nonzero_pairs, lambda old, new: old.value != new.value
    ):
        return None
    factor = median(new.value / old.value for old, new in nonzero_pairs)
    return (
        _detect_complement(nonzero_pairs)
        or _detect_power_of_ten(nonzero_pairs, factor)
        or _detect_multiple(nonzero_pairs, factor)
        or _detect_shift(nonzero_pairs)
    )


def _detect_complement(pairs: list[tuple[Cell, Cell]]) -> Rescaling | None:
    whole = 1 if all(old.value <= 1 and new.value <= 1 for old, new in pairs) else 100

    def explains(old: Cell, new: Cell) -> bool:
        return abs(old.value + new.value - whole) < min(
            _get_rounding_error(old), _get_rounding_error(new)
        )

    if len({old.value for old, _ in pairs}) > 1 and _holds_for_most(pairs, explains):
        swapped = sorted(old.value for old, _ in pairs) == sorted(new.value for _, new in pairs)
        return None if swapped else Rescaling(f"subtracted from {whole}", explains, flips=True)
    return None


def _detect_power_of_ten(pairs: list[tuple[Cell, Cell]], factor: float) -> Rescaling | None:
    if not 1e-30 < abs(factor) < 1e30:
        return None
    power = round(log10(abs(factor)))
    exact = 10.0**power if factor > 0 else -(10.0**power)
    # Fractions and percentages are confused often enough to allow for revisions on the same night.
    tolerance = 0.35 if abs(power) == 2 else 0.0

    def close(old: Cell, new: Cell) -> bool:
        return _fits_factor(old, new, exact) or isclose(
            new.value, old.value * exact, rel_tol=tolerance
        )

    if exact == 1 or (len(pairs) == 1 and abs(power) < 2) or not _holds_for_most(pairs, close):
        return None
    return Rescaling(f"multiplied by {exact:g}", lambda a, b: _fits_factor(a, b, exact), flips=True)


def _detect_multiple(pairs: list[tuple[Cell, Cell]], factor: float) -> Rescaling | None:
    distinct = len({old.value for old, _ in pairs})
    if distinct < 2 or abs(factor - 1) < (
        _SLIGHT_FACTOR if distinct >= _MANY_VALUES else _CLEAR_FACTOR
    ):
        return None
    ratios = [new.value / old.value for old, new in pairs]
    if distinct == 2 and abs(factor - 1) < min(_FAR_FACTOR, 100 * (max(ratios) - min(ratios))):
        return None
    # Where rounding hides the difference, adding the same amount to each is as good an account.
    shifts = {round(new.value - old.value, 9) for old, new in pairs}
    if len(shifts) == 1 or not _holds_for_most(pairs, lambda a, b: _fits_factor(a, b, factor)):
        return None
    return Rescaling(
        f"multiplied by {factor:.3g}", lambda a, b: _fits_factor(a, b, factor), factor < 0
    )


def _detect_shift(pairs: list[tuple[Cell, Cell]]) -> Rescaling | None:
    """An index or a rating that was anchored anew: its zero moved, and perhaps its unit."""
    points = sorted({old.value: new.value for old, new in pairs}.items())
    if len(points) < _MANY_VALUES or median(abs(b / a - 1) for a, b in points) < _CLEAR_SHIFT:
        return None
    far_apart = zip(points, points[len(points) // 2 :], strict=False)
    factor = median((b2 - b1) / (a2 - a1) for (a1, b1), (a2, b2) in far_apart)
    shift = median(b - a * factor for a, b in points)
    span = abs(factor) * (points[-1][0] - points[0][0])

    def explains(old: Cell, new: Cell) -> bool:
        rounding = _get_rounding_error(new) + _get_rounding_error(old) * abs(factor)
        return abs(new.value - old.value * factor - shift) < min(2 * rounding, span / 50)

    if not _holds_for_most(pairs, explains):
        return None
    scaled = "" if f"{factor:.3g}" == "1" else f"multiplied by {factor:.3g} and "
    return Rescaling(f"{scaled}shifted by {shift:+.4g}", explains, flips=factor < 0)


def _fits_factor(old: Cell, new: Cell, factor: float) -> bool:
    """Within the rounding of both numbers, and far closer than the old value itself is."""
    error = abs(new.value - old.value * factor)
    rounding = _get_rounding_error(new) + _get_rounding_error(old) * abs(factor)
    return error <= min(rounding, abs(new.value - old.value) / 4) + 1e-12


def _get_rounding_error(cell: Cell) -> float:
    return 0.5 * 10.0**-cell.decimals


def _holds_for_most(pairs: list[tuple[Cell, Cell]], holds: Callable[[Cell, Cell], bool]) -> bool:
    return sum(holds(*pair) for pair in pairs) >= _MIN_SHARE * len(pairs)
