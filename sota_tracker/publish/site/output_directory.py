"""The site's output directory, and the manifest of the files that rendering wrote.

Files are rendered in units, such as the pages of one board. The manifest keeps each unit's
signature and files, so a unit is rendered again only if its signature changes or a file is damaged.
Between manifests a journal names each file before it is written, so that a killed render leaves no
file that the next one would take for the user's.
"""

# ruff: noqa: PTH103, PTH105, PTH113, PTH123, PTH202 - pathlib is as slow as writing a page

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import FileIO
from pathlib import Path
from typing import NamedTuple

import orjson

from sota_tracker.errors import SotaError

type File = tuple[str, str]  # path within the site, text

_JOURNAL = ".sota-journal"
_PARTIAL = ".sota-partial"
_GENERATED_PATH = re.compile(r"(?:[\w-]+/)*[\w-]+\.[a-z]+", re.ASCII)


class _ManifestEntry(NamedTuple):
    signature: str
    sizes: dict[str, int]  # by path


@dataclass(frozen=True)
class RenderReport:
    folder: Path
    files: int
    written: int
    removed: int
    left_out: tuple[str, ...] = ()  # sources that are not published
    private: tuple[str, ...] = ()  # sources shown only because this is a local preview


class WriteResult(NamedTuple):
    sizes: dict[str, int]  # by path
    changed_count: int


class Writer:
    """Writes files into the directory, from this process or another."""

    def __init__(self, root: str, owned_paths: frozenset[str]) -> None:
        self._root = root
        self._owned_paths = owned_paths
        self._directories: set[str] = set()
        self._journal: FileIO | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Writer, (self._root, self._owned_paths)

    def write_units(self, units: Iterable[Iterable[File]]) -> list[WriteResult]:
        try:
            return [self._write_unit(files) for files in units]
        finally:
            if self._journal:
                self._journal.close()
            self._journal = None

    def _write_unit(self, files: Iterable[File]) -> WriteResult:
        sizes, changed = {}, 0
        for path, text in files:
            content = text.encode(errors="replace")
            sizes[path] = len(content)
            self.require_free(path)
            if path not in self._owned_paths or not _has_content(f"{self._root}/{path}", content):
                self._replace_file(path, content)
                changed += 1
        return WriteResult(sizes, changed)

    def require_free(self, path: str) -> None:
        if path not in self._owned_paths and os.path.lexists(f"{self._root}/{path}"):
            raise SotaError(
                f"{self._root}/{path} was not written by `sota render`, and is left as it is. "
                "Move it away, or render to another directory with `--out DIR`."
            )

    def _replace_file(self, path: str, content: bytes) -> None:
        if (directory := path.rpartition("/")[0]) not in self._directories:
            os.makedirs(f"{self._root}/{directory}", exist_ok=True)
            self._directories.add(directory)
        self._journal = self._journal or FileIO(f"{self._root}/{_JOURNAL}", "a")
        self._journal.write(f"\n{path}".encode())
        partial = f"{self._root}/{_PARTIAL}-{os.getpid()}"
        _write_bytes(partial, content)
        os.replace(partial, f"{self._root}/{path}")


def _has_content(file: str, content: bytes) -> bool:
    if not os.path.isfile(file) or os.path.getsize(file) != len(content):
        return False
    with open(file, "rb", buffering=0) as stream:
        return stream.read() == content


def _write_bytes(file: str, content: bytes) -> None:
    with FileIO(file, "w") as stream:
        offset = 0
        while offset < len(content):  # a disk that is nearly full takes a part before it refuses
            offset += stream.write(content[offset:])


class OutputDirectory:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._prefix = f"{root}/"
        self._manifest = root / ".sota-manifest"
        self._journal = root / _JOURNAL
        self._old_manifest = self._read_manifest()
        journalled = self._journal.read_text().split() if self._journal.exists() else ()
        self._interrupted = frozenset(journalled)
        self._new_manifest: dict[str, _ManifestEntry] = {}
        self._written_count = 0
        self._owned_paths = self._interrupted.union(
            *(unit.sizes for unit in self._old_manifest.values())
        )
        self.writer = Writer(str(root), self._owned_paths)

    def reuse_unit(self, unit: str, signature: str) -> bool:
        """Keeps the unit's files if they were made from the same data and are intact."""
        entry = self._old_manifest.get(unit)
        if entry is None or entry.signature != signature or not self._is_intact(unit):
            return False
        self._new_manifest[unit] = entry
        return True

    def reuse_all_units(self, unit: str, signature: str) -> bool:
        """Like `reuse_unit` for all units at once, given one whose signature covers the others."""
        if not self.reuse_unit(unit, signature) or not all(
            map(self._is_intact, self._old_manifest)
        ):
            return False
        self._new_manifest = dict(self._old_manifest)
        return True

    def write_unit(self, unit: str, signature: str, files: Iterable[File]) -> None:
        self.record_unit(unit, signature, *self.writer.write_units([files]))

    def record_unit(self, unit: str, signature: str, written: WriteResult) -> None:
        self._new_manifest[unit] = _ManifestEntry(signature, written.sizes)
        self._written_count += written.changed_count

    def list_paths(self) -> list[str]:
        """The files kept or written so far."""
        return [path for unit in self._new_manifest.values() for path in unit.sizes]

    def finish(self) -> RenderReport:
        """Removes the owned files that were neither kept nor written, and records the rest."""
        current = set(self.list_paths())
        obsolete = [
            self._root / p for p in self._owned_paths - current if _GENERATED_PATH.fullmatch(p)
        ]
        obsolete = [file for file in obsolete if file.is_file()]
        for file in obsolete:
            file.unlink()
        self._remove_empty_directories({parent for file in obsolete for parent in file.parents})
        if self._new_manifest != self._old_manifest:
            self._write_manifest()
        for partial in self._root.glob(f"{_PARTIAL}*"):
            partial.unlink()
        self._journal.unlink(missing_ok=True)
        return RenderReport(self._root, len(current), self._written_count, len(obsolete))

    def _is_intact(self, unit: str) -> bool:
        try:
            for path, size in self._old_manifest[unit].sizes.items():
                if path in self._interrupted or os.lstat(self._prefix + path).st_size != size:
                    return False
        except FileNotFoundError:
            return False
        return True

    def _remove_empty_directories(self, directories: set[Path]) -> None:
        for directory in sorted(directories, reverse=True):
            if self._root in directory.parents and not any(directory.iterdir()):
                directory.rmdir()

    def _read_manifest(self) -> dict[str, _ManifestEntry]:
        try:
            units = orjson.loads(self._manifest.read_bytes())
            return {
                key: _ManifestEntry(signature, dict(sizes))
                for key, (signature, sizes) in units.items()
            }
        except FileNotFoundError:
            return {}
        except ValueError, TypeError, AttributeError:
            raise SotaError(
                f"{self._manifest} is damaged, so it is unknown which files there were rendered. "
                "Move the directory away and render again."
            ) from None

    def _write_manifest(self) -> None:
        with (temporary_path := self._root / _PARTIAL).open("wb") as partial:
            partial.write(
                orjson.dumps(self._new_manifest, default=tuple, option=orjson.OPT_SORT_KEYS)
            )
            partial.flush()
            os.fsync(partial.fileno())
        temporary_path.replace(self._manifest)
