"""Reads the results that one sentence states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.prose.mentions import (
    Mention,
    find_known_benchmarks,
    find_registered_benchmark,
    find_splits,
    find_unregistered_benchmarks,
    metrics_in,
)
from sota_tracker.scrapers.prose.systems import find_system_after, find_system_before
from sota_tracker.scrapers.prose.words import compile_pattern

_CAPITALISED_END = re.compile(r"\b[A-Z][\w-]* $")
_NUMBER = re.compile(
    r"(?=\d)(?<![\w.,@/+−–$€£#±-])(?<!± )\d{1,4}(?:\.\d+)?(?: ?(?:%|percent\b|per cent\b))?"
    r"(?![\w×%]|[.,/–-]\w| ?[–-] ?\d| to \d)"
)


@dataclass(frozen=True, slots=True)
class Statement:
    system: str
    metric: str  # empty where a known benchmark stands for its usual metric
    value_text: str
    benchmark: str | None
    split: str | None


def parse_statements(sentence: str, registry: Registry) -> Iterator[Statement]:
    numbers = [Mention(found[0], *found.span()) for found in _NUMBER.finditer(sentence)]
    if not numbers or sentence.endswith("?") or compile_pattern("<doubts>").search(sentence):
        return
    known = find_known_benchmarks(sentence, registry)
    metrics = metrics_in(sentence, known, registry)
    if not (known or metrics):
        return
    benchmarks = known + find_unregistered_benchmarks(sentence, known + metrics, registry)
    splits = find_splits(sentence, registry)
    last_metric = None
    for number in numbers:
        before = sentence[: number.start]
        if number.overlaps(benchmarks + metrics) or _is_version(number, before, metrics):
            continue
        metric, end = _find_metric(number, sentence, metrics, known, registry)
        rival = find_system_after(sentence[end:], registry)
        if metric is None and rival and not number.text.isdigit():
            metric = last_metric  # "..., against 0.45 for X"
        if metric is None or _is_difference(before, sentence[end:]):
            continue
        if system := rival or find_system_before(before, registry):
            last_metric = metric
            benchmark = _find_governing_mention(benchmarks, number, end, sentence)
            split = _find_governing_mention(splits, number, end, sentence) or _find_subset(
                sentence, end, benchmarks
            )
            yield Statement(system, metric, number.text, benchmark, split)


def _is_version(number: Mention, before: str, metrics: list[Mention]) -> bool:
    """The 4.5 of "Kestrel 4.5 accuracy" belongs to the name."""
    after_metric = any(metric.end == number.start - 1 for metric in metrics)
    return "%" not in number.text and not after_metric and bool(_CAPITALISED_END.search(before))


def _find_subset(sentence: str, end: int, benchmarks: list[Mention]) -> str | None:
    """A score "on the hardest questions" must not pass for one on the whole benchmark."""
    found = compile_pattern(r" on (?:the )?(?P<part>(?:(?!<phrase_ends>)[\w-]+ ?){1,4})").match(
        sentence, end
    )
    if found is None or compile_pattern("<whole_benchmark>").fullmatch(found["part"].strip()):
        return None
    part = Mention(found["part"].strip(), *found.span("part"))
    return None if part.overlaps(benchmarks) else part.text


def _find_metric(
    number: Mention, sentence: str, metrics: list[Mention], known: list[Mention], registry: Registry
) -> tuple[str | None, int]:
    """The metric named beside a number, and where the phrase of the two ends."""
    leads_in = compile_pattern(
        r"(?: (?:score|rate|rating|value))?(?: \([\w@-]+\))?(?: on (?:[\w.+-]+ ?){1,3}?)?"
        r"(?:\s*[:=]| of| at| was| is| reached| reaches)?\s*(?:<emphasis> |<approximations> |[~≈])*"
    )
    for metric in metrics:
        if metric.end <= number.start and leads_in.fullmatch(sentence, metric.end, number.start):
            return _qualify_metric(metric, sentence), number.end
    follows = compile_pattern(r" (?:in |on )?(?:(?:<metric_qualifiers>|average|test|\w+-[\w-]+) )*")
    for metric in metrics:
        if metric.start >= number.end and follows.fullmatch(sentence, number.end, metric.start):
            return _qualify_metric(metric, sentence), metric.end
    return (
        "" if not metrics and _has_usual_metric(number, sentence, known, registry) else None
    ), number.end


def _has_usual_metric(
    number: Mention, sentence: str, known: list[Mention], registry: Registry
) -> bool:
    """As in "X scored 86% on B" or "On B, X scored 86%", if B has a usual metric."""
    before, after = sentence[: number.start], sentence[number.end :]
    if number.text.isdigit() and not re.search(r"scor\w+ (of )?$", before):
        return False
    follows_verb = compile_pattern(
        r"(?:<reports>|<places> (?:with|at)) (?:<emphasis> |<approximations> )*$"
    )
    stands_alone = follows_verb.search(before) and compile_pattern(r"[.,;]|$| <phrase_ends>").match(
        after
    )
    for benchmark in known:
        entry = find_registered_benchmark(benchmark.text, registry)
        beside = sentence[number.end : benchmark.start] in (" on ", " on the ")
        ahead = stands_alone and sentence[: benchmark.start] in ("On ", "On the ")
        if entry and entry.metric and (beside or ahead):
            return True
    return False


def _qualify_metric(metric: Mention, sentence: str) -> str:
    """A "category-aware correlation" is another metric than "correlation"."""
    qualifiers = compile_pattern(r"(?:(?!<emphasis>)(?:<metric_qualifiers>|\b[a-z]+-[\w-]+) )*$")
    found = qualifiers.search(sentence, max(0, metric.start - 60), metric.start)
    return (found[0] if found else "") + metric.text


def _is_difference(before: str, after: str) -> bool:
    return bool(
        compile_pattern(
            r"\b(?:by|from|between|up to|than|(?<!just )(?:over|under)|least|most) $"
        ).search(before)
        or compile_pattern(r"(?: points?| score)? <differences>").match(after)
    )


def _find_governing_mention(
    mentions: list[Mention], number: Mention, end: int, sentence: str
) -> str | None:
    """The mention that a number falls under: just after it, else before it, else the only one."""
    for mention in mentions:
        gap = sentence[end : mention.start] if mention.start >= end else ""
        if re.fullmatch(r"(?: score| points?)? (?:on|in|for) (?:(?!and )[^\s,;]+ ){0,3}", gap):
            return mention.text
    earlier = [mention for mention in mentions if mention.start < number.start]
    if earlier:
        return max(earlier, key=lambda mention: mention.start).text
    return min(mentions, key=lambda mention: mention.start).text if mentions else None
