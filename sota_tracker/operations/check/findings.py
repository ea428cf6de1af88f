"""A draft's cells, and what is reported about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypedDict

from sota_tracker.publish.phrases import format_score
from sota_tracker.store.drafts import ResultRow

# Worst first.
type FindingKind = Literal[
    "mismatch", "wrong_bold", "missing_baseline", "verdict", "unverified", "confirmed"
]
MAX_TRACKED_VALUES = 20


class TrackedValue(TypedDict):
    method: str
    value: float  # on the scale of the draft's cell
    value_text: str
    protocol: Mapping[str, str]
    source: str
    source_url: str
    locator: str
    result_id: str


class Finding(TypedDict):
    kind: FindingKind
    reason: str | None  # the likely cause of a mismatch, or the outcome of a verdict
    method: str
    dataset: str
    split: str | None
    metric: str
    value: float
    file: str
    line: int | None  # the page, for a PDF
    locator: str
    message: str
    tracked: list[TrackedValue]


@dataclass(frozen=True, slots=True, eq=False)
class DraftCell:
    result: ResultRow
    file: str
    line: int | None
    table: str
    block: int
    is_bold: bool
    is_own: bool

    @property
    def label(self) -> str:
        result = self.result
        board = " ".join(
            filter(None, (result.dataset, result.split and f"({result.split})", result.metric))
        )
        return f"{result.method} on {board}"


def build_finding(
    kind: FindingKind,
    cell: DraftCell,
    message: str,
    tracked: Iterable[ResultRow] = (),
    reason: str | None = None,
) -> Finding:
    result = cell.result
    values = [
        TrackedValue(
            method=row.method,
            value=float(f"{row.score / result.scale_factor:.12g}"),
            value_text=row.value_text,
            protocol=row.protocol,
            source=row.source,
            source_url=row.source_url,
            locator=row.locator,
            result_id=row.result_id,
        )
        for row in list(tracked)[:MAX_TRACKED_VALUES]
    ]
    return Finding(
        kind=kind,
        reason=reason,
        method=result.method,
        dataset=result.dataset,
        split=result.split,
        metric=result.metric,
        value=result.value,
        file=cell.file,
        line=cell.line,
        locator=result.locator,
        message=message,
        tracked=values,
    )


def format_value(row: ResultRow, scale_factor: float) -> str:
    """The score of `row` at its printed precision, on the scale of a cell with `scale_factor`."""
    return format_score(row.score / scale_factor, row.decimals, row.scale_factor / scale_factor)


def is_better(row: ResultRow, other: ResultRow) -> bool:
    """For two results of one board. False when the direction is unknown."""
    return {"higher": row.score > other.score, "lower": row.score < other.score}.get(
        row.direction, False
    )
