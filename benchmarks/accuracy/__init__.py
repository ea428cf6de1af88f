"""Scores the product on labelled sets of real documents."""
