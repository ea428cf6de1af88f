"""Tells a document's format: by its first bytes, then its name or media type, then its text."""

import codecs
import re
from functools import lru_cache
from typing import Literal

from sota_tracker.records import Document

type DocumentFormat = Literal[
    "html", "markdown", "delimited", "json", "yaml", "xlsx", "parquet",
    "gzip", "zip", "tar", "pdf", "latex", "image", "binary",
]  # fmt: skip

_SIGNATURES: dict[tuple[bytes, ...], DocumentFormat] = {
    (b"\x1f\x8b",): "gzip",
    (b"PK\x03\x04", b"PK\x05\x06"): "zip",
    (b"PAR1",): "parquet",
    (b"%PDF-",): "pdf",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF"): "image",
}
_SUFFIXES: dict[str, DocumentFormat] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    ".tex": "latex",
}
_MEDIA_TYPES: dict[str, DocumentFormat] = {
    "html": "html",
    "markdown": "markdown",
    "csv": "delimited",
    "tab-separated-values": "delimited",
    "json": "json",
    "yaml": "yaml",
    "tex": "latex",
    "latex": "latex",
}
READABLE_SUFFIXES = frozenset(
    {
        *_SUFFIXES,
        ".txt",
        ".xml",
        ".xlsx",
        ".xlsm",
        ".parquet",
        ".gz",
        ".tgz",
        ".tar",
        ".zip",
        ".eval",
        ".pdf",
    }
)
PAPER_SUFFIXES = frozenset({".pdf", ".tex"})
LATEX_SUFFIXES = frozenset({".tex", ".bbl", ".bib", ".sty"})  # the files of a project

_SNIFFED_BYTES = 32_768
_WHOLE_PAGE = re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_JSON_START = re.compile(r'\{\s*["}]|\[\s*(?:[{"]|\[\s*["\[{\d-]|\]\s*$)')
_MARKUP_TABLE = re.compile(r"^[ |:]*-+[ :]*\|[ |:-]*-[ |:]*\r?$|<table", re.MULTILINE | re.I)
_LATEX_MARKUP = re.compile(
    r"^[ \t]*\\(?:documentclass|begin\{(?:table|tabular|longtable))", re.MULTILINE
)
_YAML_START = re.compile(
    r"(?:(?:#[^\r\n]*|---)?\r?\n)*(?:- +[\w\"' -]+:\s|[\w-]+:\r?\n *(?:- |\w+:))"
)


def read_prefix(document: Document) -> str:
    """The first lines of a document, without decoding the rest. A packed format has none."""
    if detect_binary_format(document.content):
        return ""
    start = document.content[:_SNIFFED_BYTES]
    if len(document.content) > _SNIFFED_BYTES and not start.startswith(codecs.BOM_UTF16_LE):
        # A character cut in half would make UTF-8 pass for another encoding.
        start = start.rstrip(bytes(range(0x80, 0x100)))
    return _decode_text(start, document.charset)


@lru_cache(maxsize=1)  # several scrapers look at the same opening in turn
def _decode_text(content: bytes, charset: str | None) -> str:
    return Document("", content, charset=charset).text if content else ""


def detect_binary_format(content: bytes) -> DocumentFormat | None:
    """The formats that announce themselves in their first bytes."""
    for signatures, kind in _SIGNATURES.items():
        if content.startswith(signatures):
            return (
                "xlsx" if kind == "zip" and b"xl/workbook.xml" in _read_zip_index(content) else kind
            )
    return "tar" if content[257:263] in (b"ustar\0", b"ustar ") else None


def _read_zip_index(content: bytes) -> bytes:
    """The list of members at the end of a zip, which leaves out those of archives within it."""
    end = content.rfind(b"PK\x05\x06")
    return content[int.from_bytes(content[end + 16 : end + 20], "little") :]


def detect_format(document: Document) -> DocumentFormat:
    if kind := detect_binary_format(document.content):
        return kind
    start = read_prefix(document).lstrip()
    if "\0" in start[:1024]:
        return "binary"
    if _WHOLE_PAGE.match(start):
        return "html"
    return _get_declared_format(document) or _sniff_format(start)


def _get_declared_format(document: Document) -> DocumentFormat | None:
    name = document.path.name.lower().removesuffix(".gz")
    subtype = re.split(r"[/+]|x-", document.media_type.partition(";")[0].strip().lower())[-1]
    return _SUFFIXES.get(name[name.rfind(".") :]) or _MEDIA_TYPES.get(subtype)


def _sniff_format(start: str) -> DocumentFormat:
    if _JSON_START.match(start):
        return "json"
    if _LATEX_MARKUP.search(start) and not (start.startswith("<") or "```" in start):
        return "latex"
    if _MARKUP_TABLE.search(start) or start.startswith("<"):
        return "html" if start.startswith("<") and "\n#" not in start else "markdown"
    if _YAML_START.match(start) and not start.startswith("---\n\n"):
        return "yaml"
    return "delimited" if _has_columns(start) else "markdown"


def _has_columns(start: str) -> bool:
    """Whether most lines hold short fields between separators, as sentences do not."""
    lines = [line[:500] for line in start.splitlines()[:50] if line.strip()]
    rows = [
        line
        for line in lines
        if re.search(r'[,;\t|]\s*"?[-+−]?\.?\d[\d.,]*%?"?\s*([,;\t|]|$)', line)
    ]
    return len(rows) * 2 >= len(lines) > 1
