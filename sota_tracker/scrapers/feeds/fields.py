"""Recognises documents cheaply, and reads the loosely typed fields of their records."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from sota_tracker.records import Direction, Document
from sota_tracker.tables.values.dates import parse_date

_WHOLE_BENCHMARK = {"", "all", "default", "full", "main", "overall"}
_SHOTS = re.compile(r"[\s_(,-]+(\d+)[ _-]?shots?\)?$", re.IGNORECASE)


def read_prefix(document: Document, size: int = 256) -> str:
    """The start of a document, without decoding the rest."""
    start = document.content[:size]
    return start.decode(json.detect_encoding(start), "replace").lstrip()


def get_json_object(document: Document, *keys: str) -> dict[str, Any]:
    """The document's JSON object if it has all these keys, else an empty one."""
    data = document.data if read_prefix(document).startswith("{") else None
    return data if isinstance(data, dict) and all(key in data for key in keys) else {}


def get_json_array(document: Document) -> list[Any] | None:
    data = document.data if read_prefix(document).startswith("[") else None
    return data if isinstance(data, list) else None


def is_parquet_with(document: Document, *columns: bytes) -> bool:
    content = document.content
    return content.startswith(b"PAR1") and all(content.rfind(name) > 0 for name in columns)


def has_record_with(records: object, *keys: str) -> bool:
    """Whether an early record has all these keys. The very first may be the malformed one."""
    if isinstance(records, dict):
        records = list(records.values())
    return isinstance(records, list) and any(
        isinstance(record, dict) and all(key in record for key in keys) for record in records[:50]
    )


def get_section(record: object, *keys: str) -> dict[str, Any]:
    """The object at a path of keys, or an empty one where an optional part is absent or broken."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, dict) else {}


def to_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def to_text(value: object) -> str | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or isinstance(value, dict | list):
        return None
    return " ".join(str(value).split()) or None


def to_texts(**values: object) -> dict[str, str]:
    """The values that are stated, as text."""
    return {key: stated for key, value in values.items() if (stated := to_text(value))}


def to_number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return found if math.isfinite(found := float(value)) else None
    except ValueError, OverflowError:
        return None


def to_amount(value: object, times: float = 1) -> float | None:
    """A size, cost or error. Feeds write -1 for one that they do not know."""
    found = to_number(value)
    return None if found is None or found < 0 else found * times


def to_count(value: object) -> int | None:
    found = to_number(value)
    return round(found) if found is not None and 1 <= found < 2**31 else None


def to_flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else None


def to_date(value: object) -> date | None:
    stated = to_text(value)
    return parse_date(re.sub(r"(?<=-\d\d)[T ]\d\d:.*", "", stated)) if stated else None


def to_direction(*, lower_is_better: object = None, higher_is_better: object = None) -> Direction:
    if lower_is_better is True or higher_is_better is False:
        return "lower"
    return "higher" if lower_is_better is False or higher_is_better is True else "unknown"


def split_of(*parts: object) -> str | None:
    """One name for a subset and a split, leaving out words that mean the whole benchmark."""
    names = (to_text(part) or "" for part in parts)
    return " ".join(name for name in names if name.lower() not in _WHOLE_BENCHMARK) or None


def split_shots(name: str) -> tuple[str, str | None]:
    """Parts "HellaSwag (10-Shot)" into the benchmark and the number of shots."""
    match = _SHOTS.search(name[-40:])
    return (name.removesuffix(match[0]), match[1]) if match else (name, None)


def get_file_stem(document: Document) -> str:
    return re.sub(r"(\.[a-z]+)(\.gz)?$", "", document.path.name)


def format_pointer(*steps: object) -> str:
    """A JSON pointer."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def query_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def replace_query(url: str, changes: Mapping[str, object]) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query) if pair[0] not in changes]
    return parts._replace(query=urlencode([*kept, *changes.items()])).geturl()


def matches_filter(texts_to_find: list[str], name: str) -> bool:
    """Whether one part of a source's filter lets a name through."""
    return not texts_to_find or any(part.lower() in name.lower() for part in texts_to_find)
