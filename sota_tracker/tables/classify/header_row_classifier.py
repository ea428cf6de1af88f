"""Classifies what the labels of each header row name, for those that the registry lacks."""

from dataclasses import replace
from itertools import starmap
from typing import Literal

from sota_tracker.records.predictions import Prediction
from sota_tracker.registry.names import normalize_key
from sota_tracker.tables.classify.column_features import describe_labels
from sota_tracker.tables.classify.digits import is_below
from sota_tracker.tables.classify.document_entities import DocumentEntities
from sota_tracker.tables.classify.features import (
    add_prefix,
    encode_count,
    sample_evenly,
    select_flags,
)
from sota_tracker.tables.classify.model import Features, load_classifier
from sota_tracker.tables.classify.table_classifier import describe_context
from sota_tracker.tables.classify.text_features import tag_header, tokenize_header
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.table import Column, Label, Table

type HeaderRowType = Literal["dataset", "metric", "split", "model", "mixed"]

_TYPES: tuple[HeaderRowType, ...] = ("dataset", "metric", "split", "model", "mixed")
_NEIGHBOUR_SUFFIXES = ("_metric", "_dataset", "_arrow", "_split", "_average")


def classify_header_rows(
    table: Table, context: TableContext, entities: DocumentEntities
) -> dict[int, Prediction[HeaderRowType]]:
    """Return a prediction for the index of each header row that has labels without a role."""
    classifier = load_classifier("header_row")
    features = extract_header_row_features(table, context, entities)
    return {level: classifier.predict(features[level], _TYPES) for level in features}


def assign_header_roles(table: Table, predictions: dict[int, Prediction[HeaderRowType]]) -> Table:
    def assign_role(level: int, label: Label) -> Label:
        row_type = predictions[level].label if level in predictions else "mixed"
        if label.role or row_type == "mixed":
            return label
        if row_type == "model":
            return Label(label.text, "config", "model")
        return Label(label.text, row_type, label.key)

    columns = [
        column.annotate(header=tuple(starmap(assign_role, enumerate(column.header))))
        if column.role == "score"
        else column
        for column in table.columns
    ]
    return replace(table, columns=columns)


def extract_header_row_features(
    table: Table, context: TableContext, entities: DocumentEntities
) -> dict[int, Features]:
    scores = table.having("score")
    labels = {
        level: texts
        for level in range(len(scores[0].header) if scores else 0)
        if (texts := _list_labels(scores, level))
    }
    tags = {level: describe_labels(labels[level], table.registry, entities) for level in labels}
    shared = [
        *describe_context(table, context),
        *add_prefix("table_has", {column.role for column in table.columns}),
        encode_count("header_rows", len(labels)),
    ]
    mentioned = set(map(normalize_key, context.mentioned))
    all_features = {}
    for level, texts in labels.items():
        features = [*shared, *add_prefix("labels", tags[level])]
        for text in sample_evenly(texts, 4):
            features += add_prefix("labels", tokenize_header(text))
        for other in tags.keys() - {level}:
            summary = [tag for tag in tags[other] if tag.endswith(_NEIGHBOUR_SUFFIXES)]
            features += add_prefix("above" if other < level else "below", ["exists", *summary])
        for column in table.having("method", "metric"):
            for corner in column.header[level : level + 1]:
                features += add_prefix("corner", tag_header(corner.text, table.registry))
        if len(parents := labels.get(level - 1, [])) == 1:
            features += add_prefix("parent", tag_header(parents[0], table.registry))
        features += select_flags(
            dataset_in_caption=any(normalize_key(text) in mentioned for text in texts),
            label_in_caption=any(len(text) > 2 and text in table.caption for text in texts),
            below_metric_range=any(_is_below_range(column, level, table) for column in scores[:8]),
        )
        all_features[level] = frozenset(features)
    return all_features


def _list_labels(scores: list[Column], level: int) -> list[str]:
    labels = (label for column in scores for label in column.header[level : level + 1])
    return list(dict.fromkeys(label.text for label in labels if label.text and not label.role))


def _is_below_range(column: Column, level: int, table: Table) -> bool:
    """Return whether the header spells a metric that cannot be as low as the column's values."""
    registry = table.registry
    texts = [label.text for label in column.header[level : level + 1]]
    metric = registry.metric(read_terms("".join(texts), registry).metric)
    return bool(metric and metric.low and metric.low > 0 and is_below(column, metric.low))
