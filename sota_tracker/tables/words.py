"""The word lists of `tables.toml` and `abbreviations.toml` in `data/words/`."""

import re
from functools import cache, cached_property, lru_cache

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.validation import read_toml
from sota_tracker.tables.values.text import narrow_brackets, to_plain_text

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_ORNAMENTS = re.compile(r"[^\w\s/&?+@%-]|_|(?<=[^\W\d])-(?=[^\W\d])")
_CAMEL_JOINT = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])")
_CACHE_SIZE = 2048


class WordList:
    def __init__(self, patterns: list[str]) -> None:
        self._alternatives = "|".join(patterns)
        # The same few headers are asked about again and again.
        self.is_all_of = lru_cache(_CACHE_SIZE)(self._is_all_of)
        self.is_in = lru_cache(_CACHE_SIZE)(self._is_in)
        self.heads = lru_cache(_CACHE_SIZE)(self._matches_header)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![a-z])(?:{self._alternatives})(?![a-z])", re.IGNORECASE)

    def _is_all_of(self, text: str) -> bool:
        return self.pattern.fullmatch(text) is not None

    def _is_in(self, text: str) -> bool:
        return self.pattern.search(text) is not None

    def _matches_header(self, header: str) -> bool:
        """Whether the header is one of the words, apart from its brackets and punctuation."""
        return self.is_all_of(normalize_header_words(header, brackets=False))


@cache
def get_word_list(name: str) -> WordList:
    return WordList(_load_lists()[name])


@lru_cache(maxsize=8192)
def normalize_header_words(header: str, *, brackets: bool = True) -> str:
    """A header such as "#Params (M)" or "modelName" as plain words."""
    text = to_plain_text(narrow_brackets(header), " ")
    bare = text if brackets else _BRACKETS.sub(" ", text)
    return " ".join(_ORNAMENTS.sub(" ", _CAMEL_JOINT.sub(" ", bare)).split()) or text


def expand_abbreviations(headers: set[str]) -> dict[str, str]:
    """The metrics that headers such as "P" and "R" stand for when they appear together."""
    fitting = [g for g in _load_abbreviations() if len(headers & g.keys()) >= max(2, len(g) - 1)]
    if fitting:  # among other lone letters they are initials of something else
        others = {h for h in headers if len(h) == 1 and h.isupper()}.difference(*fitting)
        fitting = [g for g in fitting if len(others) < 2 or len(min(g, key=len)) > 1]
    return {short: name for group in fitting for short, name in group.items()}


@cache
def _load_abbreviations() -> list[dict[str, str]]:
    return list(read_toml(get_bundled_directory("data") / "words" / "abbreviations.toml")["groups"])


@cache
def _load_lists() -> dict[str, list[str]]:
    return read_toml(get_bundled_directory("data") / "words" / "tables.toml")
