"""Writes rows as CSV or JSON."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import islice
from typing import Any, TextIO

_ROWS_AT_ONCE = 1000
_NUMBERS = {float, int}
_TEXTS = {type(None), str}
_FLAGS = {type(None), bool}
_FLAG_TEXTS = {True: "true", False: "false", None: ""}
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_FORMULA_IN_LINES = re.compile(r"\n[\s=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?", re.ASCII)
# Legal in a JSON string, but a terminal would act on them or a reader would split the line there.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    """Streams `rows`, whose values are in the order of `columns`. Open files with newline=""."""
    stream.write(format_csv_header(columns))
    left = iter(rows)
    while batch := list(islice(left, _ROWS_AT_ONCE)):
        stream.write(format_csv_lines(zip(*batch, strict=True)))


def format_csv_header(names: Sequence[str]) -> str:
    return format_csv_lines([name] for name in names)


def format_csv_lines(columns: Iterable[Sequence[object]]) -> str:
    """The same text as from `csv.writer`, which is slower for looking at every character."""
    rows = zip(*map(_format_csv_column, columns), strict=True)
    return "".join([(line or '""') + "\r\n" for line in map(",".join, rows)])


def _format_csv_column(values: Sequence[Any]) -> Sequence[str]:
    """Most columns need no change, which is far quicker to see for the whole than for each cell."""
    # Not for numbers, which can be equal and print differently.
    if type(values[0]) in _TEXTS and values.count(values[0]) == len(values):
        return [_format_csv_cell(values[0])] * len(values)
    kinds = set(map(type, values))
    if kinds <= _NUMBERS:
        return list(map(repr, values))
    if kinds <= _FLAGS:
        return list(map(_FLAG_TEXTS.__getitem__, values))
    if kinds <= _TEXTS:
        texts = [value or "" for value in values]
        if not _FORMULA_IN_LINES.search("\n" + "\n".join(filter(None, texts))):
            return list(map(_quote_field, texts)) if _NEEDS_QUOTES.search("".join(texts)) else texts
    return list(map(_format_csv_cell, values))


def _format_csv_cell(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if value is None:
        return ""
    if type(value) in _NUMBERS:
        return repr(value)
    text = to_plain_text(value)
    is_formula = _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return _quote_field(f"'{text}" if is_formula else text)


def _quote_field(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def to_plain_text(value: object) -> str:
    """Any value as the text of one cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple | Mapping):
        return to_json_text(value)
    return "" if value is None else str(value)


def to_json_text(value: object) -> str:
    """One line of standard JSON: times in ISO 8601, and null for NaN and infinity."""
    try:
        text = _ENCODER.encode(value)
    except ValueError, TypeError:
        text = _ENCODER.encode(_to_standard_json(value))
    return escape_json(text)


def escape_json(text: str) -> str:
    """The same JSON value, with escapes for characters that are harmful raw."""
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def write_json_array(values: Iterable[object], stream: TextIO) -> None:
    """Streams one array, with an element on each line."""
    separator = "[\n"
    for value in values:
        stream.write(separator + to_json_text(value))
        separator = ",\n"
    stream.write("[]\n" if separator == "[\n" else "\n]\n")


def _to_encodable(value: object) -> object:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    return dict(value) if isinstance(value, Mapping) else str(value)


def _to_standard_json(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(key): _to_standard_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_to_standard_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_to_encodable)
