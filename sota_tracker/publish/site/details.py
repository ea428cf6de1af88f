"""The fields that trace each result to its cell, and that let another tracker read it back.

A field that all the results share is stated once, which is most of a site's saving in size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sota_tracker.publish.phrases import round_float_error
from sota_tracker.publish.site import template_filters as filters
from sota_tracker.records.page_fields import LOCATOR_GAP, RESULT_LABELS
from sota_tracker.store.site.catalog import Board
from sota_tracker.store.site.results import BoardResult

type Columns = dict[str, Sequence[Any]]

DEFAULT_VALUES = frozendict[str, object](
    scale_factor=1,
    approximate=False,
    confidence="high",
    config="{}",
    provenance="unknown",
    is_own=False,
)
_URL_COLUMNS = ("paper_url", "origin_paper_url", "code_url")
_UNSHARED_COLUMNS = ("method", "method_text", "value", "value_text")


class Detail(NamedTuple):
    label: str
    text: str
    url: str | None = None
    is_code: bool = False
    rounded_text: str | None = None  # for a float whose `text` has a binary residue


@dataclass(frozen=True, slots=True)
class Details:
    shared: list[Detail]
    by_result: list[list[Detail]]
    cells: Sequence[str]  # each result's locator, less the parts that all of them share


def build_public_columns(results: Sequence[BoardResult], board: Board) -> Columns:
    """The results by column, with exact values as text and no address that is not on the web."""
    columns: Columns = dict(zip(BoardResult._fields, zip(*results, strict=True), strict=True))
    columns["value"] = list(
        map(filters.format_exact, columns["value"], columns["decimals"], strict=False)
    )
    for name in (*_URL_COLUMNS, "source_url"):
        if not is_constant(columns[name], None):
            columns[name] = list(map(filters.get_public_url, columns[name]))
    # A URL names the document. A local one is named by its path within its source.
    documents = zip(columns["document"], columns["source_url"], strict=True)
    columns["document"] = [None if url else document for document, url in documents]
    if board.direction == "unknown":
        columns["unranked_reason"] = [
            None if "direction" in (reason or "") else reason
            for reason in columns["unranked_reason"]
        ]
    return columns


def is_constant(values: Sequence[object], expected: object) -> bool:
    return values.count(expected) == len(values)


def build_details(
    columns: Columns,
    board: Board,
    row_methods: Sequence[str],
    row_scores: Sequence[str],
    row_papers: Sequence[str | None],
) -> Details:
    """Leaves out what a result's table row shows, which the `row_*` arguments give."""
    stated: Columns = columns | {
        "method": _drop_equal(columns["method"], row_methods),
        "method_text": _drop_equal(columns["method_text"], columns["method"]),
        "value": _drop_equal(columns["value"], row_scores),
        "value_text": _drop_equal(columns["value_text"], columns["value"]),
        "paper_url": _drop_equal(columns["paper_url"], row_papers),
        "source": list(zip(columns["source"], columns["source_url"], strict=True)),
    }
    defaults = DEFAULT_VALUES | {"metric_text": board.metric}
    shared: list[Detail] = []
    by_result: list[list[Detail]] = [[] for _ in row_methods]
    for name in RESULT_LABELS:
        values, default = stated[name], defaults.get(name)
        if name in ("result_id", "locator") or is_constant(values, default):
            continue
        if name not in _UNSHARED_COLUMNS and is_constant(values, values[0]):
            shared.append(_build_detail(name, values[0]))
            continue
        for details, value in zip(by_result, values, strict=True):
            if value != default:
                details.append(_build_detail(name, value))
    pattern, cells = factor_locators(columns["locator"])
    if pattern != LOCATOR_GAP:
        shared.append(Detail(RESULT_LABELS["locator"], pattern))
    return Details(shared, by_result, cells)


def factor_locators(locators: Sequence[str]) -> tuple[str, Sequence[str]]:
    """("table 1, …, column 3", ["row 2", "row 5"]): the shared parts and each locator's own."""
    parts = locators[0].split(", ")
    prefix = suffix = ""
    if len(locators) > 1:
        while len(parts) > 1 and all(text.startswith(f"{prefix}{parts[0]}, ") for text in locators):
            prefix += f"{parts.pop(0)}, "
        locators = [text.removeprefix(prefix) for text in locators]
        while len(parts) > 1 and all(text.endswith(f", {parts[-1]}{suffix}") for text in locators):
            suffix = f", {parts.pop()}{suffix}"
    return f"{prefix}{LOCATOR_GAP}{suffix}", [text.removesuffix(suffix) for text in locators]


def _drop_equal(values: Sequence[str], others: Sequence[str | None]) -> list[str | None]:
    return [None if value == other else value for value, other in zip(values, others, strict=True)]


@lru_cache(maxsize=16_384, typed=True)
def _build_detail(name: str, value: Any) -> Detail:
    label = RESULT_LABELS[name]
    if name == "source":
        return Detail(label, *value)
    if name in _URL_COLUMNS:
        return Detail(label, filters.format_address(value), value)
    if name == "config":
        return Detail(label, filters.format_inert_json(value), is_code=True)
    if name == "provenance":
        return Detail(label, filters.format_identifier(value))
    if isinstance(value, bool):
        return Detail(label, "yes" if value else "no")
    if name == "value" or isinstance(value, float):
        text = value if name == "value" else filters.format_number(value)
        rounded = round_float_error(float(value))
        return Detail(label, text, rounded_text=None if rounded == float(value) else str(rounded))
    return Detail(label, str(value))
