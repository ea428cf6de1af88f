"""Refines a column's predicted class to the role that its header declares."""

import re

from sota_tracker.records.definition import ColumnRole
from sota_tracker.tables.table import Column
from sota_tracker.tables.words import get_word_list, normalize_header_words

_TEXT_ROLES: tuple[ColumnRole, ...] = (
    "unit", "direction", "provenance", "rank", "submitter", "organisation", "open_weights",
    "paper", "code", "parameters",
)  # fmt: skip
_INTEGER_ROLES: tuple[ColumnRole, ...] = ("rank", "parameters", "n", "paper")
_UNCERTAINTY_ROLES: tuple[ColumnRole, ...] = ("stderr", "stddev", "ci_low", "ci_high", "interval")
_YEAR_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])")
_RANK_OVER_DATE = re.compile(r"\d{1,4}\n")


def refine_role(predicted: ColumnRole, column: Column, has_metric_column: bool) -> ColumnRole:
    tags = column.profile.header_tags
    is_image_metric = {"abbreviated_metric", "has_stddev"} <= tags
    if predicted == "detail" and is_image_metric and column.profile.largest_value > 1:
        return "score"  # beside EN and SF, SD is a metric of its own, in pixel intensities
    if predicted == "score" and _is_year_month(column):
        return "date"
    if predicted == "score":
        return "value" if has_metric_column and "is_value" in tags else "score"
    if predicted == "dataset" and "is_task" in tags and "is_dataset" not in tags:
        return "task"
    if predicted == "method":
        return predicted
    if not column.is_numeric and (role := _find_declared_role(column, _TEXT_ROLES[:3])):
        return role
    if predicted != "detail":
        return predicted
    return _refine_numeric_detail(column) if column.is_numeric else _refine_text_detail(column)


def _is_year_month(column: Column) -> bool:
    """Return whether `column` holds release months, such as 2024.1, under a header of time."""
    is_time = "has_date" in column.profile.header_tags or column.leaf.casefold() == "time"
    return is_time and all(map(_YEAR_MONTH.fullmatch, column.sample))


def find_uncertainty_role(header: str) -> ColumnRole | None:
    text = normalize_header_words(header, brackets=False)
    if text in ("±", "se"):  # in capitals, SE is more often sensitivity
        return "stddev" if text == "±" else "stderr"
    return next((role for role in _UNCERTAINTY_ROLES if get_word_list(role).is_in(text)), None)


def _refine_numeric_detail(column: Column) -> ColumnRole:
    header_tags, cell_tags = column.profile.header_tags, column.profile.cell_tags
    roles: tuple[ColumnRole, ...] = (
        _INTEGER_ROLES if "all_whole" in cell_tags or "is_n" in header_tags else ("parameters",)
    )
    if role := find_uncertainty_role(column.leaf) or _find_declared_role(column, roles):
        return role
    if "is_row_number" in header_tags or ("empty" in header_tags and "serial" in cell_tags):
        return "ignore"
    if "has_cost" in header_tags:
        return "cost"
    return "date" if "has_date" in header_tags or "all_year" in cell_tags else "detail"


def _refine_text_detail(column: Column) -> ColumnRole:
    header_tags, cell_tags = column.profile.header_tags, column.profile.cell_tags
    if "no_text" in cell_tags or not column.number:
        return "ignore"
    if role := _find_declared_role(column, _TEXT_ROLES):
        return role
    if "has_date" in header_tags:
        return "date"
    if "most_date" in cell_tags:
        return "rank" if any(map(_RANK_OVER_DATE.match, column.sample)) else "date"
    if "empty" in header_tags and "all_size" in cell_tags:
        return "parameters"
    return find_uncertainty_role(column.leaf) or ("detail" if column.sample else "ignore")


def _find_declared_role(column: Column, roles: tuple[ColumnRole, ...]) -> ColumnRole | None:
    """A last header row in brackets, such as "(M)", only annotates the one above it."""
    is_annotation = "bracketed" in column.profile.header_tags and len(column.levels) > 1
    header = column.levels[-2] if is_annotation else column.leaf
    return next((role for role in roles if get_word_list(role).heads(header)), None)
