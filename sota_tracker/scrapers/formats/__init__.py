"""Readers for generic document formats."""
