import json

import pytest
from support.crawling import board

from sota_tracker import SotaError, Tracker
from sota_tracker.operations.settings_file import edit_settings
from sota_tracker.scrapers.catalog import load_catalog


def locations(tracker):
    return {name: source.location for name, source in tracker.workspace.settings().sources.items()}


def test_init_copies_the_starter_boards_and_never_overwrites_a_workspace(tmp_path):
    tracker = Tracker(tmp_path / "new" / "folder")
    tracker.init()
    assert tracker.workspace.database.is_file()
    assert locations(tracker)
    assert all((tracker.workspace.root / path).is_file() for path in locations(tracker).values())
    before = tracker.workspace.settings_file.read_bytes()
    with pytest.raises(SotaError, match="already a workspace"):
        tracker.init(empty=True)
    assert tracker.workspace.settings_file.read_bytes() == before


def test_add_fetches_nothing_and_makes_a_telling_name_for_each_address(tracker, server):
    first, second = server.url("/a/Board.csv"), server.url("/b/board.md")
    names = tracker.add(
        first,
        second,
        "https://www.boards.test/llms.txt",
        "https://github.com/lab/bench",
        "2608.25662",
        "arxiv:cs.CL",
    )
    assert names == ["board", "board-2", "boards-test", "bench", "2608-25662", "cs-cl"]
    assert locations(tracker)["2608-25662"] == "https://arxiv.org/html/2608.25662"
    assert server.requests == []


def test_local_paths_are_kept_so_that_cron_and_a_moved_workspace_find_them(
    tracker, tmp_path, monkeypatch
):
    for file in (tmp_path / "outside.csv", tracker.workspace.root / "inside.csv"):
        file.write_text(board())
    monkeypatch.chdir(tmp_path)
    tracker.add("outside.csv", "workspace/inside.csv")
    assert locations(tracker) == {"outside": str(tmp_path / "outside.csv"), "inside": "inside.csv"}


@pytest.mark.parametrize(
    "text",
    [
        '# mine\n[sources.a]  # why\nlocation = "https://a.test/"\n\n[crawl]\ndelay = 2  # slow',
        '\ufeff# mine\r\n[sources.a]  # why\r\nlocation = "https://a.test/"\r\n',
        '# mine\nsources = {a = {location = "https://a.test/"}}  # why\n',
        '# mine\nsources.a.location = "https://a.test/"  # why\nsite.title = "T"\n',
        '# mine\n[sources]\na.location = "https://a.test/"  # why\n',
        '# mine\n[sources.a]  # why\nlocation = "https://a.test/"\n[site]\n[sources.a.config]\nk="v"',
    ],
    ids=["tables", "windows", "inline", "dotted", "dotted in a table", "out of order"],
)
def test_add_keeps_the_comments_settings_and_permissions_of_sota_toml(tracker, text):
    file = tracker.workspace.settings_file
    file.write_bytes(text.encode())
    file.chmod(0o600)
    before = tracker.workspace.settings()
    tracker.add("https://b.test/", name='b "1.0"', filter={"task": ["ASR"]}, page_budget=5)
    after = tracker.workspace.settings()
    assert after.sources.pop('b "1.0"').filter.task == ["ASR"]
    assert after == before
    assert "# mine" in file.read_text() and "# why" in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600
    with edit_settings(tracker.workspace) as settings:
        settings.remove("a")
    assert list(locations(tracker)) == ['b "1.0"']


def test_removing_a_source_keeps_the_comment_above_the_next(tracker):
    following = '# why b\n[sources.b]\nlocation = "b"\n'
    tracker.workspace.settings_file.write_text(f'[sources.a]\nlocation = "a"\n\n{following}')
    with edit_settings(tracker.workspace) as settings:
        settings.remove("a")
    assert tracker.workspace.settings_file.read_text() == following


def test_adding_a_source_twice_tracks_it_once(tracker):
    assert tracker.add("https://a.test/b.csv") == tracker.add("https://a.test/b.csv") == ["b"]
    assert len(locations(tracker)) == 1


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        (["https://a.test/new", "no-such.csv"], {}, "no-such.csv is not a file"),
        (["ftp://a.test/b"], {}, "cannot be read"),
        (["https://"], {}, "no valid host"),
        ([" "], {}, "cannot be empty"),
        (["https://a.test/c"], {"name": "b"}, 'already a source called "b"'),
        (["https://a.test/b.csv"], {"dataset": "D"}, 'already tracked as "b"'),
        (["https://a.test/c", "https://a.test/d"], {"name": "x"}, "one source"),
        (["https://a.test/c"], {"page_budget": 0}, "page_budget"),
        (["https://a.test/c"], {"scraper": "htlm"}, 'no scraper called "htlm"'),
    ],
)
def test_a_bad_add_names_its_cause_and_changes_nothing(tracker, sources, options, message):
    tracker.add("https://a.test/b.csv")
    before = tracker.workspace.settings_file.read_bytes()
    with pytest.raises(SotaError, match=message):
        tracker.add(*sources, **options)
    assert tracker.workspace.settings_file.read_bytes() == before


def test_add_all_adds_the_catalog_once(tracker):
    wanted = [name for name, entry in load_catalog().items() if entry.in_all]
    assert tracker.add_all() == wanted
    assert tracker.add_all() == []


def test_the_commands_run_the_main_job_and_exit_by_its_outcome(sota, tmp_path, server):
    server.pages["/good.csv"] = board()
    assert "not a workspace" in sota("refresh", status=2).stderr
    (tmp_path / "sota.toml").touch()
    added = sota("add", server.url("/good.csv"), server.url("/lost.csv"), "--split", "test")
    assert added.stdout == "good\nlost\n"
    assert "404" in sota("refresh", status=1).stderr
    listed = json.loads(sota("sources", "--format", "json").stdout)
    assert [(row["name"], row["results"]) for row in listed] == [("good", 2), ("lost", 0)]
    quiet = sota("refresh", "good", "--quiet")
    assert quiet.stdout + quiet.stderr == ""
