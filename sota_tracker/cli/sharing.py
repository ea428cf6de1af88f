"""Commands that hand the data to other programs."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sota_tracker.cli.output import AsOfOption, note
from sota_tracker.errors import SotaError
lazy from sota_tracker.cli.agents.server import build_server

commands = typer.Typer()


class ExportFormat(StrEnum):
    parquet = "parquet"
    csv = "csv"
    jsonl = "jsonl"
    pwc = "pwc"


@commands.command()
def export(
    context: typer.Context,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Replaced whole. Default: stdout."),
    ] = None,
    format: Annotated[
        ExportFormat | None,
        typer.Option(
            "--format",
            "-f",
            case_sensitive=False,
            help="pwc is Papers with Code JSON. Default: by the file's name; csv on stdout.",
        ),
    ] = None,
    as_of: AsOfOption = None,
) -> None:
    """Write every result, with its source's credit and licence."""
    to_file = out is not None and str(out) != "-"
    if not to_file and sys.stdout.isatty():
        raise SotaError("An export is too much for a terminal. Give --out FILE, or pipe it.")
    count = context.obj.export(out if to_file else sys.stdout, format and format.value, as_of=as_of)
    if to_file:
        note(f"Wrote {count:,} results to {out}")


@commands.command()
def mcp(context: typer.Context) -> None:
    """Serve the boards to an agent over MCP, on stdio.

    Needs the extra: pip install 'sota-tracker[mcp]'.
    """
    context.obj.workspace.require()
    try:
        server = build_server(context.obj.workspace.root)
    except ModuleNotFoundError as error:
        raise SotaError(
            f"`sota mcp` needs the MCP SDK ({error}). Run: pip install 'sota-tracker[mcp]'"
        ) from None
    server.run("stdio")
