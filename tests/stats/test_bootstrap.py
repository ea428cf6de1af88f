import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker.errors import SotaError
from sota_tracker.stats.bootstrap import MOST_RESAMPLES, compute_stability


def scores_of(matrix):
    return {
        f"system {row}": {f"item {item}": float(score) for item, score in enumerate(scores)}
        for row, scores in enumerate(matrix)
    }


def correlated(generator, means, items):
    difficulty = generator.normal(size=items)
    return np.array(means)[:, None] + difficulty + generator.normal(size=(len(means), items)) / 2


def test_intervals_and_win_probability_agree_with_scipy():
    from scipy.stats import bootstrap

    matrix = correlated(np.random.default_rng(1), [0.1, 0.0], 150)
    matrix = matrix[np.argsort(-matrix.mean(axis=1))]
    first, second = compute_stability(scores_of(matrix)).rows
    theirs = bootstrap(
        tuple(matrix),
        lambda a, b, axis: np.stack([a.mean(axis), b.mean(axis)]),
        paired=True,
        method="percentile",
        n_resamples=25_000,
        rng=np.random.default_rng(2),
    )
    low, high = theirs.confidence_interval
    assert [first.mean_low, second.mean_low] == pytest.approx(low, abs=0.008)
    assert [first.mean_high, second.mean_high] == pytest.approx(high, abs=0.008)
    a, b = theirs.bootstrap_distribution
    assert first.p_beats_next == pytest.approx(np.mean(a > b), abs=0.01)


def test_intervals_cover_the_true_mean_and_rank_95_times_in_100():
    generator = np.random.default_rng(3)
    truth = {"system 0": (0.2, 1), "system 1": (0.1, 2), "system 2": (0.0, 3)}
    means, ranks = [], []
    for seed in range(300):
        matrix = correlated(generator, [mean for mean, _ in truth.values()], 100)
        for row in compute_stability(scores_of(matrix), resamples=500, seed=seed).rows:
            mean, rank = truth[row.method]
            means.append(row.mean_low <= mean <= row.mean_high)
            ranks.append(row.rank_low <= rank <= row.rank_high)
    assert 0.92 <= np.mean(means) <= 0.975
    assert np.mean(ranks) >= 0.95


def test_pairing_separates_systems_whose_own_intervals_overlap():
    base = np.random.default_rng(4).normal(size=100)
    first, second = compute_stability(scores_of([base, base + 0.01]), resamples=500).rows
    assert first.mean_low < second.mean_high
    assert (first.method, first.p_beats_next, first.rank_high) == ("system 1", 1, 1)


def test_equal_systems_share_a_rank_and_their_ties_count_half():
    same = [0.1, 0.2, 0.3, 0.7]
    rows = compute_stability(scores_of([same, same, [0] * 4]), resamples=500).rows
    assert [(row.rank, row.rank_low, row.rank_high) for row in rows] == [(1,) * 3] * 2 + [(3,) * 3]
    assert [row.p_beats_next for row in rows] == [0.5, 1, None]


def test_rounding_in_a_sum_breaks_no_tie():
    rows = compute_stability(scores_of([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]]), resamples=500).rows
    assert [row.rank for row in rows] == [1, 1]


def test_lower_is_better_puts_the_smallest_mean_first():
    rows = compute_stability(
        scores_of([[9, 8, 9], [1, 2, 1]]), higher_is_better=False, resamples=500
    ).rows
    assert (rows[0].method, rows[0].rank_high, rows[0].p_beats_next) == ("system 1", 1, 1)
    assert 1 <= rows[0].mean_low <= rows[0].mean <= rows[0].mean_high <= 2


def test_the_seed_alone_decides_the_result_whatever_the_order_of_the_input():
    scores = scores_of(correlated(np.random.default_rng(5), [0, 0, 0], 30))
    turned = {method: dict(reversed(items.items())) for method, items in reversed(scores.items())}
    assert compute_stability(scores, resamples=500) == compute_stability(turned, resamples=500)
    assert (
        compute_stability(scores, resamples=500).rows
        != compute_stability(scores, resamples=500, seed=1).rows
    )


def test_items_that_a_system_lacks_are_reported_and_never_taken_for_zero():
    outcome = compute_stability(
        {"A": {"1": 1, "2": 1, "3": 0}, "B": {"1": 1, "2": 0}}, resamples=500
    )
    assert (outcome.items, outcome.unshared, outcome.unshared_items) == (2, {"B": 1}, ["3"])
    assert [row.mean for row in outcome.rows] == [1, 0.5]


def test_one_shared_item_gives_no_interval():
    assert compute_stability({"A": {"1": 1, "2": 1}, "B": {"1": 0, "3": 0}}).rows == []


def test_memory_does_not_grow_with_items_times_resamples():
    scores = scores_of(np.random.default_rng(6).random((2, 4_000)))
    tracemalloc.start()
    compute_stability(scores, resamples=2_000)  # all the draws at once would take 64 MB
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6


@pytest.mark.parametrize(
    "options", [{"resamples": 99}, {"resamples": MOST_RESAMPLES + 1}, {"seed": -1}]
)
def test_options_out_of_range_are_refused(options):
    with pytest.raises(SotaError, match="Choose"):
        compute_stability(scores_of([[0, 1]]), **options)


def test_too_many_systems_are_refused_with_the_resamples_that_would_fit():
    with pytest.raises(SotaError, match="at most 24,987 resamples"):
        compute_stability(scores_of([[0, 1]] * 2_001))


@given(st.lists(st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3), min_size=1, max_size=5))
def test_rows_are_in_rank_order_with_ordered_intervals(matrix):
    rows = compute_stability(scores_of(matrix), resamples=100).rows
    assert [row.rank for row in rows] == sorted(row.rank for row in rows)
    for row in rows:
        assert 1 <= row.rank_low <= row.rank_high <= len(rows)
        assert row.mean_low <= row.mean_high
