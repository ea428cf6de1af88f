"""Rows that are no systems, and headers that are not what they first seem."""

import pytest
from support.pages import grid, html, labelled, markdown, meanings, pipes, sheet

from sota_tracker.records import Document
from sota_tracker.scrapers.formats.delimited import scrape_delimited


def methods(reading):
    return list(dict.fromkeys(claim.entrant.method for claim in reading.claims))


def captioned(caption, *rows):
    return markdown("# OwlNet: a study", "", f"Table 1: {caption}", pipes(*rows))


def spanned(*rows):
    return html(grid(*rows).replace("<table>", "<table><caption>Results</caption>"))


@pytest.mark.parametrize(
    "rows",
    [
        ["|Wren|Lark", "kettle|61.0|63.5", "spoon|40.2|44.1", "Mean|50.6|53.8"],
        ["Object|Wren|Lark", "kettle|61.0|63.5", "spoon|40.2|44.1"],
        ["Quantity|Unit|Wren|Lark", "kettle|kg|61.0|63.5", "spoon|g|40.2|44.1"],
    ],
)
def test_rows_of_classes_put_the_systems_in_the_header(rows):
    first = labelled(captioned("Accuracy on Pantry-9.", *rows))[0]
    assert first == ("Wren", "Pantry-9", "kettle", "Accuracy", 61.0)


def test_an_average_of_known_models_leaves_them_systems():
    rows = ["|Logic|Recipes", "GPT-4|61.0|63.5", "Llama 3|40.2|44.1", "Average|50.6|53.8"]
    assert methods(captioned("Accuracy.", *rows))[:2] == ["GPT-4", "Llama 3"]


def test_a_class_may_share_its_name_with_a_benchmark():
    rows = ["Object|Wren|Lark", "tape|61.0|63.5", "glue|40.2|44.1", "pins|9.1|9.5", "ink|3.5|4.5"]
    reading = captioned("Accuracy on Desk-9.", *rows, "pen|7.5|8.5")
    assert {claim.measure.dataset for claim in reading.claims} == {"Desk-9"}


def test_rows_with_arrows_are_metrics():
    reading = captioned("Results.", "|WR|LK", "Tidiness ↑|0.61|0.63", "Spills ↓|4.2|3.1")
    assert methods(reading) == ["WR", "LK"]
    assert [meaning.direction for meaning in meanings(reading)[:2]] == ["higher", "lower"]


def test_the_column_that_says_ours_names_the_systems():
    rows = [f"ResNet-50|{name}|7{n}.5" for n, name in enumerate(["Flip", "Blur", "Ours"])]
    reading = captioned("Results.", "Network|Training method|Accuracy", *rows)
    assert methods(reading) == ["Flip", "Blur", "OwlNet"]


def test_letters_that_number_the_rows_are_not_their_names():
    reading = captioned("Results.", "|Pooling|F1", "(a)|Sum|70.5", "(b)|Gated|71.5")
    assert methods(reading) == ["Sum", "Gated"]


def test_a_number_format_is_a_setting():
    [_, claim] = captioned("Results.", "Format|F1", "FP16|70.5", "INT4|68.5").claims
    assert (claim.entrant.method, claim.config) == ("OwlNet", {"Format": "INT4"})


@pytest.mark.parametrize("name", ["Time limit", "#Classes", "Params (M)", "Seq. length", "Total"])
def test_a_row_of_facts_about_the_columns_is_no_system(name):
    rows = ["Method|Rivers|Roads", f"{name}|60|90", "Wren|70.5|61.5", "TIME|71.5|62.5"]
    assert methods(captioned("Accuracy.", *rows)) == ["Wren", "TIME"]


def test_a_fraction_that_keeps_coming_back_is_a_setting():
    rows = [f"Net{n}|{0.5 if n % 2 else '-'}|7{n}.5" for n in range(4)]
    reading = captioned("Results.", "Model|Margin|F1", *rows)
    assert {claim.measure.metric for claim in reading.claims} == {"F1"}


def test_a_column_of_perfect_scores_is_no_setting():
    rows = [f"Net{n}|100.0|7{n}.5" for n in range(4)]
    assert len(captioned("Accuracy.", "Model|Easy|Hard", *rows).claims) == 8


def test_a_folded_table_may_start_with_a_setting():
    reading = captioned("Results.", "Layers|F1|Layers|F1", "1|70.5|3|72.5", "2|71.5|4|73.5")
    assert [claim.config["Layers"] for claim in reading.claims] == ["1", "2", "3", "4"]


def test_a_nameless_row_of_words_renames_the_columns_under_the_same_heading():
    reading = spanned(
        "|F1*2", "Method|Rivers|Roads", "Wren|70.5|61.5", "|Lakes|Rails", "Wren|1.5|2.5"
    )
    assert [(c.measure.metric_text, c.value) for c in reading.claims[2:]] == [
        ("F1 / Lakes", 1.5),
        ("F1 / Rails", 2.5),
    ]


def test_a_label_beside_the_whole_table_does_not_lengthen_its_header():
    reading = spanned("Trials^4|Method|F1|EM", *(f"Net{n}|7{n}.5|6{n}.5" for n in range(3)))
    assert methods(reading) == ["Net0", "Net1", "Net2"]


def test_initials_under_a_metric_do_not_replace_it():
    reading = spanned("Method^2|RMSE*3", "AP|QX|ZV", "Wren|0.5|0.6|0.7")
    assert {(m.metric, m.direction) for m in meanings(reading)} == {("RMSE", "lower")}


def test_an_arrow_marks_the_upper_header_as_the_metric():
    reading = spanned("Method^2|Crumbs left (↓)*2", "Sofa|Rug", "Wren|0.5|0.6")
    assert [row[2:4] for row in labelled(reading)] == [
        ("Sofa", "Crumbs left"),
        ("Rug", "Crumbs left"),
    ]


def test_time_beside_datasets_is_a_metric():
    reading = spanned("Method^2|COCO*2|Time^2", "AP|AR", "Wren|40.5|50.5|0.3")
    assert reading.claims[-1].measure.metric == "Time"


def test_an_average_takes_no_direction_from_a_metric_after_it():
    reading = captioned("Results.", "Method|Rivers|Roads|Avg.|RMSE", "Wren|70.5|61.5|66.0|0.4")
    assert meanings(reading)[2].direction == "unknown"


@pytest.mark.parametrize(("unit", "direction"), [("tokens/s", "higher"), ("ms", "lower")])
def test_the_unit_says_which_way_a_speed_runs(unit, direction):
    [meaning] = meanings(markdown(pipes(f"Model|Decoding speed ({unit})", "Wren|31.5")))
    assert meaning.direction == direction


@pytest.mark.parametrize(("header", "name"), [("Trained with", "SIM"), ("Train set", "2000")])
def test_a_training_set_is_a_setting_whatever_its_name(header, name):
    rows = [f"Model|{header}|F1", f"Wren|{name}|70.5", f"Lark|{name}|71.5"]
    assert [claim.config for claim in captioned("Results.", *rows).claims] == [{header: name}] * 2


@pytest.mark.parametrize(
    ("caption", "dataset"),
    [
        ("Pantry2020 benchmark. We write diversity as Div.", "Pantry2020"),
        ("Results on the PX9, QY7 [12] and RZ5 datasets.", "PX9 and QY7 and RZ5"),
    ],
)
def test_datasets_in_captions(caption, dataset):
    assert labelled(captioned(caption, "Method|F1", "Wren|70.5"))[0][1] == dataset


def test_a_heading_prefers_its_plain_metric_to_its_task():
    heading = "## 2) Recipe Similarity (Accuracy)"
    assert labelled(markdown(heading, pipes("Model|Test", "Wren|70.5")))[0][3] == "Accuracy"


def test_the_columns_of_a_dashed_rule_are_no_part_of_the_next_name():
    name = '<span class="ltx_ERROR undefined">\\cdashline</span>1-2\nWren'
    assert methods(spanned("Method|F1", f"{name}|70.5")) == ["Wren"]


@pytest.mark.parametrize(
    ("header", "size", "score"),
    [
        ("Params (M)", "7.000", "85,3"),
        ("Params (M)", "7 000", "85,3"),
        ("Params (M)", "7,000", "85.3"),
        ("Params (B)", "7.000", "85.3"),
        ("Params（M）", "7000", "85.3"),
    ],
)
def test_a_size_is_spelt_as_the_scores_beside_it_are(header, size, score):
    [claim] = sheet(f"Model|{header}|F1", f"Wren|{size}|{score}").claims
    assert claim.entrant.parameters == 7e9


def test_terminal_colours_do_not_shift_a_markdown_row():
    reading = markdown("|Model|F1|", "|-|-|", "\x1b[1;32m|Wren|70.5|\x1b[0m")
    assert [(claim.entrant.method, claim.value) for claim in reading.claims] == [("Wren", 70.5)]


def test_terminal_colours_are_no_part_of_a_csv_cell():
    document = Document("scores.csv", b"Model,F1\n\x1b[1mWren\x1b[0m,\x1b[32m70.5\x1b[0m\n")
    [claim] = scrape_delimited(document).claims
    assert (claim.entrant.method, claim.value) == ("Wren", 70.5)
