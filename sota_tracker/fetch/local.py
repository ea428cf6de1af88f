"""Documents in files and folders."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from sota_tracker.errors import FetchError
from sota_tracker.fetch.messages import GoneError, Response, build_too_large_error
from sota_tracker.records.sources import DEFAULT_MEGABYTES
from sota_tracker.redaction.api_keys import mask_api_keys
lazy from sota_tracker.fetch.latex import drop_project_parts, read_project

_SHOWN_THOUGH_HIDDEN = ".eval_results"
_NEVER_RESULTS = ("node_modules", "__pycache__", "__MACOSX")
_RELATIVE_LINK = re.compile(rb"^\s*[-*+] \[.*\]\(<?[^:#\s)]+>?\)", re.MULTILINE)


def resolve_local_path(location: str, base: Path) -> Path:
    """The absolute path that a typed path or a file: URL names."""
    if location.startswith("file:"):
        location = os.fsdecode(unquote_to_bytes(urlsplit(location).path))
    return Path(os.path.normpath(base / os.path.expanduser(location)))  # noqa: PTH111


def read_file(path: Path, megabytes: int) -> Response:
    try:
        if not path.exists():
            raise GoneError(f"{path} does not exist. Check the path.")
        if not path.is_file():
            raise FetchError(f"{path} is not a regular file. Save its contents to one first.")
        if path.stat().st_size > megabytes << 20:
            raise build_too_large_error(str(path), megabytes)
        content = mask_api_keys(path.read_bytes())
        if path.suffix == ".tex":
            content = read_project(path, content)
        return Response(url=path.as_uri(), content=content)
    except OSError as error:
        raise FetchError(f"Could not read {path}: {error.strerror}. Check the file.") from None


def list_files(
    folder: Path, suffixes: Collection[str], excluded: Collection[Path] = ()
) -> list[Path]:
    """The files that may hold results, in a fixed order."""
    files = {path for path in _walk(folder, excluded) if path.suffix.lower() in suffixes}
    if folder / "llms.txt" in files:  # in such a site, a Markdown page stands for its twins
        pages = {path.with_suffix("") for path in files if path.suffix == ".md"}
        files -= {f for f in files if f.suffix != ".md" and pages & {f, f.with_suffix("")}}
    if any(file.suffix == ".tex" for file in files):
        files = drop_project_parts(files, folder)
    return sorted(files)


def find_site_index(folder: Path) -> Path | None:
    """The llms.txt of a saved site, which names each page once although it has several forms."""
    index = folder / "llms.txt"
    is_index = index.is_file() and _RELATIVE_LINK.search(
        read_file(index, DEFAULT_MEGABYTES).content
    )
    return index if is_index else None


def _walk(folder: Path, excluded: Collection[Path]) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise FetchError(f"Could not list {error.filename}: {error.strerror}. Check the folder.")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [
            name
            for name in folders
            if _is_shown(name)
            and Path(parent, name) not in excluded
            and not _is_own_output(Path(parent, name))
        ]
        yield from (Path(parent, name) for name in filter(_is_shown, files))


def _is_own_output(directory: Path) -> bool:
    """Whether a workspace renders its site or writes its alerts there."""
    markers = [directory / ".sota-manifest"]
    if (directory.parent / "sota.toml").exists():
        markers.append(directory / "delivered.json")
    return any(map(os.path.exists, markers))


def _is_shown(name: str) -> bool:
    """Leaves out hidden files, Office's lock files and installed packages."""
    hidden = name.startswith((".", "~$")) or name in _NEVER_RESULTS
    return not hidden or name == _SHOWN_THOUGH_HIDDEN
