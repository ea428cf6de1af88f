"""Tables, projects and limits of LaTeX source."""

import tarfile
import zipfile

import pytest

from sota_tracker import SotaError, Tracker
from sota_tracker.errors import UnreadableError
from sota_tracker.tables.parse.latex import expander
from sota_tracker.tables.parse.latex.document import parse_latex

TABLE = r"""\begin{table}\caption{Results on CIFAR-10.}
\begin{tabular}{lc} \toprule
Model & Accuracy \\ \midrule
Heron~\cite{elm} & 71.5 \\
\ours &
  \best{80.2} \\ \bottomrule
\end{tabular}\end{table}
"""
MAIN = r"""\documentclass{article}
\usepackage{macros}
\title{Kestrel: A Fast Classifier}
\author{Cy Ash\thanks{Equal share.} \\ Example University \and Di Yew}
\begin{document}
\input{tables/main}
\bibliography{refs}
\end{document}
"""
PROJECT = {
    "main.tex": MAIN,
    "macros.sty": r"\newcommand{\ours}{Kestrel\xspace}\def\best#1{\textbf{#1}}",
    "tables/main.tex": TABLE,
    "tables/unused.tex": TABLE.replace("71.5", "11.1"),
    "refs.bib": '@article{elm, title={Herons \\& {E}grets}, author="Elm, Ann and F{\\"i}r, Bo",\n'
    " year=2019, journal={arXiv preprint arXiv:1905.01234}}",
}


def parse_tables(source):
    return parse_latex(source, "main.tex", "main.tex").tables


def parse_rows(body, columns="lll", preamble=""):
    [table] = parse_tables(rf"{preamble}\begin{{tabular}}{{{columns}}}{body}\end{{tabular}}")
    return table.grid.rows


def format_rows(rows):
    return ["|".join(cell.text for cell in row) for row in rows]


def write_project(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    return directory


@pytest.mark.parametrize(
    ("source", "text", "is_bold"),
    [
        (r"\cellcolor[HTML]{EFEFEF}\textcolor{red}{71.5\%}", "71.5%", False),
        (r"$\mathbf{71.5}_{\pm 0.2}$", "71.5_{±0.2}", True),
        (r"{\bf 71.5} {\scriptsize$\pm$0.2}", "71.5 ±0.2", True),
        (r"71.5 (\textbf{+1.0})", "71.5 (+1.0)", False),
        (r"\num[round-mode=places]{71.5}", "71.5", False),
        (r"\SI{12}{\milli\second}", "12 ms", False),
        (r"\makecell[l]{Top-1\\error}", "Top-1\nerror", False),
        (r"\begin{tabular}[c]{@{}c@{}}Top-1\\error\end{tabular}", "Top-1\nerror", False),
        (r"\rotatebox[origin=c]{90}{Fr\'echet \& Co}", "Fréchet & Co", False),
        (r"Heron\tnote{a}$^\dagger$", "Heron^{a}^{†}", False),
        ("71.5 % 99.9 & old \\\\\n", "71.5", False),
        (r"\phantom{0}7.5\footnote{See text}", "7.5", False),
        (r"\ding{51}", "✓", False),
        (r"\undefinedname", "undefinedname", False),
    ],
)
def test_a_cell_has_the_text_that_it_prints(source, text, is_bold):
    cell = parse_rows(rf"a & b \\ 1 & {source}")[1][1]
    assert (cell.text, cell.is_bold) == (text, is_bold)


@pytest.mark.parametrize(
    ("preamble", "cell", "text"),
    [
        (r"\newcommand{\pair}[2][0.1]{#2$\pm$#1}", r"\pair{7.5} \pair[0.2]{8}", "7.5±0.1 8±0.2"),
        (r"\def\net{Heron}\let\old\net\def\net{Tern}", r"\old-\net", "Heron-Tern"),
        (r"\NewDocumentCommand{\net}{O{S} m}{#2-#1}", r"\net{Heron}", "Heron-S"),
        (r"\newcommand\net{Heron\xspace}", r"\net Large \net-7B", "Heron Large Heron-7B"),
        (r"\newif\ifdraft", r"\ifdraft old\else new\fi", "new"),
        (r"\newif\ifdraft\drafttrue", r"\ifdraft old\else new\fi", "old"),
        (r"\newacronym{hn}{Heron}{Heron network}", r"\gls{hn}", "Heron"),
        (r"\def\loop{\loop\loop}", r"\loop 5", "5"),
    ],
)
def test_the_authors_macros_are_expanded(preamble, cell, text):
    assert parse_rows(rf"a & b \\ 1 & {cell}", preamble=preamble)[1][1].text == text


def test_spans_cover_their_cells_in_both_directions():
    rows = parse_rows(
        r"""\multirow{2}{*}{Data} & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){2-3}
        & P & R \\[2pt] \midrule \rowcolor{gray!20}
        & 1.5 & 2.5 \\ \multirow{-2}{*}{Owl} & 3.5 & 4.5 \\ [3] Elk & 5.5 & 6.5"""
    )
    assert format_rows(rows) == [
        "Data|Test|Test",
        "Data|P|R",
        "Owl|1.5|2.5",
        "Owl|3.5|4.5",
        "[3] Elk|5.5|6.5",
    ]
    assert rows[0][1] is rows[0][2]
    assert [row[1].is_header for row in rows] == [True, True, False, False, False]


def test_a_number_split_over_two_columns_is_one_cell():
    rows = parse_rows(r"Model & \multicolumn{2}{c}{F1} \\ Heron & 71 & 5", columns="lr@{.}l")
    assert format_rows(rows) == ["Model|F1", "Heron|71.5"]


def test_a_longtable_has_its_header_once():
    [table] = parse_tables(
        r"""\begin{longtable}{lc}\caption{All runs.}\\ Model & F1 \\ \endfirsthead
        Model & F1 \\ \endhead \multicolumn{2}{r}{continued} \\ \endfoot
        Heron & 7.5 \end{longtable}"""
    )
    assert (table.grid.caption, format_rows(table.grid.rows)) == (
        "Table 1: All runs.",
        ["Model|F1", "Heron|7.5"],
    )


def test_captions_and_notes_reach_tables_inside_wrappers():
    tabular = r"\begin{tabular}{lc}a & b \\ c & 1\end{tabular}"
    tables = parse_tables(
        rf"""\section{{Speech}}\begin{{table*}}
        \begin{{minipage}}{{.5\linewidth}}\resizebox{{\linewidth}}{{!}}{{{tabular}}}\caption{{Left.}}\end{{minipage}}
        \begin{{minipage}}{{.5\linewidth}}\caption{{Right.}}\begin{{threeparttable}}{tabular}
        \begin{{tablenotes}}\item[a] Extra data.\end{{tablenotes}}\end{{threeparttable}}
        \end{{minipage}}
        \end{{table*}} \iffalse {tabular}\fi \begin{{comment}}{tabular}\end{{comment}}
        \begin{{table}}\subfloat[Clean]{{{tabular}}}\subfloat[Noisy]{{{tabular}}}\caption{{Both.}}\end{{table}}"""
    )
    assert [(table.grid.locator, table.grid.caption) for table in tables] == [
        ("table 1", "Table 1: Left."),
        ("table 2", "Table 2: Right."),
        ("table 3", "Clean. Table 3: Both."),
        ("table 3 (part 2)", "Noisy. Table 3: Both."),
    ]
    assert (tables[1].grid.notes, tables[1].grid.headings) == (("^{a} Extra data.",), ("Speech",))


def pack_directory(directory, form):
    if form == "zip":
        with zipfile.ZipFile(path := directory.with_suffix(".zip"), "w") as archive:
            for name in PROJECT:
                archive.write(directory / name, name)
        return path
    if form == "tar":
        with tarfile.open(path := directory.with_suffix(".tar.gz"), "w:gz") as archive:
            archive.add(directory, ".")
        return path
    return directory / "main.tex" if form == "file" else directory


@pytest.mark.parametrize("form", ["file", "directory", "zip", "tar"])
def test_a_project_is_read_once_with_files_lines_and_references(tmp_path, form):
    source = pack_directory(write_project(tmp_path / "paper", PROJECT), form)
    baseline, own = Tracker(tmp_path).extract(source)
    assert (own["method"], own["value"], own["is_own"]) == ("Kestrel", 80.2, True)
    assert own["locator"].endswith("tables/main.tex:6, table 1, row 3, column 2")
    assert own["paper_authors"] == ["Cy Ash", "Di Yew"]
    assert (baseline["method"], baseline["origin_paper_url"]) == (
        "Heron",
        "https://arxiv.org/abs/1905.01234",
    )
    assert baseline["details"] == {
        "cited_title": "Herons & Egrets",
        "cited_authors": "Ann Elm; Bo Fïr",
        "cited_year": "2019",
    }


def test_a_compiled_bibliography_resolves_citations(tmp_path):
    bbl = r"""\begin{thebibliography}{1}\bibitem[{Elm(2019)}]{elm} Ann Elm.
    \newblock Herons. \newblock In \emph{Birds}, 2019. \url{https://doi.org/10.1000/a_b}\end{thebibliography}"""
    write_project(tmp_path, PROJECT | {"main.bbl": bbl, "refs.bib": ""})
    baseline, _ = Tracker(tmp_path).extract(tmp_path / "main.tex")
    assert (baseline["origin_paper_url"], baseline["details"]["cited_title"]) == (
        "https://doi.org/10.1000/a_b",
        "Herons",
    )


def test_an_edit_to_an_included_file_is_noticed_and_replays_from_the_snapshot(tmp_path):
    project = write_project(tmp_path / "paper", PROJECT)
    tracker = Tracker(tmp_path / "workspace")
    tracker.init(empty=True)
    tracker.add(project / "main.tex")
    tracker.refresh()
    write_project(project, {"tables/main.tex": TABLE.replace("80.2", "80.4")})
    tracker.refresh()
    (project / "tables/main.tex").unlink()
    tracker.refresh(offline=True)
    assert tracker.query("SELECT max(value) AS best FROM results") == [{"best": 80.4}]


@pytest.mark.parametrize("path", ["../outside", "{root}/outside.tex", "link"])
def test_nothing_outside_the_project_is_read(tmp_path, path):
    source = rf"\input{{{path.format(root=tmp_path)}}}"
    write_project(tmp_path, {"outside.tex": TABLE, "paper/main.tex": source})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "outside.tex")
    with pytest.raises(SotaError, match=r"no tabular environment.*includes are missing"):
        list(Tracker(tmp_path).extract(tmp_path / "paper/main.tex"))


def test_a_file_that_includes_itself_is_read_once(tmp_path):
    write_project(tmp_path, {"main.tex": TABLE + r"\input{main}"})
    assert len(list(Tracker(tmp_path).extract(tmp_path / "main.tex"))) == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"\def\a#1{#1#1#1#1#1#1#1#1}" + r"\a{" * 8 + "x" + "}" * 8, "limit of 20,000 tokens"),
        ("{" * 101, "nested more than 100 deep at main.tex:1"),
    ],
)
def test_expansion_and_nesting_are_bounded(monkeypatch, source, message):
    monkeypatch.setattr(expander, "MAX_TOKENS", 20_000)
    with pytest.raises(UnreadableError, match=message):
        parse_tables(source)


def test_a_header_wrapped_over_two_rows_is_one_label():
    rows = parse_rows(r"Task & Heron & Tern- \\ & 7B Base & XL \\ \midrule Owl & 1.5 & 2.5")
    assert format_rows(rows)[1] == "Task|Heron 7B Base|Tern-XL"


def test_several_note_letters_are_no_part_of_a_name(tmp_path):
    notes = r"\begin{tablenotes}\item[a] More data. \item[b] Dropout.\end{tablenotes}\end{table}"
    source = TABLE.replace(r"~\cite{elm}", r"\tnote{a,b}").replace(r"\end{table}", notes)
    first, _ = Tracker(tmp_path).extract(write_project(tmp_path, {"a.tex": source}) / "a.tex")
    assert first["method"] == "Heron"
