"""Shortens absolute file paths, such as a checkpoint's, which name users and machines."""

import os
import re
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

_NAME = r"""[^/\\\s"',;|()\[\]{}<>+]++"""
_PATH = re.compile(
    r"""(?<![^\s"'=,;|(\[{<:+])(?P<root>file://|~|[A-Za-z]:)?[/\\](?:\\(?=\w))?(?=[A-Za-z._])"""
    rf"(?P<parts>(?:{_NAME}(?: {_NAME}){{0,3}}[/\\]{{1,2}})*{_NAME})[/\\]?"
)
# On a web page, a path that starts otherwise is more likely part of a URL.
_SYSTEM_ROOT = re.compile(
    r"(?i)(?:home|users?|root|mnt|media|volumes|private|data|tmp|var|opt|srv|usr|scratch|nfs|fsx"
    r"|gpfs|lustre|raid|storage|shared?|work|workspace|project|content|kaggle|checkpoint|app)s?\d*"
)
_HOME_ROOTS = ("home", "users")
_GENERIC_NAME = re.compile(
    r"(?i)(?:[\W_\d]|checkpoints?|ckpt|global|step|epoch|iter|final|best|last|latest|model|merged"
    r"|hf|weights|outputs?|pt|bin|safetensors)+"
)
_HUB_CACHE = re.compile(r"(?:models|datasets)--(.+)")


def shorten_paths(text: str, *, is_local: bool) -> str:
    """Replace each absolute path in `text` with its last name and a hash that keeps it distinct.

    `is_local` says that the text comes from a local file.
    """
    if "/" not in text and "\\" not in text:
        return text
    return _shorten_paths(text, is_local)


def abbreviate_paths(text: str, workspace_root: Path) -> str:
    """Write the paths and file: URLs in a message relative to `workspace_root`, or else to `~`."""
    home = Path(os.path.expanduser("~")).absolute()  # noqa: PTH111 (Path.home can raise)
    for directory, name, prefix in ((workspace_root, ".", ""), (home, "~", "~/")):
        if directory == directory.parent:
            continue
        spellings = "|".join(map(re.escape, (directory.as_uri(), str(directory))))
        pattern = rf"""(?<![^\s"'`(])(?:{spellings})"""
        text = re.sub(rf"{pattern}(?![^\s\"'`):,])", name, text)
        text = re.sub(f"{pattern}/", prefix, text)
    return text


@lru_cache(maxsize=4096)
def _shorten_paths(text: str, is_local: bool) -> str:
    return _PATH.sub(lambda path: _shorten_path(path, is_local), text)


def _shorten_path(path: re.Match[str], is_local: bool) -> str:
    parts = re.split(r"[/\\]+", path["parts"])
    if not path["root"]:
        is_posix = path[0][0] == "/" and (is_local or _SYSTEM_ROOT.fullmatch(parts[0]))
        if len(parts) < 2 or not (is_posix or path[0].startswith("\\\\")):
            return path[0]
    for part in parts:
        if cached := _HUB_CACHE.fullmatch(part):
            return cached[1].replace("--", "/")
    # "checkpoint-500" alone does not say which run it is of. A user's name is never kept.
    minimum = 2 if parts[0].lower() in _HOME_ROOTS else min(1, len(parts) - 1)
    start = max(len(parts) - 1, minimum)
    while start > minimum and _GENERIC_NAME.fullmatch(parts[start]):
        start -= 1
    tag = blake2b("/".join(parts).encode(errors="replace"), digest_size=3).hexdigest()
    return f"{'/'.join(parts[start:]) or 'home'} (path {tag})"
