"""Builds the grid of one table region."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.parse.paper import PaperTable
from sota_tracker.tables.parse.pdf.columns import (
    ColumnExtent,
    find_columns,
    find_overlapped,
    locate_columns,
    split_across_columns,
)
from sota_tracker.tables.parse.pdf.fragments import Fragment, split_fragments
from sota_tracker.tables.parse.pdf.geometry import PageContent
from sota_tracker.tables.parse.pdf.header_spans import HeaderLayout
from sota_tracker.tables.parse.pdf.regions import Region
from sota_tracker.tables.parse.pdf.rows import assign_rows, find_ruled_rows, fit_row_spans
from sota_tracker.tables.values.cells import is_missing, is_numeric
from sota_tracker.tables.values.text import normalize_whitespace

MAX_HEADER_ROWS = 5
MAX_FRAGMENTS = 20_000
MAX_COLUMNS = 120
_CONTINUATION = re.compile(r"±|[(\[](?![a-z]\)).*[)\]]$")
_DECIMAL = re.compile(r"\d\.\d|^\.\d")


class TableBuilder:
    def __init__(self, region: Region, page: PageContent) -> None:
        self._region = region
        self._horizontal_rules = [
            rule
            for rule in page.horizontal_rules
            if region.top - 1 < rule.position < region.bottom + 1
            and region.measure_overlap(rule.start, rule.end) > 0
        ]
        self._vertical_rules = [
            rule for rule in page.vertical_rules if region.left < rule.position < region.right
        ]
        self._fragments = split_fragments(
            region.lines, self._horizontal_rules, self._vertical_rules
        )
        self._baselines: list[float] = []
        self._header_rows: set[int] = set()

    def build_table(self, origin: str) -> PaperTable | None:
        """None if the region has fewer than two rows or columns."""
        if len(self._fragments) > MAX_FRAGMENTS:
            return None
        self._baselines = assign_rows(self._fragments)
        rows = self._group_rows()
        depth = self._count_header_rows(rows)
        self._header_rows = {*range(depth), *self._find_inner_header_rows(rows, depth)}
        body_rows = [row for index, row in enumerate(rows) if index not in self._header_rows]
        columns = find_columns([row for row in body_rows if len(row) > 1])
        if not 1 < len(columns) <= MAX_COLUMNS:
            return None
        self._fragments = [
            p
            for each in self._fragments
            for p in split_across_columns(each, columns, may_span=each.rows.stop < depth)
        ]
        rows = self._group_rows()
        self._add_empty_columns(rows[depth - 1] if depth else [], columns)
        self._assign_body_columns(rows, columns, depth)
        self._assign_header_columns(rows, columns)
        self._merge_continuation_rows(rows, depth)
        table = PaperTable(grid=Grid(rows=[], locator=""), origin=origin)
        table.ruled_rows = find_ruled_rows(
            self._baselines, self._horizontal_rules, columns[-1].center
        )
        self._fill_cells(table, len(columns))
        _flag_unlabeled_cells(table, self._header_rows, self._fragments)
        return table

    def _group_rows(self) -> list[list[Fragment]]:
        rows: list[list[Fragment]] = [[] for _ in self._baselines]
        for fragment in sorted(self._fragments, key=lambda each: each.left):
            rows[fragment.rows.start].append(fragment)
        return rows

    def _count_header_rows(self, rows: list[list[Fragment]]) -> int:
        """The rows above the first full rule, and any further rows of labels before the data."""
        region = self._region
        full_rules = [
            rule
            for rule in self._horizontal_rules
            if rule.end - rule.start > 0.93 * (region.right - region.left)
        ]
        ruled = find_ruled_rows(self._baselines, full_rules, (region.left + region.right) / 2)
        depth = ruled[0] if ruled and ruled[0] <= MAX_HEADER_ROWS else 1
        depth = min([depth, *(i for i in range(1, depth) if _is_data_row(rows[i]))])
        while depth < min(MAX_HEADER_ROWS, len(rows) - 1) and _is_label_row(rows[depth]):
            depth += 1
        has_numbers = any(each.is_number for row in rows[depth:] for each in row)
        return depth if has_numbers else 1

    def _find_inner_header_rows(self, rows: list[list[Fragment]], depth: int) -> set[int]:
        """Rows of labels between rows of numbers: the header of a further section."""
        if sum(map(_is_data_row, rows)) * 2 < len(rows) - depth:
            return set()
        return {
            index
            for index in range(depth, len(rows) - 1)
            if _is_label_row(rows[index]) and len(rows[index]) > 2
        }

    def _add_empty_columns(self, labels: list[Fragment], columns: list[ColumnExtent]) -> None:
        """A column of drawn symbols or blanks has text only in the header."""
        if len(labels) > len(columns):
            unmatched = [each for each in labels if not find_overlapped(columns, each)]
            if len(labels) - len(unmatched) == len(columns):
                columns += [ColumnExtent(each.left, each.right) for each in unmatched]
                columns.sort(key=lambda column: column.left)

    def _assign_body_columns(
        self, rows: list[list[Fragment]], columns: list[ColumnExtent], depth: int
    ) -> None:
        body: list[Fragment] = []
        for index, row in enumerate(rows):
            if index in self._header_rows:
                continue
            for fragment in row:
                fragment.columns = locate_columns(fragment, columns)
            if len(row) == 1 and _is_group_label(row[0]):
                row[0].columns = range(len(columns))
            body += row
        fit_row_spans(body, self._baselines, self._horizontal_rules, depth)

    def _assign_header_columns(
        self, rows: list[list[Fragment]], columns: list[ColumnExtent]
    ) -> None:
        numeric_columns = [
            each.columns.start for each in self._fragments if each.columns and each.is_number
        ]
        label_column_count = min(numeric_columns, default=1)
        layout = HeaderLayout(
            columns, label_column_count, self._horizontal_rules, self._vertical_rules
        )
        for index in sorted(self._header_rows, reverse=True):
            lower_rows = list(
                takewhile(self._header_rows.__contains__, range(index + 1, len(rows)))
            )
            last_row = lower_rows[-1] if lower_rows else index
            for label in rows[index]:
                label.rows = range(index, min(label.rows.stop, last_row + 1))
            lower_labels = [label for row in lower_rows for label in rows[row]]
            blocked = {
                column
                for row in self._header_rows
                for label in rows[row]
                if row < index and index in label.rows
                for column in locate_columns(label, columns)
            }
            if rows[index]:
                layout.assign_spans(rows[index], lower_labels, blocked)

    def _merge_continuation_rows(self, rows: list[list[Fragment]], depth: int) -> None:
        """A row of only deviations or citations continues the cells above, and is left empty."""
        merged: set[Fragment] = set()
        for above, row in pairwise(rows[depth:]):
            cells = {each.columns.start: each for each in above}
            if all(_CONTINUATION.match(each.text) and each.columns.start in cells for each in row):
                for fragment in row:
                    cells[fragment.columns.start].text += f" {fragment.text}"
                merged.update(row)
                row.clear()
        self._fragments = [each for each in self._fragments if each not in merged]

    def _fill_cells(self, table: PaperTable, column_count: int) -> None:
        slots: list[list[Cell | None]] = [[None] * column_count for _ in self._baselines]
        # Single cells come first, so that a span which was overestimated cannot displace them.
        for fragment in sorted(
            self._fragments, key=lambda f: (len(f.rows) * len(f.columns) > 1, f.left)
        ):
            is_header = fragment.rows.start in self._header_rows
            cell = Cell(
                normalize_whitespace(fragment.text), is_header=is_header, is_bold=fragment.is_bold
            )
            positions = [(row, column) for row in fragment.rows for column in fragment.columns]
            free = [(row, column) for row, column in positions if slots[row][column] is None]
            for row, column in free:
                slots[row][column] = cell
            if not free and (occupant := slots[positions[0][0]][positions[0][1]]):
                if fragment.is_number and is_numeric(occupant.text) and not is_header:
                    table.doubtful_rows.update(fragment.rows)
                occupant.text += f" {cell.text}"
            if "\ufffd" in fragment.text and fragment.is_number:
                table.doubtful_rows.update(fragment.rows)
        starts = {fragment.rows.start for fragment in self._fragments}
        table.grid.rows = [
            [(index in starts and cell) or Cell("") for cell in row]
            for index, row in enumerate(slots)
        ]


def _is_data_row(row: Sequence[Fragment]) -> bool:
    return (
        any(each.is_number and _DECIMAL.search(each.text) for each in row[1:])
        and not row[0].is_number
    )


def _is_label_row(row: Sequence[Fragment]) -> bool:
    labels = [
        each
        for each in row
        if any(map(str.isalpha, each.text)) and not each.is_number and not is_missing(each.text)
    ]
    return len(labels) == len(row) > 1


def _is_group_label(fragment: Fragment) -> bool:
    return (
        not (fragment.is_number or fragment.is_rotated or is_missing(fragment.text))
        and len(fragment.rows) == 1
        and fragment.columns.stop > 1
    )


def _flag_unlabeled_cells(
    table: PaperTable, header_rows: set[int], fragments: Sequence[Fragment]
) -> None:
    """Marks the numbers whose row label or column label may have been lost."""
    rows = table.grid.rows
    body = [
        index
        for index, row in enumerate(rows)
        if index not in header_rows and any(is_numeric(cell.text) for cell in row)
    ]
    for column in range(len(rows[0])):
        if not any(rows[index][column].text for index in header_rows):
            table.doubtful_columns.add(column)
    spanning = [
        each
        for each in fragments
        if each.rows.start not in header_rows and (len(each.rows) > 1 or each.is_rotated)
    ]
    for column in {each.columns.start for each in spanning if not each.is_number}:
        if not any(is_numeric(rows[index][column].text) for index in body):
            table.doubtful_rows.update(
                index
                for index in body
                if not rows[index][column].text and not _has_own_block(table, index, column)
            )


def _has_own_block(table: PaperTable, row: int, column: int) -> bool:
    """Whether rules separate `row` from every label in `column`, so that it needs none."""
    start = max((index for index in table.ruled_rows if index <= row), default=0)
    stop = min((index for index in table.ruled_rows if index > row), default=len(table.grid.rows))
    return not any(cells[column].text for cells in table.grid.rows[start:stop])
