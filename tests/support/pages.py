"""Small tables, read as the interpreter reads whole documents."""

from sota_tracker.records import Document
from sota_tracker.records.definition import Definition
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.scrapers.formats.pages import scrape_html, scrape_markdown
from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.interpret import read_grids


def _document(name, text, pins):
    return Document(f"https://example.org/{name}", text.encode(), definition=Definition(**pins))


def pipes(*rows):
    """A Markdown table from rows written as "a|b"."""
    header, *body = (f"|{row}|" for row in rows)
    return "\n".join(["", header, "|-" * rows[0].count("|") + "|-|", *body, ""])


def markdown(*blocks, **pins):
    return scrape_markdown(_document("board.md", "\n".join(blocks), pins))


def html(text, **pins):
    return scrape_html(_document("board.html", text, pins))


def sheet(*rows, **pins):
    """A data file from rows written as "a|b"."""
    cells = [[Cell(text) for text in row.split("|")] for row in rows]
    grid = Grid(rows=cells, locator="table 1", is_data_file=True)
    return read_grids([grid], _document("scores.csv", "", pins))


def labelled(reading):
    """Each claim as (method, dataset, split, metric, value)."""
    return [
        (c.entrant.method, c.measure.dataset, c.measure.split, c.measure.metric, c.value)
        for c in reading.claims
    ]


def values(reading):
    return [(claim.entrant.method, claim.value) for claim in reading.claims]


def meanings(reading):
    return [get_builtin_registry().interpret(claim.measure) for claim in reading.claims]


def ways(reading):
    """The direction under each header."""
    interpret = get_builtin_registry().interpret
    return {c.measure.metric_text: interpret(c.measure).direction for c in reading.claims}


def grid(*rows):
    """An HTML table, in which "a*2" spans two columns and "a^2" two rows."""

    def cell(text):
        for sign, span in (("*", "colspan"), ("^", "rowspan")):
            label, _, count = text.partition(sign)
            if count:
                return f'<td {span}="{count}">{label}</td>'
        return f"<td>{text}</td>"

    return f"<table>{''.join('<tr>' + ''.join(map(cell, row.split('|'))) for row in rows)}</table>"
