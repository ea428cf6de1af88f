"""Notes beside the snapshots that say which document each one is.

The manifest lists the copies behind a source's stored results, so that they can be read again
without the database. The journal lists what a run has fetched so far, in case it is cut short.
"""

import hashlib
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import orjson

from sota_tracker.files import translate_write_errors, write_whole
from sota_tracker.records.crawls import Capture, KnownDocument, ReachedBy
from sota_tracker.redaction.urls import UrlMasker

JOURNAL_LIFETIME = 48 * 3600  # seconds for which an interrupted run's pages are reused
_DIRECTORY = "sources"


@dataclass(slots=True, kw_only=True)
class Entry:
    document: str
    capture: Capture
    reached_by: ReachedBy = "start"
    first_page: str = ""
    fetched_at: float = 0  # only in the journal

    @classmethod
    def of(cls, document: str, known: KnownDocument) -> Self:
        return cls(
            document=document,
            capture=known.capture,
            reached_by=known.reached_by,
            first_page=known.first_page,
        )


class SnapshotManifest:
    def __init__(self, snapshots: Path, source: str) -> None:
        name = hashlib.sha256(source.encode()).hexdigest()[:20]  # any name gives a safe file name
        self._manifest = snapshots / _DIRECTORY / f"{name}.jsonl"
        self._journal = self._manifest.with_suffix(".journal")

    def stored(self) -> dict[str, Entry]:
        return {entry.document: entry for entry in _read_entries(self._manifest)}

    def record(self, entries: Iterable[Entry]) -> None:
        content = _encode_entries(entries)
        if not self._manifest.is_file() or self._manifest.read_bytes() != content:
            write_whole(self._manifest, content)

    def redact(self, masker: UrlMasker) -> None:
        """Mask the URLs that were recorded under an earlier masking rule."""

        def mask_address(url: str) -> str:
            return masker.mask_link(masker.redact_text(url))

        for file in (self._manifest, self._journal):
            entries = list(_read_entries(file))
            before = _encode_entries(entries)
            for entry in entries:
                entry.document = mask_address(entry.document)
                entry.first_page = mask_address(entry.first_page)
                entry.capture.url = mask_address(entry.capture.url)
            if (after := masker.redact_text(_encode_entries(entries).decode()).encode()) != before:
                write_whole(file, after)

    def interrupted(self) -> dict[str, Capture]:
        """What runs that never reached the database fetched not long ago."""
        oldest = time.time() - JOURNAL_LIFETIME
        entries = _read_entries(self._journal)
        return {entry.document: entry.capture for entry in entries if entry.fetched_at > oldest}

    def note(self, document: str, capture: Capture) -> None:
        entry = Entry(document=document, capture=capture, fetched_at=time.time())
        with translate_write_errors(self._journal):
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("ab") as journal:
                journal.write(b"\n" + orjson.dumps(entry))  # ends any line that a kill cut short

    def clear_journal(self) -> None:
        self._journal.unlink(missing_ok=True)

    def forget(self) -> None:
        self.clear_journal()
        self._manifest.unlink(missing_ok=True)


def list_recorded_snapshots(snapshots: Path) -> set[str]:
    """The snapshots that an offline rebuild, or the end of an interrupted crawl, would read."""
    files = (snapshots / _DIRECTORY).glob("[0-9a-f]*")
    return {entry.capture.snapshot for file in files for entry in _read_entries(file)}


def _encode_entries(entries: Iterable[Entry]) -> bytes:
    return b"".join(orjson.dumps(entry) + b"\n" for entry in entries)


def _read_entries(file: Path) -> Iterator[Entry]:
    with suppress(FileNotFoundError), file.open("rb") as lines:
        for line in lines:
            try:
                values = orjson.loads(line)
            except orjson.JSONDecodeError:
                continue
            yield Entry(**values | {"capture": Capture(**values["capture"])})
