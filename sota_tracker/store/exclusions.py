"""Keeps a result excluded when boards merge or split, or when its method's identity changes."""

from hashlib import blake2b

lazy from duckdb import DuckDBPyConnection

from sota_tracker.store.bulk import insert_rows, run_sql_file
from sota_tracker.store.correction_tracking import follow_renames
lazy from sota_tracker.records.settings import Correction
lazy from sota_tracker.registry.registry import Registry


def hash_selectors(correction: Correction) -> str:
    """Return the `exclusion_id` of `correction`, which does not depend on its reason."""
    names = ("source", "dataset", "split", "metric", "method")
    selectors = [getattr(correction, name) for name in names]
    return blake2b(ascii(selectors).encode(), digest_size=8).hexdigest()


def extend_exclusions(connection: DuckDBPyConnection, registry: Registry) -> None:
    """Add to `derived.overrides` and `changed_boards`. Call it once methods are identified."""
    exclusions = {hash_selectors(each): each for each in registry.corrections if each.exclude}
    connection.execute(
        "DELETE FROM stored.exclusions WHERE NOT list_contains(?::VARCHAR[], exclusion_id)",
        [list(exclusions)],
    )
    if not exclusions:
        return
    connection.execute("""
        CREATE TEMP TABLE exclusions (
            exclusion_id VARCHAR, method VARCHAR, method_key VARCHAR, reason VARCHAR,
            has_source BOOLEAN
        )""")
    rows = (
        {
            "exclusion_id": exclusion_id,
            "method": correction.method,
            "method_key": correction.method and registry.method(correction.method).key,
            "reason": correction.reason,
            "has_source": correction.source is not None,
        }
        for exclusion_id, correction in exclusions.items()
    )
    insert_rows(connection, "temp.exclusions", rows)
    run_sql_file(connection, "derive/extend_exclusions")
    connection.execute("DROP TABLE temp.exclusions")
    follow_renames(connection)


def find_extended_exclusions(connection: DuckDBPyConnection, registry: Registry) -> set[int]:
    """Return the index of each correction that excludes a current result indirectly."""
    rows = connection.execute("""
        SELECT DISTINCT exclusion_id FROM stored.exclusions AS recorded
        JOIN stored.claims AS claim USING (column_id)
        WHERE valid_to IS NULL AND coalesce(recorded.method = claim.method, true)""").fetchall()
    return {
        index
        for index, correction in enumerate(registry.corrections)
        if correction.exclude and (hash_selectors(correction),) in rows
    }
