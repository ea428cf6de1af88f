"""Finds the names of people in a line of a paper's byline."""

import re

from sota_tracker.tables.words import get_word_list

_SEPARATOR = re.compile(r"[\^_]\{[^{}]*\}|[,;·*∗†‡§&\d]|\band\b")
_PERSON = re.compile(r"[A-ZÀ-Ž][\w.’'-]*(?: (?:[a-z]{2,3} )?[A-ZÀ-Ž][\w.’'-]*){1,3}")
_AFFILIATION = re.compile(
    r"(?i)\b(?:research|labs?|ai|inc|group|team|school|dep(?:t|artment)|sciences?|engineering|brain"
    r"|technology|member|fellow|ieee|cent(?:er|re)|college|academy|corporation|china|usa)\b"
)


def find_author_names(line: str) -> list[str]:
    """Empty for a line of affiliations or e-mail addresses."""
    if "@" in line:
        return []
    parts = [part.strip() for part in _SEPARATOR.split(line[:5_000])]
    if any(get_word_list("institution").is_in(part) for part in parts[:2]):
        return []
    return [part for part in parts if _PERSON.fullmatch(part) and not _AFFILIATION.search(part)]
