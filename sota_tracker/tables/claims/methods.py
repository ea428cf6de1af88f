"""Separates a system's name from the citations, marks and medals printed with it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sota_tracker.tables.values.text import (
    LONGEST_CELL,
    normalize_whitespace,
    split_marks,
    to_plain_text,
    to_printed_text,
)
from sota_tracker.tables.words import get_word_list

_YEAR = r"(?:(?:19|20)\d\d[a-z]?|['’]\d\d)"
_SURNAME = r"(?:(?:van|von|de|der|den|del|le|la) )*[A-ZÀ-Þ][\w'’-]+"
_MONTH = r"Jan|Feb|Mar\b|March|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_YEAR_TAG = re.compile(
    rf"(?<=\S)(?<!al\.)\s*\((?!{_MONTH})(?:{_SURNAME} )?(?:19|20)[0-29]\d[a-z]?\)"
)
_VENUE = r"[A-Z]{2}[A-Za-z-]{0,8} ?['’](?:20)?\d\d"
_FEWEST_DATED = 3
_CITATION = re.compile(
    rf"""⟦[^⟧]*⟧
    |\[\s*\d{{1,3}}(?:\s*[,;–-]\s*\d{{1,3}})*\s*\]
    |[(\[][^()\[\]]{{0,200}}\bet[ ]al\b[^()\[\]]{{0,200}}(?:\({_YEAR}\))?[)\]]
    |[(\[](?!{_MONTH})
        (?-x:{_SURNAME}(?:(?:,? and | & |, ){_SURNAME})+[,;]? |{_SURNAME}, ){_YEAR}[)\]]
    |(?<=\S)[ ,]+(?-x:{_SURNAME} et al\.?,? \(?{_YEAR}\)?)
    |(?-x:\({_VENUE}\)|_\{{{_VENUE}\}}|(?<=\S) {_VENUE}$)
    |https?://\S+""",
    re.VERBOSE,
)
_OWN = re.compile(
    r"[(\[]\s*(?:ours?|proposed|this (?:work|paper|repo|code)|our (?:model|method|work))\s*[)\]]"
    r"|(?<=\S)\s*[,–—-]\s+ours$|(?<=\()ours[,;]\s*|[,;]\s*ours(?=\))|\^\{ours\}"
    r"|^(?:the )?proposed (?=(?-i:[A-Z][\w-]*[A-Z]))",
    re.IGNORECASE,
)
_DECORATION = re.compile(
    "[\U0001f300-\U0001faff⭐✨✅❄⚡]|\\[(?:code|paper|link|pdf)\\]|\\^\\{\\[.*?\\]\\}"
)
_LETTER_MARK = re.compile(r"\^\{([A-Za-z]{1,8}|\d{1,2}|[a-z](?:, ?[a-z])+)\}(?=\s*$|\s+\()")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]{5,16})[)\]]")
_EMPTY_BRACKETS = re.compile(r"[(\[][\s,;]*[)\]]")
_DANGLING = re.compile(r"(?<=\S) (?:from|by|of) *$")  # what led to the citation
_NUMBERING = re.compile(
    r"^(?:\d\d?\.|\((?:[a-z]|\d\d?|[ivx]{2,4})\)|\d+(?:st|nd|rd|th) [Pp]lace ?[-–:]) (?=\S)"
    r"|(?<=\w|\+) [①-⑳❶-➓]$"
)
_WRAPPED_HYPHEN = re.compile(r"(?<=\w)\n-(?=[A-Z\d])")
_ENCLOSED = re.compile(r"^\((.*)\)$")
_ORDINARY = re.compile(
    r"(?!Proposed |\d+\. )[A-Za-z0-9][\w./+-]*(?: [\w.+]+){0,2}(?<!ours)", re.ASCII
)


@dataclass(frozen=True, slots=True)
class Name:
    method: str
    marks: tuple[str, ...] = ()
    is_own: bool = False


@lru_cache(maxsize=16384)
def read_name(text: str, explained_marks: frozenset[str] = frozenset()) -> Name:
    """A raised letter or digit is a mark only if a footnote explains it: R^{3} is a name."""
    if _ORDINARY.fullmatch(text):
        return Name(text)
    name, own_tags = _OWN.subn(
        "", _WRAPPED_HYPHEN.sub("-", normalize_whitespace(text[:LONGEST_CELL])).replace("\n", " ")
    )
    name = _NUMBERING.sub("", name)
    name = get_word_list("name_remark").pattern.sub("", name)
    name = _BRACKETED.sub(lambda m: "" if get_word_list("venue").heads(m[1]) else m[0], name)
    name, citations = _CITATION.subn("", name)
    name = _DANGLING.sub("", name) if citations else name
    name, marks = split_marks(_DECORATION.sub("", name))
    letters = re.split(", ?", found[1]) if (found := _LETTER_MARK.search(name)) else []
    if letters and explained_marks.issuperset(letters):
        name, marks = _LETTER_MARK.sub("", name), (*marks, *letters)
    name = to_plain_text(_EMPTY_BRACKETS.sub("", name)).strip(" ,;:")
    # A row that is only a citation is named by it.
    return Name(name or _ENCLOSED.sub(r"\1", to_printed_text(text)), marks, own_tags > 0)


def are_dated(names: list[str]) -> bool:
    """A year in brackets is a citation if most names have one and differ without it."""
    dated = sum(bool(_YEAR_TAG.search(name[:LONGEST_CELL])) for name in names if "(" in name)
    if dated < _FEWEST_DATED or 2 * dated <= len(names):
        return False
    return 4 * len({strip_year(name[:LONGEST_CELL]) for name in names}) > 3 * len(set(names))


def strip_year(name: str) -> str:
    return _YEAR_TAG.sub("", name)


def clean_method(text: str) -> str:
    return read_name(text).method
