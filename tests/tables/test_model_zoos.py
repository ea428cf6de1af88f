"""Table shapes that are common in the model zoo of a README."""

import pytest
from support.pages import html, labelled, markdown, meanings, pipes, values

from sota_tracker.registry.registry import get_builtin_registry

TITLE = "# AbNet: Adaptive Bins for Dense Prediction\n\n## Models"


def list_guessed_methods(reading):
    return [claim.entrant.method for claim in reading.claims if claim.entrant.method_guessed]


def test_checkpoints_named_after_benchmarks_belong_to_the_project():
    rows = ("Model|RMSE", "NYUv2 (Swin-L)|0.314", "KITTI_Eigen (Swin-T)|2.205", "DDAD|8.912")
    reading = markdown(TITLE, pipes(*rows))
    assert values(reading) == [
        ("AbNet (Swin-L)", 0.314),
        ("AbNet (Swin-T)", 2.205),
        ("AbNet", 8.912),
    ]
    assert [meaning.dataset for meaning in meanings(reading)] == ["NYU Depth V2", "KITTI", "DDAD"]
    assert list_guessed_methods(reading) == []


def test_checkpoints_named_after_training_data_do_not_name_the_benchmark():
    rows = ("Model|RMSE", "NYUv2 (Swin-L)|9.314", "KITTI (Swin-T)|8.205")
    reading = markdown(TITLE, "### Results on DDAD", pipes(*rows))
    assert {claim.measure.dataset for claim in reading.claims} == {"DDAD"}


def test_a_training_data_column_is_a_setting_beside_a_test_data_column():
    rows = ("Model|Train Dataset|Test Dataset|RMSE", "AbNet|KITTI|DDAD|8.9", "CdNet|NYUv2|DDAD|9.4")
    reading = markdown(pipes(*rows))
    assert {(c.measure.dataset, c.measure.split) for c in reading.claims} == {("DDAD", None)}
    assert [list(claim.config.values()) for claim in reading.claims] == [["KITTI"], ["NYUv2"]]


def test_rows_of_links_do_not_hide_the_scores():
    links = "|[model](https://example.org/m)|[log](https://example.org/l)"
    rows = ("Model|mAP|Rank-1", "AbNet|87.1|94.6", f"AbNet{links}", "CdNet|89.0|95.1", links)
    reading = markdown("## Market-1501", pipes(*rows))
    assert values(reading) == [("AbNet", 87.1), ("AbNet", 94.6), ("CdNet", 89.0), ("CdNet", 95.1)]
    assert reading.claims[-1].locator == "table 1, row 4, column 3"


@pytest.mark.parametrize(
    "heading", ["## Results (rank1/mAP)", "## Results\n\nWe list rank1 (mAP)."]
)
def test_the_text_above_names_a_bracketed_second_score(heading):
    rows = ("Model|Market-1501", "AbNet|94.5 (87.1)", "CdNet|92.7 (82.7)")
    assert [row[3:] for row in labelled(markdown(heading, pipes(*rows)))][:2] == [
        ("rank1", 94.5),
        ("mAP", 87.1),
    ]


def test_a_bracketed_spread_is_not_a_second_score():
    rows = ("Model|Market-1501", "AbNet|94.5 (0.2)", "CdNet|92.7 (0.3)")
    reading = markdown("## Results (rank1/mAP)", pipes(*rows))
    assert values(reading) == [("AbNet", 94.5), ("CdNet", 92.7)]


def test_a_version_column_of_model_names_holds_the_methods():
    rows = ("Version|LLM|GQA", "AbVL-1.6|Vicuna-7B|64.2", "AbVL-1.6|Mistral-7B|64.8")
    reading = markdown(pipes(*rows))
    assert values(reading) == [("AbVL-1.6", 64.2), ("AbVL-1.6", 64.8)]
    assert reading.claims[0].config != reading.claims[1].config


@pytest.mark.parametrize(
    ("lead_in", "method", "is_guessed"),
    [("For CdNet with ResNet50:", "CdNet with ResNet50", False), ("For A100:", "AbNet", True)],
)
def test_a_lead_in_names_the_method_of_a_table_of_datasets(lead_in, method, is_guessed):
    table = pipes("Dataset|mAP", "MSMT17|66.06", "Market-1501|91.12")
    entrant = markdown(TITLE, lead_in, table).claims[0].entrant
    assert (entrant.method, entrant.method_guessed) == (method, is_guessed)


def test_with_and_without_name_the_parts_of_a_cell():
    table = pipes("Model|mAP", "AbNet|91.1/96.1", "CdNet|89.2/94.3")
    reading = markdown("## Market-1501", table, "Scores are without / with re-ranking.")
    assert [(claim.measure.metric, claim.config["setting"]) for claim in reading.claims[:2]] == [
        ("mAP", "without re-ranking"),
        ("mAP", "with re-ranking"),
    ]


@pytest.mark.parametrize("caption", ["Results as of June 2, 2026", "Leaderboard (2 Jun 2026)"])
def test_the_page_title_replaces_a_generic_caption(caption):
    reading = html(
        f"<title>Bird song contest</title><table><caption>{caption}</caption>"
        "<tr><th>Model<th>F1<tr><td>AbNet<td>71.2<tr><td>CdNet<td>69.8</table>"
    )
    assert {claim.measure.dataset for claim in reading.claims} == {"Bird song contest"}


def test_the_prompt_of_a_collapsed_section_is_not_part_of_the_dataset():
    table = pipes("Model|F1", "AbNet|71.2", "CdNet|69.8")
    reading = markdown("<details><summary>Click to see bird song results</summary>\n", table)
    assert {claim.measure.dataset for claim in reading.claims} == {"bird song results"}


def test_two_editions_in_one_label_are_not_the_first_edition():
    reading = markdown(pipes("Model|AIME 24&25|AIME 24", "AbNet|35.3|31.6", "CdNet|21.6|24.8"))
    assert [meaning.dataset for meaning in meanings(reading)[:2]] == ["AIME", "AIME 2024"]


def test_a_conjunction_sign_in_a_heading_is_not_part_of_the_dataset():
    table = pipes("Model|F1", "AbNet|71.2", "CdNet|69.8")
    reading = markdown(TITLE, "## BirdSong9 Results & Models", table)
    assert {claim.measure.dataset for claim in reading.claims} == {"BirdSong9"}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [("Comparison on the Waymo val set", ["Waymo"]), ("Drop path on Cora", ["Cora"])],
)
def test_a_short_benchmark_name_is_found_only_in_its_registered_spelling(sentence, expected):
    assert list(get_builtin_registry().find_benchmarks(sentence)) == expected


def test_the_heading_names_the_parts_of_a_cell():
    table = pipes("Model|SQuAD 1.1", "AbNet|84.1/90.9", "CdNet|88.9/94.6")
    rows = labelled(markdown("## Results (EM/F1)", table))
    assert [row[3:] for row in rows[:2]] == [("EM", 84.1), ("F1", 90.9)]


def test_a_more_precise_bracketed_number_is_the_second_listed_metric():
    table = pipes("Model|Set5", "AbNet|32.46 (0.8968)", "CdNet|32.92 (0.9044)")
    rows = labelled(markdown("PSNR (SSIM) are reported.", table))
    assert [row[3:] for row in rows[:2]] == [("PSNR", 32.46), ("SSIM", 0.8968)]


def test_the_usual_metric_is_a_guess_for_an_unnamed_second_part():
    reading = markdown(pipes("Model|Set5", "AbNet|32.46/0.8968", "CdNet|32.92/0.9044"))
    assert [claim.measure.metric_guessed for claim in reading.claims[:2]] == [False, True]


@pytest.mark.parametrize(
    ("heading", "expected"), [("### Main results", []), ("### CdNet", ["AbNet", "AbNet"])]
)
def test_a_table_of_datasets_is_the_projects_unless_a_heading_names_something(heading, expected):
    table = pipes("Dataset|mIoU", "Cityscapes|82.3", "ADE20K|49.2")
    assert list_guessed_methods(markdown(TITLE, heading, table)) == expected


def test_a_share_of_the_teachers_score_is_not_a_result():
    by_row = pipes("Model|MNLI", "AbNet|84.5", "CdNet|82.2", "% of teacher|97.3")
    by_column = pipes("Model|MNLI|% of teacher", "AbNet|84.5|100%", "CdNet|82.2|97%")
    for table in (by_row, by_column):
        assert values(markdown(table)) == [("AbNet", 84.5), ("CdNet", 82.2)]
