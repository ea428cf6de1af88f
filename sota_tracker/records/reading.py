"""What a scraper returns for one document."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from sota_tracker.records.claims import Claim
from sota_tracker.records.models import CatalogModel
from sota_tracker.records.predictions import Prediction


@dataclass(frozen=True, slots=True)
class Link:
    """A document to read next.

    `page` and `metric` continue this board, `item` is a member of this index, and `paper` is an
    entry of a rolling feed, which may be on another site and keeps its results when it drops out.
    """

    url: str
    kind: Literal["page", "metric", "item", "paper"]
    context: Mapping[str, str] = field(default_factory=dict)  # becomes `Document.context`


@dataclass(frozen=True, slots=True)
class Fact:
    """Something a document says about a benchmark rather than about a system."""

    dataset: str
    kind: Literal["closed_test_set", "test_size", "participants", "unstable_ranks"]
    sentence: str
    number: float | None = None


@dataclass(slots=True)
class TableReport:
    """How one table was understood, for `sota extract --explain`."""

    locator: str
    caption: str
    columns: list[tuple[str, str]] = field(default_factory=list)  # header, role
    results: int = 0
    skipped_because: str | None = None
    predictions: list[tuple[str, Prediction[str]]] = field(default_factory=list)  # with subjects


@dataclass(slots=True, kw_only=True)
class Reading:
    """`claims` may be a stream: read it once, and only then read the other fields."""

    claims: Iterable[Claim] = ()
    links: list[Link] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    models: list[CatalogModel] = field(default_factory=list)
    skips: Counter[str] = field(default_factory=Counter)  # reason: rows or cells left out
    tables: list[TableReport] = field(default_factory=list)
    scraper: str = ""
    title: str | None = None
    licence: str | None = None
    updated_at: datetime | None = None  # the source's own statement, in UTC
    loaded: int | None = None  # rows of the board in this document
    total: int | None = None  # rows that the source says the whole board has
    # For a page without results: "shell" if it looks like an application that scripts fill.
    scripts: Literal["none", "some", "shell"] = "none"
    empty_because: str | None = None  # cause and remedy, when there are no claims and no links
