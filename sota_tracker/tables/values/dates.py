"""Reads printed dates. A month or a year alone stands for its first day."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

lazy from dateutil.parser import parse

_YEAR = r"((?:19|20)\d\d)"
_YEAR_FIRST = re.compile(rf"{_YEAR}(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?[月日]?)?(?:[T ]\d\d?:.*)?")
_COMPACT = re.compile(rf"{_YEAR}(\d\d)(\d\d)")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(?:{_YEAR}|(\d\d))(?:,? \d\d?:.*)?")
_MONTH_AND_YEAR = re.compile(rf"(\d\d?)[-/.]{_YEAR}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WITH_MONTH_NAME = re.compile(
    rf"(?:\d\d?\w{{0,2}}[ -]{_MONTH}|{_MONTH}(?:[ -]\d\d?\w{{0,2}})?),?[ -]{_YEAR}", re.IGNORECASE
)


@lru_cache(maxsize=8192)
def parse_date(text: str, day_first: bool | None = None) -> date | None:
    """None for anything else, and for "03/04/2025" unless `day_first` says how to read it."""
    text = text.strip("()[] \n")
    try:
        if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return date(*(int(part) for part in match.groups("1")))
        if match := _MONTH_AND_YEAR.fullmatch(text):
            return date(int(match[2]), int(match[1]), 1)
        if match := _YEAR_LAST.fullmatch(text):
            return _from_day_and_month(match, day_first)
        if _WITH_MONTH_NAME.fullmatch(text):
            return parse(text, default=datetime(2000, 1, 1)).date()
    except ValueError, OverflowError:
        return None
    return None


def parse_serial_date(text: str) -> date | None:
    """A date that a spreadsheet wrote as its count of days, for the years 1982 to 2064."""
    match = re.fullmatch(r"([345][0-9]{4})(?:\.[0-9]+)?", text)
    return date(1899, 12, 30) + timedelta(days=int(match[1])) if match else None


def is_day_first(texts: Iterable[str]) -> bool | None:
    """What a column's dates prove about their order; None if nothing, or if they disagree."""
    matches = filter(None, (_YEAR_LAST.fullmatch(text.strip()) for text in texts))
    proofs = {_detect_day_first(match) for match in matches} - {None}
    return proofs.pop() if len(proofs) == 1 else None


def looks_like_date(text: str) -> bool:
    """Even one that is ambiguous or does not exist, such as "Jun 31, 2024"."""
    patterns = (_YEAR_FIRST, _YEAR_LAST, _WITH_MONTH_NAME, _MONTH_AND_YEAR)
    return any(pattern.fullmatch(text) for pattern in patterns)


def is_ambiguous_date(text: str) -> bool:
    return parse_date(text) is None and parse_date(text, day_first=True) is not None


def _detect_day_first(match: re.Match[str]) -> bool | None:
    if int(match[3]) > 12:
        return False
    return True if int(match[1]) > 12 or match[2] == "." else None


def _from_day_and_month(match: re.Match[str], day_first: bool | None) -> date | None:
    first, second = int(match[1]), int(match[3])
    year = int(match[4] or f"20{match[5]}")
    if day_first is None:
        day_first = _detect_day_first(match)
    if day_first is None and first != second:
        return None
    return date(year, second, first) if day_first else date(year, first, second)
