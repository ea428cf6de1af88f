"""A copy of the database without the sources that a site leaves out, ranked again without them."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from sota_tracker.records.workspace import Workspace
from sota_tracker.redaction.urls import MASK
from sota_tracker.store.bulk import encode_json_parameter
from sota_tracker.store.database import (
    attach,
    create_scratch_directory,
    get_site_database,
    open_for_edit,
)
from sota_tracker.store.rows import get_database_file
from sota_tracker.store.schema import quote_literal
lazy from sota_tracker.store.erase import erase_sources

_KEPT = "source NOT IN (SELECT unnest($omitted::JSON::VARCHAR[]))"
# Covers all that the copy's rankings and changes follow from.
_SIGNATURE = f"""
    SELECT layout, registry, $omitted,
        (SELECT sum(hash(source, document, digest)) FROM derived.documents WHERE {_KEPT}),
        (SELECT sum(hash(observed_at, position)) FROM stored.changes WHERE {_KEPT}),
        (SELECT sum(hash(exclusion_id, column_id, method)) FROM stored.exclusions WHERE {_KEPT})
    FROM derived.state"""


class StoredSource(NamedTuple):
    source: str
    locations: list[str]  # its own, and any local or masked one that its results came from
    is_removed: bool
    is_authenticated: bool


def load_stored_sources(connection: DuckDBPyConnection) -> list[StoredSource]:
    rows = connection.execute(
        f"""SELECT source, list_distinct([location, masked]) || coalesce(files, []),
            removed_at IS NOT NULL, authenticated IS TRUE
        FROM stored.sources LEFT JOIN (
            SELECT source, min(document) FILTER (contains(document, '{MASK}')) AS masked,
                min(url, 2) FILTER (starts_with(url, 'file:')) AS files
            FROM stored.documents WHERE result_count > 0 GROUP BY source
        ) USING (source) ORDER BY source"""
    ).fetchall()
    return list(map(StoredSource._make, rows))


@contextmanager
def open_without_sources(
    connection: DuckDBPyConnection,
    workspace: Workspace,
    omitted: Collection[str],
    now: datetime,
    *,
    is_cached: bool,
) -> Iterator[DuckDBPyConnection]:
    """Yield a read-only connection to a copy of `connection`'s database that lacks `omitted`.

    With `is_cached` the copy is kept, and ranked again only when the other sources' results change.
    The caller holds the workspace's lock.
    """
    cache = get_site_database(workspace)
    if not omitted:
        if is_cached:
            cache.unlink(missing_ok=True)
        yield connection
        return
    names = encode_json_parameter(sorted(omitted))
    inputs = connection.execute(_SIGNATURE, {"omitted": names}).fetchall()
    signature = sha256(ascii(inputs).encode()).hexdigest()
    original = Path(get_database_file(connection))
    with create_scratch_directory(cache) as directory:
        copy = directory / "site.duckdb"
        is_reusable = is_cached and _read_signature(cache) == signature
        shutil.copy(cache if is_reusable else original, copy)
        with open_for_edit(copy, workspace) as editor:
            if is_reusable:
                _copy_health(editor, original, names)
            else:
                erase_sources(editor, workspace, omitted, now)
                editor.execute("CREATE TABLE derived.site AS SELECT ? AS signature", [signature])
        with attach(copy.replace(cache) if is_cached else copy, "READ_ONLY") as reader:
            yield reader


def _read_signature(cache: Path) -> str | None:
    with suppress(duckdb.Error), attach(cache, "READ_ONLY") as connection:
        return str(connection.execute("FROM derived.site").fetchall()[0][0])
    return None


def _copy_health(editor: DuckDBPyConnection, original: Path, omitted: str) -> None:
    """Copy the tables that every run changes, such as the time of each source's last success."""
    editor.execute(f"ATTACH {quote_literal(str(original))} AS original (TYPE duckdb, READ_ONLY)")
    for table in ("sources", "documents"):
        editor.execute(
            f"CREATE OR REPLACE TABLE stored.{table} AS FROM original.stored.{table} WHERE {_KEPT}",
            {"omitted": omitted},
        )
