"""Marks, rows and headers that seem to say more than they do."""

import pytest
from support.pages import html, labelled, markdown, pipes, ways

from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.tables.interpret import NOT_RESULTS_REASON


def methods(reading):
    return {claim.entrant.method for claim in reading.claims}


def board(header, last="Tit|40.2|52.5"):
    return markdown("## Leaderboard", pipes(header, "Owl|61.4|58.2", "Jay|55.7|59.3", last))


@pytest.mark.parametrize(
    "header",
    [
        "Model|Accuracy ↓|Zest",
        "Model|Accuracy ▼|Zest",
        "Model|Accuracy|Zest ▾",
        "Model ▼|Accuracy ▼|Zest ▼",
        "Model ⇅|Accuracy ↓|Zest ⇅",
        "Model|Accuracy ▲▼|Zest ▲▼",
    ],
)
def test_sort_indicator_is_no_direction(header):
    assert ways(board(header)) == {"Accuracy": "higher", "Zest": "unknown"}


@pytest.mark.parametrize(
    ("header", "last"),
    [
        ("Model|Zest ↓|Vim", "Tit|70.2|52.5"),
        ("Model|Zest ↓|Vim", "Ours|40.2|52.5"),
        ("Model|Zest (↓)|Vim", "Tit|40.2|52.5"),
        ("Model|Zest ↓|Vim ↓", "Tit|40.2|52.5"),
        ("Model|Zest ▼|Vim ▲", "Tit|40.2|52.5"),
        ("Model ↕|Zest ↓ ↕|Vim ↕", "Tit|40.2|52.5"),
    ],
)
def test_authors_arrow_stays(header, last):
    assert board(header, last).claims[0].measure.direction == "lower"


def test_sort_icon_is_not_read():
    reading = html(
        '<table><tr><th>Model<th>Accuracy <span class="sort-icon">↓</span>'
        "<tr><td>Owl<td>61.4<tr><td>Jay<td>75.1</table>"
    )
    assert ways(reading) == {"Accuracy": "higher"}


def test_datasets_with_their_sizes_are_statistics():
    rows = ["Dataset|Corpus|Links per page|Depth", "SQuAD|1.2M|3.5|2.25", "HotpotQA|80K|9.1|4.75"]
    reading = markdown("## What is included", pipes(*rows))
    assert reading.tables[0].skipped_because == NOT_RESULTS_REASON


def test_systems_beside_a_size_are_still_read():
    rows = ["Dataset|#Items|AbNet|CdNet", "SQuAD|1,200|63.5|62.2", "HotpotQA|8,000|49.1|44.7"]
    assert methods(markdown("## What is included", pipes(*rows))) == {"AbNet", "CdNet"}


def test_steps_of_a_scale_are_no_scores():
    said = "The reply answers the question in the way that this step of the scale describes"
    rows = ["Score|Meaning", *(f"{step}|{said}, number {step}." for step in (1, 2, 3))]
    reading = markdown("\nTable 1: How accuracy is judged.", pipes(*rows))
    assert reading.tables[0].skipped_because == NOT_RESULTS_REASON


@pytest.mark.parametrize(
    "row",
    ["W/T/L|7/1/2|3/3/4", "Wins|7|3", "1st Count|7|3", "Against Owl|7/1/2|3/3/4", "+/-/=|7|3"],
)
def test_tally_is_no_system(row):
    assert methods(board("Model|Accuracy|F1", row)) == {"Owl", "Jay"}


def test_tally_under_systems_is_no_dataset():
    rows = [
        "Dataset|AbNet|CdNet",
        "SQuAD|63.5|62.2",
        "HotpotQA|49.1|44.7",
        "Win/Tie/Loss|2/0/0|0/0/2",
    ]
    assert len(markdown("## Results", pipes(*rows)).claims) == 4


@pytest.mark.parametrize(("row", "is_kept"), [("TIES|40.2|52.5", True), ("# Rounds|4|6", False)])
def test_row_named_like_a_count(row, is_kept):
    assert len(methods(board("Model|Accuracy|F1", row))) == 2 + is_kept


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Model|Drag", "Owl|6.1", "Jay|5.5"], "unknown"),
        (["Model|Dawn|Drag", "Owl|61.4|0.21", "Jay|55.7|0.34"], "unknown"),
        (["Model|Top-1|Drag", "Owl|61.4|21.5", "Jay|55.7|34.1", "Tit|40.2|47.3"], "unknown"),
        (["Model|Dawn|Drag", "Owl|61.4|51.5", "Jay|55.7|44.1", "Tit|40.2|37.3"], "higher"),
    ],
)
def test_usual_metric_needs_numbers_like_those_beside_them(rows, expected):
    assert ways(markdown("## ImageNet", pipes(*rows)))["Drag"] == expected


def test_condition_does_not_outweigh_the_captions_metric():
    rows = ["Model|Plain|Long hint|Wrong hint", "Owl|61.4|63.0|41.5", "Jay|55.7|58.2|44.1"]
    assert set(ways(markdown("\nTable 1: Accuracy with hints.", pipes(*rows))).values()) == {
        "higher"
    }


def test_rates_in_a_caption_name_the_metric():
    rows = ["Model|Dawn|Dusk", "Owl|61.4|58.2", "Jay|55.7|49.3"]
    reading = markdown("\nTable 1: Win rates at each hour.", pipes(*rows))
    assert set(ways(reading).values()) == {"higher"}


def test_errors_in_a_captions_discussion_are_no_metric():
    caption = "Table 1: Results. Both birds sing at dawn. The owl learns from its errors."
    reading = markdown(f"\n{caption}", pipes("Model|Dawn|Dusk", "Owl|61.4|58.2", "Jay|55.7|49.3"))
    assert set(ways(reading).values()) == {"unknown"}


def test_letter_in_a_header_stands_for_a_setting():
    reading = markdown("## Results", pipes("Model|Top-k|F1", "Owl|5|61.4", "Jay|10|55.7"))
    assert [value for *_, value in labelled(reading)] == [61.4, 55.7]


def test_telling_word_in_a_compound_gives_no_direction():
    assert get_builtin_registry().direction_of("Error-aware") == "unknown"


def test_bold_for_the_best_of_each_row_gives_no_direction():
    rows = ["Model|Zest|Vim", "Owl|**11.4**|9.2", "Jay|**25.7**|19.3", "Tit|40.2|**52.5**"]
    reading = markdown("\nTable 1: Results, the best in bold.", pipes(*rows))
    assert ways(reading)["Zest"] == "unknown"


def test_short_sentence_above_serves_as_a_caption():
    rows = ["Model|Dawn|Dusk", "Owl|61.4|58.2", "Jay|55.7|49.3"]
    reading = markdown("Old and new word error rate on the LibriSpeech test set.", pipes(*rows))
    assert set(ways(reading).values()) == {"lower"}
