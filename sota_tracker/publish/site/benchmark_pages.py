"""Renders a benchmark's page: a row for each method, and a column for each main board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sota_tracker.publish.leader_summary import NO_SETTINGS, format_settings, summarize_leader
from sota_tracker.publish.phrases import format_score
from sota_tracker.publish.site.charts import Point, build_charts
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import Page
from sota_tracker.publish.site.page_renderer import MAX_SCRIPT_ROWS
from sota_tracker.publish.site.render_context import Link, RenderContext
from sota_tracker.publish.site.template_filters import format_result_date, get_public_url
from sota_tracker.publish.site.units import Unit, group_by
from sota_tracker.store.evidence import Evidence
from sota_tracker.store.site.catalog import Benchmark, Board
from sota_tracker.store.site.results import BenchmarkEntry
from sota_tracker.store.site.row_buffer import RowBuffer

_MAX_COLUMNS = 8
_MAX_COLUMN_SPLITS = 4  # more splits than this are subsets, such as MMLU's subjects
_MIN_METRIC_COVERAGE = 0.05  # entries of a column, as a share of the main board's
_MIN_SPLIT_COVERAGE = 0.25


@dataclass(frozen=True, slots=True)
class BenchmarkSubject:
    benchmark: Benchmark
    breadcrumbs: list[Link]
    boards: list[Board]  # most important first
    columns: list[Board]  # in the order of `boards`, so the main board is first
    evidence: Evidence  # of the main board


class Cell(NamedTuple):
    text: str
    is_best: bool
    note: str | None  # the document and settings, where they are not those of the row


class MethodRow(NamedTuple):
    rank: int | None
    entry: BenchmarkEntry  # the method's best, in the first column that has one
    method_stem: str | None
    cells: list[Cell | None]
    date_text: str
    settings: str
    source_url: str | None
    paper_url: str | None
    paper_label: str
    code_url: str | None


class VisibleColumns(NamedTuple):
    size: bool
    openness: bool
    date: bool
    settings: bool
    documents: bool
    links: bool
    notes: bool


def select_columns(boards: Sequence[Board]) -> list[Board]:
    """The main board, the other metrics of its split, and its metric on the other usual splits."""
    main = boards[0]
    splits = [
        board
        for board in boards
        if board.metric == main.metric and board.entries >= _MIN_SPLIT_COVERAGE * main.entries
    ]
    usual = [board for board in boards if board.metric == main.metric and board.split_order]
    inferred = splits if len(splits) <= _MAX_COLUMN_SPLITS else []
    chosen = [main, *(usual[:_MAX_COLUMN_SPLITS] if len(usual) > 1 else inferred)]
    min_entries = _MIN_METRIC_COVERAGE * main.entries
    chosen += [
        board for board in boards[1:] if board.split == main.split and board.entries >= min_entries
    ]
    board_ids = list(dict.fromkeys(board.board_id for board in chosen))[:_MAX_COLUMNS]
    return [board for board in boards if board.board_id in board_ids]


def render_benchmark(
    unit: Unit[BenchmarkSubject], buffer: RowBuffer[BenchmarkEntry], context: RenderContext
) -> Iterator[File]:
    subject, renderer = unit.subject, context.renderer
    entries = [buffer.read_rows(board.entries) for board in subject.columns]
    order = _order_columns(subject.columns)
    rows, method_count = _build_rows([entries[index] for index in order], context)
    visible = _find_visible_columns(rows)
    html_rows, rows_url, scripts = renderer.render_expandable_rows(
        "benchmark", unit.stem, rows, visible=visible
    )
    yield from scripts
    main = subject.boards[0]
    points = [Point.from_result(entry) for entry in entries[0] if entry.rank]
    column_ids = {board.board_id for board in subject.columns}
    yield from renderer.render_page(
        "benchmark",
        Page(unit.stem),
        benchmark=subject.benchmark,
        breadcrumbs=subject.breadcrumbs,
        board=main,
        columns=[subject.columns[index] for index in order],
        has_several_splits=len({board.split for board in subject.columns}) > 1,
        other_boards=[board for board in subject.boards if board.board_id not in column_ids],
        board_links=context.board_links,
        summary=summarize_leader(subject.evidence, main.tie_test),
        caveats=subject.evidence.caveats,
        charts=build_charts(points) if renderer.has_html else [],
        rows=rows,
        method_count=method_count,
        visible=visible,
        html_rows=html_rows,
        rows_url=rows_url,
        credits=[context.credits[source] for source in subject.benchmark.sources],
    )


def _order_columns(columns: Sequence[Board]) -> list[int]:
    """Indexes into `columns`: the main board, its metric on other splits, then other metrics."""

    def get_sort_key(index: int) -> tuple[bool, bool, int, str]:
        board = columns[index]
        name = board.metric.replace(" ", "")  # so that AP75 precedes AP Large
        return index > 0, board.metric != columns[0].metric, board.split_order or 0, name

    return sorted(range(len(columns)), key=get_sort_key)


def _build_rows(
    columns: Sequence[Sequence[BenchmarkEntry]], context: RenderContext
) -> tuple[list[MethodRow], int]:
    """Up to `MAX_SCRIPT_ROWS` rows in the main board's order, and the number of methods."""
    by_method = [group_by(entries, lambda entry: entry.method_id) for entries in columns]
    best_entries: dict[str, BenchmarkEntry] = {}
    for column in by_method:
        for method_id, entries in column.items():
            best_entries.setdefault(method_id, entries[0])
    rows: list[MethodRow] = []
    for method_id, entry in list(best_entries.items())[:MAX_SCRIPT_ROWS]:
        rows.append(
            MethodRow(
                entry.rank if method_id in by_method[0] else None,
                entry,
                context.method_stems.get(method_id),
                [_build_cell(column.get(method_id), entry) for column in by_method],
                format_result_date(entry.day, entry.date_basis),
                format_settings(entry.protocol),
                get_public_url(entry.source_url),
                get_public_url(entry.origin_paper_url) or get_public_url(entry.paper_url),
                "paper" if entry.is_own or entry.origin_paper_url else "reported in",
                get_public_url(entry.code_url),
            )
        )
    return rows, len(best_entries)


def _build_cell(entries: list[BenchmarkEntry] | None, row: BenchmarkEntry) -> Cell | None:
    """Prefers the entry from the row's own document and settings to a better one from another."""
    if not entries:
        return None
    for entry in entries:
        if entry.source_url == row.source_url and entry.protocol == row.protocol:
            note = None
            break
    else:
        entry = entries[0]
        note = f"{entry.document_title}; {format_settings(entry.protocol) or NO_SETTINGS}"
    text = format_score(entry.score, entry.decimals, entry.scale_factor)
    return Cell(text, entry.rank == 1, note)


def _find_visible_columns(rows: Sequence[MethodRow]) -> VisibleColumns:
    return VisibleColumns(
        size=any(row.entry.parameters for row in rows),
        openness=any(row.entry.open_weights is not None for row in rows),
        date=any(row.date_text for row in rows),
        settings=len({row.settings for row in rows}) > 1,
        documents=len({(row.entry.document_title, row.source_url) for row in rows}) > 1,
        links=any(row.paper_url or row.code_url for row in rows),
        notes=any(cell.note for row in rows for cell in row.cells if cell),
    )
