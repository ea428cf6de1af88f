"""A workspace written by format version 1, which every later release must open as it is."""

import shutil
from datetime import datetime
from pathlib import Path

import pytest

from sota_tracker.tracker import Tracker

RANKING = "SELECT method, value FROM results ORDER BY rank"
LATEST = [("Elm", 90.5), ("Alder", 81.5), ("Birch", 70.5)]


@pytest.fixture
def tracker(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), tmp_path, filter="data")
    return Tracker(tmp_path, clock=lambda: datetime(2026, 3, 3))


def rows(tracker, sql):
    return [tuple(row.values()) for row in tracker.query(sql)]


def test_a_format_1_workspace_opens_and_upgrades_with_its_history(tracker):
    assert rows(tracker, RANKING) == LATEST
    report = tracker.refresh(offline=True)
    assert (report.ok, report.changes) == (True, {})
    assert rows(tracker, "FROM noted") == [("mine", 90.5)]
    assert rows(tracker, "SELECT method FROM results_at('2026-03-02') WHERE rank = 1") == [
        ("Alder",)
    ]
    assert [row["kind"] for row in tracker.changes()] == [
        "new_best",
        "added",
        "revised",
        "withdrawn",
    ]


def test_its_snapshots_alone_rebuild_its_current_results(tracker):
    tracker.workspace.database.unlink()
    assert tracker.refresh(offline=True).ok
    assert rows(tracker, RANKING) == LATEST
