"""Completes a parsed name with the backbone, size, effort and variant that its table states."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from sota_tracker.registry.method_families import read_method_data
from sota_tracker.registry.method_names import (
    MAX_NAME_LENGTH,
    ParsedName,
    get_name_parser,
    parse_method_name,
)

_MIN_SUBSTRING_LENGTH = 3  # the backbone "L" is not a part of the name "CLIP"
_CITATION = re.compile(r"\[[^\]]*\]|[†‡*∗§]")


@dataclass(frozen=True, slots=True, kw_only=True)
class RowContext:
    backbone: str | None = None
    size: str | None = None  # as a name spells it: "7b" or "large"
    effort: str | None = None
    variant: str | None = None


@cache
def _get_pattern(name: str) -> re.Pattern[str]:
    return re.compile(read_method_data("vocabulary")[name])


def read_row_context(config: Mapping[str, object], heading: str | None) -> RowContext:
    """Return the parts of a method that `config` and the `heading` above its row state."""
    vocabulary = read_method_data("vocabulary")
    backbones, headings = [], [heading.lower()] if heading else []
    size = effort = architecture = None
    for printed_key, printed_value in sorted(config.items()):
        key = printed_key.replace("_", " ").lower().strip()
        text = _CITATION.sub("", str(printed_value)[:MAX_NAME_LENGTH]).strip()
        value = text.lower()
        if _get_pattern("effort_keys").fullmatch(key) and value in vocabulary["effort_levels"]:
            effort = value
        elif value in vocabulary["empty_values"]:
            continue
        elif _get_pattern("backbone_keys").fullmatch(key):
            backbones.append(text)
        elif _get_pattern("architecture_keys").fullmatch(key):
            if get_name_parser().is_backbone(parse_method_name(text)):
                architecture = text
        elif _get_pattern("size_keys").fullmatch(key):
            size = _read_size(value)
        elif key in vocabulary["heading_keys"]:
            headings.append(value)
    return RowContext(
        backbone=" ".join(backbones) or architecture,
        size=size,
        effort=effort,
        variant=_read_variant(*headings),
    )


def is_variant_heading(heading: str, name: str, group: str) -> bool:
    """Return whether `heading` gives the variant of `name`, and the row's `group` does not."""
    if not _read_variant(heading.lower()) or _read_variant(group.lower()):
        return False
    parsed = parse_method_name(name)
    return not parsed.states_variant and _has_variants(parsed)


@lru_cache(maxsize=1000)
def _read_variant(*headings: str) -> str | None:
    if any(map(_get_pattern("mixed_heading").search, headings)):
        return None
    variants = [
        variant
        for variant in ("base", "instruct")
        if any(map(_get_pattern(f"{variant}_heading").search, headings))
    ]
    return variants[0] if len(variants) == 1 else None


def _read_size(value: str) -> str | None:
    sized = parse_method_name(f"model {value}")
    return sized.size or (value if _has_size_word(sized.words[:2]) else None)


def _has_size_word(words: tuple[str, ...]) -> bool:
    return any(word in words[1:] for word in read_method_data("vocabulary")["size_words"].values())


def apply_context(name: ParsedName, context: RowContext) -> ParsedName:
    """Return `name` with the parts that only `context` states. The name itself takes priority."""
    if context.size and not name.size:
        sized = parse_method_name(f"model {context.size}")
        if sized.size:
            name = replace(name, size=sized.size, parameters=sized.parameters)
            name = get_name_parser().apply_registry(name)
        elif not _has_size_word(name.words):
            name = replace(name, words=name.words + sized.words[1:])
    is_language_model = name.family is not None and not name.family.has_size_words
    if context.backbone and not name.backbone and not is_language_model:
        name = _add_backbone(name, parse_method_name(context.backbone))
    if context.effort and not name.effort:
        name = replace(name, effort=context.effort)
    if context.variant and not name.states_variant and _has_variants(name):
        name = replace(name, variant=context.variant)
    return name


def _add_backbone(name: ParsedName, backbone: ParsedName) -> ParsedName:
    words = backbone.words + backbone.backbone
    size = name.size or backbone.size
    is_short = len(backbone.stem) < _MIN_SUBSTRING_LENGTH
    if set(words) <= set(name.words) if is_short else backbone.stem in name.stem:
        return replace(name, size=size)
    if words[: len(name.words)] == name.words:  # "Swin" with the backbone "Swin-L"
        return replace(name, words=words, size=size)
    # "Net-L" with the backbone "ViT-L" states one size twice.
    is_repeated = 0 < len(words) - 1 < len(name.words) and name.words[1 - len(words) :] == words[1:]
    own_words = name.words[: 1 - len(words)] if is_repeated else name.words
    return replace(name, words=own_words, backbone=words, size=size)


def _has_variants(name: ParsedName) -> bool:
    """Only a family whose publisher releases base and instruct weights has such variants."""
    return bool(name.family and name.family.unmarked and (name.size or name.variant == "instruct"))
