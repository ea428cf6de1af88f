"""Parses bibliographies, and resolves the citations in table cells to their entries."""
