"""Collects a feed's claims, so that every cell is either kept or counted with a reason."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sota_tracker.records import Claim, Document, Entrant, Measure, Reading
from sota_tracker.scrapers.feeds.fields import to_number, to_text
from sota_tracker.tables.values.cells import parse_score

_MISSING_MARKER = -1
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class SkipError(Exception):
    """Leaves out the record being read. The message is the reason that users see."""


def require_text(value: object, what: str) -> str:
    if (stated := to_text(value)) is None:
        raise SkipError(f"no {what}")
    return stated


def build_entrant(name: object, **facts: Any) -> Entrant:
    method = require_text(name, "method name")
    return Entrant(method=method, method_text=method, **facts)


class ClaimCollector:
    def __init__(self, document: Document, title: str) -> None:
        self.registry = document.registry
        self.document = document
        self.reading = Reading(title=title)
        self._claims: list[Claim] = []

    @contextmanager
    def record(self, cells: int = 1) -> Iterator[None]:
        """Wraps the reading of one record, whose faults must not sink the rest of the file."""
        try:
            yield
        except SkipError as reason:
            self.skip(str(reason), cells)
        except _MALFORMED:
            self.skip("malformed record", cells)

    def skip(self, reason: str, records: int = 1) -> None:
        self.reading.skips[reason] += records

    def add(
        self, measure: Measure, entrant: Entrant, cell: object, locator: str, **facts: Any
    ) -> None:
        """Keeps a cell, which is a JSON number or printed text. `facts` are fields of `Claim`."""
        printed = to_text(cell) or ""
        value = to_number(cell)
        if value is None and isinstance(cell, str) and (score := parse_score(printed)):
            value = score.value
            measure = replace(measure, unit=score.unit) if score.unit else measure
            facts = {
                "decimals": score.decimals,
                "stddev": score.spread,
                "approximate": score.approximate,
            } | facts
        if value is None:
            self.skip("no value" if cell in (None, "") else "value is not a number")
            return
        self._claims.append(
            Claim(
                measure=measure,
                entrant=entrant,
                value=value,
                value_text=printed,
                locator=locator,
                **facts,
            )
        )

    def take(self) -> list[Claim]:
        """The claims added since the last call. Their columns must be complete."""
        claims, self._claims = self._claims, []
        columns: dict[Measure, list[Claim]] = defaultdict(list)
        for claim in claims:
            columns[claim.measure].append(claim)
        markers: set[int] = set()
        for measure, column in columns.items():
            values = {claim.value for claim in column} - {_MISSING_MARKER}
            if min(values, default=0) >= 0:  # among other negative scores, -1 is a score too
                markers.update(id(c) for c in column if c.value == _MISSING_MARKER and not c.items)
            else:
                measure = self.registry.mark_negated(measure, values)
            for claim in column:
                claim.measure = measure
        if markers:
            self.skip("-1 marks a missing value", len(markers))
        return [claim for claim in claims if id(claim) not in markers]

    def finish(self, empty_because: str | None = None) -> Reading:
        reading = self.reading
        reading.claims = self.take()
        if not reading.claims and not reading.links:
            reasons = ", ".join(f"{reason} ({n})" for reason, n in reading.skips.items())
            reading.empty_because = empty_because or (
                f"every record was skipped: {reasons}. Check the file against its format."
                if reasons
                else "the feed lists nothing yet. Check the address, or try again later."
            )
        return reading
