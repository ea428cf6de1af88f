"""Our own site, read by our own scraper, gives the same results back."""

from collections import Counter
from datetime import date

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from support.sites import find_page, serve_site
from support.stores import claim, query, store

from sota_tracker.publish.escaping import to_one_line
from sota_tracker.publish.site import board_pages
from sota_tracker.records import Document
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.tracker import Tracker

STANDINGS = """
SELECT dataset, split, task, metric, method, value, score, config, direction, rank, group_rank,
    copies, provenance, result_date, stderr, parameters, unranked_reason, paper_url
FROM results WHERE task IS NULL OR task = 'Speech'
"""

names = st.text(st.sampled_from("abZ19 .-#*_`|\\[]()<>&;:=é中"), min_size=1, max_size=8)
names = names.map(to_one_line).filter(bool)
numbers = st.floats(-1e30, 1e30)
claims = st.builds(
    claim,
    names,
    numbers | st.decimals(0, 100, places=2).map(str),
    dataset=st.sampled_from(["One", "Two | [2]"]),
    metric=st.sampled_from(["Accuracy", "WER", "Zorp*"]),
    config=st.dictionaries(names, names | st.just("line\nbreak  \u202e"), max_size=2),
    submitter=st.none() | names,
    stderr=st.none() | st.floats(0, 5),
    n=st.none() | st.integers(1, 10**6),
    approximate=st.booleans(),
    open_weights=st.none() | st.booleans(),
    result_date=st.none() | st.dates(date(1, 1, 1)),
    cost=st.none() | numbers,
    provenance=st.sampled_from(["official", "self_reported", "unknown"]),
    paper_url=st.none() | st.just("https://papers.example/a_b?c=1&d=%20"),
    code_url=st.none() | st.just("https://code.example/a_b?c=1&d=%20"),
)


def get_round_trip_fields(cell):
    """Openness is left out, since a result takes it from others of the same method."""
    row = cell.entrant
    return (
        (cell.measure.dataset, row.method, cell.value, cell.value_text),
        (frozenset(cell.config.items()), cell.stderr, cell.n, cell.approximate, row.submitter),
        (row.result_date, row.cost, row.provenance, row.code_url, row.paper_url),
    )


def read_page(file):
    return scrape(Document(file.as_uri(), file.read_bytes()))


@settings(
    max_examples=5,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.large_base_example, HealthCheck.too_slow],
)
@given(st.lists(claims, min_size=25, max_size=40, unique_by=lambda cell: cell.entrant.method))
def test_any_results_come_back_from_each_format(tmp_path_factory, cells):
    directory = tmp_path_factory.mktemp("round-trip")
    store(directory, {"a": cells})
    Tracker(directory).render()
    for suffix in ("md", "html", "csv"):
        files = directory.glob(f"site/sota/*.{suffix}")
        found = Counter(
            get_round_trip_fields(cell) for file in files for cell in read_page(file).claims
        )
        expected = Counter(map(get_round_trip_fields, cells))
        assert (found - expected, expected - found) == ({}, {}), suffix
        if suffix != "csv":
            files = directory.glob(f"site/sota/*.{suffix}")
            headers = {
                cell.measure.metric_text for file in files for cell in read_page(file).claims
            }
            assert headers == {cell.measure.metric_text for cell in cells}


@pytest.mark.parametrize("start", ["llms.txt", "index.html"])
def test_crawling_the_site_gives_the_same_boards_ranks_and_copies(showcase, tmp_path, start):
    follower = Tracker(tmp_path)
    follower.init(empty=True)
    with serve_site(showcase) as url:
        follower.add(url + start)
        follower.refresh()
    ours = f"FROM ({STANDINGS}) WHERE NOT starts_with(dataset, 'Hostile')"
    assert Counter(query(tmp_path, ours)) == Counter(query(showcase, ours))
    assert query(tmp_path, "SELECT count(*) FROM results") == query(
        showcase, "SELECT count(*) FROM results"
    )
    assert query(tmp_path, "SELECT state FROM sources") == [("ok",)]


@pytest.mark.parametrize("suffix", ["md", "html"])
def test_board_leads_only_to_its_other_metrics_and_next_page(site, suffix):
    (other,) = read_page(find_page(site, f"sota/quiz-accuracy.{suffix}")).links
    assert (other.kind, other.url) == ("metric", find_page(site, f"sota/quiz-f1.{suffix}").as_uri())
    (following,) = read_page(find_page(site, f"sota/long.{suffix}")).links
    assert following.kind == "page" and following.url.endswith(f"_2.{suffix}")
    assert list(read_page(find_page(site, f"method/old.{suffix}")).claims) == []


@pytest.mark.parametrize("suffix", ["md", "html"])
def test_truncated_page_gives_no_result_without_its_details(site, suffix):
    file = find_page(site, f"sota/talk.{suffix}")
    text = file.read_text()
    reading = scrape(Document(file.as_uri(), text[: text.rindex("Mid")].encode()))
    assert list(reading.claims) == [] and "truncated" in reading.empty_because


def test_board_longer_than_one_chunk_comes_back_whole(showcase, tmp_path, monkeypatch):
    monkeypatch.setattr(board_pages, "MAX_SCRIPT_ROWS", 100)
    Tracker(showcase).render(tmp_path)
    for suffix in ("md", "html", "csv"):
        files = tmp_path.glob(f"sota/long*.{suffix}")
        methods = [cell.entrant.method for file in files for cell in read_page(file).claims]
        assert sorted(methods) == sorted(f"Model {number}" for number in range(10, 240)), suffix
