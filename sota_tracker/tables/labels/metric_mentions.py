"""Finds the metric that a table's caption, headings or nearby paragraphs name."""

import re
from typing import NamedTuple

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.phrases import (
    Heading,
    ends_in,
    find_datasets,
    find_subject,
    metrics_in,
)
from sota_tracker.tables.labels.terms import (
    classify_term,
    mentions_metric,
    parse_stated_direction,
    read_terms,
)
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.text import split_sentences, to_printed_text
from sota_tracker.tables.words import get_word_list

SHORT_LINE = 40  # characters; such a line just above a table serves as its heading
_CAPTION = 120  # and a lone sentence up to this long as its caption


class MetricMentions(NamedTuple):
    metrics: list[str]
    is_stated: bool = False  # by the table's own caption, or a lead-in that serves as one
    is_guessed: bool = False  # from further off than the nearest paragraph


def find_mentioned_metrics(
    caption: str, headings: list[Heading], intro: list[str], table: Table
) -> MetricMentions:
    if found := metrics_in(caption, table.registry):
        return MetricMentions(found, is_stated=True)
    headed = [
        heading.metric for heading in headings if _ends_in_a_metric(heading.metric, table.registry)
    ][:1]
    if not headed and ends_in(find_subject(caption), "timed_subject"):
        return MetricMentions(["Time"], is_stated=True)
    is_whole = headed and headings[0].text == headed[0]
    if is_whole and not caption and not get_word_list("vague_metric").is_in(headed[0].split()[-1]):
        return MetricMentions(headed, is_stated=True)
    if caption or (headed and not _is_vague(headed[0], table.registry)):
        return MetricMentions(headed)
    further = map(to_printed_text, (*table.notes[:1], *table.grid.earlier_text))
    return _find_in_paragraphs([*(intro or [""]), *further], table.registry) or MetricMentions(
        headed
    )


def _ends_in_a_metric(name: str, registry: Registry) -> bool:
    """A "Reconstruction error" is an error, but a "Low Quality Scenario" no quality."""
    return bool(name) and (
        not read_terms(name, registry).is_loose or mentions_metric(name.split()[-1], registry)
    )


def _is_vague(name: str, registry: Registry) -> bool:
    return get_word_list("vague_metric").is_in(name) and classify_term(name, registry) != "metric"


def _find_in_paragraphs(paragraphs: list[str], registry: Registry) -> MetricMentions | None:
    for distance, paragraph in enumerate(paragraphs):
        is_lone = not distance and len(split_sentences(paragraph)) == 1
        is_stated = is_lone and _is_about_a_metric(paragraph, registry)
        is_caption = is_stated or (
            is_lone and len(paragraph) <= _CAPTION and find_datasets(paragraph, registry)
        )
        cued = (text for text in split_sentences(paragraph) if _announces_a_metric(text))
        found = metrics_in(paragraph if is_caption else " ".join(cued), registry)
        if len(paragraph) > SHORT_LINE:  # "Training time is measured on ..." is only a remark
            found = [name for name in found if not get_word_list("running_cost").is_in(name)]
        is_passing = not is_caption and found in (["errors"], ["Error"])  # a mistake, or a title
        if found and not is_passing:
            return MetricMentions(
                found, is_stated and not find_datasets(paragraph, registry)[1:], distance > 0
            )
    return None


def _announces_a_metric(sentence: str) -> bool:
    return (
        get_word_list("metric_cue").is_in(sentence) or parse_stated_direction(sentence) != "unknown"
    )


def _is_about_a_metric(sentence: str, registry: Registry) -> bool:
    """As "The WERs are" and "Tagging (F1):" are, and "Trained with an MSE objective:" is not."""
    if len(sentence) > 2 * _CAPTION or not (found := metrics_in(sentence, registry)):
        return False
    name, goes_on = re.escape(found[0]), get_word_list("after_a_metric").pattern.pattern
    opens = re.match(rf"(?:[Tt]he |[Ii]n )?{name}s? ?(?:$|[(:]|{goes_on})", sentence)
    is_bracketed = len(sentence) <= _CAPTION and re.search(rf"\({name}[,)]", sentence)
    return bool(opens or is_bracketed)
