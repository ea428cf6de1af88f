"""Secrets in URLs and absolute paths reach no page, export, message or database."""

import json
import shutil
import subprocess
import sys
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from support.crawling import index
from support.nightly import NightlyTracker
from support.scores import format_csv
from support.server import redirect

from sota_tracker.cli.agents.answers import answer_call
from sota_tracker.fetch.snapshots import Snapshots
from sota_tracker.redaction.fields import redact_paths
from sota_tracker.redaction.paths import shorten_paths
from sota_tracker.redaction.urls import UrlMasker, get_redirect_address, has_hidden_values, mask_url
from sota_tracker.scrapers.catalog import load_catalog

ID_QUERY = "SELECT result_id, first_seen FROM results ORDER BY ALL"


def read_output(tracker):
    tracker.export(exported := StringIO(), "jsonl")
    listings = (tracker.status(), tracker.changes(), tracker.query("FROM history"))
    return tracker.read_site() + exported.getvalue() + repr(listings[1:]) + repr(listings[0])


@pytest.mark.parametrize(
    "query",
    [
        *("rlkey=SECRET", "id=SECRET", "k=SECRET", "page=2&code=SECRET&dl=1", "SECRET"),
        *("page=1;pin=SECRET", "filter=a%3Ftoken%3DSECRET", "SECRETSECRETSECRET==", "#SECRET"),
    ],
)
def test_value_is_hidden_unless_its_name_is_harmless(query):
    assert "SECRET" not in mask_url(f"https://a.test/b?{query}")
    masker = UrlMasker([typed := f"https://a.test/b?{query}".partition("#")[0]])
    assert masker.restore_url(masker.mask_location(typed)) == typed


def test_catalog_locations_have_no_hidden_values():
    entries = load_catalog().values()
    locations = [url for entry in entries for url in (entry.location, *entry.more_locations)]
    assert list(filter(has_hidden_values, locations)) == []


def test_hidden_value_that_is_ordinary_text_is_replaced_only_in_links():
    masker = UrlMasker(["https://a.test/?k=5&set=LibriSpeech-clean"])
    text = "pass k=5 on LibriSpeech-clean, /b?k=50"
    assert masker.redact_text(text) == text
    link = masker.redact_text("https://a.test/b?k=5&page=2")
    assert "k=5" not in link and masker.restore_url(link) == "https://a.test/b?k=5&page=2"
    assert "k=5" not in masker.restore_url(link.replace("a.test", "other.test"))


def test_redirect_shows_only_the_values_of_the_link_that_led_to_it():
    address = get_redirect_address("http://a.test/?id=5", "https://a.test/?id=5&st=SECRET")
    assert address == "https://a.test/?id=5&st=REDACTED"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/ada/runs/sft/checkpoint-500", "sft/checkpoint-500 (path"),
        ("/home/ada/checkpoint-500/", "checkpoint-500 (path"),
        ("pretrained=/scratch/ada/llama-7b,dtype=auto", "pretrained=llama-7b (path"),
        ("C:\\Users\\Ada Byron\\tuned", "tuned (path"),
        ("~/ada/models/tuned,api_key=sk-0123456789abcdef", "tuned (path"),
        ("org/base + /mnt/ada/lora", "org/base + lora (path"),
        ("/root/ada/hub/models--org--base/snapshots/0a1b", "org/base"),
    ],
)
def test_absolute_path_keeps_only_its_last_names(text, expected):
    shortened = shorten_paths(text, is_local=False)
    assert shortened.startswith(expected) and "ada" not in shortened.lower()


@pytest.mark.parametrize(
    "text", ["org/model", "w/ aug w/o data/x", "ViT-B /16", "see https://a.test/home/b", "1/2/3"]
)
def test_text_that_is_no_path_is_unchanged(text):
    assert shorten_paths(text, is_local=True) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/srv/boards/runs/a.csv does not exist.", "runs/a.csv does not exist."),
        ("Could not read file:///home/ada/a.csv", "Could not read ~/a.csv"),
        ("file:///scratch/ada/a.csv", "file:a.csv (path"),
        ("https://a.test/home/ada/a.csv", "https://a.test/home/ada/a.csv"),
        ("/data/0/score", "/data/0/score"),
    ],
)
def test_path_of_a_local_source_is_abbreviated(text, expected, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    assert redact_paths([{"text": text}], Path("/srv/boards"))[0]["text"].startswith(expected)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, server):
    """A workspace of URLs with secrets and files with paths, rendered under `ulimit -v`."""
    tracker = NightlyTracker(tmp_path_factory.mktemp("redaction"))
    (runs := tracker.root / "runs").mkdir()
    for run in ("first", "second"):
        arguments = f"pretrained=/home/ada/{run}/tuned"
        content = {"results": {"mmlu": {"acc,none": 0.5}}, "config": {"model_args": arguments}}
        (runs / f"{run}.json").write_text(json.dumps(content))
    (runs / "page.md").write_text(
        "| Model | MMLU | Checkpoint | Paper |\n|---|---|---|---|\n"
        "| Oak | 70.5 | /home/ada/alder | [notes](notes.pdf) |\n| Pine | 60.5 | /data/ada/b | |"
    )
    server.pages = {
        "/a.csv?rlkey=SECRET1": format_csv(Alder=70.5),
        "/a.csv?rlkey=SECRET2": format_csv(Birch=60.5),
        "/a.csv?rlkey=SECRET3": format_csv(Cedar=50.5),
        "/llms.txt?pin=SECRET4": index("b.csv?pin=SECRET4", "c.csv?share_key=SECRET5"),
        "/b.csv?pin=SECRET4": redirect("/d.csv?st=SECRET6"),
        "/d.csv?st=SECRET6": format_csv(Elm=40.5),
        "/c.csv?share_key=SECRET5": format_csv(Fir=30.5),
        "/public/llms.txt": index("e.csv?id=17"),
        "/public/e.csv?id=17": format_csv(Gum=20.5),
    }
    paths = [path for path in server.pages if "a.csv" in path or "llms" in path] + ["/x?k=SECRET7"]
    first, second, *others = map(server.url, paths)
    tracker.add(first, more_locations=[second])
    tracker.add(*others)
    tracker.add(runs)
    report = tracker.refresh()
    limit = "ulimit -v 1000000; " if sys.platform == "linux" else ""
    command = ["sh", "-c", f'{limit}exec "$0" render', Path(sys.executable).with_name("sota")]
    render = subprocess.run(command, cwd=tracker.root, capture_output=True, text=True, timeout=300)
    return SimpleNamespace(tracker=tracker, report=report, render=render)


def test_render_works_within_1_gb_of_address_space(crawled):
    assert crawled.render.returncode == 0, crawled.render.stderr
    assert "Alder" in crawled.tracker.read_site()


def test_no_absolute_path_or_api_key_is_handed_on(crawled):
    tracker = crawled.tracker
    assert len(tracker.query("SELECT DISTINCT method_id FROM results WHERE source = 'runs'")) == 4
    tracker.export(exported := StringIO(), "csv")
    sql = "SELECT source_url, location FROM results JOIN sources USING (source)"
    answers = (
        *(tracker.show("mmlu"), tracker.models(), tracker.why("Oak mmlu")),
        answer_call(tracker, "sql", {"sql": sql, "as_of": None}),
    )
    output = tracker.read_site() + exported.getvalue() + repr(answers)
    assert "/ada/" not in output and str(tracker.root) not in output
    snapshots = Snapshots(tracker.workspace.snapshots)
    assert b"sk-0123" not in b"".join(map(snapshots.load, snapshots.all()))


def test_doctor_names_a_missing_file_relative_to_the_workspace(tracker):
    tracker.append_settings('sources.board.location = "runs/a.csv"')
    assert tracker.doctor()[0]["problems"][0].startswith("runs/a.csv does not exist")


def test_server_receives_the_values_that_nothing_stored_shows(crawled, server):
    tracker = crawled.tracker
    urls = tracker.get_column("SELECT DISTINCT source_url FROM results WHERE source != 'runs'")
    assert len(urls) == 6 and server.url("/public/e.csv?id=17") in urls
    assert "SECRET" not in read_output(tracker) + repr([crawled.report, tracker.sources()])

    ids = tracker.query(ID_QUERY)
    settings = tracker.workspace.settings_file
    settings.write_text(settings.read_text().replace("SECRET3", "ROTATED"))
    server.pages["/a.csv?rlkey=ROTATED"] = server.pages.pop("/a.csv?rlkey=SECRET3")
    assert [source.source for source in tracker.refresh().sources if not source.ok] == ["x"]
    assert (tracker.changes(), tracker.query(ID_QUERY)) == ([], ids)


def test_format_1_workspace_is_redacted_and_keeps_its_ids(tracker, server, monkeypatch):
    """The archive has two nights of an index that repeats its secret, and a local checkpoint."""
    archive = Path(__file__).with_name("format_1_secrets.tar.xz")
    shutil.unpack_archive(archive, tracker.root, filter="data")
    send = httpx.HTTPTransport.handle_request

    def send_to_server(transport, request):  # the stored URLs have a fixed port
        request.url = request.url.copy_with(port=int(server.host.partition(":")[2]))
        return send(transport, request)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", send_to_server)
    stored_ids = "SELECT result_id, first_seen FROM ids_before_upgrade ORDER BY ALL"
    assert tracker.refresh(offline=True).ok
    server.pages = {
        "/llms.txt?rlkey=SECRET1": index("a.csv?rlkey=SECRET1", "b.csv?share_key=SECRET2"),
        "/a.csv?rlkey=SECRET1": format_csv(Alder=71.5, Birch=60.5) + "\n",
        "/b.csv?share_key=SECRET2": format_csv(Cedar=50.5) + "\n",
    }
    report = tracker.refresh()
    assert (report.ok, report.changes) == (True, {})
    assert tracker.query(ID_QUERY) == tracker.query(stored_ids)
    assert tracker.get_column("SELECT count(*) FROM history") == [5]
    assert [change["kind"] for change in tracker.changes()] == ["new_best", "revised"]
    tracker.render()
    output = read_output(tracker)
    assert "SECRET" not in output and "/home/ada" not in output
    manifests = (tracker.workspace.snapshots / "sources").iterdir()
    for file in (tracker.workspace.database, *manifests):
        assert b"SECRET1" not in file.read_bytes()
