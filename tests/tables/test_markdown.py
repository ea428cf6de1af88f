"""Markdown as people write it, in which no table may get lost."""

import pytest
from support.pages import labelled, markdown, pipes

TABLE = pipes("Model|F1", "Owl|61.4", "Jay|55.7")


def values(*blocks):
    return [claim.value for claim in markdown(*blocks).claims]


def test_table_between_two_rules_is_no_front_matter():
    assert values("# Birds", "", "---", "Scores: see below", TABLE, "---", "The end") == [
        61.4,
        55.7,
    ]


def test_front_matter_is_no_text():
    reading = markdown("---", "title: Bird Songs", "layout: page", "---", TABLE)
    assert [(report.caption, report.results) for report in reading.tables] == [("", 2)]
    assert reading.title == "Bird Songs"


@pytest.mark.parametrize("space", ["\t", "\u00a0", " \t"])
def test_any_white_space_may_pad_a_table(space):
    rows = ["|Model|F1|", "|:--:|--|", "|Owl|61.4|", "|Jay|55.7|"]
    assert values(*(row.replace("|", f"{space}|")[len(space) :] for row in rows)) == [61.4, 55.7]


def test_code_within_a_line_opens_no_block():
    assert values("```run it```", "", "Model|F1", "--\t|--\t", "Owl|61.4") == [61.4]


def test_maths_in_backticks_is_maths():
    [(*_, metric, _)] = labelled(markdown(pipes(r"Model|AP$`_{50}`$", "Owl|61.4")))
    assert metric == "AP50"


@pytest.mark.parametrize("tag", ["sub", "sup"])
def test_cells_in_small_print_are_ordinary_cells(tag):
    rows = ["Method|AP", "Owl|42.0"]
    small = ("|".join(f"<{tag}>{cell}</{tag}>" for cell in row.split("|")) for row in rows)
    assert labelled(markdown(pipes(*small))) == labelled(markdown(pipes(*rows))) != []


@pytest.mark.parametrize(
    ("header", "texts"),
    [
        (["|Day||Night|", "Method|Rank1|1%|Rank1|1%"], ["Day / Rank1", "Day / 1%"]),
        (
            ["Model|WER|WER|MCD|MCD", "|in fog|in rain|in fog|in rain"],
            ["WER / in fog", "WER / in rain"],
        ),
    ],
)
def test_second_header_row_needs_no_spans(header, texts):
    claims = markdown(pipes(*header, "Owl|71.3|59.3|36.7|4.6", "Jay|70.4|58.2|35.0|4.9")).claims
    assert [claim.measure.metric_text for claim in claims[:2]] == texts
