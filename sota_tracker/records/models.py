"""What a model catalog says about a model, apart from any result."""

import re
from dataclasses import dataclass
from datetime import date

SIZE_UNITS = frozendict(k=1e3, m=1e6, b=1e9, t=1e12)
MIN_PARAMETERS = 1000  # a bare 8 was meant as 8B


@dataclass(frozen=True, slots=True, kw_only=True)
class MethodFacts:
    """None stands for a fact that is not stated."""

    organisation: str | None = None
    parameters: float | None = None
    active_parameters: float | None = None
    open_weights: bool | None = None
    license: str | None = None
    release_date: date | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class CatalogModel(MethodFacts):
    names: tuple[str, ...]  # its id, and other names that mean only this model


def parse_parameter_count(size: object) -> float:
    """Return the count that a user writes as "8B", "350M" or 7e9, or raise `ValueError`."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?(?:e\+?\d{1,2})?) ?([kmbt])?", str(size).strip().lower())
    if match and (count := float(match[1]) * SIZE_UNITS.get(match[2], 1)) >= MIN_PARAMETERS:
        return float(round(count))
    raise ValueError(f'cannot read {size!r} as a number of parameters; write "8B", "350M" or 7e9')
