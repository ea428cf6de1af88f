"""The label resolver: assigns each token of a column's labels to one field.

Tables and feeds both deliver a dataset, a split, a metric and a task in the source's words. On a
registered benchmark each token ends as dataset, split, metric, config or filler, by its schema.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from sota_tracker.registry.benchmarks import BenchmarkIndex, Match
from sota_tracker.registry.config import TRAINING_DATA, Settings
from sota_tracker.registry.entries import Benchmark, Metric
from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.metrics import MetricIndex
from sota_tracker.registry.names import LONGEST_LABEL, normalize_key
from sota_tracker.registry.schemas import BenchmarkSchema, SchemaIndex
from sota_tracker.registry.splits import Split, Splits, split_levels, trim_label
from sota_tracker.registry.tokens import Assignment, TokenAssigner

UNNAMED_METRIC = "Score"
_REPOSITORY = re.compile(r"([\w.-]+)/([\w.+-]+)")
_AND_ANOTHER = re.compile(r"\W*and\b|\s*& ")  # the scores are those of neither alone
_TRANSFER = re.compile(r"(.+?) ?(?:→|⇒|⟶|-+>|[ -]to[ -]) ?(.+)")
_NAME_SUFFIX = re.compile(
    r"[A-Z\d][A-Za-z\d.×]{0,11}|v\d[\d.]*"
)  # as in "Bench-10K": part of a name
_FIRST_WORD = re.compile(r"([^\s_/]+)[\s_/]+(.+)")
_LAST_WORD = re.compile(r"(.*[^\s_/(])[\s_/(]+([^\s_/()]+(?: set)?)\)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class ResolvedLabels:
    schema: BenchmarkSchema | None
    dataset: str
    split: Split
    metric_name: str  # empty when the source names none and the benchmark has no usual one
    metric: Metric | None
    task: str | None = None
    task_key: str = ""  # set when the task separates this board from others
    certain: bool = False  # the dataset's name is a benchmark's, and does not just begin with one
    defined_by_benchmark: bool = False
    usual: bool = False  # the source named no metric, so this is the benchmark's usual one
    config: Mapping[str, str] = field(default_factory=dict)

    @property
    def benchmark(self) -> Benchmark | None:
        return self.schema.benchmark if self.schema else None

    @property
    def fits_schema(self) -> bool:
        """Whether the metric is one that the benchmark is reported with."""
        return self.schema is not None and self.schema.lists_metric(self.metric)


@dataclass(slots=True)
class _Labels:
    """A column's labels while the benchmark is being found."""

    match: Match | None
    dataset: str
    splits: list[str]
    metric: str
    config: dict[str, str]


def format_split_level(key: str, value: str) -> str:
    return f"{value}-shot" if key == "shots" else value


class LabelResolver:
    def __init__(
        self,
        metrics: MetricIndex,
        benchmarks: BenchmarkIndex,
        schemas: SchemaIndex,
        splits: Splits,
        settings: Settings,
    ) -> None:
        self._benchmarks = benchmarks
        self._schemas = schemas
        self._splits = splits
        self._settings = settings
        self._assigner = TokenAssigner(benchmarks, splits, settings)
        self._generic = {"", *map(normalize_key, load_word_lists("columns")["generic"])}
        self.resolve = lru_cache(50_000)(self._resolve)
        self.find_metric = lru_cache(50_000)(metrics.find)
        self.match_benchmark = lru_cache(50_000)(self._match_benchmark)
        self._get_dataset = lru_cache(50_000)(self._parse_dataset)

    def _resolve(
        self,
        dataset: str,
        split: str | None,
        metric: str,
        task: str | None = None,
        *,
        usual: bool = True,
        has_parts: bool = False,
    ) -> ResolvedLabels:
        """`usual` allows the benchmark's usual metric; `has_parts` marks an average of columns."""
        match, dataset, rest, config = self._get_dataset(dataset.strip())
        split, split_config = self._settings.within(split or "")
        metric, metric_config = self._settings.within(metric.strip())
        config = config | split_config | metric_config
        labels = _Labels(match, dataset, split_levels([rest, split]), metric, config)
        if len(metric) <= LONGEST_LABEL:
            self._move_benchmark_from_metric(labels)
        if labels.match:
            self._complete_name(labels, labels.match)
            resolved = self._apply_schema(labels, labels.match, task, usual, has_parts)
            is_certain = not labels.match.benchmark.series and (
                rest not in labels.splits
                or bool(_NAME_SUFFIX.fullmatch(rest))
                or self._is_recognized(rest, resolved.schema)
            )
            return replace(resolved, certain=is_certain)
        if match := self._benchmarks.find_ambiguous(dataset):
            resolved = self._apply_schema(labels, match, task, usual, has_parts)
            if resolved.fits_schema and not resolved.usual:
                return replace(resolved, certain=not match.benchmark.series)
        return self._resolve_unregistered(labels, task)

    def _apply_schema(
        self, labels: _Labels, match: Match, task: str | None, usual: bool, has_parts: bool
    ) -> ResolvedLabels:
        schema, assigned = self._select_schema(labels, match.benchmark, task, has_parts)
        benchmark, name, metric = schema.benchmark, assigned.metric_text, assigned.metric
        takes_usual = bool(usual and benchmark.metric and not name)
        if takes_usual:
            name = benchmark.metric or ""
            metric = schema.find_metric(name)
        config = labels.config | assigned.config
        moved = [
            format_split_level(key, config.pop(key)) for key in schema.split_keys if key in config
        ]
        is_main_task = schema is self._schemas.list_schemas(match.benchmark)[0]
        is_task_known = (
            not (benchmark.many_tasks or benchmark.tasks) or task or schema.lists_metric(metric)
        )
        return ResolvedLabels(
            schema=schema,
            dataset=match.dataset,
            split=self._splits.read((*assigned.splits, *moved), schema),
            metric_name=metric.name if metric else name,
            metric=metric,
            task=(schema.task_name or self._schemas.get_task_name(task)) if is_task_known else None,
            task_key="" if is_main_task else normalize_key(schema.task_name or ""),
            defined_by_benchmark=bool(metric and metric.name in benchmark.metrics),
            usual=takes_usual,
            config=config,
        )

    def _select_schema(
        self, labels: _Labels, benchmark: Benchmark, task: str | None, has_parts: bool
    ) -> tuple[BenchmarkSchema, Assignment]:
        """The first task that accounts for every token, else for the metric, else the first."""
        schemas = self._schemas.list_schemas(benchmark, task)
        if len(schemas) > 1:  # a header level such as "Segmentation" names the task
            levels = set(map(normalize_key, labels.splits))
            schemas.sort(key=lambda each: levels.isdisjoint(map(normalize_key, each.task_phrases)))
        candidates: list[tuple[bool, BenchmarkSchema, Assignment]] = []
        for schema in schemas:
            assigned = self._assigner.assign(labels.splits, labels.metric, schema, has_parts)
            is_listed = schema.lists_metric(assigned.metric)
            is_complete = is_listed and self._splits.read(assigned.splits, schema).recognised
            if is_complete or not assigned.metric_text:
                return schema, assigned
            candidates.append((is_listed, schema, assigned))
        return max(candidates, key=lambda candidate: candidate[0])[1:]

    def _resolve_unregistered(self, labels: _Labels, task: str | None) -> ResolvedLabels:
        name, splits = labels.metric, labels.splits
        if len(name) <= LONGEST_LABEL and not self.find_metric(name):
            first, last = _FIRST_WORD.fullmatch(name), _LAST_WORD.fullmatch(name)
            for split, rest in filter(
                None, [first and first.group(1, 2), last and last.group(2, 1)]
            ):
                if self._splits.standard(split) and self.find_metric(rest):
                    name, splits = rest, [*splits, split]  # "Test perplexity", "Accuracy (dev)"
                    break
        metric = self.find_metric(name)
        task = self._schemas.get_task_name(task)
        return ResolvedLabels(
            schema=None,
            dataset=labels.dataset,
            split=self._splits.read(tuple(splits), None),
            metric_name=metric.name if metric else name,
            metric=metric,
            task=task,
            task_key=normalize_key(task or ""),
            config=labels.config,
        )

    def _match_benchmark(self, name: str) -> Match | None:
        """The benchmark, if all else in `name` is a version, split or setting of it."""
        match = self._benchmarks.leading(self._settings.within(name[:LONGEST_LABEL])[0])
        if match is None or not match.rest:
            return match
        schemas = self._schemas.list_schemas(match.benchmark)
        is_split = any(self._splits.read((match.rest,), each).recognised for each in schemas)
        return match if is_split else None

    def _is_recognized(self, text: str, schema: BenchmarkSchema | None) -> bool:
        if schema is None:
            return False
        assigned = self._assigner.assign([text], "", schema, has_parts=False)
        is_known = self._splits.read(assigned.splits, schema).recognised
        return is_known and not assigned.has_unknown_setting

    def _parse_dataset(self, name: str) -> tuple[Match | None, str, str, dict[str, str]]:
        """The benchmark, the dataset's name, the text after it, and the settings in `name`."""
        if len(name) > LONGEST_LABEL:
            return None, name, "", {}
        if combined := self._parse_transfer(name) or self._parse_combination(name):
            return combined
        match = self._match_repository(name) or self._benchmarks.leading(name)
        if match and not _AND_ANOTHER.match(match.rest):
            # In few-shot vision, "5-way 1-shot" names a benchmark of its own.
            keep = match.benchmark.many_tasks
            rest, config = (match.rest, {}) if keep else self._settings.within(match.rest)
            return match, match.dataset, self._remove_gloss(rest, match), config
        if (ending := _LAST_WORD.fullmatch(name)) and self._splits.standard(ending[2]):
            return None, ending[1], ending[2], {}
        return None, name, "", {}

    def _parse_transfer(self, name: str) -> tuple[Match, str, str, dict[str, str]] | None:
        """In "A → B" the training data is A. Each such pair is a benchmark of its own."""
        if (pair := _TRANSFER.fullmatch(name)) is None:
            return None
        source, target = self.match_benchmark(pair[1]), self.match_benchmark(pair[2])
        if source is None or target is None or source.rest:
            return None
        match = replace(target, version=f"{target.version} (from {source.dataset})".strip())
        return match, match.dataset, match.rest, {}

    def _parse_combination(self, name: str) -> tuple[Match, str, str, dict[str, str]] | None:
        """In "Corpus+Bench", where Corpus is pretraining data, the benchmark is Bench."""
        parts = [self.match_benchmark(part.strip()) for part in name.split("+") if "+" in name]
        matches = [match for match in parts if match]
        tested = [match for match in matches if not match.benchmark.pretraining]
        if len(parts) < 2 or len(matches) < len(parts) or len(tested) != 1:
            return None
        corpora = ", ".join(match.dataset for match in matches if match.benchmark.pretraining)
        return tested[0], tested[0].dataset, tested[0].rest, {TRAINING_DATA: corpora}

    def _match_repository(self, name: str) -> Match | None:
        """The benchmark of an id such as "owner/bench", unless the owner is another benchmark."""
        found = _REPOSITORY.fullmatch(name)
        if not found or self.match_benchmark(name):
            return None
        is_pair = self.match_benchmark(found[1]) and not normalize_key(found[2]).startswith(
            normalize_key(found[1])
        )
        return None if is_pair else self.match_benchmark(found[2])

    def _remove_gloss(self, rest: str, match: Match) -> str:
        """The "(PTB)" of "Penn Treebank (PTB)" says nothing more."""
        again = self._benchmarks.leading(rest) if rest.startswith("(") else None
        return again.rest.lstrip(") ") if again and again.dataset == match.dataset else rest

    def _move_benchmark_from_metric(self, labels: _Labels) -> None:
        """Handles a header such as "Bench dev" or "Bench - EM" that arrived as the metric."""
        name = labels.metric
        if normalize_key(name) in self._generic:
            return
        if labels.match:
            schema = self._schemas.list_schemas(labels.match.benchmark)[0]
            if schema.find_metric(name) or self._splits.read((name,), schema).recognised:
                return
        elif self.find_metric(name):
            return
        if match := self.match_benchmark(name):
            self._take_benchmark(labels, match)
        elif (match := self._benchmarks.leading(name)) and self._is_followed_by_metric(match):
            self._take_benchmark(labels, replace(match, rest=""))
            labels.metric = trim_label(match.rest)

    def _is_followed_by_metric(self, match: Match) -> bool:
        rest = trim_label(match.rest)
        return normalize_key(rest) in self._generic or any(
            self._assigner.assign([], rest, schema, has_parts=False).metric
            for schema in self._schemas.list_schemas(match.benchmark)
        )

    def _take_benchmark(self, labels: _Labels, match: Match) -> None:
        if labels.match is None or labels.match.benchmark is match.benchmark:
            if labels.match is None or match.version:
                labels.match, labels.dataset = match, match.dataset
            labels.splits[:0] = split_levels([match.rest])
            labels.metric = ""
        else:  # a part of a suite, run the suite's way
            labels.splits.append(f"{match.dataset} {match.rest}".strip())
            labels.metric = "" if labels.match.benchmark.metric else match.benchmark.metric or ""

    def _complete_name(self, labels: _Labels, match: Match) -> None:
        """A header level may continue the name: "Bench" over "V2" is Bench-V2, if registered."""
        if match.version:
            return
        schema = self._schemas.list_schemas(match.benchmark)[0]
        for index, level in enumerate(labels.splits):
            if self._splits.read((level,), schema).recognised:
                continue
            suffix = self._splits.remove_leading_filler(level, schema)
            longer = self._benchmarks.leading(f"{match.benchmark.name} {suffix}")
            if longer and longer.dataset != match.dataset and not longer.benchmark.pretraining:
                labels.match, labels.dataset = longer, longer.dataset
                labels.splits[index : index + 1] = split_levels([longer.rest])
                return
