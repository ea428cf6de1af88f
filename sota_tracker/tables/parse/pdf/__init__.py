"""Recovers tables, metadata and references from the text and rules of a PDF."""
