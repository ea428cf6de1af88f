"""Edits the sources in `sota.toml`, keeping the rest as the user wrote it."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Any

import tomlkit
from filelock import FileLock
from tomlkit.items import InlineTable

from sota_tracker.errors import SotaError
from sota_tracker.files import write_whole
from sota_tracker.records.workspace import Workspace


class SettingsText:
    """The file's text, and the values that it should hold after the edits so far."""

    def __init__(self, workspace: Workspace) -> None:
        self._file = workspace.settings_file
        self._values = workspace.raw_settings()
        self.sources: dict[str, Any] = self._values.setdefault("sources", {})
        self.text = self._file.read_text(encoding="utf-8-sig")

    def add(self, name: str, entry: Mapping[str, Any]) -> None:
        self.sources[name] = entry
        document = tomlkit.parse(self.text)
        if isinstance(listed := document.get("sources"), InlineTable):
            listed[name] = _build_inline_table(entry)
            self._set_text(tomlkit.dumps(document))
            return
        # At the end, since a table put anywhere else may capture the keys that follow it.
        table = tomlkit.dumps({"sources": {name: dict(_build_inline_table(entry).value.items())}})
        self._set_text(f"{self.text.rstrip()}\n\n{table}".lstrip())

    def remove(self, name: str) -> None:
        if self.sources.pop(name, None) is not None:
            document: Any = tomlkit.parse(self.text)
            del document["sources"][name]
            self._set_text(_keep_following_comments(self.text, tomlkit.dumps(document)))

    def _set_text(self, text: str) -> None:
        with suppress(tomllib.TOMLDecodeError):
            if {"sources": {}} | tomllib.loads(text) == self._values:
                self.text = text
                return
        raise SotaError(
            f"{self._file} is laid out in a way that this edit would damage, so it was left as it "
            "is. Edit its [sources] by hand."
        )


@contextmanager
def edit_settings(workspace: Workspace) -> Iterator[SettingsText]:
    workspace.require()
    file = workspace.settings_file
    # Not the writer's lock, so that a source can be added during a long refresh.
    with FileLock(workspace.root / ".settings.lock"):
        settings = SettingsText(workspace)
        before = settings.text
        yield settings
        if settings.text != before:
            newline = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
            write_whole(file, settings.text.replace("\n", newline).encode(), fsync=True)


def _build_inline_table(values: Mapping[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    for key, value in values.items():
        table[key] = _build_inline_table(value) if isinstance(value, Mapping) else value
    return table


def _keep_following_comments(before: str, after: str) -> str:
    """tomlkit counts the comments above a table as part of the one before it."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    lines = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        lines += new[new_start:new_end]
        if kind == "delete":
            last = takewhile(lambda line: line.strip()[:1] in ("", "#"), reversed(old[start:end]))
            lines.append("".join(reversed(list(last))).lstrip("\n"))
    return "".join(lines)
