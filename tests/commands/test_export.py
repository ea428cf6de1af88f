import csv
import json

import duckdb
import pytest
from support.commands import EARLIER

from sota_tracker import SotaError, Tracker
from sota_tracker.records import Document
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.store import exports


def read_back(path):
    if path.suffix == ".parquet":
        found = duckdb.execute("FROM read_parquet(?)", [str(path)])
        names = [column[0] for column in found.description]
        return [dict(zip(names, row, strict=True)) for row in found.fetchall()]
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream) if path.suffix == ".csv" else map(json.loads, stream))


@pytest.mark.parametrize("name", ["it's.parquet", "all.csv", "new/all.jsonl"])
def test_every_result_is_exported_with_its_credit_and_licence(tracker, tmp_path, name):
    count = tracker.export(tmp_path / name)
    rows = read_back(tmp_path / name)
    stored = tracker.query("FROM results")
    assert count == len(rows) == len(stored)
    assert {row["result_id"]: float(row["value"]) for row in rows} == {
        row["result_id"]: row["value"] for row in stored
    }
    credits = {(row["source_credit"], row["source_licence"] or None) for row in rows}
    assert credits == {("The Lab", "CC-BY-4.0"), ("mirror", None), ("rough", None)}


def test_csv_on_stdout_keeps_formulas_as_text_and_negative_numbers_as_numbers(command):
    rows = list(csv.DictReader(command("export").stdout.splitlines(keepends=True)))
    [formula] = [row for row in rows if row["value"] == "89.0"]
    assert formula["method"] == formula["paper_title"] == "'=1+2"
    assert {"value": "-3.5", "value_text": "-3.5"}.items() <= min(
        rows, key=lambda r: r["value"]
    ).items()


def test_json_lines_have_objects_for_json_columns(command):
    rows = list(map(json.loads, command("export", "--format", "jsonl").stdout.splitlines()))
    [row] = [row for row in rows if row["value"] == 83.1]
    assert (row["config"], row["first_seen"]) == ({"shots": "5"}, EARLIER.isoformat())


def test_papers_with_code_json_is_read_back_by_our_own_scraper(tracker, tmp_path):
    path = tmp_path / "tables.json"
    tracker.export(path)
    claims = scrape(Document(url=path.as_uri(), content=path.read_bytes())).claims
    read = [(c.measure.split or "", c.measure.metric, c.value) for c in claims]
    stored = tracker.query(
        "SELECT coalesce(split, ''), metric, score FROM results "
        "WHERE is_primary AND method != 'Human'"
    )
    assert sorted(read) == sorted(tuple(row.values()) for row in stored)
    [quiz] = [
        d for t in json.loads(path.read_bytes()) for d in t["datasets"] if "Quiz" in d["dataset"]
    ]
    assert "The Lab (licence: CC-BY-4.0), mirror (licence: not stated)" in quiz["description"]
    assert quiz["sota"]["rows"][0]["metrics"] == {"Accuracy": "85.0", "F1": "80.25"}
    assert [row["model_name"] for row in quiz["sota"]["unranked_rows"]] == ["Human"]


def test_a_failed_export_leaves_the_old_file_and_no_litter(tracker, tmp_path, monkeypatch):
    def fill_disk(connection):
        yield "{}"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(exports, "iter_credited_json", fill_disk)
    path = tmp_path / "all.jsonl"
    path.write_text("yesterday")
    with pytest.raises(SotaError, match=r"all\.jsonl: No space"):
        tracker.export(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "yesterday"


@pytest.mark.parametrize(
    ("name", "format", "cause"),
    [
        ("sota.duckdb", "csv", "belongs to the workspace"),
        ("sota.toml", "csv", "belongs to the workspace"),
        ("all.txt", None, "Cannot tell a format"),
        (".", "csv", "not a regular file"),
    ],
)
def test_export_refuses_a_target_that_it_would_damage_or_guess_at(tracker, name, format, cause):
    with pytest.raises(SotaError, match=cause):
        tracker.export(tracker.workspace.root / name, format)


@pytest.fixture
def saved(tmp_path):
    """A folder with a saved copy of a catalog source, beside results of the user's own."""
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "own.csv").write_text("Model,Accuracy\nMine,80.5\nYours,70.5\n")
    (tmp_path / "saved" / "alpaca.csv").write_text(
        ",win_rate,n_wins_base,n_draws\nKestrel,50.5,1,2\nHeron,40.5,3,4\n"
    )
    tracker = Tracker(tmp_path)
    tracker.init(empty=True)
    tracker.add(tmp_path / "saved", name="folder")
    return tracker


def test_each_file_of_a_folder_keeps_its_own_credit_and_licence(saved, tmp_path):
    saved.add(tmp_path / "saved" / "alpaca.csv", name="file")
    saved.add(tmp_path / "saved" / "alpaca.csv", name="granted", licence="By agreement")
    saved.refresh()
    saved.export(tmp_path / "all.jsonl")
    rows = read_back(tmp_path / "all.jsonl")
    assert {(row["source"], row["source_credit"], row["source_licence"]) for row in rows} == {
        ("folder", "folder", None),
        ("folder", "AlpacaEval", "CC-BY-NC-4.0"),
        ("file", "AlpacaEval", "CC-BY-NC-4.0"),
        ("granted", "AlpacaEval", "By agreement"),
    }
    assert saved.query("SELECT title, licence FROM sources ORDER BY source") == [
        {"title": "AlpacaEval", "licence": "CC-BY-NC-4.0"},
        {"title": None, "licence": "differs by file (CC-BY-NC-4.0; not stated)"},
        {"title": "AlpacaEval", "licence": "By agreement"},
    ]


def test_export_never_replaces_a_file_that_a_source_reads(saved, tmp_path):
    saved.refresh()
    (tmp_path / "unread.csv").write_text("Model,Accuracy\nNew,60.5\n")
    saved.add(tmp_path / "unread.csv")
    for name in ("saved/own.csv", "unread.csv"):
        with pytest.raises(SotaError, match="is read by a source"):
            saved.export(tmp_path / name)
        assert (tmp_path / name).read_text().startswith("Model,Accuracy")
