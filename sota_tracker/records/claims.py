"""What a source said: a number (claim) for a system (entrant) under a heading (measure).

The claims of a table share one `Measure` per column and one `Entrant` per row, so that later steps
decide per column and per row rather than per cell.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

type Direction = Literal["higher", "lower", "unknown"]
type Provenance = Literal[
    "official", "paper_reported", "self_reported", "reproduced", "secondary", "unknown"
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    """One column of scores, in the source's own words."""

    metric: str  # without arrows or units; empty when only a benchmark heads the column
    metric_text: str  # the header as printed, levels joined by " / "
    dataset: str = ""
    split: str | None = None  # split, subset, language or track
    task: str | None = None
    dataset_declared: bool = False  # named by a field, a definition or the user; not inferred
    dataset_inferred: bool = False  # from the rest of the document; its table does not name it
    metric_guessed: bool = False
    unit: str | None = None  # "percent", "fraction", or as printed ("ms", "dB")
    direction: Direction = "unknown"  # as the source states it
    direction_stated_by: Literal["user", "authors", "aggregator"] = "authors"
    rank_direction: Direction = "unknown"  # the way a printed rank column follows this score
    implied_direction: Direction = "unknown"  # what its table suggests without stating it
    implied_by: (
        Literal[
            "bold", "caption", "neighbours", "own_row", "bounds", "order", "range", "other_table"
        ]
        | None
    ) = None
    parts: tuple[str, ...] = ()  # for an average: the metrics or benchmarks that it spans
    quoted_from: str | None = None  # on a page that gathers several sources, the one repeated here


@dataclass(slots=True, kw_only=True)
class Entrant:
    """One row: the system that was measured, and what the source says about it."""

    method: str  # the printed name without citations, marks, medals or "(ours)"
    method_text: str
    submitter: str | None = None
    external_id: str | None = None  # the source's own id for the row, unique across its site
    is_own: bool = False  # the method that the reporting paper proposes
    method_guessed: bool = False
    unranked_reason: str | None = None  # why the source says that the row does not compete
    provenance: Provenance = "unknown"
    result_date: date | None = None
    paper_url: str | None = None
    paper_title: str | None = None
    paper_authors: tuple[str, ...] = ()
    origin_paper_url: str | None = None
    code_url: str | None = None
    organisation: str | None = None
    parameters: float | None = None  # a count: 7e9 for "7B"
    open_weights: bool | None = None
    cost: float | None = None  # US dollars
    details: Mapping[str, str] = field(default_factory=dict)  # never part of a result's identity


@dataclass(slots=True, kw_only=True)
class Claim:
    """One cell as printed, and where it stood."""

    measure: Measure
    entrant: Entrant
    value: float  # finite, never rescaled
    value_text: str
    locator: str  # "table 2, row 5, column 3", or a JSON pointer
    config: Mapping[str, str] = field(default_factory=dict)  # evaluation settings
    decimals: int | None = None  # printed precision; None takes it from `value_text`
    stderr: float | None = None
    stddev: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    n: int | None = None  # test items
    approximate: bool = False
    sentence: str | None = None  # set for a number read from prose
    items: Mapping[str, float] | None = None  # score per test item
    is_bold: bool = False  # for `sota check`, and not stored
    block: int = 0  # the same: the number of horizontal rules above the cell
