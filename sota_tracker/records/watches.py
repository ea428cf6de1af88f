"""Which changes to report, and where."""

from typing import Literal

from pydantic import Field

from sota_tracker.records.crawls import ChangeKind
from sota_tracker.records.definition import StrictModel


class Watch(StrictModel):
    """Catches the changes that meet every condition set. In names, * stands for anything."""

    name: str | None = None
    board: str | None = None  # as `sota show` takes it: "imagenet top-1", or an id
    task: str | None = None
    dataset: str | None = None
    metric: str | None = None
    method: str | None = None
    source: str | None = None
    open_weights: bool | None = None
    min_size: float | str | None = None  # parameters: a count, or text such as "8B"
    max_size: float | str | None = None
    where: str | None = None  # a SQL condition, such as "organisation = 'Meta' AND cost < 10"
    kinds: list[ChangeKind] = Field(default_factory=list)  # default: all


class AlertSettings(StrictModel):
    webhook: str | None = None  # the environment variable SOTA_WEBHOOK overrides it
    format: Literal["generic", "slack", "discord", "teams"] | None = None  # default: by its URL
