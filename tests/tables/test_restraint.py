"""Tables that only resemble the cases for which a rule was written."""

import pytest
from support.pages import grid, html, labelled, markdown, meanings, pipes, sheet

PLACES = pipes("Model|Urban|Rural", "Owl|81.2|70.1", "Jay|80.1|75.3")


def read(*rows, above="## Results", **pins):
    return markdown(above, pipes(*rows), **pins)


@pytest.mark.parametrize(
    ("heading", "way"), [("Reconstruction error", "lower"), ("Compile time", "unknown")]
)
def test_table_of_errors_takes_no_direction_from_its_twin(heading, way):
    assert meanings(markdown("## Accuracy", PLACES, f"## {heading}", PLACES))[-1].direction == way


@pytest.mark.parametrize(
    "remark",
    [
        "All models were trained with an MSE objective:",
        "Latency is discussed later.",
        "Perplexity filtering of the data helps.",
    ],
)
def test_passing_remark_leaves_a_benchmark_its_metric(remark):
    assert meanings(read("Model|MMLU|GSM8K", "Owl|65.2|77.1", above=remark))[0].metric == "Accuracy"


@pytest.mark.parametrize(
    ("headers", "row"),
    [
        ("WikiText2|Bits|C4", "5.68|4.25|7.12"),
        ("MMLU|Size|GSM8K", "65.2|70.6|77.1"),
        ("Top-1|LR|Top-5", "0.761|0.001|0.931"),
        ("F1|Input FPS|EM", "65.2|4|77.1"),
        ("F1|Bitrate (bits/s)|EM", "65.2|600|77.1"),
        ("EN|SD|F1", "81.2|0.3|77.1"),
        ("Accuracy (Top-1)|F1", "76.1 (0.2)|77.1"),
        ("Error (RMSE)|F1", "1.2 (0.5)|77.1"),
    ],
)
def test_setting_or_spread_between_two_scores_is_none(headers, row):
    assert len(read(f"Model|{headers}", f"Owl|{row}").claims) == 2


@pytest.mark.parametrize(
    ("above", "headers"),
    [
        ("## Results", "Prefill (s)|Decode (s)"),
        ("## Results", "Draw (J)|Train (h)"),
        ("## Results\nAll numbers are in seconds.", "Read|Write"),
        ("## Results", "Rot. (deg/s)|Pitch (Hz)"),
    ],
)
def test_costs_do_not_rise_with_the_own_row(above, headers):
    rows = [f"Model|{headers}", "Tit|1.2|2.1", "Jay|3.2|4.1", "Ours|7.2|9.1"]
    assert {meaning.direction for meaning in meanings(read(*rows, above=above))} == {"unknown"}


@pytest.mark.parametrize(
    ("header", "cell", "pins"),
    [("ARM (ms)", "3.5", {}), ("RTF", "0.05x", {}), ("RTF", "35.0x", {"metric": "RTF"})],
)
def test_time_stays_a_time(header, cell, pins):
    assert meanings(read(f"Model|{header}", f"Owl|{cell}", **pins))[0].direction == "lower"


def test_column_is_pinned_under_its_printed_header():
    reading = read(
        "Model|F1|Rank-1 (mAP)", "Owl|0.5|60.4 (55.5)", columns={"Rank-1 (mAP)": "ignore"}
    )
    assert [claim.value for claim in reading.claims] == [0.5]


def test_headline_metric_in_bold_is_no_winner():
    rows = [
        "Metric|OwlNet|JayNet|TitNet",
        "Precision|71.2|52.1|61.6",
        "Accuracy|**90.3**|**84.4**|**82.3**",
    ]
    assert read(*rows).claims[0].entrant.method == "OwlNet"


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (["Model|ELBO|vs A|vs B", "Owl|-81.2|+1.2|+0.3", "Jay|-80.1|+2.3|+0.9"], 2),
        (["Model|Score|Morning|Evening", "Owl|81.5|41.2|40.3", "Jay|70.5|40.1|30.4"], 6),
        (["Method|A|D|W|Avg", "Owl|0.82|0.96|0.79|0.857", "Jay|0.81|0.93|0.72|0.820"], 8),
        (["Model|Accuracy|Sports|Movies", "Owl|81.5|83|79", "Jay|70.5|75|66"], 6),
        (["Dataset|Transformers|Trees|Linear", "SQuAD|81|72|63", "DROP|54|45|36"], 6),
    ],
)
def test_scores_that_resemble_gains_or_counts_are_kept(rows, count):
    assert len(read(*rows).claims) == count


def test_label_after_an_unlabelled_row_still_fills_downwards():
    rows = [
        "|Chance|10.0",
        "CIFAR-10|Owl|93.1",
        "|Jay|94.2",
        "|Tit|92.2",
        "|Wren|91.2",
        "CIFAR-100|Owl|72.2",
    ]
    assert labelled(html(grid("Dataset|Model|Accuracy", *rows)))[2][:2] == ("Jay", "CIFAR-10")


@pytest.mark.parametrize("line", ["Updated March 2024:", "PyTorch", "NVIDIA A100"])
@pytest.mark.parametrize("heading", ["BirdSet results", "Results"])
def test_date_or_tool_above_a_table_is_no_dataset(heading, line):
    assert line[:5] not in markdown(f"## {heading}", line, PLACES).claims[0].measure.dataset


@pytest.mark.parametrize(
    "names", [["1.2.0", "1.3.0"], ["Owl (2023)", "Owl (2024)", "Jay (2023)", "Jay (2024)"]]
)
def test_versions_under_model_are_names(names):
    reading = sheet("model|accuracy", *(f"{name}|8{row}.2" for row, name in enumerate(names)))
    assert [claim.entrant.method for claim in reading.claims] == names


def test_notes_between_repeated_headers_are_no_names():
    claims = read("Model|F1|EM|Notes|F1|EM", "Owl|0.1|0.2|noisy|0.3|0.4").claims
    assert {claim.entrant.method for claim in claims} == {"Owl"}


def test_front_matter_may_open_with_a_comment():
    assert (
        "mit"
        not in markdown("---", "# card", "license: mit", "---", PLACES).claims[0].measure.dataset
    )


def test_two_triangles_are_the_authors():
    assert read("Model|Gap ▼|Zest ▼", "Owl|1.5|2.5").claims[0].measure.direction == "lower"


def test_raised_reference_is_no_score():
    assert len(read("Model|F1", "Owl|0.5", "Jay|0.4", "Tit|<sup>12</sup>").claims) == 2


def test_shares_under_the_headers_of_results_are_none():
    assert (
        len(
            markdown(
                "## Accuracy", PLACES, "## Share of images", PLACES.replace("Model", "Part")
            ).claims
        )
        == 4
    )
