"""Reads the moments that people type after `--as-of` and `--since`."""

import re
from datetime import UTC, date, datetime, time, timedelta

from sota_tracker.errors import SotaError

type Moment = str | date | datetime

_AGE = re.compile(r"(\d+) ?(min|minute|h|hour|d|day|w|week)s?(?: ago)?")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DAYS_BACK = {"today": 0, "yesterday": 1}


def parse_moment(text: Moment, now: datetime, *, end_of_day: bool = False) -> datetime:
    """An ISO date or time, an age such as `7d`, `today` or `yesterday`, as UTC without a zone.

    A whole day means its first instant, or its last with `end_of_day`.
    """
    try:
        moment = _read(text, now) if isinstance(text, str) else text
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time.max if end_of_day else time.min)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, OverflowError:
        raise SotaError(
            f"Cannot read {text!r} as a time. Write a date (2026-04-24), a time "
            "(2026-04-24T08:30, UTC unless it has an offset), an age (12h, 7d, 2w) or yesterday."
        ) from None


def parse_as_of(text: Moment | None, now: datetime) -> datetime | None:
    """The moment of an `--as-of` option. A date includes all that was observed on that day."""
    return None if text is None else parse_moment(text, now, end_of_day=True)


def _read(text: str, now: datetime) -> date | datetime:
    words = " ".join(text.lower().split())
    if words == "now":
        return now
    if words in _DAYS_BACK:
        return now.date() - timedelta(days=_DAYS_BACK[words])
    if age := _AGE.fullmatch(words):
        return now - timedelta(**{_UNITS[age[2][0]]: int(age[1])})
    iso = words.upper().removesuffix(" UTC")
    try:
        return date.fromisoformat(iso)
    except ValueError:
        return datetime.fromisoformat(iso)
