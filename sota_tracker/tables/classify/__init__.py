"""Decides orientation, column roles, header row types and table type."""
