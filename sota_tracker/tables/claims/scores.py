"""Turns the score columns of a table into claims."""

from collections import Counter, defaultdict
from dataclasses import replace

from sota_tracker.records import Claim, Document
from sota_tracker.records.definition import ColumnRole
from sota_tracker.records.predictions import is_uncertain
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.claims.fields import Row
from sota_tracker.tables.claims.footnotes import Footnotes
from sota_tracker.tables.claims.gains import GAIN_SKIP_REASON, drop_relative_gains, is_gain_column
from sota_tracker.tables.claims.partial_averages import (
    PARTIAL_AVERAGE_REASON,
    find_partial_averages,
)
from sota_tracker.tables.direction.directions import infer_direction_from_ranks
from sota_tracker.tables.direction.implications import imply_directions
from sota_tracker.tables.labels.measures import Measures
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.labels.terms import (
    classify_term,
    looks_like_name,
    parse_setting_entry,
    read_terms,
)
from sota_tracker.tables.table import LABEL_ROLES, Column, Label, Table
from sota_tracker.tables.values.cells import Score, parse_number
from sota_tracker.tables.values.numbers import (
    ParsedScore,
    Series,
    drop_sentinels,
    infer_decimal_mark,
    read_column,
)
from sota_tracker.tables.values.parts import UNNAMED_PART, select_part_labels
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.values.uncertainty import attach_uncertainty, map_uncertainty_columns
from sota_tracker.tables.words import get_word_list

RowLabels = tuple[Label, ...]


class Scores:
    """Cells under the same labels share one measure, which is built once."""

    def __init__(
        self, table: Table, topic: TableContext, rows: list[Row | None], footnotes: Footnotes,
        document: Document, skips: Counter[str],
    ) -> None:  # fmt: skip
        self._registry = document.registry
        self._table, self._topic, self._rows, self._footnotes = table, topic, rows, footnotes
        self._document, self._skips = document, skips
        self._measures = Measures(table, topic, document.definition)
        self._row_labels = _build_row_labels(table)
        self._qualifiers = map_uncertainty_columns(table)
        self._ranks = _read_ranks(table)

    def claims(self) -> list[Claim]:
        """In the order of the rows."""
        found = [
            one
            for column in self._table.having("score", "value")
            for one in self._build_series(column)
        ]
        imply_directions(found, self._rows, self._topic, self._registry)
        by_row: list[list[Claim]] = [[] for _ in self._rows]
        partial_averages = find_partial_averages(found, self._registry)
        for series in found:
            for read, claim in zip(series.reads, self._build_claims(series), strict=True):
                if partial_averages and (series, read.row) in partial_averages:
                    reason = claim.entrant.unranked_reason or PARTIAL_AVERAGE_REASON
                    claim.entrant = replace(claim.entrant, unranked_reason=reason)
                by_row[read.row].append(claim)
        return [claim for claims in by_row for claim in claims]

    def _build_series(self, column: Column) -> list[Series]:
        missing = [
            *self._document.definition.missing,
            *(column.rule.missing if column.rule else ()),
        ]
        decimal = infer_decimal_mark(column, self._table, self._document)
        series: dict[tuple[RowLabels, int, int], list[ParsedScore]] = defaultdict(list)
        has_gains = is_gain_column(column)
        for read in read_column(column, decimal, missing, self._skips):
            if (has_gains or read.text[0] == "+") and not self._table.grid.is_data_file:
                self._skips[GAIN_SKIP_REASON] += 1
            elif self._rows[read.row]:
                series[self._row_labels[read.row], read.part, read.parts].append(read)
            else:
                self._skips["number in a row that names no system"] += 1
        measured = (
            self._build_measured_series(column, labels, alike)
            for (labels, _, _), reads in series.items()
            for alike in _group_by_unit(reads)
        )
        if not column.rule:
            measured = (one for one in measured if not self._skip_selected_setting(one))
        if not self._table.grid.is_data_file:
            measured = (drop_relative_gains(one, self._skips, self._registry) for one in measured)
        return [
            self._add_rank_direction(drop_sentinels(one, self._skips, self._registry))
            for one in measured
        ]

    def _skip_selected_setting(self, series: Series) -> bool:
        """Count `series` as skipped and return True if it is a setting such as "Best epoch"."""
        if is_setting := get_word_list("selected_setting").heads(series.measure.metric):
            self._skips["setting at which a run did best"] += len(series.reads)
        return is_setting

    def _build_claims(self, series: Series) -> list[Claim]:
        column, reads, measure, config = series.column, series.reads, series.measure, series.config
        table, claims = self._table, []
        locators = table.locators(column, [read.row for read in reads])
        for read, locator in zip(reads, locators, strict=True):
            score, text, row = read.score, read.text, self._rows[read.row]
            assert row is not None
            claim = Claim(
                measure=measure,
                entrant=row.entrant,
                value=score.value,
                value_text=text,
                locator=locator,
                config=config | row.config if config and row.config else row.config or config,
                decimals=score.decimals,
                is_bold=column.cells[read.row].is_bold,
            )
            if not text.replace(".", "").isdigit():
                self._add_annotations(claim, score)
            claims.append(claim)
        for qualifier in self._qualifiers.get(column, ()):
            decimal = infer_decimal_mark(qualifier, table, self._document)
            for claim, read in zip(claims, reads, strict=True):
                attach_uncertainty(claim, qualifier, read.row, decimal)
        return claims

    def _build_measured_series(
        self, column: Column, row_labels: RowLabels, reads: list[ParsedScore]
    ) -> Series:
        labels = [*row_labels, *self._measures.header_of(column)]
        first = reads[0]
        if first.parts > 1:
            cell = column.cells[first.row].text
            labels = select_part_labels(
                labels, self._topic, cell, first.part, first.parts, self._registry
            )
        unit = next((read.score.unit for read in reads if read.score.unit), None)
        measure, found = self._measures.build(labels, column, unit)
        if first.score.value <= 0:
            values = {read.score.value for read in reads} - {-1, -999}  # markers of missing values
            measure = self._registry.mark_negated(measure, values)
        # The benchmark's usual metric can describe only one of a cell's unnamed parts.
        is_unknown_part = first.part > 0 and UNNAMED_PART in found.config and not measure.metric
        if is_unknown_part or is_uncertain(column.prediction, self._table.table_type):
            measure = replace(measure, metric_guessed=True)
        return Series(
            column, reads, measure, found.config | self._footnotes.explain(found.marks).config
        )

    def _add_rank_direction(self, series: Series) -> Series:
        if ranks := self._ranks:
            pairs = [
                (ranks[read.row], read.score.value) for read in series.reads if read.row in ranks
            ]
            if (direction := infer_direction_from_ranks(pairs)) != "unknown":
                series.measure = replace(series.measure, rank_direction=direction)
        return series

    def _add_annotations(self, claim: Claim, score: Score) -> None:
        claim.value_text = to_printed_text(claim.value_text)
        claim.approximate = score.approximate
        claim.ci_low, claim.ci_high = score.interval or (None, None)
        if score.spread is not None:
            self._add_spread(claim, score.spread)
        if score.marks:
            footnote = self._footnotes.explain(score.marks)
            claim.config = {**claim.config, **footnote.config}
            if footnote.provenance and not self._document.definition.provenance:
                claim.entrant = replace(claim.entrant, provenance=footnote.provenance)
        if score.remark and get_word_list("setting").is_in(score.remark):
            claim.config = {**claim.config, **parse_setting_entry(score.remark)}

    def _add_spread(self, claim: Claim, spread: float) -> None:
        """What follows ± is a standard deviation, unless the text around the table says else."""
        if self._topic.spread == "stderr":
            claim.stderr = spread
        elif self._topic.spread == "interval":
            claim.ci_low = round(claim.value - spread, 10)
            claim.ci_high = round(claim.value + spread, 10)
        else:
            claim.stddev = spread


def _group_by_unit(reads: list[ParsedScore]) -> list[list[ParsedScore]]:
    """A bare number has its column's unit, but "1.5 s" must not take that of "12 ms"."""
    units = [unit for unit in dict.fromkeys([read.score.unit for read in reads]) if unit]
    if len(units) < 2:
        return [reads]
    return [[read for read in reads if (read.score.unit or units[0]) == unit] for unit in units]


def _build_row_labels(table: Table) -> list[RowLabels]:
    """For each row, those of its cells and groups that say what was measured."""
    columns = table.having(*LABEL_ROLES, "category")
    if not columns and not any(table.groups):
        return [()] * len(table.groups)
    known: dict[tuple[str, ...], RowLabels] = {}
    group_role: ColumnRole = (
        "dataset" if _are_datasets(set(table.groups) - {""}, table.registry) else "category"
    )
    heads: list[tuple[ColumnRole, str]] = [
        (group_role, ""),
        *((column.role, to_printed_text(column.leaf) or "label") for column in columns),
    ]
    rows = zip(table.groups, *([cell.text for cell in c.cells] for c in columns), strict=True)
    return [
        known.get(texts) or known.setdefault(texts, _build_labels(texts, heads, table.registry))
        for texts in rows
    ]


def _are_datasets(groups: set[str], registry: Registry) -> bool:
    """Beside the name of a known benchmark, a group that is spelt like it names another."""
    found = [read_terms(text, registry) for text in groups]
    unfamiliar = [terms.other for terms in found if terms.other and not terms.dataset]
    are_named = all(
        looks_like_name(text) and not get_word_list("model_family").is_in(text)
        for text in unfamiliar
    )
    return are_named and 0 < len(unfamiliar) <= sum(bool(terms.dataset) for terms in found)


def _build_labels(
    texts: tuple[str, ...], heads: list[tuple[ColumnRole, str]], registry: Registry
) -> RowLabels:
    labels = (Label(text, *head) for text, head in zip(texts, heads, strict=True) if text)
    kept = (
        label if label.role != "category" else _extract_group_label(label, registry)
        for label in labels
    )
    return tuple(filter(None, kept))


def _extract_group_label(group: Label, registry: Registry) -> Label | None:
    """All of a group's text, or the metric of one such as "From English (BLEU)"."""
    if _is_label(group.text, registry):
        return group
    bracketed = group.text.rpartition("(")[2]
    is_metric = (
        "(" in group.text
        and not group.key
        and classify_term(bracketed.rstrip(")"), registry) == "metric"
    )
    return Label(bracketed.rstrip(")"), "metric") if is_metric else None


def _is_label(group: str, registry: Registry) -> bool:
    """A group such as "Contrastive loss" only sorts the methods, whatever its last word."""
    terms = read_terms(group, registry)
    is_metric = (
        not terms.metric
        or terms.direction != "unknown"
        or classify_term(terms.metric, registry) == "metric"
    )
    return terms.is_recognised and not terms.other and is_metric


def _read_ranks(table: Table) -> dict[int, float]:
    cells = [cell for column in table.having("rank")[:1] for cell in column.cells]
    ranks = (parse_number(cell.text.partition("\n")[0].strip("#=.")) for cell in cells)
    return {row: rank for row, rank in enumerate(ranks) if rank and rank > 0}  # 0 is unranked
