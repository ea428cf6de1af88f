"""Classifies whether a table holds results, or other numbers such as settings and statistics."""

from collections import Counter
from collections.abc import Iterable

from sota_tracker.records.predictions import Prediction
from sota_tracker.tables.classify.features import (
    add_prefix,
    encode_count,
    encode_shares,
    encode_tokens,
    sample_evenly,
    select_flags,
)
from sota_tracker.tables.classify.model import Features, load_classifier
from sota_tracker.tables.classify.text_features import tag_cell, tag_header, tokenize_header
from sota_tracker.tables.labels.phrases import ends_in, find_subject
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.table import LABEL_ROLES, Table, TableType
from sota_tracker.tables.values.text import split_sentences, to_printed_text
from sota_tracker.tables.words import get_word_list

MIN_PROBABILITY_WITH_PINNED_LABELS = 0.05

_CONTEXT_LISTS = (
    "results", "not_results", "never_results", "survey", "ablation", "share", "relative", "rank",
    "recap",
)  # fmt: skip
_MAX_SUMMARIZED_COLUMNS = 8


def classify_table(
    table: Table, context: TableContext, header_counts: Counter[str], is_only_table: bool
) -> Prediction[TableType]:
    """`header_counts` is the result of `count_result_headers` for the whole document."""
    pins = table.parse_context.pins
    if pins.table is not None:
        return Prediction("results")
    has_pinned_columns = any(column.rule for column in table.having("score", "value"))
    if has_pinned_columns and not _is_training_log(table):
        return Prediction("results")
    if not pins.metric and _measures_only_size(table, context):
        return Prediction("other")
    labels: tuple[TableType, ...] = ("results", "other")
    features = extract_table_features(table, context, header_counts)
    prediction = load_classifier("table_type").predict(features, labels)
    has_pinned_labels = any(column.rule for column in table.having("method")) or (
        not pins.from_catalog and (pins.metric or pins.dataset or pins.direction)
    )
    # These pins say that the document holds results, but not which of its tables do.
    is_possible = 1 - prediction.probability >= MIN_PROBABILITY_WITH_PINNED_LABELS
    if has_pinned_labels and (prediction.label == "results" or is_possible or is_only_table):
        return Prediction("results")
    return prediction


def _measures_only_size(table: Table, context: TableContext) -> bool:
    """Return whether the caption opens with a size, such as memory, and nothing names a metric."""
    return (
        get_word_list("size_caption").is_in(table.caption)
        and not context.metric_is_stated
        and not any("metric" in column.profile.header_tags for column in table.columns)
        and not table.having("metric")
    )


def count_result_headers(tables: Iterable[tuple[Table, TableContext]]) -> Counter[str]:
    """Count the score headers of the tables whose context mentions results or a metric."""
    return Counter(
        header
        for table, context in tables
        if _announces_results(context)
        for header in {column.leaf for column in table.having("score")}
    )


def describe_context(table: Table, context: TableContext) -> list[str]:
    return add_prefix(
        "context",
        select_flags(
            data_file=table.grid.is_data_file,
            caption=table.caption,
            names_dataset=context.dataset_is_named,
            registered_dataset=table.registry.benchmark(context.dataset),
            caption_names_dataset=context.mentioned,
            caption_names_datasets=len(context.mentioned) > 1,
            several_datasets=get_word_list("several_datasets").is_in(table.caption),
            names_metric=context.metrics,
            names_metrics=len(context.metrics) > 1,
            states_metric=context.metric_is_stated,
            distant_metric=context.metric_guessed,
            mentions_results=context.speaks_of_results,
            leaderboard=context.is_leaderboard,
        ),
    )


def extract_table_features(
    table: Table, context: TableContext, header_counts: Counter[str]
) -> Features:
    registry = table.registry
    scores = table.having("score", "value")
    sample = sample_evenly(scores, _MAX_SUMMARIZED_COLUMNS)
    non_score_count = sum(column.is_numeric for column in table.columns) - len(scores)
    shared_count = sum(header_counts[c.leaf] > _announces_results(context) for c in scores)
    header_tags = [
        {tag for text in column.levels for tag in tag_header(text, registry)}
        | {tag for tag in tag_cell(column.leaf, registry) if tag.startswith(("is_", "has_"))}
        for column in sample
    ]
    features = [
        *describe_context(table, context),
        *_describe_surrounding_text(table),
        *add_prefix("score_headers", encode_shares(header_tags)),
        *add_prefix("score_columns", encode_shares([c.profile.cell_tags for c in sample])),
        *add_prefix("table_has", {column.role for column in table.columns}),
        encode_count("score_columns", len(scores)),
        encode_count("other_numeric_columns", non_score_count),
        encode_count("rows", len(table.row_numbers)),
        *select_flags(
            transposed=table.transposed,
            mostly_other_numbers=non_score_count > len(scores),
            headers_of_other_results=shared_count >= max(2, len(scores) / 2),
            training_log=_is_training_log(table),
            row_of_hundreds=all(c.cells[0].text.startswith("100") for c in scores),
            count_columns=any("count" in c.profile.header_tags for c in table.columns),
            description_column=any("most_long" in c.profile.cell_tags for c in table.columns),
        ),
    ]
    for column in sample:
        features += add_prefix("score_headers", tokenize_header(column.leaf))
    for column in (table.having("method") or table.having(*LABEL_ROLES, "config", "category"))[:1]:
        features += add_prefix("stub", column.profile.features)
    for column in table.having("metric")[:1]:
        features += add_prefix("metric_column", column.profile.cell_tags)
    for key in {label.key for label in scores[0].header} - {""}:
        features += add_prefix("corner", tag_header(key, registry))
    return frozenset(features)


def _describe_surrounding_text(table: Table) -> list[str]:
    """Describe the caption's first sentence, or else the nearest sentence and heading."""
    grid = table.grid
    if table.caption:
        subject = find_subject(table.caption)
        return [
            *add_prefix("text", _describe_sentence("".join(split_sentences(table.caption)[:1]))),
            *add_prefix("caption_subject", encode_tokens(subject.rpartition(" ")[2])),
            *select_flags(caption_subject_is_not_results=ends_in(subject, "other_subject")),
        ]
    lead_in = "".join(split_sentences("".join(grid.intro[:1]))[-1:])
    return [
        *add_prefix("text", _describe_sentence("".join(grid.headings[-1:]))),
        *add_prefix("text" if lead_in.endswith(":") else "intro", _describe_sentence(lead_in)),
    ]


def _describe_sentence(text: str) -> list[str]:
    text = to_printed_text(text[:300])
    matches = {name: get_word_list(name).pattern.search(text) for name in _CONTEXT_LISTS}
    starts = {name: match.start() for name, match in matches.items() if match}
    first = [f"first_{min(starts, key=starts.__getitem__)}"] if starts else []
    return [*(f"has_{name}" for name in starts), *first, *encode_tokens(text)]


def _announces_results(context: TableContext) -> bool:
    return bool(context.metrics) or context.speaks_of_results


def _is_training_log(table: Table) -> bool:
    has_loss = any("is_log_column" in column.profile.header_tags for column in table.columns)
    return has_loss and not table.having("method")
