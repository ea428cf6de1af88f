"""Checks the tables of a draft against the tracked results."""
