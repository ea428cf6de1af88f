"""The entry point of the table reader: from the grids of one document to its claims.

The stages are structure, layout classification (orientation and column roles), table type, header
row types, and claims. Each returns a new value and revises no earlier decision.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sota_tracker.records import Claim, Document, Reading, TableReport
from sota_tracker.tables.claims.disambiguate import (
    disambiguate_fallback_datasets,
    disambiguate_rows,
    disambiguate_tables,
)
from sota_tracker.tables.claims.entrants import Entrants
from sota_tracker.tables.claims.methods import read_name
from sota_tracker.tables.claims.scores import Scores
from sota_tracker.tables.classify.document_entities import DocumentEntities
from sota_tracker.tables.classify.header_row_classifier import (
    assign_header_roles,
    classify_header_rows,
)
from sota_tracker.tables.classify.pipeline import classify_layout
from sota_tracker.tables.classify.table_classifier import classify_table, count_result_headers
from sota_tracker.tables.direction.direction_propagation import propagate_directions
from sota_tracker.tables.grid import Grid
from sota_tracker.tables.labels.document_evidence import attach_document_evidence
from sota_tracker.tables.labels.phrases import find_only_model
from sota_tracker.tables.labels.provenance import assign_readme_provenance
from sota_tracker.tables.labels.split_settings import move_settings_to_split
from sota_tracker.tables.labels.stated_method import find_stated_method
from sota_tracker.tables.labels.table_context import TableContext, read_topic
from sota_tracker.tables.page import Page
from sota_tracker.tables.pins import check_pins_matched, get_grid_title, select_grids
from sota_tracker.tables.structure.pipeline import structure_grid
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list

NOT_RESULTS_REASON = "its numbers are classified as settings or statistics"


class _TableEntry(NamedTuple):
    table: Table
    entities: DocumentEntities
    report: TableReport


def read_grids(grids: Iterable[Grid], document: Document, page: Page | None = None) -> Reading:
    """Apply the pins of `document.definition`. The reading's claims are a list."""
    grids = list(grids)
    reading = Reading(
        tables=[TableReport(g.locator, to_printed_text(get_grid_title(g))) for g in grids]
    )
    page = page or Page()
    entries = _classify_layouts(grids, document, page, reading.tables)
    tables = [entry.table for entry in entries]
    page = _update_own_method(page, tables)
    result_tables = list(_select_result_tables(entries, document, page))
    tables_with_context = [(table, context) for table, context, _ in result_tables]
    attach_document_evidence(tables_with_context, page, document)
    disambiguate_fallback_datasets(tables_with_context)
    claims_by_table: list[tuple[Table, TableContext, list[Claim]]] = []
    for table, context, report in result_tables:
        entrants = Entrants(table, page, document.definition, reading.skips)
        stated_method = find_stated_method(table, page)
        method = stated_method or _infer_method(table, tables, page) or _get_file_name(document)
        rows = entrants.rows(method, is_stated=bool(stated_method))
        claims = Scores(table, context, rows, entrants.footnotes, document, reading.skips).claims()
        disambiguate_rows(claims, document.registry)
        claims_by_table += [(table, context, claims)] if claims else []
        report.results += len(claims)
    disambiguate_tables(claims_by_table, document.registry)
    reading.claims = [claim for *_, claims in claims_by_table for claim in claims]
    move_settings_to_split(reading.claims, document)
    assign_readme_provenance(reading.claims, document, page)
    if len(claims_by_table) > 1:
        propagate_directions([entry[1:] for entry in claims_by_table], document.registry)
    _finish_reports(reading)
    return reading


def _classify_layouts(
    grids: list[Grid], document: Document, page: Page, reports: list[TableReport]
) -> list[_TableEntry]:
    """Return the tables of the selected grids, with column roles and with methods in rows."""
    selected_indexes = select_grids(grids, document)
    structured: list[tuple[Table, TableReport]] = []
    for index, (grid, report) in enumerate(zip(grids, reports, strict=True)):
        if index in selected_indexes:
            structured += [(t, report) for t in structure_grid(grid, page, document.parse_context)]
        else:
            report.skipped_because = "another table is pinned"
    printed_tables = [table for table, _ in structured]
    document_entities = DocumentEntities(printed_tables, page.own_method)
    entries = []
    for table, report in structured:
        entities = document_entities.exclude_table(table)
        entries.append(_TableEntry(classify_layout(table, entities), entities, report))
    transposed_tables = [entry.table for entry in entries if entry.table.transposed]
    check_pins_matched(printed_tables + transposed_tables, document)
    return entries


def _select_result_tables(
    entries: list[_TableEntry], document: Document, page: Page
) -> Iterator[tuple[Table, TableContext, TableReport]]:
    file_name = _get_file_name(document)
    contexts = {
        index: read_topic(table, page, file_name)
        for index, (table, _, _) in enumerate(entries)
        if table.having("score", "value")
    }
    header_counts = count_result_headers((entries[i].table, contexts[i]) for i in contexts)
    for index, (table, entities, report) in enumerate(entries):
        _report_layout(table, report)
        if (context := contexts.get(index)) is None:
            report.skipped_because = "no column holds scores"
            continue
        table_type = classify_table(table, context, header_counts, len(contexts) == 1)
        report.predictions.append(("table type", table_type))
        if table_type.label != "results":
            report.skipped_because = NOT_RESULTS_REASON
            continue
        header_rows = classify_header_rows(table, context, entities)
        report.predictions += [(f"header row {i + 1}", header_rows[i]) for i in header_rows]
        table = replace(assign_header_roles(table, header_rows), table_type=table_type)
        yield table, context, report


def _report_layout(table: Table, report: TableReport) -> None:
    report.columns += [(column.title, column.role) for column in table.columns]
    report.predictions.append(("methods in", table.orientation))
    report.predictions += [(f'"{c.title}"', c.prediction) for c in table.columns if c.prediction]


def _update_own_method(page: Page, tables: list[Table]) -> Page:
    """The tables' own "X (ours)" says more than a title does, if they mark only one name."""
    cells = (cell for table in tables for column in table.having("method") for cell in column.cells)
    names = (read_name(cell.text) for cell in cells if "urs" in cell.text)
    marked = {name.method for name in names if name.is_own}
    is_variant = page.own_method and any(page.own_method in name for name in marked)
    return replace(page, own_method=marked.pop()) if len(marked) == 1 and not is_variant else page


def _infer_method(table: Table, tables: list[Table], page: Page) -> str:
    """For a table without names: the one system of other tables in its caption, else the page's."""
    if table.having("method"):
        return ""
    caption = to_printed_text(table.caption)
    if caption and (page.own_method or "\0") not in caption:
        columns = (column for other in tables[:50] for column in other.having("method"))
        names = {read_name(text).method for column in columns for text in column.sample}
        named = [
            n for n in names if len(n) > 2 and re.search(rf"\b{re.escape(n)}(?![\w-])", caption)
        ]
        headers = {level for column in table.columns for level in column.levels}
        if len(named) == 1 and not (
            named[0] in headers or get_word_list("generic").is_all_of(named[0])
        ):
            return named[0]
    return page.own_method or find_only_model(caption) or page.title


def _get_file_name(document: Document) -> str:
    path = document.path
    while re.fullmatch(r"\.[a-zA-Z]\w{0,7}", path.suffix):
        path = path.with_suffix("")
    is_anonymous = path.name.casefold() in ("readme", "index")
    return (path.parent.name if is_anonymous else path.name) or document.url


def _finish_reports(reading: Reading) -> None:
    reading.skips = +reading.skips
    for report in reading.tables:
        report.columns = list(dict.fromkeys(report.columns))
        if report.results:
            report.skipped_because = None
        else:
            report.skipped_because = report.skipped_because or "no row has a name and a score"
    if reading.tables and not reading.claims:
        first = reading.tables[0]
        reading.empty_because = (
            f"no table holds results ({first.locator}: {first.skipped_because}). "
            "See `sota extract --explain`, and pin the table or its columns if it is wrong."
        )
