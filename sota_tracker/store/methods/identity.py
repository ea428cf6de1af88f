"""Assigns each claim its method, by running `schemas/methods/` around the name parser.

Only the parser's results are kept between runs. The rest is computed from all claims each time,
so it depends neither on the order of the sources nor on earlier runs.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import groupby
from operator import attrgetter

import orjson
lazy from duckdb import DuckDBPyConnection

from sota_tracker.records.models import MethodFacts
from sota_tracker.registry.method_context import RowContext, apply_context, read_row_context
from sota_tracker.registry.method_facts import get_name_facts, get_registry_facts
from sota_tracker.registry.method_matching import compare_names, omits_backbone
from sota_tracker.registry.method_names import ParsedName, get_name_parser, parse_method_name
from sota_tracker.store.bulk import insert_rows
from sota_tracker.store.rows import Row, stream_rows
from sota_tracker.store.schema import read_sql, read_steps
lazy from sota_tracker.records.settings import Correction

TABLES = ("method_contexts", "method_names", "method_assignments", "methods")

_INPUT_TABLES = (
    *("method_cells", "printed_rows", "catalog_models", "corrected_methods", "score_matches"),
    "context_rows",
)
_NEW_PLAIN_NAMES = """
    SELECT name, derived.method_context(NULL, NULL, NULL, NULL) AS context
    FROM (SELECT name FROM printed_rows UNION SELECT unnest(names) FROM catalog_models)"""
_BRACKETED_SIZE = re.compile(r"\([\d.]+[BM]\)$")
_PREFIX_LENGTH = 3


@dataclass(frozen=True, slots=True)
class ScoreCandidate:
    """A row of `score_candidates.sql`: `key` in one table has scores of `target`."""

    table_key: int
    key: str
    target: str
    name: str
    context: dict[str, str | None]
    target_name: str
    target_context: dict[str, str | None]
    equal_count: int
    document_count: int
    target_document_count: int
    has_paper: bool
    target_has_paper: bool
    is_listed_apart: bool  # some table has a row for each


def identify_methods(connection: DuckDBPyConnection, corrections: Sequence[Correction]) -> None:
    """Rebuild `derived.methods` and the assignments, and add to the table `changed_boards`."""
    connection.execute(read_sql("methods/inputs"))
    insert_rows(connection, "corrected_methods", _list_corrected_facts(corrections))
    insert_rows(connection, "derived.method_contexts", _read_new_contexts(connection))
    _parse_new_names(connection, _NEW_PLAIN_NAMES)
    connection.execute(f"CREATE TEMP TABLE context_rows AS {read_sql('methods/contexts')}")
    _parse_new_names(connection, "SELECT name, context FROM context_rows")
    tables = _run_steps(connection, "methods")
    insert_rows(connection, "score_matches", _match_by_scores(connection))
    tables += _run_steps(connection, "methods/resolve")
    connection.execute(read_sql("methods/save"))
    connection.execute("DROP VIEW temp.method_claims")
    connection.execute("".join(f"DROP TABLE temp.{name};" for name in (*_INPUT_TABLES, *tables)))


def _run_steps(connection: DuckDBPyConnection, directory: str) -> list[str]:
    queries = dict(read_steps(directory))
    for name, query in queries.items():
        connection.execute(f"CREATE TEMP TABLE {name} AS {query}")
    return list(queries)


def _list_corrected_facts(corrections: Sequence[Correction]) -> Iterator[Row]:
    for position, correction in enumerate(corrections):
        facts = {field.name: getattr(correction, field.name) for field in fields(MethodFacts)}
        if correction.method:
            key = parse_method_name(correction.alias_of or correction.method).key
            yield facts | {"position": position, "key": key}


def _read_new_contexts(connection: DuckDBPyConnection) -> Iterator[Row]:
    query = """SELECT config, heading FROM printed_rows
        EXCEPT SELECT config, heading FROM derived.method_contexts"""
    for row in stream_rows(connection, query):
        yield row | asdict(read_row_context(orjson.loads(row["config"]), row["heading"]))


def _parse_new_names(connection: DuckDBPyConnection, query: str) -> None:
    rows = stream_rows(connection, f"{query} EXCEPT SELECT name, context FROM derived.method_names")
    described = (row | _describe_name(row["name"], row["context"]) for row in rows)
    insert_rows(connection, "derived.method_names", described)


def _parse_in_context(name: str, context: dict[str, str | None]) -> ParsedName:
    parsed = parse_method_name(name)
    return apply_context(parsed, RowContext(**context)) if any(context.values()) else parsed


def _describe_name(name: str, context: dict[str, str | None]) -> Row:
    """Return the other columns of `derived.method_names`."""
    plain, parsed = parse_method_name(name), _parse_in_context(name, context)
    family_key, snapshot = parsed.family_key, parsed.snapshot
    short_keys = []
    if parsed.owner and parsed.key == plain.key:
        short_keys = get_name_parser().list_short_keys(name)
    elif parsed.backbone:
        words = plain.words  # "Net-L" with the backbone "ViT-L" is short for itself, not for "Net"
        short_keys = [replace(parsed, words=words, backbone=()).key]
    return {
        "key": parsed.key,
        "family_key": family_key,
        "weights_key": f"{family_key}:{snapshot}" if snapshot else family_key,
        "undated_key": parsed.format_key(family_key, None) if snapshot else None,
        "unsized_key": parsed.unsized_key if parsed.size else None,
        "short_keys": short_keys,
        "prefix": "".join(parsed.words[:1])[:_PREFIX_LENGTH],
        "stem": "".join(parsed.words),
        "size": parsed.size,
        "variant": parsed.variant if parsed.states_variant else None,
        "has_owner": parsed.owner is not None,
        "has_backbone": bool(parsed.backbone),
        "is_size_bracketed": _BRACKETED_SIZE.search(name) is not None,
        "is_registered": bool(parsed.family or parsed.base_model),
        "registry_facts": None if parsed.backbone else get_registry_facts(parsed),
        "name_facts": get_name_facts(parsed),
        **(snapshot._asdict() if snapshot else {}),
    }


def _match_by_scores(connection: DuckDBPyConnection) -> Iterator[Row]:
    """Yield for each key in each table the supported target that has the most equal scores."""
    rows = stream_rows(connection, read_sql("methods/score_candidates"))
    candidates = filter(_is_supported, (ScoreCandidate(**row) for row in rows))
    for (table_key, key), group in groupby(candidates, attrgetter("table_key", "key")):
        best = max(group, key=attrgetter("equal_count", "target_document_count"))
        boards = "1 board" if best.equal_count == 1 else f"{best.equal_count} boards"
        evidence = f'its scores equal those of "{best.target_name}" on {boards}'
        yield {"table_key": table_key, "key": key, "target": best.target, "evidence": evidence}


def _is_supported(candidate: ScoreCandidate) -> bool:
    """Of two keys that match, only one may move to the other, or they would swap."""
    name = _parse_in_context(candidate.name, candidate.context)
    target = _parse_in_context(candidate.target_name, candidate.target_context)
    is_same_stem = "".join(name.words) == "".join(target.words)
    if candidate.equal_count == 1 and not (is_same_stem or omits_backbone(name, target)):
        return False
    relation = compare_names(name, target)
    if relation and target.family and not name.family:
        return not candidate.is_listed_apart
    if relation == "respelled" and candidate.has_paper != candidate.target_has_paper:
        return candidate.target_has_paper
    count_difference = candidate.target_document_count - candidate.document_count
    match relation:
        case "omits_part":
            return True
        case "omits_words":
            return candidate.is_listed_apart or count_difference >= 0
        case "adds_words":
            return not candidate.is_listed_apart and count_difference > 0
        case "respelled":
            is_preferred = (count_difference, candidate.target) > (0, candidate.key)
            return not candidate.is_listed_apart and is_preferred
    return False
