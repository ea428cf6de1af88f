"""Parses the numbers, dates and text in cells."""
