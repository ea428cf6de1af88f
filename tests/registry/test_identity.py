import pytest
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker.records import Measure
from sota_tracker.registry.names import build_method_key
from sota_tracker.registry.registry import get_builtin_registry

registry = get_builtin_registry()


def meaning(dataset, split=None, metric="", **given):
    measure = Measure(dataset=dataset, split=split, metric=metric, metric_text=metric, **given)
    return registry.interpret(measure)


def boards(columns):
    return {meaning(*column).board_key for column in columns}


@pytest.mark.parametrize(
    "columns",
    [
        [("MMLU",), ("cais/mmlu", "test", "acc"), ("Table 2", None, "MMLU (5-shot)"),
         ("MMLU", "all", "Score"), ("", None, "MMLU - EM"), ("hendrycksTest", "Test Set", "Acc.")],
        [("GPQA Diamond",), ("gpqa_diamond_zeroshot", None, "acc"), ("Idavidrein/gpqa", "diamond"),
         ("GPQA-Diamond", "Diamond", "Pass@1"), ("GPQA", None, "Diamond"),
         ("GPQA", "gpqa_diamond")],
        [("SQuAD2.0", "dev", "EM"), ("squad_v2", "validation", "exact_match"),
         ("SQuAD 2.0 (dev)", None, "EM")],
        [("Penn Treebank (PTB)", None, "Test perplexity"), ("PTB", "test"),
         ("PTB test", None, "PPL")],
        [("SHROOM-Visions", "ZH", "IoU"), ("SHROOM-Visions", "Chinese", "IoU")],
        [("LibriSpeech test-clean", None, "WER"), ("librispeech_asr", "clean / test", "wer")],
        [("HellaSwag (10-Shot)", "validation", "normalized accuracy"),
         ("hellaswag", "dev", "acc_norm")],
        [("MMMU/MMMU_Pro",), ("MMMU-Pro",), ("someone/mmmu-pro",)],
        [("Our Set (val)", None, "F1"), ("our set", "Validation", "F1 score")],
        [("Our Set", "German", "F1"), ("Our Set", "de", "F1")],
        [("WMT14 En-De",), ("WMT 2014", "English-German", "BLEU")],
    ],
)  # fmt: skip
def test_spellings_of_one_board_share_it(columns):
    assert len(boards(columns)) == 1


@pytest.mark.parametrize(
    "columns",
    [
        [("MMLU",), ("MMLU-Pro",), ("MMLU", "val"), ("MMLU", "dev"), ("mmlu_anatomy",), ("MMLU2",),
         ("MMLU", "STEM"), ("MMLU", "Hindi")],
        [("SQuAD",), ("SQuAD 1.1",), ("SQuAD 2.0",), ("SQuAD 3",), ("SQuAD 2.0", "test")],
        [("HumanEval",), ("HumanEval+",), ("GSM8K",), ("GSM8K+",), ("GSM8K-Platinum",)],
        [("CIFAR-10",), ("CIFAR-100",), ("CIFAR-10.1",), ("CIFAR-10-C",)],
        [("ImageNet", "val"), ("ImageNet", "test"), ("ImageNet 256x256", None, "FID"),
         ("ImageNet 512x512", None, "FID")],
        [("COCO", "val"), ("COCO", "test-dev"), ("COCO", "dev"), ("COCO 2014", "test")],
        [("WMT14", "en-de"), ("WMT14", "de-en"), ("WMT14", "en-en"), ("WMT14", "en"),
         ("WMT16", "en-de")],
        [("Noise", "5 dB"), ("Noise", "-5 dB"), ("Noise", "<5 dB"), ("Noise", "0.5 dB")],
        [("SWE-bench",), ("SWE-bench Verified",), ("SWE-bench Lite",), ("SWE-bench Pro",)],
        [("miniImageNet 5-way (1-shot)",), ("miniImageNet 5-way (5-shot)",)],
        [("COCO/LVIS",), ("LVIS",), ("someone/mmlu-translated",), ("MMLU",)],
        [("SQuAD",), ("RULER", None, "SQuAD")],
    ],
)  # fmt: skip
def test_versions_subsets_and_splits_never_merge(columns):
    assert len(boards(columns)) == len(columns)


def test_a_column_headed_by_a_benchmark_takes_its_usual_metric_and_is_no_guess():
    found = meaning("My paper", metric="HumanEval (0-shot, CoT)", metric_guessed=True)
    assert (found.dataset, found.split, found.metric) == ("HumanEval", "test", "Pass@1")
    assert (found.identified, found.metric_guessed, found.direction) == (True, False, "higher")
    assert found.config == {"shots": "0", "chain of thought": "true"}


def test_a_range_of_shots_is_not_its_last_number():
    assert meaning("AGIEval English (3-5 shot)").config == {"shots": "3-5"}
    assert meaning("MMLU (w/o CoT)").config == {"chain of thought": "false"}


def test_an_arrow_against_the_usual_metric_shows_that_it_is_another():
    found = meaning("LAMBADA", direction="lower")
    assert (found.metric, found.direction) == ("Score", "lower")


def test_an_unnamed_metric_of_an_unknown_dataset_is_a_score_without_direction():
    found = meaning("Our Set")
    assert (found.metric, found.direction, found.split) == ("Score", "unknown", None)


def test_only_registered_or_declared_datasets_are_identified():
    assert meaning("GSM8K").identified
    assert meaning("Our Set", dataset_declared=True).identified
    assert not meaning("Our Set").identified
    assert meaning("AIME 2024").identified and not meaning("AIME").identified
    assert not meaning("Hopper: a new optimiser").identified
    assert not meaning("", dataset_declared=True).identified


def test_an_ordinary_word_is_a_benchmark_only_as_the_registry_writes_it():
    assert registry.benchmark("MATH").name == "MATH"
    assert [registry.benchmark(name) for name in ("Math", "multiple", "MMLU loss")] == [None] * 3


def test_the_task_tells_boards_apart_only_where_a_dataset_serves_several():
    def keys(dataset, *tasks):
        return {meaning(dataset, None, "Accuracy", task=task).board_key for task in tasks}

    assert len(keys("GSM8K", None, "text-generation", "Arithmetic Reasoning")) == 1
    assert len(keys("CIFAR-10", None, "image-classification")) == 1
    assert len(keys("CIFAR-10", "Image Classification", "Image Clustering")) == 2


def test_a_test_size_holds_only_for_its_own_version_and_split():
    sizes = [meaning(name).test_size for name in ("GPQA Diamond", "SQuAD 2.0 dev", "GSM8K")]
    assert sizes == [198, 11873, 1319]
    for name in ("GPQA", "SQuAD dev", "GSM8K train", "mmlu_anatomy"):
        assert meaning(name).test_size is None


def test_only_the_closed_split_of_a_benchmark_is_closed():
    assert meaning("SQuAD 2.0", "test").closed_test_set
    assert not meaning("SQuAD 2.0", "dev").closed_test_set
    assert meaning("SHROOM-Visions", "FR", "IoU").closed_test_set


def test_two_letters_are_shown_as_a_language_only_on_a_multilingual_benchmark():
    assert meaning("SHROOM-Visions", "it", "IoU").split == "Italian (IT)"
    assert meaning("CIFAR-10", "ID").split == "ID"


@pytest.mark.parametrize(
    "names",
    [
        ["m-4.7", "M 4.7", "m_4.7", "M4.7"],
        ["LLaMA2-7B", "Llama-2-7B", "Llama 2 7B", "Llama 2 (7B)", "Llama‑2‑7b"],
        ["TÜRKSAT", "Turksat"],
    ],
)
def test_spellings_of_a_method_join(names):
    assert len(set(map(build_method_key, names))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ["m-4.7", "m-47", "m-4.7-flash", "m-4-7"],
        ["X", "X+", "X++", "X-", "X-Base", "X*", "X'"],
        ["m", "m-latest", "m (Feb 24)"],
        ["Llama-2-7B", "Llama-27B", "Llama-2.7B"],
        ["A + B", "A - B", "AB"],
        ["文心", "通义", "??", "!!"],
    ],
)
def test_variants_of_a_method_stay_apart(names):
    assert len(set(map(build_method_key, names))) == len(names)


@given(st.text("abXY", min_size=1), st.integers(0, 999), st.sampled_from(["", " ", "-", "_"]))
def test_a_methods_key_ignores_case_and_separators_but_no_digit(stem, number, separator):
    assert build_method_key(f"{stem.upper()}{separator}{number}") == build_method_key(
        f"{stem}-{number}"
    )
    assert build_method_key(f"{stem}{separator}{number + 1}") != build_method_key(
        f"{stem}-{number}"
    )


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("reference", ["Human", "Human Performance Stanford", "Oracle", "BM25 (oracle)",
                       "Upper bound", "Random chance", "Ground Truth", "Expert"]),
        ("local", ["Ours", "Ours-L", "Baseline", "baseline 2", "w/o attention", "Net w/o loss",
                   "+ dropout", "Full model", "Previous SOTA", "Model A"]),
        ("method", ["HumanGPT", "Human-LLaVA", "Random Forest", "OracleNet", "Baseline++",
                    "DenseNet", "X-Base", "Oursland", "BERT (ensemble)"]),
    ],
)  # fmt: skip
def test_references_and_labels_of_one_paper_are_told_from_methods(role, names):
    assert {name: registry.method(name).role for name in names} == dict.fromkeys(names, role)


def test_spellings_of_a_setting_are_one_protocol():
    spellings = [
        ("shots", "0"),
        ("num_fewshot", "0.0"),
        ("Setting", "Zero-Shot"),
        ("# Shots", "zero"),
    ]
    [setting] = {registry.setting(*spelling) for spelling in spellings}
    assert (setting.key, setting.value, setting.kind) == ("shots", "0", "protocol")
    assert registry.setting("Extra data", "✓") == registry.setting("uses_additional_data", "True")


def test_a_harness_patch_changes_no_protocol_but_a_minor_version_does():
    old, patched, newer = (
        registry.setting("harness_version", v) for v in ("0.4.1", "0.4.7", "0.5.0")
    )
    assert old == patched != newer


def test_keys_that_only_describe_are_told_from_unfamiliar_ones():
    for key in ("Params", "organization", "run_id", "git commit", "model_revision", "Notes"):
        assert registry.setting(key, "x").kind == "descriptive"
    assert registry.setting("Hallucination Mitigation", "true").kind == "unfamiliar"
