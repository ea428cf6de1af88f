"""Finds the bibliography entry that a method's printed name cites."""

import re
from collections import defaultdict
from collections.abc import Mapping

from sota_tracker.registry.names import normalize_key
from sota_tracker.tables.parse.citations.reference import Reference

_BRACKETED = re.compile(r"\[([^\[\]]{1,200})\]")
_AUTHOR_YEAR = re.compile(
    r"([A-ZÀ-Þ][\w'’-]+)(?: et\.? al\.?| (?:and|&) [\w'’ -]{2,30}?)?[,;]? ?[(\[]?"
    r"((?:19|20)\d\d)([a-z]?)\b"
)


class Bibliography:
    def __init__(self, entries: Mapping[str, Reference]) -> None:
        """`entries` is keyed by what a citation prints in brackets: a number, label or key."""
        self._entries = entries
        self._by_author: dict[tuple[str, int], list[Reference]] = defaultdict(list)
        for reference in entries.values():
            if reference.authors and reference.year:
                surname = normalize_key(reference.authors[0].rpartition(" ")[2])
                self._by_author[surname, reference.year].append(reference)

    def resolve_citation(self, text: str) -> Reference | None:
        """None unless `text` cites exactly one entry."""
        labels = {label.strip() for group in _BRACKETED.findall(text) for label in group.split(",")}
        cited = [self._entries[label] for label in labels if label in self._entries]
        if not cited:
            for surname, year, suffix in _AUTHOR_YEAR.findall(text):
                candidates = self._by_author.get((normalize_key(surname), int(year)), [])
                cited += [each for each in candidates if each.year_suffix == suffix]
        return cited[0] if len(cited) == 1 else None
