"""Turns the filters of `show` and `models` into SQL conditions on `results`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.registry.names import normalize_key
from sota_tracker.store.rows import fetch_rows
from sota_tracker.store.schema import quote_literal


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Which results to keep. One whose size, say, is unknown fails a filter on size."""

    config: Mapping[str, str] = field(default_factory=dict)  # "" asks for the key to be unstated
    provenance: list[str] | None = None
    min_parameters: float | None = None
    max_parameters: float | None = None
    open_weights: bool | None = None
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True, slots=True)
class Condition:
    column: str
    sql: str


def list_method_conditions(filters: Filters) -> list[Condition]:
    """Return the conditions on the facts that `results` shares with `methods`."""
    return list(
        _compare_columns(
            ("parameters", ">=", filters.min_parameters),
            ("parameters", "<=", filters.max_parameters),
            ("open_weights", "=", filters.open_weights),
        )
    )


def list_result_conditions(
    connection: DuckDBPyConnection, filters: Filters, scope: str
) -> list[Condition]:
    """`scope` is a condition for the results whose settings `filters.config` may name."""
    conditions = list(
        _compare_columns(("result_date", ">=", filters.since), ("result_date", "<=", filters.until))
    )
    if filters.provenance:
        conditions.append(Condition("provenance", _is_listed("provenance", filters.provenance)))
    if filters.config:
        settings = _find_matching_settings(connection, scope, filters.config)
        conditions.append(Condition("config", _is_listed("concat(config, protocol)", settings)))
    return conditions


def join_conditions(conditions: list[Condition]) -> str:
    return " AND ".join(f"({condition.sql})" for condition in conditions) or "true"


def count_unknown(
    connection: DuckDBPyConnection, relation: str, key: str, conditions: list[Condition]
) -> dict[str, int]:
    """Count, by column, the keys of `relation` that are dropped only because a value is null."""
    columns = list(dict.fromkeys(condition.column for condition in conditions))
    if not columns:
        return {}
    passes = join_conditions(conditions)
    flags = ", ".join(f"bool_or(({passes}) IS NULL AND {c} IS NULL) AS lacks_{c}" for c in columns)
    [counts] = connection.execute(
        f"""SELECT {", ".join(f"count(*) FILTER (lacks_{column})" for column in columns)} FROM (
            SELECT {flags} FROM {relation} GROUP BY {key} HAVING bool_or({passes}) IS NOT TRUE)"""
    ).fetchall()
    return {column: count for column, count in zip(columns, counts, strict=True) if count}


def _compare_columns(*comparisons: tuple[str, str, object]) -> Iterator[Condition]:
    for column, operator, value in comparisons:
        if value is not None:
            yield Condition(column, f"{column} {operator} {quote_literal(str(value))}")


def _is_listed(expression: str, values: list[str]) -> str:
    return f"{expression} IN (SELECT unnest([{', '.join(map(quote_literal, values))}]::VARCHAR[]))"


def _find_matching_settings(
    connection: DuckDBPyConnection, scope: str, expected: Mapping[str, str]
) -> list[str]:
    """Return the settings that hold `expected`, in the source's spelling or the registry's."""
    matching, keys = [], set()
    for row in fetch_rows(
        connection,
        f"""SELECT DISTINCT config, protocol, concat(config, protocol) AS settings
            FROM results WHERE {scope}""",
    ):
        stated = [*row["config"].items(), *row["protocol"].items()]
        keys |= {key for key, _ in stated}
        if all(_normalize_value(v) in _get_values(stated, key) for key, v in expected.items()):
            matching.append(row["settings"])
    for key in expected:
        if normalize_key(key) not in map(normalize_key, keys):
            known = f"It has: {', '.join(sorted(keys))}." if keys else "It has none."
            raise SotaError(f"No result on this board has the setting {key!r}. {known}")
    return matching


def _get_values(stated: list[tuple[str, str]], key: str) -> set[str]:
    expected_key = normalize_key(key)
    values = (value for name, value in stated if normalize_key(name) == expected_key)
    return set(map(_normalize_value, values)) or {""}


def _normalize_value(value: str) -> str:
    return " ".join(str(value).casefold().split())
