"""Pins for the table interpreter. Catalog entries and `sota.toml` sources share them."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from sota_tracker.records.claims import Provenance

type ColumnRole = Literal[
    "method", "scaffold", "score", "config", "detail", "ignore",
    "task", "dataset", "split", "metric", "value", "unit", "direction", "category", "provenance",
    "rank", "date", "submitter", "organisation", "parameters", "open_weights", "cost",
    "paper", "code", "stderr", "stddev", "interval", "ci_low", "ci_high", "n",
]  # fmt: skip


class StrictModel(BaseModel):
    """A misspelt key is an error, never a setting that silently does nothing."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Labels(StrictModel):
    """What a score measures."""

    task: str | None = None
    dataset: str | None = None
    split: str | None = None
    metric: str | None = None
    unit: str | None = None
    direction: Literal["higher", "lower"] | None = None
    config: dict[str, str] = {}
    missing: list[str | float] = []  # cells that mean "no value"
    by_user: bool = False  # set where the user's pins lie over the catalog's


class ColumnRule(Labels):
    """One column, found by its header. A bare role may stand for the whole rule."""

    role: ColumnRole = "score"
    of: str | None = None  # for an error, interval or n: the header of its score column


class Filter(StrictModel):
    """Keeps results whose names contain one of the given texts, in any letter case."""

    task: list[str] = []
    dataset: list[str] = []
    model: list[str] = []


class ReleaseIndex(StrictModel):
    """Makes a source's location an index of releases, of which the newest is read."""

    pattern: re.Pattern[str]  # its first group, or else the whole match, is a release's version
    url: str  # `{version}` stands for that version; relative to the index
    keep_previous: bool = False  # each release has its own boards, so earlier ones stay


class Definition(Labels):
    """How to read a source. Anything left out is inferred."""

    scraper: str | None = None
    table: int | str | None = None  # its number in `--explain`, or words of its caption or heading
    columns: dict[str, ColumnRule | ColumnRole] = {}  # keys may hold * wildcards
    other_columns: ColumnRole | None = None  # the role of every column not listed
    provenance: Provenance | None = None
    unranked: dict[str, str] = {}  # method: reason
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    filter: Filter = Filter()
    include: list[str] = []  # path patterns: the files of an archive or repository listing to read
    release: ReleaseIndex | None = None
    error_scale: float | None = Field(default=None, gt=0)  # multiplies stderr and stddev
    default_splits: dict[str, str] = {}  # dataset: its split where the source names none
    require_direction: bool = False  # a score whose direction no pin states is unranked
    averages: dict[str, list[str]] = {}  # header of an average: headers of its components
    tables: dict[str, Definition] = {}  # a `table` value: further pins; other tables are not read
    files: dict[str, Definition] = {}  # file name pattern: further pins for those files
    from_catalog: bool = False  # pins speak for the benchmark's authors rather than for the user
