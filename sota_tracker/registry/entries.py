"""The entries of registry files. Plain dataclasses, so that loading needs no pydantic."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from sota_tracker.records import Direction

type Scale = Literal["proportion", "fraction", "signed", "ratio", "positive", "any"]

_RANGES: dict[Scale, tuple[float, float]] = {
    "proportion": (0, 1),
    "fraction": (0, 1),
    "signed": (-1, 1),
    "ratio": (0, math.inf),
    "positive": (0, math.inf),
    "any": (-math.inf, math.inf),
}


@dataclass(slots=True, kw_only=True, eq=False)
class Named:
    name: str
    aliases: Sequence[str] = ()  # matched whatever their case and punctuation
    exact: Sequence[str] = ()  # matched only as written; the name too, if it is listed here
    source: str | None = None  # the citation for the entry's facts

    @property
    def spellings(self) -> Sequence[str]:
        return self.aliases if self.name in self.exact else [self.name, *self.aliases]


@dataclass(slots=True, kw_only=True)
class Metric(Named):
    """A metric, or with "{k}" in its name a family such as Pass@{k}."""

    direction: Direction = "unknown"
    scale: Scale = "any"
    range: tuple[float, float] | None = None  # instead of the range of `scale`
    points: float | None = None  # the full score, if it is printed both as points and as percent

    @property
    def low(self) -> float | None:
        low = (self.range or _RANGES[self.scale])[0]
        return low if math.isfinite(low) else None

    @property
    def high(self) -> float | None:
        high = (self.range or _RANGES[self.scale])[1]
        return high if math.isfinite(high) else None

    @property
    def percentable(self) -> bool:
        return self.scale not in ("positive", "any")

    @property
    def proportion(self) -> bool:
        return self.scale == "proportion"


@dataclass(slots=True, kw_only=True)
class Overrides:
    """Keys of a benchmark that a task sets by default, or that differ for one of its tasks."""

    metric: str | None = None
    primary_metric: str | None = None
    metric_names: Mapping[str, Sequence[str]] | None = None
    direction: Direction | None = None
    many_tasks: bool | None = None
    multilingual: bool | None = None
    average_is_total: bool | None = None
    splits: Sequence[str] | None = None
    subsets: Sequence[str] | None = None
    split_aliases: Mapping[str, str] | None = None
    conventional_split: str | None = None
    primary_splits: Sequence[str] | None = None

    def get_stated(self) -> dict[str, Any]:
        values = {key.name: getattr(self, key.name) for key in fields(self)}
        return {key: value for key, value in values.items() if value is not None}


@dataclass(slots=True, kw_only=True, eq=False)
class Task(Named):
    area: str | None = None
    generic: bool = False  # a model's interface, such as text generation, which separates no boards
    keywords: Sequence[str] = ()  # phrases by which a document indicates the task
    metric_names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # metric: its aliases
    metrics: Mapping[str, Metric] = field(default_factory=dict)  # defined for this task only
    settings: Sequence[str] = ()  # config keys that matter here
    method_settings: Sequence[str] = ()  # config keys that here only describe the method
    split_settings: Sequence[str] = ()  # config keys that here name a subset
    defaults: Overrides | None = None  # for the benchmarks listed under the task


@dataclass(slots=True, kw_only=True, eq=False)  # hashed by identity, to key caches
class Benchmark(Named):
    ambiguous: Sequence[str] = ()  # ordinary words, matched only beside one of its metrics
    area: str | None = None  # instead of its task's
    task: str | None = None
    uses_task_defaults: bool = False  # true for an entry written under its task
    tasks: Mapping[str, Overrides] = field(default_factory=dict)  # its other known tasks
    pretraining: bool = False  # mostly training data, so a mention does not name the test set
    many_tasks: bool = False  # also used for other tasks, each of which has its own boards
    series: bool = False  # the name covers several test sets, so alone it identifies none
    metric: str | None = None  # what a column headed only by the benchmark holds
    direction: Direction = "unknown"  # of its scores, when no one metric is usual
    metric_aliases: Sequence[str] = ()  # on this benchmark, other names for that metric
    primary_metric: str | None = None  # if it is not `metric`
    metric_names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # metric: its aliases
    metrics: Mapping[str, Metric] = field(default_factory=dict)  # that its authors define
    average_is_total: bool = False  # its score is the mean over its classes or subjects
    settings: Sequence[str] = ()  # config keys that matter here, beside its task's
    versions: Sequence[str] = ()
    default_version: str | None = None  # the version that the bare name means
    splits: Sequence[str] = ()  # those on which results are reported
    conventional_split: str | None = None  # assumed when a source states none
    primary_splits: Sequence[str] = ()  # those that papers tabulate, the primary one first
    subsets: Sequence[str] = ()
    subsets_complete: bool = False  # there are no others, so an unknown word is a setting
    split_aliases: Mapping[str, str] = field(default_factory=dict)  # "" names the whole benchmark
    multilingual: bool = False  # two-letter splits are language codes
    sizes: Mapping[str, int] = field(default_factory=dict)  # split or subset: test items
    closed: Sequence[str] = ()  # splits whose answers are not public; "*" is every split

    @property
    def spellings(self) -> Sequence[str]:
        is_restricted = self.name in self.exact or self.name in self.ambiguous
        return self.aliases if is_restricted else [self.name, *self.aliases]

    @property
    def other_names(self) -> tuple[str, ...]:
        names = dict.fromkeys([*self.aliases, *self.exact, *self.ambiguous])
        return tuple(name for name in names if name != self.name)
