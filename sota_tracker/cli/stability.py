"""The command that resamples per-item scores."""

from typing import Annotated, Any, Literal

import typer

from sota_tracker.cli.output import Format, FormatOption, note, print_rows, to_one_line
from sota_tracker.tracker import RESAMPLES

commands = typer.Typer()

_COLUMNS = [
    "rank",
    "method",
    "mean",
    "mean_low",
    "mean_high",
    "rank_low",
    "rank_high",
    "p_beats_next",
]
_BOARD_COLUMNS = ["dataset", "split", "metric"]


@commands.command()
def stability(
    context: typer.Context,
    target: Annotated[
        str,
        typer.Argument(
            metavar="FILE|BOARD",
            help="A file, folder or URL of per-item scores, or a board of the workspace.",
        ),
    ],
    resamples: Annotated[int, typer.Option(help="How often to resample the items.")] = RESAMPLES,
    seed: Annotated[int, typer.Option(help="The same seed gives the same output.")] = 0,
    direction: Annotated[
        Literal["higher", "lower"] | None,
        typer.Option(help="Which way is better in a file. Default: what its metric says."),
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Show how far a ranking would move on another sample of test items."""
    pins = {"direction": direction} if direction else {}
    report = context.obj.stability(target, resamples=resamples, seed=seed, **pins)
    for text in report.notes:
        note(to_one_line(text))
    several = len({tuple(row[name] for name in _BOARD_COLUMNS) for row in report.rows}) > 1
    for_reading = format in (Format.table, Format.markdown)
    rows = list(map(_round_values, report.rows)) if for_reading else report.rows
    print_rows(rows, format, _BOARD_COLUMNS + _COLUMNS if several else _COLUMNS)


def _round_values(row: dict[str, Any]) -> dict[str, Any]:
    """Four decimals, or for a small number four digits."""
    numbers = {name: value for name, value in row.items() if isinstance(value, float)}
    return row | {
        name: round(value, 4) if abs(value) >= 0.01 else float(f"{value:.4g}")
        for name, value in numbers.items()
    }
