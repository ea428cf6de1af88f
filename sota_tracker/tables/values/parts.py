"""Names the parts of cells such as "81.6 / 57.1"."""

import re
from collections.abc import Sequence

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.table_context import TableContext, find_stated_order
from sota_tracker.tables.labels.terms import looks_like_name, parse_stated_direction, read_terms
from sota_tracker.tables.table import Label

UNNAMED_PART = "part of cell"

_SEPARATOR = re.compile(r"\s*(?:\||(?<!\bw)/|→|(?<=\s)[&-](?=\s))\s*")
_SLASH_SEPARATOR = re.compile(r"\s*(?:\||(?<!\bw)/|→)\s*")
_BRACKETED = re.compile(r"(.*?)\(([^()]*[|/][^()]*)\)(.*)", re.DOTALL)
_TESTED_ON = re.compile(r"\son\s[^|/→]+$")
_RAISED_PARTS = re.compile(r"[\^_]\{([^{}]*/[^{}]*)\}")
# As in "without LM/with LM" and "with / without TTA".
_TOGGLE = re.compile(r"\b(with(?:out)?)(?: ([\w-]+))? ?/ ?(with(?:out)?) ([\w-]+)")
_MAX_LISTING_LENGTH = 300
_PAIR = re.compile(r"([^()]*)\(([^(),]+), ([^(),]+)\)")


def select_part_labels(
    labels: Sequence[Label],
    topic: TableContext,
    cell: str,
    part: int,
    parts: int,
    registry: Registry,
) -> list[Label]:
    """The labels, with the one that lists the parts cut down to this part."""
    for index in reversed(range(len(labels))):
        label = labels[index]
        if label.role != "config" and (names := _find_listed_names(label.text, parts, registry)):
            return [*labels[:index], label._replace(text=names[part]), *labels[index + 1 :]]
    if parts == 2 and ("→" in cell or "->" in cell):
        return [*labels, Label(("before", "after")[part], "config", "stage")]
    if parts == 2 and (toggle := _TOGGLE.search(topic.prose)):
        names = [f"{toggle[1]} {toggle[2] or toggle[4]}", f"{toggle[3]} {toggle[4]}"]
        return [*labels, Label(names[part], "config", "setting")]
    if names := find_stated_order(topic, parts, registry):
        return [*labels, Label(names[part])]
    return [*labels, Label(f"{part + 1} of {parts}", "config", UNNAMED_PART)]


def _find_listed_names(text: str, parts: int, registry: Registry) -> list[str]:
    if len(text) > _MAX_LISTING_LENGTH:
        return []
    before = after = ""
    text = _RAISED_PARTS.sub(r" (\1)", text)
    if bracketed := _BRACKETED.fullmatch(text):
        before, text, after = f"{bracketed[1]}(", bracketed[2], f"){bracketed[3]}"
    elif len(lines := text.split("\n")) == 2 and not _SLASH_SEPARATOR.search(lines[0]):
        before, text = f"{lines[0]} ", lines[1]
    elif tested := _TESTED_ON.search(text):
        text, after = text[: tested.start()], tested[0]
    names = _SEPARATOR.split(text)
    if len(names) != parts:  # a dash may also be part of one name
        names = _SLASH_SEPARATOR.split(text)
    if len(names) == 1 and (pair := _PAIR.fullmatch(text)):
        before, names, after = f"{pair[1]}(", [pair[2], pair[3]], ")"
    if len(names) != parts:
        return []
    if all(parse_stated_direction(name) != "unknown" for name in names) and not _names_anything(
        before, registry
    ):
        before = after = ""  # arrows mark the parts as metrics, whatever heads them
    # In "R@1/5/10" and "Bench fr-en | de-en", the first name carries words that all share.
    stem = re.match(r".*[@\s-](?=\d+$)" if names[1].isdigit() else r".*\s", names[0], re.DOTALL)
    if (
        stem
        and not any(" " in name.strip("↑↓ ") for name in names[1:])
        and names[0][-1] not in "↑↓"
    ):
        names[1:] = [stem[0] + name for name in names[1:]]
    return [before + name + after for name in names]


def _names_anything(text: str, registry: Registry) -> bool:
    return read_terms(text.rstrip("( "), registry).is_recognised or looks_like_name(text)
