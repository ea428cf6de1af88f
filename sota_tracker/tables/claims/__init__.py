"""Builds claims from a classified table."""
