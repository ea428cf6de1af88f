"""What the registry and the user's corrections make of a source's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from sota_tracker.records import Direction

# Strongest first.
type Basis = Literal[
    "correction", "benchmark", "authors", "metric", "rank_column", "aggregator", "name", "table"
]
BASES: tuple[Basis, ...] = get_args(Basis.__value__)
type SplitBasis = Literal["stated", "conventional", "linked"]


@dataclass(frozen=True, slots=True)
class Evidence:
    direction: Literal["higher", "lower"]
    basis: Basis
    reason: str  # a clause for pages, with its citation: "the benchmark's authors define ..."


@dataclass(frozen=True, slots=True, kw_only=True)
class Meaning:
    """One source column, interpreted. Columns with the same `board_key` hold comparable scores."""

    task: str | None
    dataset: str
    split: str | None
    metric: str
    board_key: str  # dataset, split and metric, and the task where it tells boards apart
    identified: bool  # by the registry, an alias or a declared name, so that sources may share it
    evidence: tuple[Evidence, ...]  # strongest first
    area: str | None = None
    dataset_aliases: tuple[str, ...] = ()
    protocol_keys: tuple[str, ...] = ()  # config keys that matter on this benchmark
    method_keys: tuple[str, ...] = ()  # and those that only describe the method here
    dataset_inferred: bool = False
    split_basis: SplitBasis | None = None
    split_order: int | None = None  # among the splits that papers tabulate; 1 is the primary one
    is_primary_metric: bool = False
    unit: str | None = None
    metric_guessed: bool = False
    low: float | None = None  # natural range, on the 0-1 scale where `percentable`
    high: float | None = None
    points: float | None = None  # the full score of a metric that is also printed as percent
    percentable: bool = False  # printed both as a fraction and multiplied by 100
    proportion: bool = False  # a share of test items, so that the test size gives a standard error
    test_size: int | None = None
    closed_test_set: bool = False
    config: Mapping[str, str] = field(default_factory=dict)  # from labels like "MMLU (5-shot)"
    corrections: tuple[str, ...] = ()  # a sentence, with the reason, for each that applied
    applied_by: tuple[int, ...] = ()  # positions of the corrections that change this column
    selected_by: tuple[int, ...] = ()  # positions of the corrections whose names match this column

    @property
    def direction(self) -> Direction:
        return self.evidence[0].direction if self.evidence else "unknown"


@dataclass(frozen=True, slots=True)
class MethodName:
    key: str  # equal for spellings of one method
    role: Literal["method", "reference", "local"]  # local: means something only in its own paper


@dataclass(frozen=True, slots=True)
class Setting:
    """One config entry in its canonical spelling."""

    key: str
    value: str
    kind: Literal["protocol", "method", "descriptive", "unfamiliar", "place"]
