"""Finds the tables of a document, with their captions, notes and section headings."""

from collections.abc import Sequence
from dataclasses import dataclass

from sota_tracker.tables.grid import check_cell_count
from sota_tracker.tables.parse.latex.commands import TABULAR_ENVIRONMENT
from sota_tracker.tables.parse.latex.tabular import build_table, split_rows
from sota_tracker.tables.parse.latex.text import render_line
from sota_tracker.tables.parse.latex.tree import (
    Group,
    Node,
    NodeCursor,
    get_source_text,
    iter_nodes,
)
from sota_tracker.tables.parse.paper import LocatorFactory, PaperTable
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.values.text import LONGEST_CELL, to_printed_text

_HEADING_LEVELS = {r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
_CAPTION_ARGUMENTS = {r"\caption": "om", r"\captionof": "mom", r"\subcaption": "om", r"\tbl": "m"}
_SUBFLOAT_ARGUMENTS = {
    r"\subfloat": "oom",
    r"\subtable": "oom",
    r"\subfigure": "oom",
    r"\subcaptionbox": "moom",
}


@dataclass(slots=True)
class _Caption:
    text: str
    number: str = ""  # empty for a subcaption or a figure's caption


@dataclass(slots=True)
class _Entry:
    table: PaperTable
    number: str = ""


type _Event = _Caption | _Entry


class TableCollector:
    def __init__(self, url: str) -> None:
        self._url = url
        self._headings: list[tuple[int, str]] = []
        self._entries: list[_Entry] = []
        self._caption_count = self._cell_count = 0

    def collect_tables(self, nodes: Sequence[Node]) -> list[PaperTable]:
        self._visit_float(nodes, "")
        locators = LocatorFactory()
        # Without a number or a numeric cell, a tabular only arranges images or authors.
        entries = [each for each in self._entries if each.number or _has_numbers(each.table)]
        for entry in entries:
            entry.table.grid.locator = locators.create_locator(entry.number)
        return [entry.table for entry in entries]

    def _visit_float(self, nodes: Sequence[Node], float_name: str) -> None:
        _assign_captions(self._visit(nodes, float_name))

    def _visit(self, nodes: Sequence[Node], float_name: str) -> list[_Event]:
        """The captions and tables in `nodes` that are left for an enclosing group to pair."""
        events: list[_Event] = []
        cursor = NodeCursor(nodes)
        for node in cursor:
            if isinstance(node, Group):
                events += self._visit_group(node, float_name)
            elif node.text in _HEADING_LEVELS:
                level, title = _HEADING_LEVELS[node.text], cursor.read_arguments("om")[1]
                outer = [heading for heading in self._headings if heading[0] < level]
                self._headings = [*outer, (level, to_printed_text(render_line(title))[:300])]
            elif node.text in _CAPTION_ARGUMENTS:
                *options, text = cursor.read_arguments(_CAPTION_ARGUMENTS[node.text])
                kind = get_source_text(options[0]) if node.text == r"\captionof" else float_name
                events.append(self._create_caption(text, "" if "sub" in node.text else kind))
            elif node.text in _SUBFLOAT_ARGUMENTS:
                *texts, body = cursor.read_arguments(_SUBFLOAT_ARGUMENTS[node.text])
                caption = _Caption(render_line(texts[0] or texts[1]))
                events += _assign_captions([caption, *self._visit(body, float_name)])
        return events

    def _create_caption(self, nodes: list[Node], kind: str) -> _Caption:
        text = render_line(nodes)
        if "table" not in kind.lower() or kind == "subtable":
            return _Caption(text)
        self._caption_count += 1
        return _Caption(f"Table {self._caption_count}: {text}", str(self._caption_count))

    def _visit_group(self, group: Group, float_name: str) -> list[_Event]:
        name = group.name
        if TABULAR_ENVIRONMENT.fullmatch(name) and (name != "array" or "table" in float_name):
            return self._visit_tabular(group, float_name)
        if name.lower() == "tablenotes":
            self._add_notes(group)
            return []
        if name in ("subtable", "subfigure"):
            return _assign_captions(self._visit(group.children, name))
        if name != "threeparttable" and name.rstrip("*").lower().endswith(("table", "figure")):
            self._visit_float(group.children, name)
            return []
        events = self._visit(group.children, float_name)
        is_paired = len({type(event) for event in events}) == 2
        return _assign_captions(events) if is_paired else events

    def _visit_tabular(self, tabular: Group, float_name: str) -> list[_Event]:
        if any(_is_table(node) for node in iter_nodes(tabular.children)):  # a layout of tables
            return self._visit(tabular.children, float_name)
        table = build_table(tabular, self._url)
        if table is None or len(table.grid.rows[0]) < 2:
            return []
        self._cell_count += len(table.grid.rows) * len(table.grid.rows[0])
        check_cell_count(self._cell_count, self._url)
        table.grid.headings = tuple(title for _, title in self._headings if title)
        self._entries.append(entry := _Entry(table))
        cursor = NodeCursor(tabular.children)
        if any(node.text == r"\caption" for node in cursor):  # a longtable holds its own
            return _assign_captions(
                [self._create_caption(cursor.read_arguments("om")[1], "table"), entry]
            )
        return [entry]

    def _add_notes(self, group: Group) -> None:
        notes: list[str] = []
        cursor = NodeCursor(group.children)
        cursor.read_arguments("o")
        items: list[tuple[str, list[Node]]] = [("", [])]
        for node in cursor:
            if node.text == r"\item":
                items.append((to_printed_text(render_line(cursor.read_arguments("o")[0])), []))
            else:
                items[-1][1].append(node)
        for mark, nodes in items:
            if text := render_line(nodes)[:LONGEST_CELL]:
                notes.append(f"^{{{mark}}} {text}" if mark else text)
        if self._entries:
            self._entries[-1].table.grid.notes = tuple(notes)


def _has_numbers(table: PaperTable) -> bool:
    return any(is_numeric(cell.text) for row in table.grid.rows for cell in row)


def _is_table(node: Node) -> bool:
    """The stacked lines of one cell are also a tabular, but have a single column."""
    return (
        isinstance(node, Group)
        and bool(TABULAR_ENVIRONMENT.fullmatch(node.name))
        and node.name != "array"
        and sum(len(row.cells) > 1 for row in split_rows(node)) > 1
    )


def _assign_captions(events: list[_Event]) -> list[_Event]:
    """Pairs captions with the tables on one side. Returns the tables that still need a number."""
    is_caption_first = bool(events) and isinstance(events[0], _Caption)
    caption: _Caption | None = None
    for event in events if is_caption_first else reversed(events):
        if isinstance(event, _Caption):
            caption = event
        elif caption:
            grid = event.table.grid
            inner = (
                grid.caption if grid.caption.endswith(".") else grid.caption and f"{grid.caption}."
            )
            grid.caption = f"{inner} {caption.text}".strip()[:LONGEST_CELL]
            event.number = caption.number
    return [event for event in events if isinstance(event, _Entry) and not event.number]
