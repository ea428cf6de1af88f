"""Moves a setting that names test data, such as a "Scale" of x4, from the config to the split."""

from collections.abc import Sequence
from dataclasses import replace

from sota_tracker.records import Claim, Document, Measure

type _Config = tuple[tuple[str, str], ...]


def move_settings_to_split(claims: Sequence[Claim], document: Document) -> None:
    """Pinned config entries stay. Claims with equal labels keep sharing one `Measure`."""
    measures: dict[Measure, Measure] = {}
    changes: dict[tuple[int, _Config], tuple[Measure, dict[str, str]] | None] = {}
    originals = [claim.measure for claim in claims]  # keeps their ids valid
    for claim, measure in zip(claims, originals, strict=True):
        if not claim.config:
            continue
        key = id(measure), tuple(claim.config.items())
        if key not in changes:
            levels = _find_split_levels(claim, document)
            changes[key] = None
            if levels:
                split = " / ".join(filter(None, [measure.split, *levels.values()]))
                moved = replace(measure, split=split)
                config = {name: text for name, text in claim.config.items() if name not in levels}
                changes[key] = measures.setdefault(moved, moved), config
        if change := changes[key]:
            claim.measure, claim.config = change


def _find_split_levels(claim: Claim, document: Document) -> dict[str, str]:
    levels = {
        key: document.registry.get_split_level(claim.measure, key, value)
        for key, value in claim.config.items()
        if key not in document.definition.config
    }
    return {key: level for key, level in levels.items() if level}
