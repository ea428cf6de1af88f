"""Reads a column of scores as a whole: its decimal mark, its missing markers and its parts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Measure
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.classify.digits import list_concordances
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.cells import (
    Score,
    detect_decimal_mark,
    is_missing,
    parse_score,
    split_values,
)

_AMBIGUOUS_COMMA = re.compile(r"-?[1-9]\d{0,2},\d{3}(?![\d.,])")
_OUT_OF = re.compile(r"(\d{1,6}) ?/ ?(\d{1,6})(?: ?\(([\d.,]{1,8} ?%)\))?", re.ASCII)
_MIN_PAIR_COUNT = 6  # of rows, as four rows give
_ROWS_COMPARED = 20
_SENTINELS = (-1.0, -999.0, -9999.0)


@dataclass(slots=True)
class ParsedScore:
    """One score of a column."""

    row: int
    score: Score
    text: str
    part: int = 0
    parts: int = 1


@dataclass(slots=True, eq=False)
class Series:
    """The scores of a column that share their labels."""

    column: Column
    reads: list[ParsedScore]
    measure: Measure
    config: dict[str, str]

    def follows(self, peer: Series) -> bool:
        """Whether the two columns put at least seven in ten pairs of rows in the same order."""
        theirs = {read.row: read.score.value for read in peer.reads[:_ROWS_COMPARED]}
        reads = self.reads[:_ROWS_COMPARED]
        both = [(read.score.value, theirs[read.row]) for read in reads if read.row in theirs]
        alike = list_concordances(both)
        return len(alike) >= _MIN_PAIR_COUNT and sum(alike) >= 0.7 * len(alike)


def infer_decimal_mark(column: Column, table: Table, document: Document) -> str:
    """The column decides; failing that, the columns beside it."""
    if document.definition.decimal:
        return document.definition.decimal
    texts = [cell.text for cell in column.cells]
    has_commas = "," in "".join(texts)
    if not has_commas and not table.grid.is_data_file:
        return "."
    if mark := detect_decimal_mark(texts if has_commas else column.sample):
        return mark
    if has_commas and any(len(text) == 3 and text.isdigit() for text in texts):
        return "."  # 987 beside 1,234
    if mark := table.decimal_mark:
        return mark
    ambiguous_text = next(filter(_AMBIGUOUS_COMMA.match, texts), None)
    metric = (
        document.registry.metric(read_terms(column.leaf, document.registry).metric)
        if ambiguous_text
        else None
    )
    if metric and metric.percentable:
        return ","  # no accuracy runs into the thousands
    if ambiguous_text and table.grid.is_data_file and column.role in ("score", "value"):
        raise UnreadableError(
            f'{document.url}: "{ambiguous_text}" in column "{column.title}" is ambiguous: a comma '
            'may mark decimals or thousands. Pin decimal = "," or decimal = "." for this source.'
        )
    return "."


def read_column(
    column: Column, decimal: str, missing: list[str | float], skips: Counter[str]
) -> list[ParsedScore]:
    found: list[ParsedScore] = []
    texts = [cell.text for cell in column.cells]
    counts_successes = "/" in "".join(texts) and _counts_successes(column)
    for row, text in enumerate(texts):
        if score := parse_score(text, decimal):
            found.append(ParsedScore(row, score, text))
        elif share := _share(text, decimal, counts_successes):
            found.append(ParsedScore(row, share, text))
        else:
            found += _parse_irregular_cell(row, text, decimal, skips)
    return _drop_markers(found, missing, skips) if missing else found


def _counts_successes(column: Column) -> bool:
    """Cells such as "45/50" and "30/50" hold one score each, where "45/50" and "30/41" hold two."""
    pairs = [_OUT_OF.fullmatch(text) for text in column.sample if "/" in text]
    totals = {int(pair[2]) if pair and int(pair[1]) <= int(pair[2]) else None for pair in pairs}
    return len(totals) == 1 and None not in totals and "/" not in "".join(column.levels)


def _share(text: str, decimal: str, counts_successes: bool) -> Score | None:
    pair = _OUT_OF.fullmatch(text)
    return (
        parse_score(pair[3] or pair[1], decimal) if pair and (pair[3] or counts_successes) else None
    )


def drop_sentinels(series: Series, skips: Counter[str], registry: Registry) -> Series:
    """A round -1 is a missing marker, unless the metric or its other scores can be negative."""
    negatives = {read.score.value for read in series.reads if read.score.value < 0}
    if negatives and negatives.issubset(_SENTINELS):
        lowest = registry.interpret(series.measure).low
        markers = [value for value in negatives if lowest is None or value < lowest]
        series.reads = _drop_markers(series.reads, markers, skips)
    return series


def _drop_markers(
    found: list[ParsedScore], markers: Sequence[str | float], skips: Counter[str]
) -> list[ParsedScore]:
    kept = [read for read in found if read.score.value not in markers and read.text not in markers]
    skips["missing value"] += len(found) - len(kept)
    return kept


def _parse_irregular_cell(
    row: int, text: str, decimal: str, skips: Counter[str]
) -> list[ParsedScore]:
    if is_missing(text):
        skips["missing value"] += 1
        return []
    if parts := split_values(text, decimal):
        scores = [parse_score(part, decimal) for part in parts]
        return [ParsedScore(row, s, parts[i], i, len(parts)) for i, s in enumerate(scores) if s]
    lines = [score for line in text.split("\n") if (score := parse_score(line, decimal))]
    if len(lines) == 1:  # with a tag such as "new" on a line of its own
        return [ParsedScore(row, lines[0], text)]
    if (own_mark := detect_decimal_mark([text])) and (score := parse_score(text, own_mark)):
        return [ParsedScore(row, score, text)]
    skips["cell is not a score"] += 1
    return []
