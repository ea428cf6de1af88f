"""JSON that DuckDB will load, whatever a page put in the strings."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from numbers import Real
from typing import Any

import orjson


def encode(value: object, option: int = 0) -> bytes:
    """Non-finite numbers become null, and lone surrogates the replacement character."""
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(_to_plain_value(value), option=option)


def encode_canonical(value: object) -> str:
    """The same text for the same mapping, in whatever order it was built."""
    return encode(value, orjson.OPT_SORT_KEYS).decode()


def _to_plain_value(value: Any) -> object:
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if is_dataclass(value):
        return {field.name: _to_plain_value(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {_to_plain_value(str(key)): _to_plain_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_to_plain_value(item) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return float(value) if value.bit_length() < 1024 else None
    if isinstance(value, Real) and not isinstance(value, int):  # such as numpy's
        return float(value)
    return value
