"""Classifies the role of each column."""

import re
from collections import Counter
from dataclasses import replace

from sota_tracker.records.definition import ColumnRole
from sota_tracker.records.predictions import Prediction
from sota_tracker.tables.classify.digits import estimate_value
from sota_tracker.tables.classify.features import (
    add_prefix,
    encode_count,
    encode_shares,
    sample_evenly,
    select_flags,
)
from sota_tracker.tables.classify.header_roles import refine_role
from sota_tracker.tables.classify.model import Features, load_classifier
from sota_tracker.tables.labels.terms import looks_like_name
from sota_tracker.tables.table import Column, Orientation, Table
from sota_tracker.tables.words import get_word_list

# The model's classes other than "method". `refine_role` derives the remaining roles from them.
_CLASSES: tuple[ColumnRole, ...] = (
    "score", "config", "category", "dataset", "split", "metric", "detail",
)  # fmt: skip
_HEADER_SUMMARY_TAGS = frozenset(
    {"registered_metric", "metric", "dataset", "arrow", "average", "name_like", "unrecognized"}
)
_TEXT_SUMMARY_TAGS = frozenset(
    {
        "unique", "most_citation", "includes_own_method", "most_has_model_family", "most_dataset",
        "most_metric", "most_method_elsewhere", "most_name_like",
    }
)  # fmt: skip
_NON_METHOD_TAGS = frozenset(
    {
        "most_is_link_label", "most_url", "most_dataset", "most_metric", "most_split",
        "most_digits_only", "most_is_yes", "most_is_no", "constant", "ends_in_average",
    }
)  # fmt: skip
_SCALE_RATIO_BOUNDS = (0, 0.1, 0.5, 0.8, 1.25, 2, 10)
_MODEL_NAME = re.compile(r"(?=[A-Za-z]*[A-Z])[A-Za-z]{3}")  # unlike "v1.5" or "rc2"
_MAX_SUMMARIZED_COLUMNS = 8
_MAX_SUBTRACTED_ROWS = 8


def classify_columns(table: Table, orientation: Orientation) -> list[Prediction[ColumnRole]]:
    """Return one role per column, with at most one method. A pinned role has probability 1."""
    classifier = load_classifier("column_role")
    features = extract_column_features(table, orientation)
    probabilities = {
        index: classifier.compute_probabilities(features[index])
        for index, column in enumerate(table.columns)
        if not column.rule
    }
    has_method_column = orientation == "rows" and not table.having("method")
    method_index, method_probability = (
        _select_method_column(table, probabilities) if has_method_column else (None, 0.0)
    )
    predictions: list[Prediction[ColumnRole]] = []
    for index, column in enumerate(table.columns):
        if column.rule:
            predictions.append(Prediction(column.rule.role))
            continue
        own = probabilities[index]
        role: ColumnRole
        if index == method_index:
            role, probability = "method", method_probability
        else:
            role = max(_CLASSES, key=own.__getitem__)
            probability = own[role] / (sum(own[name] for name in _CLASSES) or 1)
        predictions.append(Prediction(role, probability, classifier.name, role, features[index]))
    return predictions


def assign_roles(table: Table, predictions: list[Prediction[ColumnRole]]) -> Table:
    """Return `table` with the predicted roles, each refined by its column's header."""
    has_metric_column = any(prediction.label == "metric" for prediction in predictions)
    has_test_column = any(
        prediction.label == "dataset" and not get_word_list("training_data").heads(column.leaf)
        for column, prediction in zip(table.columns, predictions, strict=True)
    )
    columns = []
    for column, prediction in zip(table.columns, predictions, strict=True):
        if not column.rule:
            role = refine_role(prediction.label, column, has_metric_column)
            if (
                role == "dataset"
                and has_test_column
                and get_word_list("training_data").heads(column.leaf)
            ):
                role = "config"
            prediction = prediction if role == prediction.label else replace(prediction, label=role)
        columns.append(column.annotate(role=prediction.label, prediction=prediction))
    return replace(table, columns=columns)


def _select_method_column(
    table: Table, probabilities: dict[int, dict[str, float]]
) -> tuple[int | None, float]:
    """Return the index of the method column, if any, and its probability among the candidates."""
    columns = table.columns
    candidates = [index for index in probabilities if columns[index].sample]
    if table.transposed:  # the orientation says that a former header row holds the methods
        candidates = [index for index in candidates if not columns[index].number]
        is_required = True
    elif (version_index := _find_version_column(table, candidates)) is not None:
        return version_index, 1.0
    else:
        is_required = False
        total = sum(probabilities[index]["method"] for index in candidates)
        is_predicted = total > 0.5 or any(
            probabilities[index]["method"] == max(probabilities[index].values())
            for index in candidates
        )
        if not is_predicted:
            candidates = [index for index in candidates if _declares_methods(columns[index])]
            is_required = True
    best = max(candidates, key=lambda index: probabilities[index]["method"], default=None)
    if best is None:
        return None, 0.0
    total = sum(probabilities[index]["method"] for index in candidates)
    if not total:
        return best, 1 / len(candidates)
    # Under a header such as "Backbone", only another column can be the method instead.
    is_required = is_required or _lists_models(columns[best])
    return best, probabilities[best]["method"] / (total if is_required else max(total, 1))


def _find_version_column(table: Table, candidates: list[int]) -> int | None:
    """A first column headed "Version" holds the methods if its cells are model names."""
    if 0 not in candidates or not get_word_list("model_version").heads(table.columns[0].leaf):
        return None
    is_declared_elsewhere = any(map(_declares_methods, table.columns))
    are_names = all(map(_MODEL_NAME.match, table.columns[0].sample))
    are_names = are_names and all(map(looks_like_name, table.columns[0].sample))
    return 0 if are_names and not is_declared_elsewhere else None


def _lists_models(column: Column) -> bool:
    header_tags, cell_tags = column.profile.header_tags, column.profile.cell_tags
    is_declared = not header_tags.isdisjoint({"is_method", "is_weak_method"})
    return is_declared and "most_has_model_family" in cell_tags


def _declares_methods(column: Column) -> bool:
    """A header such as "Model" or "Paper" beats the model where the cells are unusually long."""
    header_tags, cell_tags = column.profile.header_tags, column.profile.cell_tags
    is_declared = "is_method" in header_tags or (
        "is_paper" in header_tags and "some_long" in cell_tags
    )
    return is_declared and not column.is_numeric and cell_tags.isdisjoint(_NON_METHOD_TAGS)


def extract_column_features(table: Table, orientation: Orientation) -> list[Features]:
    """Return each column's profile, together with its relations to the other columns."""
    columns = table.columns
    kinds = [column.profile.kind for column in columns]
    numeric = [column for column in columns if column.is_numeric]
    texts = [column for column in columns if column.sample and not column.is_numeric]
    scores = [column for column in numeric if column.profile.kind != "named_quantity"]
    header_tags = [
        column.profile.header_tags & _HEADER_SUMMARY_TAGS
        for column in sample_evenly(scores, _MAX_SUMMARIZED_COLUMNS)
    ]
    shared = [
        "transposed" if table.transposed else f"methods_in_{orientation}",
        encode_count("rows", len(table.row_numbers)),
        encode_count("numeric_columns", len(numeric)),
        *add_prefix("score_headers", encode_shares(header_tags)),
    ]
    reference = max(reversed(scores), key=_rank_as_reference, default=None)
    header_counts = Counter(column.leaf for column in columns)
    kinds_after = Counter(kinds)
    kinds_before: set[str] = set()
    all_features = []
    for index, column in enumerate(columns):
        kinds_after[kinds[index]] -= 1
        features = [
            *shared,
            f"kind:{kinds[index]}",
            f"left:{kinds[index - 1] if index else 'edge'}",
            f"right:{kinds[index + 1] if index + 1 < len(kinds) else 'edge'}",
            *add_prefix("further_left", kinds_before),
            *add_prefix("further_right", [kind for kind, count in kinds_after.items() if count]),
            *[f"header:role={label.role}" for label in column.header[-1:] if label.role],
            *select_flags(
                repeated_header=header_counts[column.leaf] > 1,
                former_header_row=table.transposed and not column.number,
            ),
        ]
        if column.is_numeric:
            features += _compare_numbers(columns, index, reference)
        elif column.sample:
            features += _compare_texts(column, texts[:_MAX_SUMMARIZED_COLUMNS])
        all_features.append(column.profile.features.union(features))
        kinds_before.add(kinds[index])
    return all_features


def _rank_as_reference(column: Column) -> tuple[bool, bool]:
    """The reference column is the one most likely to hold scores."""
    return column.profile.decimal_count > 0, column.profile.kind == "named_score"


def _compare_numbers(columns: list[Column], index: int, reference: Column | None) -> list[str]:
    column = columns[index]
    features = []
    left, right = columns[max(index - 1, 0) : index], columns[index + 1 : index + 2]
    for side, neighbours in (("left", left), ("right", right)):
        for neighbour in neighbours:
            features += add_prefix(side, _compare_with_neighbour(column, neighbour))
    if reference and reference is not column:
        ratio = column.profile.largest_value / (reference.profile.largest_value or 1)
        decimal_difference = column.profile.decimal_count - reference.profile.decimal_count
        features += add_prefix(
            "reference",
            [
                encode_count("scale_ratio", ratio, _SCALE_RATIO_BOUNDS),
                encode_count("decimal_difference", decimal_difference, (-9, -1, 0, 1)),
                *reference.profile.cell_tags & {"unique", "bold", "most_precise", "most_fraction"},
            ],
        )
    if index > 1 and _is_difference(column, columns[index - 2], columns[index - 1]):
        features.append("difference_of_previous_columns")
    return features


def _compare_with_neighbour(column: Column, neighbour: Column) -> list[str]:
    if not neighbour.is_numeric:
        return []
    own, other = column.profile, neighbour.profile
    is_same_scale = other.largest_value / 2 <= own.largest_value <= other.largest_value * 2
    return select_flags(
        similar_numbers=is_same_scale and own.decimal_count == other.decimal_count,
        same_upper_header=len(column.levels) > 1 and column.levels[:-1] == neighbour.levels[:-1],
        signed="all_signed" in other.cell_tags,
        round="all_round" in other.cell_tags,
    )


def _is_difference(column: Column, first: Column, second: Column) -> bool:
    """Return whether `column` is a gain: one column less the other, but no part of a total."""
    match_count, could_be_parts = 0, True
    for row, cell in enumerate(column.cells[:_MAX_SUBTRACTED_ROWS]):
        own = estimate_value(cell.text)
        a, b = estimate_value(first.cells[row].text), estimate_value(second.cells[row].text)
        if own is None or a is None or b is None:
            continue
        tolerance = min(1.5 * 10**-column.profile.decimal_count, abs(own) / 10)
        if abs(abs(own) - abs(a - b)) > tolerance or abs(own) > max(a, b):
            return False
        match_count += own != 0
        could_be_parts = could_be_parts and own >= 0 and a >= b
    return match_count > 1 and not could_be_parts


def _compare_texts(column: Column, texts: list[Column]) -> list[str]:
    others = [other for other in texts if other is not column]
    return [
        encode_count("other_text_columns", len(others)),
        *add_prefix(
            "other_text", {tag for c in others for tag in c.profile.cell_tags & _TEXT_SUMMARY_TAGS}
        ),
        *select_flags(
            first_text_column=column is texts[0],
            most_varied=all(column.variety > other.variety for other in others),
            less_varied=any(column.variety < other.variety for other in others),
            less_varied_than_method_header=any(
                column.variety < other.variety and other.profile.kind == "method"
                for other in others
            ),
        ),
    ]
