"""The `models` command."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from sota_tracker.cli import filter_options as options
from sota_tracker.cli.output import (
    AsOfOption,
    Format,
    FormatOption,
    note,
    print_rows,
    read_settings,
    say,
    to_one_line,
)
from sota_tracker.publish.phrases import Row, format_protocol
lazy from sota_tracker.operations.models import ModelRecords, ModelTable
lazy from sota_tracker.publish.method_text import describe_facts, describe_unknown, format_fact

commands = typer.Typer()

_MAX_TABLE_BOARDS = 8
_MAX_CSV_BOARDS = 200


@commands.command()
def models(
    context: typer.Context,
    name: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="One model, to show on every board. Default: all."),
    ] = None,
    benchmark: Annotated[
        list[str] | None,
        typer.Option(metavar="BOARD", help="A benchmark, board or board id. Repeatable."),
    ] = None,
    task: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The benchmarks of this task.")
    ] = None,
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
    """Print models by benchmarks, ordered by a capability index.

    The index is fitted across boards, so models that ran different benchmarks can be compared.
    """
    records: ModelRecords = context.obj.models(
        " ".join(name) if name else None,
        benchmarks=benchmark or (),
        task=task,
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
    remarks = list(_describe_table(records.table))
    if format == Format.json:
        print_rows(records, format)
    elif name and records:
        print_rows(_list_model_scores(records[0]), format)
        remarks = [*_describe_model(records[0]), *remarks]
    else:
        limit = _MAX_CSV_BOARDS if format == Format.csv else _MAX_TABLE_BOARDS
        titles = _choose_columns(records)
        visible = titles if benchmark else titles[:limit]
        to_row = _to_csv_row if format == Format.csv else _to_table_row
        print_rows([to_row(record, visible) for record in records], format)
        if len(visible) < len(titles):
            remarks.append(f"{len(visible)} of {len(titles)} boards; --format json has them all.")
        if any(score["disagrees"] for record in records for score in record["scores"].values()):
            remarks.append("Where entries disagree (*), `sota models NAME` shows the chosen one.")
    if format == Format.table:
        for line in ["", *remarks]:
            say(line)
    else:
        note("\n".join(map(to_one_line, remarks)))


def _choose_columns(records: ModelRecords) -> list[str]:
    """Return the board titles, those with the most scores first."""
    counts = Counter(title for record in records for title in record["scores"])
    return [title for title, _ in counts.most_common()]


def _to_table_row(record: Row, titles: list[str]) -> Row:
    row = {
        "method": record["method"],
        "index": _format_index(record),
        "size": format_fact(record["parameters"]),
        "weights": format_fact(record["open_weights"]),
        "released": record["release_date"],
    }
    for title in titles:
        cell = record["scores"].get(title)
        row[title] = cell and f"{'*' * cell['disagrees']}{cell['score']:.4g}"
    return row


def _to_csv_row(record: Row, titles: list[str]) -> Row:
    row = {column: value for column, value in record.items() if column != "scores"}
    for title in titles:
        cell = record["scores"].get(title, {})
        row[title] = cell.get("score")
        row |= {f"{title} {key}": cell.get(key) for key in ("result_id", "disagrees")}
    return row


def _format_index(record: Row) -> str | None:
    if (index := record["capability_index"]) is None:
        return None
    return f"{index:.1f} ± {record['capability_high'] - index:.1f}"


def _list_model_scores(record: Row) -> list[Row]:
    return [
        {
            "board": title,
            "score": cell["score"],
            "rank": cell["rank"],
            "protocol": format_protocol(cell["protocol"]) if cell["protocol"] else None,
            "provenance": cell["provenance"],
            "other entries": f"{cell['other_count']}; all from {cell['lowest']:g} to "
            f"{cell['highest']:g}"
            if cell["other_count"]
            else None,
            "result": cell["result_id"],
            "source": cell["source"],
            "url": cell["source_url"],
        }
        for title, cell in record["scores"].items()
    ]


def _describe_model(record: Row) -> Iterator[str]:
    yield f"{record['method']} (id {record['method_id']})"
    yield f"Printed as: {', '.join(record['aliases'])}"
    yield f"Facts: {'; '.join(describe_facts(record)) or 'none known'}"
    yield f"Capability index: {_format_index(record) or 'none'}"
    if not record["scores"]:
        yield "It has no ranked result on the selected boards."


def _describe_table(table: ModelTable) -> Iterator[str]:
    if not table.matching:
        yield "No model matches. Loosen the filters, or add a source with `sota add`."
    elif len(table.rows) < table.matching:
        yield f"The first {len(table.rows)} of {table.matching:,} models; --top 0 shows all."
    yield from describe_unknown(table.unknown, "Models")
    fit = table.capabilities
    if not fit.by_method:
        yield "No capability index: it needs two models that share two bounded benchmarks."
        return
    yield (
        f"The index (mean 100, ± a 90% interval) is fitted on {fit.board_count:,} benchmarks and "
        f"{len(fit.by_method):,} models. A model needs two of those benchmarks to have one."
    )
    if fit.held_out_error is not None:
        yield (
            f"Mean error of the fit on {fit.held_out_count:,} held-out scores: "
            f"{fit.held_out_error:.1f} points."
        )
