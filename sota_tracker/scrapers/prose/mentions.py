"""Finds where a sentence names benchmarks, metrics and splits."""

import re
from dataclasses import dataclass

from sota_tracker.registry.registry import Benchmark, Registry
from sota_tracker.scrapers.prose.words import compile_pattern

_NAME_GOES_ON = r"(?:[-+][\w+]*)*(?: (?:[A-Z][\w+-]*|v?\d+\.\d(?![\d%])|20\d\d)(?![\w%])){0,3}"
_NAME_END = re.compile(_NAME_GOES_ON)
_NAMED_BENCHMARK = (
    rf"(?:(?P<on>\bon)|\bin) (?:the )?(?P<name>(?-i:[A-Z]\w*{_NAME_GOES_ON}))"
    r"(?P<noun> <benchmark_nouns>)?"
)


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    end: int

    def overlaps(self, others: list[Mention]) -> bool:
        return any(other.start < self.end and self.start < other.end for other in others)


def find_known_benchmarks(text: str, registry: Registry) -> list[Mention]:
    """Each with the rest of its name, since "Bench Pro" is not "Bench". Training sets are left."""
    words = text.split()
    is_headline = sum(word[0].isupper() for word in words) * 3 > len(words) * 2
    found = []
    for name in _locate_names(registry.find_benchmarks(text), text):
        rest = _NAME_END.match(text, name.end)
        whole = name.text + (rest[0] if rest else "")
        while is_headline and " " in whole[len(name.text) :] and not registry.benchmark(whole):
            whole = whole.rpartition(" ")[0]
        if not _is_training_set(text, name.start):
            found.append(Mention(whole, name.start, name.start + len(whole)))
    return found


def find_registered_benchmark(name: str, registry: Registry) -> Benchmark | None:
    return next(map(registry.benchmark, registry.find_benchmarks(name)), None)


def find_unregistered_benchmarks(
    sentence: str, taken: list[Mention], registry: Registry
) -> list[Mention]:
    """Proper names that follow "on", or that are called a benchmark."""
    names = (
        Mention(found["name"], *found.span("name"))
        for found in compile_pattern(_NAMED_BENCHMARK).finditer(sentence)
        if (found["on"] or found["noun"]) and not compile_pattern("<calendar>").match(found["name"])
    )
    return [
        name
        for name in names
        if not (name.overlaps(taken) or registry.language(name.text))
        and not _is_training_set(sentence, name.start)
    ]


def metrics_in(sentence: str, benchmarks: list[Mention], registry: Registry) -> list[Mention]:
    named = _locate_names(registry.find_metrics(sentence), sentence)
    vague = _locate_names(compile_pattern("<vague_metrics>").findall(sentence), sentence)
    named += [metric for metric in vague if not metric.overlaps(named)]
    return [metric for metric in named if not metric.overlaps(benchmarks)]


def find_splits(sentence: str, registry: Registry) -> list[Mention]:
    found = []
    for word in re.finditer(r"[\w-]+", sentence):
        introduced = re.search(r"(?i)\b(?:for|in|on) (?:the )?$", sentence[: word.start()][-12:])
        called_one = re.match(r" (?:set|split|track|subset)\b", sentence[word.end() :])
        is_language = (introduced or called_one) and registry.language(word[0])
        if is_language or (called_one and registry.split(word[0])):
            found.append(Mention(word[0], *word.span()))
    return found


def _is_training_set(text: str, start: int) -> bool:
    return bool(re.search(r"(?:train|tun)(?:ed|ing) (?:\w+ )?on (?:the )?$", text[:start]))


def _locate_names(names: list[str], text: str) -> list[Mention]:
    found, position = [], 0
    for name in names:
        if match := re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").search(text, position):
            found.append(Mention(name, *match.span()))
            position = match.end()
    return found
