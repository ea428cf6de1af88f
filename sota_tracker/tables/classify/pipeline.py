"""Runs the classifiers that decide a table's layout: its orientation, then its column roles."""

from dataclasses import replace

from sota_tracker.tables.classify.column_features import profile_columns
from sota_tracker.tables.classify.column_roles import assign_roles, classify_columns
from sota_tracker.tables.classify.document_entities import DocumentEntities
from sota_tracker.tables.classify.orientation import classify_orientation
from sota_tracker.tables.pins import pin_columns
from sota_tracker.tables.structure.blanks import fill_blank_labels
from sota_tracker.tables.structure.transpose import name_header_columns, transpose
from sota_tracker.tables.table import Table


def classify_layout(table: Table, entities: DocumentEntities) -> Table:
    """Return `table` with a role on each column, and transposed if its columns are methods."""
    table = profile_columns(pin_columns(table), entities)
    orientation = classify_orientation(table, entities)
    table = assign_roles(table, classify_columns(table, orientation.label))
    table = fill_blank_labels(replace(table, orientation=orientation))
    if orientation.label == "rows" or not table.having("score", "value"):
        return table
    table = profile_columns(pin_columns(transpose(table)), entities)
    return name_header_columns(assign_roles(table, classify_columns(table, "rows")))
