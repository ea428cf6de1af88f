"""Benchmark pages, the order of importance, search, and what is said of a leader."""

import re

import pytest
from llms_txt import parse_llms_file
from support.sites import find_page, parse_page, read_table_rows
from support.stores import claim, store

from sota_tracker.publish.site import llms_txt
from sota_tracker.publish.site.charts import Point, build_charts
from sota_tracker.tracker import Tracker


def read_leaderboard(survey, name):
    return read_table_rows(find_page(survey / "site", f"dataset/{name}.md"), "Leaderboard")


def test_benchmarks_are_ordered_by_importance_with_single_results_last(survey):
    rows = Tracker(survey).query("FROM benchmarks ORDER BY position")
    assert (rows[0]["dataset"], rows[0]["split"], rows[0]["entries"]) == ("MMLU", "test", 6)
    assert len(rows[0]["board_ids"]) == 13
    is_single = [row["entries"] == 1 for row in rows]
    assert is_single == sorted(is_single)


def test_benchmark_has_a_row_for_each_method_and_a_column_for_each_metric(survey):
    assert [row[:5] for row in read_leaderboard(survey, "coco")] == [
        ["1", "Spotter", "55.5", "70.5", "60.5"],
        ["2", "Finder", "50.5", "72.5", "58.5†"],
    ]


def test_usual_splits_are_columns_and_subsets_are_collapsed(survey):
    scores = {row[1]: sorted(row[2:4]) for row in read_leaderboard(survey, "librispeech")}
    assert scores == {"Listener": ["1.5", "3.5"], "Mumbler": ["2.5", "3.1"]}
    tree = parse_page(find_page(survey / "site", "dataset/mmlu.html"))
    assert len(tree.css("#results th[data-best]")) == 1
    assert len(tree.css("details.subsets:not([open]) tbody tr")) == 12


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("MMLU", "MMLU (test): Accuracy"),
        ("MMLU accuracy", "MMLU (test): Accuracy"),
        ("massive multitask language understanding", "MMLU (test): Accuracy"),
        ("COCO object detection", "COCO (val"),
        ("HalluSegBench CMS Factual", "HalluSegBench (Referring): CMS Factual"),
    ],
)
def test_search_and_show_put_the_meant_board_first(survey, text, title):
    assert Tracker(survey).search(text)[0]["title"].startswith(title)
    assert Tracker(survey).show(text)["title"].startswith(title)


def test_search_lists_each_benchmark_before_any_subset_and_reaches_every_board(survey):
    datasets = [hit["dataset"] for hit in Tracker(survey).search("mmlu", top=0)]
    assert datasets[:2] == ["MMLU", "Aardvark MMLU Remix"]
    assert datasets[-12:] == ["MMLU"] * 12 and len(datasets) == 144


@pytest.mark.parametrize("path", ["sota/mmlu-test.md", "sota/mmlu-test.html", "dataset/mmlu.html"])
def test_leader_of_unknown_origin_is_unverified_beside_the_best_of_the_main_protocol(survey, path):
    tree = parse_page(find_page(survey / "site", path))
    text = tree.text()
    assert "Unverified" in text and "Not disputed" not in text and "lead holds" not in text
    assert "Who measured it is not stated. No settings stated (group A of 2)" in text
    assert "fall into 2 groups" in text
    assert re.search(r"Best of the main protocol.*Birch-70B.*80", text)
    assert tree.css_first('a[href="https://card-2.example/"]').text() == "The Zenith Model Card"


def test_show_states_the_same_evidence(survey):
    evidence = Tracker(survey).show("mmlu")["leader_evidence"]
    assert (evidence["standing"], evidence["document"]) == ("unverified", "The Zenith Model Card")
    assert evidence["main_protocol_best"]["method"] == "Birch-70B"


def test_progress_chart_dates_by_the_paper_and_marks_an_undated_best(survey):
    tree = parse_page(find_page(survey / "site", "dataset/mmlu.html"))
    front = [node.text() for node in tree.css(".chart.day circle.front")]
    assert front[0] == "Cedar-3B: 60 (2021-03, the paper's month)"
    assert front[-1].startswith("Zenith: 95") and front[-1].endswith("first seen)")
    assert len(tree.css(".chart.day circle.front.undated")) == 1


def test_method_page_has_facts_aliases_and_each_results_source(survey):
    file = find_page(survey / "site", "method/alder.md")
    text = file.read_text()
    assert "- Organisation: Alder Labs" in text and "- Parameters: 7B" in text
    assert "- Also printed as: " in text
    rows = {row.css_first("td").text(): row.text() for row in parse_page(file).css("tbody tr")}
    assert next(iter(rows)) == "MMLU"
    assert "The Zenith Model Card" in rows["GSM8K"]


def test_models_page_orders_models_by_their_index_and_shows_their_results(survey):
    rows = parse_page(survey / "site/models.md").css("tbody tr")
    cells = [[cell.text() for cell in row.css("td")] for row in rows]
    assert [(row[0].lower(), row[2], *row[5:]) for row in cells] == [
        ("birch-70b", "70B", "80", "60"),
        ("alder-7b", "7B", "70", "40"),
    ]
    assert len(parse_page(survey / "site/models.html").css(".chart.parameters circle")) == 2


def test_task_and_home_page_lead_to_the_main_benchmarks(survey):
    assert "[COCO]" in find_page(survey / "site", "task/object-detection.md").read_text()
    links = [link.text() for link in parse_page(survey / "site/index.html").css(".areas a")]
    assert {"Object Detection", "COCO", "MMLU"} <= set(links)


def test_dataset_name_of_two_tasks_lists_both_benchmarks(tmp_path):
    store(tmp_path, {"lab": [claim("A", 1, "COCO", "AP", task="Object Detection")]})
    Tracker(tmp_path).render(format="md")
    (dataset_page,) = tmp_path.glob("site/dataset/*")
    store(tmp_path, {"other": [claim("A", 1, "COCO", "CIDEr", task="Image Captioning")]})
    Tracker(tmp_path).render(format="md")
    assert len(parse_page(dataset_page).css("tbody tr")) == 2


def test_llms_txt_gives_each_areas_leaders_and_indexes_every_board(survey, tmp_path, monkeypatch):
    monkeypatch.setattr(llms_txt, "_INDEX_BYTES", 5_000)
    Tracker(survey).render(tmp_path, format="md")
    text = (tmp_path / "llms.txt").read_text()
    sections = dict(parse_llms_file(text).sections)
    indexes = [tmp_path / link.url for link in sections.pop("Board indexes")]
    notes = {link.title: link.desc for links in sections.values() for link in links}
    assert "led by Zenith (95, unverified)" in notes["MMLU"]
    assert "A1 MMLU" not in notes and len(text.encode()) < 30_000
    boards = [
        link for file in indexes for link in parse_llms_file(file.read_text()).sections.Boards
    ]
    listed = {(indexes[0].parent / link.url).resolve() for link in boards}
    assert len(indexes) > 1 and listed == set(tmp_path.glob("sota/*.md"))


def test_private_results_are_marked_and_not_indexed(tmp_path):
    store(tmp_path, {"lab": [claim("A", 1), claim("A", 2, "Other Bench")]})
    Tracker(tmp_path).render()
    for path in ("sota/example", "dataset/example", "method/a"):
        tree = parse_page(find_page(tmp_path / "site", f"{path}.html"))
        assert tree.css_first('meta[name="robots"]').attributes["content"] == "noindex"
        assert tree.css_first("#results mark").text() == "private"
        assert "(private)" in find_page(tmp_path / "site", f"{path}.md").read_text()


def test_related_board_caveat_links_the_other_board(tmp_path):
    sources = {
        "lab": [claim("A", 71.3, split="test"), claim("B", 68.9, split="test")],
        "other": [claim("C", 90.4)],
    }
    store(tmp_path, sources)
    Tracker(tmp_path).render()
    prefixes = {
        "sota/example-bench-test": "sota/example-bench-accuracy",
        "dataset/example-bench": "sota/example-bench-test",
    }
    for suffix in ("md", "html"):
        for prefix, related_prefix in prefixes.items():
            page = find_page(tmp_path / "site", f"{prefix}.{suffix}")
            (link,) = (a for a in parse_page(page).css("li a") if a.text() == "Open that board")
            expected = find_page(tmp_path / "site", f"{related_prefix}.{suffix}")
            assert (page.parent / link.attributes["href"]).resolve() == expected


@pytest.mark.parametrize("text", ["object detection", "coco map", "state of the art on COCO"])
def test_search_finds_a_benchmark_by_its_task_or_among_unmatched_words(survey, text):
    assert Tracker(survey).search(text)[0]["title"].startswith("COCO (val")


def test_board_without_a_task_joins_the_benchmark_that_its_document_reports(tmp_path):
    latencies = [claim(name, 5, "COCO", "Latency") for name in "ABC"]
    accuracy = claim("A", 41, "COCO", "AP", task="Object Detection")
    store(tmp_path, {"lab": [accuracy, *latencies], "other": [claim("D", 2, "COCO", "Zorp")]})
    query = "SELECT task, len(board_ids) AS board_count FROM benchmarks ORDER BY task"
    rows = [tuple(row.values()) for row in Tracker(tmp_path).query(query)]
    assert rows == [("Object Detection", 2), (None, 1)]


def test_leader_card_of_an_untitled_local_document_names_and_links_its_paper(tmp_path):
    paper_url = "https://arxiv.org/abs/2401.00001"
    (tmp_path / "card.md").write_text(
        "| Model | MMLU accuracy |\n|---|---|\n| Alder | 70.5 |\n| Birch | 60.5 |\n\n"
        "```\n@article{alder, title={Alder Report}, year={2024}, eprint={2401.00001}}\n```\n"
    )
    tracker = Tracker(tmp_path)
    tracker.init(empty=True)
    tracker.add(tmp_path / "card.md")
    tracker.refresh()
    tracker.render(format="html")
    link = parse_page(find_page(tmp_path / "site", "dataset/mmlu.html")).css_first(".verdict b a")
    assert (link.text(), link.attributes["href"]) == ("Alder Report", paper_url)
    assert tracker.show("mmlu")["leader_evidence"]["url"] == paper_url


def test_chart_counts_only_the_markers_that_it_draws():
    points = [
        Point("A", 1_000 - rank, 0, 1, rank, 0, "release", rank * 1e6, None)
        for rank in range(1, 302)
    ]
    (chart,) = build_charts(points)
    assert chart.plotted_count == len(chart.front) + len(chart.others) <= 201


def test_home_page_lists_benchmarks_instead_of_tasks_outside_known_areas(site):
    other_area = parse_page(site / "index.html").css(".areas section")[-1]
    assert other_area.css_first("h2 a").text() == "Other"
    assert other_area.css("dd a") and not other_area.css("dt")
