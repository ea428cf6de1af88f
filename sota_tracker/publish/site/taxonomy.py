"""Arranges benchmarks under tasks and areas. Every list is in order of importance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sota_tracker.publish.site import template_filters as filters
from sota_tracker.publish.site.page_paths import get_benchmark_stem, get_subject_stem
from sota_tracker.publish.site.units import group_by
from sota_tracker.store.site.catalog import Benchmark

OTHER_AREA = "Other"


class ListedBenchmark(NamedTuple):
    name: str
    stem: str
    benchmark: Benchmark


@dataclass(frozen=True, slots=True)
class Category:
    """An area, a task, or the benchmarks that share a dataset name."""

    name: str
    stem: str
    benchmarks: list[ListedBenchmark]
    tasks: list[Category]


def list_benchmarks(benchmarks: Iterable[Benchmark]) -> list[ListedBenchmark]:
    return [
        ListedBenchmark(filters.format_dataset(benchmark), get_benchmark_stem(benchmark), benchmark)
        for benchmark in benchmarks
    ]


def group_by_task(benchmarks: Sequence[ListedBenchmark]) -> list[Category]:
    groups = group_by(benchmarks, lambda listed: (listed.benchmark.task or "").lower())
    return _sort_categories(
        Category(members[0].benchmark.task or "", get_subject_stem("task", key), members, [])
        for key, members in groups.items()
        if key
    )


def group_by_area(benchmarks: Sequence[ListedBenchmark]) -> list[Category]:
    """Benchmarks of no known area come last, under `OTHER_AREA`."""
    groups = group_by(benchmarks, lambda listed: listed.benchmark.area or OTHER_AREA)
    areas = _sort_categories(
        Category(name, get_area_stem(name), members, group_by_task(members))
        for name, members in groups.items()
    )
    return sorted(areas, key=lambda area: area.name == OTHER_AREA)


def group_by_shared_dataset(benchmarks: Sequence[ListedBenchmark]) -> list[Category]:
    sharing = (listed for listed in benchmarks if listed.benchmark.shares_dataset)
    return [
        Category(members[0].name, get_subject_stem("dataset", key), members, [])
        for key, members in group_by(sharing, lambda item: item.benchmark.dataset.lower()).items()
    ]


def get_area_stem(name: str) -> str:
    return get_subject_stem("area", name)


def _sort_categories(categories: Iterable[Category]) -> list[Category]:
    """By their three best benchmarks, so that a crowd of minor ones does not lift a category."""
    return sorted(
        categories,
        key=lambda category: (
            -sum(max(listed.benchmark.importance, 0) for listed in category.benchmarks[:3])
        ),
    )
