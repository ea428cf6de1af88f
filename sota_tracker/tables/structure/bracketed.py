"""Splits a column such as "Rank-1 (mAP)" over "95.1 (88.2)" into a column for each number."""

import re
from dataclasses import replace

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.classify.digits import estimate_value
from sota_tracker.tables.classify.header_roles import find_uncertainty_role
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.labels.terms import classify_term, read_terms
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list

_HEADER = re.compile(r"(.+?)\s*\(([^()]+)\)")
_MAX_SCALE_RATIO = 4  # a second number that is smaller still is a spread
_NAME = r"\w[\w@-]{0,19}"
_NAME_PAIR = re.compile(rf"(?<![\w@/-])({_NAME}) ?(?:/ ?({_NAME})(?![\w@-]| ?/)|\(({_NAME})\))")
_PAIR = re.compile(r"(\d[\d.]*%?)\s*\((\d[\d.]*%?)\)")


def split_bracketed(table: Table) -> Table:
    if table.grid.header_rows:
        return table
    columns = [half for column in table.columns for half in _split_column(column, table)]
    return table if len(columns) == len(table.columns) else replace(table, columns=columns)


def _split_column(column: Column, table: Table) -> list[Column]:
    if 2 * sum(bool(_PAIR.fullmatch(text)) for text in column.sample) <= len(column.sample):
        return [column]
    pairs = [(cell, _PAIR.fullmatch(cell.text)) for cell in column.cells]
    first, last = (max(estimate_value(pair[n]) or 0 for _, pair in pairs if pair) for n in (1, 2))
    are_alike = last * _MAX_SCALE_RATIO >= first
    # A spread is printed with the decimals of its score, unlike the SSIM beside a PSNR.
    is_more_precise = all(
        len(pair[2].partition(".")[2]) > len(pair[1].partition(".")[2]) for _, pair in pairs if pair
    )
    headers = _split_header(column.header[-1].text, are_alike, table.registry)
    if not headers and (are_alike or is_more_precise):
        headers = _find_metric_headers(column, table)
    if not headers:
        return [column]
    *upper, leaf = column.header
    outside = [replace(cell, text=pair[1]) if pair else cell for cell, pair in pairs]
    inside = [Cell(pair[2] if pair else "") for _, pair in pairs]
    return [
        Column((*upper, leaf._replace(text=headers[0])), outside, column.number),
        Column((*upper, leaf._replace(text=headers[1])), inside, column.number),
    ]


def _split_header(text: str, are_alike: bool, registry: Registry) -> tuple[str, str] | None:
    header = _HEADER.fullmatch(text)
    second = header and _get_second_header(header[1], header[2], are_alike, registry)
    return (header[1], second) if header and second else None


def _find_metric_headers(column: Column, table: Table) -> tuple[str, str] | None:
    """Return a header for each number, if the header or the text above lists two metrics."""
    registry, grid, leaf = table.registry, table.grid, column.header[-1].text
    if _NAME_PAIR.fullmatch(leaf) and (metrics := _find_metric_pair(leaf, registry)):
        return metrics
    if any(read_terms(level, registry).metric for level in column.levels):
        return None
    for text in (table.caption, *grid.intro[:1], *grid.headings[-1:]):
        if metrics := _find_metric_pair(to_printed_text(text), registry):
            return f"{leaf} ({metrics[0]})", f"{leaf} ({metrics[1]})"
    return None


def _find_metric_pair(text: str, registry: Registry) -> tuple[str, str] | None:
    """Return the two different metrics of "EM/F1" or "EM (F1)" in `text`."""
    for match in _NAME_PAIR.finditer(text):
        first, second = match[1], match[2] or match[3]
        metrics = {metric.name for name in (first, second) if (metric := registry.metric(name))}
        if len(metrics) == 2 and not get_word_list("vague_metric").is_all_of(first):
            return first, second
    return None


def _get_second_header(first: str, bracketed: str, are_alike: bool, registry: Registry) -> str:
    """Empty if the header's brackets only gloss it, as in "Error (RMSE)"."""
    if find_uncertainty_role(bracketed) in ("stddev", "stderr"):
        return bracketed
    if not are_alike or get_word_list("vague_metric").is_all_of(first):
        return ""
    if bracketed == "+":
        return f"{first}+"
    return (
        bracketed
        if classify_term(first, registry)
        == classify_term(bracketed, registry)
        in ("metric", "split")
        else ""
    )
