"""Builds the measure of a score from the labels of its column and row, its topic and its pins."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from sota_tracker.records import Direction, Measure
from sota_tracker.records.definition import ColumnRule, Definition
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.classify.digits import is_below
from sota_tracker.tables.classify.subsets import Subsets
from sota_tracker.tables.direction.directions import find_direction_in_prose
from sota_tracker.tables.labels.label_classification import Sorted, sort_labels
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.labels.terms import is_per_second, normalize_unit_name, read_terms
from sota_tracker.tables.table import Column, Label, Table
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.values.text import to_plain_text, to_printed_text
from sota_tracker.tables.words import expand_abbreviations, get_word_list

_QUALIFIED = re.compile(r"([A-Z]{2,}) ?[(@.\d].*")  # as in "AR (L)" and "AR@100"


class Measures:
    """The measures of one table."""

    def __init__(self, table: Table, topic: TableContext, definition: Definition) -> None:
        self._registry = table.registry
        self._table, self._topic, self._definition = table, topic, definition
        self._scores = table.having("score", "value")
        leaves = [
            read_terms(level, self._registry) for column in self._scores for level in column.levels
        ]
        printed_metrics = (text for column in table.having("metric") for text in column.sample)
        self._spelt_out = expand_abbreviations(
            {*(terms.bare for terms in leaves), *printed_metrics}
        )
        self._datasets = list(dict.fromkeys(terms.dataset for terms in leaves if terms.dataset))
        self._metrics = list(dict.fromkeys(terms.metric for terms in leaves if terms.metric))
        self._has_arrows = any(t.direction != "unknown" and not t.average for t in leaves)
        habits = set(map(self._registry.direction_of, self._datasets)) - {"unknown"}
        self._is_mixed = self._has_arrows or len(habits) > 1
        # Subsets are averaged, and metrics hardly ever.
        is_averaged = len(self._scores) > 2 and any(terms.average for terms in leaves)
        is_unmarked = not self._metrics and all(terms.direction == "unknown" for terms in leaves)
        self._lists_subsets = is_averaged and is_unmarked and not table.grid.is_data_file
        self._subsets = Subsets(self._scores)
        self._has_metric_column = bool(table.having("metric"))
        varied = any(column.variety > 1 for column in table.having("dataset"))
        self._has_many_datasets = varied or len(self._scores) > 1
        self._category_labels = _find_category_labels(table)

    def header_of(self, column: Column) -> tuple[Label, ...]:
        if column.role == "value":
            return ()
        return tuple(label for label in column.header if label.text)

    def build(
        self, labels: Sequence[Label], column: Column, cell_unit: str | None
    ) -> tuple[Measure, Sorted]:
        rule = column.rule or _NO_RULE
        labels = [
            label
            for label in labels
            if not (label.role == "split" and label.text in self._category_labels)
        ]
        found = sort_labels(
            [self._expand_label(label) for label in labels if label.key or not rule.metric],
            self._table.grid.is_data_file,
            self._registry,
        )
        if rule.dataset or rule.split:  # the rule says what the header's unfamiliar words mean
            found.unplaced, found.average = [] if self._definition.metric else found.unplaced, ""
        self._place_the_rest(found, column)
        self._apply_pins(found, rule)
        if not found.metrics or (self._is_vague(found.metrics) and not rule.metric):
            self._take_metric_from_topic(found)
        if not (rule.metric or self._definition.metric):
            _name_rates(found, cell_unit in ("x", "×") and not is_below(column, 1), self._registry)
        parts = self._list_parts(found)
        is_from_context = not found.datasets
        self._take_dataset_from_topic(found, parts)
        if rule.split:
            found.splits = [rule.split]
        metric = found.metrics[-1] if found.metrics else ""
        split = " / ".join(dict.fromkeys([*found.datasets[1:], *found.splits])) or None
        dataset, task = found.datasets[0], rule.task or self._definition.task or found.task
        inferred = None
        if evidence := self._topic.evidence:
            if is_from_context and dataset == self._topic.dataset:
                inferred = evidence.infer_dataset(split, metric)
            task = task or evidence.infer_task(inferred or dataset, metric)
        pins = rule if rule.direction else self._definition
        is_users = pins.direction and (pins.by_user or not self._definition.from_catalog)
        measure = Measure(
            metric=metric,
            metric_text=" / ".join(
                to_printed_text(one.text) for one in labels if _is_heading(one, column)
            ),
            dataset=inferred or dataset,
            split=split,
            task=task,
            dataset_inferred=inferred is not None and inferred not in self._topic.mentioned,
            dataset_declared=found.dataset_declared,
            metric_guessed=found.metric_guessed,
            unit=_get_pinned_unit(rule, self._definition) or found.unit or cell_unit,
            direction=pins.direction or self._find_direction(found, metric),
            direction_stated_by="user" if is_users else "authors",
            parts=parts,
        )
        found.config = self._topic.config | found.config | self._definition.config | rule.config
        return measure, found

    def _expand_label(self, label: Label) -> Label:
        if label.role == "config" or not self._spelt_out:
            return label
        bare = read_terms(label.text, self._registry).bare
        stem = qualified[1] if (qualified := _QUALIFIED.fullmatch(bare)) else ""
        if (short := stem if stem in self._spelt_out else bare) not in self._spelt_out:
            return label
        return label._replace(
            text=to_plain_text(label.text).replace(short, self._spelt_out[short], 1)
        )

    def _place_the_rest(self, found: Sorted, column: Column) -> None:
        """Unfamiliar labels fill whichever of metric and dataset is open, else they are a split."""
        if found.unplaced and not found.metrics and self._is_metric(found, column):
            found.metrics.append(found.unplaced.pop())
        if (
            found.unplaced
            and not found.datasets
            and get_word_list("dataset_ending").is_in(found.unplaced[0])
        ):
            found.datasets.append(found.unplaced.pop(0))
        found.splits[:0] = [*found.unplaced, *found.metrics[:-1]]

    def _is_metric(self, found: Sorted, column: Column) -> bool:
        label = found.unplaced[-1]
        if (
            self._definition.metric
            or get_word_list("dataset_ending").is_in(label)
            or is_numeric(label)
        ):
            return False
        is_part = get_word_list("numbered_part").is_all_of(label) or get_word_list("subset").heads(
            label
        )
        if is_part and found.direction == "unknown":
            return False
        if self._lists_subsets and not read_terms(label, self._registry).average:
            return False
        if self._topic.dataset_is_named and label in self._topic.dataset:
            return False
        if self._topic.metrics and not self._topic.metric_guessed:
            return found.direction != "unknown" and len(self._topic.metrics) > 1
        is_plain = found.direction == "unknown" and not (found.unit or self._metrics)
        if len(self._topic.metrics) == 1 and is_plain and self._subsets.could_include(column):
            return False
        known = self._registry.benchmark(next(iter(found.datasets), self._topic.dataset))
        if not (known and known.metric) or found.direction != "unknown":
            return True
        if not _could_be_in(known.metric, found.unit, self._registry):
            return True
        is_listed = normalize_key(label) in map(normalize_key, known.subsets)
        return not (is_listed or self._subsets.could_include(column))

    def _apply_pins(self, found: Sorted, rule: ColumnRule) -> None:
        definition = self._definition
        if dataset := rule.dataset or definition.dataset:
            parts = (
                []
                if rule.dataset
                else [d for d in found.datasets if normalize_key(d) != normalize_key(dataset)]
            )
            found.datasets = [dataset, *(parts if self._has_many_datasets else ())]
            found.dataset_declared = True
        if rule.split:
            found.splits = [rule.split]
        elif definition.split and not any(map(self._registry.split, found.splits)):
            found.splits.append(definition.split)
        is_alone = len(self._scores) == 1 and not self._has_metric_column
        if rule.metric or (definition.metric and (is_alone or not found.metrics)):
            found.metrics = [rule.metric or definition.metric or ""]

    def _is_vague(self, metrics: list[str]) -> bool:
        """A header such as "Result" leaves it to the text around the table to name the metric."""
        is_said = self._topic.metrics and not (
            self._topic.metric_guessed or self._definition.metric
        )
        return (
            bool(is_said)
            and len(self._scores) == 1
            and get_word_list("value").heads(" ".join(metrics))
        )

    def _take_metric_from_topic(self, found: Sorted) -> None:
        """Only a metric that no arrow contradicts. Of several, the one that suits the benchmark."""
        registry, topic = self._registry, self._topic
        known = registry.benchmark(found.datasets[0]) if found.datasets else None
        usual = known.metric if known else None
        expected = found.direction
        is_certain = topic.metric_is_stated and len(topic.metrics) == 1 and not self._is_mixed
        if expected == "unknown" and usual and not is_certain:
            expected = registry.direction_of(usual)
        fitting = [m for m in topic.metrics if expected in ("unknown", registry.direction_of(m))]
        is_left_out = self._has_arrows and found.direction == "unknown"
        is_hearsay = usual and not topic.metric_is_stated
        if len(fitting) == 1 and not is_left_out and not (is_hearsay and len(self._datasets) > 3):
            found.metrics, found.metric_guessed = fitting, topic.metric_guessed
        elif found.average and self._metrics and not self._datasets:
            found.metrics, found.average = [found.average], ""

    def _list_parts(self, found: Sorted) -> tuple[str, ...]:
        is_average = found.average or any(
            read_terms(m, self._registry).average for m in found.metrics
        )
        if not is_average or found.datasets:
            return ()
        if self._datasets or self._averages_unrecognized_columns():
            return tuple(self._datasets)
        leaves = {read_terms(column.leaf, self._registry).metric for column in self._scores}
        return tuple(
            m for m in self._metrics if m in leaves or not read_terms(m, self._registry).is_loose
        )

    def _averages_unrecognized_columns(self) -> bool:
        """In "A, B, C, Avg., Error" the average is of the first three, whatever they measure."""
        headers = [
            [read_terms(level, self._registry) for level in column.levels]
            for column in self._scores
        ]
        before = takewhile(lambda header: not any(terms.average for terms in header), headers)
        named = [any(terms.metric for terms in header) for header in before]
        return len(named) > 1 and not any(named)

    def _take_dataset_from_topic(self, found: Sorted, parts: tuple[str, ...]) -> None:
        topic = self._topic
        is_whole = get_word_list("whole").is_all_of(found.average) and not (
            parts or found.categories
        )
        if found.average and not is_whole:
            found.splits += [*found.categories, found.average]
        if not found.datasets:
            is_suite = len(topic.mentioned) == 1 and normalize_key(topic.dataset) not in map(
                normalize_key, parts
            )
            spans_datasets = len(parts) > 1 and self._datasets and not is_suite
            spanned = ", ".join(sorted(parts)[:3]) + (", …" if len(parts) > 3 else "")
            found.datasets.append(f"Average of {spanned}" if spans_datasets else topic.dataset)
            found.config |= {"section": topic.section} if topic.section else {}
        is_standard = self._registry.split
        has_standard = any(map(is_standard, found.splits)) or self._definition.split
        found.splits += [name for name in topic.splits if not (has_standard and is_standard(name))]

    def _find_direction(self, found: Sorted, metric: str) -> Direction:
        if found.direction != "unknown":
            return found.direction
        # An average rank does not follow a "higher is better" said of the scores beside it.
        has_own_way = self._registry.direction_of(metric) != "unknown"
        is_unmentioned = has_own_way and metric.casefold() not in self._topic.prose.casefold()
        has_rival = self._metrics and set(self._topic.metrics) - {metric}
        is_other = self._has_many_datasets and (is_unmentioned or has_rival)
        is_alone = len(self._metrics) < 2 and not (self._has_metric_column or is_other)
        return find_direction_in_prose(self._topic.prose, metric, is_alone)


_NO_RULE = ColumnRule.model_construct()


def _find_category_labels(table: Table) -> set[str]:
    """The "split" labels that only sort the benchmarks after them into topics.

    A subset divides a dataset, whereas a topic holds whole datasets, each under one topic.
    """
    if table.grid.is_data_file:
        return set()
    registry = table.registry
    headers = zip(*(column.header for column in table.having("score")), strict=False)
    header_levels = [([label.text for label in level], level[0].role) for level in headers]
    row_levels = [
        ([cell.text for cell in column.cells], column.role)
        for column in table.having("split", "dataset")
        if not column.rule
    ]
    categories: set[str] = set()
    for levels in (header_levels, row_levels):
        for (outer, role), (inner, _) in pairwise(levels):
            topics, names = set(outer), set(inner)
            if (
                role != "split"
                or len(topics) < 2
                or len(set(zip(outer, inner, strict=True))) > len(names)
            ):
                continue
            benchmark_count = sum(bool(read_terms(name, registry).dataset) for name in names)
            if 2 * benchmark_count > len(names):
                categories |= {
                    text for text in topics if not read_terms(text, registry).is_recognised
                }
    return categories


def _could_be_in(usual_metric: str, unit: str | None, registry: Registry) -> bool:
    """A column in percent is no subset of a benchmark that is scored by its MAE."""
    metric = registry.metric(usual_metric)
    return unit != "percent" or metric is None or metric.direction != "lower" or metric.percentable


def _name_rates(found: Sorted, is_multiple: bool, registry: Registry) -> None:
    """A "Time (fps)" is a speed, of which more is better, and so is a real-time factor of "35x"."""
    if not found.metrics or registry.direction_of(name := found.metrics[-1]) != "lower":
        return
    if is_per_second(found.unit or "") and get_word_list("running_cost").is_in(name):
        found.metrics[-1] = "Throughput"
    elif is_multiple and registry.metric(name) is registry.metric("RTF"):
        found.metrics[-1] = "RTFx"


def _get_pinned_unit(rule: ColumnRule, definition: Definition) -> str | None:
    return normalize_unit_name(rule.unit or definition.unit or "") or None


def _is_heading(label: Label, column: Column) -> bool:
    """Of a long table's fields only the metric is its header; of other tables, every label."""
    if column.role == "value":
        return label.role == "metric"
    return label.role not in ("config", "unit", "direction") and bool(label.text)
