"""Splits headers such as "AlphaNet-MSE" into a header row of methods and one of metrics."""

import re
from dataclasses import replace

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.terms import classify_term, looks_like_name, read_terms
from sota_tracker.tables.table import Label, Table
from sota_tracker.tables.words import get_word_list

_COMPOUND = re.compile(r"(.+?)(?:[-_ ]| \()([^-_ ()]+)\)?")


def split_compound_headers(table: Table, own_method: str | None) -> Table:
    scores = [column for column in table.columns if column.is_numeric]
    if len(scores) < 2 or len(scores[0].header) > 1:
        return table
    if any(get_word_list("method").heads(column.leaf) for column in table.columns):
        return table
    pairs = {}
    for column in reversed(scores):  # numeric settings may precede the scores
        if not (pair := _split_header(column.leaf, table.registry)):
            break
        pairs[column] = pair
    if 2 * len(pairs) <= len(scores):
        return table
    names = {name for name, _ in pairs.values()}
    are_repeated_names = len(names) < len(pairs) and all(map(looks_like_name, names))
    if len(names) < 2 or not (own_method in names or are_repeated_names):
        return table
    columns = [
        replace(column, header=tuple(map(Label, pairs.get(column, ("", column.leaf)))))
        for column in table.columns
    ]
    return replace(table, columns=columns)


def _split_header(header: str, registry: Registry) -> tuple[str, str] | None:
    match = _COMPOUND.fullmatch(header)
    if not match or classify_term(match[2], registry) != "metric":
        return None
    is_name = not read_terms(match[1], registry).is_recognised
    return (match[1], match[2]) if is_name and classify_term(header, registry) != "metric" else None
