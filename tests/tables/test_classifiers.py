"""Each decision has a probability, which pins override and `--explain` shows."""

import json

import pytest
from support.pages import markdown, pipes, values

from sota_tracker.records import predictions
from sota_tracker.tables.classify.model import list_evidence, load_classifier

TABLE = pipes("Model|Params|GSM8K", "Cedar-Max|70B|91.2", "Birch|7B|88.0")


def get_predictions(reading):
    return dict(reading.tables[0].predictions)


def test_model_named_like_a_statistic_is_read():
    assert values(markdown(TABLE)) == [("Cedar-Max", 91.2), ("Birch", 88.0)]


def test_clear_table_has_probable_decisions_with_evidence():
    decisions = get_predictions(markdown(TABLE)).values()
    labels = ["rows", "method", "parameters", "score", "results", "dataset"]
    assert [decision.label for decision in decisions] == labels
    for decision in decisions:
        assert decision.probability > 0.8
        assert set() < set(list_evidence(decision)) <= decision.features


def test_pinned_role_has_probability_one():
    pinned = get_predictions(markdown(TABLE, columns={"Params": "config"}))['"Params"']
    assert (pinned.label, pinned.probability, list_evidence(pinned)) == ("config", 1, [])


@pytest.mark.parametrize(
    ("pins", "is_guessed"),
    [({}, True), ({"columns": {"Model": "method", "GSM8K": "score"}}, False)],
)
def test_uncertain_decision_gives_low_confidence_unless_pinned(monkeypatch, pins, is_guessed):
    monkeypatch.setattr(predictions, "MIN_CERTAIN_PROBABILITY", 1.0)
    claim = markdown(TABLE, **pins).claims[0]
    assert (claim.entrant.method_guessed, claim.measure.metric_guessed) == (is_guessed, is_guessed)


def test_unknown_features_are_ignored():
    compute = load_classifier("table_type").compute_probabilities
    assert compute(frozenset({"no such feature"})) == compute(frozenset())


def test_explain_prints_probability_and_evidence(sota, tmp_path):
    (tmp_path / "a.md").write_text(TABLE)
    lines = sota("extract", "a.md", "--explain").stdout.splitlines()
    _, role, probability, *evidence = next(line for line in lines if '"GSM8K"' in line).split()
    assert (role, len(evidence)) == ("score", 3)
    assert 0.9 < json.loads(probability) <= 1


def test_long_cells_under_a_method_header_are_methods():
    suffix = "(single model)<br>The Research Laboratory of a University<br>https://example.org/a"
    rows = [f"{rank}|{name} {suffix}|8{rank}.5" for rank, name in enumerate(["Oak", "Yew"], 1)]
    assert values(markdown(pipes("Rank|Model|F1", *rows)))[0] == ("Oak (single model)", 81.5)


def test_registered_metrics_in_the_header_are_never_methods():
    rows = ["Dataset|Accuracy|F1|Recall", "Heart|85.6|81.2|80.3", "Liver|75.1|70.2|69.9"]
    assert markdown("## Results", pipes(*rows)).claims[0].measure.metric == "Accuracy"
