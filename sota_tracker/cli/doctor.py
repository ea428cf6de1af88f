"""The `doctor` command."""

from typing import Annotated, Any

import typer

from sota_tracker.cli.output import Format, FormatOption, note, print_rows, to_one_line
from sota_tracker.tracker import Tracker

commands = typer.Typer()

_COLUMNS = ("source", "status", "reachable", "robots", "credentials", "shape", "first_crawl")


@commands.command()
def doctor(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME...]", help="Sources or catalog entries. Default: every source."
        ),
    ] = None,
    catalog: Annotated[bool, typer.Option("--catalog", help="Check every catalog entry.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Check sources on a small sample of their documents. Stores nothing."""
    tracker: Tracker = context.obj
    rows = tracker.doctor(*names or (), catalog=catalog)
    for row in rows:
        row["first_crawl"] = _describe_estimate(row)
    print_rows(rows, format, _COLUMNS)
    for row in rows:
        for problem in row["problems"]:
            note(to_one_line(f"{row['source']}: {problem}"))
    if any(row["status"] == "failed" for row in rows):
        raise typer.Exit(1)


def _describe_estimate(row: dict[str, Any]) -> str | None:
    seconds, run_count = row["first_crawl_seconds"], row["first_crawl_runs"]
    if seconds is None:
        return None
    duration = f"{seconds} s"
    if seconds >= 120:
        duration = f"{seconds / 3600:.1f} h" if seconds >= 7200 else f"{seconds / 60:.0f} min"
    qualifier = "at least" if row["is_lower_bound"] else "about"
    return f"{qualifier} {duration}" + (f" in {run_count:,} runs" if run_count > 1 else "")
