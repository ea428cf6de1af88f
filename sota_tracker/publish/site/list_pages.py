"""Writes the lists: benchmarks by area, task and dataset, and the directories of each kind."""

from collections.abc import Sequence
from typing import NamedTuple

from sota_tracker.publish.site import taxonomy
from sota_tracker.publish.site.output_directory import OutputDirectory
from sota_tracker.publish.site.page_paths import Page, compute_digest
from sota_tracker.publish.site.page_renderer import PageRenderer
from sota_tracker.publish.site.taxonomy import Category, ListedBenchmark


class DirectoryRow(NamedTuple):
    name: str
    stem: str
    benchmark_count: int


class ListWriter:
    def __init__(self, directory: OutputDirectory, renderer: PageRenderer) -> None:
        self._directory = directory
        self._renderer = renderer

    def write_benchmark_lists(self, benchmarks: list[ListedBenchmark]) -> None:
        areas = taxonomy.group_by_area(benchmarks)
        categories = {
            "Area": areas,
            "Task": taxonomy.group_by_task(benchmarks),
            "Dataset": taxonomy.group_by_shared_dataset(benchmarks),
            "": [Category("Benchmarks", "datasets", benchmarks, [])],
        }
        for kind, members in categories.items():
            for category in members:
                tasks = _list_tasks(category)
                self._write_table(
                    "list",
                    category.stem,
                    category.benchmarks,
                    kind=kind,
                    name=category.name,
                    tasks=tasks,
                )
        outline = [(area.name, area.stem, _list_tasks(area)) for area in areas]
        signature = compute_digest(self._renderer.fingerprint, outline)
        if not self._directory.reuse_unit("tasks", signature):
            files = self._renderer.render_page("tasks", Page("tasks"), areas=outline)
            self._directory.write_unit("tasks", signature, files)

    def write_directory(self, kind: str, rows: Sequence[DirectoryRow]) -> None:
        self._write_table("directory", f"{kind}s", rows, kind=kind)

    def _write_table(
        self, template: str, stem: str, rows: Sequence[object], **variables: object
    ) -> None:
        signature = compute_digest(self._renderer.fingerprint, rows, variables)
        if not self._directory.reuse_unit(stem, signature):
            files = self._renderer.render_table(template, stem, rows, **variables)
            self._directory.write_unit(stem, signature, files)


def _list_tasks(area: Category) -> list[DirectoryRow]:
    return [DirectoryRow(task.name, task.stem, len(task.benchmarks)) for task in area.tasks]
