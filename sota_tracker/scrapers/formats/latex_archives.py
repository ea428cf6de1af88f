"""Packs the LaTeX projects in an archive, such as an Overleaf download or an arXiv source."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from sota_tracker.scrapers.format_detection import LATEX_SUFFIXES
from sota_tracker.scrapers.formats.archives import Member
lazy from sota_tracker.tables.parse.latex.bundle import pack_projects


def merge_project_files(members: Iterable[Member]) -> Iterator[Member]:
    """Yields other members as they come, and then one member for each LaTeX document."""
    sources: dict[str, str] = {}
    for member in members:
        if posixpath.splitext(member.name)[1] in LATEX_SUFFIXES:
            document = member.open()
            sources[posixpath.normpath(member.name)] = document.text if document.content else ""
        else:
            yield member
    if paths := [path for path in sources if path.endswith(".tex")]:
        for path, bundle in pack_projects(paths, sources.get).items():
            yield replace(member, name=path, _read=partial(bundle.encode, errors="replace"))
