"""Whatever one field of one record holds, the other records are read."""

import copy
import json

import pytest
import yaml
from support import feeds

from sota_tracker.records import Document
from sota_tracker.scrapers.feeds import FEED_SCRAPERS, fields

JUNK = [None, [], {}, "?", True, float("nan"), 1e300, [None], {"a": [1]}]
RATING = {"rating": 12.5, "rating_q025": 1, "rating_q975": 20}

# The scraper, and a document with a sound record that scores 77.5 and another at the given path.
CASES = {
    "pwc-archive": (
        [feeds.pwc_task(feeds.pwc_row("A", F1="1")), feeds.pwc_task(feeds.pwc_row("B", F1="77.5"))],
        [0],
    ),
    "pwc-api": (
        feeds.pwc_page(feeds.pwc_evaluation(1, "A", "1"), feeds.pwc_evaluation(2, "B", "77.5")),
        ["results", 0],
    ),
    "every-eval-ever": (
        feeds.eee_record(feeds.eee_result("Alpha", 1), feeds.eee_result("Beta", 77.5)),
        ["evaluation_results", 0],
    ),
    "hf-eval-results": ([feeds.hub_result(1), feeds.hub_result(77.5)], [0]),
    "hf-api": (
        [
            {"id": "a/A", "model-index": [{"results": [feeds.card_result("Alpha", 1)]}]},
            {"id": "b/B", "evalResults": [{"data": feeds.hub_result(77.5)}]},
        ],
        [0],
    ),
    "swe-bench": (
        feeds.swe_boards(Lite=[feeds.swe_row("A", 1, tags=["Org: A"]), feeds.swe_row("B", 77.5)]),
        ["leaderboards", 0, "results", 0],
    ),
    "mteb": (
        feeds.mteb_task(test=[feeds.mteb_entry(1), feeds.mteb_entry(77.5, "de")]),
        ["scores", "test", 0],
    ),
    "lm-eval": (
        feeds.harness_run({"a": {"acc": 1, "acc_stderr": 0}, "b": {"bleu": 77.5}}),
        ["results", "a"],
    ),
    "helm": (
        [feeds.helm_table("Accuracy", [("Alpha", "EM", False)], ["A", 1], ["B", 77.5])],
        [0, "rows", 0],
    ),
    "lmarena": ({"full": {"A": RATING, "B": RATING | {"rating": 77.5}}}, ["full", "A"]),
    "evalplus": ({"A": {"pass@1": {"mbpp": 1}, "size": 7}, "B": {"pass@1": {"mbpp": 77.5}}}, ["A"]),
    "codabench": (feeds.codabench_page(("A", "1"), ("B", "77.5")), ["submissions", 0]),
    "evalai": (
        {"results": [feeds.evalai_row("A", 1), feeds.evalai_row("B", 77.5)]},
        ["results", 0],
    ),
}


def at(value, path):
    for step in path:
        value = value[step]
    return value


def paths_below(value, path):
    yield path
    inner = at(value, path)
    steps = range(len(inner)) if isinstance(inner, list) else fields.get_section(inner)
    for step in steps:
        yield from paths_below(value, [*path, step])


@pytest.mark.parametrize("name", CASES)
def test_one_malformed_record_never_sinks_its_file(name):
    sound, start = CASES[name]
    dump = yaml.safe_dump if name == "hf-eval-results" else json.dumps
    for path in paths_below(sound, start):
        for junk in JUNK:
            broken = copy.deepcopy(sound)
            at(broken, path[:-1])[path[-1]] = junk
            reading = FEED_SCRAPERS[name](Document("file:///a__b/c", dump(broken).encode()))
            assert reading is not None, (path, junk)
            assert 77.5 in [claim.value for claim in reading.claims], (path, junk)


@pytest.mark.parametrize("name", CASES)
def test_record_that_is_no_record_is_counted(name):
    sound, path = CASES[name]
    broken = copy.deepcopy(sound)
    at(broken, path[:-1])[path[-1]] = 7
    reading = feeds.read("a__b/c", yaml.safe_dump(broken) if name == "hf-eval-results" else broken)
    assert (reading.scraper, reading.skips) == (name, {"malformed record": 1})


@pytest.mark.parametrize(
    "content",
    [b"", b"<html><table>", b"# Title\n\n| a | b |", b"PAR1\0\xff", b"[1, 2]", b"{}", b'{"a": 1'],
)
def test_other_documents_are_left_to_other_scrapers(content):
    document = Document("https://example.org/page", content)
    assert [name for name, scrape in FEED_SCRAPERS.items() if scrape(document)] == []


def test_recognising_a_web_page_as_no_feed_decodes_none_of_it():
    document = Document("https://example.org/page", b"<!doctype html><table>" * 100)
    for scrape in FEED_SCRAPERS.values():
        scrape(document)
    assert not {"text", "data", "tree"} & vars(document).keys()
