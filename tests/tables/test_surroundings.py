"""What headings, lead-ins and captions say of the table beside them."""

import pytest
from support.pages import grid, html, labelled, markdown, pipes

from sota_tracker.tables.interpret import NOT_RESULTS_REASON

CLASSES = pipes("Model|Day|Night", "Owl|61.4|58.2", "Jay|55.7|59.3")
SCORES = pipes("Model|F1", "Owl|61.4", "Jay|55.7")


def first(*blocks):
    return markdown("# Birds", "## Results", *blocks).claims[0]


@pytest.mark.parametrize(
    ("lead_in", "metric"),
    [
        ("Song classification (Micro-F1, %):", "Micro-F1"),
        ("The WERs are", "WER"),
        ("Success rates in the aviary, and what we saw there.", "Success rate"),
        ("Song ZEST(⬆) (click to expand)", "ZEST"),
    ],
)
def test_lead_in_names_the_metric(lead_in, metric):
    measure = first(lead_in, CLASSES).measure
    assert (measure.metric, measure.metric_guessed) == (metric, False)


def test_lead_in_outranks_the_usual_metrics():
    table = pipes("Model|Cora|CiteSeer|BACE|MUTAG", "Owl|61.4|58.2|70.1|80.3")
    assert first("Node classification (Micro-F1):", table).measure.metric == "Micro-F1"


def test_note_with_a_direction_names_the_metric():
    measure = first(CLASSES, "Word error rate (the lower, the better)").measure
    assert (measure.metric, measure.direction) == ("Word error rate", "lower")


@pytest.mark.parametrize(
    ("above", "dataset", "split"),
    [
        ("Bird Songs (Finches):", "Bird Songs (Finches)", None),
        ("BSF", "BSF", None),
        ("Here they are:", "Birds", None),
        ("### Stability", "Stability", None),
        ("### Top-k ranking on Aviary dataset", "Aviary", None),
        ("### Results on COCO test-dev2017 with a detector", "COCO", "test-dev2017"),
        ("Scores on cityscapes val set:", "cityscapes", "val"),
        ("It is computed on COCO 2017, with the first 100 COCO images.", "COCO 2017", None),
        ("Table 2: Results on the BraTS 2017 dataset.", "BraTS 2017", None),
        ("These are single models on dev:", "Birds", "dev"),
        ("### 12 epoch setting", "Birds", "12 epoch"),
        ("### Needle In A Haystack", "Needle In A Haystack", None),
    ],
)
def test_words_above_name_the_dataset(above, dataset, split):
    measure = first(above, SCORES).measure
    assert (measure.dataset, measure.split) == (dataset, split)


def test_caption_needs_no_colon():
    reading = markdown("Table 1 Hyper-parameters of each model", CLASSES)
    assert "Hyper-parameters" in reading.tables[0].caption
    assert reading.tables[0].skipped_because == NOT_RESULTS_REASON


def test_caption_is_found_around_a_deeply_wrapped_table():
    table = "<span>" * 14 + grid("Model|F1", "Owl|61.4") + "</span>" * 14
    reading = html(f"<figure>{table}<figcaption>Results on SQuAD.</figcaption></figure>")
    assert labelled(reading) == [("Owl", "SQuAD", None, "F1", 61.4)]


@pytest.mark.parametrize("caption", ["Comparison of KD methods.", "Results w/o FP."])
def test_initials_of_a_technique_are_no_metric(caption):
    assert first(f"Table 1: {caption}", CLASSES).measure.metric not in ("KD", "FP")


def test_group_names_its_metric_in_brackets():
    rows = [
        "Model|Short|Long",
        "From Finch (BLEU)||",
        "Owl|6.1|5.8",
        "To Finch (chrF)||",
        "Owl|31|35",
    ]
    assert [row[3] for row in labelled(markdown(pipes(*rows)))] == ["BLEU", "BLEU", "chrF", "chrF"]


@pytest.mark.parametrize(
    ("above", "metric"),
    [
        (["Table 1: Average Dice scores of each class."], "Dice score"),
        (["Table 1: Picking: Top-1 Success Rate (%)."], "Top-1 Success Rate"),
        (["Table 1: The average Recall@1 of each system."], "Recall@1"),
        (["Table 1: Results of the modules in Swin DER."], "Day"),
        (["### Low Quality Scenario"], "Day"),
        (["### Coherent Forecast Accuracy", "We report the RMSE."], "RMSE"),
        (["We report how they did. Then we compare their errors.", "", "Thanks to all."], "Day"),
    ],
)
def test_metric_is_the_one_that_the_words_mean(above, metric):
    assert first(*above, CLASSES).measure.metric == metric


def test_heading_calls_a_name_a_benchmark():
    assert first("### TaxiOwl Benchmarks", "#### Small models", SCORES).measure.dataset == "TaxiOwl"


def test_table_with_the_headers_of_results_holds_results():
    silent = pipes("Input|Day|Night", "sight|51.4|48.2", "sound|45.7|49.3")
    assert len(markdown("# Birds", "## Senses", silent).claims) == 0
    assert len(markdown("# Birds", "## Results", CLASSES, "## Senses", silent).claims) == 8


def test_title_of_a_cited_paper_names_no_metric():
    above = "Reported scores are those of Addressing Approximation Error in Birds. Thanks."
    assert first(above, CLASSES).measure.metric == "Day"


def test_caption_names_the_one_system_of_a_table_without_names():
    table = pipes("Dataset|F1", "SQuAD|61.4", "DROP|55.7")
    [claim, _] = markdown(
        "# Our many birds", "Table 1: Scores of the Owl UNet Model.", table
    ).claims
    assert claim.entrant.method == "Owl UNet"


def test_confusion_matrix_holds_no_results():
    assert not markdown("Table 1: Confusion matrix of the accuracy.", CLASSES).claims


@pytest.mark.parametrize("line", ["Dataset : https://example.org/x", "View Results on OwlHub"])
def test_line_that_leads_elsewhere_names_no_dataset(line):
    assert first(line, SCORES).measure.dataset == "Birds"


def test_heading_that_is_only_a_metric_outranks_the_usual_ones():
    table = pipes("Engine|TED-LIUM|FLEURS|VoxPopuli|GigaSpeech", "Owl|3.8|12.1|19.1|11.7")
    assert first("### Punctuation Error Rate", table).measure.metric == "Punctuation Error Rate"


def test_heading_that_gives_a_size_announces_no_sizes():
    assert first("### Small, number of parameters: 66 M", CLASSES).value == 61.4
