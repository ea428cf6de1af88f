"""Collects the evidence that a table gives for the direction of its metrics."""
