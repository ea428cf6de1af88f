import hashlib
import json
import re
from pathlib import Path

import pytest
from support.saved import read_saved

from sota_tracker.crawl.extract import extract
from sota_tracker.errors import SotaError, UnreadableError
from sota_tracker.records import Claim, Entrant, Measure, Reading
from sota_tracker.scrapers import dispatch

CSV = "Model,WER,Epochs\nKestrel,4.25,10\nHeron,5.5,20\n"


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "runs.csv").write_text(CSV)
    return path


def test_extract_prints_records_named_as_in_results_with_no_workspace(sota, table):
    done = sota("extract", table, "--dataset", "Owl", "--column", "Epochs=config")
    record = json.loads(done.stdout.splitlines()[0])
    assert (
        record.items()
        >= {
            "dataset": "Owl",
            "metric": "WER",
            "method": "Kestrel",
            "value": 4.25,
            "value_text": "4.25",
            "direction": "lower",
            "direction_basis": "metric",
            "source_direction": "unknown",
            "confidence": "high",
            "config": {"Epochs": "10"},
            "source_url": table.as_uri(),
            "locator": "table 1, row 2, column 2",
            "snapshot": hashlib.sha256(CSV.encode()).hexdigest(),
        }.items()
    )
    assert [path.name for path in table.parent.iterdir()] == ["runs.csv"]


def test_explain_shows_roles_and_a_page_without_results_exits_2(sota, tmp_path):
    (tmp_path / "a.md").write_text(
        "| Setting | Value |\n|---|---|\n| Batch size | 32 |\n| Epochs | 9 |\n"
    )
    done = sota("extract", "a.md", "--explain", status=2)
    assert "Skipped: " in done.stdout
    assert "No results in a.md" in done.stderr


def test_folder_is_read_past_a_file_that_is_unreadable(table):
    (table.parent / "broken.json").write_text("{")
    records = []
    with pytest.raises(UnreadableError, match=r"broken\.json"):
        records.extend(extract(table.parent))
    assert {record["method"] for record in records} == {"Kestrel", "Heron"}


def test_filter_keeps_only_the_named_models(table):
    assert {r["method"] for r in extract(table, filter={"model": ["kes"]})} == {"Kestrel"}
    with pytest.raises(UnreadableError, match="filter left out every result"):
        list(extract(table, filter={"dataset": ["none such"]}))


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({"columns": {"WER": "scor"}}, "columns.WER"),
        ({"scraper": "nope"}, 'no scraper called "nope"'),
    ],
)
def test_misspelt_pin_is_named(table, pins, message):
    with pytest.raises(SotaError, match=message):
        list(extract(table, **pins))


def test_scraper_from_the_docs_runs_once_registered(sota, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/extending.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    group, name, target = re.search(r'points\."(.+)"]\n(\S+) = "(.+)"', blocks["toml"]).groups()
    (installed := tmp_path / "owl_bench_scraper-1.0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: owl-bench-scraper\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")
    (tmp_path / "owl_bench.py").write_text(blocks["python"])
    (tmp_path / "owl.html").write_text(blocks["html"])
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    records = map(json.loads, sota("extract", "owl.html").stdout.splitlines())
    assert [(r["method"], r["value"]) for r in records] == [("Kestrel-2", 81.5), ("Heron", 79.0)]


def one_claim():
    measure = Measure(metric="Zeta", metric_text="Zeta", dataset="Owl")
    entrant = Entrant(method="Kestrel", method_text="Kestrel")
    return Claim(measure=measure, entrant=entrant, value=1.5, value_text="1.5", locator="card 1")


def failing_midway():
    yield one_claim()
    raise KeyError("score")


@pytest.mark.parametrize(
    "scraper", [lambda _: {}["score"], lambda _: Reading(claims=failing_midway())]
)
def test_bug_in_a_scraper_is_the_failure_of_one_document(scraper, monkeypatch):
    monkeypatch.setattr(dispatch, "load_installed_scrapers", lambda: {"owl": scraper})
    with pytest.raises(UnreadableError, match=r'a\.html: the "owl" scraper failed with KeyError'):
        read_saved("a.html", "<p>")


def test_pins_apply_to_the_claims_of_any_scraper(monkeypatch):
    monkeypatch.setattr(
        dispatch,
        "load_installed_scrapers",
        lambda: {"owl": lambda _: Reading(claims=[one_claim()])},
    )
    [claim] = read_saved("a", "x", split="dev", direction="lower", config={"shots": "5"}).claims
    assert (claim.measure.split, claim.config) == ("dev", {"shots": "5"})
    assert (claim.measure.direction, claim.measure.direction_stated_by) == ("lower", "user")
