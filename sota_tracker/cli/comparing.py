"""The command that makes a table for a paper."""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sota_tracker.cli.output import (
    AsOfOption,
    Format,
    note,
    print_rows,
    print_tuples,
    read_settings,
    say,
    to_one_line,
)
lazy from sota_tracker.publish.papers import add_references, to_latex, to_markdown, to_records
lazy from sota_tracker.publish.papers.formats import to_grid
lazy from sota_tracker.publish.papers.table import Comparison

commands = typer.Typer()


class PaperFormat(StrEnum):
    table = "table"
    latex = "latex"
    markdown = "markdown"
    csv = "csv"
    json = "json"


@commands.command()
def compare(
    context: typer.Context,
    dataset: Annotated[
        list[str] | None,
        typer.Argument(metavar="DATASET", help="Words of a dataset's name, or a board id."),
    ] = None,
    split: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A split, subset or language. Repeatable, for a column each."
        ),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A column. Repeatable; the first orders the rows. Default: all."
        ),
    ] = None,
    row: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A method to list. Repeatable; rows keep this order."),
    ] = None,
    parameters: Annotated[
        bool, typer.Option("--parameters", help="Add a column of parameter counts.")
    ] = False,
    top: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The first N rows. Default: all.")
    ] = None,
    mine: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help="Your result, to be judged: Ours=84.2, with a standard error Ours=84.2±0.3, "
            "for several columns Ours=84.2/61.0, or for one of them Ours:F1=61.0. Repeatable.",
        ),
    ] = None,
    protocol: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="A setting of your result, such as shots=5, or `none`. Repeatable. "
            "Default: judge against every protocol.",
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Give two or more, to compare them on the boards that they share."
        ),
    ] = None,
    bib: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add the rows' references to this BibTeX file."),
    ] = None,
    as_of: AsOfOption = None,
    format: Annotated[
        PaperFormat,
        typer.Option("--format", "-f", case_sensitive=False, help="latex needs booktabs."),
    ] = PaperFormat.table,
) -> None:
    """Make a table for a paper, and judge your own result."""
    settings = [setting for setting in protocol or () if setting != "none"]
    table = context.obj.compare(
        " ".join(dataset) if dataset else None,
        split=split,
        metrics=metric or (),
        methods=method or (),
        rows=row or (),
        parameters=parameters,
        top=top,
        mine=mine or (),
        protocol=read_settings("--protocol", settings) if protocol else None,
        as_of=as_of,
    )
    table.command += f" --format {format}"
    if bib:
        add_references(bib, table)
        table.command += f" --bib {shlex.quote(str(bib))}"
    _print_comparison(table, format, cite=bib is not None)


def _print_comparison(table: Comparison, format: PaperFormat, cite: bool) -> None:
    notes = [*table.remarks, *table.advice, f"Reproduce with: {table.command}"]
    if format == PaperFormat.table:
        _print_for_reading(table, notes)
        return
    if format == PaperFormat.csv:
        print_tuples(*to_grid(table), Format.csv)
    elif format == PaperFormat.json:
        print_rows(to_records(table), Format.json)
    elif format == PaperFormat.markdown:
        print(to_markdown(table), end="")
        return
    else:
        print(to_latex(table, cite), end="")
        # They are comments in the LaTeX, but a verdict should not vanish into a file.
        notes = [] if sys.stdout.isatty() else [verdict.message for verdict in table.verdicts]
    for text in notes:
        note(to_one_line(text))


def _print_for_reading(table: Comparison, notes: list[str]) -> None:
    marks = table.footnotes
    rows = [
        [
            str(line.heading) + (f" [{marks[line.note]}]" if line.note else ""),
            *table.get_parameter_cells(line, "-"),
            *("*" * cell.best + cell.text if cell else "-" for cell in line.cells),
        ]
        for line in table.lines
    ]
    say(table.caption.replace("in bold", "starred"))
    print_tuples(table.headings, rows, Format.table)
    say()
    for line in [*(f"[{mark}] {text}" for text, mark in marks.items()), *notes]:
        say(line)
