"""Writes the current results to a file or a stream."""

from pathlib import Path
from typing import TextIO

from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.fetch.local import resolve_local_path
from sota_tracker.files import replace_atomically
from sota_tracker.publish.delimited import escape_json, write_csv
from sota_tracker.publish.pwc import write_pwc
from sota_tracker.records.workspace import Workspace
from sota_tracker.store import exports

_FORMATS = {
    ".parquet": "parquet",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "pwc",
}


def export(
    connection: DuckDBPyConnection, workspace: Workspace, out: Path | TextIO, format: str | None
) -> int:
    if not isinstance(out, Path):
        _write_text(connection, out, format or "csv")
        return exports.count_results(connection)
    target = out.resolve()
    own = (workspace.database.resolve(), workspace.settings_file.resolve())
    if target in own or target.is_relative_to(workspace.snapshots.resolve()):
        raise SotaError(f"{out} belongs to the workspace. Export to another file.")
    if out.is_file() and _is_source_file(connection, workspace, out):
        raise SotaError(f"{out} is read by a source of this workspace. Export to another file.")
    format = format or _FORMATS.get(out.suffix.lower())
    if format is None:
        raise SotaError(
            f"Cannot tell a format from the name {out}. "
            f"End it with one of {', '.join(_FORMATS)}, or give --format."
        )
    with replace_atomically(out) as temporary_path:
        if format == "parquet":
            exports.write_parquet(connection, temporary_path)
        else:
            with temporary_path.open("w", encoding="utf-8", newline="") as stream:
                _write_text(connection, stream, format)
    return exports.count_results(connection)


def _is_source_file(connection: DuckDBPyConnection, workspace: Workspace, file: Path) -> bool:
    """A file that `sota.toml` names, or one in a folder that has given results."""
    named = (
        resolve_local_path(location, workspace.root).resolve()
        for source in workspace.settings().sources.values()
        for location in (source.location, *source.more_locations)
        if location
    )
    spellings = {file.absolute(), file.resolve()}
    return file.resolve() in named or any(exports.is_read_from(connection, s) for s in spellings)


def _write_text(connection: DuckDBPyConnection, stream: TextIO, format: str) -> None:
    if format == "csv":
        write_csv(
            exports.list_export_columns(connection),
            exports.stream_export_tuples(connection),
            stream,
        )
    elif format == "jsonl":
        stream.writelines(
            f"{escape_json(line)}\n" for line in exports.iter_credited_json(connection)
        )
    elif format == "pwc":
        write_pwc(map(dict, exports.stream_results_by_dataset(connection)), stream)
    elif format == "parquet":
        raise SotaError("Parquet is not text. Name a file: sota export --out results.parquet")
    else:
        raise SotaError(f"{format!r} is not an export format. Use parquet, csv, jsonl or pwc.")
