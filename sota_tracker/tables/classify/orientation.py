"""Classifies whether the methods of a table are its rows or its columns."""

from sota_tracker.records.predictions import Prediction
from sota_tracker.tables.classify.bold_axis import describe_comparison_axis
from sota_tracker.tables.classify.column_features import describe_labels
from sota_tracker.tables.classify.document_entities import DocumentEntities
from sota_tracker.tables.classify.features import add_prefix, encode_count, select_flags
from sota_tracker.tables.classify.model import Features, load_classifier
from sota_tracker.tables.classify.text_features import tag_header
from sota_tracker.tables.table import Column, Orientation, Table
from sota_tracker.tables.words import get_word_list

MAX_STUB_COLUMNS = 3


def classify_orientation(table: Table, entities: DocumentEntities) -> Prediction[Orientation]:
    if not is_transposable(table):
        return Prediction("rows")
    if _has_only_benchmark_stubs(table):
        return Prediction("columns")
    labels: tuple[Orientation, ...] = ("rows", "columns")
    features = extract_orientation_features(table, entities)
    return load_classifier("orientation").predict(features, labels)


def _has_only_benchmark_stubs(table: Table) -> bool:
    """Return whether rows name only a benchmark and a setting such as shots, and so no method."""
    stubs = [column.profile for column in table.columns if column.sample and not column.is_numeric]
    return (
        len(stubs) == 2
        and "most_dataset" in stubs[0].cell_tags
        and "is_setting_number" in stubs[1].header_tags
        and "all_setting" in stubs[1].cell_tags
    )


def is_transposable(table: Table) -> bool:
    """Return False if pins or reshaping fix the orientation, or no header could name a method."""
    is_pinned = any(column.rule for column in table.having("method", "score", "value"))
    is_reshaped = table.transposed or table.column_shifts
    scores = list(filter(_is_score_candidate, table.columns))
    metric_count = sum(
        len(column.levels) == 1 and "registered_metric" in column.profile.header_tags
        for column in scores
    )
    return not (is_pinned or is_reshaped) and 3 * metric_count < 2 * len(scores)


def extract_orientation_features(table: Table, entities: DocumentEntities) -> Features:
    scores = list(filter(_is_score_candidate, table.columns))
    texts = [column for column in table.columns if column.sample and not column.is_numeric]
    stubs = [column for column in texts if column.number < scores[-1].number][:MAX_STUB_COLUMNS]
    features = [
        encode_count("stub_columns", len(stubs)),
        encode_count("score_columns", len(scores)),
        encode_count("rows", len(table.row_numbers)),
        encode_count("header_rows", len(scores[0].header)),
        *describe_comparison_axis(scores),
        *add_prefix("table_has", {column.profile.kind for column in table.columns}),
        *select_flags(
            data_file=table.grid.is_data_file,
            long=len(table.row_numbers) >= 3 * len(scores),
            caption_has_several_datasets=get_word_list("several_datasets").is_in(table.caption),
            group_rows=any(table.groups),
        ),
    ]
    for stub in stubs:
        features += add_prefix("stub", stub.profile.features)
    for level in range(len(scores[0].header)):
        labels = [text for column in scores if (text := column.header[level].text)]
        if labels:
            tags = describe_labels(labels, table.registry, entities)
            is_leaf = level == len(scores[0].header) - 1
            features += add_prefix("headers" if is_leaf else "upper_headers", tags)
            if len(set(labels)) == 1:
                features += add_prefix("common_header", tag_header(labels[0], table.registry))
    return frozenset(features)


def _is_score_candidate(column: Column) -> bool:
    return not column.rule and column.profile.kind in ("named_score", "number")
