"""The one entry to what we know of metrics, benchmarks, methods and settings."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from sota_tracker.registry.benchmarks import BenchmarkIndex
from sota_tracker.registry.config import Settings
from sota_tracker.registry.corrections import acts_on_rows, applies_to_source
from sota_tracker.registry.entries import Benchmark, Metric
from sota_tracker.registry.files import (
    Entries,
    RegistryOverlay,
    apply_overlay,
    load_bundled_entries,
    load_word_lists,
    read_overlay,
)
from sota_tracker.registry.interpreter import Interpreter
from sota_tracker.registry.meaning import Meaning, MethodName, Setting
from sota_tracker.registry.mentions import (
    find_benchmark_mentions,
    find_metric_mentions,
    locate_benchmarks,
)
from sota_tracker.registry.methods import Methods
from sota_tracker.registry.metrics import MetricIndex
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.resolver import LabelResolver, format_split_level
from sota_tracker.registry.schemas import SchemaIndex
from sota_tracker.registry.splits import Splits
from sota_tracker.registry.task_selection import select_schema
from sota_tracker.registry.wording import WordRules
lazy from sota_tracker.records import Direction, Measure
lazy from sota_tracker.records.settings import Correction
lazy from sota_tracker.records.workspace import Workspace

__all__ = [
    "Benchmark",
    "Metric",
    "Registry",
    "build_registry",
    "get_builtin_registry",
    "load_parse_registry",
    "load_registry",
]

_memoised = lru_cache(100_000)
_memoised_text = lru_cache(2_000)


class Registry:
    """Answers are memoised, so ask per column and per row without keeping them yourself."""

    def __init__(self, entries: Entries, corrections: Sequence[Correction] = ()) -> None:
        self.corrections = tuple(corrections)
        self._metrics = MetricIndex(entries.all_metrics())
        self._benchmarks = BenchmarkIndex(entries.all_benchmarks())
        self._splits = Splits()
        self._settings = settings = Settings(self._normalize_dataset)
        self._schemas = SchemaIndex(entries.all_tasks(), self._metrics)
        self._resolver = LabelResolver(
            self._metrics, self._benchmarks, self._schemas, self._splits, settings
        )
        interpreter = Interpreter(
            self._resolver, self._schemas, WordRules(self._metrics), self.corrections
        )
        self._interpret = _memoised(interpreter.interpret)
        self._direction_of = _memoised(interpreter.direction_of)
        self._method = _memoised(Methods().method)
        self._setting = _memoised(settings.setting)
        self._standard_split = _memoised(self._splits.standard)
        self._metrics_in = _memoised_text(find_metric_mentions)
        self._benchmarks_in = _memoised_text(find_benchmark_mentions)

    def metric(self, name: str) -> Metric | None:
        """The metric, or member of a family, that the whole name stands for."""
        return self._resolver.find_metric(name)

    def benchmark(self, name: str) -> Benchmark | None:
        """The benchmark that the whole name stands for, with any version, split or shots."""
        match = self._resolver.match_benchmark(name)
        return match.benchmark if match else None

    def list_aliases(self, name: str) -> tuple[str, ...]:
        """The other names of the benchmark called `name`; empty if it is not registered."""
        match = self._resolver.match_benchmark(name) or self._benchmarks.find_ambiguous(name)
        return match.benchmark.other_names if match else ()

    def find_metrics(self, text: str) -> list[str]:
        """Metrics that a caption, heading or sentence mentions, as printed and in order."""
        return list(self._metrics_in(text, self._metrics))

    def find_benchmarks(self, text: str) -> list[str]:
        """Benchmarks that a caption, heading or sentence mentions, as printed and in order."""
        return list(self._benchmarks_in(text, self._benchmarks))

    def locate_benchmarks(self, text: str) -> Iterator[tuple[int, int]]:
        """The spans of the capitalised benchmark names in a long text."""
        return locate_benchmarks(text, self._benchmarks)

    def get_dataset_name(self, name: str) -> str | None:
        """The registered name and version for `name`, unless it is pretraining data."""
        match = self._resolver.match_benchmark(name)
        return match.dataset if match and not match.benchmark.pretraining else None

    def fits_benchmark(self, dataset: str, split: str | None, metric: str) -> bool:
        """Whether the schema of `dataset` accounts for every token of `split` and `metric`."""
        labels = self._resolver.resolve(dataset, split, metric)
        if labels.benchmark is None or not labels.split.recognised or "setting" in labels.config:
            return False
        if labels.usual:  # with no metric named, only a subset's name is evidence
            return not labels.split.pieces.isdisjoint(map(normalize_key, labels.benchmark.subsets))
        return labels.fits_schema

    def get_split_level(self, measure: Measure, key: str, value: str) -> str | None:
        """The split or subset that a config entry names on the benchmark of `measure`."""
        labels = self._resolver.resolve(
            measure.dataset, measure.split, measure.metric, measure.task
        )
        if labels.schema is None:
            return None
        setting = self.setting(key, value)
        if setting.key in labels.schema.split_keys:
            level = format_split_level(setting.key, setting.value)
            split = self._splits.read((level,), labels.schema)
            return level if split.recognised and split.is_stated else None
        is_split = self.split(value) and "train" not in f"{key} {value}".casefold()
        return value if is_split and setting.kind == "unfamiliar" else None

    def select_task(
        self, dataset: str, metric: str, texts: Iterable[str], count_phrase: Callable[[str], int]
    ) -> str | None:
        """The task that `texts` indicate, if it is not the one that the labels alone give."""
        benchmark = self.benchmark(dataset)
        if benchmark is None or not benchmark.tasks:
            return None
        schemas = []
        for schema in self._schemas.list_schemas(benchmark):
            labels = self._resolver.resolve(dataset, None, metric, schema.task_name)
            if labels.schema is schema and (labels.fits_schema or not metric):
                schemas.append(schema)
        if len(schemas) < 2:
            return None
        selected = select_schema(schemas, texts, count_phrase if metric else None)
        return None if selected is schemas[0] else selected.task_name

    def _normalize_dataset(self, name: str) -> str:
        match = self._resolver.match_benchmark(name)
        return match.dataset if match and not match.rest else name

    def parse_setting(self, key: str, value: str) -> list[Setting]:
        """The canonical entries of one config entry. A footnote may hold several, or none."""
        return self._settings.parse_entry(key, value)

    def direction_of(self, name: str) -> Direction:
        """From the registry, or else from the words of the name."""
        return self._direction_of(name)

    def mark_negated(self, measure: Measure, values: Collection[float]) -> Measure:
        """An error printed with a minus sign is another metric, for which higher is better."""
        if not values or max(values) > 0 or min(values) == 0:
            return measure
        metric = self.metric(measure.metric)
        is_penalty = metric is not None and metric.direction == "lower" and metric.low == 0
        if not (is_penalty or re.search(load_word_lists("columns")["magnitude"], measure.metric)):
            return measure
        name = f"Negative {measure.metric}"
        return replace(measure, metric=name, direction="higher", direction_stated_by="authors")

    def split(self, name: str) -> str | None:
        """The usual name of a split such as "Test Set" or "validation"."""
        return self._standard_split(name)

    def language(self, name: str) -> str | None:
        """The label of a language, from its name in words."""
        return self._splits.language(name)

    def interpret(self, measure: Measure, source: str = "") -> Meaning:
        return self._interpret(measure, source if self.corrections else "")

    def method(self, name: str) -> MethodName:
        return self._method(name)

    def setting(self, key: str, value: str) -> Setting:
        return self._setting(key, value)

    def method_corrections(self, source: str, meaning: Meaning) -> list[Correction]:
        """Corrections of this column that act on rows: on all of them if no method is named."""
        selected = (self.corrections[index] for index in meaning.selected_by)
        return [
            correction
            for correction in selected
            if acts_on_rows(correction) and applies_to_source(correction, source)
        ]


@cache
def get_builtin_registry() -> Registry:
    return Registry(load_bundled_entries())


@lru_cache(maxsize=4)
def build_registry(overlay: RegistryOverlay) -> Registry:
    if not overlay:
        return get_builtin_registry()
    return Registry(apply_overlay(load_bundled_entries(), overlay))


def load_registry(workspace: Workspace) -> Registry:
    """The bundled registry, extended by the workspace's registry files and corrections."""
    overlay = read_overlay(workspace.registry)
    if corrections := workspace.settings().corrections:
        return Registry(apply_overlay(load_bundled_entries(), overlay), corrections)
    return build_registry(overlay)


def load_parse_registry(workspace: Workspace) -> Registry:
    """The registry without corrections; the bundled one if `workspace` has no sota.toml."""
    is_workspace = workspace.settings_file.is_file()
    return build_registry(read_overlay(workspace.registry) if is_workspace else ())
