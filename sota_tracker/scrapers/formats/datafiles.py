"""JSON, JSON Lines, YAML and Parquet files that hold rows."""

import io
import json
from typing import Any

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.formats.embedded import build_gradio_grids, is_gradio_config
from sota_tracker.scrapers.formats.parquet import iter_parquet_rows
from sota_tracker.scrapers.formats.rows import build_value_grids
from sota_tracker.scrapers.formats.structured import build_nesting_error, load_yaml
from sota_tracker.tables.interpret import read_grids


def scrape_yaml(document: Document) -> Reading:
    return _read_value(load_yaml(document.text, document.url), document)


def scrape_parquet(document: Document) -> Reading:
    return _read_value(list(iter_parquet_rows(document)), document)


def scrape_json(document: Document) -> Reading:
    if is_gradio_config(document.data):
        return read_grids(build_gradio_grids(document.data, document.url), document)
    if document.data is not None:
        return _read_value(document.data, document)
    # A blank or malformed line stays as an empty row, so that row numbers are line numbers.
    lines = io.StringIO(document.text, newline=None)
    rows = [_parse_json_line(line) if line.strip() else {} for line in lines]
    malformed, records = rows.count(None), sum(map(bool, rows))
    if malformed > records or (malformed and rows[0] is None and document.path.suffix == ".json"):
        raise _build_invalid_json_error(document)
    reading = _read_value([row or {} for row in rows], document)
    if malformed:
        reading.skips["line is not a JSON object"] += malformed
    return reading


def _parse_json_line(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except ValueError, RecursionError:
        return None
    return value if isinstance(value, dict) else None


def _build_invalid_json_error(document: Document) -> UnreadableError:
    cause = "it holds only null"
    try:
        json.loads(document.text)
    except RecursionError:
        return build_nesting_error(document.url)
    except ValueError as error:
        cause = str(error)
    return UnreadableError(f"{document.url} is not valid JSON: {cause}. Fix it and run again.")


def _read_value(value: Any, document: Document) -> Reading:
    return read_grids(build_value_grids(value, document.url), document)
