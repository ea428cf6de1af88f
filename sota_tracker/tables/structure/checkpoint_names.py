"""Splits a "Model" column whose cells name each checkpoint after its benchmark."""

import re
from dataclasses import replace

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.labels.phrases import find_datasets
from sota_tracker.tables.labels.terms import classify_term, looks_like_name, read_terms
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list

_NAME_AND_VARIANT = re.compile(r"([^()]{1,60}?)(?: ?(\([^()]{1,60}\)))?")


def split_checkpoint_names(table: Table, own_method: str | None) -> Table:
    """Turn "KITTI (Swin-L)" into the dataset "KITTI" and the method "`own_method` (Swin-L)"."""
    if (
        not own_method
        or not table.columns
        or not get_word_list("method").heads(table.columns[0].leaf)
    ):
        return table
    names, *others = table.columns
    parts = []
    for cell in names.cells:
        if not (part := _split_name(to_printed_text(cell.text), table.registry)):
            return table
        parts.append(part)
    if not parts or _names_test_data(table):
        return table
    methods = [Cell(f"{own_method} {variant}".strip()) for _, variant in parts]
    datasets = [Cell(dataset) for dataset, _ in parts]
    columns = [names.headed("Model", methods), names.headed("Dataset", datasets), *others]
    return replace(table, columns=columns)


def _split_name(text: str, registry: Registry) -> tuple[str, str] | None:
    """Return the dataset, and the bracketed variant of the model if there is one."""
    match = _NAME_AND_VARIANT.fullmatch(text)
    if not match or (match[2] and not _is_model_variant(match[2][1:-1], registry)):
        return None
    dataset, _, suffix = match[1].partition("_")
    if classify_term(match[1], registry) == "dataset":
        return match[1], match[2] or ""
    if classify_term(dataset, registry) == "dataset" and not get_word_list("model_family").is_in(
        suffix
    ):
        return f"{dataset} ({suffix})", match[2] or ""
    return None


def _is_model_variant(text: str, registry: Registry) -> bool:
    is_unregistered_name = looks_like_name(text) and classify_term(text, registry) == "other"
    return is_unregistered_name or get_word_list("model_family").is_in(text)


def _names_test_data(table: Table) -> bool:
    """If other labels name the test data, the checkpoints are named after their training data."""
    registry, grid = table.registry, table.grid
    others = table.columns[1:]
    return (
        any(get_word_list("dataset").heads(column.leaf) for column in others)
        or any(read_terms(level, registry).dataset for column in others for level in column.levels)
        or any(
            find_datasets(to_printed_text(text), registry)
            for text in (table.caption, *grid.headings[-1:], *grid.intro[:1])
        )
    )
