"""Gives each column its labels from the header rows, restoring spans that are only implied."""

from itertools import pairwise

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.labels.terms import classify_term
from sota_tracker.tables.table import Label

_MAX_HEADER_LENGTH = 300


def build_header_labels(rows: list[list[Cell]], registry: Registry) -> list[tuple[Label, ...]]:
    """A cell that spans several header rows counts once, in the lowest of them."""
    levels = [[cell.text[:_MAX_HEADER_LENGTH].replace("-\n", "-") for cell in row] for row in rows]
    for index, (row, below) in enumerate(pairwise(rows)):
        if not any(a is b for a, b in pairwise(row)):
            levels[index] = _fill_spans(levels[index], levels[index + 1], is_top=index == 0)
        for column, text in enumerate(levels[index]):
            if text == below[column].text:
                levels[index][column] = ""
            elif _is_broken_name(text, below[column].text, registry):
                levels[index][column], levels[index + 1][column] = (
                    "",
                    f"{text} {below[column].text}",
                )
    return [tuple(map(Label, texts)) for texts in zip(*levels, strict=True)]


def _is_broken_name(upper: str, lower: str, registry: Registry) -> bool:
    """Narrow columns break a benchmark's name over two header rows."""
    if (
        not (upper.isalpha() and lower.isalpha())
        or classify_term(f"{upper} {lower}", registry) != "dataset"
    ):
        return False
    return classify_term(upper, registry) == classify_term(lower, registry) == "other"


def _fill_spans(upper: list[str], lower: list[str], is_top: bool) -> list[str]:
    """Markdown and CSV have no spans, so a label stands over one column of those that it heads."""
    spread = list(upper)
    blocks = _find_repeating_blocks(lower)
    named = [[upper[column] for column in block if upper[column]] for block in blocks]
    if len(blocks) > 1 and all(len(names) == 1 for names in named):
        for block, names in zip(blocks, named, strict=True):
            spread[block.start : block.stop] = names * len(block)
    elif is_top:
        for column in range(2, len(upper)):
            if not upper[column] and lower[column] and lower[column - 1]:
                spread[column] = spread[column - 1]
    return spread


def _find_repeating_blocks(labels: list[str]) -> list[range]:
    """The runs of a row such as "Model, P, R, P, R" that start with the first repeated label."""
    places: dict[str, list[int]] = {}
    for column, label in enumerate(labels):
        places.setdefault(label, []).append(column)
    starts = next((found for label, found in places.items() if label and len(found) > 1), None)
    if starts is None:
        return []
    last_end = min(len(labels), 2 * starts[-1] - starts[-2])
    return [range(a, b) for a, b in zip(starts, [*starts[1:], last_end], strict=True)]
