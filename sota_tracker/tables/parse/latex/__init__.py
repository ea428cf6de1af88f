"""Reads tables, metadata and references from LaTeX source, without running TeX."""
