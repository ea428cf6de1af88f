"""The schema of a benchmark for one task: the metrics, splits and settings that labels may name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property

from sota_tracker.registry.entries import Benchmark, Metric, Task
from sota_tracker.registry.metrics import MetricIndex
from sota_tracker.registry.names import join_keys, normalize_key, split_words


class BenchmarkSchema:
    """`benchmark` has the overrides for `task` applied. Hashed by identity, to key caches."""

    def __init__(self, benchmark: Benchmark, task: Task | None, metrics: MetricIndex) -> None:
        self.benchmark, self.task, self._standard_metrics = benchmark, task, metrics

    @property
    def task_name(self) -> str | None:
        return self.benchmark.task

    @cached_property
    def primary_metric(self) -> str | None:
        listed = [*self.benchmark.metric_names, *(self.task.metric_names if self.task else ())]
        return self.benchmark.primary_metric or self.benchmark.metric or next(iter(listed), None)

    @cached_property
    def setting_keys(self) -> tuple[str, ...]:
        return (*self.benchmark.settings, *(self.task.settings if self.task else ()))

    @property
    def split_keys(self) -> Sequence[str]:
        return self.task.split_settings if self.task else ()

    @property
    def method_keys(self) -> tuple[str, ...]:
        return tuple(self.task.method_settings) if self.task else ()

    @cached_property
    def task_phrases(self) -> tuple[str, ...]:
        return (*self.task.spellings, *self.task.keywords) if self.task else ()

    @property
    def average_is_total(self) -> bool:
        return self.benchmark.average_is_total

    def find_metric(self, name: str) -> Metric | None:
        """The metric as this benchmark or its task names it, else as the field does."""
        standard = self._standard_metrics.find(name)
        return self._localize(normalize_key(name), self._defined.find(name), standard)

    def find_metric_by_words(self, keys: Sequence[str]) -> Metric | None:
        standard = self._standard_metrics.by_words(keys)
        return self._localize(join_keys(keys), self._defined.by_words(keys), standard)

    def lists_metric(self, metric: Metric | None) -> bool:
        """Whether results on this benchmark and task are reported with `metric`."""
        return metric is not None and (
            metric.name in self._listed_names or _get_family_name(metric) in self._listed_names
        )

    def _localize(self, key: str, defined: Metric | None, standard: Metric | None) -> Metric | None:
        name = self._names_by_key.get(key)
        if name is None and defined:
            return defined
        if name is None and standard:
            name = self._names_by_key.get(normalize_key(standard.name), standard.name)
        if name is None:
            return None
        unchanged = standard if standard and standard.name == name else None
        found = self._defined.find(name) or unchanged or self._standard_metrics.find(name)
        # An unregistered usual metric stays a plain name, whose words give its direction.
        return found or (None if name == self.benchmark.metric else Metric(name=name))

    @cached_property
    def _defined(self) -> MetricIndex:
        inherited = self.task.metrics.values() if self.task else ()
        return MetricIndex([*inherited, *self.benchmark.metrics.values()])

    @cached_property
    def _names_by_key(self) -> dict[str, str]:
        """The benchmark's aliases override its task's."""
        benchmark = self.benchmark
        usual = {benchmark.metric: benchmark.metric_aliases} if benchmark.metric else {}
        tables = (self.task.metric_names if self.task else {}, benchmark.metric_names, usual)
        return {
            normalize_key(spelling): name
            for table in tables
            for name, aliases in table.items()
            if "{k}" not in name
            for spelling in (name, *aliases)
        }

    @cached_property
    def _listed_names(self) -> frozenset[str]:
        benchmark, task = self.benchmark, self.task
        inherited = (*task.metric_names, *task.metrics) if task else ()
        own = (benchmark.metric, benchmark.primary_metric, *benchmark.metric_names)
        return frozenset(filter(None, (*inherited, *own, *benchmark.metrics)))


class SchemaIndex:
    def __init__(self, tasks: Iterable[Task], metrics: MetricIndex) -> None:
        self._metrics = metrics
        self._tasks = {normalize_key(name): task for task in tasks for name in task.spellings}
        self._get_schema = cache(self._build_schema)

    def find_task(self, name: str | None) -> Task | None:
        return self._tasks.get(normalize_key(name)) if name else None

    def get_task_name(self, name: str | None) -> str | None:
        task = self.find_task(name)
        return task.name if task else name

    def list_schemas(self, benchmark: Benchmark, task: str | None = None) -> list[BenchmarkSchema]:
        """The schemas that a column may follow, the most likely first.

        A stated `task` that the benchmark does not list has a schema of its own.
        """
        names = [self.get_task_name(name) for name in (benchmark.task, *benchmark.tasks)]
        known = self.find_task(task)
        if task and (benchmark.many_tasks or benchmark.tasks) and not (known and known.generic):
            task = self.get_task_name(task)
            is_listed = normalize_key(task or "") in (normalize_key(name or "") for name in names)
            names.sort(key=lambda name: normalize_key(name or "") != normalize_key(task or ""))
            names = names if is_listed else [task]
        return [self._get_schema(benchmark, name) for name in names]

    def _build_schema(self, benchmark: Benchmark, task_name: str | None) -> BenchmarkSchema:
        task = self.find_task(task_name)
        variant = replace(benchmark, task=task_name)
        for name, overrides in benchmark.tasks.items():
            if self.get_task_name(name) == task_name:
                defaults = task.defaults if task else None
                variant = replace(
                    variant,
                    metric=defaults.metric if defaults else None,
                    average_is_total=bool(defaults and defaults.average_is_total),
                    primary_metric=None,
                    metric_aliases=(),
                    metric_names={},
                    subsets_complete=False,
                    sizes={},
                )
                variant = replace(variant, **overrides.get_stated())
        return BenchmarkSchema(variant, task, self._metrics)


def _get_family_name(metric: Metric) -> str:
    """ "Recall@{k}" for Recall@5."""
    numbers = [word for word in split_words(metric.name) if word[0].isdigit()]
    return "{k}".join(metric.name.rsplit(numbers[-1], 1)) if numbers else metric.name
