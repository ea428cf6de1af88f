"""Tables and columns need some sign of holding results, in their words or in their digits."""

import pytest
from support.pages import html, labelled, markdown, pipes

from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.tables.interpret import NOT_RESULTS_REASON

MEASURED = ["Model|Dawn|Dusk", "Owl|61.4|58.2", "Jay|55.7|49.3"]


def read(caption, *rows):
    return markdown(f"\nTable 1: {caption}\n{pipes(*rows)}")


def values(reading):
    return [claim.value for claim in reading.claims]


def directions(reading):
    return {get_builtin_registry().interpret(claim.measure).direction for claim in reading.claims}


@pytest.mark.parametrize(
    "caption",
    [
        "Fitted curve coefficients for each bird.",
        "Motor performance parameters.",
        "Score gains over the plain network.",
        "RAM (in MB) on CIFAR-10.",
    ],
)
def test_caption_about_something_else_gives_nothing(caption):
    reading = read(caption, *MEASURED)
    assert not reading.claims
    assert reading.tables[0].skipped_because == NOT_RESULTS_REASON


def test_symbol_that_spells_a_metric_does_not_outweigh_the_caption():
    assert not read("Solver parameters.", "Model|δ1|p", "Owl|0.31|2.5", "Jay|0.62|1.5").claims


@pytest.mark.parametrize(
    ("caption", "rows"),
    [
        ("Decoder settings.", ["Model|F1|EM", *MEASURED[1:]]),
        ("Decoder settings.", [MEASURED[0], "Owl|**61.4**|**58.2**", MEASURED[2]]),
        ("Comparison of decoder architectures.", MEASURED),
        ("Birds at twilight.", MEASURED),
    ],
)
def test_metrics_bold_cells_or_measured_numbers_show_results(caption, rows):
    assert values(read(caption, *rows)) == [61.4, 58.2, 55.7, 49.3]


def test_round_numbers_under_a_silent_caption_give_nothing():
    assert not read("Birds at twilight.", "Model|Dawn|Dusk", "Owl|0.1|0.5", "Jay|0.25|0.5").claims


def test_pinned_metric_needs_no_sign():
    table = pipes("Model|Dawn|Dusk", "Owl|0.1|0.5", "Jay|0.25|0.5")
    assert len(markdown(f"\nTable 1: Birds at twilight.\n{table}", metric="F1").claims) == 4


def test_round_numbers_before_precise_scores_are_a_setting():
    claims = markdown(pipes("Model|Guidance|F1", "Owl|0.5|61.4", "Jay|0.25|55.7")).claims
    assert [(c.value, c.config) for c in claims] == [
        (61.4, {"Guidance": "0.5"}),
        (55.7, {"Guidance": "0.25"}),
    ]


def test_class_with_low_scores_is_no_setting():
    reading = read("F1 by class.", "Model|Moth|Vole|Frog", "Owl|0.3|61.4|50.2", "Jay|1.2|55.7|48.1")
    assert len(reading.claims) == 6


@pytest.mark.parametrize(
    "rows",
    [
        ["Model|F1|F1 Rank", "Owl|61.4|1", "Jay|55.7|2"],
        ["Model|F1|Avg. tool calls", "Owl|61.4|2.31", "Jay|55.7|3.12"],
        ["Model|F1|t-statistic", "Owl|61.4|2.31", "Jay|55.7|3.12"],
        ["Model|F1", "Batch size|64", "Owl|61.4", "Jay|55.7"],
        ["Dataset|\\|C\\||AbNet|CdNet", "MNIST|10|61.4|55.7"],
    ],
)
def test_ranks_counts_and_statistics_beside_scores_are_none(rows):
    assert values(markdown("## Results", pipes(*rows))) == [61.4, 55.7]


def test_one_fact_about_each_dataset_is_no_system():
    table = pipes("Dataset|Answers per query", "HotpotQA|2.4", "SciFact|1.3")
    assert not markdown("## What you can load", table).claims


def test_caption_about_time_overrides_the_usual_metric():
    assert directions(read("Wall time in seconds on CIFAR-10.", *MEASURED)) == {"lower"}


def test_system_named_like_a_metric_does_not_take_its_direction():
    rows = ["Model|PPL|Burst", "Owl|0.84|0.53", "Jay|0.95|0.65"]
    assert directions(read("AUROC of two detectors.", *rows)) == {"higher"}
    assert "lower" in directions(read("AUROC too.", rows[0], "Owl|8.4|0.53", "Jay|9.5|0.65"))


def test_dataset_that_begins_like_a_metric_is_a_dataset():
    top = "".join(f'<th colspan="2">{name}</th>' for name in ("Ab12", "RPE1", "Cd34", "Wren"))
    cells = "".join(f"<td>0.{number}1</td>" for number in range(1, 9))
    reading = html(
        f"<table><tr><th></th>{top}</tr><tr><th>Model</th>{'<th>u</th><th>v</th>' * 4}</tr>"
        f"<tr><td>Owl</td>{cells}</tr></table>"
    )
    assert "RPE1" in {claim.measure.dataset for claim in reading.claims}


def test_percentages_are_not_the_usual_absolute_error():
    reading = read("Samples on QM9.", "Model|Intact (%)|Fresh (%)", *MEASURED[1:])
    assert directions(reading) == {"unknown"}


def test_pair_in_brackets_is_two_results():
    reading = markdown(pipes("Model|MNIST (AUROC, AP)", "Owl|(61.4, 58.2)", "Jay|(55.7, 49.3)†"))
    found = [(metric, value) for *_, metric, value in labelled(reading)]
    assert found == [("AUROC", 61.4), ("AP", 58.2), ("AUROC", 55.7), ("AP", 49.3)]


def test_mixture_of_datasets_was_trained_on():
    table = pipes("Model|Dataset|AP", "Owl|COCO+LVIS+VOC|61.4", "Jay|COCO+LVIS+VOC|55.7")
    claim = markdown("## Results on MPII", table).claims[0]
    assert (claim.measure.dataset, claim.config) == ("MPII", {"Dataset": "COCO+LVIS+VOC"})


def test_description_does_not_displace_the_names():
    table = pipes("Encoding|Description|F1", "Owl|counts events|61.4", "Jay|keeps times|55.7")
    assert [claim.entrant.method for claim in markdown(table).claims] == ["Owl", "Jay"]


def test_caption_stranded_in_its_own_figure_is_found():
    reading = html(
        '<figure class="ltx_table"><figcaption>Table 1: F1 on SQuAD.</figcaption></figure>\n'
        '<div><table class="ltx_tabular"><tr><td>Model</td><td>F1</td></tr>'
        "<tr><td>Owl</td><td>61.4</td></tr></table></div>"
    )
    assert reading.claims[0].measure.dataset == "SQuAD"


@pytest.mark.parametrize(
    "rows",
    [
        ["Model|RTE|QQP", "Owl|16|32", "Jay|32|32"],
        ["Model|Precision", "Owl|32", "Jay|16", "Tit|4"],
        ["SN|Dataset|Metric", "1|Owls|rating", "2|Jays|clicks"],
        ["Model|Length penalty|LM weight", "Owl|0.84|0.61", "Jay|0.37|0.55"],
    ],
)
def test_settings_and_serial_numbers_need_no_caption_to_give_nothing(rows):
    assert not markdown("## Results", pipes(*rows)).claims


def test_epochs_on_a_benchmark_are_no_score_on_it():
    table = pipes("Model|Fine-tuning epochs on ImageNet|Top-1", "Owl|100|61.4", "Jay|50|55.7")
    assert values(markdown(table)) == [61.4, 55.7]


def test_links_under_a_header_for_models_are_no_names():
    table = pipes("Arch|WER|Model", "Owl|6.1|[Download](a.pt)", "Jay|5.7|[Download](b.pt)")
    assert [claim.entrant.method for claim in markdown(table).claims] == ["Owl", "Jay"]


def test_parts_of_a_cell_are_not_named_after_a_unit():
    text = 'Speed is in ms/token, and each cell has "dev / test".'
    reading = markdown(text, pipes("Model|F1", "Owl|61.4 / 58.2"))
    assert [claim.measure.split for claim in reading.claims] == ["dev", "test"]


def test_short_names_of_rouge_are_read_together():
    reading = markdown(pipes("Model|R1|R2|RL", "Owl|41.4|18.2|38.0"))
    assert [claim.measure.metric for claim in reading.claims] == ["ROUGE-1", "ROUGE-2", "ROUGE-L"]
