"""Validates a registry file. The bundled files are checked by the tests, not at each start."""

from typing import Self

from pydantic import model_validator

from sota_tracker.records.definition import StrictModel
from sota_tracker.registry.entries import Benchmark, Metric, Task
from sota_tracker.registry.names import normalize_key


class RegistryFile(StrictModel):
    metrics: dict[str, Metric] = {}
    benchmarks: dict[str, Benchmark] = {}
    tasks: dict[str, Task] = {}

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        metrics = list(self.metrics.values())
        for task in self.tasks.values():
            metrics += task.metrics.values()
        for benchmark in self.benchmarks.values():
            metrics += benchmark.metrics.values()
            if any(size < 1 for size in benchmark.sizes.values()):
                raise ValueError(f"the sizes of {benchmark.name} must be 1 or more")
        for metric in metrics:
            if metric.range and not metric.range[0] < metric.range[1]:
                raise ValueError(f"the range of {metric.name} must be [lowest, highest]")
            if metric.points is not None and metric.points <= 1:
                raise ValueError(f"the points of {metric.name} must be more than 1")
            if any(("{k}" in each) != ("{k}" in metric.name) for each in metric.aliases):
                raise ValueError(f"{{k}} must be in all of the names of {metric.name}, or in none")
        for entry in [*metrics, *self.benchmarks.values(), *self.tasks.values()]:
            if not all(map(normalize_key, [entry.name, *entry.aliases, *entry.exact])):
                raise ValueError(f"each name of {entry.name!r} needs a letter or a digit")
        return self
