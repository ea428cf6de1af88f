"""What is known of the document as a whole."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from sota_tracker.records import Provenance


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    url: str
    title: str | None = None
    authors: tuple[str, ...] = ()
    published: date | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    title: str = ""
    own_method: str | None = None  # what "Ours" stands for
    paper: Paper | None = None  # set when the page is a paper
    provenance: Provenance = "unknown"
    read_text: Callable[[], str] = field(default=str, compare=False)  # all of the prose, on demand
