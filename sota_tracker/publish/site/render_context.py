"""What any page may link to or credit. Each worker process receives it once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sota_tracker.publish.site.page_renderer import PageRenderer


class Link(NamedTuple):
    name: str
    stem: str


class Credit(NamedTuple):
    source: str
    title: str
    credit: str | None
    licence: str | None


class BoardReference(NamedTuple):
    """What the page of a method or paper says of a result's board."""

    benchmark: Link
    column_name: str
    ranked: int
    disputed: bool


@dataclass(frozen=True)
class RenderContext:
    renderer: PageRenderer
    credits: Mapping[str, Credit]  # by source
    method_stems: Mapping[str, str]  # by method_id
    paper_stems: Mapping[str, str]  # by URL
    board_links: Mapping[str, Link]  # by board_id
    board_references: Sequence[BoardReference]  # by board_index
