"""Crawl benchmark leaderboards into DuckDB and publish rankings a researcher can cite."""

from sota_tracker.errors import SotaError
from sota_tracker.tracker import Tracker

__all__ = ["SotaError", "Tracker"]
