"""Finds the benchmark with which a name begins."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from sota_tracker.registry.entries import Benchmark
from sota_tracker.registry.names import (
    Beginnings,
    continues_word,
    iter_phrases,
    locate_words,
    normalize_key,
)

_CONTINUATION = re.compile(r"\+|(?<=\d)(?: ?& ?|/)\d")


@dataclass(frozen=True, slots=True)
class Match:
    benchmark: Benchmark
    version: str = ""
    rest: str = ""  # what followed the name, as printed

    @property
    def dataset(self) -> str:
        return f"{self.benchmark.name} {self.version}".strip()


class BenchmarkIndex:
    def __init__(self, benchmarks: Iterable[Benchmark]) -> None:
        self._exact: dict[str, Benchmark] = {}
        self._by_key: dict[str, tuple[Benchmark, str]] = {}
        self._ambiguous: dict[str, Benchmark] = {}
        for benchmark in benchmarks:
            for spelling in benchmark.ambiguous:
                self._ambiguous[normalize_key(spelling)] = benchmark
            for spelling in benchmark.exact:
                self._exact[spelling] = benchmark
            for spelling in benchmark.spellings:
                self._by_key[normalize_key(spelling)] = benchmark, ""
            for version in benchmark.versions:
                shown = "" if version == benchmark.default_version else version
                for spelling in (*benchmark.spellings, *benchmark.exact):
                    for suffix in list_version_spellings(version):
                        self._by_key[normalize_key(f"{spelling} {suffix}")] = benchmark, shown

    @cached_property
    def beginnings(self) -> Beginnings:
        return Beginnings([*self._by_key, *map(normalize_key, self._exact)])

    @cached_property
    def first_words(self) -> frozenset[str]:
        """Every run of letters with which a name can begin, such as "ms" and "mscoco"."""
        keys = (*self._by_key, *map(normalize_key, self._exact))
        return frozenset(key[:length] for key in keys for length in range(2, len(key) + 1))

    def is_name(self, printed: str, key: str) -> bool:
        return printed in self._exact or key in self._by_key

    def find_ambiguous(self, name: str) -> Match | None:
        benchmark = self._ambiguous.get(normalize_key(name).removesuffix("dataset"))
        return Match(benchmark) if benchmark else None

    def _match_whole_name(self, printed: str, key: str) -> Match | None:
        if benchmark := self._exact.get(printed):
            return Match(benchmark)
        return Match(*self._by_key[key]) if key in self._by_key else None

    def leading(self, name: str) -> Match | None:
        """The longest benchmark name that begins `name` and ends where a word does."""
        found = locate_words(name)
        for phrase in iter_phrases([word.key for word in found], 0):
            end = found[phrase.last - 1].end
            match = self._match_whole_name(name[found[0].start : end], phrase.key)
            if match and not _continues_after(name, end):
                return Match(match.benchmark, match.version, name[end:].lstrip("-_ ").rstrip())
        return None


def _continues_after(name: str, end: int) -> bool:
    """The digits or plus of "Bench2", "Bench+" and "Bench 24&25" make another benchmark."""
    return continues_word(name[end : end + 1]) or _CONTINUATION.match(name, end) is not None


def list_version_spellings(version: str) -> set[str]:
    if len(version) == 4 and version.startswith("20"):
        return {version, version[2:]}
    number = version.removeprefix("v")
    if not number[:1].isdigit():
        return {version}
    whole = number.removesuffix(".0")
    numbers = {number, whole, f"{whole}.0"} if "." not in whole else {number}
    return numbers | {f"v{each}" for each in numbers}
