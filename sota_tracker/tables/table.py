"""A grid once its header is known: labelled columns, each with a role."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from sota_tracker.records.definition import ColumnRole, ColumnRule
from sota_tracker.records.parse_context import ParseContext
from sota_tracker.records.predictions import Prediction
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.values.cells import detect_decimal_mark, is_missing, is_numeric
from sota_tracker.tables.values.text import to_printed_text

type Orientation = Literal["rows", "columns"]  # of the methods; "rows" if the table names none
type TableType = Literal["results", "other"]

_METHODS_IN_ROWS: Prediction[Orientation] = Prediction("rows")
_SAMPLE_SIZE = 24  # cells by which a long column is judged
LABEL_ROLES: tuple[ColumnRole, ...] = ("task", "dataset", "split", "metric", "unit", "direction")


class Label(NamedTuple):
    """A header or row label. `role` is what its words are taken for when they are unfamiliar."""

    text: str
    role: ColumnRole | None = None
    key: str = ""  # the header of the column that it came from


class ColumnProfile(NamedTuple):
    """What the classifiers know of a column by itself."""

    kind: str = "empty"
    header_tags: frozenset[str] = frozenset()
    cell_tags: frozenset[str] = frozenset()
    features: frozenset[str] = frozenset()
    largest_value: float = 0
    decimal_count: int = 0


@dataclass(frozen=True, eq=False)
class Column:
    header: tuple[Label, ...]  # one for each header row, some of them empty
    cells: list[Cell]
    number: int
    role: ColumnRole = "ignore"
    rule: ColumnRule | None = None
    profile: ColumnProfile = field(default_factory=ColumnProfile)
    prediction: Prediction[ColumnRole] | None = None

    def annotate(self, **changes: object) -> Column:
        """Like `replace`, but keeps the cached properties, so `changes` must alter no text."""
        column = object.__new__(Column)
        vars(column).update(vars(self), **changes)
        return column

    @cached_property
    def levels(self) -> list[str]:
        return [label.text for label in self.header if label.text]

    @cached_property
    def title(self) -> str:
        stated = [level for level in self.levels if not is_missing(level)] or self.levels
        return " / ".join(map(to_printed_text, stated))

    @property
    def leaf(self) -> str:
        return self.levels[-1] if self.levels else ""

    @cached_property
    def sample(self) -> list[str]:
        """Texts from all along the column, without missing markers."""
        texts = [cell.text for cell in self.cells if cell.text]
        spaced = texts[:: len(texts) // _SAMPLE_SIZE + 1]
        return [text for text in spaced if not is_missing(text)]

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * sum(map(is_numeric, self.sample)) > len(self.sample)

    @cached_property
    def variety(self) -> int:
        return len({cell.text for cell in self.cells if cell.text})

    def headed(self, title: str, cells: list[Cell]) -> Column:
        """A column in this one's place, with `title` alone in the last of its header rows."""
        blanks = [Label("")] * (len(self.header) - 1)
        return Column((*blanks, Label(title)), cells, self.number)


@dataclass(frozen=True, kw_only=True)
class Table:
    grid: Grid
    parse_context: ParseContext
    columns: list[Column]
    row_numbers: list[int]
    groups: list[str]  # for each row, the text of the group row above it
    title: str = ""  # from rows above the header
    notes: tuple[str, ...] = field(default=())
    is_section: bool = False  # one of several in its grid, each under its own header
    column_shifts: list[int] | None = None  # for each row of a folded table, how far right it stood
    transposed: bool = False  # rows here are columns in the document
    orientation: Prediction[Orientation] = _METHODS_IN_ROWS
    table_type: Prediction[TableType] | None = None

    @property
    def registry(self) -> Registry:
        return self.parse_context.registry

    @property
    def caption(self) -> str:
        return " ".join(filter(None, (self.grid.caption, self.title)))

    @cached_property
    def decimal_mark(self) -> str | None:
        return detect_decimal_mark(text for c in self.columns if c.is_numeric for text in c.sample)

    def locators(self, column: Column, rows: list[int]) -> list[str]:
        """Where the cells were printed."""
        start, numbers, number = f"{self.grid.locator}, row", self.row_numbers, column.number
        if self.transposed:
            return [f"{start} {number}, column {numbers[row]}" for row in rows]
        if shifts := self.column_shifts:
            return [f"{start} {numbers[row]}, column {number + shifts[row]}" for row in rows]
        end = f", column {number}"
        return [f"{start} {numbers[row]}{end}" for row in rows]

    def select_rows(self, rows: Sequence[int]) -> Table:
        """Return a table of only `rows`, whose columns have no roles yet."""
        shifts = self.column_shifts
        return replace(
            self,
            columns=[
                Column(column.header, [column.cells[row] for row in rows], column.number)
                for column in self.columns
            ],
            row_numbers=[self.row_numbers[row] for row in rows],
            groups=[self.groups[row] for row in rows],
            column_shifts=shifts and [shifts[row] for row in rows],
        )

    def having(self, *roles: ColumnRole) -> list[Column]:
        return [column for column in self.columns if column.role in roles]
