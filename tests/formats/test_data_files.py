import csv
import io
import json
import zipfile

import duckdb
import openpyxl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.saved import read_saved, triples

from sota_tracker.errors import UnreadableError

EXPECTED = {
    ("Kestrel", "F1", 81.5),
    ("Kestrel", "WER", 4.25),
    ("Héron", "F1", 79.0),
    ("Héron", "WER", 5.5),
}
ROWS = [{"Model": "Kestrel", "F1": 81.5, "WER": 4.25}, {"Model": "Héron", "F1": 79.0, "WER": 5.5}]
TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
CSV = "Model,F1,WER\nKestrel,81.5,4.25\nHéron,79.0,5.5\n"
EUROPEAN = CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n")

SAVED = {
    "clean.csv": CSV,
    "tabs.tsv": CSV.replace(",", "\t"),
    "spaces.tsv": CSV.replace(",", "  "),
    "no-suffix": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "unicode-text.txt": CSV.replace(",", "\t").encode("utf-16"),
    "mac.csv": CSV.replace("\n", "\r"),
    "european.csv": f"Results, spring run;;\r\n;;\r\n{EUROPEAN};;\r\n".encode("cp1252"),
    "declared.csv": f"sep=;\r\n{EUROPEAN}",
    "quoted-commas.csv": 'Model,F1,WER\nKestrel,"81,5","4,25"\nHéron,"79,0","5,5"\n',
    "preamble.csv": f"Results\nExported on,2 May\n\n{CSV}\nSource: our own runs\n",
    "gaps.csv": ",Model,F1,WER,\n\n,Kestrel,81.5,4.25,\n\n,Héron,79.0,5.5,\n",
    "records.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"updated": "today", "data": {"rows": ROWS}}),
    "matrix.json": json.dumps(TABLE),
    "split.json": json.dumps({"columns": TABLE[0], "data": TABLE[1:]}),
    "columns.json": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "pandas.json": json.dumps({key: {"0": ROWS[0][key], "1": ROWS[1][key]} for key in ROWS[0]}),
    "keyed.json": json.dumps({r["Model"]: {"F1": r["F1"], "WER": r["WER"]} for r in ROWS}),
    "nested.json": json.dumps(
        [{"model": r["Model"], "scores": {"F1": r["F1"], "WER": r["WER"]}} for r in ROWS]
    ),
    "long.json": json.dumps(
        [
            {"model": r["Model"], "results": [{"metric": m, "value": r[m]} for m in ("F1", "WER")]}
            for r in ROWS
        ]
    ),
    "lines.jsonl": "\n".join(map(json.dumps, ROWS)),
    "rows.yaml": yaml.safe_dump(ROWS, sort_keys=False),
}


def workbook(fill):
    book = openpyxl.Workbook()
    fill(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("name", SAVED)
def test_table_reads_the_same_however_it_was_saved(name):
    assert triples(read_saved(name, SAVED[name])) == EXPECTED


def test_parquet_reads_as_csv_does(tmp_path):
    (tmp_path / "in.csv").write_text(CSV)
    table = duckdb.read_csv(str(tmp_path / "in.csv"))
    table.select("*, TIMESTAMPTZ '2025-03-04 12:00:00+00' AS date").write_parquet(
        str(tmp_path / "o")
    )
    assert triples(read_saved("o.parquet", (tmp_path / "o").read_bytes())) == EXPECTED


def test_workbook_cell_is_located_by_its_own_sheet_row_and_column():
    def fill(sheet):
        sheet.title = "Runs"
        for row in (["Spring results"], [], *TABLE):
            sheet.append([None, *row])
        sheet.merge_cells("B1:D1")
        hidden = sheet.parent.create_sheet("Draft")
        hidden.sheet_state = "hidden"
        for row in (TABLE[0], ["Wren", 1.5, 2.5], ["Tit", 3.5, 4.5]):
            hidden.append(row)

    reading = read_saved("runs.xlsx", workbook(fill))
    assert triples(reading) == EXPECTED
    assert {c.value: c.locator for c in reading.claims}[5.5] == 'sheet "Runs", row 5, column 4'


def test_workbook_cell_shown_as_a_percentage_is_read_as_shown():
    def fill(sheet):
        for row in (["Model", "F1", "WER", "EM"], ["Wren", 0.855, 0.07, 50], ["Tit", 1, 0.5, 60]):
            sheet.append(row)
        for column, shown in zip("BCD", ("0.0%", "0%", '0"%"'), strict=True):
            for cell in sheet[column]:
                cell.number_format = shown

    claims = read_saved("runs.xlsx", workbook(fill)).claims
    assert sorted(c.value for c in claims) == [7, 50, 50, 60, 85.5, 100]
    assert {c.measure.metric for c in claims if c.measure.unit == "percent"} == {"F1", "WER"}


def test_tables_stacked_in_one_sheet_keep_their_own_headers():
    text = f"MMLU\n{CSV}\nGSM8K\nModel,Accuracy\nWren,55.5\nTit,50.5\n"
    reading = read_saved("both.csv", text)
    assert triples(reading) == EXPECTED | {("Wren", "Accuracy", 55.5), ("Tit", "Accuracy", 50.5)}
    assert reading.claims[-1].measure.dataset == "GSM8K"


def test_boards_within_one_json_file_stay_apart():
    boards = [{"name": name, "results": ROWS} for name in ("MMLU", "GSM8K")]
    reading = read_saved("site.json", json.dumps({"leaderboards": boards}))
    assert {claim.measure.dataset for claim in reading.claims} == {"MMLU", "GSM8K"}


def test_row_with_an_unquoted_separator_is_skipped_and_counted():
    reading = read_saved("r.csv", CSV + "Wren, 7,60.5,3.5\n")
    assert triples(reading) == EXPECTED
    assert reading.skips.total() == 1


def test_malformed_json_line_costs_only_itself():
    reading = read_saved("r.jsonl", '{"Model": "Wr\r\r' + SAVED["lines.jsonl"])
    assert reading.claims[0].locator == "table 1, row 3, column 2"
    assert triples(reading) == EXPECTED
    assert reading.skips["line is not a JSON object"] == 1


def damaged_workbook():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "<nonsense")
    return saved.getvalue()


def aliases(levels):
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels)]
    return "\n".join(["a0: &a0 [1, 2]", *lines])


REFUSED = {
    "commas.csv": ("Model,F1\nKestrel,81,5\nHeron,79,0\n", "row 2.*more fields"),
    "open.csv": (CSV + '"Wren,1.5,2.5\nTit,3.5,4.5\n', "row 4: a quote is never closed"),
    "cut.json": ('[\n{"Model": "Kestrel", "F1": 81.5},\n{"Mod', "not valid JSON.*line 3"),
    "deep.json": ("[" * 5000 + "]" * 5000, "nested deeper"),
    "deep.yaml": ("- " * 50_000, "nested deeper"),
    "bad.yaml": ("- a: 1\n b: [", "not valid YAML"),
    "aliases.yaml": (aliases(12), "aliases expand past"),
    "cycle.yaml": ("&a [*a]", "aliases expand past"),
    "object.yaml": ("- !!python/object:os.PathLike {}", "not valid YAML"),
    "cut.parquet": (b"PAR1" + bytes(50), "not a readable Parquet"),
    "bad.xlsx": (damaged_workbook(), "not a readable workbook"),
    "far.xlsx": (workbook(lambda s: (s.cell(1, 1, 1), s.cell(1_000_000, 16_000, 1))), "cells"),
    "paper.pdf": (b"%PDF-1.7\n", "damaged or incomplete PDF"),
    "table.png": (b"\x89PNG\r\n", "is an image"),
    "old.xls": (b"\xd0\xcf\x11\xe0" + bytes(100), "CSV or xlsx"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_unreadable_file_is_named_with_the_cause(name):
    content, cause = REFUSED[name]
    with pytest.raises(UnreadableError, match=f"{name}.*{cause}"):
        read_saved(name, content)


@given(
    st.lists(
        st.from_regex(r"[A-Z][a-z]{2,6}[,;|\"]-X[a-z]", fullmatch=True),
        min_size=2,
        max_size=5,
        unique=True,
    ),
    st.sampled_from(",;\t|"),
)
def test_separators_and_quotes_within_names_survive(names, separator):
    rows = [["Model", "F1", "WER"], *([name, 50.5 + n, 1.5] for n, name in enumerate(names))]
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows(rows)
    claims = read_saved("r.csv", saved.getvalue()).claims
    assert [c.entrant.method_text for c in claims if c.measure.metric == "F1"] == names


KEYS = st.sampled_from(["model", "data", "headers", "F1", "results", "0", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=12,
)


@given(st.lists(VALUES, max_size=3) | st.dictionaries(KEYS, VALUES))
def test_no_shape_of_json_breaks_the_reader(value):
    assert all(claim.entrant.method for claim in read_saved("r.json", json.dumps(value)).claims)


@given(st.text('ab1.,;"\n\r\t #:', max_size=60))
def test_no_text_breaks_the_csv_reader(text):
    try:
        read_saved("r.csv", text)
    except UnreadableError as error:
        assert error.__cause__ is None  # a refusal of ours, not a failure that was caught
