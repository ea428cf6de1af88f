import json
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import spearmanr
from support.commands import run
from support.stores import claim, store

from sota_tracker import Tracker
from sota_tracker.cli.agents.answers import answer_call
from sota_tracker.errors import SotaError
from sota_tracker.stats.capability import Observations, fit_capabilities

DIFFICULTIES = {"Easy": -2, "Middle": 0, "Hard": 3}
# The best model skipped the easy benchmark and the worst the hard one, so their means mislead.
MODELS = {
    "Qwen2.5-72B": (2.0, ["Middle", "Hard"]),
    "Claude 3 Opus": (1.5, list(DIFFICULTIES)),
    "Qwen2.5-7B": (1.0, list(DIFFICULTIES)),
    "Mystery": (0.7, list(DIFFICULTIES)),
    "Gemma 2B": (0.4, ["Easy", "Middle"]),
    "Lone": (3.0, ["Easy"]),
}


@pytest.fixture(scope="module")
def tracker(tmp_path_factory):
    directory = tmp_path_factory.mktemp("models")
    official = [
        claim(
            name,
            round(100 / (1 + math.exp(DIFFICULTIES[dataset] - capability)), 1),
            dataset=dataset,
            unit="percent",
            provenance="official",
        )
        for name, (capability, datasets) in MODELS.items()
        for dataset in datasets
    ]
    isolated = [claim("Isolated", 99.5, dataset=name, task="Speech") for name in ("Sun", "Moon")]
    quoted = [claim("qwen2.5-7b", 80.5, dataset="Middle", unit="percent")]
    store(directory, {"official": official + isolated, "blog": quoted})
    return Tracker(directory)


def test_index_orders_models_that_ran_different_benchmarks(tracker):
    rows = tracker.models()
    indexed = [row for row in rows if row["capability_index"] is not None]
    assert [row["method"] for row in indexed] == list(MODELS)[:5]
    assert all(r["capability_low"] < r["capability_index"] < r["capability_high"] for r in indexed)
    assert {row["method"] for row in rows[5:]} == {"Lone", "Isolated"}
    assert set(rows[0]["scores"]) == {"Middle: Accuracy", "Hard: Accuracy"}


def test_model_in_two_fields_does_not_put_them_on_one_scale(tmp_path):
    text = [
        claim(name, score + offset, dataset=dataset)
        for name, score in (("Omni", 50.5), ("Alpha", 60.5), ("Beta", 70.5))
        for dataset, offset in (("MMLU", 0), ("GSM8K", 9))
    ]
    speech = [
        claim(name, 2.5, dataset=dataset, metric="WER", unit="percent")
        for name in ("Omni", "Transcriber")
        for dataset in ("LibriSpeech", "GigaSpeech")
    ]
    store(tmp_path, {"site": text + speech})
    rows = Tracker(tmp_path).models()
    assert [row["method"] for row in rows if row["capability_index"]] == ["Beta", "Alpha", "Omni"]


def test_filters_count_what_they_drop_for_lack_of_a_fact(tracker):
    rows = tracker.models(benchmarks=["middle"], open_weights=True, max_size="10B")
    assert [row["method"] for row in rows] == ["Qwen2.5-7B", "Gemma 2B"]
    assert rows.table.unknown == {"parameters": 1, "open_weights": 1}
    assert tracker.show("middle", max_size="10B")["unknown"] == {"parameters": 2}


def test_cell_names_its_result_and_any_disagreement(tracker):
    [row] = tracker.models("qwen/qwen2.5-7b")
    cell = row["scores"]["Middle: Accuracy"]
    assert (cell["score"], cell["highest"], cell["disagrees"]) == (73.1, 80.5, True)
    assert tracker.why(cell["result_id"])["source"] == "official"


def test_task_selects_boards_and_bad_names_are_refused(tracker):
    assert [row["method"] for row in tracker.models(task="speech")] == ["Isolated"]
    with pytest.raises(SotaError, match="fits several methods"):
        tracker.models("qwen")
    with pytest.raises(SotaError, match="No ranked benchmark has the task"):
        tracker.models(task="juggling")


def test_command_and_agent_tool_give_the_same_models(tracker):
    output = run(
        tracker.workspace.root, "models", "--open", "--top", "2", "--format", "json"
    ).stdout
    reply = answer_call(tracker, "models", {"open_weights": True, "top": 2})
    assert [row["method"] for row in json.loads(output)] == ["Qwen2.5-72B", "Qwen2.5-7B"]
    assert [row["method"] for row in reply["rows"]] == ["Qwen2.5-72B", "Qwen2.5-7B"]


def test_arrow_tables_keep_the_type_of_a_column_that_starts_with_nulls(tracker):
    sql = "SELECT if(i > 200, 'late', NULL) AS text, config FROM range(300) t(i), leaders"
    rows = tracker.query(sql)
    assert json.loads(json.dumps(rows)) == rows
    for table in (tracker.query_arrow(sql), rows.to_arrow()):
        assert pl.DataFrame(table).schema["text"] == pl.String
        assert pd.DataFrame.from_arrow(table).shape == (len(rows), 2)
    assert pl.DataFrame(tracker.models().to_arrow()).height == 7
    with pytest.raises(SotaError, match="read-only"):
        tracker.query_arrow("DROP VIEW results")


def test_fit_recovers_capabilities_and_its_interval_covers_them():
    random = np.random.default_rng(1)
    capability, difficulty = random.normal(size=300), random.normal(size=12)
    models, boards = np.nonzero(random.random((300, 12)) < 0.5)
    expected = 1 / (1 + np.exp(difficulty[boards] - capability[models]))
    scores = np.clip(expected + random.normal(0, 0.03, len(models)), 0, 1)
    fit = fit_capabilities(Observations(models, boards, scores))
    actual = capability[fit.models]
    actual_index = 100 + 15 * (actual - actual.mean()) / actual.std()
    assert 0.83 < np.mean(abs(actual_index - fit.index) <= fit.margin) < 0.97
    assert fit.held_out_error < 0.035


def test_epoch_files_alone_answer_for_small_open_models(corpus, tmp_path):
    tracker = Tracker(tmp_path)
    tracker.init(empty=True)
    tracker.add(corpus / "feeds" / "epoch-ai")
    tracker.refresh()
    rows = tracker.show("mmlu", open_weights=True, max_size="10B")["rows"]
    assert len({row["method_id"] for row in rows}) >= 30
    pairs = [
        (row["capability_index"], cell["score"])
        for row in tracker.models()
        for title, cell in row["scores"].items()
        if row["capability_index"] and title.startswith("Epoch Capabilities")
    ]
    assert len(pairs) > 100
    assert spearmanr(*zip(*pairs, strict=True)).statistic >= 0.95
