"""Finds the data directories and source files that ship with the package."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def get_bundled_directory(name: Literal["data", "schemas", "scrapers", "templates"]) -> Path:
    """The directory's path in an installed wheel, or else at the top of a checkout."""
    in_wheel = _PACKAGE / "_bundled" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / name


def list_source_files(*patterns: str) -> list[Path]:
    """The package's files that match the glob `patterns`, for use in a cache key.

    A pattern with no match raises, since it would silently stop invalidating its cache.
    """
    files: list[Path] = []
    for pattern in patterns:
        if not (matches := sorted(_PACKAGE.glob(pattern))):
            raise FileNotFoundError(f"No source file matches {_PACKAGE / pattern}")
        files += matches
    return files
