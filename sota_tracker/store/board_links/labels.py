"""Compares the labels of printed columns or boards."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sota_tracker.registry.names import normalize_key, split_words
from sota_tracker.registry.registry import Registry

_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_COMPARABLE_UNITS = {None, "percent", "fraction"}


class Series(NamedTuple):
    """A printed column, across the pages of its document; or a whole board."""

    series_id: str
    board_id: str
    task: str | None
    dataset: str
    split: str | None
    metric: str
    unit: str | None
    direction: str | None
    identified: bool
    is_split_stated: bool
    metric_guessed: bool
    is_corrected: bool
    source: str
    tables: list[int]  # hashes of the tables that print it


@dataclass(frozen=True, slots=True)
class Label:
    """What a series is known to be. An empty field is unknown, and conflicts with nothing."""

    benchmark: str
    task: str
    metric: str
    splits: frozenset[str]  # standard ones, such as val and test
    languages: frozenset[str]
    unit: str
    direction: str
    dataset_numbers: frozenset[str]  # versions and years
    split_numbers: frozenset[str]
    metric_numbers: frozenset[str]  # cutoffs and thresholds
    corrected_board: str

    def conflicts_with(self, other: Label) -> bool:
        pairs = ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        return any(left and right and left != right for left, right in pairs)


class LabelReader:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._read_split = cache(self._parse_split)

    def read_label(self, series: Series) -> Label:
        benchmark = self._registry.benchmark(series.dataset) if series.identified else None
        metric = None if series.metric_guessed else self._registry.metric(series.metric)
        split = series.split if series.split and series.is_split_stated else ""
        splits, languages = self._read_split(split)
        if benchmark and split in benchmark.primary_splits[:1]:  # a subset that is often left out
            splits = splits or frozenset([split])
        return Label(
            benchmark=normalize_key(series.dataset) if benchmark else "",
            task=normalize_key(series.task or "") if benchmark else "",
            metric=metric.name if metric else "",
            splits=splits,
            languages=languages,
            unit="" if series.unit in _COMPARABLE_UNITS else series.unit or "",
            direction=series.direction if series.direction in ("higher", "lower") else "",
            dataset_numbers=_find_numbers(series.dataset if series.identified else ""),
            split_numbers=_find_numbers(split),
            metric_numbers=_find_numbers(series.metric),
            corrected_board=series.board_id if series.is_corrected else "",
        )

    def _parse_split(self, split: str) -> tuple[frozenset[str], frozenset[str]]:
        parts = [split] if self._registry.split(split) else split_words(split)
        splits = frozenset(filter(None, map(self._registry.split, parts)))
        return splits, frozenset(filter(None, map(self._registry.language, parts)))


def get_vagueness(series: Series, label: Label) -> tuple[bool, ...]:
    """Sorts first the series whose labels say the most."""
    return (
        not series.is_corrected,
        not label.benchmark,
        not series.identified,
        not label.splits,
        not label.metric,
        not series.is_split_stated,
    )


def format_labels(series: Series) -> str:
    return ", ".join(filter(None, (series.dataset, series.split, series.metric)))


def _find_numbers(text: str) -> frozenset[str]:
    return frozenset(_NUMBER.findall(text))
