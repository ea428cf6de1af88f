"""Commands that write and preview the site."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from sota_tracker.cli.output import AsOfOption, note, say
from sota_tracker.tracker import SiteFormat
lazy from sota_tracker.publish.site.output_directory import RenderReport

commands = typer.Typer()


@commands.command()
def render(
    context: typer.Context,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write. Default: site/ in the workspace.")
    ] = None,
    format: Annotated[
        SiteFormat, typer.Option(help="Markdown with llms.txt, HTML, or both.")
    ] = "all",
    base_url: Annotated[
        str | None, typer.Option(help="Where the site will be published; makes links absolute.")
    ] = None,
    as_of: AsOfOption = None,
) -> None:
    """Write llms.txt and a page for each board, in Markdown and HTML."""
    say(describe_render(context.obj.render(out, format, base_url, as_of)))


def describe_render(report: RenderReport) -> str:
    unchanged = report.files - report.written
    summary = (
        f"Site in {report.folder}: {report.written:,} files written, {unchanged:,} unchanged, "
        f"{report.removed:,} removed."
    )
    if report.left_out:
        summary += (
            f" Left out as private: {', '.join(report.left_out)}."
            " To include a source, set publish = true for it in sota.toml."
        )
    if report.private:
        summary += (
            f" It is a local preview, with private sources: {', '.join(report.private)}."
            " To publish a site without them, set base_url."
        )
    return summary


@commands.command()
def serve(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(help="A rendered site. Default: site/ in the workspace.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Preview the site in a browser on this machine."""
    with context.obj.serve(folder, port) as server, suppress(KeyboardInterrupt):
        note(f"Serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)")
        server.serve_forever()
