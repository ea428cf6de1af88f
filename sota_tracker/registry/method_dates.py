"""Finds the date of a snapshot in a method name, in any of its usual spellings."""

import re
from collections.abc import Container
from typing import NamedTuple

_MONTH_NAMES = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_MONTH_PREFIXES = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_FIELDS = {
    "Y": r"(?P<year>20[12]\d)",
    "y": r"(?P<year>2[2-9])",
    "M": r"(?P<month>0[1-9]|1[0-2])",
    "N": rf"(?P<month>{_MONTH_NAMES})\.?",
    "D": r"(?P<day>0[1-9]|[12]\d|3[01])",
    "d": r"(?P<day>0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?",
    "-": r"[-_/. ]",
    "_": r"[-_/]",
    " ": r"[-_, ]{0,2}",
}
_SEPARATOR = r"[-_ (\[,@:]"
# The most complete format comes first.
_FORMATS = [
    re.compile(
        _SEPARATOR + "".join(_FIELDS.get(field, field) for field in layout) + r"(?![^\W_]|\.\d)"
    )
    for layout in (
        *("Y-M-D", "YMD", "M-D-Y", "N d Y", "d N Y", "yMD"),
        *("N Y", "N ['’]y", "Y-M", "M-Y", "yM", "N d", "M_D", "MD"),
    )
]
_MAY_HOLD_DATE = re.compile(
    rf"{_SEPARATOR}(?:\d\d[-_/. ]?\d\d|(?:\d\d?[a-z]{{0,2}})?(?:{_MONTH_NAMES})(?![a-z]))"
)


class Snapshot(NamedTuple):
    """A date whose year or day may be unstated."""

    year: int | None
    month: int
    day: int | None

    def __str__(self) -> str:
        return "-".join([f"{field:02}" for field in self if field is not None])

    def is_compatible(self, other: Snapshot) -> bool:
        return all(None in pair or pair[0] == pair[1] for pair in zip(self, other, strict=True))


def extract_snapshot(text: str, not_dates: Container[str]) -> tuple[str, Snapshot | None]:
    """Return lower-case `text` without its date, and that date. A name never starts with one."""
    if not _MAY_HOLD_DATE.search(text):
        return text, None
    for pattern in _FORMATS:
        if (match := pattern.search(text)) and match[0][1:] not in not_dates:
            fields = match.groupdict()
            month, year, day = fields["month"], fields.get("year"), fields.get("day")
            snapshot = Snapshot(
                year=2000 + int(year[-2:]) if year else None,
                month=int(month) if month.isdigit() else _MONTH_PREFIXES.index(month[:3]) + 1,
                day=int(day) if day else None,
            )
            return f"{text[: match.start() + 1]} {text[match.end() :]}", snapshot
    return text, None
