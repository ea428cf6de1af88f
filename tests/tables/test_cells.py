import math
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker.tables.claims.methods import clean_method
from sota_tracker.tables.values.cells import (
    detect_decimal_mark,
    is_missing,
    parse_interval,
    parse_score,
    parse_size,
    split_values,
)
from sota_tracker.tables.values.dates import is_day_first, parse_date
from sota_tracker.tables.values.text import convert_latex_text

CELL_LIKE = st.text("0123456789.,±%()[]/|+-−*†^_{}e× \n↑~$pm\\", max_size=24) | st.text(max_size=24)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("85.30", {"value": 85.3, "decimals": 2}),
        ("−0.12", {"value": -0.12}),
        (".91", {"value": 0.91, "decimals": 2}),
        ("1,432.02", {"value": 1432.02}),
        ("12 345", {"value": 12345}),
        ("96.7 %", {"value": 96.7, "unit": "percent"}),
        ("12.5 ms", {"value": 12.5, "unit": "ms"}),
        ("78.7 ± 0.05", {"value": 78.7, "spread": 0.05}),
        ("78.7_{±0.05}", {"value": 78.7, "spread": 0.05}),
        ("78.7_{0.05}", {"value": 78.7, "spread": 0.05}),
        ("78.7 p m 0.05", {"value": 78.7, "spread": 0.05}),
        ("61.2 [60.1, 63.0]", {"value": 61.2, "interval": (60.1, 63.0)}),
        ("61.2 (-1.2, 0.8)", {"value": 61.2, "interval": (60.0, 62.0)}),
        ("1250 +5/-4", {"value": 1250, "interval": (1246, 1255)}),
        ("37.4 (+0.2)", {"value": 37.4, "spread": None}),
        ("51.84 ↑0.5%", {"value": 51.84, "unit": None}),
        ("~0.6", {"value": 0.6, "approximate": True}),
        ("63.7*", {"value": 63.7, "marks": ("*",)}),
        ("†63.7", {"value": 63.7, "marks": ("†",)}),
        ("63.7²", {"value": 63.7, "marks": ("2",)}),
        ("2.5×10^{-3}", {"value": 0.0025, "decimals": 4}),
        ("\u200b22", {"value": 22}),
    ],
)
def test_a_score_is_read_through_its_ornaments(text, expected):
    score = parse_score(text)
    assert {name: getattr(score, name) for name in expected} == expected


@pytest.mark.parametrize(
    "text", ["", "–", "N/A", "7B", "3×3", "1e999", "2024-05-01", "v1.5", "1,23"]
)
def test_what_is_not_one_number_is_no_score(text):
    assert parse_score(text) is None


@pytest.mark.parametrize("text", ["", "-", "---", "−", "n/a", "N/A", "NaN", "OOM", "?", "\\"])
def test_missing_markers_are_recognised(text):
    assert is_missing(text)


@given(st.decimals(-(10**7), 10**7, places=3), st.sampled_from(["", "%", " ± 1", "*", " (+2)"]))
def test_every_spelling_of_a_number_keeps_its_value_and_precision(number, suffix):
    english = f"{number:,}"
    european = english.translate(str.maketrans(",.", ".,"))
    for text, mark in ((str(number), "."), (english, "."), (european, ",")):
        score = parse_score(text + suffix, mark)
        assert (score.value, score.decimals) == (float(number), 3)


@given(CELL_LIKE, st.sampled_from(".,"))
def test_any_text_gives_a_finite_score_or_none(text, mark):
    score = parse_score(text, mark)
    assert score is None or (math.isfinite(score.value) and score.decimals >= 0)
    assert all(parse_score(part, mark) or is_missing(part) for part in split_values(text, mark))
    assert (size := parse_size(text)) is None or size >= 0
    assert parse_date(text) is None or any(character.isdigit() for character in text)
    assert len(clean_method(text)) <= len(text)


def test_pairs_are_split_outside_brackets_only():
    assert split_values("65.5 (64.4) / 84.5 (84.0)") == ["65.5 (64.4)", "84.5 (84.0)"]
    assert split_values("1.0 | -") == ["1.0", "-"]
    assert split_values("5.1 (3/4)") == []


def test_an_interval_cell_is_read_around_its_score():
    assert parse_interval("+5/-4", 100) == (96, 105)
    assert parse_interval("±2", 100) == (98, 102)
    assert parse_interval("[99, 103]", 100) == (99, 103)


def test_only_a_decisive_spelling_settles_the_decimal_mark():
    assert detect_decimal_mark(["1,234", "0,987"]) == ","
    assert detect_decimal_mark(["1,234", "1,100.5"]) == "."
    assert detect_decimal_mark(["1,234", "2,500"]) is None


def test_sizes_are_counts():
    assert [parse_size(text) for text in ("7B", "1,100 M", "8x7B", "UNK")] == [
        7e9,
        1.1e9,
        56e9,
        None,
    ]


def test_a_date_that_reads_two_ways_needs_its_column():
    assert parse_date("03/04/2025") is None
    assert is_day_first(["03/04/2025", "25/04/2025"]) is True
    assert parse_date("03/04/2025", day_first=True) == date(2025, 4, 3)
    assert parse_date("Aug 7, 2023") == date(2023, 8, 7)
    assert parse_date("Jun 31, 2024") is None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Net-B (Ours) 🥇", "Net-B"),
        ("Net† [12]", "Net"),
        ("Net (Smith et al., 2020) + rescoring", "Net + rescoring"),
        ("Net (Aho, Berg, and Cole; 2020) under review", "Net"),
        ("Net (ensemble)", "Net (ensemble)"),
        ("Net (May 2024)", "Net (May 2024)"),
        ("Net++", "Net++"),
        ("R^{3}", "R3"),
        ("⟦(Smith et al., 2020)⟧", "Smith et al., 2020"),
    ],
)
def test_a_name_loses_its_citations_and_keeps_its_variant(text, name):
    assert clean_method(text) == name


def test_latex_is_read_as_it_prints():
    assert convert_latex_text(r"\mathbf{85.1}_{\pm 0.2}") == "85.1_{±0.2}"
    assert convert_latex_text(r"\delta_1 \uparrow") == "δ_{1} ↑"
    assert convert_latex_text(r"{\color[rgb]{1,0,0}\nicefrac{1}{8}}") == "1/8"
