"""Divides the tokens of split and metric labels among a schema's splits, metrics and settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from sota_tracker.registry.benchmarks import BenchmarkIndex
from sota_tracker.registry.config import TRAINING_DATA, Settings, merge_config
from sota_tracker.registry.entries import Metric
from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.names import LONGEST_LABEL, locate_words, normalize_key, split_words
from sota_tracker.registry.schemas import BenchmarkSchema
from sota_tracker.registry.splits import Splits

_MAX_METRIC_WORDS = 12
_BRACKETED = re.compile(r" ?\([^()]+\)")
_FUSED_SPLIT = re.compile(r"(?<=[A-Z])(?=(?:val|test|dev)(?![a-z]))")  # a superscript: "APval"


@dataclass(slots=True)
class Assignment:
    splits: tuple[str, ...] = ()
    metric_text: str = ""  # empty when the labels name no metric
    metric: Metric | None = None
    config: dict[str, str] = field(default_factory=dict)
    has_unknown_setting: bool = False


class TokenAssigner:
    def __init__(self, benchmarks: BenchmarkIndex, splits: Splits, settings: Settings) -> None:
        self._benchmarks, self._splits, self._settings = benchmarks, splits, settings
        lists = load_word_lists("columns")
        self._generic = {"", *map(normalize_key, lists["generic"])}
        self._averages = set(map(normalize_key, lists["averages"]))

    def assign(
        self, levels: Sequence[str], metric_text: str, schema: BenchmarkSchema, has_parts: bool
    ) -> Assignment:
        """Unknown words stay in the split or metric, where they keep the board separate."""
        result = Assignment(metric_text=metric_text)
        if any(len(text) > LONGEST_LABEL for text in (*levels, metric_text)):
            result.splits = tuple(levels)
            return result
        is_total = schema.average_is_total and not has_parts
        ignored = self._generic | self._averages if is_total else self._generic
        remaining = [self._remove_settings(level, schema, result) for level in levels]
        result.splits = tuple(level for level in remaining if normalize_key(level) not in ignored)
        self._assign_metric(result, schema, ignored)
        self._join_metric_with_level(result, schema)
        if schema.benchmark.subsets_complete:
            self._move_unknown_to_config(result, schema)
        return result

    def _remove_settings(self, text: str, schema: BenchmarkSchema, result: Assignment) -> str:
        if self._splits.read((text,), schema).recognised:
            return text
        text, config = self._settings.extract(text, schema.setting_keys)
        merge_config(result.config, config)
        corpus = self._benchmarks.leading(text.lstrip("+ "))
        if corpus and corpus.benchmark.pretraining and not schema.benchmark.pretraining:
            merge_config(result.config, {TRAINING_DATA: corpus.dataset})
            return corpus.rest
        return text

    def _assign_metric(
        self, result: Assignment, schema: BenchmarkSchema, ignored: set[str]
    ) -> None:
        text = result.metric_text
        is_subset = text in schema.benchmark.subsets
        metric = None if is_subset else schema.find_metric(text)
        if not schema.lists_metric(metric):
            stripped = self._remove_settings(text, schema, result)
            if stripped != text:
                text, metric = stripped, schema.find_metric(stripped)
        if metric is None and normalize_key(text) in ignored:
            text = ""
        elif metric is None and self._is_split(text, schema):
            result.splits, text = (*result.splits, text), ""
        elif metric is None:
            metric = self._find_metric_among_splits(text, schema, result, ignored)
        result.metric_text, result.metric = text, metric

    def _is_split(self, text: str, schema: BenchmarkSchema) -> bool:
        return self._splits.read((text,), schema).recognised or bool(self._splits.language(text))

    def _find_metric_among_splits(
        self, text: str, schema: BenchmarkSchema, result: Assignment, ignored: set[str]
    ) -> Metric | None:
        """Handles "Test WER", "Acc. (dev)" and "AP val 50": a metric around or beside a split."""
        text = _FUSED_SPLIT.sub(" ", text)
        tokens = locate_words(text)
        if len(tokens) > _MAX_METRIC_WORDS:
            return None
        keys = [token.key for token in tokens]
        fallback = None
        spans = sorted(combinations(range(len(keys) + 1), 2), key=lambda span: span[0] - span[1])
        for start, end in spans:
            inner = text[tokens[start].start : tokens[end - 1].end]
            outer = [text[: tokens[start].start], text[tokens[end - 1].end :]]
            outer = [part for part in outer if normalize_key(part) not in ignored]
            if metric := schema.find_metric(inner):
                if self._splits.read(tuple(outer), schema).recognised:
                    result.splits += tuple(part.strip(" ()_-/,") for part in outer)
                    return metric
                if fallback is None and schema.lists_metric(metric):
                    fallback = metric, outer
            elif (
                len(outer) == 2
                and self._is_split(inner, schema)
                and (metric := schema.find_metric(" ".join(outer)))
            ):
                result.splits += (inner,)
                return metric
        # A word in brackets after a listed metric qualifies it as a header level would.
        is_qualified = fallback and all(_BRACKETED.fullmatch(part) for part in fallback[1])
        if fallback and (is_qualified or schema.benchmark.subsets_complete):
            result.splits += tuple(part.strip(" ()_-/,") for part in fallback[1])
            return fallback[0]
        return None

    def _join_metric_with_level(self, result: Assignment, schema: BenchmarkSchema) -> None:
        """A metric may span two header levels ("Box" over "AP"), or be repeated in one."""
        for level in result.splits:
            if self._splits.read((level,), schema).recognised:
                continue
            level_keys, metric_keys = split_words(level), split_words(result.metric_text)
            orders = ([*level_keys, *metric_keys], [*metric_keys, *level_keys])
            metric = next(
                filter(schema.lists_metric, map(schema.find_metric_by_words, orders)), None
            )
            if metric is None and result.metric and schema.find_metric(level) == result.metric:
                metric = result.metric
            if metric:
                result.splits = tuple(other for other in result.splits if other != level)
                result.metric_text, result.metric = metric.name, metric
                return

    def _move_unknown_to_config(self, result: Assignment, schema: BenchmarkSchema) -> None:
        """Where the registry lists every subset, other words say how the system was run."""
        partitions = [self._splits.partition(level, schema) for level in result.splits]
        if not self._splits.read(tuple(known for known, _ in partitions), schema).is_stated:
            return  # with no split beside them, the words may name another dataset
        levels = []
        for level, (known, unknown) in zip(result.splits, partitions, strict=True):
            is_other_data = self._benchmarks.leading(unknown) or any(
                word in self._averages for word in split_words(unknown)
            )
            if unknown and known.startswith("train"):  # "train_small.yaml" names no test data
                known, unknown = "", level
            if unknown and not is_other_data:
                merge_config(result.config, {"setting": unknown})
                result.has_unknown_setting = True
            levels.append(level if is_other_data or not unknown else known)
        result.splits = tuple(filter(None, levels))
