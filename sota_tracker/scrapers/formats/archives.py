"""Unpacks gzip, zip and tar, within one allowance for a document and everything inside it."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document
from sota_tracker.scrapers.format_detection import (
    LATEX_SUFFIXES,
    READABLE_SUFFIXES,
    detect_binary_format,
)

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 512 * MEGABYTE
MAX_EXPANSION = 200  # real feeds shrink 5 to 50 times; deflate can reach 1,000
ALWAYS_ALLOWED_BYTES = 32 * MEGABYTE
MAX_MEMBERS = 1_000_000
MAX_DEPTH = 3

_DAMAGE = (
    OSError, EOFError, RuntimeError, ValueError, zlib.error, ZstdError, zipfile.BadZipFile,
    tarfile.TarError,
)  # fmt: skip


class PastLimitError(UnreadableError):
    """Ends the whole archive, where any other failure costs only one member."""


class DecompressionBudget:
    """What is left for unpacking one document."""

    def __init__(self, document: Document) -> None:
        self._url = document.url
        self.bytes = max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * len(document.content))
        self._members = MAX_MEMBERS

    def spend(self, size: int, members: int = 1) -> None:
        self.bytes -= size
        self._members -= members
        if self.bytes < 0:
            raise self.refusal(f"expands past the limit of {MAX_EXPANSION} times its size")
        if self._members < 0:
            raise self.refusal(f"holds more than the limit of {MAX_MEMBERS:,} files")

    def check_file(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise self.refusal(f"holds a file past the limit of {MAX_FILE_BYTES // MEGABYTE} MB")

    def refusal(self, cause: str) -> PastLimitError:
        return PastLimitError(f"{self._url} {cause}. Unpack it and add the files that you need.")


@dataclass(frozen=True, slots=True)
class Member:
    """A file in an archive. Open it before asking for the next one."""

    name: str
    archive: Document
    _read: Callable[[], bytes]

    def open(self) -> Document:
        url = self.archive.url + ("/" if "#" in self.archive.url else "#") + quote(self.name)
        with _translate_archive_errors(url):
            return replace(self.archive, url=url, content=self._read(), media_type="", charset=None)


def is_archive(document: Document) -> bool:
    kind = detect_binary_format(document.content)
    if kind == "gzip":
        with _translate_archive_errors(document.url):
            return detect_binary_format(_gunzip(document.content, 512)) == "tar"
    return kind in ("zip", "tar")


def decompress_gzip(document: Document, allowance: DecompressionBudget) -> Document:
    with _translate_archive_errors(document.url):
        content = _gunzip(document.content, min(allowance.bytes, MAX_FILE_BYTES) + 1)
    allowance.spend(len(content))
    allowance.check_file(len(content))
    return replace(document, content=content)


def iter_members(document: Document, allowance: DecompressionBudget) -> Iterator[Member]:
    """The files that could hold results, in the archive's own order."""
    list_files = (
        _iter_zip_files if detect_binary_format(document.content) == "zip" else _iter_tar_files
    )
    with _translate_archive_errors(document.url):
        for name, size, read in list_files(document, allowance):
            path = PurePosixPath(name.lstrip("/"))
            is_readable = path.suffix.lower() in READABLE_SUFFIXES or path.suffix in LATEX_SUFFIXES
            if is_readable and not path.name.startswith((".", "~$")):
                allowance.check_file(size)
                yield Member(str(path), document, read)


def open_zip(document: Document, allowance: DecompressionBudget) -> zipfile.ZipFile:
    """The stated sizes can be trusted: `zipfile` reads no further than them."""
    with _translate_archive_errors(document.url):
        archive = zipfile.ZipFile(io.BytesIO(document.content))
    allowance.spend(sum(file.file_size for file in archive.filelist), len(archive.filelist))
    return archive


def read_zip_member(
    document: Document, names: Iterable[str], budget: DecompressionBudget
) -> bytes | None:
    """The first of `names` that the zip file holds. Only that member counts against `budget`."""
    with _translate_archive_errors(document.url):
        archive = zipfile.ZipFile(io.BytesIO(document.content))
        present = set(archive.namelist())
        for file in (archive.getinfo(name) for name in names if name in present):
            budget.spend(file.file_size)
            budget.check_file(file.file_size)
            return _read_zipped(archive, file)
    return None


def _iter_zip_files(
    document: Document, allowance: DecompressionBudget
) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    archive = open_zip(document, allowance)
    for file in archive.filelist:
        if not file.is_dir():
            yield file.filename, file.file_size, partial(_read_zipped, archive, file)


def _read_zipped(archive: zipfile.ZipFile, file: zipfile.ZipInfo) -> bytes:
    with archive.open(file) as stream:
        return stream.read(file.file_size + 1)


def _iter_tar_files(
    document: Document, allowance: DecompressionBudget
) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    with tarfile.open(fileobj=io.BytesIO(document.content)) as archive:
        while file := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            allowance.spend(file.size + tarfile.BLOCKSIZE)
            if file.isfile() and (stream := archive.extractfile(file)):
                yield file.name, file.size, stream.read


def _gunzip(content: bytes, most: int) -> bytes:
    """In pieces, since one large read holds the result twice."""
    result = io.BytesIO()
    with gzip.open(io.BytesIO(content)) as stream:
        while piece := stream.read(min(MEGABYTE, most - result.tell())):
            result.write(piece)
    return result.getvalue()


@contextmanager
def _translate_archive_errors(url: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UnreadableError(
            f"{url} cannot be unpacked: {error}. Download it again, or unpack it and add its files."
        ) from None
