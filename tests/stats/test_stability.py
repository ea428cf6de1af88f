import json
from datetime import datetime

import pytest
from support.stores import claim, query, store

from sota_tracker.errors import SotaError
from sota_tracker.tracker import Tracker

ITEMS = range(40)
SOLVED = {"weak": 10, "strong": 30, "close": 29}


def item_scores(solved):
    return {f"q{item}": float(item < solved) for item in ITEMS}


def write(path, header="system,item,score", rows=None):
    rows = rows or [
        (system, item, score)
        for system, solved in SOLVED.items()
        for item, score in item_scores(solved).items()
    ]
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


def run(tmp_path, target, **options):
    return Tracker(tmp_path).stability(target, **{"resamples": 500} | options)


def methods(report):
    return [row["method"] for row in report.rows]


def test_the_command_needs_no_workspace_and_keeps_notes_off_stdout(sota, tmp_path):
    done = sota("stability", write(tmp_path / "scores.csv"), "--format", "json")
    rows = json.loads(done.stdout)
    assert [(row["method"], row["mean"]) for row in rows] == [
        ("strong", 0.75),
        ("close", 0.725),
        ("weak", 0.25),
    ]
    # They differ on one item, which a resample leaves out with probability (39/40)^40.
    assert rows[0]["p_beats_next"] == pytest.approx(1 - (39 / 40) ** 40 / 2, abs=0.01)
    assert (rows[1]["rank_low"], rows[1]["rank_high"], rows[2]["p_beats_next"]) == (1, 2, None)
    assert "25,000 paired resamples" in done.stderr
    assert "--direction lower" in done.stderr


def test_the_metric_or_the_user_says_that_lower_is_better(tmp_path):
    errors = run(tmp_path, write(tmp_path / "a.csv", "system,item,wer"))
    pinned = run(tmp_path, write(tmp_path / "b.csv"), direction="lower")
    assert methods(errors) == methods(pinned) == ["weak", "close", "strong"]


def test_three_columns_under_any_headers_are_system_item_and_score(tmp_path):
    report = run(tmp_path, write(tmp_path / "scores.csv", "Model,Task,Points"))
    assert methods(report) == ["strong", "close", "weak"]


def test_items_that_are_not_shared_are_named(tmp_path):
    rows = [("A", "x", 1), ("A", "y", 0), ("A", "z", 1), ("B", "x", 0), ("B", "y", 0)]
    report = run(tmp_path, write(tmp_path / "scores.csv", rows=rows))
    assert [(row["mean"], row["items"], row["items_lacking"]) for row in report.rows] == [
        (0.5, 2, 0),
        (0, 2, 1),
    ]
    assert any("(z): B lacks 1" in note for note in report.notes)


def test_systems_with_no_items_in_common_get_no_ranking(tmp_path):
    rows = [("A", "w", 1), ("A", "x", 0), ("B", "y", 0), ("B", "z", 0)]
    with pytest.raises(SotaError, match="share 0 items"):
        run(tmp_path, write(tmp_path / "scores.csv", rows=rows))


def test_each_dataset_of_a_file_is_ranked_by_itself(tmp_path):
    rows = [
        (dataset, system, item, int(system == winner))
        for dataset, winner in (("One", "A"), ("Two", "B"))
        for system in "AB"
        for item in "xy"
    ]
    report = run(tmp_path, write(tmp_path / "scores.csv", "dataset,system,item,score", rows))
    leaders = [(row["dataset"], row["method"]) for row in report.rows if row["rank"] == 1]
    assert leaders == [("One", "A"), ("Two", "B")]


def test_a_file_of_totals_is_said_to_have_no_per_item_scores(tmp_path):
    totals = write(tmp_path / "totals.csv", "Model,Accuracy,F1", [("A", 91, 80), ("B", 85, 79)])
    with pytest.raises(SotaError, match="no per-item scores"):
        run(tmp_path, totals)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SotaError, match=r"no file absent\.csv"):
        run(tmp_path, "absent.csv")


def test_a_board_gives_what_its_page_shows_and_names_the_entries_left_out(tmp_path):
    claims = [claim(name, count * 2.5, items=item_scores(count)) for name, count in SOLVED.items()]
    other = [claim("totals only", 80.0), claim("A", 9.0, dataset="Other"), claim("B", 8.0, "Other")]
    store(tmp_path, {"runs": claims + other})
    report = run(tmp_path, "example bench", resamples=25_000)
    columns = ["method", "mean", "mean_low", "mean_high", "rank_low", "rank_high", "p_beats_next"]
    shown = query(tmp_path, f"SELECT {', '.join(columns)} FROM stability ORDER BY position")
    assert [tuple(row[name] for name in columns) for row in report.rows] == shown
    assert report.rows[0]["mean"] == 75
    assert "totals only" in report.notes[-1]
    with pytest.raises(SotaError, match="no per-item scores"):
        run(tmp_path, "other")


def test_real_per_item_files_are_read_whole(corpus, tmp_path):
    reports = [run(tmp_path, path) for path in sorted((corpus / "feeds" / "per-item").iterdir())]
    shapes = [(len(report.rows), report.rows[0]["items"]) for report in reports]
    assert shapes == [(49, 164), (10, 1418), (4, 500)]
    assert reports[1].rows[0]["method"].startswith("Human")


def test_a_board_that_a_correction_has_not_reached_yet_says_so(tmp_path, caplog):
    claims = [claim(name, count * 2.5, items=item_scores(count)) for name, count in SOLVED.items()]
    store(tmp_path, {"runs": claims})
    (tmp_path / "sota.toml").write_text(
        '[[corrections]]\ndataset = "Example Bench"\ndirection = "lower"\nreason = "Errors."'
    )
    Tracker(tmp_path).stability("example bench", resamples=100)
    assert "out of date" in caplog.text


def test_a_board_is_fresh_by_the_clock_of_its_tracker(tmp_path, caplog):
    night = datetime(2020, 1, 1)
    claims = [claim(name, count * 2.5, items=item_scores(count)) for name, count in SOLVED.items()]
    store(tmp_path, {"runs": claims}, at=night)
    Tracker(tmp_path, clock=lambda: night).stability("example bench", resamples=100)
    assert "out of date" not in caplog.text
    Tracker(tmp_path).stability("example bench", resamples=100)
    assert "out of date" in caplog.text
