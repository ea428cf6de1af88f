"""Parses BibTeX entries, from a .bib file or from the text of a README."""

import re
from collections.abc import Callable, Iterator

from sota_tracker.tables.parse.citations.reference import (
    ARXIV_ID,
    MAX_REFERENCE_LENGTH,
    Reference,
    find_arxiv_id,
    find_link,
)

type BibtexFields = dict[str, str]

_ENTRY_START = re.compile(r"@[A-Za-z]{3,16}\s{0,8}\{\s{0,8}([^,{}=\n]{0,200}),")
_FIELD_START = re.compile(r"[\s,]*([A-Za-z][\w-]*)\s*=\s*")
_BARE_VALUE = re.compile(r"[^,}\n]*")
_DELIMITER = re.compile(r'\\.|[{}"]')


def split_entries(source: str) -> Iterator[tuple[str, str]]:
    """The key and the unparsed fields of each entry. Most entries are never cited in a table."""
    _, *pieces = _ENTRY_START.split(source)
    return zip((key.strip() for key in pieces[::2]), pieces[1::2], strict=True)


def parse_entry(source: str, render: Callable[[str], str]) -> Reference:
    """`render` converts the LaTeX of a field to plain text."""
    fields = _parse_fields(source)
    year = re.search(r"(?:19|20)\d\d", fields.get("year") or fields.get("date", ""))
    eprint = re.search(ARXIV_ID, fields.get("eprint", ""))
    location_fields = ("journal", "booktitle", "volume", "url", "doi", "note", "howpublished")
    location = " ".join(fields.get(name, "") for name in location_fields)
    names = re.split(r"\sand\s", fields.get("author", ""))
    return Reference(
        title=render(fields.get("title", "")).replace("\n", " ") or None,
        authors=tuple(
            name for each in names if (name := _order_name(render(each))) not in ("", "others")
        ),
        year=int(year[0]) if year else None,
        arxiv_id=eprint[1] if eprint else find_arxiv_id(location),
        link=find_link(fields.get("doi", "").replace("\\", "")) or find_link(fields.get("url", "")),
    )


def _order_name(name: str) -> str:
    family, _, given = name.partition(",")
    return " ".join((name if "," in given else f"{given} {family}").split())


def _parse_fields(source: str) -> BibtexFields:
    fields: BibtexFields = {}
    position = 0
    while field := _FIELD_START.match(source, position):
        value, position = _read_value(source, field.end())
        fields[field[1].lower()] = " ".join(value[:MAX_REFERENCE_LENGTH].split())
    return fields


def _read_value(source: str, start: int) -> tuple[str, int]:
    """The value that begins at `start`, and the offset after it."""
    if source[start : start + 1] not in ("{", '"'):
        bare = _BARE_VALUE.match(source, start)
        assert bare is not None
        return bare[0], bare.end()
    closer, depth = "}" if source[start] == "{" else '"', 0
    for delimiter in _DELIMITER.finditer(source, start + 1):
        if delimiter[0] == closer and depth == 0:
            return source[start + 1 : delimiter.start()], delimiter.end()
        depth += {"{": 1, "}": -1}.get(delimiter[0], 0)
    return "", len(source)
