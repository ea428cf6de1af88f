import io
import json
import zipfile

import pytest
from support.feeds import read, scores

from sota_tracker import Tracker


def build_inspect_log(status="success", completed=100, **spec):
    metrics = {"accuracy": {"value": 0.62}, "stderr": {"value": 0.01}}
    return {
        "status": status,
        "eval": {
            "task": "inspect_evals/gsm8k",
            "model": "vllm/lab/heron-3b",
            "created": "2026-02-01T08:00:00+00:00",
            "dataset": {"samples": 100},
            "task_args": {"fewshot": 4, "api_key": "SECRET"},
            **spec,
        },
        "results": {
            "total_samples": 100,
            "completed_samples": completed,
            "scores": [{"name": "match", "metrics": metrics}],
        },
    }


def test_inspect_log_gives_the_score_with_its_error_and_no_arguments():
    [claim] = read("log.json", build_inspect_log()).claims
    assert (claim.entrant.method, claim.measure.dataset) == ("lab/heron-3b", "gsm8k")
    assert (claim.value, claim.stderr, claim.n) == (0.62, 0.01, 100)
    assert claim.config == {"harness": "Inspect", "shots": "4"}
    assert claim.entrant.unranked_reason is None
    assert "SECRET" not in repr(claim)


@pytest.mark.parametrize(
    "changes", [{"status": "error"}, {"completed": 90}, {"config": {"limit": 100}}]
)
def test_partial_inspect_run_has_no_rank(changes):
    [claim] = read("log.json", build_inspect_log(**changes)).claims
    assert claim.entrant.unranked_reason


def test_eval_file_in_a_directory_is_read_from_its_header_alone(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("summaries.json", '[{"model": "A", "accuracy": 0.5}]')
        archive.writestr("header.json", json.dumps(build_inspect_log()))
    (tmp_path / "run.eval").write_bytes(content.getvalue())
    [result] = Tracker().extract(tmp_path)
    assert (result["dataset"].lower(), result["value"]) == ("gsm8k", 0.62)


def test_inspect_log_without_scores_names_its_status():
    log = build_inspect_log("cancelled") | {"results": None}
    assert '"cancelled"' in read("log.json", log).empty_because


def test_lighteval_reads_keys_with_and_without_a_suite_but_not_the_overall_mean():
    run = {
        "config_general": {"model_config": {"model_name": "lab/heron-3b"}},
        "results": {
            "leaderboard|mmlu:_average|5": {"acc": 0.41, "acc_stderr": 0.02},
            "aime24|0": {"pass@k:k=1&n=8": 0.2},
            "all": {"acc": 0.3},
        },
        "versions": {},
    }
    reading = read("results_2026-02-01T08-00-00.json", run)
    assert scores(reading) == {
        ("lab/heron-3b", "mmlu", None, "acc"): 0.41,
        ("lab/heron-3b", "aime24", None, "pass@1"): 0.2,
    }
    assert reading.claims[0].config == {"harness": "lighteval", "shots": "5"}


OPENCOMPASS_CSV = (
    "dataset,version,metric,mode,heron-3b,egret-9b\n"
    "--- Reasoning ---,-,-,-,-,-\n"
    "piqa,aa11bb,accuracy,ppl,71.50,-\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("summary.csv", OPENCOMPASS_CSV),
        ("summary.csv", "Exported\n" + OPENCOMPASS_CSV.replace(",", ";").replace(".", ",")),
        ("summary.txt", f"20260201_080000\ntabulate format\n\ncsv format\n^^\n{OPENCOMPASS_CSV}$$"),
        (
            "summary.md",
            "| dataset | version | metric | mode | heron-3b |\n|--- | --- | --- | --- | ---|\n"
            "| piqa | aa11bb | accuracy | ppl | 71.50 |\n",
        ),
    ],
)
def test_opencompass_summary_has_models_in_columns_and_mode_as_a_setting(name, content):
    reading = read(name, content)
    assert scores(reading) == {("heron-3b", "piqa", None, "accuracy"): 71.5}
    assert reading.claims[0].config["mode"] == "ppl"


def test_vlmevalkit_file_is_one_model_whose_subjects_are_splits():
    reading = read("heron_vl_2b_MMMU_DEV_VAL_acc.csv", "split,Overall,Music\ndev,0.4,0.2\n")
    assert scores(reading) == {
        ("heron_vl_2b", "MMMU", "dev", ""): 0.4,
        ("heron_vl_2b", "MMMU", "dev Music", ""): 0.2,
    }


def test_vlmevalkit_counts_are_not_scores_and_the_judge_is_a_setting():
    content = "Task&Skill,tot,prefetch,hit,acc\nOverall,1000,400,512,51.2\n"
    reading = read("HeronVL_MathVista_MINI_gpt-4o_score.csv", content)
    assert scores(reading) == {("HeronVL", "MathVista_MINI", None, "acc"): 51.2}
    assert reading.claims[0].config["judge"] == "gpt-4o"


def test_table_of_models_with_a_vlmevalkit_file_name_goes_to_the_table_reader():
    reading = read("our_MMMU_acc.csv", "Model,Overall\nHeron,51.2\nEgret,48.7\n")
    assert {claim.entrant.method for claim in reading.claims} == {"Heron", "Egret"}


@pytest.mark.parametrize(
    "content",
    [
        "Name,State,Created,lr,loss_weight,target_accuracy,token,eval/accuracy\n"
        "run-a,finished,2026-02-01,0.003,0.7,0.95,SECRET,0.91\n"
        "run-b,crashed,2026-02-01,0.001,0.5,0.95,SECRET,0.99\n"
        "Total,,,,,,,1.9\n",
        "Start Time,Duration,Run ID,Name,Status,lr,val_accuracy\n"
        "2026-02-01 08:00:00,1.2min,0a,run-a,FINISHED,0.003,0.91\n"
        "2026-02-01 09:00:00,3.4s,0b,run-b,FAILED,0.001,0.99\n",
        ",run_id,status,artifact_uri,metrics.val_accuracy,params.lr,tags.mlflow.runName\n"
        "0,0a,FINISHED,x,0.91,0.003,run-a\n1,0b,KILLED,x,0.99,0.001,run-b\n",
    ],
)
def test_run_export_keeps_hyperparameters_out_of_the_scores(content):
    reading = read("runs.csv", content)
    assert scores(reading) == {
        ("run-a", "runs", "val", "accuracy"): 0.91,
        ("run-b", "runs", "val", "accuracy"): 0.99,
    }
    finished, unfinished = (claim.entrant for claim in reading.claims)
    assert (finished.unranked_reason, finished.details["lr"]) == (None, "0.003")
    assert unfinished.unranked_reason
    assert "SECRET" not in repr(reading.claims)
