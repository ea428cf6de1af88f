"""Commands that need no workspace to read a document."""

import sys
from typing import Annotated, Any

import typer

from sota_tracker.cli.output import Format, FormatOption, note, print_rows, say
from sota_tracker.cli.pins import add_pin_options
from sota_tracker.publish.delimited import to_json_text
lazy from sota_tracker.crawl.extract import Extraction
lazy from sota_tracker.records import Reading, TableReport
lazy from sota_tracker.records.predictions import Prediction, is_uncertain
lazy from sota_tracker.registry.registry import load_parse_registry
lazy from sota_tracker.tables.classify.model import list_evidence

commands = typer.Typer()


@commands.command()
@add_pin_options
def extract(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="A URL, file, folder, arXiv id or name from `sota catalog`.")
    ],
    pins: dict[str, Any],
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show how each table was understood, instead of records."),
    ] = False,
) -> None:
    """Print a document's results as JSON Lines. Needs no workspace."""
    extraction = Extraction(source, pins, load_parse_registry(context.obj.workspace))
    try:
        for record in extraction:
            if not explain:
                sys.stdout.write(to_json_text(record) + "\n")
    finally:
        for url, reading in extraction.readings:
            if explain:
                _explain(url, reading)
            else:
                for reason, count in reading.skips.items():
                    note(f"{url}: skipped {count:,}: {reason}")


def _explain(url: str, reading: Reading) -> None:
    say(url)
    say(f"Read as: {reading.scraper}" + (f" ({reading.title})" if reading.title else ""))
    for table in reading.tables:
        say()
        say(f"{table.locator}: {table.caption}" if table.caption else table.locator)
        _explain_predictions(table)
        skipped = table.skipped_because
        say(f"  Skipped: {skipped}" if skipped else f"  Results: {table.results:,}")
    if reading.skips or reading.facts:
        say()
    for reason, count in reading.skips.items():
        say(f"Skipped {count:,}: {reason}")
    for fact in reading.facts:
        say(f"Fact about {fact.dataset} ({fact.kind}): {fact.sentence}")


def _explain_predictions(table: TableReport) -> None:
    """Print each decision with its probability and the features that weigh most for it."""
    lines = dict.fromkeys(
        (subject, prediction.label, _format_evidence(prediction))
        for subject, prediction in table.predictions
    )
    width = min(40, max((len(subject) for subject, _, _ in lines), default=0))
    for subject, label, evidence in lines:
        say(f"  {subject:<{width}}  {label:<10}  {evidence}")


def _format_evidence(prediction: Prediction[str]) -> str:
    if not prediction.classifier:
        return "fixed by a pin or by the table's structure"
    warning = " (uncertain)" if is_uncertain(prediction) else ""
    return f"{prediction.probability:.2f}{warning}  {', '.join(list_evidence(prediction))}"


@commands.command()
def catalog(context: typer.Context, format: FormatOption = Format.table) -> None:
    """List the known sources, which `sota add` takes by name."""
    rows = context.obj.catalog()
    print_rows(rows, format, columns=["name", "title", "licence", "size", "checked", "presets"])
