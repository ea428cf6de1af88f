import pytest
from support.saved import read_saved

from sota_tracker.records import Measure
from sota_tracker.registry.registry import get_builtin_registry


def stated(text, name="article.txt"):
    claims = read_saved(name, text).claims
    return [(claim.entrant.method, claim.measure.metric, claim.value) for claim in claims]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Kestrel-2 achieved an accuracy of 91.4% on ImageNet.", [("Kestrel-2", "accuracy", 91.4)]),
        ("Kestrel reaches 28.4 BLEU.", [("Kestrel", "BLEU", 28.4)]),
        ("Acme's Kestrel 2 Pro scored 86.4% on MMLU.", [("Kestrel 2 Pro", "", 86.4)]),
        ("Kestrel, a 7B model from Acme, posted a WER of 4.2%.", [("Kestrel", "WER", 4.2)]),
        (
            "The winner, night-owls, reached an F1 score of 0.81.",
            [("night-owls", "F1 score", 0.81)],
        ),
        ("In French, medusa led with an IoU of roughly 0.46.", [("medusa", "IoU", 0.46)]),
        (
            "The Kestrel-2 model also gets 88.5% top-1 accuracy.",
            [("Kestrel-2", "top-1 accuracy", 88.5)],
        ),
        ("Kestrel's F1 was 80.1.", [("Kestrel", "F1", 80.1)]),
        ("Kestrel outperforms Heron, achieving an FID of 2.1.", [("Kestrel", "FID", 2.1)]),
        ("Kestrel beat Heron, which scored 71.0 F1.", [("Heron", "F1", 71.0)]),
        ("Kestrel reached 71.0 F1, 3.2 points higher than Heron.", [("Kestrel", "F1", 71.0)]),
        (
            "Kestrel (Doe et al., 2024) obtains a perplexity of 18.3.",
            [("Kestrel", "perplexity", 18.3)],
        ),
        (
            "Kestrel reached an IoU of 0.53, compared with 0.45 for Heron.",
            [("Kestrel", "IoU", 0.53), ("Heron", "IoU", 0.45)],
        ),
        (
            "Kestrel won with an F1 of 80.5, followed by Heron with an F1 of 79.1.",
            [("Kestrel", "F1", 80.5), ("Heron", "F1", 79.1)],
        ),
        (
            "Kestrel scored 90.1 F1 while Heron scored 85.2 F1.",
            [("Kestrel", "F1", 90.1), ("Heron", "F1", 85.2)],
        ),
        ("Kestrel scored 90.1 F1 and Heron 85.2 F1.", [("Kestrel", "F1", 90.1)]),
        (
            "Kestrel had a category-aware correlation of 0.46.",
            [("Kestrel", "category-aware correlation", 0.46)],
        ),
    ],
)
def test_sentence_naming_system_metric_and_value_is_a_result(sentence, expected):
    assert stated(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "The best systems achieved an IoU of 0.51.",
        "Researchers reached an accuracy of 91%.",
        "It achieved an accuracy of 91%.",
        "The winning team achieved an accuracy of 91%.",
        "Models trained on ImageNet reach an accuracy of 80%.",
        "Kestrel improved accuracy by 3.5%.",
        "Kestrel achieved a 3.5% accuracy gain.",
        "Kestrel achieved a gain of 2.1 BLEU.",
        "Kestrel scored 2.1 BLEU higher than Heron.",
        "Kestrel raised accuracy from 70% to 75%.",
        "Kestrel had win probabilities of 0.35 to 0.47.",
        "Kestrel had a win probability of 0.47.",
        "Kestrel reached an accuracy of 70-75%.",
        "Kestrel beat the previous best accuracy of 80%.",
        "Kestrel could reach an accuracy of 99%.",
        "Kestrel did not reach an accuracy of 90%.",
        "Kestrel and Heron reached an accuracy of 90% and 80%, respectively.",
        "Kestrel has 7 billion parameters and was trained on 15,200 samples.",
        "Heron reached Kestrel 4.5 accuracy.",
        "Kestrel got 3 on MMLU questions wrong.",
    ],
)
def test_counts_gains_hopes_and_nameless_results_are_left(sentence):
    assert stated(sentence) == []


ARTICLE = """\
SHROOM-Visions results are in
Nineteen teams took part. Its hidden test set has 4,800 samples, or 1,200 per language.
In Italian, night-owls led with a correlation of about 0.56 and an IoU of 0.48.
The order of neighbouring rankings proved unstable.
"""


def test_article_results_are_approximate_secondary_and_keep_their_sentence():
    claim = read_saved("news.txt", ARTICLE).claims[0]
    assert (claim.approximate, claim.entrant.provenance) == (True, "secondary")
    assert claim.sentence.startswith("In Italian, night-owls led")
    assert claim.locator == "paragraph 3, sentence 1"


def test_article_results_land_on_the_official_boards():
    interpret = get_builtin_registry().interpret
    official = [
        Measure(metric=name, metric_text=name, dataset="SHROOM-Visions", split="IT")
        for name in ("Cor", "IoU")
    ]
    boards = [interpret(claim.measure).board_key for claim in read_saved("n.txt", ARTICLE).claims]
    assert boards == [interpret(measure).board_key for measure in official]


def test_facts_about_the_benchmark_are_kept():
    facts = {fact.kind: fact.number for fact in read_saved("news.txt", ARTICLE).facts}
    assert facts == {
        "participants": 19,
        "closed_test_set": None,
        "test_size": 1200,
        "unstable_ranks": None,
    }


def test_each_number_takes_the_benchmark_beside_it():
    text = "Kestrel scored 86.4% on MMLU and 92.0% on GSM8K."
    assert [c.measure.dataset for c in read_saved("a.txt", text).claims] == ["MMLU", "GSM8K"]


@pytest.mark.parametrize(
    ("sentence", "dataset", "split"),
    [
        ("On SWE-bench Pro, Kestrel 4.8 leads at 69.2%.", "SWE-bench Pro", None),
        ("Kestrel reached 62.0 BLEU on Fisher‑Spanish.", "Fisher-Spanish", None),
        ("Kestrel, trained on ImageNet, reached 62.0% accuracy.", "MMLU", None),
        ("Kestrel reached 62.0% accuracy on the hardest questions.", "MMLU", "hardest questions"),
        ("On Monday, Kestrel reached 62.0% accuracy on the dev set.", "MMLU", "dev"),
    ],
)
def test_result_stays_off_boards_that_it_was_not_measured_on(sentence, dataset, split):
    [claim] = read_saved("a.txt", f"News about MMLU\n{sentence}").claims
    assert (claim.measure.dataset, claim.measure.split) == (dataset, split)


def test_unregistered_benchmark_is_taken_from_the_opening():
    text = "OwlEval, a new benchmark, is out.\nKestrel achieved an F1 of 61.2."
    assert read_saved("a.txt", text).claims[0].measure.dataset == "OwlEval"


def test_sentence_wrapped_over_lines_is_one_sentence():
    text = "After a long week of runs, and to some surprise, Kestrel achieved\nan F1 of 61.2."
    assert stated(text) == [("Kestrel", "F1", 61.2)]


def test_menus_and_code_are_not_part_of_an_article():
    page = (
        "<nav>Heron reaches 50.0 F1.</nav><h1>News</h1><p><b>Kestrel</b> reaches 61.2 F1.</p>"
        "<pre>Wren reaches 10.0 F1.</pre>"
    )
    assert stated(page, "a.html") == [("Kestrel", "F1", 61.2)]


def test_page_with_a_results_table_takes_nothing_from_its_prose():
    page = (
        "Heron reaches 50.0 F1.\n\n| Model | F1 |\n|---|---|\n| Kestrel | 61.2 |\n| Wren | 60.0 |\n"
    )
    assert {method for method, _, _ in stated(page, "a.md")} == {"Kestrel", "Wren"}


def test_real_article_gives_its_four_results_and_no_more(corpus):
    reading = read_saved("a.txt", (corpus / "prose/shroom-visions.txt").read_bytes())
    assert [(c.entrant.method, c.measure.split, c.value) for c in reading.claims] == [
        ("vroom-vroom", "Chinese", 0.61),
        ("vroom-vroom", "Chinese", 0.53),
        ("TÜRKSAT", "English", 0.55),
        ("TÜRKSAT", "English", 0.49),
    ]
    assert {fact.number for fact in reading.facts} == {None, 27, 1200}
