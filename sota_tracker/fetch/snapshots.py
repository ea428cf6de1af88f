"""Fetched bytes, compressed and stored under their SHA-256."""

import hashlib
from compression import zstd
from pathlib import Path

from sota_tracker.errors import UnreadableError
from sota_tracker.files import DRAFTS, write_whole

_SUFFIX = ".zst"
_HEADER_BYTES = 18


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, sha: str) -> Path:
        return self.folder / f"{sha[:2]}/{sha}{_SUFFIX}"

    def save(self, content: bytes) -> str:
        sha = hashlib.sha256(content).hexdigest()
        if self._read(sha) != content:  # so fetching a page again also mends its damaged snapshot
            write_whole(self.path(sha), zstd.compress(content))
        return sha

    def load(self, sha: str) -> bytes:
        content = self._read_verified(sha)
        if content is None:
            raise UnreadableError(
                f"The snapshot {self.path(sha)} is missing or damaged. "
                "Restore it from a backup, or run `sota refresh` to fetch the page again."
            )
        return content

    def size(self, sha: str) -> int | None:
        """The size of the original bytes, or None if there is no such snapshot."""
        try:
            with self.path(sha).open("rb") as file:
                return zstd.get_frame_info(file.read(_HEADER_BYTES)).decompressed_size
        except OSError, zstd.ZstdError:
            return None

    def is_intact(self, sha: str) -> bool:
        return self._read_verified(sha) is not None

    def all(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob(f"??/[0-9a-f]*{_SUFFIX}"))

    def remove_partial_files(self) -> None:
        """Clears what a killed run was writing. Call it only under the workspace's lock."""
        for path in self.folder.glob(f"*/{DRAFTS}"):
            path.unlink(missing_ok=True)

    def _read_verified(self, sha: str) -> bytes | None:
        content = self._read(sha)
        intact = content is not None and hashlib.sha256(content).hexdigest() == sha
        return content if intact else None

    def _read(self, sha: str) -> bytes | None:
        try:
            return zstd.decompress(self.path(sha).read_bytes())
        except OSError, zstd.ZstdError, MemoryError:
            return None
