"""Reads a local LaTeX project, without leaving the directory of its main file."""

from functools import partial
from pathlib import Path

from sota_tracker.records import Document
from sota_tracker.tables.parse.latex.bundle import pack_project, pack_projects

MAX_INCLUDED_BYTES = 128 << 20  # the ACL Anthology's .bib file has 80 MB


def read_project(path: Path, content: bytes) -> bytes:
    """`content`, followed by the files that it includes, as UTF-8."""
    bundle, files = pack_project(_decode(content), path.name, partial(_load_file, path.parent))
    return bundle.encode(errors="replace") if files else content


def drop_project_parts(files: set[Path], directory: Path) -> set[Path]:
    """`files` without the .tex files that another includes, and the PDFs compiled from the rest."""
    sources = {file for file in files if file.suffix == ".tex"}
    paths = sorted(file.relative_to(directory).as_posix() for file in sources)
    documents = {directory / path for path in pack_projects(paths, partial(_load_file, directory))}
    return files - sources - {file.with_suffix(".pdf") for file in documents} | documents


def _load_file(root: Path, relative_path: str) -> str | None:
    """None for a file that is missing, or that a symbolic link puts outside `root`."""
    try:
        path = (root / relative_path).resolve()
        is_readable = path.is_relative_to(root.resolve()) and path.is_file()
        return (
            _decode(path.read_bytes())
            if is_readable and path.stat().st_size <= MAX_INCLUDED_BYTES
            else None
        )
    except OSError, ValueError:
        return None


def _decode(content: bytes) -> str:
    return Document("", content).text if content else ""
