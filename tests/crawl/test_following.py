import json
import os

import pytest
from support.crawling import board, crawl, feed, index, outcomes, results
from support.server import Reply, redirect

from sota_tracker.crawl import source_crawl


def paged(body, following):
    return Reply(body, headers={"Link": f'<{following}>; rel="next"'})


def page_number(seen):
    return int(seen.path.partition("=")[2] or 1)


def test_nested_indexes_are_followed_once_and_only_on_their_own_site(tracker, server, other_server):
    server.pages = {
        "/llms.txt": index("a.csv", "more/llms.txt", "map.xml", other_server.url("/x.csv")),
        "/more/llms.txt": index("../a.csv", "b.csv", "/llms.txt", "file:///no/such/board.csv"),
        "/map.xml": f"<urlset><url><loc>{server.url('/c.csv')}</loc></url></urlset>",
        **{path: board(path[-5]) for path in ("/a.csv", "/more/b.csv", "/c.csv")},
    }
    tracker.add(server.url("/llms.txt"))
    done = crawl(tracker)
    assert sorted(server.paths()) == sorted(server.pages)
    assert (results(done), done.complete, other_server.requests) == (6, True, [])
    assert done.visits[0].staged.reading.skips == {"link to another site": 1}


def test_hosts_opens_another_site_to_a_source(tracker, server, other_server):
    server.pages["/llms.txt"] = index(other_server.url("/x.csv"))
    other_server.pages["/x.csv"] = board()
    tracker.add(server.url("/llms.txt"), hosts=[other_server.host])
    assert results(crawl(tracker)) == 2


def test_an_index_that_moved_to_another_site_is_followed_there(tracker, server, other_server):
    server.pages["/llms.txt"] = redirect(other_server.url("/llms.txt"), 301)
    other_server.pages = {"/llms.txt": index("x.csv"), "/x.csv": board()}
    tracker.add(server.url("/llms.txt"))
    assert results(crawl(tracker)) == 2


def test_a_bad_page_does_not_stop_the_others(tracker, server):
    server.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/llms.txt": index("ok.csv", "missing", "broken", "private.csv", "paper"),
        "/ok.csv": board(),
        "/broken": Reply(status=500),
        "/paper": b"%PDF-1.7",
    }
    tracker.add(server.url("/llms.txt"))
    done = crawl(tracker)
    assert outcomes(done) == {
        "llms.txt": "read",
        "ok.csv": "read",
        "missing": "gone",
        "broken": "failed",
        "private.csv": "skipped",
        "paper": "read",
    }
    assert results(done) == 2


def test_link_headers_page_a_board_and_its_pages_name_the_first(tracker, server):
    server.pages["/b.csv"] = paged(board(scores=[1.1]), "?cursor=a%3D")
    server.pages["/b.csv?cursor=a%3D"] = paged(board(scores=[2.2]), "/last.csv")
    server.pages["/last.csv"] = paged(board(scores=[3.3]), "/b.csv")
    tracker.add(server.url("/b.csv"))
    done = crawl(tracker)
    assert results(done) == len(server.paths()) == 3
    assert {visit.first_page for visit in done.visits} == {server.url("/b.csv")}


def test_a_board_whose_next_page_lands_on_the_site_s_index_stays_one_board(tracker, server):
    server.pages = {
        "/b.csv": paged(board(), "/b2.csv"),
        "/b2.csv": redirect("/llms.txt"),
        "/llms.txt": index("other.csv"),
    }
    tracker.add(server.url("/b.csv"))
    crawl(tracker)
    assert "/other.csv" not in server.paths()


@pytest.mark.parametrize(
    ("body", "requests"),
    [
        (lambda number: board(), 2),
        (lambda number: board() + "\n" * number, 2),
        (lambda number: board() if number == 1 else "\n" * number, 11),
    ],
    ids=["same bytes", "same rows", "empty pages"],
)
def test_endless_paging_ends_when_pages_bring_nothing_new(tracker, server, body, requests):
    server.pages["/b.csv"] = lambda s: paged(body(page_number(s)), f"?p={page_number(s) + 1}")
    tracker.add(server.url("/b.csv"))
    assert results(crawl(tracker)) == 2
    assert len(server.paths()) == requests


def test_endless_paging_of_new_rows_fails_at_the_depth_limit(tracker, server, monkeypatch):
    monkeypatch.setattr(source_crawl, "MAX_DEPTH", 4)
    server.pages["/b.csv"] = lambda s: paged(
        board(scores=[page_number(s) + 0.5]), f"?p={page_number(s) + 1}"
    )
    tracker.add(server.url("/b.csv"))
    done = crawl(tracker)
    assert (results(done), done.complete) == (5, False)
    assert "endless" in done.visits[-1].problem


def test_a_spent_quota_leaves_the_rest_of_a_budgeted_crawl_for_the_next_run(tracker, server):
    spent = {"RateLimit": '"api";r=0;t=3000'}
    server.pages = {f"/{name}.csv": board(name) for name in "abc"}
    server.pages["/llms.txt"] = Reply(index("a.csv", "b.csv", "c.csv"), headers=spent)
    tracker.add(server.url("/llms.txt"), page_budget=100)
    first = crawl(tracker)
    assert (server.paths(), first.complete) == (["/llms.txt"], False)
    second = crawl(tracker, first.resume_state)
    assert (results(second), second.complete) == (6, True)


def test_a_feed_is_followed_to_other_sites_but_no_further(tracker, server, other_server):
    server.pages["/feed"] = feed(other_server.url("/abs/2601.00001v1"), other_server.url("/list"))
    other_server.pages = {"/html/2601.00001v1": board(), "/list": index("/x.csv")}
    tracker.add(server.url("/feed"))
    assert results(crawl(tracker)) == 2
    assert sorted(other_server.paths()) == ["/html/2601.00001v1", "/list"]


def test_a_budgeted_feed_is_read_every_run_and_loses_no_paper(tracker, server):
    server.pages = {f"/{name}": board(name) for name in "abcd"}
    server.pages["/feed"] = [feed("/a", "/b", "/c"), feed("/d")]
    tracker.add(server.url("/feed"), page_budget=3)
    assert crawl(tracker, crawl(tracker).resume_state).resume_state is None
    assert sorted(server.paths()) == ["/a", "/b", "/c", "/d", "/feed", "/feed"]


def test_a_github_mirror_gets_the_token_and_serves_files_raw(tracker, server, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", server.url("/api"))
    monkeypatch.setenv("GITHUB_TOKEN", "gh_0123456789")
    trees, blob = "/api/repos/o/r/git/trees", {"path": "a.csv", "type": "blob"}
    server.pages = {
        f"{trees}/main?recursive=1": json.dumps({"tree": [], "truncated": True}),
        f"{trees}/main": json.dumps({"tree": [{"path": "runs", "type": "tree", "sha": "1f"}]}),
        f"{trees}/1f?recursive=1": json.dumps({"tree": [blob], "truncated": False}),
        "/api/repos/o/r/contents/runs/a.csv?ref=main": board(),
    }
    tracker.add(server.url(f"{trees}/main?recursive=1"))
    assert results(crawl(tracker)) == 2
    sent = server.requests[-1].headers
    assert sent["Authorization"] == "Bearer gh_0123456789"
    assert sent["Accept"] == "application/vnd.github.raw+json"


def test_a_folder_brings_its_readable_files_under_names_that_survive_a_move(tracker, tmp_path):
    names = ["a.csv", "sub/b c.CSV", ".git/x.csv", "~$a.csv", "notes.py", ".eval_results/e.csv"]
    for name in [*names, os.fsdecode(b"caf\xe9.csv")]:
        (tmp_path / "runs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "runs" / name).write_text(board())
    tracker.add(tmp_path / "runs")
    done = crawl(tracker)
    kept = [".eval_results/e.csv", "a.csv", "caf\\xe9.csv", "sub/b c.CSV"]
    assert ([visit.document for visit in done.visits], results(done)) == (kept, 8)


def test_a_saved_index_stays_in_its_folder_and_off_the_network(tracker, tmp_path, server):
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved/llms.txt").write_text(index("a.csv", "../outside.csv", server.url("/b.csv")))
    for name in ("saved/a.csv", "saved/unlisted.csv", "outside.csv"):
        (tmp_path / name).write_text(board())
    tracker.add(tmp_path / "saved")
    assert list(outcomes(crawl(tracker))) == ["llms.txt", "a.csv"]
    assert server.requests == []
