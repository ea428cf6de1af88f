"""Finds methods by any spelling of their names, and reads their facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.store.lookup import build_ambiguity_error, has_words, parse_typed_words
from sota_tracker.store.rows import stream_rows
lazy from sota_tracker.registry.method_names import parse_method_name
lazy from sota_tracker.store.bulk import encode_json_parameter

_MAX_CANDIDATES = 16


@dataclass(frozen=True, slots=True)
class MethodRow:
    """A row of the `methods` view."""

    method_id: str
    family_id: str
    method: str
    organisation: str | None
    parameters: float | None
    active_parameters: float | None
    open_weights: bool | None
    license: str | None
    release_date: date | None
    aliases: list[str]
    role: str
    organisation_basis: str | None
    parameters_basis: str | None
    active_parameters_basis: str | None
    open_weights_basis: str | None
    license_basis: str | None
    release_date_basis: str | None


def read_methods(connection: DuckDBPyConnection, method_ids: Sequence[str]) -> list[MethodRow]:
    """Return the rows of `method_ids`, in that order."""
    query = "FROM methods WHERE method_id IN (SELECT unnest($ids::JSON::VARCHAR[]))"
    rows = stream_rows(connection, query, {"ids": encode_json_parameter(method_ids)})
    by_id = {row["method_id"]: MethodRow(**row) for row in rows}
    return [by_id[method_id] for method_id in method_ids if method_id in by_id]


def find_method_ids(connection: DuckDBPyConnection, name: str) -> list[str]:
    """Return the methods that `name` is the id, the display name or any spelling of."""
    rows = connection.execute(
        """WITH spellings AS (
                SELECT list(name) AS names FROM derived.method_names
                WHERE key = $key AND context = derived.method_context(NULL, NULL, NULL, NULL)
            )
            SELECT method_id FROM methods, spellings
            WHERE method_id IN ($name, $key) OR method = $name OR list_has_any(aliases, names)
            QUALIFY rank() OVER (
                ORDER BY method_id != $name, method != $name, method_id != $key
            ) = 1
            ORDER BY method_id""",
        {"name": name.strip(), "key": parse_method_name(name).key},
    ).fetchall()
    return [method_id for (method_id,) in rows]


def find_one_method(connection: DuckDBPyConnection, name: str) -> MethodRow:
    """Return the method that `name` means. The error lists the candidates if there are several."""
    words = parse_typed_words(name)
    method_ids = find_method_ids(connection, name)
    if not method_ids:
        condition = has_words("array_to_string(aliases, ' ')", words)
        rows = connection.execute(
            f"""SELECT method_id FROM methods WHERE {condition}
                ORDER BY length(method), method_id LIMIT {_MAX_CANDIDATES}"""
        ).fetchall()
        method_ids = [method_id for (method_id,) in rows]
    methods = read_methods(connection, method_ids)
    if not methods:
        raise SotaError(f"No method is called {name!r}. `sota search TEXT` lists methods.")
    if len(methods) > 1:
        raise build_ambiguity_error(
            name, "methods", [f"{row.method} (id {row.method_id})" for row in methods]
        )
    return methods[0]


def read_identity_evidence(connection: DuckDBPyConnection, result_id: str) -> str | None:
    """Return why the result's `method_id` is not simply that of its printed name."""
    rows = connection.execute(
        """SELECT evidence FROM derived.method_assignments
            SEMI JOIN (FROM stored.claims WHERE result_id = $id AND valid_to IS NULL)
                USING (column_id, result_id, method)""",
        {"id": result_id},
    ).fetchall()
    return str(rows[0][0]) if rows else None
