"""Finds a metric by any of its spellings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from sota_tracker.registry.entries import Metric
from sota_tracker.registry.names import (
    LONGEST_LABEL,
    Beginnings,
    join_keys,
    normalize_key,
    split_words,
)

_DECORATION = re.compile(r"[↑↓⬆⬇%]|\(\s*%?\s*[↑↓]?\s*\)|,none$")
_GLOSSED = re.compile(r"([^()]+)\(([^()]+)\)")


class MetricIndex:
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._exact: dict[str, Metric] = {}
        self._families: dict[str, Metric] = {}
        self.by_key: dict[str, Metric] = {}
        for metric in metrics:
            for spelling in metric.exact:
                self._exact[spelling] = metric
            for spelling in metric.spellings:
                if "{k}" in spelling:
                    self._families[
                        _build_family_key(split_words(spelling.replace("{k}", "0")))[0]
                    ] = metric
                else:
                    self.by_key[normalize_key(spelling)] = metric

    @cached_property
    def beginnings(self) -> Beginnings:
        stems = (key.partition("*")[0] for key in self._families)
        return Beginnings([*self.by_key, *map(normalize_key, self._exact)], stems)

    def find(self, name: str) -> Metric | None:
        """The metric that the whole name stands for."""
        if len(name) > LONGEST_LABEL:
            return None
        name = _DECORATION.sub("", name).strip()
        if metric := self._exact.get(name) or self.by_words(split_words(name)):
            return metric
        if glossed := _GLOSSED.fullmatch(name):  # "Word error rate (WER)"
            outer, inner = map(self.find, glossed.groups())
            return outer if outer == inner else None
        return None

    def is_name(self, printed: str, key: str) -> bool:
        if printed in self._exact or key in self.by_key:
            return True
        return not key.isalpha() and self.by_words(split_words(printed)) is not None

    def by_words(self, keys: Sequence[str]) -> Metric | None:
        if metric := self.by_key.get(join_keys(keys)):
            return metric
        key, number = _build_family_key(keys)
        if family := self._families.get(key):
            return replace(family, name=family.name.replace("{k}", number))
        return None


def _build_family_key(keys: Sequence[str]) -> tuple[str, str]:
    """The key with its last number blanked, and that number."""
    for index in reversed(range(len(keys))):
        if keys[index][0].isdigit() or keys[index] == "k":
            return f"{join_keys(keys[:index])}*{join_keys(keys[index + 1 :])}", keys[index]
    return "", ""
