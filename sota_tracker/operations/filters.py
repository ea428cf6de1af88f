"""Parses the filters that a user gives to `show`, `models` and watches."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from sota_tracker.errors import SotaError
from sota_tracker.records.models import MIN_PARAMETERS
from sota_tracker.records.times import Moment, parse_moment
from sota_tracker.store.methods.filters import Filters
lazy from sota_tracker.tables.values.cells import parse_size


def parse_filters(
    now: datetime,
    config: Mapping[str, str] | None,
    provenance: Sequence[str],
    min_size: str | float | None,
    max_size: str | float | None,
    open_weights: bool | None,
    since: Moment | None,
    until: Moment | None,
) -> Filters:
    return Filters(
        config=config or {},
        provenance=([provenance] if isinstance(provenance, str) else list(provenance)) or None,
        min_parameters=read_size(min_size),
        max_parameters=read_size(max_size),
        open_weights=open_weights,
        since=_parse_day(since, now, is_end=False),
        until=_parse_day(until, now, is_end=True),
    )


def read_size(size: str | float | None) -> float | None:
    if not isinstance(size, str):
        return size
    is_number = re.fullmatch(r"\d+(\.\d+)?([eE]\d+)?", size)
    count = float(size) if is_number else parse_size(size.strip())
    if count is None or 0 < count < MIN_PARAMETERS:
        raise SotaError(f"Cannot read {size!r} as a number of parameters. Write 8B, 350M or 7e9.")
    return count


def _parse_day(moment: Moment | None, now: datetime, *, is_end: bool) -> date | None:
    """A bare year means its first day, or with `is_end` its last."""
    if isinstance(moment, str) and re.fullmatch(r"\d{4}", moment):
        moment += "-12-31" if is_end else "-01-01"
    return None if moment is None else parse_moment(moment, now).date()
