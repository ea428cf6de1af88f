"""Streams the rows of a Parquet file.

Parquet has no open-ended object, so a writer turns one into a struct with a field for every key in
the file. Such a struct is nearly all nulls: its fields are read a few at a time, without them.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

lazy import pyarrow
lazy import pyarrow.parquet
lazy from pyarrow import compute, types

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document
from sota_tracker.scrapers.formats.archives import MAX_FILE_BYTES, MEGABYTE
from sota_tracker.tables.grid import check_cell_count

MAX_VALUES = 50_000_000  # nested ones included, but not the fields of a wide struct
_WIDE = 64  # fields
_BATCH_ROWS = 16  # a row of an archive can hold thousands of results

Row = dict[str, Any]


def iter_parquet_rows(document: Document) -> Iterator[Row]:
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(document.content))
        yield from _Reader(file, document.url).rows()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise UnreadableError(
            f"{document.url} is not a readable Parquet file: {cause}. Download it again."
        ) from None


class _Reader:
    def __init__(self, file: Any, url: str) -> None:
        self._file = file
        self._url = url
        self._decoded_bytes = self._values = 0
        siblings: defaultdict[str, list[int]] = defaultdict(list)
        for leaf, column in enumerate(file.schema):
            siblings[column.path.removesuffix(column.name)].append(leaf)
        # A wide struct keeps its first field with the others, which gives each row its place.
        self._sparse = [
            leaves[start : start + _WIDE]
            for parent, leaves in siblings.items()
            if parent and len(leaves) > _WIDE
            for start in range(1, len(leaves), _WIDE)
        ]
        sparse = {leaf for leaves in self._sparse for leaf in leaves}
        self._dense = [leaf for leaf in range(len(file.schema)) if leaf not in sparse]

    def rows(self) -> Iterator[Row]:
        metadata = self._file.metadata
        check_cell_count(metadata.num_rows * len(self._file.schema_arrow), self._url)
        for group in range(metadata.num_row_groups):
            chunks = metadata.row_group(group)
            stated = [chunks.column(leaf) for leaf in self._dense]
            self._values += sum(chunk.num_values for chunk in stated)
            self._check_size(sum(chunk.total_uncompressed_size for chunk in stated))
            rows = self._iter_dense_rows(group, chunks.num_rows)
            yield from self._complete_rows(list(rows), group) if self._sparse else rows

    def _iter_dense_rows(self, group: int, count: int) -> Iterator[Row]:
        for batch in self._iter_batches(group, self._dense, _BATCH_ROWS) if count else ():
            self._decoded_bytes += batch.nbytes
            self._check_size(self._decoded_bytes)
            yield from batch.to_pylist(maps_as_pydicts="lossy")

    def _complete_rows(self, rows: list[Row], group: int) -> list[Row]:
        for leaves in self._sparse if rows else ():
            done = 0
            for batch in self._iter_batches(group, leaves, len(rows)):
                _fill(rows[done : done + len(batch)], batch.to_struct_array())
                done += len(batch)
        return rows

    def _iter_batches(self, group: int, leaves: list[int], size: int) -> Any:
        # By position, since a field's name may hold the dot that parts a path.
        return self._file.reader.iter_batches(size, [group], leaves, use_threads=False)

    def _check_size(self, size: int) -> None:
        if size > MAX_FILE_BYTES or self._values > MAX_VALUES:
            raise UnreadableError(
                f"{self._url} unpacks past the limit of {MAX_FILE_BYTES // MEGABYTE} MB or "
                f"{MAX_VALUES:,} values. Split it into smaller files."
            )


def _fill(objects: list[Any], array: Any) -> None:
    """Copies the values of `array` that are not null into the objects that were read from it."""
    if not types.is_struct(array.type):
        _fill([item for items in objects for item in items or ()], array.flatten())
        return
    for field, child in zip(array.type, array.flatten(), strict=True):
        if types.is_nested(field.type):
            _fill([parent and parent[field.name] for parent in objects], child)
        elif child.null_count < len(child):
            places = compute.indices_nonzero(child.is_valid()).to_pylist()
            for place, value in zip(places, child.drop_null().to_pylist(), strict=True):
                objects[place][field.name] = value
