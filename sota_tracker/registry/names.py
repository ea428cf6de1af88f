"""Comparison keys for names. Imports nothing heavy, so that read commands can use it."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

Entry = TypeVar("Entry")

_PLAIN = dict.fromkeys(range(0x300, 0x370), "") | dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_SPELT_OUT = str.maketrans(
    {"δ": "delta", "∆": "delta", "ρ": "rho", "τ": "tau", "κ": "kappa", "α": "alpha", "β": "beta"}
)
_UNSPACED = "\u3041-\u9fff"  # Chinese and Japanese put no space around a name
# A number with its sign, a run of letters, or a symbol that changes what a name means.
_WORD = re.compile(
    rf"(?:(?<![^\s(=])-)?\d+(?:\.\d+)*|[^\W\d_{_UNSPACED}]+|[{_UNSPACED}]|[+@<>≤≥^#∆]"
)
_PART_OF_WORD = re.compile(rf"[^\W_{_UNSPACED}]")
_METHOD_SEPARATORS = re.compile(r"[\s_\-()\[\],/:]+|(?<!\d)\.|\.(?!\d)")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[\s_\-()\[\],/:]+(?=\d)")
_NUMBERS_APART = re.compile(r" (?<=\d )(?=\d)")
_MINUS = re.compile(r"(?<!\S)-(?!\S)|-(?=-?$)|^-")
_LONGEST_PHRASE = 8
LONGEST_LABEL = 300  # anything longer is a sentence, and is kept as it is


class Word(NamedTuple):
    key: str
    start: int
    end: int


class Phrase(NamedTuple):
    """Words `first` up to but not including `last`, with their joined key."""

    key: str
    first: int
    last: int


def _normalize_text(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)


def split_words(text: str) -> list[str]:
    plain = _normalize_text(text) if text.isascii() else _normalize_text(text).translate(_SPELT_OUT)
    return ["at" if word == "@" else word for word in _WORD.findall(plain)]


def locate_words(text: str) -> list[Word]:
    return [
        Word(normalize_key(found[0]), *found.span())
        for found in _WORD.finditer(text.replace("−", "-"))
    ]


def continues_word(character: str) -> bool:
    return _PART_OF_WORD.match(character) is not None


def join_keys(keys: Iterable[str]) -> str:
    """Runs words together, but keeps "2 7" apart from "27"."""
    return _NUMBERS_APART.sub("-", " ".join(keys)).replace(" ", "")


@lru_cache(maxsize=32768)
def normalize_key(text: str) -> str:
    """A key that ignores letter case, accents, spacing and most punctuation."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return join_keys(split_words(text))


def iter_phrases(keys: Sequence[str], first: int) -> Iterator[Phrase]:
    """Every phrase that starts at a word, longest first."""
    for last in range(min(len(keys), first + _LONGEST_PHRASE), first, -1):
        yield Phrase(join_keys(keys[first:last]), first, last)


class Beginnings:
    """Tells how many words could belong to a known name, so that longer phrases are not tried."""

    def __init__(self, keys: Iterable[str], stems: Iterable[str] = ()) -> None:
        self._stems = set(stems)  # after one of these comes a number, and then anything
        self._keys = sorted({*keys, *self._stems})

    def reach(self, keys: Sequence[str], first: int) -> int:
        """The end of the longest run of words from `first` with which some name begins."""
        key = ""
        for last in range(first, min(len(keys), first + _LONGEST_PHRASE)):
            if key in self._stems and (keys[last][:1].isdigit() or keys[last] == "k"):
                break
            key = join_keys((key, keys[last]))
            place = bisect_left(self._keys, key)
            if place == len(self._keys) or not self._keys[place].startswith(key):
                return last
        return first + _LONGEST_PHRASE


def iter_segments[Entry](
    keys: Sequence[str], known: Mapping[str, Entry]
) -> Iterator[tuple[Phrase, Entry | None]]:
    """Cuts words into the longest known phrases. Any other word stands alone, with None."""
    first = 0
    while first < len(keys):
        alone = Phrase(keys[first], first, first + 1)
        phrase = next((each for each in iter_phrases(keys, first) if each.key in known), alone)
        yield phrase, known.get(phrase.key)
        first = phrase.last


@lru_cache(maxsize=4096)  # a page names its systems in table after table
def build_method_key(name: str) -> str:
    """Equal for spellings that differ only in case, accents and separators.

    Digits, decimal points and symbols all count: m-4.7 is M 4.7, but not m-47, and X is not X+.
    """
    plain = _normalize_text(name).strip()
    marked = _BETWEEN_NUMBERS.sub("~", _MINUS.sub("−", plain))
    return _METHOD_SEPARATORS.sub("", marked) or plain
