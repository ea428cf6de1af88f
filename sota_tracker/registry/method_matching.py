"""Decides whether two different names could mean one method. Equal scores must then confirm it."""

from typing import Literal

lazy from rapidfuzz.distance import DamerauLevenshtein

from sota_tracker.registry.method_names import ParsedName, get_name_parser, join_words

# How a name relates to another one:
# "omits_part": it leaves out a size, variant, snapshot, effort, quantisation, owner or backbone.
# "omits_words" and "adds_words": one name continues the other, as "Net-MIT" continues "Net".
# "respelled": the names differ by a typing error, or in "chat" against "instruct".
type NameRelation = Literal["omits_part", "omits_words", "adds_words", "respelled"]

_MIN_MISSPELLED_LENGTH = 8


def compare_names(name: ParsedName, other: ParsedName) -> NameRelation | None:
    """Return None if the names conflict, or if `name` must not give way to `other`."""
    if name.family and not other.family:  # "Qwen3-8B via API" may move, but never "Qwen3-8B"
        return None
    omits_part = False
    for part, other_part in zip(_list_parts(name), _list_parts(other), strict=True):
        if part is not None and part != other_part:
            return None
        omits_part |= part != other_part
    if name.stem == other.stem:
        return "omits_part" if omits_part else "respelled"
    if omits_backbone(name, other):
        return "omits_part"
    words, other_words = name.words + name.backbone, other.words + other.backbone
    if _adds_description(words, other_words):
        return "omits_part" if omits_part else "omits_words"
    if _adds_description(other_words, words):
        return None if name.backbone and not other.backbone else "adds_words"
    return "respelled" if _is_misspelled(words, other_words) else None


def omits_backbone(name: ParsedName, other: ParsedName) -> bool:
    """Return whether `name` is `other` with less of its backbone: "Net" or "Net-L" for ViT-L."""
    own_stem, other_stem, backbone = join_words(name.words), join_words(other.words), other.backbone
    if own_stem == other_stem:
        length = len(name.backbone)
        parts = (backbone[start : start + length] for start in range(len(backbone)))
        return length < len(backbone) and name.backbone in parts
    # A number alone is a version of the method: "Net 2" is not "Net (MobileNet v2)".
    size_words = backbone[1:]
    has_letter = any(word.isalpha() for word in size_words)
    return has_letter and name.stem == join_words(other.words + size_words)


def _list_parts(name: ParsedName) -> tuple[object, ...]:
    # Papers print an unmarked name for either variant, whatever its publisher means by it.
    variant = name.variant if name.states_variant else None
    variant = "instruct" if variant == "chat" else variant
    return name.owner, name.size, variant, name.snapshot, name.effort, name.quantisation


def _is_prefix(words: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    return len(words) < len(longer) and longer[: len(words)] == words


def _adds_description(words: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    """A further version, tier or symbol names another method: "o3-mini", "X 2", "X+"."""
    if not _is_prefix(words, longer):
        return False
    added = longer[len(words)]
    return added.isalpha() and len(added) > 1 and added not in get_name_parser().tier_words


def _is_misspelled(words: tuple[str, ...], other_words: tuple[str, ...]) -> bool:
    if len(words) != len(other_words):
        return False
    differences = [pair for pair in zip(words, other_words, strict=True) if pair[0] != pair[1]]
    if len(differences) != 1:
        return False
    word, other_word = differences[0]
    return (
        min(len(word), len(other_word)) >= _MIN_MISSPELLED_LENGTH
        and word.isalpha()
        and word[-1] == other_word[-1]  # a last letter is a size or a variant
        and DamerauLevenshtein.distance(word, other_word) == 1
    )
