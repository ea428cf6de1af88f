"""Makes corrections follow renames, and finds those that a run left without a match."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import orjson
lazy from duckdb import DuckDBPyConnection

from sota_tracker.records import Measure
from sota_tracker.registry.corrections import applies_to_source, describe_direction_and_unit
from sota_tracker.registry.meaning import Meaning
from sota_tracker.store.schema import read_sql
lazy from sota_tracker.registry.registry import Registry

_APPLIED = """
    WITH applied AS (
        SELECT source, correction FROM derived.results WHERE correction IS NOT NULL
        UNION
        SELECT source, unnest(corrections) FROM derived.columns
        WHERE len(corrections) > 0
            AND column_id IN (SELECT column_id FROM stored.claims WHERE valid_to IS NULL)
    )
    FROM applied"""
_FORMER_MEASURES = """
    WITH RECURSIVE lineage AS (
        SELECT new_name, old_name FROM stored.renames WHERE kind = 'column'
        UNION
        SELECT lineage.new_name, earlier.old_name FROM lineage
        JOIN stored.renames AS earlier ON earlier.new_name = lineage.old_name AND kind = 'column'
    )
    SELECT new_name, measure FROM lineage JOIN stored.measures ON column_id = old_name
    ORDER BY ALL"""


class AppliedCorrection(NamedTuple):
    source: str
    description: str


class ColumnLineage:
    """The earlier headers of renamed columns, whose corrected direction and unit they inherit."""

    def __init__(self, connection: DuckDBPyConnection, registry: Registry) -> None:
        self._registry = registry
        self._former_measures: defaultdict[str, list[str]] = defaultdict(list)
        if any(correction.direction or correction.unit for correction in registry.corrections):
            for column_id, measure in connection.execute(_FORMER_MEASURES).fetchall():
                self._former_measures[column_id].append(measure)

    def inherit_corrections(self, meaning: Meaning, column_id: str, source: str) -> Meaning:
        """A column that has corrections under its present header inherits none."""
        for encoded in self._former_measures.get(column_id, ()):
            if meaning.corrections:
                break
            fields = orjson.loads(encoded)
            measure = Measure(**fields | {"parts": tuple(fields.get("parts", ()))})
            former = self._registry.interpret(measure, source)
            selected = (self._registry.corrections[index] for index in former.applied_by)
            inherited = [c for c in selected if applies_to_source(c, source) and not c.alias_of]
            directions = [item for item in former.evidence if item.basis == "correction"]
            if any(correction.direction for correction in inherited):
                meaning = replace(meaning, evidence=(*directions, *meaning.evidence))
            if any(correction.unit for correction in inherited):
                meaning = replace(meaning, unit=former.unit)
            meaning = replace(
                meaning,
                corrections=tuple(filter(None, map(describe_direction_and_unit, inherited))),
            )
        return meaning


def follow_renames(connection: DuckDBPyConnection) -> None:
    """Extend `derived.overrides` to the later names of the methods and columns that it selects."""
    if connection.execute("FROM derived.overrides LIMIT 1").fetchall():
        while connection.execute(read_sql("derive/follow_renames")).fetchall()[0][0]:
            pass


def load_applied_corrections(connection: DuckDBPyConnection) -> set[AppliedCorrection]:
    """Return each correction that affects a current result, with that result's source."""
    return set(map(AppliedCorrection._make, connection.execute(_APPLIED).fetchall()))


def find_followed_corrections(connection: DuckDBPyConnection, registry: Registry) -> set[int]:
    """Return the index of each correction that is in effect on a source that renamed something."""
    rows = connection.execute("SELECT DISTINCT source FROM stored.renames").fetchall()
    sources = {source for (source,) in rows}
    applied = load_applied_corrections(connection) if sources and registry.corrections else ()
    return {
        index
        for index, correction in enumerate(registry.corrections)
        for source, description in applied
        if source in sources
        and applies_to_source(correction, source)
        and f": {correction.reason}" in description
        and (correction.method or "") in description
    }


def describe_unmatched_corrections(
    connection: DuckDBPyConnection, applied_before: set[AppliedCorrection]
) -> list[str]:
    unmatched = applied_before and applied_before - load_applied_corrections(connection)
    return [
        f'{source}: a correction no longer matches any of its results: "{description}". '
        "If the source renamed them, update the correction in sota.toml."
        for source, description in sorted(unmatched)
    ]
