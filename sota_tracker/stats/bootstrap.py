"""A seeded, paired bootstrap over test items: how far would the ranking move on another sample?

Every system is scored on the same resampled items, so the difficulty of an item cancels out.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sota_tracker.errors import SotaError

MOST_RESAMPLES = 1_000_000
FEWEST_RESAMPLES = 100
MOST_MEANS = 50_000_000  # systems x resamples, which are all kept: 400 MB
_CELLS_PER_BATCH = 250_000  # small enough for the processor's cache
_TAILS = (0.025, 0.975)
_TIE = 1e-12  # relative to the largest score: sums in another order differ in their last digits

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class StabilityRow:
    rank: int
    method: str
    mean: float
    mean_low: float
    mean_high: float
    rank_low: int
    rank_high: int
    p_beats_next: float | None  # ties count half; None for the last row
    p_beats_leader: float | None  # None for the first row


@dataclass(frozen=True, slots=True)
class Stability:
    rows: list[StabilityRow]  # in rank order; empty when the systems share fewer than two items
    items: int  # those that every system has a score for; only they are used
    unshared: dict[str, int]  # method: how many items it lacks that another system has
    unshared_items: list[str]
    resamples: int
    seed: int


def compute_stability(
    scores: Mapping[str, Mapping[str, float]],
    *,
    higher_is_better: bool = True,
    resamples: int = 25_000,
    seed: int = 0,
) -> Stability:
    """95% intervals of each system's mean and rank, from its finite score on each item."""
    _check(len(scores), resamples, seed)
    methods = sorted(scores)  # sorted, like the items, so that a file's order changes nothing
    every = set[str]().union(*scores.values())
    shared = sorted(every.intersection(*scores.values()))
    rows = []
    if len(shared) > 1:
        matrix = np.array([[scores[method][item] for item in shared] for method in methods], float)
        rows = _build_rows(methods, matrix, 1 if higher_is_better else -1, resamples, seed)
    lacking = {method: len(every) - len(scores[method]) for method in methods}
    unshared = {method: count for method, count in lacking.items() if count}
    return Stability(rows, len(shared), unshared, sorted(every.difference(shared)), resamples, seed)


def _check(systems: int, resamples: int, seed: int) -> None:
    if not FEWEST_RESAMPLES <= resamples <= MOST_RESAMPLES:
        raise SotaError(
            f"Cannot draw {resamples:,} resamples. "
            f"Choose from {FEWEST_RESAMPLES} to {MOST_RESAMPLES:,}."
        )
    if systems * resamples > MOST_MEANS:
        raise SotaError(
            f"{systems:,} systems by {resamples:,} resamples is past the limit of {MOST_MEANS:,}. "
            f"Use at most {MOST_MEANS // systems:,} resamples, or fewer systems."
        )
    if seed < 0:
        raise SotaError(f"The seed is {seed}. Choose one that is 0 or more.")


def _build_rows(
    methods: list[str], matrix: Floats, sign: int, resamples: int, seed: int
) -> list[StabilityRow]:
    tie = _TIE * float(np.abs(matrix).max())
    observed = matrix.mean(axis=1)
    ranks = _compute_ranks(sign * observed[:, None], tie)[:, 0]
    order = np.argsort(ranks, kind="stable")
    means = compute_resampled_means(matrix[order], resamples, seed)
    intervals = [np.quantile(row, _TAILS) for row in means]
    means *= sign
    rank_intervals = _rank_intervals(means, tie)
    return [
        StabilityRow(
            rank=int(ranks[system]),
            method=methods[system],
            mean=float(observed[system]),
            mean_low=float(intervals[place][0]),
            mean_high=float(intervals[place][1]),
            rank_low=rank_intervals[place][0],
            rank_high=rank_intervals[place][1],
            p_beats_next=(
                _compute_p_beats(means[place], means[place + 1], tie)
                if place + 1 < len(order)
                else None
            ),
            p_beats_leader=_compute_p_beats(means[place], means[0], tie) if place else None,
        )
        for place, system in enumerate(order)
    ]


def compute_resampled_means(matrix: Floats, resamples: int, seed: int) -> Floats:
    """Systems by resamples. Counting each item's draws makes a batch one matrix product."""
    systems, items = matrix.shape
    generator = np.random.default_rng(seed)
    batch = max(1, _CELLS_PER_BATCH // items)
    offsets = np.arange(batch)[:, None] * items
    means = np.empty((systems, resamples))
    for start in range(0, resamples, batch):
        size = min(batch, resamples - start)
        draws = generator.integers(items, size=(size, items))
        draws += offsets[:size]
        counts = np.bincount(draws.ravel(), minlength=size * items).reshape(size, items)
        means[:, start : start + size] = matrix @ counts.T.astype(float) / items
    return means


def _compute_ranks(merits: Floats, tie: float) -> NDArray[np.intp]:
    """The rank of each system in each column, highest first. Equal scores share the best rank."""
    order = np.argsort(-merits, axis=0)
    descending = np.take_along_axis(merits, order, axis=0)
    starts_rank = np.diff(descending, axis=0, prepend=np.inf) < -tie
    places = np.arange(1, len(merits) + 1)[:, None]
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, np.maximum.accumulate(starts_rank * places, axis=0), axis=0)
    return ranks


def _rank_intervals(merits: Floats, tie: float) -> list[tuple[int, int]]:
    systems, resamples = merits.shape
    batch = max(1, _CELLS_PER_BATCH // systems)
    ranks = np.empty(merits.shape, np.int32)
    for start in range(0, resamples, batch):
        ranks[:, start : start + batch] = _compute_ranks(merits[:, start : start + batch], tie)
    bounds = (np.quantile(row, _TAILS, method="inverted_cdf") for row in ranks)
    return [(int(low), int(high)) for low, high in bounds]


def _compute_p_beats(merits: Floats, rival: Floats, tie: float) -> float:
    lead = merits - rival
    return float(np.mean(lead > tie) + np.mean(np.abs(lead) <= tie) / 2)
