"""Converts the result fields of our own pages back into claims."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, get_args

from sota_tracker.records import Claim, Entrant, Measure, Provenance
from sota_tracker.scrapers.sites.outline import parse_stated_direction

# Text by column of `results`, with the result's locator on our page under "at".
type Record = dict[str, str]

_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_ENTRANT_TEXTS = (
    "submitter", "organisation", "paper_title", "paper_url", "origin_paper_url", "code_url",
)  # fmt: skip
_PROVENANCES: dict[str, Provenance] = {name: name for name in get_args(Provenance.__value__)}


def build_claims(records: Iterable[Record], skips: Counter[str]) -> Iterator[Claim]:
    for record in records:
        try:
            yield _build_claim(record)
        except KeyError, ValueError, AttributeError, RecursionError:
            skips["result is truncated or malformed"] += 1


def _build_claim(record: Record) -> Claim:
    value = record["value"]
    return Claim(
        measure=_build_measure(record),
        entrant=_build_entrant(record),
        value=_parse_finite(value),
        value_text=record.get("value_text", value),
        decimals=None if "e" in value else len(value.partition(".")[2]),
        locator=record["at"],
        config={key: str(text) for key, text in json.loads(record.get("config", "{}")).items()},
        stderr=_get_number(record, "stderr"),
        stddev=_get_number(record, "stddev"),
        ci_low=_get_number(record, "ci_low"),
        ci_high=_get_number(record, "ci_high"),
        n=int(record["n"]) if "n" in record else None,
        approximate=_FLAGS[record.get("approximate", "no")],
        sentence=record.get("sentence"),
    )


def _build_measure(record: Record) -> Measure:
    dataset, metric = record.get("dataset", ""), record["metric"]
    document = record.get("document") or record.get("source_url", "").partition("?")[0]
    return Measure(
        task=record.get("task"),
        dataset=dataset,
        split=record.get("split"),
        dataset_declared=bool(dataset) and "dataset_guessed" not in record,
        metric=metric,
        metric_text=record.get("metric_text", metric),
        unit=record.get("unit"),
        direction=parse_stated_direction(record.get("direction", "")),
        direction_stated_by="aggregator",
        quoted_from=f"{record['source']} {document}",
    )


def _build_entrant(record: Record) -> Entrant:
    day = record.get("result_date")
    texts: dict[str, Any] = {column: record.get(column) for column in _ENTRANT_TEXTS}
    return Entrant(
        method=record["method"],
        method_text=record.get("method_text", record["method"]),
        external_id=record["result_id"],
        is_own=_FLAGS[record.get("is_own", "no")],
        method_guessed=record.get("confidence") == "low" and "sentence" not in record,
        unranked_reason=record.get("unranked_reason"),
        provenance=_PROVENANCES[record.get("provenance", "unknown").replace(" ", "_")],
        result_date=date.fromisoformat(day) if day else None,
        parameters=_get_number(record, "parameters"),
        open_weights=_FLAGS.get(record.get("open_weights", "")),
        cost=_get_number(record, "cost"),
        **texts,
    )


def _get_number(record: Record, column: str) -> float | None:
    return _parse_finite(record[column]) if column in record else None


def _parse_finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number
