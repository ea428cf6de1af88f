"""Commands that manage sources and refresh them."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from sota_tracker.cli.output import (
    Format,
    FormatOption,
    escape_control_characters,
    note,
    print_rows,
    say,
    to_one_line,
)
from sota_tracker.cli.pins import add_pin_options
from sota_tracker.cli.progress import show_crawl_progress
from sota_tracker.cli.publishing import describe_render
from sota_tracker.errors import SotaError
from sota_tracker.tracker import Tracker
lazy from sota_tracker.crawl.refresh import RefreshReport
lazy from sota_tracker.records.crawls import SourceReport
lazy from sota_tracker.scrapers.catalog import list_preset_entries

commands = typer.Typer()

_MAX_PROBLEMS_SHOWN = 10  # for each source
RenderOption = Annotated[bool, typer.Option("--render", help="Then write the site.")]


@commands.command()
def init(
    context: typer.Context,
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the starter boards.")] = False,
) -> None:
    """Create a workspace, with the starter boards."""
    tracker: Tracker = context.obj
    tracker.init(empty=empty)
    following = "`sota add SOURCE`" if empty else "`sota refresh --render`"
    note(f"Created a workspace in {tracker.workspace.root}. Next: {following}.")


@commands.command()
@add_pin_options
def add(
    context: typer.Context,
    pins: dict[str, Any],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE...",
            help="A URL, file, folder, catalog name, arXiv id, arxiv:CATEGORY or arxiv:QUERY.",
        ),
    ] = None,
    add_all: Annotated[bool, typer.Option("--all", help="Add the catalog's sources.")] = False,
    presets: Annotated[
        list[str] | None,
        typer.Option("--preset", help="Add a set of catalog entries, such as llm. Repeatable."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Default: made from the address.")] = None,
    page_budget: Annotated[
        int | None,
        typer.Option(
            "--page-budget", "--budget", min=1, help="Pages to request a run; the next run resumes."
        ),
    ] = None,
    max_megabytes: Annotated[
        int | None, typer.Option(min=1, help="The largest document to take. Default: 64.")
    ] = None,
    host: Annotated[
        list[str] | None, typer.Option(help="Another site that links may lead to. Repeatable.")
    ] = None,
) -> None:
    """Track sources, and print their names. Fetches nothing."""
    tracker: Tracker = context.obj
    if not (sources or add_all or presets):
        raise SotaError("Name a URL, file, folder or catalog entry, or give --preset or --all.")
    if (add_all or presets) and name:
        raise SotaError("--name names one source, so it cannot go with --preset or --all.")
    limits = {"page_budget": page_budget, "max_megabytes": max_megabytes, "hosts": host}
    pins |= {key: value for key, value in limits.items() if value}
    for preset in presets or ():
        list_preset_entries(preset)  # a misspelt one must fail before anything is added
    names = tracker.add(*sources or (), name=name, **pins)
    for preset in presets or ():
        names += tracker.add_preset(preset, **pins)
    for added in names + (tracker.add_all(**pins) if add_all else []):
        say(added)
    note("Next: `sota refresh`.")


@commands.command()
def remove(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="As in `sota sources`.")],
    purge: Annotated[bool, typer.Option("--purge", help="Erase their history too.")] = False,
) -> None:
    """Stop tracking sources. Their history stays."""
    tracker: Tracker = context.obj
    tracker.remove(*names, purge=purge)
    rest = "erased; `sota gc` frees the snapshots" if purge else "kept"
    note(f"Removed {', '.join(names)}. History is {rest}. `sota render` updates the site.")


@commands.command()
def sources(context: typer.Context, format: FormatOption = Format.table) -> None:
    """List the sources of this workspace."""
    tracker: Tracker = context.obj
    print_rows(tracker.sources(), format, ["name", "results", "last_success", "location"])


@commands.command()
def refresh(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Default: every source.")
    ] = None,
    render: RenderOption = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Read the snapshots again instead of fetching.")
    ] = False,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Print only news and trouble, as cron expects.")
    ] = False,
    time_budget: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Stop fetching after 90s, 45m or 4h, and store what was read."
        ),
    ] = None,
) -> None:
    """Crawl the sources and store their results."""
    tracker: Tracker = context.obj
    with _handle_termination(), show_crawl_progress(quiet=quiet) as progress:
        report = tracker.refresh(
            *names or (), offline=offline, progress=progress, time_budget=time_budget
        )
    _print_report(tracker, report, render=render, quiet=quiet)


@commands.command()
def accept(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Sources that are held.")],
    render: RenderOption = False,
) -> None:
    """Take the readings that the last refresh held. Fetches nothing."""
    tracker: Tracker = context.obj
    not_held = {row["source"] for row in tracker.status() if not (row["held"] or row["archived"])}
    with _handle_termination(), show_crawl_progress(quiet=False) as progress:
        report = tracker.accept(*names, progress=progress)
    for name in sorted(not_held.intersection(names)):
        note(f"Nothing of {name} was held, so there was nothing to accept.")
    _print_report(tracker, report, render=render, quiet=False)


@contextmanager
def _handle_termination() -> Iterator[None]:
    """Makes SIGTERM unwind as Ctrl-C does, so that workers and drafts are cleared away."""
    received: int = signal.SIGINT

    def interrupt(number: int, _frame: object) -> None:
        nonlocal received
        received = number
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        note("sota: Interrupted. Stored results are whole; the next run uses what was fetched.")
        raise typer.Exit(128 + received) from None
    finally:
        signal.signal(signal.SIGTERM, previous)


def _print_report(tracker: Tracker, report: RefreshReport, *, render: bool, quiet: bool) -> None:
    """The news is printed before the site is written: it is told once, and a render can fail."""
    if not (report.sources or quiet):
        note("There are no sources yet. Add one with `sota add SOURCE`.")
    for source in report.sources:
        if source.problems or source.changes or not quiet:
            _print_source_report(source, unfinished=source.source in report.unfinished)
    for name in report.retired:
        note(f"{name}: no longer in sota.toml, so its results were retired. History is kept.")
    for message in report.unmatched_corrections:
        note(to_one_line(message))
    if report.digest:
        print(escape_control_characters(report.digest), flush=True)
    if report.alert_problem:
        note(report.alert_problem)
    if render:
        with _handle_termination():
            rendered = tracker.render()
        if not quiet or (rendered.left_out and rendered.removed):
            note(describe_render(rendered))
    if not report.ok or report.alert_problem:
        raise typer.Exit(1)


def _print_source_report(source: SourceReport, *, unfinished: bool) -> None:
    counts = {"read": source.read, "unchanged": source.unchanged, "skipped": source.skipped}
    parts = [f"{source.results:,} result{'s' * (source.results != 1)}"]
    if documents := ", ".join(f"{count:,} {what}" for what, count in counts.items() if count):
        parts.append(f"documents: {documents}")
    if source.changes:
        changes = (f"{count:,} {kind}" for kind, count in sorted(source.changes.items()))
        parts.append(f"changes: {', '.join(changes)}")
    if unfinished:
        parts.append("unfinished, and resumes on the next run")
    note(to_one_line(f"{source.source}: {'; '.join(parts)}"))
    for problem in source.problems[:_MAX_PROBLEMS_SHOWN]:
        where = "" if problem.document in problem.message else f"{problem.document}: "
        note("  " + to_one_line(f"{problem.state}: {where}{problem.message}"))
    if len(source.problems) > _MAX_PROBLEMS_SHOWN:
        note(f"  and {len(source.problems) - _MAX_PROBLEMS_SHOWN:,} more; see `sota status`")
