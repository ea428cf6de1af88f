"""Applies a definition to claims that did not come through the table interpreter."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from sota_tracker.records import Claim, Measure
from sota_tracker.records.definition import Definition
from sota_tracker.scrapers.definitions import LABELS


def apply_pins(
    claims: Iterable[Claim], definition: Definition, skips: Counter[str]
) -> Iterable[Claim]:
    labels = definition.model_dump(include=LABELS, exclude_none=True)
    others = (definition.config, definition.missing, definition.provenance, definition.unranked)
    return (
        _iter_pinned_claims(claims, definition, labels, skips) if labels or any(others) else claims
    )


def _iter_pinned_claims(
    claims: Iterable[Claim], definition: Definition, labels: dict[str, Any], skips: Counter[str]
) -> Iterator[Claim]:
    if definition.dataset:
        labels["dataset_declared"] = True
    if definition.metric:
        labels["metric_guessed"] = False
    if definition.direction:
        is_users = definition.by_user or not definition.from_catalog
        labels["direction_stated_by"] = "user" if is_users else "authors"

    @lru_cache(maxsize=4096)
    def relabelled(measure: Measure) -> Measure:
        return replace(measure, **labels)

    for claim in claims:
        if claim.value in definition.missing or claim.value_text in definition.missing:
            skips["missing value"] += 1
            continue
        claim.measure = relabelled(claim.measure)
        claim.config = {**claim.config, **definition.config}
        claim.entrant.provenance = definition.provenance or claim.entrant.provenance
        for pattern, reason in definition.unranked.items():
            if fnmatchcase(claim.entrant.method.casefold(), pattern.casefold()):
                claim.entrant.unranked_reason = reason
        yield claim
