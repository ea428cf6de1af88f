"""Reads registry files: the bundled ones, and those with which a workspace extends them."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import rtoml

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.validation import parse_toml, validate_model
from sota_tracker.registry.entries import Benchmark, Metric, Overrides, Task
from sota_tracker.registry.names import normalize_key
lazy from sota_tracker.registry.file_validation import RegistryFile

Tables = dict[str, dict[str, Any]]
# A workspace's registry files, read once so that every worker process sees the same content.
type RegistryOverlay = tuple[tuple[Path, bytes], ...]


@dataclass
class Entries:
    """Registry entries by key, in the order they were read. Later spellings win."""

    metrics: Tables = field(default_factory=dict)
    benchmarks: Tables = field(default_factory=dict)
    tasks: Tables = field(default_factory=dict)

    def extended(self, values: dict[str, Any]) -> Entries:
        return Entries(
            _merge_tables(self.metrics, values.get("metrics", {})),
            _merge_tables(self.benchmarks, values.get("benchmarks", {})),
            _merge_tables(self.tasks, values.get("tasks", {})),
        )

    def all_metrics(self) -> list[Metric]:
        return [Metric(**entry) for entry in self.metrics.values()]

    def all_benchmarks(self) -> list[Benchmark]:
        defaults = {task["name"]: task.get("defaults", {}) for task in self.tasks.values()}
        entries = (
            defaults.get(entry["task"], {}) | entry if entry.get("uses_task_defaults") else entry
            for entry in self.benchmarks.values()
        )
        return [Benchmark(**_build_nested(entry)) for entry in entries]

    def all_tasks(self) -> list[Task]:
        return [Task(**_build_nested(entry)) for entry in self.tasks.values()]


def _read_bundled(path: Path) -> dict[str, Any]:
    """Every extract and refresh reads these files, and rtoml takes a seventh of tomllib's time."""
    return rtoml.loads(path.read_text(encoding="utf-8"))


@cache
def load_word_lists(name: str) -> dict[str, Any]:
    return _read_bundled(get_bundled_directory("data") / "registry" / "words" / f"{name}.toml")


@cache
def load_bundled_entries() -> Entries:
    entries = Entries()
    for path in list_registry_files(get_bundled_directory("data") / "registry"):
        entries = entries.extended(_add_names(_flatten_tasks(_read_bundled(path))))
    return entries


def list_registry_files(folder: Path) -> list[Path]:
    # Editors and macOS leave hidden companions beside a file.
    return sorted(path for path in folder.glob("*.toml") if not path.name.startswith("."))


def read_overlay(directory: Path) -> RegistryOverlay:
    return tuple((path, path.read_bytes()) for path in list_registry_files(directory))


def apply_overlay(entries: Entries, overlay: RegistryOverlay) -> Entries:
    for path, content in overlay:
        values = _add_names(_flatten_tasks(parse_toml(content, path)))
        checked = validate_model(RegistryFile, values, path).model_dump(warnings=False)
        entries = entries.extended(_keep_stated_fields(checked, values))
    return entries


def _flatten_tasks(values: dict[str, Any]) -> dict[str, Any]:
    """Gives tasks the file's `area`, and the benchmarks under a task its name."""
    area = {"area": values.pop("area")} if "area" in values else {}
    for name, task in _list_tables(values.get("tasks")):
        task |= area | task
        if isinstance(task.get("benchmarks"), dict):
            nested = task.pop("benchmarks")
            for _, entry in _list_tables(nested):
                entry |= {"task": name, "uses_task_defaults": True, **entry}
            if isinstance(values.setdefault("benchmarks", {}), dict):
                values["benchmarks"] |= nested
    return values


def _list_tables(section: object) -> list[tuple[str, Any]]:
    """Anything that is not a table is left for validation to refuse."""
    items = section.items() if isinstance(section, dict) else ()
    return [(name, entry) for name, entry in items if isinstance(entry, dict)]


def _add_names(table: dict[str, Any]) -> dict[str, Any]:
    """An entry's key is its name."""
    for section in ("metrics", "benchmarks", "tasks"):
        for name, entry in _list_tables(table.get(section)):
            entry["name"] = name
            for metric_name, metric in _list_tables(entry.get("metrics")):
                metric["name"] = metric_name
    return table


def _keep_stated_fields(checked: Any, stated: Any) -> Any:
    """Validated values without the defaults, which would overwrite a bundled entry's facts."""
    if isinstance(stated, dict):
        return {key: _keep_stated_fields(checked[key], value) for key, value in stated.items()}
    return checked


def _merge_tables(old: Tables, new: Tables) -> Tables:
    """An entry whose name is already there, in any spelling, extends it."""
    merged = dict(old)
    for name, entry in new.items():
        key = name if name in entry.get("exact", ()) or name in merged else normalize_key(name)
        known = merged.pop(key, None)
        merged[key] = _extend_entry(known, entry) | {"name": known["name"]} if known else entry
    return merged


def _extend_entry(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Lists and tables grow; single values, and a range, are replaced."""
    entry = old | new
    for key in old.keys() & new.keys() - {"range"}:
        if isinstance(old[key], dict):
            entry[key] = _extend_entry(old[key], new[key])
        elif isinstance(old[key], list):
            entry[key] = list(dict.fromkeys([*old[key], *new[key]]))
    return entry


def _build_nested(entry: dict[str, Any]) -> dict[str, Any]:
    """`entry` with its inner tables as dataclasses."""
    built = dict(entry)
    if "metrics" in entry:
        built["metrics"] = {name: Metric(**keys) for name, keys in entry["metrics"].items()}
    if "tasks" in entry:
        built["tasks"] = {name: Overrides(**keys) for name, keys in entry["tasks"].items()}
    if "defaults" in entry:
        built["defaults"] = Overrides(**entry["defaults"])
    return built
