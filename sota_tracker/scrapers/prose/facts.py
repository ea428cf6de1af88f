"""Reads what a sentence says about the benchmark itself, for caveats."""

from collections.abc import Iterator

from sota_tracker.records import Fact
from sota_tracker.scrapers.prose.words import compile_pattern, load_word_lists

_COUNT = r"(?<![\d,.])(?P<count>\d{1,3}(?:,\d{3})+|\d+)"
_TEST_SIZES = (
    # Scores are given per language, so that is the size which their precision depends on.
    rf"\btest (?:set|split|data)\b.*?{_COUNT} (?:<items> )?(?:per|a|for each|in each) language",
    rf"\btest (?:set|split|data) (?:\w+ ){{1,4}}{_COUNT} <items>",
    rf"{_COUNT} test <items>",
)
_PARTICIPANTS = r"(?P<count>\d+|\b[a-z]+(?:-[a-z]+)?) <participants> (?:\w+ )?<took_part>"


def find_facts(sentence: str, dataset: str) -> Iterator[Fact]:
    if _affirms("<closed_test_set>", sentence):
        yield Fact(dataset, "closed_test_set", sentence)
    if _affirms("<unstable_ranks>", sentence):
        yield Fact(dataset, "unstable_ranks", sentence)
    sizes = (compile_pattern(template).search(sentence) for template in _TEST_SIZES)
    if size := next(filter(None, sizes), None):
        yield Fact(dataset, "test_size", sentence, _count(size["count"]))
    teams = compile_pattern(_PARTICIPANTS).search(sentence)
    if teams and (count := _count(teams["count"])):
        yield Fact(dataset, "participants", sentence, count)


def _affirms(template: str, sentence: str) -> bool:
    found = compile_pattern(template).search(sentence)
    denial = compile_pattern(r"\b(?:no|not|without|unlike|instead of)\b[^,;]*$")
    return bool(found and not denial.search(sentence, 0, found.start()))


def _count(text: str) -> float | None:
    """The value of "1,200" or "twenty-seven"."""
    if text[0].isdigit():
        return float(text.replace(",", ""))
    ones, tens = load_word_lists()["ones"], load_word_lists()["tens"]
    values = {word: n for n, word in enumerate(ones)} | {w: 10 * n for n, w in enumerate(tens, 2)}
    parts = text.lower().split("-")
    return sum(values[part] for part in parts) if values.keys() >= set(parts) else None
