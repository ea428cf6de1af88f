"""Sources that drift: unmet expectations, frozen sources and `sota doctor`."""

import json
from datetime import datetime, timedelta

import pytest
from support.crawling import board, index
from support.server import Reply

from sota_tracker import Tracker
from sota_tracker.crawl.expectations import describe_unmet_expectations
from sota_tracker.errors import SotaError
from sota_tracker.records.sources import Expectations

START = datetime(2026, 3, 1)
BOARDS = [("Alpha", "test", "WER"), ("Beta [v2]", "", "F1")]


def refresh_after(tracker, days):
    """Return a tracker whose clock is `days` after START, once it has refreshed."""
    later = Tracker(tracker.workspace.root, clock=lambda: START + timedelta(days=days))
    assert later.refresh().ok
    return later


def list_frozen_messages(tracker):
    return [row["message"] for row in tracker.query("FROM caveats WHERE kind = 'frozen'")]


@pytest.mark.parametrize(
    ("expect", "is_met"),
    [
        ({"boards": ["alpha", "Beta [v2]", "Al* / test", "* / * / F1"]}, True),
        ({"boards": ["Alp"]}, False),
        ({"boards": ["Alpha / test / F1"]}, False),
        ({"min_results": 4}, True),
        ({"min_results": 5}, False),
    ],
)
def test_expectations_are_matched(expect, is_met):
    assert (describe_unmet_expectations(Expectations(**expect), BOARDS, 4) is None) == is_met


def test_unmet_expectation_fails_the_first_crawl_and_every_run_until_it_is_met(tracker, server):
    server.pages["/a.csv"] = board("Alpha")
    tracker.add(server.url("/a.csv"), expect={"boards": ["Alpha", "Beta"], "min_results": 3})
    for _ in range(2):
        [problem] = tracker.refresh().sources[0].problems
        assert 'Expected results for "Beta"; datasets found: "Alpha".' in problem.message
        assert "at least 3 results; found 2" in problem.message
    assert tracker.status()[0]["state"] == "failed"
    server.pages["/a.csv"] += board("Beta").partition("\n")[2]
    assert tracker.refresh().ok
    assert tracker.status()[0]["state"] == "ok"


def test_source_is_frozen_after_its_update_interval_and_until_it_changes(tracker, server):
    server.pages["/a.csv"] = board("Alpha")
    tracker.add(server.url("/a.csv"), name="site", expect={"update_days": 30})
    refresh_after(tracker, 0)
    assert refresh_after(tracker, 30).status()[0]["state"] == "ok"
    later = refresh_after(tracker, 31)
    assert later.status()[0]["state"] == "frozen"
    [message] = list_frozen_messages(later)
    assert "has not changed since 2026-03-01" in message
    server.pages["/a.csv"] = board("Alpha", (1.25, 2.5))
    later = refresh_after(tracker, 32)
    assert (later.status()[0]["state"], list_frozen_messages(later)) == ("ok", [])


def test_source_declared_frozen_is_so_from_its_first_crawl_until_it_changes(tracker, server):
    server.pages["/a.csv"] = [board("Alpha"), board("Alpha", (1.25, 2.5))]
    tracker.add(server.url("/a.csv"), expect={"frozen_since": "2025-06-01"})
    [message] = list_frozen_messages(refresh_after(tracker, 0))
    assert "2025-06-01" in message
    assert list_frozen_messages(refresh_after(tracker, 1)) == []


def test_doctor_samples_an_index_estimates_its_crawl_and_stores_nothing(tracker, server):
    server.pages["/llms.txt"] = index(*(f"{number}.csv" for number in range(999)))
    server.pages.update({"/0.csv": board(), "/robots.txt": "User-agent: *\nCrawl-delay: 0.05"})
    tracker.add(server.url("/llms.txt"), page_budget=400, expect={"min_results": 1000})
    tracker.workspace.database.unlink()
    [row] = tracker.doctor()
    assert (row["status"], row["reachable"], row["robots"], row["shape"]) == (
        "ok", "yes", "allowed", "ok",
    )  # fmt: skip
    assert (row["estimated_documents"], row["first_crawl_runs"]) == (1000, 3)
    assert row["first_crawl_seconds"] == pytest.approx(50, abs=1)
    assert server.paths() == ["/llms.txt", "/0.csv"]
    assert [path.name for path in tracker.workspace.root.iterdir() if path.suffix != ".lock"] == [
        "sota.toml"
    ]


@pytest.mark.parametrize(
    ("pages", "column", "value"),
    [
        ({}, "reachable", "no"),
        ({"/a.csv": Reply(status=429, headers={"Retry-After": "9999"})}, "reachable", "throttled"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots", "disallowed"),
        ({"/a.csv": Reply(status=401)}, "credentials", "missing"),
        ({"/a.csv": "We have moved."}, "shape", "unexpected"),
        ({"/a.csv": board("Other")}, "shape", "unexpected"),
    ],
)
def test_doctor_names_the_check_that_failed(tracker, server, pages, column, value):
    server.pages.update(pages)
    tracker.add(server.url("/a.csv"), expect={"boards": ["Alpha"]})
    [row] = tracker.doctor()
    assert (row["status"], row[column], len(row["problems"])) == ("failed", value, 1)


def test_doctor_does_not_count_model_facts_towards_min_results(tracker, server):
    server.pages["/gpqa_diamond.csv"] = (
        "Model version,mean_score,Release date,Organization,Country,Training compute (FLOP)\n"
        "kestrel,0.5,2026-01-01,Lab,US,\nheron,0.6,2026-01-01,Lab,US,\n"
    )
    tracker.add(server.url("/gpqa_diamond.csv"), expect={"min_results": 3})
    [row] = tracker.doctor()
    assert row["sampled_results"] > 2
    assert row["problems"] == ["Expected at least 3 results; found 2."]


def test_doctor_warns_of_an_expired_token(tracker, server, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", server.url())
    monkeypatch.setenv("GH_TOKEN", "ghp_expired0123456789")
    server.pages["/a.csv"] = lambda seen: (
        Reply(status=404) if seen.headers["Authorization"] else board()
    )
    tracker.add(server.url("/a.csv"))
    [row] = tracker.doctor()
    assert (row["status"], row["credentials"], row["shape"]) == ("warning", "rejected", "ok")


def test_doctor_needs_a_workspace_or_a_known_name(tmp_path):
    with pytest.raises(SotaError, match="--catalog"):
        Tracker(tmp_path).doctor()
    with pytest.raises(SotaError, match='Did you mean "livebench"'):
        Tracker(tmp_path).doctor("livebnch")


def test_doctor_command_exits_1_if_a_source_fails(sota, server, tmp_path):
    (tmp_path / "local.csv").write_text(board())
    (tmp_path / "sota.toml").write_text(
        f'sources.local.location = "local.csv"\nsources.moved.location = "{server.url("/a.csv")}"\n'
    )
    done = sota("doctor", "--format", "json", status=1)
    local, moved = json.loads(done.stdout)
    assert (local["status"], local["credentials"], moved["status"]) == (
        "ok",
        "none needed",
        "failed",
    )
    assert "moved: " in done.stderr
