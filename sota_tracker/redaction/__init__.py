"""Removes secrets and local paths from text that is stored, printed or published."""
