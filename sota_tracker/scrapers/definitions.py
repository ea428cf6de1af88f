"""Lays one definition over another: the user's over the catalog's, a file's over its source's."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

from sota_tracker.records import Claim, Document
from sota_tracker.records.definition import Definition, Filter
from sota_tracker.records.sources import DEFAULT_MEGABYTES, Source
from sota_tracker.scrapers.format_detection import read_prefix

LABELS = {"task", "dataset", "split", "metric", "unit", "direction"}
_NARROWING_PINS = {"dataset", "split", "metric", "filter", "include", "table", "columns", "files"}
_BY_CONTENT = "containing:"

type Pins = dict[str, Any]


def merge_over_entry[Model: Definition](
    entry: Definition, own: Definition, model: type[Model]
) -> Model:
    """The user's pins, completed by a catalog entry's."""
    own_pins = _dump_pins(own)
    entry_pins = _drop_labels(_dump_pins(entry), own_pins.keys() & LABELS)
    if "expect" in entry_pins and _narrows_source(own_pins, entry_pins):
        entry_pins["expect"] = entry_pins["expect"] | {"boards": [], "min_results": 0}
    pins = _merge_pins(entry_pins, _mark_as_user_pins(own_pins))
    if "location" in own_pins and "more_locations" not in own_pins:
        pins.pop("more_locations", None)  # a copy kept elsewhere stands for the whole source
    pins["from_catalog"] = True
    return model.model_validate({key: pins[key] for key in pins if key in model.model_fields})


def _narrows_source(own_pins: Pins, entry_pins: Pins) -> bool:
    """Whether the user's pins select or rename part of what the entry's expectations describe."""
    location = own_pins.get("location")
    is_partial_copy = location and (
        not location.lower().startswith(("http://", "https://"))
        or ("more_locations" in entry_pins and "more_locations" not in own_pins)
    )
    return bool(is_partial_copy or own_pins.keys() & _NARROWING_PINS)


def is_included(path: str, definition: Definition) -> bool:
    """Whether `path`, a file of an archive or repository, ends with an `include` pattern."""
    patterns = definition.include
    return not patterns or any(fnmatchcase(f"/{path}", f"*/{pattern}") for pattern in patterns)


def get_file_definition(document: Document) -> Definition:
    """The document's definition with every matching `files` section applied, in order.

    A section's key is a file name pattern, or "containing:" and text from the file's first lines.
    In its labels, `{1}` stands for the text that the pattern's first `*` matched.
    """
    definition = document.definition
    if not definition.files:
        return definition
    pins = _dump_pins(definition)
    path = str(document.path).removesuffix(".gz")
    start = read_prefix(document)
    for key, section in pins.pop("files").items():
        expression = "([^/]*)".join(map(re.escape, key.split("*")))
        if key.startswith(_BY_CONTENT):
            pins = _merge_pins(pins, section if key.removeprefix(_BY_CONTENT) in start else {})
        elif match := re.search(f"(?:^|/){expression}$", path, re.IGNORECASE):
            pins = _merge_pins(pins, _substitute(section, match[1]) if match.groups() else section)
    return type(definition).model_validate(pins)


def list_table_definitions(definition: Definition) -> list[Definition]:
    """Return `definition` once for each entry of its `tables`, pinned to that table."""
    pins = _dump_pins(definition)
    sections = pins.pop("tables")
    if definition.table is not None:  # the user's choice of one table
        sections = {definition.table: sections.get(str(definition.table), {})}
    return [
        type(definition).model_validate(_merge_pins(pins, section) | {"table": key})
        for key, section in sections.items()
    ]


def get_size_limit(definition: Definition) -> int:
    """The largest document, in MiB, that is fetched or held parsed in memory."""
    return (isinstance(definition, Source) and definition.max_megabytes) or DEFAULT_MEGABYTES


def build_claim_filter(result_filter: Filter) -> Callable[[Claim], bool] | None:
    """The test that a claim must pass to be kept, or None when the filter keeps everything."""
    if not (result_filter.task or result_filter.dataset or result_filter.model):
        return None
    task, dataset, model = (
        re.compile("|".join(map(re.escape, texts)), re.IGNORECASE).search
        for texts in (result_filter.task, result_filter.dataset, result_filter.model)
    )
    return lambda claim: bool(
        task(claim.measure.task or "")
        and dataset(claim.measure.dataset)
        and model(claim.entrant.method)
    )


def _dump_pins(definition: Definition) -> Pins:
    return definition.model_dump(exclude_unset=True, exclude_none=True)


def _merge_pins(below: Pins, above: Pins) -> Pins:
    merged = dict(below)
    for key, value in above.items():
        both_tables = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = _merge_pins(below[key], value) if both_tables else value
    return merged


def _substitute(pins: Any, text: str) -> Any:
    if isinstance(pins, dict):
        return {key: _substitute(value, text) for key, value in pins.items()}
    return pins.replace("{1}", text) if isinstance(pins, str) else pins


def _mark_as_user_pins(pins: Pins) -> Pins:
    """The user's pins, which must not pass for the catalog's: their direction outranks all."""
    marked = pins | ({"by_user": True} if "direction" in pins else {})
    if "columns" in pins:
        marked["columns"] = {
            header: ({"role": rule} if isinstance(rule, str) else rule) | {"by_user": True}
            for header, rule in pins["columns"].items()
        }
    for group in pins.keys() & {"files", "tables"}:
        marked[group] = {key: _mark_as_user_pins(section) for key, section in pins[group].items()}
    return marked


def _drop_labels(pins: Pins, labels: set[str]) -> Pins:
    """Drops labels from every column and file too, where they would outrank the user's."""
    kept = {key: value for key, value in pins.items() if key not in labels}
    for group in kept.keys() & {"columns", "files", "tables"}:
        kept[group] = {
            name: _drop_labels(rule, labels) if isinstance(rule, dict) else rule
            for name, rule in kept[group].items()
        }
    return kept
