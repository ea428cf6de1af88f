"""Merges boards whose columns share numbers, and names the boards that may belong together."""
