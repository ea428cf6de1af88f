"""A list of dictionaries that also converts to an Arrow table."""

from typing import Any

lazy import orjson
lazy import pyarrow as pa


class RowList(list[dict[str, Any]]):
    def to_arrow(self) -> pa.Table:
        """Return a table for pandas or polars. A JSON object becomes text, as its keys vary."""
        names = self[0] if self else ()
        return pa.table({name: _to_array([row[name] for row in self]) for name in names})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)


def _to_array(values: list[Any]) -> pa.Array:
    if any(isinstance(value, dict) for value in values):
        values = [None if v is None else orjson.dumps(v, default=str).decode() for v in values]
    return pa.array(values)
