import csv
from datetime import UTC, date, datetime, timedelta
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree

import feedparser
import pytest
from support.sites import (
    HOSTILE_NAMES,
    find_page,
    list_pages,
    parse_page,
    read_files,
    read_table_rows,
)
from support.stores import claim, store

from sota_tracker.publish.escaping import to_one_line
from sota_tracker.publish.site import sitemap
from sota_tracker.publish.site.charts import Point, build_charts
from sota_tracker.publish.site.details import factor_locators
from sota_tracker.publish.site.page_renderer import PageRenderer, SiteOptions
from sota_tracker.tracker import Tracker


def list_link_targets(file):
    nodes = parse_page(file).css("[href], [src]")
    return {node.attributes.get("href") or node.attributes["src"] for node in nodes}


def test_every_link_resolves_or_is_a_web_address(site):
    for file in list_pages(site):
        for target in list_link_targets(file):
            url = urlsplit(urljoin(file.as_uri(), target))
            if url.scheme != "https":
                assert url.scheme == "file" and not target.startswith(("/", "file:")), target
                assert (site / unquote(url.path)).is_file(), (file, target)


def test_twins_link_to_each_other(site):
    for file in site.rglob("*.html"):
        twin = (
            parse_page(file)
            .css_first('link[rel=alternate][type="text/markdown"]')
            .attributes["href"]
        )
        assert (file.parent / twin).resolve() == file.with_suffix(".md")
        assert any(
            target.endswith(file.name) for target in list_link_targets(file.with_suffix(".md"))
        )


def test_lower_is_better_board_lists_smallest_first_and_references_last(site):
    talk = find_page(site, "sota/talk.md")
    assert [row[:3] for row in read_table_rows(talk, "Results")] == [
        ["1", "New", "1.20"],
        ["2", "Mid", "5.4"],
        ["3", "Old", "9.80"],
        ["4", "Worse", "12.0"],
        ["Unranked", "Human", "1.0"],
    ]
    assert [row[1:4] for row in read_table_rows(talk, "Protocol groups")] == [
        ["No settings stated", "3", "New"],
        ["shots: 5", "1", "Mid"],
    ]


def test_copies_share_a_row_that_names_both_sources(site):
    rows = read_table_rows(find_page(site, "sota/quiz-accuracy.md"), "Results")
    assert [(row[1], row[2], row[-4]) for row in rows] == [
        ("Small", "91", "beta"),
        ("Mid", "85.0", "alpha"),
        ("Old", "45.73", "alpha; beta"),
    ]


def test_board_of_unknown_direction_names_no_leader_and_says_why_first(site):
    text = find_page(site, "sota/odd.md").read_text()
    assert "Leader" not in text
    assert text.index("Nothing says whether") < text.index("## Scope")
    assert [row[1] for row in read_table_rows(find_page(site, "sota/odd.md"), "Results")] == [
        "A",
        "B",
    ]


def test_long_board_has_up_to_100_results_a_page_and_one_csv(site):
    files = sorted(site.glob("sota/long*.md"))
    assert [len(read_table_rows(file, "Results")) for file in files] == [100, 100, 30]
    assert "Page 2 of 3." in files[1].read_text()
    rows = list(csv.DictReader(find_page(site, "sota/long.csv").open(newline="")))
    assert [int(row["rank"]) for row in rows] == list(range(1, 231))
    assert all(row["locator"].startswith("table 1, row") for row in rows)


def test_first_markdown_page_is_under_20_kb_and_the_rest_follows(tmp_path):
    cells = [claim(f"M{n}", n, paper_title=f"{n} {'word ' * 90}") for n in range(10, 99)]
    store(tmp_path, {"lab": cells})
    Tracker(tmp_path).render()
    files = sorted(tmp_path.glob("site/sota/*.md"))
    assert 15_000 < files[0].stat().st_size < 20_000
    ranks = [int(row[0]) for file in files for row in read_table_rows(file, "Results")]
    assert ranks == list(range(1, 90))


@pytest.mark.parametrize(
    ("locators", "pattern", "cells"),
    [
        (["t 1, row 2, c 3", "t 1, row 25, c 3"], "t 1, …, c 3", ["row 2", "row 25"]),
        (["t 1, row 2", "t 12, row 2"], "…, row 2", ["t 1", "t 12"]),
        (["/a/0", "/a/1"], "…", ["/a/0", "/a/1"]),
        (["t 1, row 2"], "…", ["t 1, row 2"]),
        (["a, b", "a, b"], "a, …", ["b", "b"]),
    ],
)
def test_shared_parts_of_locators_are_stated_once(locators, pattern, cells):
    assert factor_locators(locators) == (pattern, cells)


def test_only_methods_and_papers_on_two_datasets_get_pages(site):
    names = {link.text() for link in parse_page(site / "methods.md").css("li a")}
    assert {"Old", "Mid"} <= names and "New" not in names
    assert (
        "2 results on 2 benchmarks"
        in find_page(site, "paper/arxiv-org-abs-2401-00001.md").read_text()
    )


@pytest.mark.parametrize("suffix", ["md", "html"])
def test_pages_credit_sources_and_show_stability(site, suffix):
    text = find_page(site, f"sota/items.{suffix}").read_text()
    assert "Credit: The Makers. Licence: CC BY 4.0." in text
    assert "Paired bootstrap over the 4 test items" in text


def test_hostile_names_stay_text_in_markdown(site):
    board = find_page(site, "sota/hostile-two.md")
    assert [row[1] for row in read_table_rows(board, "Results")] == [
        *map(to_one_line, HOSTILE_NAMES)
    ]
    for file in list_pages(site):
        tree = parse_page(file)
        assert not tree.css("[onerror], [onload], script:not([src]), img[src=x]"), file
        assert "Forged" not in [heading.text() for heading in tree.css("h2")]
        assert not any(
            "evil.example" in target.split("/")[2:3] for target in list_link_targets(file)
        )


def test_hostile_names_choose_no_path_and_run_no_formula(showcase, site):
    assert not list(showcase.parent.glob("outside*")) and not list(showcase.glob("outside*"))
    assert all(
        set(file.stem) <= set("abcdefghijklmnopqrstuvwxyz0123456789-_") for file in list_pages(site)
    )
    rows = csv.DictReader(find_page(site, "sota/hostile-two.csv").open(newline=""))
    assert "'=HYPERLINK(1)" in [row["method"] for row in rows]


def test_feed_announces_each_new_best_once_as_text(site):
    feed = feedparser.parse((site / "changes.atom").read_bytes())
    titles = [entry.title for entry in feed.entries]
    assert not feed.bozo and len({entry.id for entry in feed.entries}) == len(titles) == 2
    assert any(HOSTILE_NAMES[0] in title for title in titles)
    assert "New leads with 1.2" in (site / "index.html").read_text()


def test_sitemap_names_every_html_page(site, monkeypatch):
    listed = {loc.text for loc in ElementTree.parse(site / "sitemap.xml").findall(".//{*}loc")}
    assert listed == {str(file.relative_to(site)) for file in site.rglob("*.html")}
    monkeypatch.setattr(sitemap, "_MAX_URLS", 2)
    split = dict(
        sitemap.render_sitemap(["a.html", "b.html", "c.html"], PageRenderer(SiteOptions("T")))
    )
    assert (
        "<sitemap><loc>sitemap-2.xml" in split["sitemap.xml"] and "c.html" in split["sitemap-2.xml"]
    )


def test_base_url_makes_every_link_absolute(showcase, tmp_path):
    Tracker(showcase).render(tmp_path, base_url="https://boards.example/sub")
    for file in list_pages(tmp_path):
        assert all(
            t.startswith("https://") or t[0] == "?" or "assets/" in t
            for t in list_link_targets(file)
        )
    assert "(https://boards.example/sub/dataset/talk" in (tmp_path / "llms.txt").read_text()


def test_as_of_shows_the_board_as_it_was(showcase, tmp_path):
    Tracker(showcase).render(tmp_path, format="md", as_of="1d")
    text = find_page(tmp_path, "sota/talk.md").read_text()
    assert "eader: Mid" in text and "as it was observed" in text


def test_extreme_numbers_and_dates_still_make_a_page(tmp_path):
    extremes = {
        1e308: date.max,
        -1e308: date.min,
        5e-324: date(2020, 1, 1),
        1: date.min,
        2: date.max,
    }
    cells = [
        claim(f"M{n}", n, metric="Elo", result_date=day, cost=n, parameters=n, stderr=abs(n))
        for n, day in extremes.items()
    ]
    store(tmp_path, {"a": cells})
    Tracker(tmp_path).render()
    assert (
        len(parse_page(find_page(tmp_path / "site", "sota/example.html")).css("#results tbody tr"))
        == 5
    )


def test_correction_and_staleness_reach_the_page_without_a_crawl(tmp_path):
    then = datetime.now(UTC) - timedelta(days=30)
    store(tmp_path, {"a": [claim("A", 1), claim("B", 2)]}, then.replace(tzinfo=None))
    correction = '[[corrections]]\nmethod = "B"\nexclude = true\nreason = "trained on test"'
    (tmp_path / "sota.toml").write_text(correction)
    Tracker(tmp_path).render()
    for suffix in ("md", "html"):
        text = find_page(tmp_path / "site", f"sota/example.{suffix}").read_text()
        assert "trained on test" in text and f"tale since {then:%Y-%m-%d}" in text


def test_real_backwards_board_is_put_right_and_no_local_path_is_published(corpus, sota, tmp_path):
    sota("init", "--empty")
    sota("add", *(corpus / "sota2").glob("*.md"))
    sota("refresh")
    assert "files written" in sota("render").stdout
    text = find_page(tmp_path / "site", "sota/hallusegbench.md").read_text()
    assert (
        text.index("Leader: RobustSeg") < text.index("Direction conflict") < text.index("## Scope")
    )
    for content in read_files(tmp_path / "site").values():
        assert str(corpus).encode() not in content and str(tmp_path).encode() not in content


def test_a_floats_residue_shows_in_no_margin_or_detail_that_a_person_reads(tmp_path):
    store(tmp_path, {"lab": [claim("A", "78.8"), claim("B", "78.71900826446281")]})
    Tracker(tmp_path).render()
    text = parse_page(find_page(tmp_path / "site", "sota/.html")).text()
    assert "0.081 ahead of B (78.719)" in text
    assert "78.7190" not in text


def test_chart_leaves_out_an_outlier_that_would_flatten_it():
    scores = [*(2 + index / 10 for index in range(20)), 80]
    points = [
        Point("M", score, 1, 1, rank, 738_000 + rank, "result", None, None)
        for rank, score in enumerate(scores, 1)
    ]
    (chart,) = build_charts(points)
    assert chart.plotted_count == 20
