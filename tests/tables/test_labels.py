from datetime import date

import pytest
from support.pages import html, labelled, markdown, pipes

from sota_tracker.records import Document
from sota_tracker.scrapers.formats.pages import scrape_html

PAPER = """<html><head><title>Swift: Faster Nets</title></head><body>
<div id="watermark-tr">arXiv:2403.01234v1 [cs.CV] 05 Mar 2024</div><article class="ltx_document">
<div class="ltx_authors"><span class="ltx_personname">First Author<sup>1</sup>, Second Author</span>
</div><figure><figcaption>Table 1: Top-1 accuracy on the ImageNet val set.</figcaption><table>
<tr><td>Method<td>ViT-S<tr><td>Older<cite class="ltx_cite">Smith (2020)</cite><td>79.9
<tr><td>Ours<td>81.6</table></figure></article>"""


def identities(reading):
    return {
        claim.value: (claim.entrant.method, claim.measure, dict(claim.config))
        for claim in reading.claims
    }


def test_a_paper_names_its_method_dataset_and_citation():
    reading = html(PAPER)
    assert labelled(reading) == [
        ("Older", "ImageNet", "val", "Top-1 accuracy", 79.9),
        ("Swift", "ImageNet", "val", "Top-1 accuracy", 81.6),
    ]
    own = reading.claims[1].entrant
    assert (own.is_own, own.method_text, own.provenance) == (True, "Ours", "paper_reported")
    assert (own.paper_url, own.result_date) == (
        "https://arxiv.org/abs/2403.01234",
        date(2024, 3, 5),
    )
    assert own.paper_authors == ("First Author", "Second Author")
    assert reading.claims[0].config == {"model": "ViT-S"}


def test_a_feeds_entry_outranks_what_the_page_says_of_itself():
    context = {"paper_url": "https://a.org/p", "paper_authors": "X; Y", "paper_date": "2024-03-01"}
    document = Document("https://a.org/html/p", PAPER.encode(), context=context)
    entrant = scrape_html(document).claims[0].entrant
    assert (entrant.paper_url, entrant.paper_authors) == ("https://a.org/p", ("X", "Y"))
    assert entrant.result_date == date(2024, 3, 1)


def test_ours_stays_ours_where_the_page_names_no_method():
    assert markdown("## Results", pipes("Model|F1", "Ours|1.5")).claims[0].entrant.method == "Ours"


@pytest.mark.parametrize(
    ("words", "dataset", "split"),
    [
        ("## Results on COCO test-dev", "COCO", "test-dev"),
        ("## COCO Object Detection", "COCO", None),
        ("Table 2: Comparison on the FooSet dataset with ResNet-50.", "FooSet", None),
        (
            "Table 2: Models pre-trained on ImageNet, tested on the VOC2012 test set.",
            "VOC2012",
            "test",
        ),
        ("# HotpotQA\n## Leaderboard (Distractor Setting)", "HotpotQA", "Distractor"),
        ("## Bird calls", "Bird calls", None),
        ("", "board", None),
    ],
)
def test_the_dataset_comes_from_the_caption_heading_or_file_name(words, dataset, split):
    (claim,) = markdown(words, pipes("Model|Accuracy", "A|1.5")).claims
    assert (claim.measure.dataset, claim.measure.split) == (dataset, split)
    assert not claim.measure.dataset_declared


def test_tables_with_unknown_datasets_do_not_share_a_board():
    first, second = pipes("Model|Accuracy", "A|1.5"), pipes("Model|Accuracy", "B|2.5")
    claims = markdown("## Results", "By day:", first, "By night:", second).claims
    assert [claim.measure.dataset for claim in claims] == ["board (By day)", "board (By night)"]


def test_look_alike_tables_are_told_apart_by_words_so_that_order_does_not_matter():
    base = ("## Base models", pipes("Model|MMLU", "A|60.5", "B|50.5"))
    tuned = ("## Tuned models", pipes("Model|MMLU", "A|65.5"))
    found = identities(markdown(*base, *tuned))
    assert found == identities(markdown(*tuned, *base))
    assert (found[50.5][2], found[65.5][2]) == (
        {"section": "Base models"},
        {"section": "Tuned models"},
    )


def test_rows_of_one_name_are_told_apart_by_what_they_say_before_their_place():
    rows = ["A|7B|1.5", "A|13B|2.5", "B|7B|3.5"]
    found = identities(markdown(pipes("Model|Size|F1", *rows)))
    assert found == identities(markdown(pipes("Model|Size|F1", *reversed(rows))))
    assert [config for *_, config in found.values()] == [{"Size": "7B"}, {"Size": "13B"}, {}]
    twins = markdown(pipes("Model|F1", "A|1.5", "A|2.5")).claims
    assert [claim.config for claim in twins] == [{}, {"entry": "2"}]


def test_a_captions_metric_is_not_given_to_a_benchmark_that_runs_the_other_way():
    table = pipes("Method|WikiText-2|PIQA", "A|5.6|0.78")
    claims = markdown("Table 1: Perplexity and zero-shot results.", table).claims
    assert [claim.measure.metric for claim in claims] == ["Perplexity", ""]


def test_a_stated_direction_reaches_only_the_metric_it_is_about():
    alone = markdown("Zeta, lower is better.", pipes("Model|Zeta", "A|1.5")).claims
    assert alone[0].measure.direction == "lower"
    both = markdown("We give BLEU and TER (lower is better).", pipes("Model|BLEU|TER", "A|1.5|2.5"))
    assert [claim.measure.direction for claim in both.claims] == ["unknown", "lower"]


def test_bold_shows_a_direction_only_where_it_is_known_to_mark_the_best():
    table = pipes("Model|Zeta", "A|**1.5**", "B|2.5", "C|3.5")
    assert markdown("The best is in bold.", table).claims[0].measure.implied_direction == "lower"
    assert markdown("The best is in bold.", table).claims[0].measure.direction == "unknown"
    assert markdown(table).claims[0].measure.implied_direction == "unknown"


def test_an_average_lists_its_parts_and_joins_no_benchmarks_board():
    measure = markdown("# MMLU", pipes("Model|MMLU|GSM8K|Avg.", "A|1.5|2.5|2.0")).claims[-1].measure
    assert (measure.dataset, measure.parts) == ("Average of GSM8K, MMLU", ("MMLU", "GSM8K"))


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("", (0.5, None, None)),
        ("± standard error.", (None, 0.5, None)),
        ("95% CI.", (None, None, 9.5)),
    ],
)
def test_the_caption_says_what_follows_plus_minus(caption, expected):
    (claim,) = markdown(caption, pipes("Model|F1", "A|10.0 ± 0.5")).claims
    assert (claim.stddev, claim.stderr, claim.ci_low) == expected


@pytest.mark.parametrize(
    ("link", "following"),
    [
        ('<a href="?page=2">Next ›</a>', ["https://example.org/board.html?page=2"]),
        ('<a rel="next" href="board-2.html">2</a>', ["https://example.org/board-2.html"]),
        ('<a rel="next" href="install.html">Next</a>', []),
    ],
)
def test_the_next_page_of_a_board_is_followed_and_the_next_chapter_is_not(link, following):
    reading = html(f"<table><tr><th>Model<th>F1<tr><td>A<td>1.5</table>{link}")
    assert [found.url for found in reading.links] == following


def test_bold_that_follows_the_extremes_between_rows_marks_the_best():
    rows = ["A|**1.5**|**1.5**|2.5", "B|2.5|2.5|**1.5**", "C|3.5|3.5|3.5"]
    claims = markdown(pipes("Model|Zeta|Eta|Iota", *rows)).claims
    assert {claim.measure.implied_direction for claim in claims} == {"lower"}
    one_row = markdown(
        pipes("Model|Zeta|Eta|Iota", "A|**1.5**|**1.5**|**1.5**", rows[2], "D|4|4|4")
    )
    assert {claim.measure.direction for claim in one_row.claims} == {"unknown"}


def test_an_arrow_in_one_table_serves_the_same_metric_in_the_next():
    first, second = pipes("Model|Zeta ↓", "A|1.5"), pipes("Model|Zeta", "B|2.5")
    assert markdown("## Day", first, "## Night", second).claims[1].measure.direction == "lower"
