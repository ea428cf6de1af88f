"""Feeds that one benchmark or harness publishes."""

import json

import duckdb
import pytest
from support.feeds import (
    codabench_page,
    evalai_row,
    harness_run,
    helm_table,
    mteb_entry,
    mteb_task,
    read,
    robust_model,
    scores,
    swe_boards,
    swe_row,
)

from sota_tracker.crawl.extract import extract


def test_bash_only_rows_name_their_scaffold_and_keep_their_instances():
    instances = {"a-1": {"resolved": True}, "a-2": {"resolved": False}}
    row = swe_row("NetA", 50.0, per_instance_details=instances, cost=12.5, os_model=True)
    (claim,) = read("l.json", swe_boards(**{"bash-only": [row]})).claims
    assert claim.entrant.method == "mini-SWE-agent + NetA"
    assert claim.items == {"a-1": 100, "a-2": 0}
    assert (claim.entrant.cost, claim.entrant.open_weights) == (12.5, True)


def test_agents_with_one_name_stay_apart_and_a_sentence_is_not_a_check():
    rows = [swe_row("Loop", 70, checked=True), swe_row("Loop", 60, checked="false (see the guide)")]
    checked, unchecked = read("l.json", swe_boards(Verified=rows)).claims
    assert checked.config != unchecked.config
    assert (checked.entrant.provenance, unchecked.entrant.provenance) == (
        "official",
        "self_reported",
    )


def test_mteb_names_the_model_from_its_path_and_the_metric_from_its_value():
    task = mteb_task(test=[mteb_entry(0.7), mteb_entry(0.6, "de"), mteb_entry(float("nan"), "fr")])
    reading = read("lab__NetA/0a1b2c3d/SciFact.json", task)
    assert scores(reading) == {
        ("lab/NetA", "SciFact", "test", "ndcg_at_10"): 0.7,
        ("lab/NetA", "SciFact", "de test", "ndcg_at_10"): 0.6,
    }
    assert reading.claims[0].config == {"revision": "0a1b2c3d", "mteb_version": "1.18.0"}
    assert reading.skips == {"value is not a number": 1}


def test_mteb_model_description_gives_no_scores():
    meta = {"name": "lab/NetA", "revision": "1", "release_date": None, "languages": [], "dim": 512}
    reading = read("lab__NetA/1/model_meta.json", meta)
    assert not reading.claims
    assert "files beside it" in reading.empty_because


def test_mteb_scores_take_size_and_openness_from_the_file_beside_them(tmp_path):
    folder = tmp_path / "lab__NetA" / "1"
    folder.mkdir(parents=True)
    (folder / "SciFact.json").write_text(json.dumps(mteb_task(test=[mteb_entry(0.7)])))
    meta = {"name": "lab/NetA", "revision": "1", "release_date": None, "languages": []}
    meta |= {"n_parameters": 7_000_000, "open_weights": False}
    (folder / "model_meta.json").write_text(json.dumps(meta))
    [record] = extract(tmp_path)
    assert (record["parameters"], record["open_weights"]) == (7e6, False)


def test_a_harness_s_logs_beside_its_results_give_no_scores(tmp_path):
    samples = [{"doc_id": n, "doc": {"topic": f"T{n}"}, "acc": n % 2 / 1} for n in range(4)]
    stats = [{"name": {"name": name}, "mean": 0.5, "sum": 1.5} for name in ("em", "bleu", "f1")]
    files = {
        "results.json": harness_run({"piqa": {"acc,none": 0.5}}),
        "pretrained__lab__NetA_piqa.jsonl": samples,
        "stats.json": stats,
        "samples_piqa_2026-01-02T03-04-05.jsonl": "would fail if it were opened",
    }
    for name, value in files.items():
        (tmp_path / name).write_text(json.dumps(value))
    assert [record["value"] for record in extract(tmp_path)] == [0.5]


LAYOUTS = {
    "2023": {
        "results": {"hendrycksTest-anatomy": {"acc": 0.6, "acc_stderr": 0.04}},
        "versions": {},
        "config": {"model_args": "pretrained=lab/NetA", "num_fewshot": 5},
    },
    "2024": harness_run(
        {"mmlu_anatomy": {"acc,none": 0.6, "acc_stderr,none": 0.04, "alias": " - anatomy"}},
        configs={"mmlu_anatomy": {"num_fewshot": 5}},
    ),
    "current": harness_run(
        {"mmlu_anatomy": {"acc,none": 0.6, "acc_stderr,none": 0.04}},
        arguments={"dtype": "auto"},
        model_name="lab/NetA",
        **{"n-shot": {"mmlu_anatomy": 5}},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_harness_layout_gives_the_same_result(layout):
    reading = read("run.json", LAYOUTS[layout])
    assert scores(reading) == {("lab/NetA", "mmlu_anatomy", None, "acc"): 0.6}
    (claim,) = reading.claims
    assert claim.config == {"shots": "5", "harness": "lm-evaluation-harness"}
    assert (claim.stderr, claim.measure.unit) == (0.04, "fraction")


def test_group_takes_shots_size_and_direction_from_its_members():
    run = harness_run(
        {"suite": {"zed,none": 3.5, "zed_stderr,none": "N/A"}},
        group_subtasks={"suite": ["a", "b"]},
        configs={"a": {"metric_list": [{"metric": "zed", "higher_is_better": False}]}},
        **{
            "n-shot": {"suite": 0, "a": 5, "b": 5},
            "n-samples": {"a": {"effective": 30}, "b": {"effective": 12}},
        },
    )
    (claim,) = read("run.json", run).claims
    assert (claim.config["shots"], claim.n, claim.stderr) == ("5", 42, None)
    assert claim.measure.direction == "lower"


def test_answer_filters_tell_two_scores_of_one_metric_apart():
    run = harness_run({"gsm8k": {"exact_match,strict": 0.5, "exact_match,loose": 0.6}})
    assert [c.config["filter"] for c in read("run.json", run).claims] == ["strict", "loose"]


def test_run_on_part_of_the_test_set_is_unranked_and_keys_are_never_kept():
    run = harness_run({"piqa": {"acc": 1.0}}, "model=NetA,api_key=hunter2,peft=lab/Tuned")
    run["config"]["limit"] = 10
    (claim,) = read("run.json", run).claims
    assert claim.entrant.method == "NetA + lab/Tuned"
    assert "limited" in claim.entrant.unranked_reason
    assert "hunter2" not in repr(claim)


def test_helm_counts_describe_scores_and_are_not_scores():
    tables = [
        helm_table(
            "Accuracy",
            [("Alpha", "EM", False), ("Alpha", "ECE", True)],
            ["NetA", 0.5, 0.1],
            ["NetB", {"value": 0.9, "contamination_level": "strong"}, {}],
        ),
        helm_table(
            "General information",
            [("Alpha", "# eval", None), ("Alpha", "# train", None)],
            ["NetA", {"value": 100, "description": "mean=100, sum=500 (5)"}, 5.0],
        ),
    ]
    reading = read("core.json", tables)
    exact, calibration, contaminated = reading.claims
    assert (exact.n, exact.config["shots"], exact.measure.direction) == (500, "5", "higher")
    assert calibration.measure.direction == "lower"
    assert contaminated.entrant.unranked_reason
    assert reading.skips == {"a count, not a score": 2, "no value": 1}


def test_the_three_arena_formats_name_the_same_board(tmp_path):
    rating = {"rating": 1400, "rating_q025": 1390, "rating_q975": 1410}
    daily = {
        "meta": {"leaderboard": "text"},
        "models": [{"model": "NetA", "score": 1400, "ci": 10}],
    }
    path = tmp_path / "latest.parquet"
    duckdb.sql(
        "SELECT 'NetA' model_name, 1400 rating, 1390 rating_lower, 1410 rating_upper, "
        "'overall' category, '2026-11-19' leaderboard_publish_date"
    ).to_parquet(str(path))
    for reading in (
        read("leaderboard-text-style-control.json", {"full": {"NetA": rating}}),
        read("text.json", daily),
        read("text/latest.parquet", path.read_bytes()),
    ):
        assert scores(reading) == {("NetA", "LMArena", "text", "Arena score"): 1400}
        assert (reading.claims[0].ci_low, reading.claims[0].ci_high) == (1390, 1410)


def test_robust_accuracy_is_that_of_the_strongest_attack_and_claims_are_unranked():
    reading = read("cifar10/Linf/Net2024.json", robust_model(external="55.00", reported="70.0"))
    robust = [claim for claim in reading.claims if claim.measure.metric == "robust accuracy"]
    assert [(c.value, bool(c.entrant.unranked_reason)) for c in robust] == [(55, False), (70, True)]
    assert {(c.entrant.method, c.measure.split) for c in robust} == {("Net2024", "Linf")}


def test_defence_marked_unreliable_is_shown_unranked():
    claims = read("Net2024.json", robust_model(unreliable=True)).claims
    assert len(claims) == 3
    assert all("unreliable" in claim.entrant.unranked_reason for claim in claims)


def test_evalplus_counts_its_nulls_and_keeps_prompting_as_a_setting():
    model = {"pass@1": {"humaneval+": 0.6, "mbpp": None}, "prompted": True, "size": 6.7}
    reading = read("results.json", {"NetA": model})
    (claim,) = reading.claims
    assert (claim.value, claim.measure.unit, claim.config) == (0.6, "percent", {"prompted": "yes"})
    assert (claim.entrant.parameters, reading.skips) == (6.7e9, {"no value": 1})


def test_competition_boards_keep_their_stated_direction_and_are_not_shared():
    for page in (codabench_page(("A", "0.250")), {"results": [evalai_row("A", 0.25)]}):
        (claim,) = read("board.json", page).claims
        assert (claim.entrant.method, claim.value, claim.measure.direction) == ("A", 0.25, "lower")
        assert not claim.measure.dataset_declared


def test_evalai_row_that_does_not_fit_its_labels_is_skipped_whole():
    rows = [evalai_row("A", 1, 2), evalai_row("B", 3, error=[0.2]), evalai_row("C", "#")]
    reading = read("board.json", json.dumps({"results": rows}))
    assert [(claim.value, claim.stddev) for claim in reading.claims] == [(3, 0.2)]
    assert reading.skips == {"malformed record": 1, "value is not a number": 1}


def test_early_mteb_layout_lands_on_the_board_of_the_current_one():
    similarity = {"cos_sim": {"pearson": 0.5, "spearman": 0.6}, "dot": {"spearman": 0.1}}
    early = {"mteb_dataset_name": "STS17", "test": {"en-de": similarity, "evaluation_time": 3}}
    entry = {"hf_subset": "en-de", "cosine_spearman": 0.6, "main_score": 0.6}
    name = "lab__NetA/1/STS17.json"
    assert scores(read(name, early)) == scores(read(name, mteb_task("STS17", test=[entry])))
    assert read(name, early).claims[0].locator == "/test/en-de/cos_sim/spearman"


def test_helm_lite_is_not_taken_for_the_whole_benchmark():
    tables = [helm_table("Accuracy", [("MMLU", "EM", False)], ["NetA", 0.7])]
    name = "crfm-helm-public/lite/benchmark_output/releases/v1.13.0/groups/core_scenarios.json"
    assert scores(read(name, tables)) == {("NetA", "MMLU", "5 subjects", "EM"): 0.7}
