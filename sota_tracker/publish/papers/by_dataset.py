"""Methods by metrics, for one dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from sota_tracker.publish.papers.table import Cell, Comparison, Heading, Line
from sota_tracker.publish.phrases import (
    Protocol,
    Row,
    find_differing_keys,
    find_shared_settings,
    format_protocol,
    score_text,
)

# How surely two results of one method are from one row, or else from one document.
_ORIGINS = (
    itemgetter("source_url", "paper_url", "result_date", "details_hash"),
    itemgetter("source_url", "paper_url"),
)


@dataclass(slots=True, eq=False)
class MethodRow:
    """One line of the table, before the lines are put into protocol groups."""

    name: str
    protocol: Protocol | None  # None for the user's own method when they did not state one
    line: Line = field(init=False)

    def with_cells(self, cells: list[Cell | None]) -> MethodRow:
        self.line = Line(Heading(self.name), cells)
        return self


def build_method_rows(boards: Sequence[Row], entries: Sequence[Row]) -> list[MethodRow]:
    """In order of the first board, then of the next. `entries` come best first.

    A method has a line for each protocol, and another for each number that conflicts.
    """
    of_board: dict[str, list[Row]] = {board["board_id"]: [] for board in boards}
    for entry in entries:
        of_board[entry["board_id"]].append(entry)
    lines: list[MethodRow] = []
    by_method: dict[tuple[object, ...], list[MethodRow]] = defaultdict(list)
    for column, board in enumerate(boards):
        earlier = _group_by_origin(lines)
        for entry in of_board[board["board_id"]]:
            alike = by_method[_get_method_key(entry)]
            # Another document's line is used only if there is no choice.
            method_row = _find_free_line(entry, column, earlier) if len(alike) > 1 else None
            if len(alike) == 1 and alike[0].line.cells[column] is None:
                method_row = alike[0]
            if method_row is None:
                method_row = MethodRow(entry["method"], entry["protocol"])
                lines.append(method_row.with_cells([None] * len(boards)))
                alike.append(method_row)
            method_row.line.cells[column] = Cell.of_result(entry, best=entry["group_rank"] == 1)
    return lines


def _get_method_key(entry: Row) -> tuple[object, ...]:
    return entry["method_id"], entry["submitter"], *entry["protocol"].items()


def _get_origins(entry: Row) -> Iterator[object]:
    return ((_get_method_key(entry), origin(entry)) for origin in _ORIGINS)


def _group_by_origin(lines: list[MethodRow]) -> dict[object, list[MethodRow]]:
    """The first line comes last, to be popped."""
    found = defaultdict(list)
    for each in reversed(lines):
        for origin in _get_origins(each.line.results[0]):
            found[origin].append(each)
    return found


def _find_free_line(
    entry: Row, column: int, earlier: dict[object, list[MethodRow]]
) -> MethodRow | None:
    """The first line from the same row, or else document, that has nothing in this column."""
    for origin in _get_origins(entry):
        while earlier.get(origin):
            if (each := earlier[origin].pop()).line.cells[column] is None:
                return each
    return None


def build_dataset_table(
    boards: list[Row], others: list[MethodRow], shown: list[MethodRow], own: list[MethodRow]
) -> Comparison:
    """`shown` are those of `others` that the table lists."""
    _disambiguate_names(shown)
    protocols = [each.protocol for each in shown + own if each.protocol is not None]
    keys = find_differing_keys(protocols)
    table = Comparison(
        caption=_build_caption(boards),
        corner="Method",
        columns=_build_columns(boards),
        lines=_group_lines(shown + own),
        boards=boards,
    )
    if common := find_shared_settings(protocols):
        whose = "all" if len(protocols) == len(table.lines) else "the published"
        table.remarks.append(f"Protocol of {whose} results: {format_protocol(common)}.")
    for each in shown + own if keys else ():
        stated = each.protocol
        each.line.note = "protocol not stated" if stated is None else format_protocol(stated, keys)
    listed = set(shown)
    table.findings.extend(
        _describe_omitted_bests(
            [each for each in others if each not in listed], table.columns, protocols
        )
    )
    return table


def _group_lines(lines: list[MethodRow]) -> list[Line]:
    """Groups in order of their best line."""
    blocks: dict[object, int] = {}
    for each in lines:
        key = None if each.protocol is None else frozenset(each.protocol.items())
        each.line.block = blocks.setdefault(key, len(blocks))
    return sorted((each.line for each in lines), key=lambda line: line.block)


def _disambiguate_names(lines: list[MethodRow]) -> None:
    by_name = defaultdict(list)
    for each in lines:
        by_name[each.name, *(each.protocol or {}).items()].append(each.line)
    for alike in (alike for alike in by_name.values() if len(alike) > 1):
        for key in ("submitter", "source", "result_date"):
            labels = [line.results[0][key] for line in alike]
            if len(set(labels)) > 1:
                for line, label in zip(alike, labels, strict=True):
                    line.heading = Heading(line.heading.text + (f" ({label})" if label else ""))
                break


def _build_caption(boards: list[Row]) -> str:
    splits = {board["split"] for board in boards}
    split = f" ({boards[0]['split']})" if len(splits) == 1 and None not in splits else ""
    bold = "The best result under each protocol is in bold."
    ranked = any(board["ranked"] for board in boards)
    return f"Results on {boards[0]['dataset']}{split}. {bold if ranked else ''}".strip()


def _build_columns(boards: list[Row]) -> list[Heading]:
    several_splits = len({board["split"] for board in boards}) > 1
    names = [
        f"{board['split']} {board['metric']}"
        if several_splits and board["split"]
        else board["metric"]
        for board in boards
    ]
    uses = Counter(names)
    return [
        Heading.of_board(name if uses[name] == 1 else f"{name} [{board['board_id'][:6]}]", board)
        for name, board in zip(names, boards, strict=True)
    ]


def _describe_omitted_bests(
    cut: list[MethodRow], columns: list[Heading], protocols: list[Protocol]
) -> list[str]:
    """Why a column may have nothing in bold."""
    return [
        f"The best {column.text} of its group, {each.name} ({score_text(cell.result)}), "
        "is not among the rows shown."
        for each in cut
        for column, cell in zip(columns, each.line.cells, strict=True)
        if cell and cell.best and cell.result and each.protocol in protocols
    ]
