"""Decides which of a user's corrections speak of a column, and words them for pages."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.resolver import UNNAMED_METRIC, LabelResolver, ResolvedLabels
lazy from sota_tracker.records import Measure
lazy from sota_tracker.records.settings import Correction

_key = lru_cache(10_000)(normalize_key)


class Selector:
    """Each name may be given as the source prints it or as we show it, before or after an alias."""

    def __init__(self, correction: Correction, resolver: LabelResolver) -> None:
        self.correction = correction
        self._resolver = resolver
        self._dataset = resolver.resolve(correction.dataset or "", None, "")
        self._datasets = {
            normalize_key(correction.dataset or ""),
            normalize_key(self._dataset.dataset),
        }

    @property
    def names_a_split(self) -> bool:
        """Whether its dataset goes on to name a split, as "Bench dev" does."""
        return self._dataset.split.is_stated and bool(self._dataset.split.key)

    def selects(self, measure: Measure, readings: Sequence[ResolvedLabels]) -> bool:
        return self._has_place(measure, readings) and self._has_metric(measure, readings)

    def _has_place(self, measure: Measure, readings: Sequence[ResolvedLabels]) -> bool:
        dataset, split = self.correction.dataset, self.correction.split
        if _is(dataset, measure.dataset) and _is(split, measure.split):
            return True
        for column in readings:
            if dataset is None or _key(column.dataset) in self._datasets:
                wanted = self._resolver.resolve(dataset or column.dataset, split, "").split
                if wanted.pieces <= column.split.pieces or not (split or wanted.is_stated):
                    return True
        return False

    def _has_metric(self, measure: Measure, readings: Sequence[ResolvedLabels]) -> bool:
        metric = self.correction.metric
        if metric is None or _is(metric, measure.metric) or _is(metric, measure.metric_text):
            return True
        for column in readings:
            wanted = self._resolver.resolve(column.dataset, None, metric, usual=False)
            if _is(wanted.metric_name or metric, column.metric_name or UNNAMED_METRIC) and (
                not wanted.split.is_stated or wanted.split.pieces <= column.split.pieces
            ):
                return True
        return False


def applies_to_source(correction: Correction, source: str) -> bool:
    return _is(correction.source, source)


def list_label_changes(correction: Correction) -> Iterator[tuple[str, str, str]]:
    """The key, the value and a description of each change to a column's labels."""
    if alias := correction.alias_of:
        yield "alias_of", alias, f"{correction.metric or correction.dataset} is read as {alias}"
    if correction.set and correction.set.task:
        yield "task", correction.set.task, f"the task is {correction.set.task}"
    if correction.set and correction.set.split is not None:
        yield "split", correction.set.split, f"the split is {correction.set.split or 'unstated'}"


def renames_method(correction: Correction) -> bool:
    return bool(correction.method and correction.alias_of not in (None, correction.method))


def acts_on_rows(correction: Correction) -> bool:
    return renames_method(correction) or correction.exclude or bool(describe_row_values(correction))


def describe_row_values(correction: Correction) -> str | None:
    """The sentence for the config and paper that `correction` sets, if it sets any."""
    if (values := correction.set) is None:
        return None
    effects = [f"{key} is {value}" for key, value in values.config.items()]
    if paper := values.paper_title or values.paper_url:
        effects.append(f"the paper is {paper}")
    subject = f"for {correction.method}, " if correction.method else ""
    return describe_effects([subject + effects[0], *effects[1:]], correction) if effects else None


def describe_direction_and_unit(correction: Correction) -> str | None:
    effects = [f"{correction.direction} is better"] if correction.direction else []
    effects += [f"the unit is {correction.unit}"] if correction.unit else []
    return describe_effects(effects, correction) if effects else None


def describe_effects(effects: Sequence[str], correction: Correction) -> str:
    return f"Corrected in sota.toml: {'; '.join(effects)}. Reason: {correction.reason}"


def _is(wanted: str | None, name: str | None) -> bool:
    return wanted is None or (name is not None and _key(name) == _key(wanted))
