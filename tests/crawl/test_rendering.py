"""Pages drawn by JavaScript, in real Chromium against loopback servers."""

import json
import shutil

import pytest
from support.crawling import index
from support.server import Reply, Server, redirect

from sota_tracker.errors import FetchError, UnreadableError
from sota_tracker.fetch import browser, connection, ssrf

requires_chromium = pytest.mark.skipif(
    not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))),
    reason="Chromium is not on PATH",
)
DRAW = """
const rows = await (await fetch("/rows")).json();
root.innerHTML = "<h2>Alpha</h2><table><tr><th>Model<th>WER" +
    rows.map(([name, wer]) => `<tr><td>${name}<td>${wer}`).join("") + "</table>";
"""


def build_application(script=DRAW):
    page = f'<!doctype html><div id="root"></div><script type="module">{script}</script>'
    return Reply(page, headers={"Content-Type": "text/html"})


def build_rows(first_score=1.5):
    return json.dumps([["Kestrel-β", first_score], ["Heron", 2.5], ["Owl", 3.5]])


def get_scores(tracker):
    return {row["method"]: row["value"] for row in tracker.query("FROM results")}


@pytest.fixture(autouse=True)
def _short_settle_time(monkeypatch):
    monkeypatch.setattr(browser, "SETTLE_SECONDS", 0.2)
    monkeypatch.delenv("SOTA_BROWSER", raising=False)


@requires_chromium
def test_rendered_page_is_the_snapshot_and_replays_without_a_browser(tracker, server, monkeypatch):
    server.etags = True
    server.pages.update({"/": build_application(), "/rows": redirect("/rows.json")})
    server.pages["/rows.json"] = build_rows()
    tracker.add(server.url("/"))
    assert tracker.refresh().ok
    server.pages["/rows.json"] = build_rows(1.25)  # the plain page stays the same
    assert tracker.refresh().changes["revised"] == 1
    assert all(seen.headers["User-Agent"].startswith("sota-tracker/") for seen in server.requests)
    monkeypatch.setenv("SOTA_BROWSER", "/no/such/chromium")
    tracker.workspace.database.unlink()
    assert tracker.refresh(offline=True).ok
    assert get_scores(tracker) == {"Kestrel-β": 1.25, "Heron": 2.5, "Owl": 3.5}


@requires_chromium
def test_scripts_reach_no_private_address_disallowed_path_or_token(tracker, server, monkeypatch):
    for module in (ssrf, connection):  # the first server stands for a public site
        monkeypatch.setattr(module, "is_public", lambda address: address == "127.0.0.1")
    monkeypatch.setenv("HF_ENDPOINT", server.url())
    monkeypatch.setenv("HF_TOKEN", "hf_0123456789abcdef")
    with Server({"/secret": "secret"}, address="127.0.0.2") as private:
        probes = f"""
        const target = "{private.url("/secret")}";
        const socketClosed = url => new Promise(done => new WebSocket(url).onclose = done);
        const worker = code => new Promise(done => {{
            new Worker(URL.createObjectURL(new Blob([code]))).onmessage = done;
        }});
        document.body.append(Object.assign(document.createElement("iframe"), {{src: target}}));
        navigator.sendBeacon(target, "data");
        await Promise.allSettled([
            fetch(target), fetch("/to-private"), fetch("/disallowed"), import(target),
            fetch("/rows", {{method: "POST"}}),
            socketClosed("ws://{private.host}/"), socketClosed("ws://{server.host}/socket"),
            worker(`new WebSocket("ws://{private.host}/").onclose = () => postMessage(0)`),
        ]);"""
        server.pages.update({"/": build_application(probes + DRAW), "/rows": build_rows()})
        server.pages["/to-private"] = redirect(private.url("/secret"))
        server.pages["/robots.txt"] = "User-agent: *\nDisallow: /disallowed"
        assert len(list(tracker.extract(server.url("/")))) == 3
        assert private.connection_count == 0
    assert sorted(server.paths()) == ["/", "/rows", "/to-private"]
    authorized = {seen.path for seen in server.requests if "Authorization" in seen.headers}
    assert authorized == {"/robots.txt", "/"}


@requires_chromium
def test_failed_data_request_fails_the_page_instead_of_storing_part_of_it(tracker, server):
    script = DRAW + 'await fetch("/more");'
    server.pages.update({"/": build_application(script), "/rows": build_rows()})
    server.pages["/more"] = Reply(status=500)
    with pytest.raises(FetchError, match="/more answered 500"):
        list(tracker.extract(server.url("/")))


@requires_chromium
def test_endless_script_times_out(tracker, server):
    server.pages["/"] = build_application("while (true);")
    tracker.workspace.settings_file.write_text("[crawl]\ntimeout = 0.5\n")
    tracker.add(server.url("/"))
    [problem] = tracker.refresh().sources[0].problems
    assert "did not finish rendering in 3 s" in problem.message


def test_missing_extra_is_named(tracker, server, monkeypatch):
    monkeypatch.setattr(browser, "find_spec", lambda name: None)
    server.pages["/"] = build_application()
    with pytest.raises(UnreadableError, match=r"pip install 'sota-tracker\[browser\]'"):
        list(tracker.extract(server.url("/")))


def test_only_empty_applications_are_rendered_and_each_run_retries_them(
    tracker, server, monkeypatch
):
    attempts = []

    def refuse(settings):
        attempts.append(settings)
        raise browser.BrowserUnavailableError("Install Chromium.")

    monkeypatch.setattr(browser, "find_chromium", refuse)
    table = "<table><tr><th>Model<th>WER<tr><td>Kestrel<td>1.5<tr><td>Heron<td>2.5</table>"
    server.pages["/llms.txt"] = index("app.html", "table.html", "about.html")
    server.pages["/app.html"] = build_application()
    server.pages["/table.html"] = f"<script></script>{table}"
    server.pages["/about.html"] = f"<script></script><p>{'About this site. ' * 30}</p>"
    tracker.add(server.url("/llms.txt"))
    for run_count in (1, 2):
        assert tracker.refresh().ok
        assert len(attempts) == run_count
