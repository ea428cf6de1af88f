"""Turns the tables of an HTML page into grids, including those that LaTeXML builds from spans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sota_tracker.errors import UnreadableError
from sota_tracker.tables.grid import Cell, Grid, check_cell_count
from sota_tracker.tables.parse.html_context import (
    HEADING_TAGS,
    find_caption,
    find_loose_caption,
    find_paragraphs_beside,
    iterate_ancestors,
)
from sota_tracker.tables.parse.markup import (
    finish_text,
    get_visible_text,
    is_plain_markup,
    resolve_absolute_url,
    strip_small_print,
)

MAX_NESTING = 16  # tables within tables
MAX_IMPLIED_CELLS = 200_000  # that spans and short rows add to one page
MAX_COLSPAN = 1_000  # as in browsers

_TABLE = "table, .ltx_tabular, [role=table]"
_TITLES = ".card-header, .card-title, .panel-heading, summary, [role=heading]"
_LANDMARKS = ", ".join((*HEADING_TAGS, _TITLES, _TABLE))
_SPANNING = "[colspan], [rowspan], [class*=span_]"
_CELL_TAGS = frozenset({"td", "th", "span", "div"})
_LONE_LINK = re.compile(r'<t[dh][^<>]*><a href="([^"&]+)">([^<&\n]+)</a></t[dh]>')
_ASIDE = re.compile(r"<(?:em|small)[ >]")
_EARLIER_PARAGRAPHS = 8
_BELOW_HEADINGS = 7  # the level of a title that is not an h1 to h6


@dataclass(slots=True)
class _Budget:
    """The cells of one page so far."""

    url: str
    written: int = 0
    implied: int = 0

    def spend(self, *, written: int = 0, implied: int = 0) -> None:
        self.written += written
        self.implied += implied
        check_cell_count(self.written + self.implied, self.url)
        if self.implied > MAX_IMPLIED_CELLS:
            raise UnreadableError(
                f"{self.url}: spans and short rows add more than {MAX_IMPLIED_CELLS:,} cells. "
                "Check colspan and rowspan, or save the table as a file of its own."
            )


def parse_html_grids(tree: LexborHTMLParser, base_url: str) -> list[Grid]:
    """Every table that holds data, in page order. Tables that only lay others out are opened."""
    grids: list[Grid] = []
    outline: list[tuple[int, LexborNode]] = []
    titles: dict[int, str] = {}
    done: set[int] = set()
    budget = _Budget(base_url)
    for node in tree.css(_LANDMARKS):
        if node.mem_id in done:
            continue
        done.add(node.mem_id)
        if level := _get_heading_level(node):
            if node.first_child is not None:  # an empty heading only draws a line
                outline = [*(entry for entry in outline if entry[0] < level), (level, node)]
        elif not _is_layout(node, inner := node.css(_LANDMARKS), base_url):
            done.update(landmark.mem_id for landmark in inner)
            rows = _expand(node, base_url, budget)
            if rows:
                outline = [entry for entry in outline if _is_over(entry[1], node)]
                headings = tuple(filter(None, (_get_title(title, titles) for _, title in outline)))
                grids.append(_build_grid(node, rows, headings, grids))
    return grids


def _get_heading_level(node: LexborNode) -> int:
    tag, attributes = node.tag or "", node.attributes
    if tag in HEADING_TAGS:
        return int(tag[1])
    is_table = "ltx_tabular" in (attributes.get("class") or "") or attributes.get("role") == "table"
    return 0 if tag == "table" or is_table else _BELOW_HEADINGS


def _is_over(title: LexborNode, table: LexborNode) -> bool:
    """A <summary> heads only what its <details> holds."""
    if title.tag != "summary" or title.parent is None:
        return True
    return title.parent.mem_id in (holder.mem_id for holder in iterate_ancestors(table, 10))


def _get_title(node: LexborNode, known: dict[int, str]) -> str:
    if node.mem_id not in known:
        known[node.mem_id] = " ".join(get_visible_text(node).split()).strip("¶#🔗 ")[:300]
    return known[node.mem_id]


def _build_grid(
    table: LexborNode, rows: list[list[Cell]], headings: tuple[str, ...], earlier: list[Grid]
) -> Grid:
    intro = find_paragraphs_beside(table, before=True)
    notes = find_paragraphs_beside(table, before=False)
    taken = bool(earlier and intro and earlier[-1].caption == intro[0])
    return Grid(
        rows=rows,
        locator=f"table {len(earlier) + 1}",
        caption=find_caption(table) or find_loose_caption(intro, notes, has_above=not taken),
        headings=headings,
        intro=intro,
        earlier_text=(*earlier[-1].intro, *earlier[-1].earlier_text)[:_EARLIER_PARAGRAPHS]
        if earlier and earlier[-1].headings == headings
        else (),
        notes=notes,
        anchor=table.id or "",
    )


def _is_layout(table: LexborNode, landmarks: list[LexborNode], url: str) -> bool:
    """An equation, or a frame around a real table. A cell's stacked lines are no real table."""
    if "ltx_eqn_table" in (table.attributes.get("class") or ""):
        return True
    others = {node.mem_id: node for node in landmarks if node.mem_id != table.mem_id}
    inner = [node for node in others.values() if not _get_heading_level(node)]
    if inner:
        _check_nesting(inner, url)
    return any(_has_rows_and_columns(node) for node in inner)


def _check_nesting(tables: list[LexborNode], url: str) -> None:
    open_tables: list[int] = []
    known = {table.mem_id for table in tables}
    for table in tables:
        holder = table.parent
        while holder is not None and holder.mem_id not in known:
            holder = holder.parent
        while open_tables and (holder is None or open_tables[-1] != holder.mem_id):
            open_tables.pop()
        open_tables.append(table.mem_id)
        if len(open_tables) >= MAX_NESTING:
            raise UnreadableError(
                f"{url}: tables are nested more than {MAX_NESTING} deep. "
                "Save the table that you need as a file of its own."
            )


def _has_rows_and_columns(table: LexborNode) -> bool:
    return sum(len(list(row.iter())) > 1 for row in _iter_row_nodes(table)) > 1


def _iter_row_nodes(parent: LexborNode, depth: int = 0) -> Iterator[LexborNode]:
    for child in parent.iter():
        if child.tag == "tr" or _is_styled_row(child):
            yield child
        elif depth < 2 and child.tag != "caption":
            yield from _iter_row_nodes(child, depth + 1)


def _is_styled_row(node: LexborNode) -> bool:
    attributes = node.attributes
    return "ltx_tr" in (attributes.get("class") or "").split() or attributes.get("role") == "row"


def _expand(table: LexborNode, url: str, budget: _Budget) -> list[list[Cell]]:
    """A rectangle in which a spanning cell stands in every place that it covers."""
    spanning = {node.mem_id for node in table.css(_SPANNING)}
    rows: list[list[Cell]] = []
    hanging: dict[int, tuple[Cell, int]] = {}  # column: a cell from above, and its last row
    for number, row_node in enumerate(_iter_row_nodes(table)):
        nodes = [node for node in row_node.iter() if node.tag in _CELL_TAGS]
        if hanging or (spanning and any(node.mem_id in spanning for node in nodes)):
            rows.append(_expand_spanned_row(nodes, number, hanging, spanning, budget))
        else:
            rows.append([_parse_cell(node, url) for node in nodes])
        budget.spend(written=len(nodes), implied=len(rows[-1]) - len(nodes))
    width = max(map(len, rows), default=0)
    budget.spend(implied=width * len(rows) - sum(map(len, rows)))
    for row in rows:
        row.extend(Cell("") for _ in range(width - len(row)))
    return rows if width else []


def _expand_spanned_row(
    nodes: list[LexborNode],
    number: int,
    hanging: dict[int, tuple[Cell, int]],
    spanning: set[int],
    budget: _Budget,
) -> list[Cell]:
    row: list[Cell] = []
    for column in [column for column, (_, last) in hanging.items() if last < number]:
        del hanging[column]
    for node in nodes:
        while len(row) in hanging:
            row.append(hanging[len(row)][0])
        cell = _parse_cell(node, budget.url)
        if node.mem_id not in spanning:
            row.append(cell)
            continue
        attributes = node.attributes
        across, down = _parse_span(attributes, "colspan"), _parse_span(attributes, "rowspan")
        if down > 1:
            hanging.update(
                dict.fromkeys(range(len(row), len(row) + across), (cell, number + down - 1))
            )
        row += [cell] * across
        if len(row) > len(nodes) + MAX_IMPLIED_CELLS:
            budget.spend(implied=len(row))
    for column in range(len(row), max(hanging, default=-1) + 1):
        row.append(hanging[column][0] if column in hanging else Cell(""))
    return row


def _parse_span(attributes: dict[str, str | None], name: str) -> int:
    printed = attributes.get(name) or (attributes.get("class") or "").partition(f"ltx_{name}_")[2]
    if not printed:
        return 1
    digits = re.match(r"\s*([0-9]{1,9})", printed)
    count = max(1, int(digits[1])) if digits else 1
    return min(count, MAX_COLSPAN) if name == "colspan" else count


def _is_bold(html: str) -> bool:
    return "bold" in html or "<b>" in html or "<b " in html or "<strong" in html or "mathbf" in html


def _parse_cell(node: LexborNode, url: str) -> Cell:
    child = node.first_child
    if child is None:
        return Cell("", (), node.tag == "th")
    if child.next is None and (text := child.text_content) is not None:
        return Cell(finish_text(text.replace("\n", " ")), (), node.tag == "th")
    markup = node.html or ""
    cell = Cell("", (), node.tag == "th", is_bold=_is_bold(markup))
    if "<a " in markup and (link := _LONE_LINK.fullmatch(markup)):
        cell.text, cell.has_link = finish_text(link[2]), True
        cell.links = (
            ((cell.text, target),) if (target := resolve_absolute_url(url, link[1])) else ()
        )
        return cell
    if is_plain_markup(markup):
        cell.text = finish_text(node.text().replace("\n", " "))
        return cell
    found: list[tuple[str, str]] = []
    cell.text, cell.has_link = strip_small_print(get_visible_text(node, found)), bool(found)
    cell.links = tuple(
        (text, target) for text, href in found if (target := resolve_absolute_url(url, href))
    )
    if child.is_text_node and _ASIDE.search(markup) and (aside := node.css_first("em, small")):
        cell.aside = get_visible_text(aside)
    return cell
