"""Commands that read and judge boards."""

import sys
from typing import Annotated, Any

import typer

from sota_tracker.cli import filter_options as options
from sota_tracker.cli.output import (
    AsOfOption,
    Format,
    FormatOption,
    note,
    print_rows,
    print_tuples,
    read_settings,
    say,
    to_one_line,
)
lazy from sota_tracker.cli.board_text import (
    build_board_rows,
    format_board_footer,
    format_board_heading,
    search_row,
)
lazy from sota_tracker.publish.escaping import escape_markdown

commands = typer.Typer()

_SHOWN_AS_DATA = (
    *("rank", "group_rank", "method", "score", "value_text", "standard_error", "tied_with_leader"),
    *("direction", "protocol", "unranked_reason", "provenance", "result_date", "parameters"),
    *("open_weights", "sources", "source_url", "result_id"),
)


@commands.command()
def query(
    context: typer.Context,
    sql: Annotated[
        str, typer.Argument(metavar="SQL", help="One statement, or - to read it from stdin.")
    ],
    format: FormatOption = Format.table,
    as_of: AsOfOption = None,
) -> None:
    """Run read-only SQL on the views.

    Start with `SELECT * FROM leaders`. `SHOW TABLES` lists the views.
    """
    if sql == "-":
        sql = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    with context.obj.stream(sql, as_of=as_of) as table:
        print_tuples(table.columns, table.rows, format)


@commands.command()
def show(
    context: typer.Context,
    board: Annotated[
        list[str],
        typer.Argument(
            metavar="BOARD", help="Words of the dataset, split and metric, or a board id."
        ),
    ],
    top: options.TopOption = None,
    config: options.ConfigOption = None,
    provenance: options.ProvenanceOption = None,
    min_size: options.MinSizeOption = None,
    max_size: options.MaxSizeOption = None,
    open_weights: options.OpenOption = None,
    since: options.SinceOption = None,
    until: options.UntilOption = None,
    as_of: AsOfOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Print a board: its caveats, then its ranking.

    A filter leaves out results that do not state the value. Ranks stay those of the whole board.
    """
    shown = context.obj.show(
        " ".join(board),
        top=options.DEFAULT_TABLE_ROWS if top is None and format == Format.table else top,
        config=read_settings("--config", config or []),
        provenance=[choice.value for choice in provenance or ()],
        min_size=min_size,
        max_size=max_size,
        open_weights=open_weights,
        since=since,
        until=until,
        as_of=as_of,
    )
    tell = {Format.table: say, Format.markdown: _say_markdown}.get(format, _note_line)
    for line in format_board_heading(shown):
        tell(line)
    if format in (Format.json, Format.csv):
        print_rows(shown["rows"], format, _SHOWN_AS_DATA)
    else:
        print_rows(build_board_rows(shown), format)
        say()
    for line in format_board_footer(shown):
        tell(line)


@commands.command()
def search(
    context: typer.Context,
    text: Annotated[
        list[str], typer.Argument(metavar="TEXT", help="Words of a board, task, method or paper.")
    ],
    top: Annotated[
        int, typer.Option(min=0, metavar="N", help="At most this many matches; 0 for all.")
    ] = 30,
    format: FormatOption = Format.table,
) -> None:
    """Find boards, methods and papers by name.

    A board is listed with its leader. Words may span a method and a board, as in `llama mmlu`.
    """
    hits = context.obj.search(" ".join(text), top=top)
    print_rows([search_row(hit) for hit in hits] if format == Format.table else hits, format)
    if not hits:
        note(f"Nothing matches {' '.join(text)!r}. Try fewer or shorter words.")
    elif len(hits) == top:
        note(f"These are the first {top} matches. Add words, or raise --top.")


@commands.command()
def why(
    context: typer.Context,
    result: Annotated[
        list[str],
        typer.Argument(
            metavar="RESULT", help="A result id or its start, or a method and its board."
        ),
    ],
    as_of: AsOfOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Trace a result from its printed cell to its rank."""
    traced = context.obj.why(" ".join(result), as_of=as_of)
    if format == Format.json:
        print_rows([traced], format)
    elif format == Format.table:
        for step in [{"step": "result", "text": traced["result_id"]}, *traced["steps"]]:
            say(f"{step['step']:<12} {step['text']}")
    else:
        print_rows(traced["steps"], format)


@commands.command()
def audit(
    context: typer.Context,
    boards: Annotated[
        list[str] | None, typer.Argument(metavar="BOARD", help="A board or dataset. Default: all.")
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND", help="Only this kind, such as direction_conflict. Repeatable."
        ),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only boards with results of this source. Repeatable."),
    ] = None,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Print corrections for likely merges, as TOML.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """List every caveat, most serious first.

    Corrections that match nothing come first, and names that may be one method last.
    """
    text = " ".join(boards) if boards else None
    if suggest:
        _print_suggestions(context.obj.suggest_corrections(text, sources=source or ()))
        return
    findings: list[dict[str, Any]] = context.obj.audit(text, kinds=kind or (), sources=source or ())
    if format != Format.table:
        print_rows(findings, format, ("severity", "kind", "board_id", "title", "message"))
        return
    for finding in findings:
        board = f"  {finding['title']} ({finding['board_id']})" if finding["board_id"] else ""
        say(f"{finding['severity']}  {finding['kind']}{board}")
        say(f"    {finding['message']}")
    if not findings:
        note("No caveats.")


def _print_suggestions(toml: str) -> None:
    for line in toml.split("\n")[:-1]:
        say(line)
    note("Check each one, and add the right ones to sota.toml." if toml else "No likely merges.")


def _note_line(line: str) -> None:
    if line:
        note(to_one_line(line))


def _say_markdown(line: str) -> None:
    if line:
        print(escape_markdown(line), end="\n\n")
