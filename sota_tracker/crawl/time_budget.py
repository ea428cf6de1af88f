"""Parses the time budget of a run."""

import math
import re

from sota_tracker.errors import SotaError

_COMPONENT = re.compile(r"(\d+(?:\.\d+)?) ?(h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)? ?")
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_MAX_LENGTH = 24


def parse_time_budget(budget: float | str | None) -> float:
    """Return the seconds in a number or in text such as "1h30m". None means no limit."""
    if budget is None:
        return math.inf
    seconds = 0.0
    if not isinstance(budget, str):
        seconds = budget
    elif len(text := budget.strip().lower()) <= _MAX_LENGTH and not _COMPONENT.sub("", text):
        components = _COMPONENT.findall(text)
        if len(components) == 1 or all(unit for _, unit in components):
            seconds = sum(float(n) * _UNIT_SECONDS[unit[:1] or "s"] for n, unit in components)
    if not seconds > 0:
        raise SotaError(
            f"The time budget {budget!r} is not a positive duration. Write 90s, 45m or 1h30m."
        )
    return seconds
