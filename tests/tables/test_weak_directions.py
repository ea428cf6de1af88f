"""Directions that only the look of a table, or another table of its page, suggests."""

import pytest
from support.pages import grid, html, markdown, pipes, ways

from sota_tracker.registry.registry import get_builtin_registry


def beside_rivals(own, header="Model|Zest|Vim", caption="Results."):
    rows = [header, "Owl|41.4|48.2", "Jay|45.7|49.3", own]
    return ways(markdown(f"Table 1: {caption}", pipes(*rows)))


@pytest.mark.parametrize("own", ["Ours|50.1|52.5", "Tit|**50.1**|**52.5**"])
def test_own_or_bold_row_at_the_top_suggests_higher(own):
    assert set(beside_rivals(own).values()) == {"higher"}


@pytest.mark.parametrize("own", ["Ours|30.1|32.5", "Tit|**30.1**|**32.5**", "Ours|50.1|32.5"])
def test_own_or_bold_row_at_the_bottom_suggests_nothing(own):
    assert set(beside_rivals(own).values()) == {"unknown"}


def test_own_row_that_loses_on_a_known_metric_suggests_nothing():
    assert beside_rivals("Ours|50.1|32.5", "Model|Zest|F1")["Zest"] == "unknown"


def test_caption_that_names_an_error_casts_doubt():
    found = beside_rivals("Ours|50.1|52.5", caption="Results in RMSE and accuracy.")
    assert set(found.values()) == {"unknown"}


def test_column_that_the_arrows_pass_over_stays_unknown():
    rows = ["Model|Zest|F1 ↑|EM ↑", "Owl|4|41|48", "Jay|5|45|49", "Ours|6|50|52"]
    assert ways(markdown(pipes(*rows)))["Zest"] == "unknown"


@pytest.mark.parametrize(
    ("caption", "row", "expected"),
    [
        ("Ablation.", "Tit|55.5|35.5", "other_table"),
        ("Ablation.", "Tit|0.55|0.35", None),
        ("Ablation by F1 and loss.", "Tit|55.5|35.5", None),
    ],
)
def test_headers_keep_their_direction_from_table_to_table(caption, row, expected):
    header = "Model|Wipe|Insert"
    main = ["Table 1: Success rate of each task.", pipes(header, "Owl|61.5|40.5")]
    claims = markdown(*main, f"Table 2: {caption}", pipes(header, row)).claims
    assert claims[-1].measure.implied_by == expected


def test_one_triangle_on_many_headers_only_sorts():
    rows = ["Model^2|Zest▼|Birds*2", "|Day▼|Night▼", "Owl|61.4|58.2|50.1", "Jay|55.7|59.3|40.2"]
    assert set(ways(html("<h2>Results</h2>" + grid(*rows))).values()) == {"unknown"}


@pytest.mark.parametrize(
    ("header", "cell", "way"),
    [
        ("Sents/s", "160.5", "higher"),
        ("Real-time Factor", "35.0x", "higher"),
        ("Real-time Factor", "0.35", "lower"),
        ("Drift (m/s)", "0.35", "lower"),
    ],
)
def test_rates_run_upwards(header, cell, way):
    assert ways(markdown("## Results", pipes(f"Model|{header}", f"Owl|{cell}"))) == {header: way}


def test_abbreviation_keeps_its_meaning_when_qualified():
    assert ways(markdown(pipes("Model|AP|AR|AR (L)", "Owl|0.7|0.8|0.9")))["AR (L)"] == "higher"


def test_classes_follow_the_mean_beside_them():
    rows = [f"Net{n}|6{n}.1|7{n}.2|5{n}.3|6{n}.5" for n in range(4)]
    found = ways(markdown(pipes("Method|Roof|Tree|Lawn|mIoU", *rows)))
    assert set(found.values()) == {"higher"}


@pytest.mark.parametrize(
    ("row", "way"),
    [
        ("Human|90.1|92.5", "higher"),
        ("Random|25.0|25.0", "higher"),
        ("Human|9.1|9.5", "unknown"),
        ("Random|90.1|92.5", "unknown"),
    ],
)
def test_humans_above_or_chance_below_suggest_higher(row, way):
    assert set(beside_rivals(row).values()) == {way}


@pytest.mark.parametrize(
    ("heading", "order", "way"),
    [
        ("Leaderboard", "98765", "higher"),
        ("Leaderboard", "56789", "unknown"),
        ("Results", "98765", "unknown"),
    ],
)
def test_leaderboard_sorted_by_a_falling_average_suggests_higher(heading, order, way):
    rows = [f"Net{n}|{n}.15|{n}.35|{n}.25" for n in order]
    found = ways(markdown(f"## {heading}", pipes("Model|Day|Night|Average", *rows)))
    assert set(found.values()) == {way}


def test_average_over_kinds_of_errors_is_no_error():
    rows = ["|Average*2|Natural Errors*2", "Model|Ord|Sep|Ord|Sep", "Owl|0.80|0.84|0.65|0.68"]
    assert ways(html("<h2>Results</h2>" + grid(*rows)))["Average / Ord"] == "unknown"


def test_frames_of_time_are_no_time():
    assert get_builtin_registry().direction_of("ES time frames") == "unknown"


def test_abbreviations_with_subscripts_are_spelt_out():
    reading = html(grid("Model|AR<sub>S</sub>|AR<sub>M</sub>", "Owl|27.1|48.2"))
    assert [claim.measure.metric for claim in reading.claims] == ["AR Small", "AR Medium"]
