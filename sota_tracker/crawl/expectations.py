"""Compares what a source provided with what its definition expects."""

import re
from collections.abc import Collection

from sota_tracker.records.sources import Expectations

type BoardLabels = tuple[str, str, str]  # dataset, split and metric, as `sota extract` prints them

_MAX_NAMES_SHOWN = 5


def describe_unmet_expectations(
    expect: Expectations, boards: Collection[BoardLabels], result_count: int
) -> str | None:
    """Return a sentence for each unmet expectation, or None if all are met."""
    sentences = []
    if missing := [pattern for pattern in expect.boards if not _has_board(boards, pattern)]:
        found = _join_names(sorted({dataset for dataset, _, _ in boards})) or "none"
        sentences.append(f"Expected results for {_join_names(missing)}; datasets found: {found}.")
    if result_count < expect.min_results:
        sentences.append(
            f"Expected at least {expect.min_results:,} results; found {result_count:,}."
        )
    return " ".join(sentences) or None


def _has_board(boards: Collection[BoardLabels], pattern: str) -> bool:
    expressions = [
        re.compile(".*".join(map(re.escape, part.strip().split("*"))), re.IGNORECASE)
        for part in pattern.split(" / ")
    ]
    return any(
        all(
            expression.fullmatch(label)
            for expression, label in zip(expressions, board, strict=False)
        )
        for board in boards
    )


def _join_names(names: list[str]) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:_MAX_NAMES_SHOWN])
    hidden_count = len(names) - _MAX_NAMES_SHOWN
    return f"{shown} and {hidden_count:,} more" if hidden_count > 0 else shown
