"""Turns a source's column into a `Meaning`: its board, direction, range and corrections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from sota_tracker.records import Direction, Measure
from sota_tracker.registry import corrections, evidence
from sota_tracker.registry.corrections import Selector
from sota_tracker.registry.entries import Benchmark, Metric
from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.meaning import Evidence, Meaning
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.rates import is_rate
from sota_tracker.registry.resolver import UNNAMED_METRIC, LabelResolver, ResolvedLabels
from sota_tracker.registry.schemas import SchemaIndex
from sota_tracker.registry.wording import Cue, WordRules
lazy from sota_tracker.records.settings import Correction

_UNREGISTERED = Metric(name="")


class Interpreter:
    def __init__(
        self,
        resolver: LabelResolver,
        schemas: SchemaIndex,
        rules: WordRules,
        edits: Sequence[Correction],
    ) -> None:
        self._resolver = resolver
        self._schemas = schemas
        self._cue = lru_cache(50_000)(rules.cue)
        self._selectors = [Selector(edit, resolver) for edit in edits]
        lists = load_word_lists("columns")
        self._averages = set(map(normalize_key, lists["averages"]))
        self._durations = set(lists["durations"])

    def _find_direction(self, name: str) -> Direction:
        found = self._resolver.find_metric(name) or self._cue(name)
        return found.direction if found else "unknown"

    def direction_of(self, name: str) -> Direction:
        """Also for a name that is a benchmark's, such as "Bench" or "Bench score"."""
        column = self._resolver.resolve("", None, name)
        if column.metric:
            return column.metric.direction
        if column.benchmark and not column.metric_name:
            return self._get_benchmark_direction(column.benchmark)
        return self._find_direction(name)

    def interpret(self, measure: Measure, source: str) -> Meaning:
        measure = self._restore_qualifier(measure)
        effects: dict[int, list[str]] = {}
        readings, renamed = self._resolve_readings(measure, source, effects)
        column = readings[-1]
        selected = tuple(
            index
            for index, selector in enumerate(self._selectors)
            if selector.selects(measure, readings)
        )
        cue = None if column.metric else self._cue(column.metric_name)
        scale = _scale(column, cue)
        found, unit = list(self._collect_evidence(measure, column, cue)), measure.unit
        edits = {index: self._selectors[index].correction for index in selected}
        edits = {
            i: edit for i, edit in edits.items() if corrections.applies_to_source(edit, source)
        }
        # Of two corrections that disagree, the later one in sota.toml holds.
        for index, edit in [(i, edit) for i, edit in edits.items() if edit.direction][-1:]:
            if not _confirms(edit, found):
                reason = f"a correction in sota.toml sets {edit.direction} as better: {edit.reason}"
                found[:0] = evidence.build_evidence(edit.direction, "correction", reason)
                effects.setdefault(index, []).append(f"{edit.direction} is better")
        for index, edit in [(i, edit) for i, edit in edits.items() if edit.unit][-1:]:
            if edit.unit != unit:
                unit = edit.unit
                effects.setdefault(index, []).append(f"the unit is {unit}")
        return Meaning(
            task=column.task,
            area=self._get_area(column),
            dataset_aliases=column.benchmark.other_names if column.benchmark else (),
            split_basis=column.split.basis,
            split_order=self._get_split_order(column),
            is_primary_metric=bool(
                column.schema and (column.schema.primary_metric or "") == column.metric_name
            ),
            dataset=column.dataset,
            split=column.split.label,
            metric=column.metric_name or UNNAMED_METRIC,
            board_key=self._build_board_key(column, measure.parts),
            identified=bool(column.dataset and (column.certain or renamed.dataset_declared)),
            evidence=evidence.sort_by_strength(found),
            dataset_inferred=renamed.dataset_inferred and not renamed.dataset_declared,
            unit=unit,
            metric_guessed=renamed.metric_guessed and not _is_usual(column),
            low=scale.low,
            high=scale.high,
            points=scale.points,
            percentable=scale.percentable,
            proportion=scale.proportion,
            test_size=None if column.task_key else self._test_size(column),
            closed_test_set=_is_closed(column),
            config=column.config,
            corrections=tuple(
                corrections.describe_effects(effects[index], self._selectors[index].correction)
                for index in sorted(effects)
            ),
            applied_by=tuple(sorted(effects)),
            protocol_keys=column.schema.setting_keys if column.schema else (),
            method_keys=column.schema.method_keys if column.schema else (),
            selected_by=selected,
        )

    def _resolve_readings(
        self, measure: Measure, source: str, effects: dict[int, list[str]]
    ) -> tuple[list[ResolvedLabels], Measure]:
        """The column as printed and after each change of its labels, and the last labels."""
        readings = [self._read(measure)]
        renamed = measure
        for index, selector in enumerate(self._selectors):
            correction = selector.correction
            if not (correction.alias_of or correction.set) or correction.method:
                continue
            is_selected = corrections.applies_to_source(correction, source)
            if not (is_selected and selector.selects(measure, readings)):
                continue
            for key, value, effect in corrections.list_label_changes(correction):
                previous = readings[-1]
                changed = _change_label(renamed, previous, selector, key, value)
                column = self._read(changed)
                if _get_identity(column, changed) != _get_identity(previous, renamed):
                    effects.setdefault(index, []).append(effect)
                    readings.append(replace(column, config={**previous.config, **column.config}))
                    renamed = changed
        return readings, renamed

    def _restore_qualifier(self, measure: Measure) -> Measure:
        """A percentage has no unit of time: the "ms" of "mIoU (ms)" stands for multi-scale."""
        if (measure.unit or "").casefold() in self._durations:
            metric = self._resolver.find_metric(measure.metric)
            if metric and metric.scale in ("fraction", "proportion"):
                return replace(measure, metric=f"{measure.metric} ({measure.unit})", unit=None)
        return measure

    def _read(self, measure: Measure) -> ResolvedLabels:
        labels = measure.dataset, measure.split, measure.metric, measure.task
        has_parts = any(
            not measure.metric or self._resolver.match_benchmark(part) for part in measure.parts
        )
        column = self._resolver.resolve(*labels, has_parts=has_parts)
        if column.usual and column.metric and measure.direction_stated_by == "authors":
            opposed = {measure.direction, column.metric.direction} == {"higher", "lower"}
            if opposed:  # their arrow shows that this is not the usual metric
                return self._resolver.resolve(*labels, usual=False, has_parts=has_parts)
        return column

    def _get_area(self, column: ResolvedLabels) -> str | None:
        benchmark = column.benchmark
        task = self._schemas.find_task(column.task or (benchmark.task if benchmark else None))
        return (benchmark and benchmark.area) or (task.area if task else None)

    def _get_split_order(self, column: ResolvedLabels) -> int | None:
        """Without `primary_splits`, the primary split is the conventional one, or else test."""
        if (benchmark := column.benchmark) is None:
            return None
        is_unstated = benchmark.conventional_split or len(benchmark.splits) < 2
        default = (
            "" if is_unstated else "test" if "test" in benchmark.splits else benchmark.splits[0]
        )
        for order, name in enumerate(benchmark.primary_splits or [default], 1):
            if (
                self._resolver.resolve(column.dataset, name, "", benchmark.task).split.key
                == column.split.key
            ):
                return order
        return None

    def _collect_evidence(
        self, measure: Measure, column: ResolvedLabels, cue: Cue | None
    ) -> Iterator[Evidence]:
        yield from evidence.from_source(measure)
        yield from evidence.from_registry(column)
        if cue:
            yield from evidence.from_words(cue)
        elif measure.unit in self._durations and not column.metric:
            yield from evidence.from_words(Cue(measure.unit or "", "lower"))
        elif not column.metric and (rate := _find_rate_unit(measure)):
            yield from evidence.from_words(Cue(rate, "higher"))
        if column.metric is None or column.metric.direction == "unknown":
            yield from evidence.from_parts({self.direction_of(part) for part in measure.parts})
        if column.benchmark and not column.metric and self._is_unnamed(column):
            direction = self._get_benchmark_direction(column.benchmark)
            yield from evidence.from_habit(column.benchmark, direction)

    def _get_benchmark_direction(self, benchmark: Benchmark) -> Direction:
        return self._find_direction(benchmark.metric) if benchmark.metric else benchmark.direction

    def _is_unnamed(self, column: ResolvedLabels) -> bool:
        return normalize_key(column.metric_name) in self._averages or not column.metric_name

    def _build_board_key(self, column: ResolvedLabels, parts: Sequence[str]) -> str:
        name = column.metric_name or UNNAMED_METRIC
        metric = normalize_key(name) or name
        if parts and column.metric is None:  # averages of different things are different metrics
            metric += f"({','.join(sorted(set(map(normalize_key, parts))))})"
        return "|".join(
            [
                normalize_key(column.dataset) or column.dataset,
                column.split.key,
                metric,
                column.task_key,
            ]
        )

    def _test_size(self, column: ResolvedLabels) -> int | None:
        if column.benchmark is None:
            return None
        # A size is keyed by what follows the benchmark's name: a version, a split or both.
        for suffix, size in column.benchmark.sizes.items():
            sized = self._resolver.resolve(f"{column.benchmark.name} {suffix}", None, "")
            if (sized.dataset, sized.split.key) == (column.dataset, column.split.key):
                return size
        return None


def _get_identity(column: ResolvedLabels, measure: Measure) -> tuple[object, ...]:
    """All that a correction of the labels can change."""
    is_identified = column.certain or measure.dataset_declared
    return (
        *(column.dataset, column.split.label, column.split.basis, column.metric_name, column.task),
        *(
            is_identified,
            measure.metric_guessed,
            measure.dataset_inferred and not measure.dataset_declared,
        ),
    )


def _confirms(correction: Correction, others: Sequence[Evidence]) -> bool:
    """Whether firm and unanimous evidence gives the corrected direction already."""
    # Another source's arrow outranks a standard definition, and may be what is being corrected.
    firm = ("benchmark", "authors") if correction.source else ("benchmark", "authors", "metric")
    agrees = all(item.direction == correction.direction for item in others)
    return agrees and any(item.basis in firm for item in others)


def _change_label(
    measure: Measure, column: ResolvedLabels, selector: Selector, key: str, alias: str
) -> Measure:
    """An alias keeps the split, unless that is part of the name that it replaces."""
    split = column.split.label if column.split.is_stated and column.split.key else None
    if key == "task":
        return replace(measure, task=alias)
    if key == "split":
        metric = "" if column.usual else column.metric_name
        return replace(measure, dataset=column.dataset, split=alias or None, metric=metric)
    if selector.correction.metric:
        return replace(
            measure, dataset=column.dataset, split=split, metric=alias, metric_guessed=False
        )
    if selector.names_a_split:
        split = measure.split
    metric = "" if column.usual else column.metric_name
    return replace(measure, dataset=alias, split=split, metric=metric, dataset_declared=True)


def _scale(column: ResolvedLabels, cue: Cue | None) -> Metric:
    """The metric whose range holds. "Answer F1" may be a percentage, but its range is unknown."""
    if column.metric:
        return column.metric
    if cue is None or cue.metric is None:
        return _UNREGISTERED
    scale = "fraction" if cue.metric.proportion else cue.metric.scale
    unbounded = (float("-inf"), float("inf"))
    return replace(cue.metric, scale=scale, range=cue.metric.range if cue.plain else unbounded)


def _find_rate_unit(measure: Measure) -> str:
    """Its unit, or the end of a name such as "Decoded sents/s"."""
    last_word = measure.metric.replace(" / ", "/").rpartition(" ")[2].strip("#()")
    return next(filter(is_rate, (measure.unit or "", last_word)), "")


def _is_usual(column: ResolvedLabels) -> bool:
    return column.benchmark is not None and column.metric_name == column.benchmark.metric


def _is_closed(column: ResolvedLabels) -> bool:
    closed = column.benchmark.closed if column.benchmark else ()
    return any(name == "*" or normalize_key(name) in column.split.pieces for name in closed)
