"""A saved document, as scrapers receive it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit
lazy import json

lazy from bs4 import BeautifulSoup
lazy from bs4.dammit import UnicodeDammit
lazy from selectolax.lexbor import LexborHTMLParser

lazy from sota_tracker.records.definition import Definition
lazy from sota_tracker.records.html_parsing import parse_html
lazy from sota_tracker.records.parse_context import ParseContext
lazy from sota_tracker.registry.registry import Registry, get_builtin_registry

# `dataclass` resolves the names in field types, which would run the lazy imports. An alias is lazy.
type _Definition = Definition
type _Registry = Registry


def _create_empty_definition() -> Definition:
    return Definition()


def _get_default_registry() -> Registry:
    return get_builtin_registry()


@dataclass
class Document:
    """Bytes and their address. Each parsed form is built on first use."""

    url: str  # http(s) or file; a member of an archive is "<archive URL>#<member path>"
    content: bytes
    media_type: str = ""
    charset: str | None = None
    header_links: Mapping[str, str] = field(default_factory=dict)  # HTTP Link header: rel to URL
    context: Mapping[str, str] = field(default_factory=dict)  # from the link that led here
    definition: _Definition = field(default_factory=_create_empty_definition)
    registry: _Registry = field(default_factory=_get_default_registry, repr=False, compare=False)

    @property
    def parse_context(self) -> ParseContext:
        return ParseContext(self.registry, self.definition)

    @cached_property
    def path(self) -> PurePosixPath:
        """The path of the URL, continued by that of the archive member."""
        parts = urlsplit(self.url)
        return PurePosixPath(unquote(parts.path), unquote(parts.fragment))

    @cached_property
    def text(self) -> str:
        encodings = [self.charset or "utf-8", "utf-8", "windows-1252"]
        return UnicodeDammit(self.content, user_encodings=encodings).unicode_markup or ""

    @cached_property
    def tree(self) -> LexborHTMLParser:
        return parse_html(self.text, self.url)

    @cached_property
    def soup(self) -> BeautifulSoup:
        return BeautifulSoup(self.text, "html.parser")

    @cached_property
    def data(self) -> Any:
        """The JSON value of the document, or None when it is not JSON."""
        try:
            return json.loads(
                self.text
            )  # unlike stricter parsers, takes the bare NaN of real feeds
        except ValueError, RecursionError:
            return None
