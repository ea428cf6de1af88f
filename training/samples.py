"""Runs the pipeline with the labels in place of predictions, and collects each stage's features."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sota_tracker.records import Document
from sota_tracker.records.predictions import Prediction
from sota_tracker.tables.classify.column_features import profile_columns
from sota_tracker.tables.classify.column_roles import assign_roles, extract_column_features
from sota_tracker.tables.classify.document_entities import DocumentEntities
from sota_tracker.tables.classify.header_row_classifier import extract_header_row_features
from sota_tracker.tables.classify.model import Features
from sota_tracker.tables.classify.orientation import extract_orientation_features, is_transposable
from sota_tracker.tables.classify.table_classifier import (
    count_result_headers,
    extract_table_features,
)
from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.labels.table_context import read_topic
from sota_tracker.tables.page import Page
from sota_tracker.tables.structure.blanks import fill_blank_labels
from sota_tracker.tables.structure.pipeline import structure_grid
from sota_tracker.tables.structure.transpose import name_header_columns, transpose
from sota_tracker.tables.table import Column, Orientation, Table
from training.documents import HEADER_ROW_CODES, ROLE_CODES, LabelledDocument, TableLabel

SAMPLE_WEIGHTS = {"rules": 1.0, "reviewed": 3.0, "examples": 8.0, "synthetic": 1.0}
AUGMENTED_SHARE = 0.4
AUGMENTED_WEIGHT = 0.5


class Sample(NamedTuple):
    classifier: str
    features: Features
    label: str
    weight: float
    source: str  # of the label, or "augmented"
    group: str
    location: tuple[str, str, int, str]  # document, locator, section, subject


class LabelledTable(NamedTuple):
    table: Table
    label: TableLabel
    section: int


type _Observation = tuple[LabelledTable, str, str, Features, str]  # classifier, subject, ..., label


def collect_samples(document: LabelledDocument) -> list[Sample]:
    all_tables, labelled_tables = structure_document(document)
    observations = list(_observe_tables(labelled_tables, all_tables, document.page))
    original_count = len(observations)
    generator = random.Random(document.name)
    for labelled in labelled_tables:
        if document.group and generator.random() < AUGMENTED_SHARE:
            observations += _observe_tables([_augment_table(labelled, generator)], [], Page())
    return [
        Sample(
            classifier,
            features,
            label,
            SAMPLE_WEIGHTS[labelled.label.source] if index < original_count else AUGMENTED_WEIGHT,
            labelled.label.source if index < original_count else "augmented",
            document.group,
            (document.name, labelled.table.grid.locator, labelled.section, subject),
        )
        for index, (labelled, classifier, subject, features, label) in enumerate(observations)
    ]


def structure_document(document: LabelledDocument) -> tuple[list[Table], list[LabelledTable]]:
    """Return all tables, and those that still have the shape that their labels describe."""
    parse_context = Document("https://example.org/", b"").parse_context
    all_tables, labelled_tables = [], []
    for grid in document.grids:
        tables = structure_grid(grid, document.page, parse_context)
        labels = document.labels.get(grid.locator, [])
        all_tables += tables
        if len(tables) == len(labels):
            labelled_tables += [
                LabelledTable(table, label, section)
                for section, (table, label) in enumerate(zip(tables, labels, strict=True))
                if len(label.roles) == len(table.columns) > 0
            ]
    return all_tables, labelled_tables


def _observe_tables(
    labelled_tables: list[LabelledTable], all_tables: list[Table], page: Page
) -> Iterator[_Observation]:
    document_entities = DocumentEntities(all_tables, page.own_method)
    score_tables = []
    for labelled in labelled_tables:
        entities = document_entities.exclude_table(labelled.table)
        observations, table = _observe_layout(labelled, entities)
        # The layout of a table without results is arbitrary, unless it is why it has none.
        is_arbitrary = labelled.label.table_type == "other"
        yield from observations if not is_arbitrary or labelled.label.source != "rules" else ()
        if table and table.having("score", "value"):
            score_tables.append((labelled, entities, table, read_topic(table, page, "scores")))
    header_counts = count_result_headers(entry[2:] for entry in score_tables)
    for labelled, entities, table, context in score_tables:
        label = labelled.label
        if label.table_type != "?":
            features = extract_table_features(table, context, header_counts)
            yield labelled, "table_type", "type", features, label.table_type
        if label.orientation == "rows" and len(label.second_roles) == len(table.columns[0].header):
            for level, features in extract_header_row_features(table, context, entities).items():
                if row_type := HEADER_ROW_CODES.get(label.second_roles[level]):
                    yield labelled, "header_row", f"header {level}", features, row_type


def _observe_layout(
    labelled: LabelledTable, entities: DocumentEntities
) -> tuple[list[_Observation], Table | None]:
    label = labelled.label
    observations: list[_Observation] = []

    def apply_roles(table: Table, orientation: Orientation, codes: str, subject: str) -> Table:
        all_features = extract_column_features(table, orientation)
        observations.extend(
            (labelled, "column_role", f"{subject} {index}", features, ROLE_CODES[code])
            for index, (features, code) in enumerate(zip(all_features, codes, strict=True))
            if code != "?"
        )
        return assign_roles(table, [Prediction(ROLE_CODES.get(code, "detail")) for code in codes])

    table = profile_columns(labelled.table, entities)
    if is_transposable(table):
        features = extract_orientation_features(table, entities)
        observations.append((labelled, "orientation", "orientation", features, label.orientation))
    if label.orientation == "rows":
        return observations, fill_blank_labels(apply_roles(table, "rows", label.roles, "column"))
    table = fill_blank_labels(apply_roles(table, "columns", label.roles, "column"))
    table = profile_columns(transpose(table), entities)
    if len(label.second_roles) != len(table.columns):
        return observations, None
    return observations, name_header_columns(apply_roles(table, "rows", label.second_roles, "row"))


def _augment_table(labelled: LabelledTable, generator: random.Random) -> LabelledTable:
    """Return the first rows without bold cells, and at random as a data file without context."""
    table, label, _ = labelled
    row_count = generator.choice((1, 2, 2, 3, 4, 6))
    grid: Grid = table.grid
    if generator.random() < 0.3:
        grid = Grid(rows=grid.rows, locator=grid.locator, is_data_file=True)
    columns = [
        Column(column.header, [Cell(cell.text) for cell in column.cells[:row_count]], column.number)
        for column in table.columns
    ]
    if label.orientation == "columns":
        column_count = len(table.columns[0].header) + row_count
        label = label._replace(second_roles=label.second_roles[:column_count])
    roles = (
        code if column.sample else "?" for code, column in zip(label.roles, columns, strict=True)
    )
    table = replace(
        table,
        grid=grid,
        columns=columns,
        row_numbers=table.row_numbers[:row_count],
        groups=table.groups[:row_count],
    )
    return labelled._replace(table=table, label=label._replace(roles="".join(roles)))
