import pytest
from support.crawling import board, crawl, feed, index, results
from support.server import Reply
from support.stores import query

from sota_tracker import SotaError
from sota_tracker.fetch.snapshots import Snapshots
from sota_tracker.scrapers import dispatch

PAPER = """<html><body><h2>Results on LibriSpeech</h2><table><tr><th>Model<th>WER
<tr><td>NetA<td>{}<tr><td>NetB<td>2.5</table></body></html>"""


def rows(tracker, columns="dataset, method, value"):
    return query(tracker.workspace.root, f"SELECT {columns} FROM results ORDER BY ALL")


@pytest.fixture
def parsed(monkeypatch):
    """The names of the documents that get scraped."""
    names, scrape = [], dispatch.scrape

    def counting(document):
        names.append(document.path.name)
        return scrape(document)

    monkeypatch.setattr("sota_tracker.crawl.parse_job.scrape", counting)
    return names


@pytest.fixture
def site(tracker, server):
    server.pages = {
        "/llms.txt": index("a.csv", "b.csv"),
        "/a.csv": board(),
        "/b.csv": board("Beta"),
    }
    tracker.add(server.url("/llms.txt"), name="site")
    return server


def test_only_a_changed_page_or_pin_is_parsed_again(tracker, site, other_server, parsed):
    site.etags = True
    other_server.pages["/plain.csv"] = board("Plain")
    tracker.add(other_server.url("/plain.csv"))
    other_server.pages["/pinned.csv"] = [Reply(board("Pin"), headers={"ETag": '"1"'}), board("Pin")]
    tracker.add(other_server.url("/pinned.csv"))
    tracker.refresh()
    parsed.clear()
    site.pages["/b.csv"] = board("Beta", [1.25, 2.5])
    with tracker.workspace.settings_file.open("a") as settings:
        settings.write('config = {decoder = "greedy"}\n')
    snapshots = Snapshots(tracker.workspace.snapshots)
    snapshots.path(snapshots.save(board("Pin").encode())).write_bytes(b"damaged")
    assert tracker.refresh().ok
    assert sorted(parsed) == ["b.csv", "pinned.csv"]
    found = rows(tracker, "dataset, value, config->>'decoder'")
    assert {("Beta", 1.25, None), ("Pin", 1.5, "greedy")} <= set(found)
    assert [seen.status for seen in site.requests].count(304) == 2
    # A 304 could not have mended the damaged snapshot.
    assert not any("If-None-Match" in seen.headers for seen in other_server.requests)
    assert all(map(snapshots.is_intact, snapshots.all()))


def test_an_error_page_served_as_200_is_held_and_offline_rebuilds_what_was_accepted(tracker, site):
    tracker.refresh()
    columns = "result_id, dataset, method, value, source_url, snapshot"
    before = rows(tracker, columns)
    site.pages["/a.csv"] = "<html><h1>Something went wrong</h1></html>"
    [report] = tracker.refresh().sources
    assert [problem.state for problem in report.problems] == ["held"]
    assert rows(tracker, columns) == before
    site.requests.clear()
    tracker.workspace.database.unlink()
    assert tracker.refresh(offline=True).ok
    assert (rows(tracker, columns), site.requests) == (before, [])


def test_accept_takes_what_was_held_and_offline_does_not_undo_it(tracker, site):
    tracker.refresh()
    del site.pages["/a.csv"]
    site.pages["/b.csv"] = board("Beta", [7.1, 8.2]).replace("Net", "Other")
    assert len(tracker.refresh().sources[0].problems) == 2
    site.requests.clear()
    assert tracker.accept("site").ok
    assert tracker.refresh(offline=True).ok
    assert rows(tracker, "dataset, method") == [("Beta", "OtherA"), ("Beta", "OtherB")]
    assert site.requests == []


def test_a_page_that_repeats_the_last_adds_no_copies_offline_either(tracker, server):
    server.pages["/b.csv"] = Reply(board(), headers={"Link": "<?p=2>; rel=next"})
    server.pages["/b.csv?p=2"] = board() + "\n"
    tracker.add(server.url("/b.csv"))
    assert tracker.refresh().sources[0].results == 2
    assert tracker.refresh(offline=True).sources[0].results == 2


def test_only_a_finished_pass_over_a_working_index_finds_a_dropped_page(tracker, site):
    tracker.refresh()
    with tracker.workspace.settings_file.open("a") as settings:
        settings.write("page_budget = 2\n")
    site.pages.update({"/llms.txt": index("b.csv", "c.csv"), "/c.csv": board("Gamma")})
    site.requests.clear()
    first = tracker.refresh()
    assert (first.ok, first.unfinished, site.paths()) == (True, ["site"], ["/llms.txt", "/b.csv"])
    second = tracker.refresh()
    assert (second.unfinished, site.paths()[2:]) == ([], ["/c.csv"])
    assert [problem.document for problem in second.sources[0].problems] == [site.url("/a.csv")]
    site.pages["/llms.txt"] = Reply(status=503)
    [third] = tracker.refresh().sources
    assert ([problem.state for problem in third.problems], third.results) == (["failed"], 6)


def test_papers_are_fetched_once_and_keep_their_results_after_leaving_the_feed(tracker, server):
    one, two = "/abs/2601.00001v1", "/abs/2601.00002v1"
    server.pages = {
        "/feed": feed(server.url(one), server.url(two), server.url("/abs/2601.00404")),
        "/html/2601.00001v1": PAPER.format(1.1),
        "/html/2601.00002v1": PAPER.format(1.2),
        "/html/2601.00002v2": PAPER.format(1.3),
    }
    tracker.add(server.url("/feed"))
    assert tracker.refresh().ok
    server.requests.clear()
    server.pages["/feed"] = feed(server.url(one), server.url(two.replace("v1", "v2")))
    assert tracker.refresh().ok
    assert server.paths() == ["/feed", "/html/2601.00002v2"]
    server.pages["/feed"] = feed()
    assert tracker.refresh().ok
    cited = rows(tracker, "value, paper_title, paper_url, result_date::TEXT")
    assert [row[0] for row in cited] == [1.1, 1.3, 2.5, 2.5]
    assert cited[0] == (1.1, "Paper at 0001v1", server.url(one), "2026-09-15")


def test_secrets_reach_the_server_and_nothing_that_we_write(tracker, server, monkeypatch, caplog):
    caplog.set_level("INFO")
    secrets = ["env-0123456789abc", "query-0123456789", "password-0123456789"]
    monkeypatch.setenv("HF_ENDPOINT", server.url())
    monkeypatch.setenv("HF_TOKEN", secrets[0])
    server.pages = {
        "/llms.txt": lambda seen: index(f"a.csv?{seen.path.partition('?')[2]}", "lost"),
        f"/a.csv?token={secrets[1]}": board(),
        "/echo.csv": lambda seen: board(seen.headers["Authorization"]),
    }
    tracker.add(f"http://me:{secrets[2]}@{server.host}/llms.txt?token={secrets[1]}")
    tracker.add(server.url("/echo.csv"))
    report = tracker.refresh()
    tracker.render()
    assert [source.results for source in report.sources] == [2, 2]
    root, snapshots = tracker.workspace.root, Snapshots(tracker.workspace.snapshots)
    tables = ("claims", "documents", "sources", "measures")
    written = [
        repr(
            [report, tracker.sources(), [query(root, f"FROM stored.{t}") for t in tables]]
        ).encode(),
        caplog.text.encode(),
        *map(snapshots.load, snapshots.all()),
        *(f.read_bytes() for f in root.rglob("*") if f.is_file() and f.name != "sota.toml"),
    ]
    assert not [secret for secret in secrets for text in written if secret.encode() in text]


def test_sources_that_are_wrong_missing_or_barren_fail_alone(tracker, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "todo.md").write_text("Nothing yet.")
    (tmp_path / "good.csv").write_text(board())
    tracker.workspace.settings_file.write_text(
        "[sources]\ngood.location = '../good.csv'\nlost.location = 'lost.csv'\n"
        "barren.location = '../notes'\ntypo.catalog = 'nonesuch'\nblank = {}\n"
    )
    report = tracker.refresh()
    assert [source.source for source in report.sources if source.ok] == ["good"]
    assert len(rows(tracker)) == 2
    [barren] = (row for row in tracker.status() if row["source"] == "barren")
    assert barren["state"] == "failed" and "no results in the documents" in barren["error"]
    (tmp_path / "notes" / "run.csv").write_text(board("Beta"))
    assert tracker.refresh("barren").ok
    assert [row["document"] for row in tracker.status("barren") if row["state"] == "failed"] == []
    with pytest.raises(SotaError, match='Did you mean "good"'):
        tracker.refresh("goood")


def test_remove_keeps_history_until_it_is_purged(tracker, tmp_path):
    for name in ("a", "b", "c"):
        (tmp_path / f"{name}.csv").write_text(board(name))
    tracker.add(tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "c.csv")
    tracker.refresh()
    tracker.remove("a")
    settings = tracker.workspace.settings_file
    settings.write_text(settings.read_text().partition("[sources.c]")[0])
    assert tracker.refresh().retired == ["c"]
    assert rows(tracker, "DISTINCT source") == [("b",)]
    tracker.remove("a", purge=True)
    remembered = query(tracker.workspace.root, "SELECT DISTINCT source FROM history ORDER BY 1")
    assert remembered == [("b",), ("c",)]


def test_our_own_site_is_read_once_over_http_and_from_its_folder(tracker, site, other_server):
    tracker.refresh()
    folder = tracker.render().folder
    files = (file for file in folder.rglob("*") if file.is_file())
    other_server.pages = {f"/{file.relative_to(folder)}": file.read_bytes() for file in files}
    absolute = tracker.render(folder.with_name("absolute"), base_url="https://boards.test/").folder
    for location in (other_server.url("/llms.txt"), folder, absolute):
        tracker.workspace.settings_file.write_text("")
        tracker.add(location)
        assert results(crawl(tracker)) == 4
    assert not [path for path in other_server.paths() if path.endswith(".html")]
