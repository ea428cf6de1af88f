from support.stores import claim


def test_fractions_and_percentages_rank_on_one_scale(boards):
    boards.store(one=[claim("A", 0.91)], two=[claim("B", 85.0)])
    assert boards.by_method("[value, score, rank]") == {"A": [0.91, 91, 1], "B": [85, 85, 2]}
    assert "0.91 counts as 91" in boards.caveat("mixed_scale")


def test_small_value_in_a_column_of_percentages_is_not_rescaled(boards):
    boards.store(one=[claim("A", 62.0), claim("B", 0.6)])
    assert boards.by_method("score") == {"A": 62.0, "B": 0.6}


def test_error_rate_below_one_percent_is_not_taken_for_a_fraction(boards):
    boards.store(
        one=[claim("A", 0.9, metric="WER")],
        two=[claim("B", 3.1, metric="WER"), claim("C", 4.4, metric="WER")],
        three=[claim("D", 0.035, metric="WER")],
    )
    assert boards.by_method("score") == {"A": 0.9, "B": 3.1, "C": 4.4, "D": 3.5}


def test_unconvertible_scales_dispute_the_leader(boards):
    odd = {"metric": "Zorblat", "direction": "higher"}
    boards.store(one=[claim("A", 0.91, **odd)], two=[claim("B", 85.0, **odd)])
    assert boards.leaders == [("B", True)]
    assert "different scales" in boards.caveat("mixed_scale")


def test_likely_slip_of_scale_is_flagged_and_kept_as_printed(boards):
    boards.store(one=[claim("A", 88.1), claim("B", 86.0), claim("C", 79.5), claim("D", 0.91)])
    assert boards.leaders == [("A", True)]
    assert "D's 0.91 would fit its column as 91" in boards.caveat("mixed_scale")


def test_weak_system_on_a_widely_spread_board_is_no_slip_of_scale(boards):
    boards.store(one=[claim(f"M{value}", value) for value in (88.1, 60.0, 21.5, 0.91)])
    assert not boards.caveat("mixed_scale")


def test_impossible_value_is_flagged_and_never_leads(boards):
    boards.store(one=[claim("A", 850), claim("B", 86.0), claim("C", 79.5)])
    assert boards.leaders == [("B", False)]
    assert "850 for A" in boards.caveat("out_of_range")


def test_seconds_rank_with_milliseconds_in_the_smaller_unit(boards):
    boards.store(
        one=[claim("A", 900, metric="Latency", unit="ms")],
        two=[claim("B", 2, metric="Latency", unit="s")],
    )
    assert boards.by_method("[rank, score]") == {"A": [1, 900], "B": [2, 2000]}
