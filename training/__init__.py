"""Trains the table classifiers in data/classifiers/. See docs/tables.md."""
