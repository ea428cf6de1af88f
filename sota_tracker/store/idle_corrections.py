"""Finds the corrections in sota.toml that change nothing, such as one with a misspelt name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields

from duckdb import DuckDBPyConnection

from sota_tracker.records import Measure
from sota_tracker.records.models import MethodFacts
from sota_tracker.records.settings import Correction
from sota_tracker.registry.corrections import applies_to_source, describe_row_values, renames_method
from sota_tracker.registry.registry import Registry
from sota_tracker.store.board_links.relabel import relabel
from sota_tracker.store.correction_tracking import find_followed_corrections
from sota_tracker.store.exclusions import find_extended_exclusions
from sota_tracker.store.rows import stream_rows

_COLUMNS = """
    SELECT source, measure, target, list(column_id) AS column_ids FROM stored.measures
    SEMI JOIN (FROM stored.claims WHERE valid_to IS NULL) USING (column_id)
    LEFT JOIN derived.board_links USING (column_id, source, document) GROUP BY ALL
"""
_COLUMNS_WITH_METHOD = """
    SELECT DISTINCT column_id FROM stored.claims JOIN derived.names USING (method)
    WHERE valid_to IS NULL AND method_key = ?
"""
_CORRECTED_RESULT = "SELECT 1 FROM derived.results WHERE contains(correction, ?) LIMIT 1"
_SELECTORS = ("source", "dataset", "split", "metric", "method")
_CHECK_NAMES = "Check the names with `sota search`, or remove it."


def find_idle_corrections(
    connection: DuckDBPyConnection, registry: Registry, sources: Sequence[str] = ()
) -> list[str]:
    """A sentence for each. With `sources`, corrections of other sources are left out."""
    selected, applied = _find_selected_columns(connection, registry)
    followed = find_followed_corrections(connection, registry)
    followed |= find_extended_exclusions(connection, registry)
    messages = []
    for index, correction in enumerate(registry.corrections):
        if index in followed:
            continue
        if sources and not any(applies_to_source(correction, source) for source in sources):
            continue
        if not selected[index]:
            cause = f"no column has those names. {_CHECK_NAMES}"
        elif correction.method and selected[index].isdisjoint(
            _list_columns_with_method(connection, registry.method(correction.method).key)
        ):
            cause = f"no source prints that method there. {_CHECK_NAMES}"
        elif index not in applied and not _changes_rows(connection, correction):
            cause = "the results have those values, or a later one overrides it. Remove it."
        else:
            continue
        names = ", ".join(
            f'{key} = "{name}"' for key in _SELECTORS if (name := getattr(correction, key))
        )
        messages.append(f"Correction {index + 1} in sota.toml ({names}) changes nothing: {cause}")
    return messages


def _changes_rows(connection: DuckDBPyConnection, correction: Correction) -> bool:
    has_facts = any(getattr(correction, fact.name) is not None for fact in fields(MethodFacts))
    if has_facts or correction.exclude or renames_method(correction):
        return True
    sentence = describe_row_values(correction)
    return bool(sentence and connection.execute(_CORRECTED_RESULT, [sentence]).fetchall())


def _find_selected_columns(
    connection: DuckDBPyConnection, registry: Registry
) -> tuple[dict[int, set[str]], set[int]]:
    """The column ids that each correction selects, and the corrections that change a column."""
    selected: dict[int, set[str]] = defaultdict(set)
    applied: set[int] = set()
    for column in stream_rows(connection, _COLUMNS):
        values, source = column["measure"], column["source"]
        measure = Measure(**values | {"parts": tuple(values.get("parts", ()))})
        meaning = registry.interpret(measure, source)
        if column["target"]:
            meaning = relabel(measure, meaning, column["target"], source, registry)
        applied.update(meaning.applied_by)
        for index in meaning.selected_by:
            if applies_to_source(registry.corrections[index], source):
                selected[index].update(column["column_ids"])
    return selected, applied


def _list_columns_with_method(connection: DuckDBPyConnection, method_key: str) -> list[str]:
    found = connection.execute(_COLUMNS_WITH_METHOD, [method_key]).fetchall()
    return [column_id for (column_id,) in found]
