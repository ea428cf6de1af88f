"""Finds the tables in a JSON-like value, whether it came from JSON, YAML or Parquet."""

import math
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any

from sota_tracker.scrapers.formats.sheets import build_text_cell
from sota_tracker.scrapers.formats.structured import MAX_NESTING, build_nesting_error
from sota_tracker.tables.grid import Cell, Grid, check_cell_count

Path = tuple[str, ...]
Row = dict[Path, Any]

_MAX_SPARSE_CELLS = 200_000
_SPARSE_BLOCK_ROWS = 32
_MIN_BLOCK_SAVING = 10  # times fewer cells
_NAME = "Model"  # heads the keys of an object that is keyed by system
_HEADER_KEYS = ("headers", "columns", "header")
_BODY_KEYS = ("data", "rows", "values")
# Keys that only wrap, and so say nothing about a column or a table.
_WRAPPERS = frozenset(
    {"data", "entries", "items", "leaderboard", "leaderboards", "metrics", "models", "props"}
    | {"pageprops", "result", "results", "row", "rows", "scores", "benchmarks", "children"}
)


def build_value_grids(value: Any, url: str, pointer: str = "") -> list[Grid]:
    """A grid for each list of records, object of records, or header with rows."""
    return list(_Finder(url).grids(value, pointer, (), 0))


class _Finder:
    def __init__(self, url: str) -> None:
        self._url = url
        self._cells = 0

    def grids(self, value: Any, pointer: str, headings: Path, depth: int) -> Iterator[Grid]:
        if depth > MAX_NESTING:
            raise build_nesting_error(self._url)
        if records := _find_records(value, depth):
            rows = [row for record in records for row in self._iter_rows(record, (), depth)]
            block_size = _choose_block_size(rows)
            for start in range(0, len(rows), block_size):
                yield self._build_grid(rows[start : start + block_size], start, pointer, headings)
        elif isinstance(value, dict):
            headings += _build_title_path(value)
            for key, child in value.items():
                step = str(key).replace("~", "~0").replace("/", "~1")
                yield from self.grids(
                    child, f"{pointer}/{step}", headings + _build_name_path(key), depth + 1
                )
        elif isinstance(value, list):
            for index, child in enumerate(value):
                yield from self.grids(child, f"{pointer}/{index}", headings, depth + 1)

    def _iter_rows(self, record: dict[Any, Any], path: Path, depth: int) -> list[Row]:
        """A record's fields by their paths. A list of records within it gives a row for each."""
        if depth > MAX_NESTING:
            raise build_nesting_error(self._url)
        shared: Row = {}
        rows: list[Row] = []
        for key, value in record.items():
            if isinstance(value, dict):
                inner = self._iter_rows(value, path + _build_name_path(key), depth + 1)
                if len(inner) == 1:
                    shared |= {at: cell for at, cell in inner[0].items() if at not in shared}
                else:
                    rows += inner
            elif _holds_scored_records(value):
                rows += [row for child in value for row in self._iter_rows(child, path, depth + 1)]
            else:
                shared[(*path, str(key))] = value
        check_cell_count(len(rows) * len(shared), self._url)
        return [shared | row for row in rows] or [shared]

    def _build_grid(self, rows: list[Row], start: int, pointer: str, headings: Path) -> Grid:
        paths = list(dict.fromkeys(path for row in rows for path in row))
        self._cells += len(paths) * (len(rows) + max(map(len, paths), default=0))
        check_cell_count(self._cells, self._url)
        header = _build_header(paths)
        body = [[_build_cell(row.get(path)) for path in paths] for row in rows]
        return Grid(
            rows=header + body,
            locator=pointer or "table 1",
            headings=headings,
            header_rows=len(header),
            first_row=start + 1 - len(header),  # so that row 1 is the first record
            is_data_file=True,
        )


def _choose_block_size(rows: list[Row]) -> int:
    """Return the rows per grid. One grid of rows that each have their own keys is quadratic."""

    def count_cells(block: Sequence[Row]) -> int:
        return len(block) * len(set().union(*block))

    cell_count = count_cells(rows)
    if cell_count > _MAX_SPARSE_CELLS:
        blocks = batched(rows, _SPARSE_BLOCK_ROWS, strict=False)
        if sum(map(count_cells, blocks)) * _MIN_BLOCK_SAVING < cell_count:
            return _SPARSE_BLOCK_ROWS
    return len(rows)


def _find_records(value: Any, depth: int) -> list[dict[Any, Any]] | None:
    """The value as a list of records, when it has one of the shapes that tables are saved in."""
    if isinstance(value, list):
        return _read_listed_records(value)
    if not isinstance(value, dict) or not value:
        return None
    if matrix := _find_matrix(value):
        return _read_listed_records(matrix)
    return (
        _read_columnar_records(value)
        or _read_keyed_records(value)
        or _read_single_record(value, depth)
    )


def _find_matrix(value: dict[Any, Any]) -> list[Any] | None:
    """The header and rows of {"columns": [...], "data": [[...]]}."""
    header = next((value[key] for key in _HEADER_KEYS if key in value), None)
    body: Any = next((value[key] for key in _BODY_KEYS if key in value), [])
    return (
        [header, *body] if _are_all_of_type(header, str) and _are_all_of_type(body, list) else None
    )


def _read_listed_records(items: list[Any]) -> list[dict[Any, Any]] | None:
    is_matrix = len(items) > 1 and _are_all_of_type(items, list) and _are_all_of_type(items[0], str)
    if is_matrix and not any(isinstance(cell, dict) for cell in items[1]):
        return [dict(zip(items[0], row, strict=False)) for row in items[1:]]
    records = [item for item in items if isinstance(item, dict)]
    if len(records) * 2 <= len(items) or any(map(_is_board, records)):
        return None
    # Anything else in the list keeps its place as an empty row, so that locators stay true.
    return [item if isinstance(item, dict) else {} for item in items]


def _read_columnar_records(value: dict[Any, Any]) -> list[dict[Any, Any]] | None:
    """{column: [cells]}, or {column: {row number: cell}} as pandas writes by default."""
    columns = [
        list(cells.values()) if isinstance(cells, dict) and "0" in cells else cells
        for cells in value.values()
    ]
    if len(columns) < 2 or not _are_all_of_type(columns, list) or len(set(map(len, columns))) > 1:
        return None
    if any(isinstance(cell, dict | list) for cells in columns for cell in cells):
        return None
    return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _read_keyed_records(value: dict[Any, Any]) -> list[dict[Any, Any]] | None:
    """{system: {column: cell}}, where the systems have columns in common."""
    records = list(value.values())
    if len(records) < 2 or not _are_all_of_type(records, dict) or any(map(_holds_table, records)):
        return None
    if not any(records[0].keys() & other.keys() for other in records[1:]):
        return None
    if all(_names_system(record) for record in records):
        return records
    return [{_NAME: name, **record} for name, record in value.items()]


def _read_single_record(value: dict[Any, Any], depth: int) -> list[dict[Any, Any]] | None:
    """A file that is one run: a system's name beside its scores."""
    return [value] if depth == 0 and _names_system(value) and not _is_board(value) else None


def _names_system(record: dict[Any, Any]) -> bool:
    return any(
        str(key).lower() in ("model", "model_name", "method", "system") and isinstance(name, str)
        for key, name in record.items()
    )


def _is_board(record: dict[Any, Any]) -> bool:
    """Whether a record holds a whole table of systems, rather than the scores of one."""
    if _find_matrix(record):
        return True
    return not _names_system(record) and any(
        _holds_scored_records(value) and (_names_system(value[0]) or record.keys() & value[0])
        for value in record.values()
    )


def _holds_table(record: dict[Any, Any]) -> bool:
    return any(map(_holds_scored_records, record.values())) or bool(_find_matrix(record))


def _holds_scored_records(value: Any) -> bool:
    return _are_all_of_type(value, dict) and any(map(_has_number, value[:20]))


def _has_number(record: dict[Any, Any]) -> bool:
    fields = [f for v in record.values() for f in (v.values() if isinstance(v, dict) else [v])]
    return any(
        type(field) in (int, float) or (isinstance(field, str) and field[:1].isdigit())
        for field in fields
    )


def _are_all_of_type(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(i, kind) for i in items)


def _build_name_path(key: object) -> Path:
    return () if str(key).lower() in _WRAPPERS else (str(key),)


def _build_title_path(value: dict[Any, Any]) -> Path:
    keys = ("title", "name", "benchmark", "dataset", "task", "split")
    return tuple(value[key] for key in keys if isinstance(value.get(key), str))


def _build_header(paths: list[Path]) -> list[list[Cell]]:
    """A header row for each level of keys. Columns under one key share its cell, as a span."""
    cells: dict[Path, Cell] = {}
    return [
        [
            cells.setdefault(path[: level + 1], Cell(path[: level + 1][-1], is_header=True))
            for path in paths
        ]
        for level in range(max(map(len, paths), default=1))
    ]


def _build_cell(value: Any) -> Cell:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return Cell("")
    if isinstance(value, list):
        return Cell(f"[{', '.join(str(v) for v in value if not isinstance(v, dict | list))}]")
    return build_text_cell(str(value))
