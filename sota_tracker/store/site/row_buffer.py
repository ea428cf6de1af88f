"""Query results held as an Arrow table, which moves between processes faster than Python rows."""

from collections.abc import Callable
from typing import Any

lazy from pyarrow import BufferOutputStream, ipc

_WINDOW_ROWS = 2_000


class RowBuffer[Row]:
    """Rows to be read in order. Only a window of them is converted to Python objects."""

    def __init__(self, table: Any, row_type: Callable[..., Row]) -> None:
        self._table = table
        self._row_type = row_type
        self._offset = 0
        self._window: list[Row] = []
        self._window_offset = 0

    def __reduce__(self) -> tuple[object, ...]:
        """Serializes the unread rows only. Pickle would copy the table that they are a slice of."""
        with ipc.new_stream(sink := BufferOutputStream(), self._table.schema) as stream:
            stream.write_table(self._table.slice(self._offset))
        return _deserialize, (sink.getvalue().to_pybytes(), self._row_type)

    def peek_column(self, name: str, row_count: int) -> list[Any]:
        return _convert_column(self._table[name].slice(self._offset, row_count))

    def split_off(self, row_count: int) -> RowBuffer[Row]:
        """Moves the next `row_count` rows to a buffer of their own, without converting them."""
        self._offset += row_count
        return RowBuffer(self._table.slice(self._offset - row_count, row_count), self._row_type)

    def read_rows(self, row_count: int) -> list[Row]:
        if self._offset + row_count > self._window_offset + len(self._window):
            window = self._table.slice(self._offset, max(row_count, _WINDOW_ROWS))
            self._window = list(
                map(self._row_type, *map(_convert_column, window.columns), strict=False)
            )
            self._window_offset = self._offset
        start = self._offset - self._window_offset
        self._offset += row_count
        return self._window[start : start + row_count]


def _deserialize[Row](payload: bytes, row_type: Callable[..., Row]) -> RowBuffer[Row]:
    return RowBuffer(ipc.open_stream(payload).read_all(), row_type)


def _convert_column(column: Any) -> list[Any]:
    return [None] * len(column) if column.null_count == len(column) else column.to_pylist()
