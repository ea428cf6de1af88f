"""Formats a method's facts, and the counts of what filters dropped."""

from collections.abc import Iterator, Mapping
from typing import Any

_FACT_LABELS = {
    "organisation": "organisation",
    "parameters": "size",
    "active_parameters": "active size",
    "open_weights": "weights",
    "license": "licence",
    "release_date": "release date",
}
_MAX_ALIASES = 8
_FILTER_LABELS = {"parameters": "size", "open_weights": "openness", "result_date": "date"}


def format_parameters(count: float) -> str:
    return f"{count / 1e9:.4g}B" if count >= 1e9 else f"{count / 1e6:.4g}M"


def format_fact(value: object) -> str | None:
    match value:
        case None:
            return None
        case bool():
            return "open" if value else "closed"
        case float():
            return format_parameters(value)
    return str(value)


def describe_facts(method: Mapping[str, Any]) -> Iterator[str]:
    """Yield each known fact of a row of `methods`, with its basis."""
    for column, label in _FACT_LABELS.items():
        if method[column] is not None:
            yield f"{label} {format_fact(method[column])} ({method[f'{column}_basis']})"


def describe_unknown(unknown: Mapping[str, int], noun: str) -> Iterator[str]:
    """Yield a sentence on the rows that filters dropped for lack of a value, if there are any."""
    counts = [f"{count:,} of unknown {_FILTER_LABELS[column]}" for column, count in unknown.items()]
    if counts:
        yield f"{noun} left out for lack of a fact: {', '.join(counts)}."


def describe_identity(printed_name: str, method: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the steps of `sota why` for a row of `methods` with the `evidence` of one result."""
    others = [alias for alias in method["aliases"] if alias != printed_name]
    clauses = [f"shown as {method['method']}"] if method["method"] != printed_name else []
    if method["evidence"]:
        clauses.append(method["evidence"])
    elif others:
        clauses.append("identified by the parts of its name")
    if others:
        more = f" and {len(others) - _MAX_ALIASES} more" if len(others) > _MAX_ALIASES else ""
        clauses.append(f"also printed as {', '.join(others[:_MAX_ALIASES])}{more}")
    if clauses:
        yield "identity", "; ".join(clauses)
    if facts := "; ".join(describe_facts(method)):
        yield "facts", facts
