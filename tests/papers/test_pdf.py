"""Tables, metadata and errors of PDF files that the tests build."""

import os
import random
import zipfile

import pytest
from support.pdfs import PdfPage, build_pdf

from sota_tracker import SotaError, Tracker
from sota_tracker.errors import UnreadableError
from sota_tracker.scrapers.formats import pdf
from sota_tracker.tables.parse.pdf import document
from sota_tracker.tables.parse.pdf.document import parse_pdf

ROWS = ["Model|Accuracy|F1", "Heron|71.5|60.1", "Kestrel|*80.2|*70.3"]
GRID = [row.replace("*", "") for row in ROWS]
PROSE = ["and so the results of these runs are shown in the next part"] * 4


def parse_tables(*pages):
    return parse_pdf(build_pdf(*pages), "paper.pdf").tables


def format_rows(table):
    return ["|".join(cell.text for cell in row) for row in table.grid.rows]


def build_simple_page():
    page = PdfPage().draw_text(60, 100, "Table 1: Results on CIFAR-10.")
    return page.draw_table(60, 125, ROWS)


def extract_records(tmp_path, *pages):
    (tmp_path / "paper.pdf").write_bytes(build_pdf(*pages))
    return list(Tracker(tmp_path).extract(tmp_path / "paper.pdf"))


def test_a_locator_names_the_page_table_and_cell(tmp_path):
    *_, last = extract_records(tmp_path, PdfPage().draw_lines(60, 100, PROSE), build_simple_page())
    assert (last["method"], last["dataset"], last["value"]) == ("Kestrel", "CIFAR-10", 70.3)
    assert last["locator"] == "page 2, table 1, row 3, column 3"
    assert last["confidence"] == "high"


def test_bold_superscripts_and_notes_are_kept():
    page = PdfPage().draw_text(60, 100, "Table 1: Results.")
    page.draw_table(60, 125, [*ROWS, "Wren^†|65.0|55.5"])
    [table] = parse_tables(page.draw_text(60, 182, "† Trained with extra data.", size=8))
    assert [row[1].is_bold for row in table.grid.rows] == [False, False, True, False]
    assert table.grid.rows[3][0].text == "Wren^{†}"
    assert table.grid.notes == ("† Trained with extra data.",)


def test_text_in_the_other_column_stays_out_of_the_table():
    [table] = parse_tables(build_simple_page().draw_lines(270, 100, PROSE * 2))
    assert format_rows(table) == GRID


def test_side_by_side_tables_keep_their_own_captions():
    page = PdfPage().draw_text(60, 100, "Table 1: Left.").draw_text(300, 100, "Table 2: Right.")
    page.draw_table(60, 125, ROWS).draw_table(300, 125, ["Model|WER", "Wren|3.5", "Tern|4.5"])
    assert [(t.grid.caption, format_rows(t)[1]) for t in parse_tables(page)] == [
        ("Table 1: Left.", "Heron|71.5|60.1"),
        ("Table 2: Right.", "Wren|3.5"),
    ]


@pytest.mark.parametrize("caption_offset", [-18, 50])
def test_stacked_tables_take_the_captions_above_or_below(caption_offset):
    page = PdfPage()
    for number, y in ((1, 125), (2, 200), (3, 275)):
        page.draw_table(60, y, [*ROWS[:2], f"Net{number}|1.5|2.5"])
        page.draw_text(60, y + caption_offset, f"Table {number}: Results.")
    found = [(table.grid.locator, table.grid.rows[2][0].text) for table in parse_tables(page)]
    assert found == [("table 1", "Net1"), ("table 2", "Net2"), ("table 3", "Net3")]


def test_a_sentence_that_wraps_before_a_table_number_is_no_caption():
    page = PdfPage().draw_lines(60, 80, [PROSE[0], "Table 9. We then list the other runs."])
    [table] = parse_tables(page.draw_table(60, 125, ROWS).draw_text(60, 180, "Table 1: Results."))
    assert table.grid.caption == "Table 1: Results."


@pytest.mark.parametrize("rule_positions", [(), (129,)])
def test_a_table_needs_no_outer_rules(rule_positions):
    page = PdfPage().draw_text(60, 100, "Table 1 – Results.").draw_rows(60, 125, ROWS)
    for y in rule_positions:
        page.draw_rule(56, 240, y)
    [table] = parse_tables(page.draw_lines(60, 190, PROSE))
    assert format_rows(table) == GRID


@pytest.mark.parametrize("has_partial_rules", [False, True])
def test_a_header_spans_the_columns_that_it_is_centered_over(has_partial_rules):
    page = PdfPage().draw_text(60, 100, "Table 1: Results.")
    page.draw_text(144, 125, "Easy set").draw_text(264, 125, "Hard set")
    page.draw_table(60, 125, ["", "Model|P|R|P|R", "Heron|71.5|60.1|50.5|40.5"], header_count=2)
    if has_partial_rules:
        page.draw_rule(118, 210, 129).draw_rule(238, 330, 129)
    assert format_rows(parse_tables(page)[0])[0] == "|Easy set|Easy set|Hard set|Hard set"


@pytest.mark.parametrize("is_rotated", [False, True])
def test_a_label_between_rows_spans_them(is_rotated):
    page = PdfPage().draw_text(60, 100, "Table 1: Results.")
    page.draw_rule(56, 240, 115).draw_rows(60, 125, ["Data|Model|F1"]).draw_rule(56, 240, 129)
    for y, name in ((139, "Owl"), (167, "Elk")):
        page.draw_text(70, y + (12 if is_rotated else 7), name, is_rotated=is_rotated)
        page.draw_rows(60, y, ["|Heron|60.1", "|Kestrel|70.3"])
    [table] = parse_tables(page.draw_rule(56, 240, 186))
    assert [row[0].text for row in table.grid.rows] == ["Data", "Owl", "Owl", "Elk", "Elk"]
    assert not table.doubtful_rows


def test_rows_that_a_label_may_have_missed_have_low_confidence(tmp_path):
    page = PdfPage().draw_text(60, 100, "Table 1: Results.")
    page.draw_rule(56, 240, 115).draw_rows(60, 125, ["Dataset|Model|F1"]).draw_rule(56, 240, 129)
    page.draw_text(60, 146, "SQuAD")
    page.draw_rows(60, 139, ["|Heron|60.1", "|Kestrel|70.3", "|Heron|50.1", "|Kestrel|55.3"])
    records = extract_records(tmp_path, page.draw_rule(56, 240, 186))
    assert [record["confidence"] for record in records] == ["high", "high", "low", "low"]
    assert "row or column in the PDF table" in records[-1]["unranked_reason"]


def test_deviations_on_a_line_of_their_own_join_the_cells_above():
    page = PdfPage().draw_text(60, 100, "Table 1: Results.")
    [table] = parse_tables(page.draw_table(60, 125, [*ROWS[:2], "|±0.2|±0.3", ROWS[2]]))
    assert format_rows(table)[1] == "Heron|71.5 ±0.2|60.1 ±0.3"


def test_a_sideways_table_is_read():
    page = PdfPage(is_sideways=True).draw_text(60, 100, "Table 4: Results of all of the runs.")
    [table] = parse_tables(page.draw_table(60, 125, ROWS + ["Wren|65.0|55.5"] * 3))
    assert format_rows(table)[:3] == GRID


@pytest.mark.parametrize("caption", ["Table 1 (continued)", ""])
def test_a_continued_table_takes_the_header_and_caption_of_its_first_part(caption):
    rows = ["Wren|65.0|55.5", "Tern|66.0|56.5", "Swift|67.0|57.5"]
    page = PdfPage().draw_text(60, 40, caption).draw_table(60, 65, rows, header_count=3)
    _, second = parse_tables(build_simple_page(), page)
    assert format_rows(second) == [GRID[0], *rows]
    assert (second.origin, second.grid.caption) == ("page 2", "Table 1: Results on CIFAR-10.")


@pytest.mark.parametrize(
    ("citation", "entries"),
    [
        ("[2]", ["[1] B. Oak. Other work. 2018.", "[2] Ann Elm and Bo Fir. Herons are effi-",
                 "cient. arXiv preprint arXiv:1905.01234, 2019."]),
        ("(Elm et al., 2019)", ["Ann Elm and Bo Fir. 2019. Herons are effi-",
                                "cient. arXiv:1905.01234.", "B. Oak. 2018. Other work."]),
    ],
)  # fmt: skip
def test_title_authors_and_cited_papers_are_kept(tmp_path, citation, entries):
    page = PdfPage().draw_text(60, 40, "Kestrel: A Fast Classifier", size=17)
    page.draw_text(60, 60, "Cy Ash, Di Yew", size=12).draw_text(60, 75, "Example University")
    page.draw_text(60, 100, "Table 1: Results on CIFAR-10.")
    page.draw_table(60, 125, [ROWS[0], f"Heron {citation}|71.5|60.1", ROWS[2]], column_width=130)
    first, *_, own = extract_records(tmp_path, page.draw_lines(60, 300, ["References", *entries]))
    assert (first["paper_title"], first["paper_authors"]) == (
        "Kestrel: A Fast Classifier",
        ["Cy Ash", "Di Yew"],
    )
    assert first["origin_paper_url"] == "https://arxiv.org/abs/1905.01234"
    assert first["details"]["cited_title"] == "Herons are efficient"
    assert (first["method"], first["result_date"], own["is_own"]) == ("Heron", "2019-05-01", True)


ENCRYPTION = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (build_pdf(PdfPage().draw_image()), "scanned PDF"),
        (build_pdf(build_simple_page(), trailer=ENCRYPTION), "encrypted PDF"),
        (build_pdf(build_simple_page())[:200], "damaged or incomplete"),
        (build_pdf(PdfPage().draw_lines(60, 100, PROSE)), "no table made of text"),
    ],
    ids=["scanned", "encrypted", "damaged", "no table"],
)
def test_an_unreadable_file_gets_its_cause(tmp_path, content, message):
    (tmp_path / "paper.pdf").write_bytes(content)
    with pytest.raises(SotaError, match=rf"paper\.pdf.*{message}"):
        list(Tracker(tmp_path).extract(tmp_path / "paper.pdf"))


def test_the_page_limit_is_inclusive(monkeypatch):
    monkeypatch.setattr(document, "MAX_PAGES", 2)
    assert len(parse_tables(build_simple_page(), PdfPage())) == 1
    with pytest.raises(UnreadableError, match="3 pages, past the limit of 2"):
        parse_tables(build_simple_page(), PdfPage(), PdfPage())


def test_a_parser_crash_fails_only_that_document(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pdf, "partial", lambda *arguments: os.abort)
        with pytest.raises(SotaError, match=r"paper\.pdf: the PDF parser crashed"):
            extract_records(tmp_path, build_simple_page())
    assert len(extract_records(tmp_path, build_simple_page())) == 4


def test_a_directory_of_pdfs_is_a_source(tmp_path):
    for key, content in (("AB12", build_pdf(build_simple_page())), ("CD34", b"%PDF-1.4\n")):
        (tmp_path / "storage" / key).mkdir(parents=True)
        (tmp_path / "storage" / key / "Elm - 2019.pdf").write_bytes(content)
    tracker = Tracker(tmp_path / "workspace")
    tracker.init(empty=True)
    tracker.add(tmp_path / "storage")
    tracker.refresh()
    assert tracker.query("SELECT document, count(*) AS count FROM results GROUP BY ALL") == [
        {"document": "AB12/Elm - 2019.pdf", "count": 4}
    ]


def test_a_pdf_in_an_archive_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "papers.zip", "w") as archive:
        archive.writestr("a.pdf", build_pdf(build_simple_page()))
    first, *_ = Tracker(tmp_path).extract(tmp_path / "papers.zip")
    assert first["locator"] == "a.pdf: page 1, table 1, row 2, column 2"


def test_randomly_placed_text_and_rules_give_rectangular_grids():
    generator = random.Random(0)
    for _ in range(40):
        page = build_simple_page()
        for _ in range(12):
            x, y = generator.uniform(40, 260), generator.uniform(90, 180)
            page.draw_text(x, y, generator.choice(["1.5", "Owl", "(2)"]), is_rotated=x < 70)
            page.draw_rule(x, x + generator.uniform(0, 150), generator.uniform(90, 180))
        for table in parse_tables(page):
            assert len({len(row) for row in table.grid.rows}) == 1


def test_a_spanning_label_is_not_split_where_its_words_line_up_with_columns():
    page = PdfPage().draw_text(60, 100, "Table 1: Results.").draw_text(90, 125, "Heron (big)")
    page.draw_table(60, 125, ["", "Set|P|R", "Owl|71.5|60.1"], column_width=30, header_count=2)
    assert format_rows(parse_tables(page)[0])[0] == "|Heron (big)|Heron (big)"


def test_two_columns_of_text_above_a_footer_rule_stay_out_of_a_wide_table():
    page = PdfPage().draw_text(60, 100, "Table 1: Results.").draw_table(60, 125, ROWS, 170)
    page.draw_lines(60, 175, PROSE).draw_lines(320, 175, PROSE).draw_rule(56, 570, 220)
    assert format_rows(parse_tables(page)[0]) == GRID
