"""The contents of `sota.toml`."""

from dataclasses import fields
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from sota_tracker.records.definition import StrictModel
from sota_tracker.records.models import MethodFacts, parse_parameter_count
from sota_tracker.records.sources import CrawlSettings, Source
from sota_tracker.records.watches import AlertSettings, Watch

ParameterCount = Annotated[
    float, BeforeValidator(parse_parameter_count, json_schema_input_type=float | str)
]


def _format_boolean(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value


class CorrectedValues(StrictModel):
    """What a correction sets. `split` and `task` belong to whole columns."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    split: str | None = None
    task: str | None = None
    config: dict[str, Annotated[str, BeforeValidator(_format_boolean)]] = {}
    paper_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    paper_title: str | None = None


class Correction(StrictModel):
    """Selects results by name and changes what they mean. Claims stay as they were printed."""

    reason: str = Field(min_length=1)
    source: str | None = None
    dataset: str | None = None
    split: str | None = None
    metric: str | None = None
    method: str | None = None
    alias_of: str | None = None  # renames the method, or else the metric, or else the dataset
    direction: Literal["higher", "lower"] | None = None
    unit: str | None = None
    exclude: bool = False
    set: CorrectedValues | None = None
    # Facts about `method`, which outrank every catalog and source.
    organisation: str | None = None
    parameters: ParameterCount | None = None
    active_parameters: ParameterCount | None = None
    open_weights: bool | None = None
    license: str | None = None
    release_date: date | None = None

    @model_validator(mode="after")
    def _selects_and_acts(self) -> Self:
        if not (self.source or self.dataset or self.metric or self.method):
            raise ValueError("name the source, dataset, metric or method to correct")
        has_facts = any(getattr(self, fact.name) is not None for fact in fields(MethodFacts))
        acts = self.exclude or has_facts or (self.set and self.set != CorrectedValues())
        if not (self.alias_of or self.direction or self.unit or acts):
            raise ValueError(
                "set one of alias_of, direction, unit or exclude, a key of set, or a method's fact"
            )
        if self.method and self.set and (self.set.split is not None or self.set.task):
            raise ValueError("set.split and set.task belong to a whole column; leave out method")
        if has_facts and (not self.method or self.source or self.dataset or self.metric):
            raise ValueError("a fact holds on every board; set method, and no other selector")
        if self.alias_of and not (self.dataset or self.metric or self.method):
            raise ValueError("alias_of needs the dataset, metric or method that it renames")
        if self.method and (self.direction or self.unit):
            raise ValueError("direction and unit belong to a whole column; leave out method")
        return self


class SiteSettings(StrictModel):
    title: str = "SOTA tracker"
    base_url: str | None = None


class Settings(StrictModel):
    sources: dict[str, Source] = {}
    corrections: list[Correction] = []
    watches: list[Watch] = []
    crawl: CrawlSettings = CrawlSettings()
    alerts: AlertSettings = AlertSettings()
    site: SiteSettings = SiteSettings()
