"""Builds the grid of one tabular environment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from sota_tracker.tables.grid import Cell, Grid, check_cell_count
from sota_tracker.tables.parse.latex.commands import load_commands
from sota_tracker.tables.parse.latex.text import TextRenderer, finish_text, render_line
from sota_tracker.tables.parse.latex.tokens import Token
from sota_tracker.tables.parse.latex.tree import (
    Group,
    Node,
    NodeCursor,
    get_source_text,
    iter_nodes,
)
from sota_tracker.tables.parse.paper import PaperTable
from sota_tracker.tables.values.cells import is_numeric

MAX_SPAN = 200
MAX_HEADER_ROWS = 5
_FULL_RULES = frozenset(
    [
        r"\hline",
        r"\toprule",
        r"\midrule",
        r"\bottomrule",
        r"\specialrule",
        r"\Xhline",
        r"\hdashline",
        r"\Hline",
        r"\hhline",
    ]
)
_PARTIAL_RULES = frozenset(
    [r"\cline", r"\cmidrule", r"\cdashline", r"\cdashlinelr", r"\Xcline", r"\addlinespace"]
)
_ROW_ENDS = ("\\\\", r"\tabularnewline", r"\cr")
_SPAN_ARGUMENTS = {r"\multicolumn": "mmm", r"\multirow": "omomom", r"\multirowcell": "moom"}
_DECIMAL = re.compile(r"\d\.\d")


@dataclass(slots=True)
class SourceRow:
    cells: list[list[Node]] = field(default_factory=lambda: [[]])
    rule: str = ""  # the command of the rule above it


@dataclass(slots=True)
class SourceCell:
    cell: Cell
    origin: str
    column_span: int = 1
    row_span: int = 1  # negative when it extends upwards
    covered_column_count: int = 0  # following cells that a tabularray span absorbs


def split_rows(tabular: Group) -> list[SourceRow]:
    """Leaves out the captions and the repeated headers and footers of a longtable."""
    cursor = NodeCursor(tabular.children)
    cursor.read_arguments(load_commands().environments.get(tabular.name, "om"))
    rows, header_count = [SourceRow()], 0
    for node in cursor:
        text = node.text
        if text == "&":
            rows[-1].cells.append([])
        elif text in _ROW_ENDS:
            _skip_row_spacing(cursor)
            rows.append(SourceRow())
        elif text in _FULL_RULES or text in _PARTIAL_RULES:
            cursor.read_arguments(load_commands().arguments[text] or "o")
            rows[-1].rule = text if text in _FULL_RULES else rows[-1].rule or text
        elif text == r"\caption":
            cursor.read_arguments("om")
        elif text in (r"\endfirsthead", r"\endhead", r"\endfoot", r"\endlastfoot"):
            header_count = header_count or (len(rows) - 1 if "head" in text else 0)
            rows[header_count:] = [SourceRow(rule=r"\midrule")]
        else:
            if text == r"\noalign":
                rows[-1].rule = rows[-1].rule or r"\hline"
            rows[-1].cells[-1].append(node)
    return rows


def _skip_row_spacing(cursor: NodeCursor) -> None:
    """The brackets after a row end hold a length, unless they begin the next row's first cell."""
    [argument] = cursor.read_arguments("o")
    if argument and not re.search(r"\d *[a-z]{2}|\\", get_source_text(argument)):
        first = argument[0]
        cursor.push(
            [Token("[", first.file, first.line), *argument, Token("]", first.file, first.line)]
        )


def build_table(tabular: Group, url: str) -> PaperTable | None:
    """None if `tabular` has fewer than two rows."""
    table = PaperTable(grid=Grid(rows=[], locator=""), origin=f"{tabular.file}:{tabular.line}")
    separators = _find_joining_separators(tabular)
    source_rows: list[list[SourceCell]] = []
    header_count, rule, width = 0, "", 0
    for source_row in split_rows(tabular):
        cells = _join_cells(
            [_parse_cell(nodes, table.origin) for nodes in source_row.cells], separators
        )
        rule = source_row.rule or rule
        if len(cells) == 1 and not cells[0].cell.text:
            continue
        if rule and source_rows:
            table.ruled_rows.append(len(source_rows))
            header_count = header_count or (len(source_rows) if rule in _FULL_RULES else 0)
        rule = ""
        source_rows.append(cells)
        width = max(width, sum(cell.column_span for cell in cells))
        check_cell_count(width * len(source_rows), url)
    if len(source_rows) < 2:
        return None
    _fill_grid(table, source_rows, width)
    _mark_header(table.grid.rows, header_count)
    if header_count == 2 and 1 not in table.ruled_rows:
        _join_wrapped_header(*table.grid.rows[:2])
    return table


def _join_wrapped_header(upper: list[Cell], lower: list[Cell]) -> None:
    """Two header rows with no rule or span between them are the two lines of each label."""
    columns = [index for index, cell in enumerate(upper) if cell.text and cell is not lower[index]]
    is_spanning = len({id(upper[index]) for index in columns}) < len(columns)
    if is_spanning or not all(
        lower[i].is_header and not is_numeric(lower[i].text) for i in columns
    ):
        return
    for index in columns:
        separator = "" if upper[index].text.endswith("-") else " "
        upper[index].text = f"{upper[index].text}{separator}{lower[index].text}".strip()
        lower[index] = upper[index]


def _parse_cell(nodes: list[Node], default_origin: str) -> SourceCell:
    first = next((node for node in nodes if node.text != " "), None)
    result = SourceCell(Cell(""), f"{first.file}:{first.line}" if first else default_origin)
    renderer = TextRenderer()
    text = finish_text(renderer.render(_unwrap_spans(nodes, result)))
    # In a fragment without its preamble, the name of a macro is the best label there is.
    is_label_missing = not text or text.startswith("⟦")
    if is_label_missing and len(renderer.unknown_commands) == 1:
        text = f"{renderer.unknown_commands[0]} {text}".strip()
    result.cell = Cell(text, is_bold=bool(renderer.is_bold))
    return result


def _unwrap_spans(nodes: Sequence[Node], result: SourceCell) -> list[Node]:
    """Replaces span commands by their content, and records their sizes in `result`."""
    content: list[Node] = []
    cursor = NodeCursor(nodes)
    for node in cursor:
        if kinds := _SPAN_ARGUMENTS.get(node.text):
            arguments = cursor.read_arguments(kinds)
            count = _parse_count(get_source_text(arguments[kinds.index("m")]))
            if node.text == r"\multicolumn":
                result.column_span = max(1, count)
            else:
                result.row_span = count
            content += _unwrap_spans(arguments[-1], result)
        elif node.text == r"\SetCell":
            options = get_source_text(cursor.read_arguments("om")[0])
            spans = dict(re.findall(r"\b([rc]) ?= ?(\d+)", options))
            result.row_span = _parse_count(spans.get("r", "1"))
            result.covered_column_count = _parse_count(spans.get("c", "1")) - 1
        elif isinstance(node, Group) and not node.name:
            content.append(Group("{", node.file, node.line, _unwrap_spans(node.children, result)))
        else:
            content.append(node)
    return content


def _parse_count(text: str) -> int:
    """Authors give fractions, as in \\multirow{2.5}, to move a label past a rule."""
    match = re.match(r"-?\d{1,6}", text)
    return max(-MAX_SPAN, min(MAX_SPAN, int(match[0]))) if match else 1


def _find_joining_separators(tabular: Group) -> dict[int, str]:
    """The columns that "@{.}" or "@{$\\pm$}" joins to the one before, with that separator."""
    kinds = load_commands().environments.get(tabular.name, "om")
    specification = NodeCursor(tabular.children).read_arguments(kinds)[kinds.rindex("m")]
    if not any("@" in node.text for node in iter_nodes(specification)):
        return {}
    separators, count = {}, 0
    for item in _iter_column_items(specification):
        if item is None:
            count += 1
        elif item in (".", "±", "/"):
            separators[count] = item
        if count > MAX_SPAN:
            break
    return separators


def _iter_column_items(specification: Sequence[Node]) -> Iterator[str | None]:
    """None for each column, and the text of each "@{...}" between them."""
    cursor = NodeCursor(specification)
    for node in cursor:
        if node.text == "*":
            count, repeated = cursor.read_argument(), cursor.read_argument()
            items = list(islice(_iter_column_items(repeated), MAX_SPAN))
            yield from items * _parse_count(get_source_text(count))
        elif node.text == "[":
            next((each for each in cursor if each.text == "]"), None)
        elif not isinstance(node, Group) and node.text[0] != "\\":
            yield from (None for character in node.text if character.isalpha())
            if node.text.endswith("@"):
                yield render_line(cursor.read_argument())


def _join_cells(cells: list[SourceCell], separators: dict[int, str]) -> list[SourceCell]:
    joined: list[SourceCell] = []
    column = 0
    for cell in cells:
        span = cell.column_span
        cell.column_span -= sum(column < index < column + span for index in separators)
        if joined and joined[-1].covered_column_count:
            joined[-1].covered_column_count -= 1
            joined[-1].column_span += 1
        elif joined and column in separators:
            joined[-1].cell.text += cell.cell.text and separators[column] + cell.cell.text
        else:
            joined.append(cell)
        column += span
    return joined


def _fill_grid(table: PaperTable, source_rows: list[list[SourceCell]], width: int) -> None:
    rows = table.grid.rows
    spanning: list[tuple[int, int, SourceCell]] = []
    for row_index, source_cells in enumerate(source_rows):
        row: list[Cell] = []
        for source in source_cells:
            table.cell_origins[row_index, len(row)] = source.origin
            if abs(source.row_span) > 1 and source.cell.text:
                spanning.append((row_index, len(row), source))
            row += [source.cell] * source.column_span
        rows.append(row + [Cell("") for _ in range(width - len(row))])
    ruled_rows = set(table.ruled_rows)
    for row_index, column, source in spanning:
        step = 1 if source.row_span > 0 else -1
        index = row_index + step
        # Authors miscount spans, so a label also takes the blank cells up to the next rule.
        while 0 <= index < len(rows) and not rows[index][column].text:
            is_counted = abs(index - row_index) < abs(source.row_span)
            is_ruled = max(index, index - step) in ruled_rows
            if not is_counted and (
                is_ruled or is_numeric(source.cell.text) or abs(index - row_index) > MAX_SPAN
            ):
                break
            rows[index][column : column + source.column_span] = [
                cell if cell.text else source.cell
                for cell in rows[index][column : column + source.column_span]
            ]
            index += step


def _mark_header(rows: list[list[Cell]], header_count: int) -> None:
    """The rows above the first full rule, unless they hold scores."""
    for index, row in enumerate(rows[: header_count if header_count <= MAX_HEADER_ROWS else 0]):
        has_scores = any(_DECIMAL.search(cell.text) and is_numeric(cell.text) for cell in row)
        is_group_row = not any(cell.text and cell is not row[0] for cell in row)
        has_own_label = index and row[0].text and row[0] is not rows[index - 1][0]
        if has_own_label and (has_scores or (is_group_row and index == header_count - 1)):
            break
        for cell in row:
            cell.is_header = True
