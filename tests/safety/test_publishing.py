"""What a site shows of private, removed and purged sources, in one shared workspace."""

import shutil
from types import SimpleNamespace

import duckdb
import pytest
from support.nightly import NightlyTracker
from support.scores import format_csv
from support.server import Server

from sota_tracker import Tracker
from sota_tracker.bundled import get_bundled_directory

BASE_URL = "https://boards.example/"
PRIVATE_SOURCES = ("edited", "embargoed", "gated", "lab-notes", "moved", "partner-lab")
REMOVED_SOURCES = ("lab-notes", "partner-lab")
# Results, source names, and the alias, fact and board label that public results gain from them.
REMOVED_TEXTS = (
    *("skunkworks", "nightjar", "98.25", "71.75", "lab-notes", "partner-lab"),
    *("stealthco", "moonshot bench", "backroom labs"),
)
SHARED_SCORES = {"Pine": 71.31, "Quince": 68.47, "Rowan": 57.23}
NEW_BEST = "Cedar leads with 80.5 (the best was 70.5, by Alder)"


def write_team_file(tracker, score):
    rows = [("MMLU", "Skunkworks", score), ("MMLU", "stealthco/Alder", 70.5)]
    rows += [("Moonshot Bench", *row) for row in SHARED_SCORES.items()]
    (tracker.root / "team.csv").write_text(
        "dataset,method,value,metric,organisation\n"
        + "".join("{},{},{},Accuracy,Backroom Labs\n".format(*row) for row in rows)
    )


def find_texts(content, texts):
    content = content.lower()
    return [text for text in texts if text in content]


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory, server):
    """A workspace after two nights, whose sources are private in each possible way."""
    tracker = NightlyTracker(tmp_path_factory.mktemp("publishing"))
    starter = get_bundled_directory("data") / "starter"
    for name, suffix in (("wikitext-103.csv", ""), ("hallusegbench.csv", "\n")):
        (tracker.root / name).write_bytes((starter / name).read_bytes() + suffix.encode())
    (tracker.root / "ours.csv").write_text(format_csv("PIQA", Hawthorn=60.5))
    (tracker.root / "moved.csv").write_text(format_csv("PIQA", Wren=61.5))
    server.pages = {
        "/public.csv": format_csv(Alder=70.5, Birch=60.5),
        "/unlabelled.md": "| Model | Accuracy |\n|---|---|\n"
        + "".join(f"| {name} | {score} |\n" for name, score in SHARED_SCORES.items()),
        "/shared.csv": format_csv(Nightjar=71.75),
        "/embargoed.csv": format_csv("PIQA", Plover=62.5),
    }
    write_team_file(tracker, 97.25)
    with Server() as gated, pytest.MonkeyPatch.context() as environment:
        gated.pages["/board.csv"] = format_csv("PIQA", Osprey=63.5)
        environment.setenv("BOARD_TOKEN", "token-0123456789")
        tracker.append_settings(f"""
            [sources]
            public.location = "{server.url("/public.csv")}"
            unlabelled.location = "{server.url("/unlabelled.md")}"
            ours = {{ location = "ours.csv", publish = true }}
            starter.location = "wikitext-103.csv"
            edited.location = "hallusegbench.csv"
            lab-notes.location = "team.csv"
            partner-lab.location = "{server.url("/shared.csv?rlkey=abc")}"
            moved.location = "moved.csv"
            embargoed = {{ location = "{server.url("/embargoed.csv")}", publish = false }}
            gated.location = "{gated.url("/board.csv")}"
            [crawl.hosts."{gated.host}"]
            token_variables = ["BOARD_TOKEN"]""")
        assert tracker.refresh().ok
        server.pages["/public.csv"] = format_csv(Alder=70.5, Birch=60.5, Cedar=80.5)
        write_team_file(tracker, 98.25)
        settings = tracker.workspace.settings_file
        settings.write_text(settings.read_text().replace("moved.csv", server.url("/unlabelled.md")))
        tracker.refresh()
    return tracker


@pytest.fixture(scope="module")
def published(refreshed):
    """The preview, and the published site that then replaces it."""
    site = refreshed.root / "site"
    preview = SimpleNamespace(
        report=refreshed.render(),
        text=refreshed.read_site(),
        index=(site / "llms.txt").read_text(),
        html_pages=[page.read_text() for page in site.rglob("*.html")],
    )
    report = refreshed.render(base_url=BASE_URL)
    feed = (site / "changes.atom").read_text()
    return SimpleNamespace(preview=preview, report=report, text=refreshed.read_site(), feed=feed)


def test_preview_shows_and_marks_private_sources(published):
    preview = published.preview
    assert (preview.report.private, preview.report.left_out) == (PRIVATE_SOURCES, ())
    assert "Skunkworks" in preview.index and "(private)" in preview.text
    assert find_texts(preview.text, REMOVED_TEXTS) == list(REMOVED_TEXTS)
    assert all('content="noindex"' in page for page in preview.html_pages)


def test_published_site_is_computed_without_private_sources(published, refreshed):
    assert (published.report.private, published.report.left_out) == ((), PRIVATE_SOURCES)
    assert not find_texts(published.text, (*REMOVED_TEXTS, "wren", "plover", "osprey", "noindex"))
    assert "Hawthorn" in published.text and NEW_BEST in published.feed
    assert "Skunkworks" in refreshed.get_column("SELECT method FROM leaders")


def test_published_site_is_not_ranked_again_after_a_quiet_night(published, refreshed, monkeypatch):
    refreshed.refresh("public")
    monkeypatch.setattr("sota_tracker.store.site_database.erase_sources", pytest.fail)
    refreshed.render(base_url=BASE_URL)
    assert f"{refreshed.today:%Y-%m-%d}" in (refreshed.root / "site" / "index.md").read_text()


def test_past_site_leaves_out_private_sources(refreshed):
    report = refreshed.render(refreshed.root / "past", "md", BASE_URL, as_of=refreshed.today)
    assert report.left_out == PRIVATE_SOURCES
    site = refreshed.read_site("past")
    assert "Hawthorn" in site and not find_texts(site, (*REMOVED_TEXTS, "plover", "osprey"))


def test_init_marks_the_starter_boards_as_publishable(tmp_path):
    (tracker := Tracker(tmp_path)).init()
    assert {source.publish for source in tracker.workspace.settings().sources.values()} == {True}


def test_removed_source_leaves_the_site_and_purged_one_leaves_the_file(refreshed, tracker):
    shutil.copytree(refreshed.root, tracker.root, dirs_exist_ok=True)
    tracker.today = refreshed.today
    with duckdb.connect(tracker.workspace.database) as own:
        own.execute("""
            CREATE SCHEMA mine; CREATE TABLE mine.notes (id INT PRIMARY KEY, note TEXT);
            INSERT INTO mine.notes VALUES (1, 'check'); CREATE MACRO twice(x) AS 2 * x;
            CREATE VIEW best AS SELECT method, twice(id) AS id, note FROM leaders, mine.notes
            WHERE dataset = 'MMLU'""")
    tracker.remove(*REMOVED_SOURCES)
    tracker.render()
    site = tracker.read_site()
    assert not find_texts(site, REMOVED_TEXTS) and NEW_BEST in site
    assert tracker.changes(source="lab-notes")

    tracker.remove(*REMOVED_SOURCES, purge=True)
    content = b"".join(path.read_bytes() for path in tracker.root.glob("*.duckdb"))
    assert not find_texts(content.decode("latin-1"), REMOVED_TEXTS)
    assert tracker.query("FROM best") == [{"method": "Cedar", "id": 2, "note": "check"}]
    assert tracker.get_column("SELECT old_name FROM changes WHERE kind = 'new_best'") == ["Alder"]
    assert tracker.get_column("SELECT comment FROM duckdb_views() WHERE view_name = 'leaders'")[0]
    assert tracker.gc().snapshots == 3
