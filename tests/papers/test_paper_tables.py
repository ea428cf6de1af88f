"""Gains, dates, settings and units that the tables of papers print beside their scores."""

import pytest
from support.pages import labelled, markdown, pipes, values, ways


def read_table(*rows):
    return markdown("# Results on COCO\n\n" + pipes(*rows))


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("RelaImpr", "2.37%", "6.08%"),
        ("IMP", "4.72%", "9.94%"),
        ("Accuracy", "-0.05%", "-0.09%"),
        ("Time", "2024.1", "2023.12"),
        ("Best epoch", "17", "23"),
    ],
)
def test_gains_dates_and_selected_settings_are_no_scores(header, first, second):
    reading = read_table(f"Model|AUC|{header}", f"Oak|0.61|{first}", f"Yew|0.63|{second}")
    assert values(reading) == [("Oak", 0.61), ("Yew", 0.63)]


@pytest.mark.parametrize(("header", "cell"), [("DROP", "61.5%"), ("Annual return", "-61.5%")])
def test_percentages_that_resemble_gains_remain_scores(header, cell):
    reading = read_table(f"Model|{header}", f"Oak|{cell}", "Yew|12.5%")
    assert [abs(value) for _, value in values(reading)] == [61.5, 12.5]


def test_a_row_of_arrowed_gains_is_no_header():
    reading = read_table(
        "Model|F1|EM", "Oak|61.5|50.5", "Best Imprv.|↑4.28%|↑3.10%", "Yew|63.5|52.5"
    )
    assert [(row[0], row[3]) for row in labelled(reading)][-2:] == [("Yew", "F1"), ("Yew", "EM")]


@pytest.mark.parametrize("header", ["test rate (s/im)", "Decoding (ms/token)", "Speed (s/batch)"])
def test_lower_is_better_for_a_time_per_item(header):
    reading = read_table(f"Model|{header}|mAP", "Oak|0.32|58.4", "Yew|2.31|61.2", "Fir|9.8|66.1")
    assert ways(reading)[header] == "lower"


def test_sd_beside_other_image_fusion_metrics_is_a_score():
    reading = read_table("Method|EN|SD|SF", "Oak|6.92|36.45|10.85", "Yew|7.12|44.60|13.42")
    assert ("Yew", 44.6) in values(reading)
    assert all(claim.stddev is None for claim in reading.claims)


def test_a_column_of_shots_beside_benchmarks_names_no_method():
    reading = read_table(
        "Benchmark (Metric)|# Shots|Small Baseline|Small w/ MTP",
        "BBH (EM)|3-shot|39.0|41.4",
        "MMLU (EM)|5-shot|50.0|53.3",
        "GSM8K (EM)|8-shot|25.4|31.4",
    )
    assert {method for method, _ in values(reading)} == {"Small Baseline", "Small w/ MTP"}


def test_a_name_wrapped_before_its_hyphen_is_joined():
    reading = read_table("Model|F1", "OakOCR<br>-VL|61.5", "Yew|63.5")
    assert values(reading)[0] == ("OakOCR-VL", 61.5)


@pytest.mark.parametrize(
    ("caption", "result_count"),
    [("Memory usage (GiB) of each model.", 0), ("Memory usage and MSE of each model.", 4)],
)
def test_a_table_of_memory_does_not_take_the_usual_metric(caption, result_count):
    table = pipes("Model|ETTh1|ETTh2", "Oak|1.48|1.67", "Yew|1.98|3.77")
    assert len(markdown(f"Table 4: {caption}\n\n{table}").claims) == result_count
