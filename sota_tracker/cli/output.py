"""What commands print: data to stdout and notes to stderr, with scraped text kept harmless."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated, Any

import typer

from sota_tracker.errors import SotaError
from sota_tracker.publish.delimited import to_plain_text, write_csv, write_json_array
from sota_tracker.publish.phrases import round_float_error
lazy from sota_tracker.publish.escaping import escape_markdown


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


FormatOption = Annotated[
    Format,
    typer.Option("--format", "-f", case_sensitive=False, help="json is one array of objects."),
]
AsOfOption = Annotated[
    str | None,
    typer.Option(
        "--as-of",
        metavar="TIME",
        help="Use what had been observed by then: 2026-04-24, 2026-04-24T08:30 (UTC) or 7d.",
    ),
]

# Control characters, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LINE_BREAKS = re.compile(r"[\t\n\r]+")
_FIGURE = re.compile(r"[*~]?-?[\d.]*(e[-+]\d+)?( ± \S+)?")  # or an empty cell
_ROWS_MEASURED = 1000  # later rows stream out under the same column widths
_WIDEST_PADDING = 60  # a longer cell is printed whole, but does not widen the other rows


def read_settings(option: str, texts: Iterable[str]) -> dict[str, str]:
    """The values of a repeatable KEY=VALUE option."""
    settings: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise SotaError(f"{option} {text!r} is not KEY=VALUE, as in {option} shots=5.")
        if settings.setdefault(key, value) != value:
            raise SotaError(f"{option} gives {key!r} two values. Keep one.")
    return settings


def escape_control_characters(text: str) -> str:
    """Shows as escapes the characters that a terminal would act on. Keeps tabs and newlines."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def to_one_line(value: object) -> str:
    """Any value as harmless text that cannot start a line of its own."""
    return escape_control_characters(_LINE_BREAKS.sub(" ", to_plain_text(value)))


def note(text: str) -> None:
    print(escape_control_characters(text), file=sys.stderr)


def say(text: str = "") -> None:
    """Prints one line to stdout."""
    print(to_one_line(text))


def print_rows(
    rows: Sequence[Mapping[str, Any]], format: Format, columns: Sequence[str] | None = None
) -> None:
    """`columns` chooses what a table, CSV or Markdown shows. JSON always has every key."""
    if format == Format.json:
        write_json_array(rows, sys.stdout)
    elif names := list(columns or (rows[0] if rows else ())):
        print_tuples(names, ([row.get(name) for name in names] for row in rows), format)


def print_tuples(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: Format) -> None:
    """Streams rows whose values are in the order of `columns`."""
    if format == Format.json:
        write_json_array((dict(zip(columns, row, strict=True)) for row in rows), sys.stdout)
    elif format == Format.csv:
        if sys.stdout.isatty():
            rows = ([to_one_line(value) for value in row] for row in rows)
        write_csv(columns, rows, sys.stdout)
    else:
        rows = ([round_float_error(v) if type(v) is float else v for v in row] for row in rows)
        lines = _format_markdown_lines if format == Format.markdown else _format_table_lines
        sys.stdout.writelines(f"{line}\n" for line in lines(columns, iter(rows)))


def _format_markdown_lines(columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> Iterator[str]:
    def line(row: Sequence[Any]) -> str:
        cells = (str(v) if _is_number(v) else escape_markdown(to_one_line(v)) for v in row)
        return f"| {' | '.join(cells)} |"

    yield line(columns)
    yield "|" + " --- |" * len(columns)
    yield from map(line, rows)


def _format_table_lines(columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> Iterator[str]:
    measured = list(islice(rows, _ROWS_MEASURED))
    by_column = list(zip(columns, *measured, strict=True))
    numeric = [all(_FIGURE.fullmatch(to_plain_text(v)) for v in values[1:]) for values in by_column]
    widths = [
        min(_WIDEST_PADDING, max(_measure_width(to_one_line(value)) for value in values))
        for values in by_column
    ]
    for row in chain([columns, ["-" * width for width in widths]], measured, rows):
        yield "  ".join(
            map(_pad_text, map(to_one_line, row), widths, numeric, strict=False)
        ).rstrip()


def _pad_text(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - _measure_width(text))
    return padding + text if to_right else text + padding


def _measure_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
        if not unicodedata.combining(letter)
    )


def _is_number(value: object) -> bool:
    return type(value) in (int, float, Decimal)
