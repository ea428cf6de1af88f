"""Corrections that set a split, task, config or paper, and those that change nothing."""

import pytest

from sota_tracker import SotaError, Tracker

SOURCES = '[sources.team]\nlocation = "team.csv"\n[sources.other]\nlocation = "other.csv"\n'
HEADER = "method,dataset,split,metric,value,shots\n"
CORRECTIONS = """
[[corrections]]
source = "team"
set = { split = "test", task = "Parsing" }
reason = "One."
[[corrections]]
source = "other"
set = { task = "Parsing", config = { shots = 5 } }
reason = "Two."
[[corrections]]
method = "Alpha"
set = { config = { shots = 0 }, paper_url = "https://example.org/alpha" }
reason = "Three."
[[corrections]]
dataset = "Zorbix"
metric = "Accuracy"
alias_of = "acc"
direction = "higher"
reason = "Idle column."
[[corrections]]
method = "Beta"
set = { config = { shots = 5 } }
reason = "Idle row."
"""


@pytest.fixture(scope="module")
def tracker(tmp_path_factory):
    directory = tmp_path_factory.mktemp("corrected")
    rows = "Alpha,Zorbix,,Accuracy,71.2,5\nBeta,Zorbix,,Accuracy,60.1,5\n"
    (directory / "team.csv").write_text(HEADER + rows)
    rows = "Gamma,Zorbix,test,Accuracy,80.5,3\nDelta,Quux,test,Accuracy,50.5,3\n"
    (directory / "other.csv").write_text(HEADER + rows)
    (directory / "sota.toml").write_text(SOURCES + CORRECTIONS)
    tracker = Tracker(directory)
    tracker.refresh()
    return tracker


def test_split_and_task_move_a_column_to_another_board(tracker):
    [board] = tracker.query("SELECT task, split, results FROM boards WHERE dataset = 'Zorbix'")
    assert board == {"task": "Parsing", "split": "test", "results": 3}


def test_config_and_paper_replace_those_of_the_source(tracker):
    rows = tracker.query(
        """SELECT method, protocol->>'shots' AS shots, config->>'shots' AS printed, paper_url
        FROM results WHERE dataset = 'Zorbix' ORDER BY method"""
    )
    assert [tuple(row.values()) for row in rows] == [
        ("Alpha", "0", "0", "https://example.org/alpha"),
        ("Beta", "5", "5", None),
        ("Gamma", "5", "5", None),
    ]


def test_correction_that_changes_nothing_is_reported_and_not_shown(tracker):
    findings = tracker.audit(kinds=["unmatched_correction"])
    assert [finding["message"][:12] for finding in findings] == ["Correction 4", "Correction 5"]
    [board] = tracker.query("FROM boards WHERE dataset = 'Zorbix'")
    reasons = {sentence.rpartition("Reason: ")[2] for sentence in board["corrections"]}
    assert (reasons, board["direction_basis"]) == ({"One.", "Two.", "Three."}, "metric")


def test_audit_selects_the_boards_of_a_source(tracker):
    assert {finding["dataset"] for finding in tracker.audit(sources=["team"])} == {None, "Zorbix"}
    with pytest.raises(SotaError, match="No source named 'tem'"):
        tracker.audit(sources=["tem"])


def test_split_of_one_method_is_refused(tmp_path):
    correction = '[[corrections]]\nmethod = "A"\nset.split = "test"\nreason = "Why."\n'
    (tmp_path / "sota.toml").write_text(correction)
    with pytest.raises(SotaError, match="leave out method"):
        Tracker(tmp_path).refresh()
