import csv
import html
import json
import re
import shlex
import shutil
import subprocess

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import HOSTILE, run
from support.stores import claim, store

from sota_tracker import SotaError, Tracker
from sota_tracker.publish.papers import to_latex, to_markdown
from sota_tracker.publish.papers.latex import escape_latex


def grid(table):
    """Each line's heading and scores, with a star for bold."""
    return [
        (line.heading.text, *(cell and "*" * cell.best + cell.text for cell in line.cells))
        for line in table.lines
    ]


def test_the_best_of_each_protocol_is_bold_at_its_printed_precision(tracker):
    table = tracker.compare("Quiz Bench")
    assert list(map(str, table.columns)) == ["Accuracy (%) ↑", "F1 (%) ↑"]
    assert grid(table) == [
        ("Quill-7B", "*85.0", "80.25"),
        ("Ledger", "83.1", "*81.00"),
        ("Ledger", "*79.9", None),
        ("Abacus", "60.5", None),
        ("Abacuss", "55", None),
    ]
    assert table.footnotes == {"shots: 5": "a", "shots: 0": "b"}


def test_top_keeps_the_lowest_errors(tracker):
    table = tracker.compare("talk", top=2)
    assert grid(table) == [("Quill-7B", "*1.0"), ("Ledger", "2.0")]
    assert str(table.columns[0]).endswith("↓")


def test_the_first_metric_orders_the_rows_and_a_best_left_out_is_named(tracker):
    table = tracker.compare("quiz", metrics=["f1", "acc"], top=1)
    assert grid(table) == [("Ledger", "*81.00", "83.1")]
    assert "Quill-7B (85.0), is not among the rows" in table.findings[0]


def test_nothing_is_bold_without_a_direction(tracker):
    table = tracker.compare("odd")
    assert grid(table) == [("Abacus", "7"), ("Ledger", "-3.5")]
    assert str(table.columns[0]) == "Zorp"


def test_conflicting_numbers_keep_a_row_each_and_splits_a_column_each(tmp_path):
    def scores(easy, hard):
        return [claim("Quill", easy, split="easy"), claim("Quill", hard, split="hard")]

    store(tmp_path, {"one": scores("90.0", "40.0"), "two": scores("80.0", "50.0")})
    table = Tracker(tmp_path).compare("example")
    assert [column.text for column in table.columns] == ["easy Accuracy", "hard Accuracy"]
    assert grid(table) == [("Quill (one)", "*90.0", "40.0"), ("Quill (two)", "80.0", "*50.0")]


@pytest.mark.parametrize(
    ("dataset", "mine", "protocol", "outcome", "words"),
    [
        ("talk", "Us=0.9", None, "unproven", "no uncertainty data"),
        ("talk", "Us=0.98", None, "unproven", "less than the rounding"),
        ("talk", "Us=1.0", None, "fails", "equals Quill-7B"),
        ("talk", "WER=1.5", None, "fails", "0.5 behind Quill-7B"),
        ("noisy", "Us=71.9", None, "within_noise", "z-test"),
        ("noisy", "Us=75", None, "unproven", "give your standard error"),
        ("noisy", "Us=72.7±1", None, "within_noise", "standard errors 1 and 1"),
        ("noisy", "Us=72.8+/-1", None, "holds", "assumes that you used the same settings"),
        ("sized", "Us=59", {"shots": "5"}, "within_noise", "from the test set's size"),
        ("sized", "Us=60", {"num_fewshot": "5"}, "holds", "5 ahead of Ledger"),
        ("sized", "Us=54.9", {"shots": "0"}, "holds", "Under another protocol, Ledger"),
        ("sized", "Us=54.9", None, "depends_on_protocol", "--protocol"),
        ("sized", "Us=99", {"shots": "25"}, "not_comparable", "No ranked result has your"),
        ("sized", "Us=99", {}, "not_comparable", "no settings stated"),
        ("odd", "Us=99", None, "not_comparable", "direction"),
        ("pictures", "Us=70%", None, "fails", "0.05 behind Abacus"),
    ],
)
def test_the_verdict_is_like_for_like_and_beyond_noise(
    tracker, dataset, mine, protocol, outcome, words
):
    [verdict] = tracker.compare(dataset, mine=[mine], protocol=protocol).verdicts
    assert verdict.outcome == outcome
    assert words in verdict.message


def test_my_result_joins_its_group_and_takes_the_bold_only_there(tracker):
    table = tracker.compare("quiz", mine=["Us=86.0/80"], protocol={"shots": "5"}, top=3)
    assert grid(table) == [
        ("Quill-7B", "85.0", "80.25"),
        ("Ledger", "83.1", "*81.00"),
        ("Us", "*86.0", "80"),
        ("Ledger", "*79.9", None),
    ]


@pytest.mark.parametrize("mine", [["Us=-/82"], ["Us:f1=82"], ["Us: F1 = 82"]])
def test_my_result_may_fill_one_column(tracker, mine):
    assert grid(tracker.compare("quiz", mine=mine))[-1] == ("Us", None, "*82")


@pytest.mark.parametrize(
    ("request_", "remedy"),
    [
        ({"dataset": "quiz", "mine": ["Us=86"]}, "a value for each column"),
        ({"dataset": "quiz", "mine": ["Us=86,5"]}, "one number or two"),
        ({"dataset": "talk", "mine": ["0.5"]}, "not NAME=VALUE"),
        ({"dataset": "talk", "mine": ["Us=nan"]}, "not a score"),
        ({"dataset": "talk", "mine": ["Us=0.05"]}, "Write 5 if it is a fraction"),
        ({"dataset": "talk", "mine": ["Us=-1"]}, "cannot be below 0"),
        ({"dataset": "noisy", "mine": ["Us=750"]}, "cannot be above 100"),
        ({"dataset": "pictures", "mine": ["Us=170%"]}, r"cannot be above 1\."),
        ({"dataset": "pictures", "mine": ["Us=70"]}, "Write 70% if"),
        ({"dataset": "quiz", "metrics": ["BLEU"]}, "It has: Accuracy, F1"),
        ({"dataset": "set"}, "several datasets"),
        ({}, "Name a dataset"),
        ({"methods": ["Quill-7B", "quill 7b"]}, "different methods"),
        ({"methods": ["Quill", "Ledger"]}, "Names with those words: 'Quill-7B'"),
        ({"methods": ["Mumble", "Abacuss"]}, "on no board"),
    ],
)
def test_a_request_that_could_mislead_is_refused_with_a_remedy(tracker, request_, remedy):
    with pytest.raises(SotaError, match=remedy):
        tracker.compare(**request_)


def test_methods_are_paired_like_for_like_where_they_can_be(tracker):
    table = tracker.compare(methods=["quill 7b", "LEDGER"])
    assert grid(table) == [
        ("Noisy Set: Accuracy", "*70.0", "69.0"),
        ("Quiz Bench: Accuracy", "*85.0", "83.1"),
        ("Quiz Bench: F1", "80.25", "*81.00"),
        ("Sized Set: Accuracy", "50.0", "55.0"),
        ("Talk Set (test): WER", "*1.0", "2.0"),
    ]
    assert "within noise" in table.lines[0].note
    assert table.lines[3].note == "protocols differ: Quill-7B (shots: 0), Ledger (shots: 5)"
    assert "Quill-7B ahead: 2" in table.findings[0]


def test_the_command_in_the_comment_gives_the_same_table_after_the_board_moves(own_boards):
    table = run(
        own_boards, "compare", "Talk Set", "--mine", "Our's=0.9", "--format", "latex"
    ).stdout
    store(own_boards, {"newer": [claim("Hush", "0.8", "Talk Set", "WER", split="test")]})
    assert "Hush" in run(own_boards, "compare", "Talk Set").stdout
    _sota, *arguments = shlex.split(table.splitlines()[0].removeprefix("% Reproduce with:"))
    assert run(own_boards, *arguments).stdout == table


def test_latex_has_booktabs_rules_arrows_bold_and_footnotes(tracker):
    latex = to_latex(tracker.compare("quiz"))
    assert r"Method & Accuracy (\%) $\uparrow$ & F1 (\%) $\uparrow$ \\" in latex
    assert r"Quill-7B\textsuperscript{a} & \textbf{85.0} & 80.25 \\" in latex
    assert r"\textsuperscript{b}shots: 0." in latex
    assert latex.count(r"\midrule") == 2


@given(st.text())
def test_no_text_becomes_a_latex_command_of_its_own(text):
    spelled = escape_latex(text)
    assert spelled.isascii()
    assert spelled.count("{") == spelled.count("}")
    assert not re.search(r"(?<!\\)[%&#_^~\n]", spelled)
    assert escape_latex("\\" + text).startswith(r"\textbackslash{}")


def test_hostile_names_stay_text_in_markdown(tracker):
    markdown = to_markdown(tracker.compare("rough", mine=["--> <b>=80"]))
    page = pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)
    body = page.partition("-->")[2]
    assert set(re.findall(r"<(\w+)", body)) == {
        *("p", "table", "thead", "tbody", "tr", "th", "td", "sup", "strong")
    }
    names = [html.unescape(name) for name in re.findall(r"<tr><td>(.*?)<sup>", body)]
    assert names[:3] == HOSTILE[:3]


def test_csv_and_json_have_only_the_table_on_stdout(command):
    printed = command("compare", "rough", "--mine", "Us=80", "--format", "csv")
    rows = list(csv.reader(printed.stdout.splitlines(keepends=True)))
    assert rows[2][:3] == ["'=1+2", "89.0", "Accuracy"]
    assert len(rows) == 1 + len(HOSTILE) + 1
    assert "does not beat" in printed.stderr
    assert "--as-of" in printed.stderr
    *_, mine = json.loads(command("compare", "talk", "--mine", "Us=2", "--format", "json").stdout)
    assert mine["verdicts"][0]["outcome"] == "fails"


def test_bibtex_has_an_entry_for_each_citation_with_only_fields_that_we_hold(command, tmp_path):
    bib = tmp_path / "refs.bib"
    latex = command("compare", "quiz", "--format", "latex", "--bib", bib).stdout
    entries = dict(re.findall(r"@misc\{(.+?),\n(.*?)\n\}", bib.read_text(), re.DOTALL))
    assert set(re.findall(r"\\cite\{(.+?)\}", latex)) == set(entries)
    assert entries.pop("sota:arxiv.2401.00001").splitlines() == [
        r"  author = {Zo{\"{e}} Example and {Sample and Sons}},",
        r"  title = {{Quill: Reading \& Writing}},",
        "  year = {2024},",
        "  url = {https://arxiv.org/abs/2401.00001v2},",
        "  eprint = {2401.00001},",
        "  archivePrefix = {arXiv},",
    ]
    assert len(entries) == 2
    assert not any(re.search("author|title|year", fields) for fields in entries.values())


def test_bib_adds_to_the_papers_own_file_once_and_overwrites_nothing(command, tmp_path):
    bib, paper = tmp_path / "refs.bib", tmp_path / "paper.tex"
    own = "@book{mine, title = {Café}}".encode("latin-1")
    bib.write_bytes(own)
    command("compare", "quiz", "--bib", bib)
    once = bib.read_bytes()
    command("compare", "quiz", "--bib", bib)
    assert bib.read_bytes() == once
    assert once.startswith(own + b"\n@misc")
    paper.write_text("My paper")
    with pytest.raises(SotaError, match="left alone"):
        command("compare", "quiz", "--bib", paper)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tables_with_hostile_names_compile_with_their_references(command, tmp_path):
    requests = (
        ["rough"],
        ["odd"],
        ["noisy", "--mine", "Us=75±1"],
        ["--method=Ledger", "--method=Quill-7B"],
    )
    tables = "".join(
        command("compare", *request, "--format", "latex", "--bib", tmp_path / "refs.bib").stdout
        for request in requests
    )
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}Text."
        f"\n{tables}"
        r"\bibliographystyle{plain}\bibliography{refs}\end{document}"
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
    for step in (latex, ["bibtex", "paper"], latex):
        done = subprocess.run(step, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout
    assert "Zo{" in (tmp_path / "paper.bbl").read_text()


def test_splits_rows_and_parameters_make_the_usual_table(tmp_path):
    scores = {
        "Quill": ("9.5", "5.5", "1.5"),
        "Ledger": ("8.5", "6.5", "2.5"),
        "Abacus": ("7.5",) * 3,
    }
    claims = [
        claim(method, value, split=split, parameters=6.7e9 if method == "Quill" else None)
        for method, values in scores.items()
        for split, value in zip(("easy", "hard", "noisy"), values, strict=True)
    ]
    store(tmp_path, {"one": claims})
    table = Tracker(tmp_path).compare(
        "example",
        split=["hard", "easy"],
        rows=["ledger", "Quill"],
        parameters=True,
        mine=["Us:easy=9.9"],
    )
    assert table.headings[:2] == ["Method", "Params"]
    assert [column.text for column in table.columns] == ["hard Accuracy", "easy Accuracy"]
    assert grid(table) == [("Ledger", "6.5", "8.5"), ("Quill", "5.5", "9.5"), ("Us", None, "*9.9")]
    assert r"Quill & 6.7B & 5.5 & 9.5 \\" in to_latex(table)
    assert "0.4 ahead of Quill" in table.verdicts[0].message
    assert "--split hard --split easy --row ledger --row Quill" in table.command


def test_a_verdict_names_only_the_deciding_result_among_many_protocols(tmp_path):
    claims = [claim(f"Net{n}", f"{50 + n}.0", config={"shots": str(n)}) for n in range(9)]
    store(tmp_path, {"one": claims})
    [verdict] = Tracker(tmp_path).compare("example", mine=["Us=55.5"]).verdicts
    assert re.findall(r"Net\d", verdict.message) == ["Net8"]
    assert "leads 6 of 9 protocols" in verdict.message
