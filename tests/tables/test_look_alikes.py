"""Numbers that look like scores, and labels that look like systems, datasets or metrics."""

import pytest
from support.pages import grid, html, labelled, markdown, pipes

from sota_tracker.registry.registry import get_builtin_registry


def captioned(caption, *rows):
    return f"\nTable 1: {caption}\n{pipes(*rows)}"


def values(*blocks):
    return [(claim.entrant.method, claim.value) for claim in markdown(*blocks).claims]


def meanings(*blocks):
    return [get_builtin_registry().interpret(claim.measure) for claim in markdown(*blocks).claims]


@pytest.mark.parametrize(
    "rows",
    [
        ["Model|F1|Against base", "Owl|0.5|+4%", "Jay|0.4|-8%"],
        ["Model|F1|Relative", "Owl|0.5|104", "Jay|0.4|92"],
        ["Model|F1|p-value", "Owl|0.5|0.04", "Jay|0.4|0.31"],
        ["Model|F1|Lambda", "Owl|0.5|0.7", "Jay|0.4|0.7"],
        ["Model|F1", "Owl|0.5", "Jay|0.4", "Increase|25%"],
    ],
)
def test_changes_and_settings_beside_scores_are_none(rows):
    assert values(pipes(*rows)) == [("Owl", 0.5), ("Jay", 0.4)]


def test_greek_letter_whose_values_all_differ_stays_a_score():
    assert len(values(pipes("Model|F1|Alpha", "Owl|0.5|0.71", "Jay|0.4|0.63"))) == 4


def test_span_of_layers_is_a_setting():
    rows = ["Model|Skipped|F1", "Owl|1 → 3|0.5", "Jay|2 → 4|0.4", "Tit|3 → 6|0.3"]
    assert values(pipes(*rows)) == [("Owl", 0.5), ("Jay", 0.4), ("Tit", 0.3)]


@pytest.mark.parametrize(
    "table",
    [
        captioned("Hyperparameter values.", "Name|Outlier|Imbalance", "tau|0.5|0.1", "mu|1.5|2.5"),
        captioned("Inter-annotator agreement.", "Topic|Kappa", "Birds|0.8", "Fish|0.7"),
        captioned("Comparing the cohorts.", "|Ill|Well", "Age|71.5|68.2", "Female|0.4|0.5"),
    ],
)
def test_table_about_settings_or_people_gives_nothing(table):
    assert values(table) == []


def test_drawdown_printed_as_negative_is_better_when_higher():
    table = "Model|Max Drawdown", "Owl|{0}0.1", "Jay|{0}0.3"
    negative, positive = (meanings(pipes(*table).format(sign))[0] for sign in ("-", ""))
    assert (negative.direction, positive.direction) == ("higher", "lower")
    assert negative.board_key != positive.board_key


@pytest.mark.parametrize("caption", ["Sensitivity analysis.", "Results with mixed precision."])
def test_metric_name_in_another_sense_names_no_metric(caption):
    assert meanings(captioned(caption, "Model|Wetland", "Owl|0.5"))[0].direction == "unknown"


def test_caption_that_is_only_a_number_is_read():
    assert html(f"<figure><figcaption>Table 2:</figcaption>{grid('Model|F1', 'Owl|0.5')}").claims


def test_score_on_two_benchmarks_belongs_to_neither():
    [meaning] = meanings(captioned("Results on SQuAD and XSum.", "Model|F1", "Owl|0.5"))
    assert (meaning.dataset, meaning.split, meaning.identified) == ("SQuAD and XSum", None, False)


@pytest.mark.parametrize(
    ("header", "splits"),
    [
        ("Model|Site 1|Site 2|Site 3", ["Site 1", "Site 2", "Site 3"]),
        ("Model|Marsh|Coast|Average", ["Marsh", "Coast", "Average"]),
    ],
)
def test_numbered_or_averaged_headers_are_subsets(header, splits):
    assert [m.split for m in meanings(pipes(header, "Owl|0.5|0.3|0.4"))] == splits


def test_initials_of_domains_are_no_metrics():
    found = meanings(captioned("Error rates.", "Model|A|C|P|R", "Owl|1.5|2.5|3.5|4.5"))
    assert {meaning.direction for meaning in found} == {"lower"}


def test_class_named_like_a_metric_keeps_the_metric_above_it():
    rows = ["Metric|Jay|Ours", "Accuracy||", "Toxic|0.5|0.6", "Polite|0.7|0.8"]
    assert {(m.metric, m.split) for m in meanings(pipes(*rows))} == {
        ("Accuracy", "Toxic"),
        ("Accuracy", "Polite"),
    }


def test_arrowed_parts_of_a_header_are_metrics():
    rows = ["Model|Outcome (HIT↓ / KEPT↑)", "Owl|9.5 / 80.5"]
    assert [(m.metric, m.direction) for m in meanings(pipes(*rows))] == [
        ("HIT", "lower"),
        ("KEPT", "higher"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        ["|GRU|XGBoost|Owl", "Marsh|0.1|0.2|0.3", "Coast|0.4|0.5|0.6"],
        ["|Jay|Tit|Owl", "Subject 1|0.1|0.2|0.3", "Subject 2|0.4|0.5|0.6"],
        ["Classes|Jay|Tit|Owl", "Marsh|0.1|0.2|0.3", "Coast|0.4|0.5|0.6"],
    ],
)
def test_systems_are_found_in_columns_without_a_mark(rows):
    assert ("Owl", 0.6) in values(captioned("Accuracy.", *rows))


def test_rows_that_head_the_scores_of_another_table_are_no_systems():
    plain = captioned("Accuracy.", "Method|Marsh|Coast", "Owl|0.1|0.2")
    turned = captioned("Accuracy of more.", "|Jay|Tit", "Marsh|0.3|0.4", "Coast|0.5|0.6")
    assert {method for method, _ in values(plain, turned)} == {"Owl", "Jay", "Tit"}


def test_names_over_the_pages_datasets_are_systems():
    listing = grid("Environment|Steps", "Marsh|100", "Coast|200")
    scores = grid("Budget^2|Jay*2|Tit*2", "Marsh|Coast|Marsh|Coast", "5|0.1|0.2|0.3|0.4")
    found = labelled(html(f"<h2>Setup</h2>{listing}<h2>Results</h2>{scores}"))
    assert [row[:2] for row in found if row[-1] == 0.4] == [("Tit", "Coast")]


def test_dataset_and_metric_stacked_in_the_corner_head_the_columns():
    table = grid("Dataset|Marsh|Coast", "Metric|F1|AUC", "Jay|0.1|0.2", "Tit|0.3|0.4")
    assert labelled(html(table))[-1] == ("Tit", "Coast", None, "AUC", 0.4)


def test_datasets_beside_benchmark_headers_were_trained_on():
    rows = ["Datasets|Backbone|MNIST|SVHN", "Scrawl|small|0.9|0.8", "Scrawl|large|0.95|0.85"]
    claim = markdown(pipes(*rows)).claims[0]
    assert (claim.entrant.method, claim.config) == ("small", {"Datasets": "Scrawl"})


def test_headers_beside_known_models_are_models_and_no_datasets():
    table = grid("Method^2|GCN*2|NEST*2", "F1|AUC|F1|AUC", "Owl|0.1|0.2|0.3|0.4")
    assert [claim.config for claim in html(table).claims[::2]] == [
        {"model": "GCN"},
        {"model": "NEST"},
    ]


def test_label_that_hangs_from_the_header_does_not_make_rows_headers():
    rows = ["Trial|Outcome*3", "1^3|Model|F1|AUC", "Owl|0.1|0.2", "Jay|0.3|0.4", "2|Owl|0.5|0.6"]
    assert [row[-1] for row in labelled(html(grid(*rows)))] == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Owl (this code)", "Owl"),
        ("Owl from (Finch et al., 2020)", "Owl"),
        ('Owl (Ours) <span class="tag">Fast</span>', "Owl"),
        ("<cite class='ltx_cite'>Finch et al. (2020)</cite>", "Finch et al. (2020)"),
    ],
)
def test_name_loses_what_is_printed_beside_it(cell, name):
    page = f"<table><tr><th>Model<th>F1<tr><td>{cell}<td>0.5</table>"
    assert labelled(html(page))[0][0] == name


def test_numbers_with_a_spread_are_scores_under_any_header():
    rows = ["Model|φ|F1", "Owl|0.7 ± 0.1|0.5", "Jay|0.6 ± 0.2|0.4"]
    assert len(values(pipes(*rows))) == 4


@pytest.mark.parametrize(
    "rows",
    [
        ["Model|labeled|Unlb|Dice", "Owl|96|0|0.5", "Jay|7|63|0.4"],
        ["Model|seen / new clips|Dice", "Owl|0 / 116|0.5", "Jay|7 / 63|0.4"],
        ["Model|Clips|Crop|Wood-9", "Owl|2|centre|0.5", "Jay|2|left|0.4"],
        ["Model|Dice|P-value (Dice)", "Owl|0.5|0.016", "Jay|0.4|0.002"],
        ["Model|Effective Bits|Dice", "|(7B, 70B)|", "Owl|3.15|0.5", "Jay|3.94|0.4"],
        [
            "Model|Dice",
            "r (%)|70",
            "Owl|0.5",
            "Jay|0.4",
            "Standard deviation|0.05",
            "Params(K)|5.4",
            "Avg Length|4915.8",
        ],
    ],
)
def test_what_a_system_was_given_is_no_score(rows):
    assert values("## Results", pipes(*rows)) == [("Owl", 0.5), ("Jay", 0.4)]


@pytest.mark.parametrize(
    "table",
    [
        captioned("Rankings of the models.", "Model|Accuracy|F1", "Owl|1|2", "Jay|2|1"),
        captioned(
            "Comparison and statistics of sketch datasets.", "Model|Strokes|Fill", "Owl|4.5|1.2"
        ),
        pipes(
            "Model|Batch Size|Steps|LR|Generator Size",
            "Owl|256|700|0.1|0.33",
            "Jay|512|300|0.2|1.0",
        ),
    ],
)
def test_places_statistics_and_recipes_are_no_results(table):
    assert values(table) == []


@pytest.mark.parametrize("header", ["REL↓", "test-std", "Sem.", "SD ↓", "Issue Resolution Rate"])
def test_score_with_the_letters_of_a_gain_spread_or_setting_stays(header):
    assert values(pipes(f"Model|F1|{header}", "Owl|0.5|0.15")) == [("Owl", 0.5), ("Owl", 0.15)]


def test_game_that_starts_like_a_setting_stays():
    rows = ["Game|OwlNet|JayNet", "Alien|1976.3|3069.1", "BeamRider|7146.6|6846.2"]
    assert len(values("## Results", pipes(*rows))) == 4


@pytest.mark.parametrize("caption", ["MAE pretrained backbones.", "All questions were resolved."])
def test_word_of_a_metric_in_another_sense_names_none(caption):
    table = captioned(f"Results. {caption}", "Model|Day|Night", "Owl|0.5|0.6")
    assert meanings(table)[0].direction == "unknown"


@pytest.mark.parametrize("name", ["Owl (MIA’22)", "Owl<sub>CVPR’2015</sub>"])
def test_venue_is_no_part_of_a_name(name):
    assert values(pipes("Model|F1", f"{name}|0.5")) == [("Owl", 0.5)]


def test_out_of_distribution_is_no_distribution_of_data():
    table = pipes("Model|OwlBench|JayBench", "Owl|35.9|28.1")
    assert len(values("## Out-of-Distribution Generalization", table)) == 2


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["4", "4", "8", "8"], 4),
        (["315136", "78784", "12", "5"], 4),
        (["55", "61", "70", "48"], 8),
        (["0", "0", "0", "0"], 8),
        (["95.3", "95.3", "95.3", "95.3"], 8),
        (["315", "78", "**412**", "5"], 8),
    ],
)
def test_unfamiliar_column_beside_a_metric_has_to_look_measured(cells, count):
    rows = [f"Net{row}|6{row}.5|{cell}" for row, cell in enumerate(cells)]
    assert len(values(pipes("Model|F1|Zest", *rows))) == count


@pytest.mark.parametrize(
    ("name", "way"),
    [("Crash tolerance", "unknown"), ("Crash count", "lower"), ("Cardiac bssFP", "unknown")],
)
def test_bad_thing_must_be_what_a_name_counts(name, way):
    assert get_builtin_registry().direction_of(name) == way


@pytest.mark.parametrize("cell", ["9.528", "51ms"])
def test_measured_number_before_the_metrics_is_a_score(cell):
    assert len(values(pipes("Model|Zest|F1", f"Owl|{cell}|0.55"))) == 2


def test_averages_of_different_parts_differ_in_a_label():
    tables = (
        pipes(f"Model|{parts}|Average", f"Owl|1.5|2.5|{mean}")
        for parts, mean in [("F1|EM", 2.0), ("BLEU|ROUGE", 2.1)]
    )
    averages = [c for c in markdown("## SQuAD", *tables).claims if c.value >= 2 and c.value < 2.5]
    assert averages[0].config != averages[1].config
