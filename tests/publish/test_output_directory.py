import shutil
from pathlib import Path

import duckdb
import httpx
import pytest
from support.sites import find_page, read_files, serve_site
from support.stores import claim, store

from sota_tracker.errors import SotaError, StoreError
from sota_tracker.publish.site import build, render_pool, units
from sota_tracker.publish.site.output_directory import OutputDirectory
from sota_tracker.tracker import Tracker


@pytest.fixture
def copy(showcase, tmp_path):
    return shutil.copytree(showcase, tmp_path / "copy")


def write_files(root, files):
    directory = OutputDirectory(root)
    for path, text in files.items():
        if not directory.reuse_unit(path, text):
            directory.write_unit(path, text, [(path, text)])
    return directory.finish()


def test_render_with_nothing_new_reads_no_board(copy, monkeypatch):
    monkeypatch.delattr(build, "fetch_catalog")
    monkeypatch.delattr(build, "fetch_benchmarks")
    report = Tracker(copy).render()
    assert (report.written, report.removed) == (0, 0)


def test_updating_a_site_gives_the_bytes_of_a_fresh_one_and_spares_other_boards(copy, tmp_path):
    untouched = find_page(copy / "site", "sota/long.html")
    inode = untouched.stat().st_ino
    # New gains a page and Talk a metric, which changes the page of a board that did not change.
    beta = [
        claim("Old", "0.457", "Quiz"),
        claim("Small", "0.91", "Quiz"),
        claim("New", "0.95", "Quiz"),
    ]
    store(copy, {"beta": [*beta, claim("Old", 3, "Talk", "CER", task="Speech")]})
    find_page(copy / "site", "sota/odd.md").unlink()
    find_page(copy / "site", "sota/items.md").write_text("damaged")
    Tracker(copy).render()
    Tracker(copy).render(tmp_path / "fresh")
    assert read_files(copy / "site") == read_files(tmp_path / "fresh")
    assert untouched.stat().st_ino == inode


def test_other_processes_make_the_same_site_and_spare_the_users_files(
    showcase, site, tmp_path, monkeypatch
):
    monkeypatch.setattr(render_pool, "IN_PROCESS_COST", 0)
    monkeypatch.setattr("sota_tracker.processes.count_cores", lambda: 2)
    mine = tmp_path / find_page(site, "sota/talk.md").relative_to(site)
    mine.parent.mkdir()
    mine.write_text("mine")
    with pytest.raises(SotaError, match="was not written by"):
        Tracker(showcase).render(tmp_path)
    assert mine.read_text() == "mine"
    mine.unlink()
    Tracker(showcase).render(tmp_path)
    assert read_files(tmp_path) == read_files(site)


def test_site_is_the_same_when_read_in_many_batches(showcase, site, tmp_path, monkeypatch):
    monkeypatch.setattr(units, "BATCH_ROWS", 100)
    Tracker(showcase).render(tmp_path)
    assert read_files(tmp_path) == read_files(site)


def test_markdown_only_site_drops_our_html_and_keeps_the_users_files(copy):
    (copy / "site/sota/mine.html").write_text("mine")
    Tracker(copy).render(format="md")
    left = read_files(copy / "site")
    assert [path for path in left if not path.endswith((".md", ".txt", "manifest"))] == [
        "sota/mine.html"
    ]
    assert not any(b".html)" in content for content in left.values())


def test_removed_source_loses_its_pages_but_still_shows_as_of_earlier(copy, tmp_path):
    (copy / "sota.toml").write_text('[sources.alpha]\nlocation = "https://alpha.example/"')
    Tracker(copy).remove("alpha")
    assert Tracker(copy).render().removed > 0
    assert not list(copy.glob("site/sota/talk*"))
    Tracker(copy).render(tmp_path / "then", format="md", as_of="1d")
    assert "Credit: The Makers" in find_page(tmp_path / "then", "sota/talk.md").read_text()


def test_render_brings_an_older_releases_database_up_to_date_for_good(tmp_path):
    store(tmp_path, {"lab": [claim("A", 1)]})
    with duckdb.connect(tmp_path / "sota.duckdb") as connection:
        connection.execute("UPDATE derived.state SET layout = 'older'")
    Tracker(tmp_path).render(format="md")
    with duckdb.connect(tmp_path / "sota.duckdb", read_only=True) as connection:
        assert connection.execute("SELECT layout FROM derived.state").fetchall() != [("older",)]


def test_deleted_page_comes_back_when_nothing_else_changed(copy):
    find_page(copy / "site", "sota/odd.md").unlink()
    assert Tracker(copy).render().written == 1


def test_users_file_in_our_way_stops_the_render_before_anything_is_written(showcase, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SotaError, match=r"index\.html was not written by"):
        Tracker(showcase).render(tmp_path)
    assert read_files(tmp_path) == {"index.html": b"mine"}


def test_files_that_are_gone_are_removed_with_their_directory(tmp_path):
    write_files(tmp_path, {"a.md": "1", "index/1/llms.txt": "2"})
    assert write_files(tmp_path, {"a.md": "1"}).removed == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == [".sota-manifest", "a.md"]


def test_render_after_a_killed_one_repairs_and_removes_what_that_wrote(tmp_path):
    write_files(tmp_path, {"a.md": "old"})
    OutputDirectory(tmp_path).write_unit(
        "a.md", "new", [("a.md", "new"), ("b.md", "new"), ("c.md", "new")]
    )
    write_files(tmp_path, {"a.md": "old", "b.md": "b"})
    assert {file.name: file.read_text() for file in tmp_path.glob("*.md")} == {
        "a.md": "old",
        "b.md": "b",
    }


def test_full_disk_leaves_every_page_whole(copy, monkeypatch):
    def half_written(file, content):
        Path(file).write_text("half")
        raise OSError(28, "No space left on device")

    before = read_files(copy / "site")
    monkeypatch.setattr("sota_tracker.publish.site.output_directory._write_bytes", half_written)
    with pytest.raises(StoreError, match="No space left"):
        Tracker(copy).render(base_url="https://boards.example/")
    assert read_files(copy / "site").items() >= before.items()


def test_edited_manifest_cannot_remove_files_outside_the_site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "keep.md").write_text("mine")
    (tmp_path / "site/.sota-manifest").write_text('{"x": ["", {"../keep.md": 4}]}')
    write_files(tmp_path / "site", {"a.md": "1"})
    assert (tmp_path / "keep.md").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_url": "example.org"}, "base URL"),
        ({"format": "pdf"}, "no site format"),
        ({"out": "."}, "holds the workspace"),
        ({"out": "sota.toml"}, "is a file"),
    ],
)
def test_bad_option_is_named(showcase, monkeypatch, options, message):
    monkeypatch.chdir(showcase)
    with pytest.raises(SotaError, match=message):
        Tracker(showcase).render(**options)


def test_preview_serves_the_site_directory_and_nothing_else(copy):
    (copy / "site/link.toml").symlink_to(copy / "sota.toml")
    with serve_site(copy) as url, httpx.Client(base_url=url, trust_env=False) as client:
        assert "<h1>" in client.get("/").text
        assert client.get("index.md").headers["content-type"] == "text/markdown; charset=utf-8"
        for path in ("%2e%2e/sota.toml", "link.toml", ".sota-manifest", "sota/", "a%00"):
            assert client.get(path).status_code == 404
        assert client.get("/", headers={"Host": "other.example"}).status_code == 404
        with pytest.raises(SotaError, match="Choose another"):
            Tracker(copy).serve(port=httpx.URL(url).port)


def test_preview_makes_browsers_revalidate_and_sees_a_render_within_the_same_second(copy):
    with serve_site(copy) as url, httpx.Client(base_url=url, trust_env=False) as client:
        headers = client.get("llms.txt").headers
        assert headers["cache-control"] == "no-cache"
        validators = {"If-None-Match": headers["etag"], "If-Modified-Since": headers["date"]}
        assert client.get("llms.txt", headers=validators).status_code == 304
        (copy / "site/llms.txt").write_text("# New")
        assert client.get("llms.txt", headers=validators).text == "# New"


def test_serving_before_rendering_says_what_to_run(sota):
    assert "sota render" in sota("serve", status=2).stderr
