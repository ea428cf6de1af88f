"""The command that checks a draft against the tracked results."""

from collections import Counter
from typing import Annotated, Any

import typer

from sota_tracker.cli.output import Format, FormatOption, print_rows, say, to_one_line
from sota_tracker.cli.pins import add_pin_options
lazy from sota_tracker.operations.check.findings import Finding

commands = typer.Typer()

_FAILING_KINDS = ("mismatch", "wrong_bold")
_QUIET_KINDS = ("unverified", "confirmed")
_COLUMNS = ("kind", "method", "dataset", "split", "metric", "value", "file", "line", "message")


@commands.command()
@add_pin_options
def check(
    context: typer.Context,
    draft: Annotated[
        str,
        typer.Argument(help="A .tex file, project directory, Overleaf zip, PDF, or other file."),
    ],
    pins: dict[str, Any],
    mine: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The row of your own method, if the draft does not mark it. Repeatable.",
        ),
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="Also list the confirmed and unverified numbers.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """Check a draft's tables against the tracked results. Exits 1 on a mismatch or wrong bold."""
    findings = context.obj.check(draft, mine=mine or (), **pins)
    if format == Format.table:
        _print_findings(findings, show_all)
    else:
        print_rows(findings, format, columns=list(_COLUMNS))
    if any(finding["kind"] in _FAILING_KINDS for finding in findings):
        raise typer.Exit(1)


def _print_findings(findings: list[Finding], show_all: bool) -> None:
    for finding in findings:
        if show_all or finding["kind"] not in _QUIET_KINDS:
            position = f"{finding['file']}:{finding['line'] or 1}"
            say(to_one_line(f"{position}: {finding['kind']}: {finding['message']}"))
    counts = Counter(finding["kind"] for finding in findings)
    total = counts["confirmed"] + counts["mismatch"] + counts["unverified"]
    say(
        f"Numbers checked: {total:,} ({counts['confirmed']:,} confirmed, "
        f"{counts['mismatch']:,} mismatched, {counts['unverified']:,} unverified). "
        f"Wrong bold cells: {counts['wrong_bold']:,}. "
        f"Missing baselines: {counts['missing_baseline']:,}."
    )
