"""Renders the pages of one board, in one pass over its results."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import batched

from markupsafe import Markup

from sota_tracker.publish.leader_summary import summarize_groups, summarize_leader
from sota_tracker.publish.site.board_csv import format_board_csv
from sota_tracker.publish.site.charts import Point, build_charts, build_interval_plot
from sota_tracker.publish.site.details import build_public_columns
from sota_tracker.publish.site.entries import EntryTable, build_entry_table
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import PAGE_SIZE, Page, add_version, get_page_slices
from sota_tracker.publish.site.page_renderer import MAX_SCRIPT_ROWS, build_rows_script
from sota_tracker.publish.site.render_context import Link, RenderContext
from sota_tracker.publish.site.template_filters import format_direction
from sota_tracker.publish.site.units import Unit
from sota_tracker.records.page_fields import SCOPE_LABELS
from sota_tracker.store.evidence import Evidence
from sota_tracker.store.site.catalog import Board
from sota_tracker.store.site.results import BoardResult, StabilityRow
from sota_tracker.store.site.row_buffer import RowBuffer

MAX_FIRST_PAGE_BYTES = 19_900  # of Markdown, so that an agent reads it in one fetch

_MIN_FIRST_PAGE_ENTRIES = 3


@dataclass(frozen=True, slots=True)
class MetricLink:
    metric: str
    direction: str
    stem: str


@dataclass(frozen=True, slots=True)
class BoardSubject:
    board: Board
    benchmark: Link
    metrics: list[MetricLink]  # the benchmark's boards on the same split
    evidence: Evidence
    stability: list[StabilityRow]


def render_board(
    unit: Unit[BoardSubject], rows: RowBuffer[BoardResult], context: RenderContext
) -> Iterator[File]:
    return _BoardRenderer(unit, context).render_files(rows)


class _BoardRenderer:
    def __init__(self, unit: Unit[BoardSubject], context: RenderContext) -> None:
        subject = unit.subject
        self._stem = unit.stem
        self._board = subject.board
        self._context = context
        self._renderer = context.renderer
        self._groups = {group.group_id: group for group in summarize_groups(subject.evidence)}
        self._csv_parts: list[str] = []
        self._points: list[Point] = []
        self._variables: dict[str, object] = {
            "board": subject.board,
            "benchmark": subject.benchmark,
            "metrics": subject.metrics,
            "stability": subject.stability,
            "caveats": subject.evidence.caveats,
            "board_links": context.board_links,
            "summary": summarize_leader(subject.evidence, subject.board.tie_test),
            "groups": [group for group in self._groups.values() if group.ranked],
            "credits": [context.credits[source] for source in subject.board.sources],
            "csv_url": add_version(f"{unit.stem}.csv", unit.signature),
            "rows_url": None,
        }

    def render_files(self, rows: RowBuffer[BoardResult]) -> Iterator[File]:
        """The first HTML page comes last, because its charts cover every entry."""
        tables = self._read_tables(rows)
        table = next(tables)
        first_page, first_size, markdown = self._fit_first_page(table)
        yield from markdown
        pages = _split_table(table, first_size)
        html_rows = list(map(self._render_html_rows, pages))
        if self._renderer.has_html and len(pages) > 1 and self._board.entries <= MAX_SCRIPT_ROWS:
            yield (script := build_rows_script(self._stem, html_rows))
            self._variables["rows_url"] = add_version(*script)
        page = first_page
        for part, html in zip(pages[1:], html_rows[1:], strict=True):
            page = replace(page, number=page.number + 1)
            yield from self._render_later_page(page, part, html)
        for later_table in tables:
            for part in _split_table(later_table, PAGE_SIZE):
                page = replace(page, number=page.number + 1)
                yield from self._render_later_page(page, part, self._render_html_rows(part))
        if self._renderer.has_html:
            yield f"{self._stem}.csv", "".join(self._csv_parts)
            yield self._renderer.render_file(
                "board.html",
                f"{self._stem}.html",
                **self._get_variables(first_page, pages[0]),
                html_rows=html_rows[0],
                charts=build_charts(self._points),
                intervals=build_interval_plot([entry.result for entry in pages[0].entries]),
            )

    def _read_tables(self, rows: RowBuffer[BoardResult]) -> Iterator[EntryTable]:
        """Reads `MAX_SCRIPT_ROWS` entries at a time, and collects their CSV and chart points."""
        board, context = self._board, self._context
        all_counts = Counter(rows.peek_column("entry_id", board.results)).values()
        for copy_counts in batched(all_counts, MAX_SCRIPT_ROWS, strict=False):
            results = rows.read_rows(sum(copy_counts))
            columns = build_public_columns(results, board)
            table = build_entry_table(results, columns, copy_counts, board, self._groups, context)
            if self._renderer.has_html:
                self._csv_parts.append(
                    format_board_csv(
                        columns, board, context.credits, has_header=not self._csv_parts
                    )
                )
                self._points += [
                    Point.from_result(entry.result) for entry in table.entries if entry.result.rank
                ]
            yield table

    def _fit_first_page(self, table: EntryTable) -> tuple[Page, int, list[File]]:
        """The first page, its entry count and its Markdown file, within the limit on its bytes."""
        size = min(len(table.entries), PAGE_SIZE)
        while True:
            page = Page(self._stem, 1, len(get_page_slices(self._board.entries, size)))
            if not self._renderer.has_markdown:
                return page, size, []
            variables = self._get_variables(page, replace(table, entries=table.entries[:size]))
            file = self._renderer.render_file("board.md", f"{self._stem}.md", **variables)
            byte_count = len(file[1].encode(errors="replace"))
            if byte_count <= MAX_FIRST_PAGE_BYTES or size <= _MIN_FIRST_PAGE_ENTRIES:
                return page, size, [file]
            estimate = min(size * MAX_FIRST_PAGE_BYTES // byte_count, size * 9 // 10)
            size = max(estimate, _MIN_FIRST_PAGE_ENTRIES)

    def _render_html_rows(self, table: EntryTable) -> Markup:
        return self._renderer.render_html_rows(
            "board-rows.html", self._stem, entries=table.entries, visible=table.visible
        )

    def _render_later_page(self, page: Page, table: EntryTable, html: Markup) -> Iterator[File]:
        variables = self._get_variables(page, table) | {"html_rows": html}
        for suffix in self._renderer.options.suffixes:
            yield self._renderer.render_file(
                f"board.{suffix}", f"{page.stem}.{suffix}", **variables
            )

    def _get_variables(self, page: Page, table: EntryTable) -> dict[str, object]:
        result_count = sum(len(entry.traces) for entry in table.entries)
        scope = _build_scope(self._board, result_count)
        return self._variables | {"page": page, "table": table, "scope": scope}


def _split_table(table: EntryTable, first_page_size: int) -> list[EntryTable]:
    slices = get_page_slices(len(table.entries), first_page_size)
    return [replace(table, entries=table.entries[part]) for part in slices]


def _build_scope(board: Board, page_result_count: int) -> list[tuple[str, str]]:
    is_partial = (board.source_total or 0) > board.results
    texts = {
        "task": board.task,
        "dataset": board.dataset,
        "dataset_guessed": None if board.identified else "Guessed from the source's page",
        "split": board.split,
        "metric": board.metric,
        "scale": board.unit,
        "direction": format_direction(board.direction),
        "reason": board.direction_reason,
        "loaded": f"{page_result_count} of {board.results}",
        "coverage": f"One source says that it has {board.source_total}." if is_partial else None,
        "board_id": board.board_id,
    }
    return [(label, text) for name, label in SCOPE_LABELS.items() if (text := texts[name])]
