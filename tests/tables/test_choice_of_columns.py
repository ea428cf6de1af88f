"""Which column names the systems, and which numbers beside the names are scores."""

import pytest
from support.pages import grid, html, labelled, markdown, pipes, values

from sota_tracker.tables.interpret import NOT_RESULTS_REASON


def read(*rows, above="## Results"):
    return markdown(above, pipes(*rows))


@pytest.mark.parametrize(
    "rows",
    [
        ["Name|F1|model id", "OwlNet|0.5|47430278_4", "JayNet|0.4|47992113_1"],
        ["|Backbone|F1", "OwlNet|ViT-L|0.5", "JayNet|ResNet-18|0.4"],
        ["Model|F1|partitions", "OwlNet|0.5|32", "JayNet|0.4|64"],
        ["Model|d_{ff}|N^{v} / N^{a}|F1", "OwlNet|2048|3 / 10|0.5", "JayNet|512|1 / 2|0.4"],
        ["Model|GFLOPs/FPS|F1", "OwlNet|320/16|0.5", "JayNet|180/26|0.4"],
        ["Model|F1", "OwlNet|0.5.", "JayNet|0.4?!"],
    ],
)
def test_names_and_their_one_score(rows):
    assert values(read(*rows)) == [("OwlNet", 0.5), ("JayNet", 0.4)]


@pytest.mark.parametrize("labels", [("3,5,7", "3,5,9"), ("352×352", "416×416"), ("✓", "✓(2.0)")])
def test_numbers_and_ticks_are_settings_of_the_own_method(labels):
    rows = [f"{labels[0]}|0.5", f"{labels[1]}|0.4", f"{labels[0]}|0.3"]
    reading = read("Kernel|F1", *rows, above="# OwlNet: a bird")
    assert {claim.entrant.method for claim in reading.claims} == {"OwlNet"}


@pytest.mark.parametrize(
    "header", ["batch 1 fps", "Speed (2048 tokens)", "Num iters/sec", "#Tokens / s", "Time/iter"]
)
def test_speed_is_a_score_whatever_it_counts(header):
    assert values(read(f"Model|F1|{header}", "Owl|0.5|161")) == [("Owl", 0.5), ("Owl", 161)]


def test_changes_that_are_all_losses_are_no_scores():
    assert not read("Model|Acc|Day|Night", "Owl|−1.1|+0.7|−0.2", "Jay|−0.2|−0.3|+1.6").claims


def test_plurals_over_whole_numbers_describe_data():
    rows = ["Dataset|Birds|Nests|Fill", "Aviary|2,848|39,586|0.79%", "Wood|1,892|17,632|0.27%"]
    assert read(*rows).tables[0].skipped_because == NOT_RESULTS_REASON


def test_settings_to_the_right_of_systems_are_no_systems():
    rows = ["Dataset|OwlNet|JayNet|horizon", "SQuAD|61.4|55.7|3", "DROP|41.4|35.7|12"]
    assert {method for method, _ in values(read(*rows))} == {"OwlNet", "JayNet"}


def test_no_among_scores_is_a_missing_score():
    rows = ["Environment|OwlNet|JayNet|TitNet", "Hopper|61.4|55.7|50.1", "Walker2d|41.4|N|N"]
    claims = read(*rows).claims
    assert [(claim.value, claim.config) for claim in claims[:2]] == [(61.4, {}), (41.4, {})]


def test_corner_names_the_header_rows():
    rows = ["Models*2|OwlNet*2|JayNet*2", "Metric*2|MSE|MAE|MSE|MAE", "ETTh1|96|0.1|0.2|0.3|0.4"]
    reading = html(grid(*rows))
    assert labelled(reading) == [
        ("OwlNet", "ETTh1", "96", "MSE", 0.1),
        ("OwlNet", "ETTh1", "96", "MAE", 0.2),
        ("JayNet", "ETTh1", "96", "MSE", 0.3),
        ("JayNet", "ETTh1", "96", "MAE", 0.4),
    ]


def test_diagonal_corner_names_rows_and_columns():
    reading = read(r"Dataset\Models|Owl-2B|Jay-7B", "MMLU|46.9|65.8", "BBH|37.5|65.0")
    assert labelled(reading)[0][:2] == ("Owl-2B", "MMLU")


def test_rows_under_metrics_are_systems_whatever_the_corner():
    reading = read("Metric|R@1|R@5|R@10", "R2D3|42.7|69.0|78.0", "Owl-CLIP|49.5|75.7|83.2")
    assert values(reading)[::3] == [("R2D3", 42.7), ("Owl-CLIP", 49.5)]


def test_training_sets_under_benchmarks_are_the_entries():
    reading = read("Dataset|SciQ|PIQA|MMLU", "C4-15B|77.1|50.6|23.1", "C4-60B|76.2|46.4|23.0")
    assert labelled(reading)[0][:2] == ("C4-15B", "SciQ")


def test_own_method_joined_to_a_metric_heads_its_column():
    rows = ["Dataset|Owl-Net F1|Best Baseline F1", "SQuAD|91.1|90.4", "DROP|66.7|65.4"]
    found = values(read(*rows, above="# Owl-Net: a bird"))
    assert found[::2] == [("Owl-Net", 91.1), ("Best Baseline", 90.4)]


def test_label_at_the_end_of_its_rows_fills_upwards():
    rows = ["|Owl|0.1", "SQuAD|Jay|0.2", "|Owl|0.3", "DROP|Jay|0.4"]
    found = labelled(html(grid("Dataset|Method|F1", *rows)))
    assert [row[1] for row in found] == ["SQuAD", "SQuAD", "DROP", "DROP"]


def test_benchmarks_under_the_steps_of_one_system_are_results():
    rows = ["Dataset|220B|440B", "MMLU|25.87|36.31", "BBH|24.23|31.22"]
    found = values(read(*rows, above="Table 2: Summary of Qwen-7B checkpoints."))
    assert [method for method, _ in found] == ["Qwen-7B"] * 4


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Rank-1 (mAP)", [("Rank-1", 60.4, None), ("mAP", 55.5, None)]),
        ("HumanEval (+)", [("HumanEval", 60.4, None), ("HumanEval+", 55.5, None)]),
        ("Accuracy (std.)", [("Accuracy", 60.4, 55.5)]),
        ("Accuracy (%)", [("Accuracy (%)", 60.4, None)]),
    ],
)
def test_brackets_of_a_header_name_those_of_its_cells(header, expected):
    claims = read(f"Model|{header}", "Owl|60.4 (55.5)").claims
    assert [(c.measure.metric_text, c.value, c.stddev) for c in claims] == expected


def test_sd_among_fusion_metrics_is_no_error_of_its_neighbour():
    claims = read("Model|EN|SD|SF", "Owl|4.37|58.34|34.64").claims
    assert [(c.value, c.stddev) for c in claims] == [(4.37, None), (58.34, None), (34.64, None)]


def test_difficulty_is_a_split():
    found = labelled(read("Model|Easy|Hard", "Owl|81.5|60.2"))
    assert [row[2:4] for row in found] == [("Easy", ""), ("Hard", "")]


@pytest.mark.parametrize(
    ("cell", "method", "team"),
    [
        ("Owl (Wood University)", "Owl", "Wood University"),
        ("Owl (large)", "Owl (large)", None),
        ("Owl <em>Wood Team</em>", "Owl", "Wood Team"),
        ("Owl <small>5-shot</small> (Wren et al., 2022)", "Owl 5-shot", None),
    ],
)
def test_leaderboard_tells_name_from_team(cell, method, team):
    [claim] = html(grid("Rank|Model|F1", f"1|{cell}|0.5")).claims
    assert (claim.entrant.method, claim.entrant.submitter) == (method, team)


def test_name_that_ends_like_a_metric_is_a_name():
    reading = read("Model|eval1|eval2", "Owl LAS|5.7|4.4", "Jay LAS|6.5|5.1", above="## Talk (WER)")
    assert values(reading)[::2] == [("Owl LAS", 5.7), ("Jay LAS", 6.5)]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Owl (2013)", "Jay (Wren 2014)", "Tit (2015)"], ["Owl", "Jay", "Tit"]),
        (["Owl (2013)", "Jay", "Tit"], ["Owl (2013)", "Jay", "Tit"]),
        (
            ["Lark et al. (2013)", "Jay (2014)", "Tit (2015)", "Owl (2016)"],
            ["Lark et al. (2013)", "Jay", "Tit", "Owl"],
        ),
        (["(a) Owl", "(2) Jay", "(iii) Tit"], ["Owl", "Jay", "Tit"]),
    ],
)
def test_years_and_numbering_are_no_part_of_names(names, expected):
    reading = read("Model|F1", *(f"{name}|0.{row}1" for row, name in enumerate(names)))
    assert [method for method, _ in values(reading)] == expected


def test_row_of_spreads_belongs_to_the_row_above():
    claims = read("Model|Dice", "Owl|0.58", "|±0.23", "Jay|0.62", "|±0.14").claims
    assert [(claim.value, claim.stddev) for claim in claims] == [(0.58, 0.23), (0.62, 0.14)]


@pytest.mark.parametrize("headers", ["quality factor|Beam", "Bias|Min error prob"])
def test_settings_with_the_words_of_metrics_are_settings(headers):
    reading = read(f"Model|{headers}|BSF-14", "Owl|0.1|0.4|61.3", "Jay|0.2|0.5|64.2")
    assert values(reading) == [("Owl", 61.3), ("Jay", 64.2)]


def test_whole_percentages_on_named_sets_are_results():
    reading = read("Model|BSF12|TS115", "Owl|81|87", "Jay|77|85", above="## Predictions")
    assert len(reading.claims) == 4


def test_both_parts_of_a_header_share_their_dataset():
    found = labelled(read("Method|PSNR/SSIM on Set5", "Owl|31.22/0.9173"))
    assert [(row[1], row[3]) for row in found] == [("Set5", "PSNR"), ("Set5", "SSIM")]


def test_corner_that_mentions_training_may_head_test_sets():
    reading = read("Joint Training|Top-20", "TriviaQA|80.3", "SQuAD|70.1", above="# OwlNet: a bird")
    assert labelled(reading)[0][:2] == ("OwlNet", "TriviaQA")


@pytest.mark.parametrize(
    ("headers", "count"),
    [
        ("Colour|Size|Shape", 3),
        ("GR|LR|WR", 3),
        ("ROUGE|BS|BLEU", 3),
        ("Colour|Params|Shape", 2),
        ("Colour|Size (MB)|Shape", 2),
        ("Top-1|Size|Top-5", 2),
    ],
)
def test_class_among_classes_is_a_score_whatever_it_is_called(headers, count):
    assert len(read(f"Model|{headers}", "Owl|55.9|73.0|52.8").claims) == count


@pytest.mark.parametrize(("last", "count"), [("-19.0", 4), ("-18.1", 6), ("19.0", 6)])
def test_difference_of_two_scores_is_no_score(last, count):
    reading = read("Model|Calm|Storm|Dent", "Owl|96.8|92.1|4.7", f"Jay|97.6|78.6|{last}")
    assert len(reading.claims) == count


@pytest.mark.parametrize("header", ["Prec. (W/A)", "Active parameters (B)", "数量"])
def test_bit_widths_and_sizes_are_no_scores(header):
    assert values(read(f"Model|F1|{header}", "Owl|0.5|4.5")) == [("Owl", 0.5)]


def test_initials_beside_their_average_are_classes():
    claims = read("Model|Avg|CR|FP|VG|QZ|KJ|XW", "Owl|50.1|51.2|52.3|53.4|54.5|55.6|56.7").claims
    assert (claims[2].measure.split, claims[2].measure.metric) == ("FP", "")


def test_halves_under_different_corners_keep_their_own_names():
    claims = read("Small|F1|EM|Large|F1|EM", "Owl|0.1|0.2|Jay|0.3|0.4").claims
    assert [(c.entrant.method, *c.config.values(), c.locator[-1]) for c in claims[::2]] == [
        ("Owl", "Small", "2"),
        ("Jay", "Large", "5"),
    ]


def test_group_beside_a_benchmark_is_another():
    rows = ["Model|F1|EM", "HarmBench||", "Owl|0.1|0.2", "OwlSET||", "Owl|0.3|0.4"]
    assert [row[1] for row in labelled(read(*rows))[::2]] == ["HarmBench", "OwlSET"]


def test_benchmark_broken_over_two_header_rows_is_one():
    reading = html(grid("|GSM8K|Human|Trivia", "||Eval|QA", "Owl|14.7|12.8|58.5"))
    assert [row[1] for row in labelled(reading)] == ["GSM8K", "Human Eval", "Trivia QA"]


def test_first_line_of_a_label_holds_for_all_its_parts():
    reading = html(grid("Dataset|Model|WER", "LibriSpeech<br>dev clean / test other|Owl|2.1 / 4.9"))
    assert all(row[1].startswith("LibriSpeech") for row in labelled(reading))


def test_long_list_under_some_known_models_is_turned():
    rows = [f"set{row}|0.{row}1|0.{row}2|0.{row}3|0.{row}4|0.{row}5" for row in range(15)]
    assert values(read("|MLP|ResNet|PROP|COTE|BOSS", *rows))[0][0] == "MLP"


@pytest.mark.parametrize("name", ["1st Place - Owl", "Owl ➆"])
def test_place_and_circled_number_are_no_part_of_a_name(name):
    assert values(read("Model|F1", f"{name}|0.5")) == [("Owl", 0.5)]


def test_time_cost_is_a_time():
    assert values(read("Model|F1|GPU time cost", "Owl|0.5|5.6ms")) == [("Owl", 0.5), ("Owl", 5.6)]


def test_classes_in_brackets_make_no_list_of_settings():
    rows = ["Dataset|OwlNet|JayNet", "Songs (5 classes)|83.7|79.2", "Songs (10 classes)|78.5|73.1"]
    assert len(read(*rows).claims) == 4


@pytest.mark.parametrize(("header", "cell"), [("Model link", "model"), ("Model Size", "1.5M")])
def test_link_or_size_of_a_model_is_no_name(header, cell):
    reading = read(f"Language|WER|{header}", f"English|10.7|{cell}", above="# OwlNet: a bird")
    assert values(reading) == [("OwlNet", 10.7)]
