"""Finds the header, body and notes of a grid, and normalizes its shape."""
