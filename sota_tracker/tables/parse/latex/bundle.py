"""Packs a LaTeX project into one text, so that a snapshot holds every file that was read.

The main file comes first. Each other file follows a comment line that gives its path.
"""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from sota_tracker.errors import UnreadableError
from sota_tracker.tables.parse.latex.expander import Expander, FileLoader

_INCLUDABLE_SUFFIXES = frozenset({".tex", ".bbl", ".bib", ".sty"})
_FILE_HEADER = "\n%%% sota-tracker file: "
_DOCUMENT_CLASS = re.compile(
    r"(?m)^[^%\n]{0,200}?\\documentclass(?!.{0,200}\{(?:subfiles|standalone)\})"
)
_DOCUMENT_START = re.compile(r"(?m)^[ \t]*\\begin\s*\{document\}")


def pack_project(source: str, name: str, load_file: FileLoader) -> tuple[str, list[str]]:
    """The bundle of the main file `name`, and the paths of the other files in it."""
    loaded: dict[str, str | None] = {}

    def load_project_file(path: str) -> str | None:
        path = posixpath.normpath(path)
        is_inside = not path.startswith(("/", "../")) and path.isprintable()
        if path not in loaded and is_inside and posixpath.splitext(path)[1] in _INCLUDABLE_SUFFIXES:
            loaded[path] = load_file(path)
        return loaded.get(path)

    load_project_file(get_bbl_name(name))
    with suppress(UnreadableError):  # the scraper meets the same error, and reports it
        Expander(load_project_file, name).expand(source, name)
    files = {path: text for path, text in loaded.items() if text is not None}
    return source + "".join(f"{_FILE_HEADER}{path}\n{text}" for path, text in files.items()), list(
        files
    )


def unpack_project(bundle: str) -> tuple[str, dict[str, str]]:
    """The text of the main file, and that of the others by path."""
    source, *sections = re.sub(r"\r\n?", "\n", bundle).split(_FILE_HEADER)
    return source, {path: text for path, _, text in (each.partition("\n") for each in sections)}


def get_bbl_name(name: str) -> str:
    return f"{posixpath.splitext(name)[0]}.bbl"


def is_main_file(source: str) -> bool:
    has_class = "\\documentclass" in source
    return bool(_DOCUMENT_CLASS.search(source) if has_class else _DOCUMENT_START.search(source))


def pack_projects(paths: Iterable[str], load_file: FileLoader) -> dict[str, str]:
    """The bundle of each document among the .tex files `paths`, by the path of its main file.

    A file that no main file includes is a document only if it is outside every project's directory.
    """
    sources = {path: load_file(path) or "" for path in paths}
    main_paths = [path for path, source in sources.items() if is_main_file(source)]
    directories = tuple(posixpath.join(posixpath.dirname(path), "") for path in main_paths)
    bundles: dict[str, str] = {}
    included: set[str] = set()
    for path in [*main_paths, *(each for each in sources if not each.startswith(directories))]:
        directory, name = posixpath.split(path)
        loader = partial(_load_relative, load_file, directory)
        bundles[path], files = pack_project(sources[path], name, loader)
        included.update(posixpath.join(directory, file) for file in files if file != name)
    return {path: bundle for path, bundle in bundles.items() if path not in included}


def _load_relative(load_file: FileLoader, directory: str, path: str) -> str | None:
    return load_file(posixpath.join(directory, path))
