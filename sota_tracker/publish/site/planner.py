"""Finds the units whose signature changed, and loads their data in batches."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal

from duckdb import DuckDBPyConnection

from sota_tracker.publish.site import taxonomy
from sota_tracker.publish.site import template_filters as filters
from sota_tracker.publish.site.benchmark_pages import BenchmarkSubject, select_columns
from sota_tracker.publish.site.board_pages import BoardSubject, MetricLink
from sota_tracker.publish.site.output_directory import OutputDirectory
from sota_tracker.publish.site.page_paths import compute_digest, get_board_stem, get_subject_stem
from sota_tracker.publish.site.page_renderer import PageRenderer
from sota_tracker.publish.site.render_context import BoardReference, Credit, Link, RenderContext
from sota_tracker.publish.site.subject_pages import Subject, describe_method, describe_paper
from sota_tracker.publish.site.taxonomy import ListedBenchmark
from sota_tracker.publish.site.units import Batch, Unit, group_by, split_batches
from sota_tracker.store.evidence import Evidence, fetch_evidence
from sota_tracker.store.site import results
from sota_tracker.store.site.catalog import Benchmark, Catalog
from sota_tracker.store.site.results import BenchmarkEntry, BoardResult, SubjectResult

_MAX_METRIC_LINKS = 60
_MAX_FAMILY_MEMBERS = 13
_UNLOADED = Evidence()


class Planner:
    """Each `load_*` method marks current units as reused, and yields the outdated ones.

    Units come in the catalog's order, which is also the order of their rows in a batch.
    """

    def __init__(
        self,
        connection: DuckDBPyConnection,
        catalog: Catalog,
        credits: Mapping[str, Credit],
        directory: OutputDirectory,
        renderer: PageRenderer,
    ) -> None:
        self.catalog = catalog
        self.benchmarks = taxonomy.list_benchmarks(catalog.benchmarks)
        self._connection = connection
        self._directory = directory
        self._fingerprint = renderer.fingerprint
        self._boards = group_by(catalog.boards, lambda board: board.benchmark_id)
        self._links = {
            listed.benchmark.benchmark_id: _build_benchmark_link(listed)
            for listed in self.benchmarks
        }
        self.context = RenderContext(
            renderer,
            credits,
            {
                method.method_id: get_subject_stem("method", method.method_id)
                for method in catalog.methods
                if method.has_page
            },
            {
                url: get_subject_stem("paper", paper.paper_id)
                for paper in catalog.papers
                for url in paper.urls
            },
            {
                board.board_id: Link(filters.format_board_name(board), get_board_stem(board))
                for board in catalog.boards
            },
            [
                BoardReference(
                    self._links[board.benchmark_id],
                    filters.clip_text(filters.format_column_name(board), 60),
                    board.ranked,
                    board.disputed,
                )
                for board in catalog.boards
            ],
        )

    def load_board_batches(self) -> Iterator[Batch[BoardSubject, BoardResult]]:
        for units in split_batches(self._select_outdated(self._plan_boards())):
            board_ids = [unit.subject.board.board_id for unit in units]
            evidence = fetch_evidence(self._connection, board_ids)
            stability_rows = results.fetch_stability(self._connection, board_ids)
            stability = group_by(stability_rows, lambda row: row.board_id)
            loaded = [
                replace(
                    unit,
                    subject=replace(
                        unit.subject, evidence=evidence[key], stability=stability.get(key, [])
                    ),
                )
                for unit, key in zip(units, board_ids, strict=True)
            ]
            yield loaded, results.fetch_board_results(self._connection, board_ids)

    def load_benchmark_batches(self) -> Iterator[Batch[BenchmarkSubject, BenchmarkEntry]]:
        for units in split_batches(self._select_outdated(self._plan_benchmarks())):
            main_ids = [unit.subject.benchmark.board_id for unit in units]
            evidence = fetch_evidence(self._connection, main_ids)
            loaded = [
                replace(unit, subject=replace(unit.subject, evidence=evidence[key]))
                for unit, key in zip(units, main_ids, strict=True)
            ]
            board_ids = (board.board_id for unit in units for board in unit.subject.columns)
            yield loaded, results.fetch_benchmark_entries(self._connection, board_ids)

    def load_method_batches(self) -> Iterator[Batch[Subject, SubjectResult]]:
        stems = self.context.method_stems
        families = group_by(self.catalog.methods, lambda method: method.family_id)
        units = {}
        for number, method in enumerate(self.catalog.methods, 1):
            if method.has_page:
                family = families[method.family_id] if method.family_id else []
                relatives = [
                    (other.method, stems.get(other.method_id))
                    for other in family[:_MAX_FAMILY_MEMBERS]
                    if other is not method
                ]
                subject = describe_method(method, relatives)
                signature = compute_digest(self._fingerprint, subject, method.content_hash)
                units[number] = Unit(stems[method.method_id], signature, method.entries, subject)
        return self._load_subject_batches("method", units)

    def load_paper_batches(self) -> Iterator[Batch[Subject, SubjectResult]]:
        units = {}
        for number, paper in enumerate(self.catalog.papers, 1):
            subject, stem = describe_paper(paper), self.context.paper_stems[paper.url]
            signature = compute_digest(self._fingerprint, subject, paper.content_hash)
            units[number] = Unit(stem, signature, paper.results, subject)
        return self._load_subject_batches("paper", units)

    def _load_subject_batches(
        self, kind: Literal["method", "paper"], units: Mapping[int, Unit[Subject]]
    ) -> Iterator[Batch[Subject, SubjectResult]]:
        numbers = {unit.stem: number for number, unit in units.items()}
        for batch in split_batches(self._select_outdated(units.values())):
            selected = (numbers[unit.stem] for unit in batch)
            yield batch, results.fetch_subject_results(self._connection, kind, selected)

    def _select_outdated[Item](self, units: Iterable[Unit[Item]]) -> Iterator[Unit[Item]]:
        return (unit for unit in units if not self._directory.reuse_unit(unit.stem, unit.signature))

    def _plan_boards(self) -> Iterator[Unit[BoardSubject]]:
        board_links, credits = self.context.board_links, self.context.credits
        for benchmark_id, boards in self._boards.items():
            metrics = {
                split: [
                    MetricLink(board.metric, board.direction, board_links[board.board_id].stem)
                    for board in siblings[:_MAX_METRIC_LINKS]
                ]
                for split, siblings in group_by(boards, lambda board: board.split).items()
            }
            link = self._links[benchmark_id]
            digests = {split: compute_digest(link, links) for split, links in metrics.items()}
            for board in boards:
                signature = compute_digest(
                    self._fingerprint,
                    digests[board.split],
                    board.revision,
                    board.linked_hash,
                    [credits[source] for source in board.sources],
                )
                subject = BoardSubject(board, link, metrics[board.split], _UNLOADED, [])
                yield Unit(board_links[board.board_id].stem, signature, board.results, subject)

    def _plan_benchmarks(self) -> Iterator[Unit[BenchmarkSubject]]:
        for _, stem, benchmark in self.benchmarks:
            boards = self._boards[benchmark.benchmark_id]
            columns = select_columns(boards)
            signature = compute_digest(
                self._fingerprint,
                benchmark,
                [(board.revision, board.linked_hash) for board in boards],
                [self.context.credits[source] for source in benchmark.sources],
            )
            breadcrumbs = _build_breadcrumbs(benchmark)
            subject = BenchmarkSubject(benchmark, breadcrumbs, boards, columns, _UNLOADED)
            yield Unit(stem, signature, sum(board.entries for board in columns), subject)


def _build_benchmark_link(listed: ListedBenchmark) -> Link:
    name, stem, benchmark = listed
    if benchmark.shares_dataset and benchmark.task:
        name = f"{name} ({benchmark.task})"
    return Link(filters.clip_text(name), stem)


def _build_breadcrumbs(benchmark: Benchmark) -> list[Link]:
    links = []
    if benchmark.area:
        links.append(Link(benchmark.area, taxonomy.get_area_stem(benchmark.area)))
    if benchmark.task:
        links.append(Link(benchmark.task, get_subject_stem("task", benchmark.task.lower())))
    if benchmark.shares_dataset:
        name = f"Other benchmarks named {filters.format_dataset(benchmark)}"
        links.append(Link(name, get_subject_stem("dataset", benchmark.dataset.lower())))
    return links
