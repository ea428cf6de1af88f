"""LaTeX source: a document, a bare table, or a project packed into one text."""

from sota_tracker.records import Document, Reading
lazy from sota_tracker.scrapers.formats.papers import read_paper
lazy from sota_tracker.tables.parse.latex.document import parse_latex


def scrape_latex(document: Document) -> Reading:
    name = document.path.name.removesuffix(".gz") or "main.tex"
    paper = parse_latex(document.text, name, document.url)
    reason = "It has no tabular environment."
    if any("not in the project" in warning for warning in paper.warnings):
        reason += (
            " Some files that it includes are missing: give the whole project's directory or zip."
        )
    return read_paper(paper, document, reason)
