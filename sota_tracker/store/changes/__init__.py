"""Compares a document with its last accepted reading: its changes, and any objection."""
