"""Commands for unattended operation."""

from typing import Annotated

import typer

from sota_tracker.cli.output import Format, FormatOption, note, print_rows, say
from sota_tracker.tracker import Tracker

commands = typer.Typer()

_SOURCE_COLUMNS = (
    "source", "state", "last_success", "age_days", "results", "documents", "skipped", "skips",
    "error",
)  # fmt: skip
_DOCUMENT_COLUMNS = ("document", "state", "last_success", "results", "skips", "problem")
_REASONS_SHOWN = 3
_CHANGE_COLUMNS = ("observed_at", "kind", "source", "dataset", "split", "metric", "summary")
_CHANGE_VALUES = ("method", "old_name", "old_value", "new_value", "board_id", "result_id")


@commands.command()
def status(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="List this source's documents.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 1 if any is failed, held or stale.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """Show each source's last success, age, results, skips and error."""
    tracker: Tracker = context.obj
    rows = tracker.status(name)
    if format == Format.table:
        for row in rows:
            row["last_success"] = row["last_success"] and f"{row['last_success']:%Y-%m-%d %H:%M}"
    print_rows(rows, format, _SOURCE_COLUMNS if name is None else _DOCUMENT_COLUMNS)
    for row in rows if name is None and format == Format.table else ():
        if reasons := list(row["skip_reasons"].items())[:_REASONS_SHOWN]:
            counted = "; ".join(f"{reason} ({count:,})" for reason, count in reasons)
            say(f"{row['source']} skipped: {counted}. See `sota status {row['source']}`.")
    for watch in tracker.idle_watches() if name is None else ():
        note(f"The watch {watch!r} matches no current result. Check its spelling in sota.toml.")
    if check and any(row["state"] in ("failed", "held", "stale") for row in rows):
        raise typer.Exit(1)


@commands.command()
def changes(
    context: typer.Context,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="2026-04-24, 2026-04-24T08:30 (UTC) or 7d."),
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            help="new_best, added, revised, withdrawn, renamed, rescaled or replaced. Repeatable."
        ),
    ] = None,
    board: Annotated[str | None, typer.Option(help="Only this board, by name or id.")] = None,
    source: Annotated[str | None, typer.Option(help="Only this source.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """List what the sources changed, oldest first."""
    tracker: Tracker = context.obj
    rows = tracker.changes(since, kinds=kind or (), board=board, source=source)
    if rows or format != Format.table:
        print_rows(rows, format, _CHANGE_COLUMNS + (_CHANGE_VALUES if format == Format.csv else ()))
    else:
        note("No changes.")


@commands.command()
def cron(
    context: typer.Context,
    at: Annotated[
        str | None, typer.Option(metavar="HH:MM", help="Local time. Default: soon after 03:00.")
    ] = None,
    systemd: Annotated[
        bool, typer.Option("--systemd", help="Print a user service and timer instead.")
    ] = False,
) -> None:
    """Print a crontab line that refreshes and renders every night. Installs nothing."""
    tracker: Tracker = context.obj
    print(tracker.cron(at, systemd=systemd))
    if systemd:
        note("Save the two files, then run `systemctl --user enable --now sota.timer`.")
    else:
        note("Add the line with `crontab -e`.")


@commands.command()
def gc(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, but delete nothing.")] = False,
    inherited: Annotated[
        bool,
        typer.Option("--inherited", help="Also those that only a backup of a lost database needs."),
    ] = False,
) -> None:
    """Delete the snapshots that no stored result, past or present, needs."""
    tracker: Tracker = context.obj
    pruned = tracker.gc(dry_run=dry_run, inherited=inherited)
    verb = "Would delete" if dry_run else "Deleted"
    total = pruned.snapshots + pruned.kept
    note(f"{verb} {pruned.snapshots:,} of {total:,} snapshots ({pruned.bytes / 1e6:,.1f} MB).")
    if pruned.inherited:
        note(
            f"Kept {pruned.inherited:,} that are older than the database, for a backup to cite. "
            "If there is no backup to restore, `sota gc --inherited` deletes them."
        )
