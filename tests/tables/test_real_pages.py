from collections import Counter

import pytest

from sota_tracker.records import Document
from sota_tracker.scrapers.formats.pages import scrape_html, scrape_markdown


def read(path):
    scrape = scrape_markdown if path.suffix == ".md" else scrape_html
    return scrape(Document(path.as_uri(), path.read_bytes()))


def test_every_result_of_a_shared_task_with_ranks_as_columns_is_read(corpus):
    claims = read(corpus / "shared-task" / "shroom-visions-2026.md").claims
    assert len(claims) == 275
    assert len(Counter((claim.measure.split, claim.measure.metric) for claim in claims)) == 12
    assert {claim.measure.rank_direction for claim in claims} == {"higher"}


@pytest.mark.parametrize("name", ["html/arxiv-2410.03565v1.html", "markdown/scinet.md"])
def test_real_pages_with_only_settings_and_statistics_give_nothing(corpus, name):
    assert read(corpus / name).claims == []
