import pytest
from support.pages import html, labelled, markdown, pipes, sheet, values

from sota_tracker.registry.registry import get_builtin_registry


def metrics(reading):
    return list(dict.fromkeys(claim.measure.metric for claim in reading.claims))


def directions(reading):
    meanings = {
        c.measure.metric_text: get_builtin_registry().interpret(c.measure) for c in reading.claims
    }
    return {header: meaning.direction for header, meaning in meanings.items()}


def captioned(caption, *rows):
    return markdown(f"Table 1: {caption}", pipes(*rows))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Model|Score", "A|90", "B|80"], [("A", 90), ("B", 80)]),
        (["Team|Score|Entries", "A|2001|3", "B|1999|4"], [("A", 2001), ("B", 1999)]),
        (["Model|F1", "1|0.9", "2|0.8"], [("1", 0.9), ("2", 0.8)]),
        (["Model|Solved", "A|45/50", "B|30/50"], [("A", 45), ("B", 30)]),
        (["Model|Pass rate", "A|45/50 (90%)"], [("A", 90)]),
        (["Model|Accuracy", "A|91,234"], [("A", 91.234)]),
        (["Model|Cost per 100 calls", "A|0.5"], [("A", 0.5)]),
        (["Model|Median time to first token", "A|0.5"], [("A", 0.5)]),
        (["Model|F1", "A [[weights](https://a.org)], [[demo]](https://b.org)|0.5"], [("A", 0.5)]),
        (["Model|F1|Time|Avg. #Hops|Queries", "A|0.5|2019|3.5|14,000"], [("A", 0.5)]),
        (["Init checkpoint|Resolution|F1", "[a1](https://a.org)|64x64|0.5"], [("a1", 0.5)]),
        (["Split 1||F1", "A|CVPR’19|0.5", "A|ECCV’20|0.5"], [("A", 0.5), ("A", 0.5)]),
        (["Dataset|MNIST|SVHN", "Alpha|0.9|0.8"], [("Alpha", 0.9), ("Alpha", 0.8)]),
    ],
)
def test_a_small_table_gives_its_scores_and_nothing_else(rows, expected):
    assert values(markdown(pipes(*rows))) == expected


@pytest.mark.parametrize(
    ("caption", "rows"),
    [
        ("Comparison between other pose datasets.", ["|Foo|Bar", "Clips|1.5|2.5"]),
        ("Sets for evaluation.", ["Sets|Total", "Train|52.1h", "Test|4.1h"]),
        ("Corpora and their accuracy.", ["Corpus|#Docs|#Labels|Density", "Foo|10|2|0.5"]),
        ("Relative results.", ["Model|F1|EM", "A|100%|100%", "B|102.7%|99.0%"]),
    ],
)
def test_statistics_and_relative_scores_give_nothing(caption, rows):
    assert captioned(caption, *rows).claims == []


@pytest.mark.parametrize("pin", [{"metric": "Zeta"}, {"direction": "lower"}, {"dataset": "Foo"}])
def test_a_pin_is_evidence_that_a_table_holds_results(pin):
    table = pipes("Who|Zeta", "A|1.5")
    assert (values(markdown(table)), values(markdown(table, **pin))) == ([], [("A", 1.5)])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Showing 1 of 9 results", (1, 9)),
        ("Showing 11 to 11 of 1,200 entries", (1, 1200)),
        ("1 of 9 models beats the baseline.", (None, None)),
    ],
)
def test_a_page_may_say_that_it_shows_only_some_rows(line, expected):
    reading = markdown(pipes("Model|F1", "A|0.5"), line)
    assert (reading.loaded, reading.total) == expected


def test_a_file_without_a_header_keeps_its_first_row():
    assert values(sheet("A|0.9", "B|0.8")) == [("A", 0.9), ("B", 0.8)]


def test_each_cell_keeps_its_own_unit():
    claims = markdown(pipes("Model|Latency", "A|12 ms", "B|1.5 s")).claims
    assert [claim.measure.unit for claim in claims] == ["ms", "s"]


def test_a_folded_table_goes_on_in_its_right_half():
    claims = markdown(pipes("Model|F1|Model|F1", "A|1.5|C|3.5", "B|2.5|D|4.5")).claims
    assert [claim.entrant.method for claim in claims] == list("ABCD")
    assert (claims[3].value, claims[3].locator) == (4.5, "table 1, row 3, column 4")


def test_a_header_may_join_a_system_and_a_metric():
    reading = markdown(pipes("Dataset|AbNet-MSE|AbNet-MAE|CdNet-MSE", "ETTh1|0.1|0.2|0.3"))
    assert [(row[0], row[3], row[4]) for row in labelled(reading)] == [
        ("AbNet", "MSE", 0.1),
        ("AbNet", "MAE", 0.2),
        ("CdNet", "MSE", 0.3),
    ]


def test_short_headers_name_metrics_only_in_company():
    assert metrics(markdown(pipes("Model|P|R", "A|0.1|0.2"))) == ["Precision", "Recall"]
    assert metrics(markdown(pipes("Model|R|F1", "A|0.1|0.2"))) == ["R", "F1"]


def test_a_captions_metric_beats_the_usual_one_unless_the_benchmarks_disagree():
    errors = captioned("Test error (%).", "Method|CIFAR-10|SVHN", "A|4.1|1.9")
    assert set(directions(errors).values()) == {"lower"}
    mixed = captioned("Perplexity and zero-shot results.", "Method|WikiText-2|PIQA", "A|5.1|78.0")
    assert directions(mixed) == {"WikiText-2": "lower", "PIQA": "higher"}


def test_an_average_rank_and_a_frame_rate_keep_their_own_direction():
    rows = ("Method|Foo|Avg. rank", "A|4.1|1.5")
    assert directions(captioned("Results, higher is better.", *rows))["Avg. rank"] == "lower"
    assert directions(markdown(pipes("Model|Time (fps)", "A|30.5"))) == {"Time (fps)": "higher"}


def test_an_unknown_benchmark_takes_the_direction_of_those_that_it_follows():
    rows = [f"M{n}|{n}.5|{n}.1|{n}.2|{9 - n}.5" for n in range(4)]
    found = directions(markdown(pipes("Model|MMLU|PIQA|FooBench|BarBench", *rows)))
    assert (found["FooBench"], found["BarBench"]) == ("higher", "unknown")


def test_an_unknown_metric_stays_unknown_beside_a_known_one():
    rows = [f"M{n}|{n}.5|{n}.1" for n in range(5)]
    assert directions(markdown(pipes("Model|F1|Zeta", *rows)))["Zeta"] == "unknown"


def test_a_summary_heads_only_what_its_details_hold():
    table = "<table><tr><th>Model<th>F1<tr><td>A<td>0.5</table>"
    page = f"<h2>FooBar dataset</h2><details><summary>Get MNIST</summary></details>{table}"
    assert labelled(html(page)) == [("A", "FooBar", None, "F1", 0.5)]


def test_a_gain_headed_with_a_bare_percent_sign_is_no_score():
    reading = markdown(pipes("Model|F1|Imp. <sup>%</sup>|Change %", "A|50.5|19|2.5"))
    assert [claim.value for claim in reading.claims] == [50.5]


def test_rows_that_count_the_data_are_no_systems():
    rows = ("Model|Easy|Hard", "Training examples|900|800", "Total episodes|50|60", "A|70.5|60.5")
    assert {c.entrant.method for c in captioned("Accuracy by difficulty.", *rows).claims} == {"A"}
