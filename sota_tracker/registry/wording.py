"""Reads a direction from the words of a metric's name, when the whole name is not registered.

The last telling word before any preposition decides, as the head of an English noun phrase does:
"error detection accuracy" is an accuracy, "accuracy drop" a drop, "FPR at 95% TPR" an FPR.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from sota_tracker.records import Direction
from sota_tracker.registry.entries import Metric
from sota_tracker.registry.files import load_word_lists
from sota_tracker.registry.metrics import MetricIndex
from sota_tracker.registry.names import LONGEST_LABEL, iter_phrases, normalize_key, split_words

# An FP that ends a word, as in the MRI sequence "bssFP", counts no false positives.
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])(?!F[PN]\b)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_NUMBER_FORMAT = re.compile(r"(?i)(?<![a-z])FP[-_]?(?:4|8|16|32|64)(?!\d)")  # no false positives
_AFFIXED = re.compile(r"(?<![A-Za-z])[a-z]{1,2}(?=[A-Z]{3})|(?<=[A-Z]{3})[a-z]{1,2}(?![A-Za-z])")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_OPPOSITE: dict[Direction, Direction] = {"higher": "lower", "lower": "higher", "unknown": "unknown"}


@dataclass(frozen=True, slots=True)
class Cue:
    """The words that decided."""

    text: str
    direction: Direction
    metric: Metric | None = None  # set when they name a registered metric
    plain: bool = False  # the other words ("mean", "macro") leave that metric's definition as it is


class WordRules:
    def __init__(self, metrics: MetricIndex) -> None:
        self._metrics = metrics
        self._roles = {
            normalize_key(word): role
            for role, listed in load_word_lists("directions").items()
            for word in listed.split(",")
        }

    def cue(self, name: str) -> Cue | None:
        name = name.replace("⬆", "↑").replace("⬇", "↓")
        if ("↑" in name) != ("↓" in name):
            return Cue("↑", "higher") if "↑" in name else Cue("↓", "lower")
        if len(name) > LONGEST_LABEL:
            return None
        name = _NUMBER_FORMAT.sub(" ", name)
        cue = self._find_cue(_CAMEL_HUMP.sub(" ", name))
        if cue is None and (variant := self._find_cue(_AFFIXED.sub(" ", name))):  # mMOTA, UTMOSv2
            return replace(variant, plain=False)
        return cue

    def _find_cue(self, spaced: str) -> Cue | None:
        outside = _BRACKETED.sub(" ", spaced)
        cue = self._choose_cue(split_words(outside))
        if outside == spaced:
            return cue
        return replace(cue, plain=False) if cue else self._choose_cue(split_words(spaced))

    def _choose_cue(self, keys: Sequence[str]) -> Cue | None:
        terms = list(self._find_terms(keys))
        head = list(takewhile(lambda term: term[0] != "prepositions", terms))
        cue = _find_last_cue(head)
        if cue is None and terms[len(head) :] and terms[len(head)][1].text == "of":
            return self._choose_cue(keys[keys.index("of") + 1 :])  # "number of errors"
        if cue is None:
            return None
        others = [role for role, term in terms if term is not cue]
        return replace(cue, plain=all(role == "neutral" for role in others))

    def _find_terms(self, keys: Sequence[str]) -> Iterator[tuple[str, Cue]]:
        """Each longest known phrase, or else single word, with the role that it plays."""
        first = 0
        while first < len(keys):
            role, term, first = self._match_term(keys, first)
            yield role, term

    def _match_term(self, keys: Sequence[str], first: int) -> tuple[str, Cue, int]:
        for phrase in iter_phrases(keys, first):
            part = keys[first : phrase.last]
            role = self._roles.get(phrase.key)
            if role and role not in ("higher", "lower"):
                return role, Cue(" ".join(part), "unknown"), phrase.last
            if metric := self._metrics.by_words(part):
                return "cue", Cue(metric.name, metric.direction, metric), phrase.last
            if role:
                direction: Direction = "higher" if role == "higher" else "lower"
                return "cue", Cue(" ".join(part), direction), phrase.last
        return "other", Cue(keys[first], "unknown"), first + 1


def _find_last_cue(terms: Sequence[tuple[str, Cue]]) -> Cue | None:
    cue = None
    previous = ""
    for role, term in terms:
        if role == "unclear":
            return term
        if role == "cue" and previous == "negations":
            # "Negative MSE" is turned round, but "negative precision" may be that of a class.
            cue = Cue(f"not {term.text}", "higher" if term.direction == "lower" else "unknown")
        elif role in ("cue", "unclear_alone"):
            cue = term
        elif role == "modifiers" and previous == "cue":
            cue = None
        elif role == "reversals" and cue:
            cue = Cue(f"{cue.text} {term.text}", _OPPOSITE[cue.direction])
        elif role in ("weak_higher", "weak_lower") and cue is None and term is terms[-1][1]:
            cue = Cue(term.text, "higher" if role == "weak_higher" else "lower")
        elif cue and (previous, role) == ("cue", "other") and _is_qualifier(cue, term):
            cue = Cue(f"{cue.text} {term.text}", "unknown")
        previous = role
    return cue


def _is_qualifier(cue: Cue, following: Cue) -> bool:
    """A bad thing before an unfamiliar noun says nothing: "crash tolerance" counts no crashes."""
    is_noun = following.text.isalpha() and len(following.text) > 4  # and no unit or symbol
    return is_noun and cue.direction == "lower" and cue.metric is None
