"""What a source itself says about which way is better. The registry is consulted elsewhere."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from sota_tracker.records import Direction
from sota_tracker.tables.labels.terms import DOWN, UP, parse_stated_direction
from sota_tracker.tables.values.text import split_sentences
from sota_tracker.tables.words import get_word_list

_MIN_RANK_COUNT = 3
_STEPS_PER_MISPRINT = 20


def parse_direction_cell(text: str, header: str) -> Direction:
    """A cell of a "direction" or "higher_is_better" column."""
    text = text.replace("_", " ")
    if get_word_list("higher").is_all_of(text) or get_word_list("lower").is_all_of(text):
        return "higher" if get_word_list("higher").is_all_of(text) else "lower"
    asked = parse_stated_direction(header.replace("_", " "))
    if get_word_list("yes").is_all_of(text) or text == "1":
        return asked
    if asked != "unknown" and (get_word_list("no").is_all_of(text) or text == "0"):
        return "lower" if asked == "higher" else "higher"
    return parse_stated_direction(text)


@lru_cache(maxsize=4096)
def find_direction_in_prose(prose: str, metric: str, is_only_metric: bool) -> Direction:
    """An arrow after the metric's name, or a "lower is better" that can mean no other metric."""
    if metric and (arrow := re.search(rf"(?<!\w){re.escape(metric)} ?\(?([{UP}{DOWN}])", prose)):
        return parse_stated_direction(arrow[1])
    if "better" not in prose and "越" not in prose:
        return "unknown"
    if is_only_metric and not re.search(f"[{UP}{DOWN}]", prose):
        return parse_stated_direction(prose)
    for sentence in split_sentences(prose) if metric else ():
        after = re.search(rf"(?i)(?<!\w){re.escape(metric)}\s*(\([^()]*\)|[:,][^,;()]*)", sentence)
        if after and (direction := parse_stated_direction(after[1])) != "unknown":
            return direction
    return "unknown"


def infer_direction_from_ranks(pairs: Sequence[tuple[float, float]]) -> Direction:
    """The way that scores run as their printed ranks worsen, forgiving a rare misprint."""
    ranked = sorted(pairs)
    rises = [
        later > earlier
        for (rank, earlier), (next_rank, later) in pairwise(ranked)
        if rank != next_rank and earlier != later
    ]
    against = min(sum(rises), len(rises) - sum(rises))
    if len(rises) < _MIN_RANK_COUNT - 1 or against * _STEPS_PER_MISPRINT > len(rises):
        return "unknown"
    return "lower" if 2 * sum(rises) > len(rises) else "higher"


def find_common_direction(directions: Iterable[Direction]) -> Direction:
    distinct = set(directions)
    return distinct.pop() if len(distinct) == 1 else "unknown"
