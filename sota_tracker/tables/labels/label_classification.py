"""Sorts the labels of one score, from its row and column, by what they name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sota_tracker.records import Direction
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.direction.directions import parse_direction_cell
from sota_tracker.tables.labels.terms import (
    Terms,
    add_settings,
    classify_term,
    looks_like_name,
    normalize_unit_name,
    read_terms,
)
from sota_tracker.tables.table import Label
from sota_tracker.tables.values.cells import is_missing, is_numeric
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list


@dataclass(slots=True)
class Sorted:
    """The labels of one score, by what they turned out to be."""

    datasets: list[str] = field(default_factory=list)
    splits: list[str] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    task: str | None = None
    average: str = ""
    unit: str | None = None
    direction: Direction = "unknown"
    config: dict[str, str] = field(default_factory=dict)
    marks: tuple[str, ...] = ()
    dataset_declared: bool = False
    metric_guessed: bool = False


def sort_labels(labels: Sequence[Label], is_data_file: bool, registry: Registry) -> Sorted:
    found = Sorted()
    for index, label in enumerate(labels):
        if is_missing(label.text) and label.role != "config":
            continue
        if label.role == "config":
            found.config |= (
                {label.key or "setting": to_printed_text(label.text)} if label.text else {}
            )
        elif label.role == "unit":
            found.unit = normalize_unit_name(label.text)
        elif label.role == "direction":
            found.direction = parse_direction_cell(label.text, label.key)
        elif is_data_file and label.key and label.role != "category":
            _take_field(label, found, registry)
        else:
            _take_label(label, labels[index + 1 :], found, registry)
    return found


def _take_field(label: Label, found: Sorted, registry: Registry) -> None:
    """A data file's fields mean what their headers say."""
    text = to_printed_text(label.text)
    if label.role == "metric":
        terms = read_terms(label.text, registry)
        found.metrics.append(terms.bare)
        _take_ornaments(terms, found)
    elif label.role == "dataset":
        found.datasets.append(text)
        found.dataset_declared = True
    elif label.role == "task":
        found.task = text
    else:
        found.splits.append(text)


def _take_ornaments(terms: Terms, found: Sorted) -> None:
    found.unit = terms.unit or found.unit
    found.direction = found.direction if terms.direction == "unknown" else terms.direction
    found.marks += terms.marks


def _take_label(label: Label, below: Sequence[Label], found: Sorted, registry: Registry) -> None:
    terms = read_terms(label.text, registry)
    _take_ornaments(terms, found)
    lower = [read_terms(other.text, registry) for other in below]
    if below and not label.key and _is_filler(label, terms):
        has_metric = terms.metric and not get_word_list("filler").heads(terms.metric)
        terms = replace(terms, other="", metric=terms.metric if has_metric else "")
    elif _is_category(label, terms, below, lower, registry):
        found.categories.append(terms.bare)
        return
    elif label.role == "dataset" and _may_be_name(terms, below):
        terms = replace(terms, other=terms.metric, metric="")
    elif label.role == "split" and terms.dataset and not (label.key and _is_spelt_as_name(terms)):
        terms = replace(terms, other=terms.dataset, dataset="")
    elif label.role == "split" and _is_outranked(terms, found) and not label.key:
        terms = replace(terms, other=terms.bare, metric="")
    elif terms.is_loose and _is_qualifier(terms, label, found, registry):
        terms, label = replace(terms, other=terms.bare, metric=""), label._replace(role="split")
    elif _is_arrowed_heading(label, terms, below, lower):
        terms = replace(terms, other="", metric=terms.other)
    found.datasets += filter(None, [terms.dataset])
    found.metrics += filter(None, [terms.metric])
    found.splits += terms.splits
    found.average = terms.average or found.average
    add_settings(found.config, terms.config)
    if terms.other:
        _take_unfamiliar(terms, label, below, found, registry)


def _is_outranked(terms: Terms, found: Sorted) -> bool:
    """Whether a split's seeming metric gives way to the one above it or in the caption."""
    is_initials = len(terms.bare) <= 2 and terms.bare.isalpha() and terms.direction == "unknown"
    return bool(terms.metric) and bool(found.metrics or is_initials or not is_plainly_metric(terms))


def _is_filler(label: Label, terms: Terms) -> bool:
    """Beside other datasets, "Internal Dataset" is one too."""
    is_named = label.role == "dataset" and re.fullmatch(r"(?i)\w+ data ?set", label.text)
    return get_word_list("filler").heads(label.text) and not (terms.dataset or is_named)


def _is_spelt_as_name(terms: Terms) -> bool:
    """Among classes of objects, "glue" is not the benchmark."""
    return looks_like_name(terms.dataset) or not terms.dataset.isalpha()


def _is_qualifier(terms: Terms, label: Label, found: Sorted, registry: Registry) -> bool:
    """Under a registered metric, a row called "Toxic" or "Axis deviation" is a class."""
    is_plain = label.key and terms.direction == "unknown" and not terms.unit
    return bool(is_plain) and any(
        classify_term(metric, registry) == "metric" for metric in found.metrics
    )


def _is_arrowed_heading(
    label: Label, terms: Terms, below: Sequence[Label], lower: list[Terms]
) -> bool:
    """An arrow over plain headers marks the metric, and leaves them to say where it was taken."""
    if label.key or label.role or not lower or terms.direction == "unknown":
        return False
    is_name = looks_like_name(terms.other) and not any(
        t.dataset or t.splits or other.role == "dataset"
        for t, other in zip(lower, below, strict=True)
    )
    is_unfamiliar = terms.other and not (terms.metric or terms.dataset or is_name)
    return bool(is_unfamiliar) and not any(t.metric or t.direction != "unknown" for t in lower)


def _is_category(
    label: Label, terms: Terms, below: Sequence[Label], lower: list[Terms], registry: Registry
) -> bool:
    """Whether it only sorts what stands under it, as "Reasoning" does benchmarks."""
    if label.role == "category" and any(other.role == "dataset" for other in below):
        return not terms.config
    if terms.dataset or terms.config or any(map(registry.split, terms.splits)):
        return False
    if _is_arrowed_heading(label, terms, below, lower):
        return False
    is_name = looks_like_name(terms.metric) and not (is_plainly_metric(terms) or label.role)
    heads_metric = is_name and any(other.role == "metric" for other in below)
    if terms.is_loose and (heads_metric or any(map(is_plainly_metric, lower))):
        return True
    heads_dataset = any(t.dataset or o.role == "dataset" for t, o in zip(lower, below, strict=True))
    if label.role == "dataset" and terms.other and any(t.dataset for t in lower):
        return True
    if label.role == "category":
        return bool(terms.other or terms.is_loose or (terms.splits and heads_dataset))
    return (
        heads_dataset
        and not label.key
        and (not terms.metric or terms.is_loose)
        and not (terms.average or get_word_list("model_family").is_in(terms.bare))
    )


def is_plainly_metric(terms: Terms) -> bool:
    """A word such as "failure" may as well be part of a dataset's name."""
    is_sure = terms.direction != "unknown" or terms.unit or not terms.is_loose
    return bool(terms.metric and is_sure and not terms.dataset)


def _may_be_name(terms: Terms, below: Sequence[Label]) -> bool:
    is_short = len(terms.metric) <= 2 and terms.metric.isalpha()
    if terms.dataset or not terms.metric:
        return False
    if not below and get_word_list("running_cost").is_all_of(terms.metric):
        return False
    return (terms.is_loose or is_short) and terms.direction == "unknown" and not terms.unit


def _take_unfamiliar(
    terms: Terms, label: Label, below: Sequence[Label], found: Sorted, registry: Registry
) -> None:
    text = terms.other
    lower = [read_terms(other.text, registry) for other in below]
    if label.role == "task" and any(other.role == "dataset" for other in below):
        found.task = text
    elif label.role == "split" or terms.dataset:
        found.splits.append(text)
    elif get_word_list("value").heads(text) and not below and not label.key and not found.metrics:
        found.metrics.append(text)
    elif (label.role in ("dataset", "task") and not is_numeric(text)) or (
        terms.metric and looks_like_name(text) and not get_word_list("model_family").is_in(text)
    ):
        (found.splits if found.datasets else found.datasets).append(text)
    elif get_word_list("model_family").is_in(text) and label.role != "metric":
        found.config["model"] = text
    elif is_numeric(text) or re.match(r"@|\d+ ?[a-z]+$", text):
        _take_number(text, found, registry)
    elif label.role == "metric" and not found.metrics and not any(t.metric for t in lower):
        found.metrics.append(text)
    else:
        found.unplaced.append(text)


def _take_number(text: str, found: Sorted, registry: Registry) -> None:
    """A number completes the metric above it ("Recall" over "5"), or is a value of a setting."""
    for joint in ("@", " ") if found.metrics else ():
        if registry.metric(name := f"{found.metrics[-1]}{joint}{text.lstrip('@')}"):
            found.metrics[-1] = name
            return
    add_settings(found.config, {found.unplaced.pop() if found.unplaced else "setting": text})
