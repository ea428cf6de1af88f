import csv
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker.records import Measure
from sota_tracker.registry.registry import get_builtin_registry

registry = get_builtin_registry()


def meaning(metric, dataset="Example Bench", **given):
    return registry.interpret(Measure(metric=metric, metric_text=metric, dataset=dataset, **given))


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["Acc.", "accuracy (%)", "ACC ↑", "acc,none"], "Accuracy"),
        (["Word error rate (WER)", "wer"], "WER"),
        (["pass@1", "Pass @ 1", "pass_at_1"], "Pass@1"),
        (["R@10", "recall_at_10"], "Recall@10"),
        (["BLEU4", "bleu-4"], "BLEU-4"),
        (["mAP50-95", "mAP@0.5:0.95"], "mAP50-95"),
        (["Top1", "top-1 acc.", "Acc@1"], "Top-1 Accuracy"),
        (["R-2", "rouge2"], "ROUGE-2"),
        (["R²", "r2_score"], "R2"),
        (["δ1", "delta_1", "δ < 1.25"], "δ1"),
    ],
)
def test_spellings_of_a_metric_get_one_name(spellings, name):
    assert {registry.metric(spelling).name for spelling in spellings} == {name}


def test_qualified_metrics_never_share_a_board():
    names = ["acc", "acc_norm", "top-1", "top-5", "pass@1", "pass@10", "pass^1", "F1", "macro F1"]
    names += ["BLEU", "BLEU-4", "chrF", "chrF++", "AP50", "AP75", "Avg. WER", "WER", "Answer F1"]
    assert len({meaning(name).board_key for name in names}) == len(names)


@pytest.mark.parametrize(
    ("name", "direction"),
    [
        ("Translation error", "lower"),
        ("error detection accuracy", "higher"),
        ("accuracy drop", "lower"),
        ("error reduction", "higher"),
        ("collision-free rate", "higher"),
        ("non-hallucination rate", "higher"),
        ("neg_mean_squared_error", "higher"),
        ("number of errors", "lower"),
        ("cost per success", "lower"),
        ("Tokens per second", "higher"),
        ("Latency Mean (s)", "lower"),
        ("meanReprojectionError", "lower"),
        ("mMOTA", "higher"),
        ("Wobble ↓", "lower"),
        ("GenEval Score", "higher"),
        ("WikiText-2", "lower"),
    ],
)
def test_words_of_an_unregistered_name_give_its_direction(name, direction):
    assert registry.direction_of(name) == direction


@pytest.mark.parametrize(
    "name",
    ["Score", "Wobble", "Delta accuracy", "Attack success rate", "Accuracy std",
     "Rank wobble", "Negative precision", "Speed", "Hallucination", "Error correction",
     "Heart Failure", "Chair", "CMS Factual", ""],
)  # fmt: skip
def test_names_that_could_go_either_way_stay_unknown(name):
    assert meaning(name).direction == "unknown"


def test_evidence_is_listed_strongest_first_and_keeps_disagreement():
    found = meaning("WER", direction="higher", direction_stated_by="aggregator")
    assert [(each.basis, each.direction) for each in found.evidence] == [
        ("metric", "lower"),
        ("aggregator", "higher"),
    ]
    assert meaning("WER", direction="higher").direction == "higher"  # the authors' own arrow
    assert meaning("Plot error", rank_direction="higher").direction == "higher"


def test_a_benchmarks_own_definition_beats_the_aggregator_and_is_cited():
    found = meaning(
        "CMS Factual",
        "HALLUSEGBENCH Referring",
        direction="higher",
        direction_stated_by="aggregator",
    )
    assert (found.dataset, found.split, found.direction) == ("HalluSegBench", "Referring", "lower")
    assert found.evidence[0].basis == "benchmark"
    assert "PLAN-Lab/HalluSegBench" in found.evidence[0].reason
    assert (found.low, found.high) == (0, None)
    assert meaning("ΔIoU Textual", "HalluSegBench").direction == "higher"


@pytest.mark.parametrize(
    ("parts", "direction"),
    [
        (("MMLU", "GSM8K", "F1"), "higher"),
        (("WER", "LibriSpeech"), "lower"),
        (("Accuracy", "WER"), "unknown"),
        (("Accuracy", "Wobble"), "unknown"),
    ],
)
def test_an_average_takes_the_common_direction_of_its_parts(parts, direction):
    assert meaning("Average", parts=parts).direction == direction


def test_averages_of_different_parts_are_different_boards():
    first, second = (meaning("Avg", parts=("MMLU", other)) for other in ("GSM8K", "BBH"))
    assert first.board_key != second.board_key


def test_only_a_plain_metric_carries_its_range_and_its_standard_error():
    plain, mean, qualified = map(meaning, ["Accuracy", "Mean accuracy", "Relative accuracy"])
    assert (plain.high, plain.percentable, plain.proportion) == (1, True, True)
    assert (mean.high, mean.percentable, mean.proportion) == (1, True, False)
    assert (qualified.high, qualified.proportion) == (None, False)


def test_running_text_mentions_names_but_not_ordinary_words():
    text = "It is a map per race: top-1 accuracy and WER drop on Penn Treebank, MATH and SQuAD 2.0."
    assert registry.find_metrics(text) == ["top-1 accuracy", "WER"]
    assert registry.find_benchmarks(text) == ["Penn Treebank", "MATH", "SQuAD 2.0"]


def test_a_name_is_found_in_text_without_spaces():
    assert registry.find_benchmarks("我们在MMLU和CMRC 2018上评测") == ["MMLU", "CMRC 2018"]


def test_a_speed_in_milliseconds_is_a_time():
    assert meaning("Speed", unit="ms").direction == "lower"


def test_a_mention_keeps_what_makes_it_another_board():
    text = "SWE-bench Verified, GSM8K-Platinum, GPQA diamond, Rotated-MNIST; "
    text += "COCO-pretrained, GPQA. Main"
    found = ["SWE-bench Verified", "GSM8K-Platinum", "GPQA diamond", "COCO", "GPQA"]
    assert registry.find_benchmarks(text) == found


@given(st.text(), st.none() | st.text(), st.text())
def test_any_labels_get_a_meaning(dataset, split, metric):
    assert meaning(metric, dataset, split=split).metric


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_directions_agree_with_public_evaluation_libraries(corpus):
    listed = rows(corpus / "metrics" / "directions.tsv")
    found = Counter((registry.direction_of(row["name"]), row["direction"]) for row in listed)
    assert found["higher", "higher"] + found["lower", "lower"] >= 0.9 * len(listed)
    assert found["higher", "lower"] + found["lower", "higher"] <= 0.01 * len(listed)


def test_names_that_libraries_disagree_on_stay_unknown(corpus):
    listed = rows(corpus / "metrics" / "ambiguous.tsv")
    assert {meaning(row["name"]).direction for row in listed} == {"unknown"}
