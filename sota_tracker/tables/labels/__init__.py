"""Resolves headers, captions and headings to dataset, split, metric and config."""
