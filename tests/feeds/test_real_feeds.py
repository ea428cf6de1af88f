import json

import pytest

from sota_tracker.records import Document
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.scrapers.feeds import FEED_SCRAPERS


def claims_of(path):
    reading = scrape(Document(path.as_uri(), path.read_bytes()))
    return reading, list(reading.claims)


@pytest.mark.parametrize(
    ("folder", "results"),
    [
        ("every-eval-ever", 968),
        ("hf-eval-results", 16),
        ("swe-bench", 322 + 294),
        ("mteb", 89),
        ("lm-eval", 447),
        ("lmarena-json", 7912),
        ("lmarena-daily", 131),
        ("per-item", 4 + 49 + 10),
    ],
)
def test_every_result_of_a_real_feed_is_read(corpus, folder, results):
    files = (path for path in (corpus / "feeds" / folder).rglob("*") if path.is_file())
    assert sum(len(claims_of(path)[1]) for path in files) == results


def test_every_cell_of_the_real_archive_files_is_stored_or_counted(corpus):
    readings = map(claims_of, (corpus / "feeds" / "pwc-evaluation-tables").iterdir())
    assert sum(len(claims) + reading.skips.total() for reading, claims in readings) >= 5279


def test_spot_facts_are_found_and_never_ranked_backwards(corpus):
    checked = 0
    for line in (corpus / "feeds" / "facts.jsonl").read_text().splitlines():
        fact = json.loads(line)
        reading, claims = (
            claims_of(corpus / "feeds" / fact["file"]) if is_ours(fact) else (None, [])
        )
        if reading:
            assert reading.scraper in FEED_SCRAPERS
            claim = next(c for c in claims if c.value == fact["value"] and is_named(c, fact))
            direction = get_builtin_registry().interpret(claim.measure).direction
            assert direction in (fact["direction"], "unknown"), fact
            checked += 1
    assert checked > 50


def is_ours(fact):
    return not fact["file"].endswith((".csv", ".tsv", ".yml", "rankings.md"))


def is_named(claim, fact):
    return fact["method"] in claim.entrant.method_text


def test_printed_score_is_kept_where_its_own_instances_contradict_it(corpus):
    path = corpus / "feeds" / "swe-bench" / "leaderboards_2025-12-10.json.gz"
    claim = next(c for c in claims_of(path)[1] if c.value == 52.8 and c.items)
    assert sum(claim.items.values()) / len(claim.items) == pytest.approx(10.2)
