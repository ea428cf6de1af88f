"""Writes files so that readers see the old content or the new, never a part."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sota_tracker.errors import SotaError, StoreError

DRAFTS = ".*.partial"  # the pattern of what a killed process may leave behind


@contextmanager
def translate_write_errors(path: Path) -> Iterator[None]:
    """Turns a failed write, such as on a full disk, into a message."""
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"Could not write {path}: {error.strerror or error}. What was stored is intact. "
            "Check the path, its permissions and the free space, then run again."
        ) from None


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block succeeds."""
    with translate_write_errors(path):
        target = path.resolve() if path.is_symlink() else path  # so that a link stays one
        exists = target.exists()
        if exists and not target.is_file():
            raise SotaError(f"{path} is not a regular file. Name a file to write.")
        draft = target.with_name(DRAFTS.replace("*", f"sota-{os.urandom(8).hex()}"))
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if exists:
                draft.touch(0o600)  # the file may be private
            yield draft
            if exists:
                shutil.copymode(target, draft)
            draft.replace(target)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


def write_whole(path: Path, content: bytes, *, fsync: bool = False) -> None:
    """A `precious` file cannot be fetched again, so it is made to survive a power cut."""
    with replace_atomically(path) as draft, draft.open("wb") as file:
        file.write(content)
        if fsync:
            file.flush()
            os.fsync(file.fileno())
