"""Interprets a linked column under the labels of its target board."""

from dataclasses import replace
from typing import TypedDict

from sota_tracker.records import Measure
from sota_tracker.registry.meaning import Meaning
from sota_tracker.registry.registry import Registry


class LinkTarget(TypedDict):
    board_id: str
    task: str | None
    dataset: str
    split: str | None
    metric: str
    identified: bool
    metric_guessed: bool


def relabel(
    measure: Measure, printed: Meaning, target: LinkTarget, source: str, registry: Registry
) -> Meaning:
    """The target's direction evidence and corrections apply, and so do those of `printed`."""
    relabelled = replace(
        measure,
        task=target["task"],
        dataset=target["dataset"],
        split=target["split"],
        metric=target["metric"],
        dataset_declared=target["identified"],
    )
    linked = registry.interpret(relabelled, source)
    return replace(
        linked,
        task=target["task"],
        dataset=target["dataset"],
        split=target["split"],
        metric=target["metric"],
        identified=target["identified"],
        metric_guessed=printed.metric_guessed and target["metric_guessed"],
        split_basis=printed.split_basis if printed.split == target["split"] else "linked",
        config=printed.config,
        corrections=tuple(dict.fromkeys(printed.corrections + linked.corrections)),
        applied_by=tuple(sorted({*printed.applied_by, *linked.applied_by})),
        selected_by=tuple(sorted({*printed.selected_by, *linked.selected_by})),
    )
