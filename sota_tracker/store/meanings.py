"""Asks the registry about each distinct column, name and config, and keeps the answers for SQL."""

import hashlib
from collections.abc import Iterator
from typing import Any

import orjson
lazy from duckdb import DuckDBPyConnection

from sota_tracker.records import Measure
from sota_tracker.registry.corrections import describe_row_values, renames_method
from sota_tracker.registry.meaning import BASES, Meaning
from sota_tracker.store.board_links.relabel import relabel
from sota_tracker.store.bulk import insert_rows
from sota_tracker.store.correction_tracking import ColumnLineage
from sota_tracker.store.exclusions import hash_selectors
from sota_tracker.store.rows import Row, stream_rows
lazy from sota_tracker.registry.registry import Registry

TABLES = ("columns", "names", "settings", "overrides", "facts")

# The ranking converts between these units of time (see `derived.nanoseconds`).
_TIME_UNITS = {"ns", "us", "µs", "μs", "ms", "s", "sec", "secs", "seconds", "min", "minutes", "h"}
# Any other unit, such as cm beside m, would rank numbers that do not compare.
_UNITS_THAT_SHARE_A_BOARD = {None, "percent", "fraction", "dB"}

_IN_CHANGED_DOCUMENTS = "SEMI JOIN changed_documents USING (source, document)"


def interpret_changes(connection: DuckDBPyConnection, registry: Registry) -> None:
    """Brings the lookup tables up to date for the documents in `changed_documents`."""
    interpret_columns(connection, registry, "changed_documents")
    _delete_documents(connection, "facts", "changed_documents")
    insert_rows(connection, "derived.names", _iter_names(connection, registry))
    insert_rows(connection, "derived.settings", _iter_settings(connection, registry))
    insert_rows(connection, "derived.facts", _iter_facts(connection, registry))


def _delete_documents(connection: DuckDBPyConnection, table: str, documents: str) -> None:
    connection.execute(
        f"DELETE FROM derived.{table} WHERE (source, document) IN (FROM {documents})"
    )


def interpret_columns(connection: DuckDBPyConnection, registry: Registry, documents: str) -> None:
    """Replaces the columns of the documents in the table `documents`, following their links."""
    for table in ("overrides", "columns"):
        _delete_documents(connection, table, documents)
    overrides: list[Row] = []
    lineage = ColumnLineage(connection, registry)

    def columns() -> Iterator[Row]:
        for stored in stream_rows(
            connection,
            f"""SELECT column_id, source, document, measure, target,
                    coalesce(first_page, document) AS first_page
                FROM stored.measures SEMI JOIN {documents} USING (source, document)
                LEFT JOIN derived.board_links USING (column_id, source, document)
                LEFT JOIN stored.documents USING (source, document)""",
        ):
            fields = stored.pop("measure")
            measure = Measure(**fields | {"parts": tuple(fields.get("parts", ()))})
            meaning = registry.interpret(measure, stored["source"])
            if stored["target"]:
                meaning = relabel(measure, meaning, stored["target"], stored["source"], registry)
            meaning = lineage.inherit_corrections(meaning, stored["column_id"], stored["source"])
            overrides.extend(_build_overrides(stored, meaning, registry))
            yield _build_column(stored, measure, meaning)

    insert_rows(connection, "derived.columns", columns())
    insert_rows(connection, "derived.overrides", overrides)


def _build_column(stored: Row, measure: Measure, meaning: Meaning) -> Row:
    page = stored["source"], stored["first_page"]
    origin = _compute_digest(page, measure.quoted_from)
    board_id = _compute_digest(
        meaning.board_key,
        _get_board_unit(meaning.unit),
        None if meaning.identified else page,
    )
    if stored["target"]:
        board_id = stored["target"]["board_id"]
    return stored | {
        "origin": origin,
        "board_id": board_id,
        "series_id": _compute_digest(
            origin, board_id, measure.metric_text, measure.dataset, meaning.unit
        ),
        "task": meaning.task,
        "area": meaning.area,
        "dataset": meaning.dataset,
        "dataset_aliases": meaning.dataset_aliases,
        "dataset_inferred": meaning.dataset_inferred,
        "protocol_keys": meaning.protocol_keys,
        "method_keys": meaning.method_keys,
        "split_basis": meaning.split_basis,
        "split_order": meaning.split_order,
        "is_primary_metric": meaning.is_primary_metric,
        "split": meaning.split,
        "metric": meaning.metric,
        "metric_text": measure.metric_text,
        "unit": meaning.unit,
        "source_direction": (
            "unknown" if measure.direction_stated_by == "user" else measure.direction
        ),
        "evidence": [
            {
                "direction": item.direction,
                "basis": item.basis,
                "strength": BASES.index(item.basis),
                "reason": item.reason,
            }
            for item in meaning.evidence
        ],
        "identified": meaning.identified,
        "metric_guessed": meaning.metric_guessed,
        "low": meaning.low,
        "high": meaning.high,
        "points": meaning.points,
        "percentable": meaning.percentable,
        "proportion": meaning.proportion,
        "test_size": meaning.test_size,
        "closed_test_set": meaning.closed_test_set,
        "config": orjson.dumps(dict(meaning.config), option=orjson.OPT_SORT_KEYS).decode(),
        "corrections": meaning.corrections,
    }


def _build_overrides(stored: Row, meaning: Meaning, registry: Registry) -> list[Row]:
    """One row for each corrected method of the column, however many corrections name it."""
    by_method: dict[str | None, dict[str, Any]] = {}
    for correction in registry.method_corrections(stored["source"], meaning):
        key = registry.method(correction.method).key if correction.method else None
        row = by_method.setdefault(key, stored | {"method_key": key})
        said = []
        if correction.alias_of and renames_method(correction):
            alias = registry.method(correction.alias_of)
            row |= {"alias": correction.alias_of, "alias_key": alias.key, "alias_role": alias.role}
            said.append(f"{correction.method} is listed as {correction.alias_of}")
        if correction.exclude:
            row["excluded_because"] = correction.reason
            row["exclusion_id"] = hash_selectors(correction)
            said.append(f"{correction.method or 'A column from ' + stored['source']} is excluded")
        if said:
            _append_sentence(row, "correction", f"{'; '.join(said)}: {correction.reason}")
        if correction.set and (sentence := describe_row_values(correction)):
            _append_sentence(row, "value_correction", sentence)
            row["values"] = row.get("values", {}) | correction.set.config
            row["paper_url"] = correction.set.paper_url or row.get("paper_url")
            row["paper_title"] = correction.set.paper_title or row.get("paper_title")
    of_column = by_method.get(None, {}).get("values", {})
    for row in by_method.values():
        if config := of_column | row.pop("values", {}):
            row["config"] = orjson.dumps(config, option=orjson.OPT_SORT_KEYS).decode()
    return list(by_method.values())


def _append_sentence(row: Row, key: str, sentence: str) -> None:
    row[key] = f"{row[key]} {sentence}" if key in row else sentence


def _iter_names(connection: DuckDBPyConnection, registry: Registry) -> Iterator[Row]:
    for row in stream_rows(
        connection,
        f"""SELECT method FROM stored.claims {_IN_CHANGED_DOCUMENTS}
            EXCEPT SELECT method FROM derived.names""",
    ):
        name = registry.method(row["method"])
        yield row | {"method_key": name.key, "role": name.role}


def _iter_settings(connection: DuckDBPyConnection, registry: Registry) -> Iterator[Row]:
    for row in stream_rows(
        connection,
        f"""SELECT config FROM stored.claims {_IN_CHANGED_DOCUMENTS}
            UNION SELECT config FROM derived.columns
            UNION SELECT config FROM derived.overrides WHERE config IS NOT NULL
            EXCEPT SELECT config FROM derived.settings""",
    ):
        for key, value in orjson.loads(row["config"]).items():
            for setting in registry.parse_setting(key, str(value)):
                yield row | {
                    "printed_key": key,
                    "key": setting.key,
                    "value": setting.value,
                    "kind": setting.kind,
                }


def _iter_facts(connection: DuckDBPyConnection, registry: Registry) -> Iterator[Row]:
    for row in stream_rows(
        connection,
        f"""SELECT source, document, facts FROM stored.documents {_IN_CHANGED_DOCUMENTS}
            SEMI JOIN (FROM seen_documents WHERE results > 0) USING (source, document)
            WHERE json_array_length(facts) > 0""",
    ):
        for fact in row.pop("facts"):
            benchmark = Measure(metric="", metric_text="", dataset=fact["dataset"])
            yield row | fact | {"dataset": registry.interpret(benchmark, row["source"]).dataset}


def _get_board_unit(unit: str | None) -> str | None:
    if unit in _UNITS_THAT_SHARE_A_BOARD:
        return None
    return "ms" if unit in _TIME_UNITS else unit


def _compute_digest(*parts: object) -> str:
    return hashlib.blake2b(orjson.dumps(parts), digest_size=8).hexdigest()
