"""The features of a column by itself, which all the classifiers share."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.classify.digits import estimate_value, split_digits
from sota_tracker.tables.classify.document_entities import DocumentEntities
from sota_tracker.tables.classify.features import (
    add_prefix,
    encode_count,
    encode_shares,
    encode_tokens,
    sample_evenly,
    select_flags,
)
from sota_tracker.tables.classify.text_features import tag_cell, tag_header, tokenize_header
from sota_tracker.tables.table import Column, ColumnProfile, Table
from sota_tracker.tables.words import expand_abbreviations

SAMPLE_SIZE = 6  # cells that are tagged in each column
INSPECTED_ROW_COUNT = 40

_MAGNITUDE_BOUNDS = (0, 0.01, 0.2, 1.001, 10, 30, 100.001, 1000, 10000)
_AMOUNT = re.compile(r"~?(?:[\d.]+ ?[kKMB]|[1-9]\d{0,2}(?:,\d{3})+|\d{4,})")
_NON_SCORE_TAGS = frozenset(
    {
        "has_quantity", "has_setting_number", "has_date", "has_cost", "has_stddev", "has_stderr",
        "is_rank", "is_row_number", "is_parameters", "is_n", "is_gain", "is_config", "count",
    }
)  # fmt: skip
_LABEL_TAGS = ("is_method", "is_dataset", "is_task", "is_metric", "is_split", "is_weak_method")


def profile_columns(table: Table, entities: DocumentEntities) -> Table:
    """Return `table` with a profile on each column."""
    abbreviations = expand_abbreviations({column.leaf for column in table.columns})
    columns = [
        column.annotate(
            profile=_build_profile(column, table.registry, entities, column.leaf in abbreviations)
        )
        for column in table.columns
    ]
    return replace(table, columns=columns)


def describe_labels(
    texts: Sequence[str], registry: Registry, entities: DocumentEntities
) -> list[str]:
    """Return the features of a series of labels: a text column's cells, or a header row."""
    distinct = list(dict.fromkeys(texts))
    sample = sample_evenly(distinct, SAMPLE_SIZE)
    tags = [[*tag_cell(text, registry), *entities.tag_label(text)] for text in sample]
    last_tags = tag_cell(distinct[-1], registry) if len(distinct) > 2 else ()
    return [
        *encode_shares(tags),
        encode_count("distinct", len(distinct)),
        *select_flags(
            includes_own_method=any(map(entities.is_own_method, distinct)),
            abbreviated_metrics=expand_abbreviations(set(distinct)),
            ends_in_average="average" in last_tags and "total" not in last_tags,
            ends_in_total="total" in last_tags,
        ),
    ]


def _build_profile(
    column: Column, registry: Registry, entities: DocumentEntities, is_abbreviation: bool
) -> ColumnProfile:
    header_tags = tag_header(column.leaf, registry) | frozenset(
        select_flags(abbreviated_metric=is_abbreviation)
    )
    upper_tags = {tag for text in column.levels[:-1] for tag in tag_header(text, registry)}
    cell_tags = _describe_layout(column)
    largest, decimal_count = 0.0, 0
    if column.is_numeric:
        values = [value for value in map(estimate_value, column.sample) if value is not None]
        decimal_counts = {len(split_digits(text)[1]) for text in column.sample}
        largest, decimal_count = max(map(abs, values), default=0), max(decimal_counts)
        cell_tags += _describe_numbers(column, values)
        cell_tags += select_flags(uneven_decimals=len(decimal_counts) > 1)
        cell_tags.append(encode_count("largest", largest, _MAGNITUDE_BOUNDS))
        cell_tags.append(encode_count("decimals", decimal_count))
    elif column.sample:
        cell_tags += describe_labels(column.sample, registry, entities)
        cell_tags += encode_tokens(" ".join(sample_evenly(column.sample, 3)))
    return ColumnProfile(
        kind=_get_kind(column, header_tags),
        header_tags=header_tags,
        cell_tags=frozenset(cell_tags),
        features=frozenset(
            [
                *add_prefix("header", [*header_tags, *tokenize_header(column.leaf)]),
                *add_prefix("upper_header", upper_tags),
                *add_prefix("numbers" if column.is_numeric else "cells", cell_tags),
            ]
        ),
        largest_value=largest,
        decimal_count=decimal_count,
    )


def _get_kind(column: Column, header_tags: frozenset[str]) -> str:
    """Return a coarse summary of `column`, which describes it in the features of the others."""
    if not column.sample:
        return "empty"
    if not column.is_numeric:
        return next((tag[3:] for tag in _LABEL_TAGS if tag in header_tags), "text")
    if "names_score" in header_tags or "abbreviated_metric" in header_tags:
        return "named_score"
    return "number" if header_tags.isdisjoint(_NON_SCORE_TAGS) else "named_quantity"


def _describe_layout(column: Column) -> list[str]:
    cells, sample = column.cells[:INSPECTED_ROW_COUNT], column.sample
    distinct_count = len(set(sample))
    link_count = sum([cell.has_link for cell in cells])
    return select_flags(
        no_text=not column.variety,
        only_missing=not sample,
        single=len(sample) == 1,
        constant=distinct_count == 1 < len(sample),
        unique=distinct_count == len(sample) > 1,
        repeating=1 < distinct_count <= len(sample) / 2,
        has_blanks=not all(cell.text for cell in cells),
        sparse=2 * len(sample) <= min(len(cells), 12),
        spans_rows=any(above is below for above, below in pairwise(cells)),
        bold=any(cell.is_bold for cell in cells),
        links=2 * link_count > len(cells),
    )


def _describe_numbers(column: Column, values: list[float]) -> list[str]:
    steps = {later - earlier for earlier, later in pairwise(values)}
    first_texts = [cell.text for cell in column.cells[:3]]
    return [
        *encode_shares([_tag_number(text) for text in sample_evenly(column.sample, SAMPLE_SIZE)]),
        *select_flags(
            serial=first_texts in (["0", "1", "2"], ["1", "2", "3"], ["1", "2"], ["0", "1"]),
            arithmetic=len(values) > 2 and len(steps) == 1 and steps != {0},
            ascending=len(values) > 3 and min(steps) >= 0 < max(steps),
            within_row_count=values and all(1 <= value <= len(column.cells) for value in values),
            at_scale_bounds={0, 1, 100}.issuperset(values),
        ),
    ]


@lru_cache(maxsize=16384)
def _tag_number(text: str) -> list[str]:
    """Settings are chosen and so tend to be round; measurements tend not to be."""
    whole, decimals = split_digits(text)
    significant = (whole + decimals).lstrip("0") if decimals else whole.strip("0")
    tags = ["fraction" if decimals else "whole", "round" if len(significant) < 3 else "precise"]
    if not decimals and whole:
        integer = int(whole)
        tags += select_flags(
            power_of_two=integer > 1 and integer.bit_count() == 1,
            multiple_of_16=integer and integer % 16 == 0,
            multiple_of_5=integer and integer % 5 == 0,
            year=1980 <= integer < 2040,
            amount=len(whole) > 3,
        )
    elif decimals.endswith(("0", "5")):
        tags.append("multiple_of_5")
    if len(text) > len(whole) + len(decimals) + bool(decimals) or "," in text:
        tags += select_flags(
            percent="%" in text,
            spread="±" in text,
            plus_sign=text[0] == "+",
            signed=text[0] in "+-−",
            amount=_AMOUNT.fullmatch(text) and not (len(whole) > 3 and not decimals),
            exponent="e-" in text or "E-" in text,
            several="/" in text,
            range="→" in text,
            brackets="(" in text,
            unit=text[-1].isalpha() or text[-1] == "×",
            no_digits=not (whole or decimals),
        )
    return tags
