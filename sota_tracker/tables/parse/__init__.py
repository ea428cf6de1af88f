"""Converts a document format to grids."""
