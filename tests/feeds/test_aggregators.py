"""Papers with Code, Every Eval Ever and the Hugging Face Hub."""

import gzip
import io
import json
from datetime import date

import duckdb
import pyarrow.parquet
import pytest
import yaml
from support.feeds import (
    card,
    card_result,
    eee_record,
    eee_result,
    hub_result,
    pwc_row,
    pwc_task,
    read,
    scores,
)

from sota_tracker.errors import UnreadableError


def test_archive_reads_subtasks_and_subdatasets_at_any_depth():
    part = {"subdataset": "Hard", "sota": {"rows": [pwc_row("NetB", F1="70.5")]}}
    inner = pwc_task(pwc_row("NetA", F1="80.25"), task="Tagging", subdatasets=[part])
    tasks = [pwc_task(subtasks=[pwc_task(subtasks=[inner])])]
    reading = read("dump.json.gz", gzip.compress(json.dumps(tasks).encode()))
    assert scores(reading) == {
        ("NetA", "Alpha", None, "F1"): 80.25,
        ("NetB", "Alpha", "Hard", "F1"): 70.5,
    }
    first = reading.claims[0]
    assert (first.measure.task, first.measure.direction) == ("Tagging", "unknown")
    assert first.locator == "/0/subtasks/0/subtasks/0/datasets/0/sota/rows/0/metrics/F1"
    assert first.entrant.result_date == date(2021, 4, 19)
    assert first.entrant.code_url == "https://example.org/code"


def test_archive_keeps_spread_size_split_and_extra_data():
    row = pwc_row("NetA", **{"Test Accuracy": "0.8400 ± 0.0014", "Number of params": "~257M"})
    (claim,) = read("t.json", [pwc_task(row | {"uses_additional_data": True})]).claims
    assert (claim.value, claim.stddev, claim.decimals) == (0.84, 0.0014, 4)
    assert (claim.measure.metric, claim.measure.split) == ("Accuracy", "test")
    assert claim.entrant.parameters == 257e6
    assert claim.config == {"extra_training_data": "yes"}


def test_pair_of_numbers_is_split_only_when_its_header_names_both():
    reading = read("t.json", [pwc_task(pwc_row("NetA", **{"EM/F1": "70/80", "Zed": "75.8/75.5"}))])
    assert {(c.measure.metric, c.value) for c in reading.claims} == {("EM", 70), ("F1", 80)}
    assert reading.skips == {"value is not a number": 1}


def test_minus_one_is_missing_unless_its_column_has_other_negative_scores():
    rows = [pwc_row("NetA", WER="-1", Reward="-1"), pwc_row("NetB", WER="5.4", Reward="-8.5")]
    reading = read("t.json", [pwc_task(*rows)])
    assert [(c.measure.metric, c.value) for c in reading.claims] == [
        ("Reward", -1),
        ("WER", 5.4),
        ("Reward", -8.5),
    ]
    assert reading.skips == {"-1 marks a missing value": 1}


def test_negated_errors_rank_the_one_nearest_zero_first():
    reading = read("t.json", [pwc_task(pwc_row("NetA", RMSE="-0.2"), pwc_row("NetB", RMSE="-3"))])
    assert {(c.measure.metric, c.measure.direction) for c in reading.claims} == {
        ("Negative RMSE", "higher")
    }


def test_truncated_archive_is_refused_rather_than_read_in_part():
    whole = json.dumps([pwc_task(pwc_row("NetA", F1="80"))] * 3)
    with pytest.raises(UnreadableError, match=r"t\.json is not valid JSON"):
        read("t.json", whole[:-40])


@pytest.mark.parametrize(
    "metrics", ["{'F1': '80.5', 'EM': NULL}", "MAP {'F1': '80.5'}", """'{"F1": "80.5"}'"""]
)
def test_parquet_archive_is_read_however_its_metrics_are_typed(tmp_path, metrics):
    rows = f"[{{'model_name': 'NetA', 'paper_date': DATE '2021-04-19', 'metrics': {metrics}}}]"
    datasets = f"[{{'dataset': 'Alpha', 'sota': {{'rows': {rows}}}}}]"
    path = tmp_path / "train.parquet"
    duckdb.sql(f"SELECT 'Parsing' task, {datasets} datasets, []::VARCHAR[] subtasks").to_parquet(
        str(path)
    )
    reading = read(path.name, path.read_bytes())
    assert scores(reading) == {("NetA", "Alpha", None, "F1"): 80.5}
    assert reading.claims[0].entrant.result_date == date(2021, 4, 19)
    assert not reading.skips


def test_parquet_archive_with_a_field_for_every_metric_reads_as_its_json_does():
    def task(number):
        rows = [pwc_row(f"Net{row}", **{f"AP@0.{number}{row:02}": "1.5"}) for row in range(70)]
        return pwc_task(*rows, dataset=f"Set {number}")

    tasks = [task(0) | {"subtasks": [task(1)]}, {"datasets": None}, task(2), task(3)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(tasks), saved := io.BytesIO(), 3)
    found = scores(read("train.parquet", saved.getvalue()))
    assert (len(found), found) == (280, scores(read("tables.json", tasks)))


def test_archive_names_lose_what_is_left_of_a_citation():
    rows = [pwc_row(name, F1="1") for name in ("NetA (2020)", "B &amp; C", "Rose 2016")]
    methods = [claim.entrant.method for claim in read("t.json", [pwc_task(*rows)]).claims]
    assert methods == ["NetA", "B & C", "Rose 2016"]


@pytest.mark.parametrize(
    ("name", "data", "board"),
    [
        ("Alpha", "Alpha", ("Alpha", None)),
        ("Alpha (overall)", "Alpha leaderboard submissions", ("Alpha", None)),
        ("Alpha (Biology)", "Alpha leaderboard submissions", ("Alpha", "Biology")),
        ("Alpha - Alpha Level 1", "Alpha", ("Alpha", "Level 1")),
        ("Alpha (open-book)", "Alpha (open-book)", ("Alpha (open-book)", None)),
        ("Chat", "Alpha", ("Alpha", "Chat")),
        ("Score", "Alpha", ("Alpha", None)),
        ("lab.alpha.tax", "Alpha", ("Alpha", "tax")),
        ("Hard Problems", "Hard Problems", ("Suite", "Hard Problems")),
    ],
)
def test_evaluation_names_are_parted_into_benchmark_and_subset(name, data, board):
    (claim,) = read("r.json", eee_record(eee_result(name, 0.5, data))).claims
    assert (claim.measure.dataset, claim.measure.split) == board


@pytest.mark.parametrize(("low", "high"), [(0.47, 0.53), (-0.03, 0.03)])
def test_interval_given_as_bounds_or_offsets_is_the_same(low, high):
    uncertainty = {
        "confidence_interval": {"lower": low, "upper": high},
        "standard_error": {"value": 0.015},
        "num_samples": 400,
    }
    (claim,) = read("r.json", eee_record(eee_result("Alpha", 0.5, uncertainty=uncertainty))).claims
    assert (claim.ci_low, claim.ci_high) == pytest.approx((0.47, 0.53))
    assert (claim.stderr, claim.n) == (0.015, 400)


def test_record_keeps_direction_scaffold_size_and_cost():
    result = eee_result("Alpha", 0.1, description="Zed on Alpha")
    result["metric_config"]["lower_is_better"] = True
    details = {"agent_scaffold": "Loop", "params_billions": 7, "total_cost_usd": "41.5"}
    reading = read("r.json", eee_record(result, eee_result("Beta", -1), **details))
    (claim,) = reading.claims
    assert (claim.measure.metric, claim.measure.direction) == ("Zed", "lower")
    assert claim.measure.unit == "fraction"
    entrant = claim.entrant
    assert (entrant.method, entrant.parameters, entrant.cost) == ("Loop + NetA", 7e9, 41.5)
    assert reading.skips == {"-1 marks a missing value": 1}


def test_card_moves_shots_out_of_the_dataset_name_and_reads_percent_text():
    result = card_result("HellaSwag (10-Shot)", "73.8%", split="validation", config="default")
    (claim,) = read("README.md", card(result)).claims
    assert (claim.measure.dataset, claim.measure.split) == ("HellaSwag", "validation")
    assert (claim.value, claim.measure.unit, claim.config) == (73.8, "percent", {"shots": "10"})


def test_card_on_the_hub_is_named_by_its_repository_not_by_a_copied_name():
    from sota_tracker.records import Document
    from sota_tracker.scrapers.dispatch import scrape

    url = "https://hub.example/lab/NetB/resolve/main/README.md"
    (claim,) = scrape(Document(url, card(card_result("Alpha", 0.5)).encode())).claims
    assert (claim.entrant.method, claim.entrant.method_text) == ("lab/NetB", "NetA")


def test_benchmark_given_as_a_metric_is_not_filed_under_the_training_set():
    (claim,) = read("README.md", card(card_result("lab/chats", 62.4, "MMLU (5-shot)"))).claims
    assert (claim.measure.dataset, claim.config) == ("MMLU", {"shots": "5"})


def test_card_without_indexed_results_still_gives_its_tables():
    table = "| Model | MMLU |\n|---|---|\n| NetA | 61.5 |\n| NetB | 55.1 |\n"
    assert [claim.value for claim in read("README.md", card(body=table)).claims] == [61.5, 55.1]


@pytest.mark.parametrize(
    "folder",
    ["lab__NetA", "lab__NetA/.eval_results", "models--lab--NetA/snapshots/1/.eval_results"],
)
def test_eval_results_take_the_model_from_their_path(folder):
    entries = [hub_result(78.8), hub_result(5.2, "lab/beta", "beta")]
    assert scores(read(f"{folder}/alpha.yaml", yaml.safe_dump(entries))) == {
        ("lab/NetA", "lab/alpha", "hard", ""): 78.8,
        ("lab/NetA", "lab/beta", None, ""): 5.2,
    }


def test_eval_results_outside_a_repository_mark_their_model_as_a_guess():
    (claim,) = read("Downloads/alpha.yaml", yaml.safe_dump([hub_result(78.8)])).claims
    assert claim.entrant.method_guessed
