"""Finds registered names in running text, where many of them are also ordinary words."""

import re
from collections.abc import Iterator

from sota_tracker.registry.benchmarks import BenchmarkIndex
from sota_tracker.registry.metrics import MetricIndex
from sota_tracker.registry.names import continues_word, iter_phrases, locate_words, normalize_key

_SHORTEST_PLAIN_WORD = 6  # "accuracy" is a mention; "is", "per" and "map" are not
_LONGEST_SUFFIX = 60
_SHORT_WORD_THEN_NAME = re.compile(r"[a-z]{1,2} [A-Z][a-z]|[A-Z][a-z] [A-Z]$")
_CAPITALISED_WORD = re.compile(r"(?<![\w/-])[a-z]{0,4}[A-Z][A-Za-z]+")
_JOINED_PREFIX = re.compile(r"[^\W_]-")
_JOINED_SUFFIX = re.compile(r"(?:-[A-Z\d][^\W_]*|_[^\W_]+)*\+*", re.ASCII)


def find_metric_mentions(text: str, metrics: MetricIndex) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in _find_spans(text, metrics))


def find_benchmark_mentions(text: str, benchmarks: BenchmarkIndex) -> tuple[str, ...]:
    """With whatever follows that makes it another board: "Bench Lite", "Bench-Hard"."""
    found = []
    covered = 0
    for start, end in _find_spans(text, benchmarks):
        # "Rotated-Bench" is not the benchmark.
        if start >= covered and not _JOINED_PREFIX.fullmatch(text[max(start - 2, 0) : start]):
            following = text[end : end + _LONGEST_SUFFIX]
            covered = end + _measure_suffix_length(text[start:end], following, benchmarks)
            found.append(text[start:covered])
    return tuple(found)


def locate_benchmarks(text: str, benchmarks: BenchmarkIndex) -> Iterator[tuple[int, int]]:
    """As `benchmarks_in`, but only from capitalised words, which makes it quick on long texts."""
    covered = 0
    for word in _CAPITALISED_WORD.finditer(text):
        start = word.start()
        if start >= covered and word[0].lower() in benchmarks.first_words:
            following = text[start : start + _LONGEST_SUFFIX]
            name = benchmarks.leading(following) and "".join(
                find_benchmark_mentions(following, benchmarks)[:1]
            )
            if name and following.startswith(name):
                covered = start + len(name)
                yield start, covered


def _measure_suffix_length(name: str, following: str, benchmarks: BenchmarkIndex) -> int:
    joined = _JOINED_SUFFIX.match(following)
    length = joined.end() if joined else 0
    match = benchmarks.leading(name)
    subsets = set(map(normalize_key, match.benchmark.subsets if match else ()))
    for word in locate_words(following)[:3]:
        suffix = following[: word.end]
        if normalize_key(suffix) in subsets and suffix[0] in " -" and suffix[1].isalnum():
            length = max(length, word.end)
    return length


def _find_spans(text: str, index: MetricIndex | BenchmarkIndex) -> Iterator[tuple[int, int]]:
    """The longest phrases that name something in the index, in order."""
    found = locate_words(text)
    keys = [word.key for word in found]
    first = 0
    while first < len(found):
        start, following = found[first].start, first + 1
        is_inside_word = continues_word(text[start - 1 : start]) or text[start - 1 : start] == "%"
        reach = first if is_inside_word else index.beginnings.reach(keys, first)
        for phrase in iter_phrases(keys[first:reach], 0):
            end = found[first + phrase.last - 1].end
            printed = text[start:end]
            if (
                index.is_name(printed, phrase.key)
                and _is_distinctive(printed, text[end : end + 1])
                and (not _is_short_word(printed) or _is_registered_spelling(printed, index))
            ):
                yield start, end
                following = first + phrase.last
                break
        first = following


def _is_distinctive(printed: str, following: str) -> bool:
    if continues_word(following) or (following == "@" and " " in printed):
        return False
    if any(mark in printed for mark in (", ", ". ", "; ", "(", ")")):
        return False
    return not _SHORT_WORD_THEN_NAME.match(printed)  # "as Div" and "In A" only fold to names


def _is_short_word(printed: str) -> bool:
    is_plain = printed[1:].islower() and printed.replace(" ", "").isalpha()
    return is_plain and len(printed) < _SHORTEST_PLAIN_WORD


def _is_registered_spelling(printed: str, index: MetricIndex | BenchmarkIndex) -> bool:
    """A short word names a benchmark only in the capitalisation that the registry gives it."""
    if not isinstance(index, BenchmarkIndex) or printed.islower():
        return False
    match = index.leading(printed)
    return match is not None and printed in match.benchmark.spellings
