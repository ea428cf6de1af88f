"""Finds what the marks on names, headers and scores stand for."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from sota_tracker.records import Provenance
from sota_tracker.tables.labels.phrases import shorten_text
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import MARK_SYMBOLS, split_sentences, to_printed_text
from sota_tracker.tables.words import get_word_list

_ORIGINS: tuple[Provenance, ...] = ("self_reported", "reproduced", "secondary")
_LETTER_NOTE = re.compile(r"(?:^|(?<=\s))\^\{([a-z]|\d{1,2})\}|^\[(\d{1,2})\]")
_RAISED_CAPITALS = re.compile(r"\^\{([A-Za-z]{1,8})\}$")
_LINKING_WORDS = re.compile(
    r"^[\s:=)\]\"”’'-]*(?:(?:denotes?|indicates?|means?|marks?|represents?)(?: that)? )?"
)


@dataclass(slots=True)
class Footnote:
    config: dict[str, str] = field(default_factory=dict)
    provenance: Provenance | None = None


class Footnotes:
    def __init__(self, table: Table) -> None:
        self._texts = (table.caption, *table.notes, *table.grid.intro)
        self._names = table.having("method")
        self._known: dict[tuple[str, ...], Footnote] = {}

    @cached_property
    def letters(self) -> frozenset[str]:
        """The raised letters and digits that a note explains, or that many names share."""
        found = (_LETTER_NOTE.findall(text) for text in self._texts)
        explained = {raised or inline for pairs in found for raised, inline in pairs}
        names = {cell.text for column in self._names for cell in column.cells if "^" in cell.text}
        shared = Counter(raised for name in names for raised in _RAISED_CAPITALS.findall(name))
        return frozenset(explained | {raised for raised, count in shared.items() if count > 2})

    def explain(self, marks: tuple[str, ...]) -> Footnote:
        """A note on where a number came from is its provenance; any other note is a setting."""
        if marks not in self._known:
            footnote, settings = Footnote(), []
            for text in filter(None, map(self._find_meaning, dict.fromkeys(marks))):
                origin = next((name for name in _ORIGINS if get_word_list(name).is_in(text)), None)
                footnote.provenance = origin or footnote.provenance
                is_remark = origin or get_word_list("remark_only").is_in(text)
                if not is_remark or get_word_list("setting").is_in(text):
                    settings.append(text)
            footnote.config = {"footnote": "; ".join(sorted(settings))} if settings else {}
            self._known[marks] = footnote
        return self._known[marks]

    def _find_meaning(self, mark: str) -> str:
        sign = re.escape(mark)
        if mark[:1] in MARK_SYMBOLS:
            sign = rf"(?:\^\{{)?(?<![\w{MARK_SYMBOLS}]){sign}(?![{MARK_SYMBOLS}])\}}?"
        else:
            sign = rf"(?<!\w)\^\{{{sign}\}}|^\[{sign}\]"
        for text in self._texts:
            for sentence in split_sentences(text.replace("∗", "*")):
                if found := re.search(sign, sentence):
                    return _find_explanation(sentence, found)
        return ""


def _find_explanation(sentence: str, mark: re.Match[str]) -> str:
    """What follows the mark, up to the next one; or the sentence, if the mark ends it."""
    following = re.split(rf"[,;]? (?:and )?(?:\^\{{|[{MARK_SYMBOLS}])", sentence[mark.end() :])[0]
    text = _LINKING_WORDS.sub("", to_printed_text(following)).strip(" .;,")
    if text.count(")") > text.count("("):
        text = text.partition(")")[0]
    is_fragment = len(text) <= 3 or re.match(r"(?:are|is|were|was|have|has)\b", text)
    return shorten_text(to_printed_text(sentence) if is_fragment else text, 140)
