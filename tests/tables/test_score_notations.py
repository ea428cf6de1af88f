"""Scores that are retracted, split, stacked or wrapped, and markup that is nested too deeply."""

import pytest
from support.pages import grid, html, labelled, markdown, meanings, pipes, sheet, values

from sota_tracker.errors import UnreadableError
from sota_tracker.records.html_parsing import MAX_ELEMENT_DEPTH


@pytest.mark.parametrize(
    "markup",
    [
        "~~{}~~",
        "<s>{}</s>",
        "<del>{}</del>",
        '<span style="text-decoration: line-through">{}</span>',
    ],
)
def test_struck_through_score_is_retracted(markup):
    rows = [f"Oak|{markup.format(95.2)}", f"Yew|{markup.format(93.8)} 86.1", "Fir|84.7"]
    assert values(markdown(pipes("Model|F1", *rows))) == [("Yew", 86.1), ("Fir", 84.7)]


@pytest.mark.parametrize(
    "rows",
    [
        ["Model|F1*2", "Oak|78.|94", "Yew|82.|07"],
        ["Model|F1|", "Oak|78|.94", "Yew|82|.07"],
        ["Model|F1", "Oak|78. 94", "Yew|82. 07"],
    ],
)
def test_number_aligned_on_its_decimal_point_is_one_score(rows):
    assert values(html(grid(*rows))) == [("Oak", 78.94), ("Yew", 82.07)]


@pytest.mark.parametrize(
    "cell",
    ["np.float64(0.8)", "tensor(0.8000, device='cuda:0')", "array([0.8], dtype=float32)"],
)
def test_python_representation_is_a_number(cell):
    assert values(sheet("model|accuracy", f"Oak|{cell}")) == [("Oak", 0.8)]


@pytest.mark.parametrize("separator", [" - ", " & "])
def test_pair_with_another_separator_is_two_results(separator):
    reading = markdown(pipes(f"Model|EM{separator}F1", f"Oak|68.5{separator}82.9"))
    assert [row[3:] for row in labelled(reading)] == [("EM", 68.5), ("F1", 82.9)]


def test_stacked_benchmarks_are_separate_rows():
    rows = ["Area|Benchmark|Oak-70B|Yew-32B", "Logic|BBH<br>DROP|80.6<br>90.3|83.2<br>88.5"]
    assert {(row[0], row[1], row[4]) for row in labelled(markdown(pipes(*rows)))} == {
        ("Oak-70B", "BBH", 80.6),
        ("Oak-70B", "DROP", 90.3),
        ("Yew-32B", "BBH", 83.2),
        ("Yew-32B", "DROP", 88.5),
    }


@pytest.mark.parametrize(("average", "is_unranked"), [("73.0", True), ("48.7", False)])
def test_average_over_fewer_tasks_is_unranked(average, is_unranked):
    rows = ["Model|Avg|MMLU|GSM8K|BBH", f"Oak|{average}|76.0|70.0|-", "Yew|66.0|80.0|74.0|44.0"]
    unranked = [c.value for c in markdown(pipes(*rows)).claims if c.entrant.unranked_reason]
    assert unranked == ([73.0] if is_unranked else [])


def test_rank_zero_does_not_cancel_the_direction_of_the_ranking():
    rows = ["1|Oak|0.21", "2|Yew|0.22", "0|Sample|0.69", "3|Fir|0.73"]
    assert sheet("Rank|Team|Score", *rows).claims[0].measure.rank_direction == "lower"


def test_number_format_in_a_header_is_no_count_of_false_positives():
    reading = markdown(pipes("Model|AP|T4 FP16 (FPS)", "Oak|46.5|217", "Yew|54.3|74"))
    assert meanings(reading)[1].direction == "higher"


@pytest.mark.parametrize(
    ("heading", "row", "expected"),
    [
        ("Results", "Oak|76.7|84.5|69.1", "higher"),
        ("Results", "Oak|46.7|54.5|39.1", "unknown"),
        ("Results", "Oak|76.7|184.5|69.1", "unknown"),
        ("Decoding time", "Oak|76.7|84.5|69.1", "unknown"),
    ],
)
def test_scores_near_the_top_of_their_scale_imply_higher(heading, row, expected):
    reading = markdown(f"## {heading}", pipes("Model|Dawn|Noon|Dusk", row, "Yew|31.2|42.8|27.4"))
    assert meanings(reading)[0].direction == expected


@pytest.mark.parametrize(("read", "opening"), [(markdown, ">"), (html, "<div>")])
def test_deep_nesting_is_refused(read, opening):
    with pytest.raises(UnreadableError, match="nested more than 5,000 deep"):
        read(opening * 50_000)


def test_nesting_at_the_limit_is_read():
    assert html("<div>" * MAX_ELEMENT_DEPTH + grid("Model|F1", "Oak|61.4")).claims


@pytest.mark.parametrize("cell", ["2. OakNet", "OakNet ICCV’17"])
def test_row_number_and_trailing_venue_are_no_part_of_a_name(cell):
    assert values(markdown(pipes("Model|F1", f"{cell}|61.4"))) == [("OakNet", 61.4)]


def test_column_of_signed_percentages_gives_no_results():
    rows = ["Model|F1|Accuracy", "Oak|61.4|-0.13%", "Yew|55.7|+0.20%", "Fir|50.2|-0.31%"]
    assert [value for _, value in values(markdown(pipes(*rows)))] == [61.4, 55.7, 50.2]
