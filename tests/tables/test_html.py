import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from support.pages import html, labelled

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document
from sota_tracker.scrapers.formats.pages import scrape_html
from sota_tracker.tables import grid
from sota_tracker.tables.parse.html import MAX_IMPLIED_CELLS, MAX_NESTING, parse_html_grids

SPANS = st.lists(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=4),
    min_size=1,
    max_size=5,
)
WORDS = st.sampled_from(
    [
        "",
        "Method",
        "Model",
        "Dataset",
        "Metric",
        "Rank",
        "Date",
        "Ours",
        "Acc ↑",
        "F1 / EM",
        "MMLU",
        "Avg",
        "test",
        "5-shot",
        "Value",
        "A†",
        "1",
        "2",
        "0.5",
        "1,234",
        "1 / 2",
        "7B",
        "-",
        "✓",
        "a<br>b",
        "1<br>2",
        "x (0.4)",
        "std",
        "Params",
        "Setting",
        "(",
        "03/04/2025",
    ]
)


def grids(markup):
    return parse_html_grids(LexborHTMLParser(markup), "https://example.org/a/b")


def texts(markup):
    return [[cell.text for cell in row] for row in grids(markup)[0].rows]


def table(rows):
    cell = "<td colspan={} rowspan={}>{}</td>".format
    return "<table>" + "".join("<tr>" + "".join(cell(*c) for c in row) for row in rows) + "</table>"


@given(SPANS)
def test_spans_expand_to_a_rectangle_that_keeps_every_cell_in_order(spans):
    rows = [[(*span, f"r{r}c{c}") for c, span in enumerate(row)] for r, row in enumerate(spans)]
    found = texts(table(rows))
    assert len(found) == len(rows)
    assert len({len(row) for row in found}) == 1
    for number, (row, written) in enumerate(zip(found, rows, strict=True)):
        own = [text for text in row if text.startswith(f"r{number}c")]
        assert own == [text for across, _, text in written for _ in range(max(across, 1))]


@given(
    st.lists(
        st.lists(
            st.tuples(st.sampled_from([1, 1, 1, 2]), st.sampled_from([1, 1, 1, 2]), WORDS),
            max_size=5,
        ),
        max_size=6,
    )
)
def test_no_table_gives_a_traceback_or_two_values_under_the_same_labels(rows):
    seen = {}
    for claim in html("<h2>Results</h2>" + table(rows) + table(rows[::-1])).claims:
        measure, entrant = claim.measure, claim.entrant
        labels = (measure.dataset, measure.split, measure.metric, entrant.method, entrant.submitter)
        assert entrant.method
        assert seen.setdefault((labels, *sorted(claim.config.items())), claim.value) == claim.value


def test_a_table_built_from_spans_reads_like_any_other():
    cell = '<span class="ltx_td {}">{}</span>'.format
    rows = [
        cell("ltx_rowspan_2", "Model") + cell("ltx_colspan_2", "MNIST"),
        cell("", "Acc") + cell("", "F1"),
    ]
    markup = "".join(f'<span class="ltx_tr">{row}</span>' for row in rows)
    assert texts(f'<span class="ltx_tabular">{markup}</span>') == [
        ["Model", "MNIST", "MNIST"],
        ["Model", "Acc", "F1"],
    ]


def test_cells_hold_what_a_reader_sees():
    cells = [
        r'5.1<math alttext="\pm 0.2"><mi>junk</mi></math>',
        'Net<span role="tooltip">shots=5</span><!-- old --><span style="display:none">9</span>',
        r'<span class="ltx_ERROR">\rowcolor</span>gray!20 Net',
        "<table><tr><td>two</td></tr><tr><td>lines</td></tr></table>",
    ]
    assert texts(table([[(1, 1, cell) for cell in cells]])) == [
        ["5.1±0.2", "Net", "Net", "two\nlines"]
    ]


def test_a_table_inside_a_layout_table_is_found():
    inner = "<table><tr><th>Model<th>WER<tr><td>A<td>3.5</table>"
    reading = html(f"<h1>Phones</h1><table><tr><td>Menu<td>{inner}</table>")
    assert labelled(reading) == [("A", "Phones", None, "WER", 3.5)]


def test_links_are_absolute_and_only_ever_lead_to_the_web():
    links = '<a href="../p/1">x</a><a href="javascript:alert(1)">y</a><a href="//[">z</a>'
    assert grids(f"<table><tr><td>{links}")[0].rows[0][0].links == (
        ("x", "https://example.org/p/1"),
    )


def test_spans_may_add_cells_up_to_the_limit_and_no_further():
    def page(extra):
        return table([[(1000, 1, "a")] * 200 + [(201 + extra, 1, "b")]])

    assert len(texts(page(0))[0]) == MAX_IMPLIED_CELLS + 201
    with pytest.raises(UnreadableError, match="colspan"):
        grids(page(1))


def test_a_page_past_the_cell_limit_is_refused(monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 6)
    assert grids(table([[(3, 1, "a")]] * 2))
    with pytest.raises(UnreadableError, match="more than 6 cells"):
        grids(table([[(3, 1, "a")]] * 2) + table([[(1, 1, "a")]]))


def test_tables_may_nest_up_to_the_limit_and_no_further():
    assert grids("<table><tr><td>" * MAX_NESTING + "x")
    with pytest.raises(UnreadableError, match="nested"):
        grids("<table><tr><td>" * (MAX_NESTING + 1) + "x")


def test_deeply_nested_markup_in_a_cell_is_still_read():
    assert texts("<table><tr><td>" + "<em>" * 3000 + "x") == [["x"]]


@pytest.mark.parametrize("was_collecting", [True, False])
def test_a_refused_page_leaves_the_garbage_collector_as_it_was(was_collecting):
    nested = "<table><tr><td>" * (MAX_NESTING + 2)
    (gc.enable if was_collecting else gc.disable)()
    try:
        with pytest.raises(UnreadableError):
            scrape_html(Document("deep.html", nested.encode()))
        assert gc.isenabled() == was_collecting
    finally:
        gc.enable()
