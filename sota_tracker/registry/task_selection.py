"""Selects one of a benchmark's tasks from the words of a document."""

from collections.abc import Callable, Iterable, Sequence

from sota_tracker.registry.names import split_words
from sota_tracker.registry.schemas import BenchmarkSchema

_MIN_MENTIONS = 5
_DOMINANCE = 2  # how many times as often a document must mention another task as the main one


def select_schema(
    schemas: Sequence[BenchmarkSchema],
    texts: Iterable[str],
    count_phrase: Callable[[str], int] | None,
) -> BenchmarkSchema:
    """The schema whose task the first telling one of `texts` names, else the whole document.

    `schemas[0]` is the default. A task's name outranks a keyword. Among keywords the default loses,
    since "keypoint detection" holds the keywords of two tasks. Without `count_phrase`, only
    names count.
    """
    for text in texts:
        spaced = f" {' '.join(split_words(text))} "
        named = [s for s in schemas if s.task and _contains_any(spaced, s.task.spellings)]
        hinted = [s for s in schemas if s.task and _contains_any(spaced, s.task.keywords)]
        if named:
            return named[0]
        if hinted and count_phrase:
            return hinted[1] if hinted[0] is schemas[0] and len(hinted) > 1 else hinted[0]
    if count_phrase is None:
        return schemas[0]
    counts = [max(map(count_phrase, schema.task_phrases), default=0) for schema in schemas]
    is_dominant = max(counts) >= max(_MIN_MENTIONS, _DOMINANCE * counts[0])
    return schemas[counts.index(max(counts)) if is_dominant else 0]


def _contains_any(spaced_words: str, phrases: Iterable[str]) -> bool:
    return any(f" {' '.join(split_words(phrase))} " in spaced_words for phrase in phrases)
