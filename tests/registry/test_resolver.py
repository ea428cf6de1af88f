"""Each token of a label ends as dataset, split, metric, config or filler."""

import pytest

from sota_tracker.records import Measure
from sota_tracker.registry.files import apply_overlay, load_bundled_entries
from sota_tracker.registry.registry import Registry, get_builtin_registry

registry = get_builtin_registry()


def interpret(dataset, split=None, metric="", task=None, registry=registry):
    measure = Measure(dataset=dataset, split=split, metric=metric, metric_text=metric, task=task)
    return registry.interpret(measure)


@pytest.mark.parametrize(
    ("labels", "expected", "config"),
    [
        (("LibriSpeech", "960hr / test / clean", "WER"), "LibriSpeech|test / clean|WER",
         {"training hours": "960"}),
        (("Paper", None, "LS-clean"), "LibriSpeech|test / clean|WER", {}),
        (("LibriSpeech", "test-other", "WER (Transformer LM)"), "LibriSpeech|test / other|WER",
         {"language model": "Transformer LM"}),
        (("LibriSpeech", "test-other wobbly", "WER"), "LibriSpeech|test / other|WER",
         {"setting": "wobbly"}),
        (("AISHELL-1", "Performance", "WER"), "AISHELL-1|test|CER", {}),
        (("AISHELL-1", "Zorbix", "CER"), "AISHELL-1|test / Zorbix|CER", {}),
        (("COCO 2017", "val2017", "mAP50-95"), "COCO|val|Box AP", {}),
        (("COCO", "Mask", "AP"), "COCO|val|Mask AP", {}),
        (("COCO", None, "APtest-dev"), "COCO|test-dev|Box AP", {}),
        (("COCO", None, "AP val 50"), "COCO|val|Box AP50", {}),
        (("COCO", "person", "AP"), "COCO|val / person|Box AP", {}),
        (("COCO", "Karpathy test", "CIDEr"), "COCO|test|CIDEr", {}),
        (("Objects365+COCO", "val", "AP"), "COCO|val|Box AP", {"pretraining data": "Objects365"}),
        (("ImageNet", "linear / V2", "acc"), "ImageNet-V2|test|Top-1 Accuracy",
         {"evaluation": "linear probe"}),
        (("PASCAL VOC", "2007 test", "AP50"), "PASCAL VOC 2007|test|mAP", {}),
        (("KITTI → nuScenes", None, "mAP"), "nuScenes (from KITTI)|None|mAP", {}),
        (("AIME25", None, "Avg@64"), "AIME 2025|test|Accuracy", {"samples": "64"}),
        (("SWE Verified", "OpenHands"), "SWE-bench|Verified|Resolved", {"scaffold": "OpenHands"}),
        (("ADE20K", None, "mIoU (ms+flip)"), "ADE20K|val|mIoU", {"test-time augmentation": "true"}),
        (("ADE20K", None, "mIoU (w/ wobble)"), "ADE20K|val|mIoU", {"setting": "w/ wobble"}),
        (("ADE20K", None, "mIoU (unseen)"), "ADE20K|val / unseen|mIoU", {}),
        (("ImageNet-77X", None, "Top-1"), "ImageNet|val / 77X|Top-1 Accuracy", {}),
        (("miniImageNet", "5-way 1-shot"), "miniImageNet|1-shot|Accuracy", {}),
        (("MMLU", "Average"), "MMLU|test|Accuracy", {}),
        (("Market-1501", None, "R@1"), "Market-1501|test|Rank-1", {}),
    ],
)  # fmt: skip
def test_each_token_is_assigned_to_one_field(labels, expected, config):
    meaning = interpret(*labels)
    assert f"{meaning.dataset}|{meaning.split}|{meaning.metric}" == expected
    assert (meaning.config, meaning.identified) == (config, True)


def test_metric_selects_the_task_and_task_selects_the_metric():
    by_metric = interpret("COCO", metric="Mask AP")
    by_task = interpret("COCO", metric="mAP", task="instance-segmentation")
    assert by_metric.board_key == by_task.board_key
    assert (by_task.task, by_task.area) == ("Instance Segmentation", "Vision")
    tasks = (None, "Keypoint Detection", "Few-Shot Detection")
    assert len({interpret("COCO", metric="AP", task=task).board_key for task in tasks}) == 3


def test_generic_task_of_a_feed_separates_no_boards():
    assert interpret("PTB", task="text-generation").board_key == interpret("PTB").board_key


def test_conventional_split_is_recorded_and_applied_only_where_one_exists():
    found = [interpret(*labels) for labels in (["ImageNet"], ["ImageNet", "val"], ["nuScenes"])]
    assert [(meaning.split, meaning.split_basis) for meaning in found] == [
        ("val", "conventional"),
        ("val", "stated"),
        (None, None),
    ]


def test_primary_metric_and_split_order():
    splits = ("test-clean", "test-other", "train")
    assert [interpret("LibriSpeech", split).split_order for split in splits] == [1, 2, None]
    metrics = ("AP", "AP50")
    assert [interpret("COCO", metric=name).is_primary_metric for name in metrics] == [True, False]


def test_aliases_are_listed():
    assert "MS COCO" in registry.list_aliases("coco")
    assert registry.list_aliases("Zorbix") == ()


def test_workspace_entry_inherits_from_its_task_and_may_be_an_ordinary_word(tmp_path):
    content = b"[tasks.'Traffic Forecasting'.benchmarks]\nHarbour = { ambiguous = ['Harbour'] }"
    extended = Registry(apply_overlay(load_bundled_entries(), ((tmp_path / "team.toml", content),)))
    assert interpret("Harbour", metric="MAE", registry=extended).area == "Time Series"
    assert not interpret("Harbour", metric="BLEU", registry=extended).identified
    assert extended.find_benchmarks("Boats in the Harbour") == []


@pytest.mark.parametrize(
    ("metric", "values", "expected"),
    [("MAE", [-3.1, -2.0], "Negative MAE"), ("MAE", [-3.1, 2.0], "MAE"), ("NLL", [-3.1], "NLL")],
)
def test_error_that_is_never_positive_is_negated(metric, values, expected):
    measure = Measure(metric=metric, metric_text=metric)
    assert registry.mark_negated(measure, values).metric == expected
