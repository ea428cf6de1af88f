"""Applies the pins that act on finished claims of any scraper."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from sota_tracker.records import Claim
from sota_tracker.records.definition import Definition


def adjust_claims(claims: Iterable[Claim], definition: Definition) -> Iterable[Claim]:
    if definition.error_scale:
        claims = _scale_errors(claims, definition.error_scale)
    if definition.default_splits:
        claims = _fill_splits(claims, definition.default_splits)
    if definition.require_direction:
        claims = _unrank_without_direction(claims)
    if definition.averages:
        claims = _unrank_partial_averages(claims, definition.averages)
    return claims


def _scale_errors(claims: Iterable[Claim], factor: float) -> Iterator[Claim]:
    for claim in claims:
        claim.stderr = claim.stderr and claim.stderr * factor
        claim.stddev = claim.stddev and claim.stddev * factor
        yield claim


def _fill_splits(claims: Iterable[Claim], splits: dict[str, str]) -> Iterator[Claim]:
    for claim in claims:
        if claim.measure.split is None and (split := splits.get(claim.measure.dataset)):
            claim.measure = replace(claim.measure, split=split)
        yield claim


def _unrank_without_direction(claims: Iterable[Claim]) -> Iterator[Claim]:
    """A header such as "Pooled score" suggests a direction, and may be a loss."""
    for claim in claims:
        if claim.measure.direction == "unknown":
            reason = "its source's definition does not say whether higher or lower is better"
            claim.entrant = replace(claim.entrant, unranked_reason=reason)
        yield claim


def _unrank_partial_averages(
    stream: Iterable[Claim], averages: dict[str, list[str]]
) -> Iterator[Claim]:
    """Unrank an average whose row lacks a component that most rows have."""
    claims = list(stream)
    rows: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        rows[claim.locator.rpartition(", column")[0]].append(claim)
    for header, patterns in averages.items():
        coverage = [
            (claim, _find_components(row, patterns) - {header})
            for row in rows.values()
            for claim in row
            if claim.measure.metric_text == header
        ]
        counts = Counter(component for _, components in coverage for component in components)
        usual = {component for component, count in counts.items() if 2 * count >= len(coverage)}
        for claim, components in coverage:
            if missing := sorted(usual - components):
                reason = f"its average lacks {', '.join(missing)}"
                claim.entrant = replace(claim.entrant, unranked_reason=reason)
    yield from claims


def _find_components(row: list[Claim], patterns: list[str]) -> set[str]:
    headers = (claim.measure.metric_text for claim in row)
    return {header for header in headers if any(fnmatchcase(header, p) for p in patterns)}
