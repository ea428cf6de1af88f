"""Redirects to storage, and indexes that name a source's newest release."""

import json
from urllib.parse import quote

import pytest
import yaml
from support.crawling import board
from support.feeds import card, card_result, eee_record, eee_result, helm_table, hub_result
from support.saved import read_saved
from support.server import redirect

from sota_tracker.fetch.redirects import choose_document_url
from sota_tracker.scrapers.catalog import load_catalog

COMMIT = "0123456789abcdef0123456789abcdef01234567"
LIVEBENCH = "model,AMPS_Hard,plot_unscrambling,tablereformat\nkestrel,90,50,70\nheron,80,40,60\n"


def serve_hub_file(server, repository, path, content):
    """As the Hub does: `resolve` answers 307, to a cache URL whose file path is one segment."""
    kind = "" if repository.startswith("datasets/") else "models/"
    cache_path = f"/api/resolve-cache/{kind}{repository}/{COMMIT}/{quote(path, safe='')}"
    resolve_path = f"/{repository}/resolve/main/{path}"
    query = f"{quote(resolve_path, safe='')}=&etag=%22{COMMIT}%22"
    server.pages[resolve_path] = redirect(f"{cache_path}?{query}", 307)
    server.pages[cache_path] = content
    return server.url(resolve_path)


def add_entry(tracker, name, server, index_path):
    """Track a catalog entry with its index and its releases moved to `server`."""
    release = load_catalog()[name].release
    path = release.url.split("/", 3)[3]
    lines = [
        f'catalog = "{name}"',
        f'location = "{server.url(index_path)}"',
        "expect.min_results = 1",
    ]
    lines.append(f"release = {{ pattern = '{release.pattern.pattern}', url = \"/{path}\" }}")
    tracker.workspace.settings_file.write_text("[sources.entry]\n" + "\n".join(lines))


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".eval_results/alpha.yaml", yaml.safe_dump([hub_result(61.5)])),
        ("README.md", card(card_result("Alpha", 61.5))),
    ],
    ids=["eval results", "model card"],
)
def test_hub_file_is_named_after_its_repository(tracker, server, path, content):
    url = serve_hub_file(server, "lab/kestrel-7b", path, content)
    [record] = tracker.extract(url)
    assert (record["method"], record["source_url"]) == ("lab/kestrel-7b", url)


def test_links_in_a_hub_file_start_from_its_repository(tracker, server):
    server.etags = True
    entry = {"object_uuid": "1", "object_path": "flat/objects/ab/1.json"}
    serve_hub_file(
        server,
        "datasets/lab/store",
        entry["object_path"],
        json.dumps(eee_record(eee_result("Alpha", 0.5))),
    )
    tracker.add(
        serve_hub_file(
            server, "datasets/lab/store", "flat/indexes/by_collection/a.jsonl", json.dumps(entry)
        )
    )
    assert tracker.refresh().sources[0].results == 1
    assert tracker.refresh().sources[0].unchanged == 2
    assert sum(seen.status == 304 for seen in server.requests) == 2


@pytest.mark.parametrize(
    ("path", "target", "is_kept"),
    [
        ("/lab/old/resolve/main/a.csv", "/lab/new/resolve/main/a.csv", False),
        ("/lab/net/resolve/main/a.csv", "/xet-bridge/0123", True),
        ("/lab/net/releases/download/v1/a.csv", "/release-asset/0123", True),
        ("/old/llms.txt", "/new/llms.txt", False),
    ],
)
def test_only_a_redirect_to_storage_keeps_the_requested_url(path, target, is_kept):
    url, target_url = f"https://hub.example{path}", f"https://hub.example{target}"
    assert choose_document_url(url, target_url) == (url if is_kept else target_url)


@pytest.mark.parametrize(
    ("versions", "newest"),
    [
        ("v1.9.0 v1.13.0 v1.2.0", "v1.13.0"),
        ("v2.0-rc1 v2.0 v1.9", "v2.0"),
        ("2026_01_08 2025_12_23", "2026_01_08"),
    ],
)
def test_newest_release_is_found_by_number(versions, newest):
    release = {"pattern": r"\S+", "url": "{version}.csv"}
    [link] = read_saved("releases.txt", versions, release=release).links
    assert link.url.endswith(f"/{newest}.csv")


def test_new_livebench_release_is_added_and_the_earlier_one_stays(tracker, server):
    def list_tree(*releases):
        files = [f"{kind}_{release}.csv" for release in releases for kind in ("table", "cost")]
        return json.dumps({"tree": [{"path": path, "type": "blob"} for path in files]})

    tree_path = "/repos/LiveBench/new-livebench/git/trees/gh-pages:v1"
    server.pages[tree_path] = [
        list_tree("2025_11_25", "2026_01_08"),
        list_tree("2026_01_08", "2026_06_25"),
    ]
    server.pages.update({f"/v1/table_{day}.csv": LIVEBENCH for day in ("2026_01_08", "2026_06_25")})
    add_entry(tracker, "livebench", server, tree_path)
    assert tracker.refresh().sources[0].results == 6
    report = tracker.refresh()
    assert (report.ok, report.sources[0].results) == (True, 12)
    assert server.paths().count("/v1/table_2026_01_08.csv") == 1


def test_new_helm_release_revises_the_same_boards_which_are_marked_frozen(tracker, server):
    def list_projects(*releases):
        return json.dumps(
            [{"id": "mmlu", "releases": ["v9.0.0"]}, {"id": "lite", "releases": releases}]
        )

    for version, score in (("v1.9.0", 0.5), ("v1.13.0", 0.55)):
        table = helm_table("Accuracy", [("MMLU", "EM", False)], ["Kestrel", 0.7], ["Heron", score])
        path = (
            f"/crfm-helm-public/lite/benchmark_output/releases/{version}/groups/core_scenarios.json"
        )
        server.pages[path] = json.dumps([table])
    server.pages["/project_metadata.json"] = [
        list_projects("v1.9.0"),
        list_projects("v1.13.0", "v1.9.0"),
    ]
    add_entry(tracker, "helm-lite", server, "/project_metadata.json")
    assert tracker.refresh().ok
    assert tracker.status()[0]["state"] == "frozen"
    report = tracker.refresh()
    assert (report.ok, report.sources[0].results, dict(report.changes)) == (True, 2, {"revised": 1})


def test_extract_follows_a_release_index(tracker, server):
    server.pages.update({"/releases.txt": "r1 r2", "/r2.csv": board()})
    records = tracker.extract(
        server.url("/releases.txt"), release={"pattern": r"r\d", "url": "{version}.csv"}
    )
    assert {record["source_url"] for record in records} == {server.url("/r2.csv")}


def test_paper_without_html_is_fetched_as_pdf(tracker, server):
    server.pages["/pdf/2601.00001"] = board()
    assert {r["source_url"] for r in tracker.extract(server.url("/html/2601.00001"))} == {
        server.url("/pdf/2601.00001")
    }
