"""Splits the text of a PDF's reference list into entries."""

import re
from collections.abc import Iterator, Sequence

from sota_tracker.tables.parse.citations.reference import Reference, parse_reference
from sota_tracker.tables.parse.pdf.text import join_lines

MAX_ENTRY_LINES = 30
_HEADING = re.compile(r"(?im)^(?:[\dIVX]+\.? +)?(?:r ?eferences|bibliography|literature cited) *$")
_LABEL = re.compile(r"\[([\w+]{1,10})\] ?|(\d{1,3})\. ")
_AUTHOR_LIST_START = re.compile(
    r"(?:[a-z]{2,3} )?[A-ZÀ-Ž][\w’'-]*\.?(?: [\w’'.-]+){0,3}(?:,| and |\. (?:19|20)\d\d| et al)"
    r"|[A-Z][\w@-]+(?: [A-Z][\w-]+){0,2}\. [A-Z]"
)
_ENTRY_END = re.compile(r"(?<![ .-][A-Z])\.(?: [\d, ]+)?$|https?://\S+$")
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")


def parse_references(page_texts: Sequence[str]) -> dict[str, Reference]:
    """The entries by their labels. Those of an author-year list get keys that nothing cites."""
    # A page number would otherwise join the entry that the page break divides.
    text = "\n".join(re.sub(r"\n\d{1,5}\s*$", "", page) for page in page_texts)
    references: dict[str, Reference] = {}
    for section in _HEADING.split(text)[1:]:
        lines = [line.strip() for line in section.split("\n") if line.strip()]
        is_labeled = any(_LABEL.match(line) for line in lines[:2])
        entries = _split_labeled(lines) if is_labeled else _split_unlabeled(lines)
        for label, entry in entries:
            references.setdefault(label, parse_reference([_join_entry(entry)]))
    return references


def _join_entry(lines: list[str]) -> str:
    """Also rejoins a URL or an arXiv id that a line break divides."""
    text = re.sub(
        r"(?:(?<=[/_])|(?<=https:)|(?<=http:)|(?<=arxiv\.))\n|(?<=[:/]\d{4}\.)\n(?=\d)",
        "",
        "\n".join(lines[:MAX_ENTRY_LINES]),
    )
    return join_lines(text.split("\n"))


def _split_labeled(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    label, entry = "", list[str]()
    for line in lines:
        match = _LABEL.match(line)
        found = (match[1] or match[2]) if match else ""
        is_next = found.isdecimal() and int(found) == (int(label) if label.isdecimal() else 0) + 1
        if match and (is_next or (match[1] and not label.isdecimal())):
            if label:
                yield label, entry
            label, entry = found, [line[match.end() :]]
        else:
            entry.append(line)
    if label:  # the last entry runs into the appendix
        end = next(
            (i for i, line in enumerate(entry) if _YEAR.search(line) and line[-1:] == "."), 3
        )
        yield label, entry[: end + 1]


def _split_unlabeled(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    entry: list[str] = []
    for index, line in enumerate([*lines, "End, of list"]):
        is_complete = entry and _ENTRY_END.search(entry[-1]) and any(map(_YEAR.search, entry))
        has_title = is_complete and not re.search(r"\. \(?(?:19|20)\d\d[a-z]?\)?\.$", entry[-1])
        if (
            has_title
            and _AUTHOR_LIST_START.match(line)
            and not line.startswith(("In ", "Association "))
        ):
            yield f"line {index}", entry
            entry = []
        entry.append(line)
        if len(entry) > 4 * MAX_ENTRY_LINES:
            return
