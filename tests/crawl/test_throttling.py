"""Throttled hosts, expired tokens and the time budget."""

import math

import pytest
from support.crawling import board, feed, index
from support.server import Reply

from sota_tracker.crawl.time_budget import parse_time_budget
from sota_tracker.errors import SotaError
from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.messages import GoneError, Request, ThrottledError
from sota_tracker.fetch.rate_limit import MAX_CONSECUTIVE_THROTTLES
from sota_tracker.records.sources import CrawlSettings

NAMES = [f"Set{letter}" for letter in "ABCDEFGHIJKL"]


def configure_host(tracker, server, rules):
    tracker.workspace.settings_file.write_text(f'[crawl.hosts."{server.host}"]\n{rules}\n')


def serve_index(server):
    server.pages["/llms.txt"] = index(*(f"{name}.csv" for name in NAMES))
    server.pages.update({f"/{name}.csv": board(name) for name in NAMES})


def list_datasets(tracker):
    return sorted({row["dataset"] for row in tracker.query("FROM results")})


def list_caveat_kinds(tracker):
    return {row["kind"] for row in tracker.query("FROM caveats")}


def test_bare_429_pauses_the_host_with_doubling_backoff(server):
    server.pages["/a"] = [Reply(status=429), Reply(status=429), "text"]
    client = HttpClient(CrawlSettings(hosts={server.host: {"backoff": 0.1}}))
    assert client.get_once(Request(url=server.url("/a"))).content == b"text"
    first, second, third = (seen.time for seen in server.requests[1:])
    assert second - first >= 0.1
    assert third - second >= 0.2


def test_throttling_host_gets_few_requests_and_the_next_run_fetches_the_rest(tracker, server):
    serve_index(server)
    server.pages.update({f"/{name}.csv": Reply(status=429) for name in NAMES[2:]})
    configure_host(tracker, server, "backoff = 0\ndelay = 0.001")
    tracker.add(server.url("/llms.txt"), name="site")
    report = tracker.refresh()
    assert (report.ok, report.unfinished) == (False, ["site"])
    assert sum(seen.status == 429 for seen in server.requests) == MAX_CONSECUTIVE_THROTTLES
    assert "429" in tracker.status()[0]["error"]
    assert list_datasets(tracker) == NAMES[:2]
    assert "incomplete" in list_caveat_kinds(tracker)
    serve_index(server)
    assert tracker.refresh().ok
    assert list_datasets(tracker) == NAMES
    assert "incomplete" not in list_caveat_kinds(tracker)
    assert tracker.status()[0]["state"] == "ok"


def test_one_page_that_is_always_throttled_does_not_stall_the_others(tracker, server):
    server.pages.update({"/llms.txt": index("a.csv", "b.csv"), "/a.csv": Reply(status=429)})
    server.pages["/b.csv"] = [board("Beta"), board("Beta", (1.25, 2.5))]
    configure_host(tracker, server, "backoff = 0\ndelay = 0.001")
    tracker.add(server.url("/llms.txt"))
    tracker.refresh()
    assert tracker.refresh().changes["revised"] == 1


@pytest.mark.parametrize(("status", "is_ok"), [(429, False), (406, False), (500, True)])
def test_refused_paper_is_fetched_after_its_feed_drops_it(tracker, server, status, is_ok):
    server.pages.update({"/feed.xml": [feed(server.url("/paper.csv")), feed()]})
    server.pages["/paper.csv"] = Reply(status=status)
    configure_host(tracker, server, "backoff = 0\nthrottle_on = [406]")
    tracker.add(server.url("/feed.xml"))
    assert tracker.refresh().ok == is_ok
    server.pages["/paper.csv"] = board("Paper")
    with tracker.workspace.settings_file.open("a") as settings:
        settings.write(
            'config = {decoder = "greedy"}\n'
        )  # as a new parser would, restarts the pass
    assert tracker.refresh().ok
    assert list_datasets(tracker) == ["Paper"]


def test_throttled_robots_file_defers_the_page(server):
    server.pages["/robots.txt"] = Reply(status=429)
    client = HttpClient(CrawlSettings(hosts={server.host: {"backoff": 0}}))
    with pytest.raises(ThrottledError):
        client.get_once(Request(url=server.url("/a")))


@pytest.mark.parametrize("status", [401, 404])
def test_expired_token_is_dropped_with_a_warning(server, monkeypatch, caplog, status):
    monkeypatch.setenv("GH_TOKEN", "ghp_expired0123456789")
    server.pages["/a"] = lambda seen: Reply(status=status) if seen.headers["Authorization"] else "a"
    client = HttpClient(CrawlSettings(hosts={server.host: {"token_variables": ["GH_TOKEN"]}}))
    for _ in range(2):
        assert client.get_once(Request(url=server.url("/a"))).content == b"a"
    assert server.paths() == ["/a"] * 3
    assert caplog.text.count("rejected the token in $GH_TOKEN") == 1


def test_missing_file_does_not_discredit_a_valid_token(server, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "ghp_valid0123456789")
    server.pages["/private"] = lambda seen: (
        "a" if seen.headers["Authorization"] else Reply(status=404)
    )
    client = HttpClient(CrawlSettings(hosts={server.host: {"token_variables": ["GH_TOKEN"]}}))
    with pytest.raises(GoneError):
        client.get_once(Request(url=server.url("/missing")))
    assert client.get_once(Request(url=server.url("/private"))).content == b"a"


def test_time_budget_stores_what_was_read_and_the_next_run_resumes(tracker, server):
    serve_index(server)
    server.pages["/SetB.csv"] = Reply(board("SetB"), headers={"RateLimit": '"api";r=0;t=100'})
    configure_host(tracker, server, "delay = 0.001")
    tracker.add(server.url("/llms.txt"), name="site")
    report = tracker.refresh(time_budget="90s")  # the pause would outlast it
    assert (report.ok, report.unfinished) == (True, ["site"])
    assert list_datasets(tracker) == NAMES[:2]
    assert tracker.status()[0]["state"] == "incomplete"
    assert all(row["disputed"] for row in tracker.query("FROM leaders"))
    assert tracker.refresh().unfinished == []
    assert list_datasets(tracker) == NAMES
    assert server.paths().count("/SetA.csv") == 1


@pytest.mark.parametrize(
    ("budget", "seconds"),
    [(None, math.inf), (2.5, 2.5), ("90", 90), ("45m", 2700), ("1h30m", 5400), (" 2 Hours ", 7200)],
)
def test_time_budget_is_parsed(budget, seconds):
    assert parse_time_budget(budget) == seconds


@pytest.mark.parametrize("budget", ["", "0", "-5m", "soon", "5 days", "1h30", "1:30", -1, math.nan])
def test_invalid_time_budget_is_refused(budget):
    with pytest.raises(SotaError, match="not a positive duration"):
        parse_time_budget(budget)
