"""The flags that pin how a source is read, shared by `sota add` and `sota extract`."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

import typer

from sota_tracker.errors import SotaError
lazy from sota_tracker.records.definition import ColumnRole


def _build_pins(
    table: Annotated[
        str | None,
        typer.Option(
            help="Read only this table: its number in --explain, or words of its caption."
        ),
    ] = None,
    task: Annotated[str | None, typer.Option(help="The task of every result.")] = None,
    dataset: Annotated[str | None, typer.Option(help="The dataset of every result.")] = None,
    split: Annotated[str | None, typer.Option(help="The split, subset or language.")] = None,
    metric: Annotated[str | None, typer.Option(help="The metric of every result.")] = None,
    unit: Annotated[
        str | None, typer.Option(help="percent, fraction, or a unit such as ms.")
    ] = None,
    direction: Annotated[
        Literal["higher", "lower"] | None, typer.Option(help="Which way is better.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADER=ROLE",
            help="A column's role, such as method, score, config, date or ignore. Repeatable.",
        ),
    ] = None,
    other_columns: Annotated[
        str | None, typer.Option(metavar="ROLE", help="The role of every column not pinned.")
    ] = None,
    config: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A setting of every result. Repeatable."),
    ] = None,
    missing: Annotated[
        list[str] | None, typer.Option(help='A cell that means "no value". Repeatable.')
    ] = None,
    decimal: Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark.")] = None,
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="How to read a date such as 03/04/2025."),
    ] = None,
    provenance: Annotated[
        str | None, typer.Option(help="Who measured, such as official or self_reported.")
    ] = None,
    scraper: Annotated[
        str | None, typer.Option(help="Use this scraper instead of recognising the format.")
    ] = None,
    only_task: Annotated[
        list[str] | None, typer.Option(help="Keep tasks that contain this text. Repeatable.")
    ] = None,
    only_dataset: Annotated[
        list[str] | None, typer.Option(help="Keep datasets that contain this text. Repeatable.")
    ] = None,
    only_model: Annotated[
        list[str] | None, typer.Option(help="Keep methods that contain this text. Repeatable.")
    ] = None,
) -> dict[str, Any]:
    """The flags that were given, under their keys in `sota.toml`."""
    kept = {"task": only_task, "dataset": only_dataset, "model": only_model}
    pins = {
        "table": int(table) if table and table.isdecimal() else table,
        "task": task,
        "dataset": dataset,
        "split": split,
        "metric": metric,
        "unit": unit,
        "direction": direction,
        "columns": {
            header: _parse_role(role)
            for header, role in _parse_pairs("--column", column, str.rpartition).items()
        },
        "other_columns": other_columns and _parse_role(other_columns),
        "config": _parse_pairs("--config", config, str.partition),
        "missing": missing,
        "decimal": decimal,
        "day_first": day_first,
        "provenance": provenance,
        "scraper": scraper,
        "filter": {key: texts for key, texts in kept.items() if texts},
    }
    return {key: value for key, value in pins.items() if value not in (None, [], {})}


def _parse_role(name: str) -> str:
    if name.lower() not in (roles := get_args(ColumnRole.__value__)):
        raise SotaError(f'"{name}" is not a column role. Choose one of: {", ".join(roles)}.')
    return name.lower()


def _parse_pairs(
    flag: str, texts: list[str] | None, cut: Callable[[str, str], tuple[str, str, str]]
) -> dict[str, str]:
    pairs = {}
    for text in texts or ():
        key, _, value = (part.strip() for part in cut(text, "="))
        if not (key and value):
            raise SotaError(f'{flag} takes NAME=VALUE, but got "{text}".')
        pairs[key] = value
    return pairs


def add_pin_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the pin flags, which it receives together as `pins: dict[str, Any]`."""
    flags = inspect.signature(_build_pins).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "pins"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *flags.values())]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        pins = _build_pins(**{name: arguments.pop(name) for name in flags})
        command(**arguments, pins=pins)

    # Typer reads both of these to build the options.
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
