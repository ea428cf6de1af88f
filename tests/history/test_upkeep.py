import json
import subprocess
from datetime import datetime

import pytest
from support.stores import workspace_at

from sota_tracker.errors import SotaError
from sota_tracker.fetch.snapshots import Snapshots
from sota_tracker.tracker import Tracker


def tracked(folder, **options):
    tracker = Tracker(folder, **options)
    tracker.init(empty=True)
    (folder / "board.csv").write_text("Model,Accuracy\nA,80.5\nB,70.5\nC,n/a\n")
    tracker.add(folder / "board.csv", name="board")
    return tracker


def test_the_cron_line_runs_under_an_empty_environment_and_a_quiet_night_is_silent(sota, tmp_path):
    tracker = tracked(tmp_path / "it's 100% $mine é")
    *schedule, command = sota("-w", tracker.workspace.root, "cron", "--at", "4:05").stdout.split(
        " ", 5
    )
    assert schedule == ["5", "4", "*", "*", "*"]
    assert command.count("%") == command.count("\\%") == 1
    as_cron_reads_it = command.replace("\\%", "%")
    done = subprocess.run(["/bin/sh", "-c", as_cron_reads_it], env={}, cwd="/", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert (tracker.workspace.site / "llms.txt").exists()
    [status] = json.loads(sota("-w", tracker.workspace.root, "status", "--format", "json").stdout)
    assert (status["state"], status["results"], status["age_days"]) == ("ok", 2, 0)
    assert sum(status["skip_reasons"].values()) == status["skips"] == 1


def test_systemd_units_quote_the_workspace(tmp_path):
    units = tracked(tmp_path / 'a "b" 5% $x').cron("23:00", systemd=True)
    assert f'"-w" "{tmp_path}/a \\"b\\" 5%% $$x" "refresh"' in units
    assert "OnCalendar=*-*-* 23:00:00" in units


def test_a_schedule_that_cannot_be_right_is_refused(tmp_path):
    with pytest.raises(SotaError, match="24-hour"):
        tracked(tmp_path).cron("25:00")
    with pytest.raises(SotaError, match="Rename the folder"):
        Tracker(workspace_at(tmp_path / "two\nlines").root).cron()


def test_status_changes_and_gc_over_a_few_nights(tmp_path):
    now = datetime(2026, 3, 1)
    tracker = tracked(tmp_path, clock=lambda: now)
    tracker.refresh()
    for day, rows in enumerate(["B,70.5\nA,80.5", "A,81.5\nB,70.5"], 2):
        now = datetime(2026, 3, day)
        (tmp_path / "board.csv").write_text(f"Model,Accuracy\n{rows}\n")
        tracker.refresh()
    assert [change["kind"] for change in tracker.changes("1d")] == ["new_best", "revised"]
    assert tracker.changes("2026-03-04") == tracker.changes(kinds=["added"]) == []
    with pytest.raises(SotaError, match="not a kind of change"):
        tracker.changes(kinds=["best"])
    with pytest.raises(SotaError, match="No source named"):
        tracker.changes(source="bored")

    assert (tracker.gc(dry_run=True).snapshots, tracker.gc().snapshots) == (1, 1)
    cited = {row["snapshot"] for row in tracker.query("SELECT snapshot FROM history")}
    assert set(Snapshots(tracker.workspace.snapshots).all()) == cited

    now = datetime(2026, 4, 3)
    tracker.add("https://example.org/board", name="later")
    assert [(row["state"], row["age_days"]) for row in tracker.status()] == [
        ("stale", 31),
        ("new", None),
    ]
    assert [(row["document"], row["results"]) for row in tracker.status("board")] == [
        ("board.csv", 2)
    ]

    tracker.workspace.database.unlink()
    with pytest.raises(SotaError, match="Nothing was deleted"):
        tracker.gc()


def test_the_news_is_printed_although_the_render_fails(sota, tmp_path):
    tracked(tmp_path).refresh()
    with (tmp_path / "sota.toml").open("a") as settings:
        settings.write("[[watches]]\n")
    (tmp_path / "board.csv").write_text("Model,Accuracy\nA,80.5\nB,90.5\n")
    (tmp_path / "site").write_text("in the way")
    done = sota("refresh", "--render", "--quiet", status=2)
    assert "B leads with 90.5" in done.stdout and "is a file" in done.stderr
    assert "nothing to accept" in sota("accept", "board").stderr


def test_an_empty_answer_says_when_history_starts_later_or_was_lost(tmp_path, caplog):
    tracker = tracked(tmp_path, clock=lambda: datetime(2026, 3, 1))
    tracker.refresh()
    assert tracker.query("FROM results", as_of="2026-03-01") and not caplog.text
    assert tracker.query("FROM results", as_of="2026-02-28") == []
    assert "Nothing had been refreshed by 2026-02-28" in caplog.text
    tracker.workspace.database.unlink()
    assert tracker.status()[0]["state"] == "new"
    assert "sota.duckdb is missing" in caplog.text
