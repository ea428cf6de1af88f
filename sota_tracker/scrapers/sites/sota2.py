"""What the Markdown and HTML boards of sota2.com have in common."""

import json
import re
from collections.abc import Mapping
from datetime import date

from sota_tracker.records import Claim, Direction, Entrant, Measure
from sota_tracker.tables.claims.methods import clean_method
from sota_tracker.tables.values.cells import parse_score

EMPTY_BOARD = "The board lists no results. Try again once the site shows some."
CUT_SHORT = "row is cut short or has no method"

# The site resolves a link that lacks a scheme against itself: www.sota2.com/github.com/...
_MANGLED = re.compile(r"(https?://[^/]+/)((?:[\w-]+\.)+[a-z]{2,}(?:/.*)?)")
_ABSENT = {"", "-", "—", "not recorded", "$undefined"}  # the last is how React sends nothing


def parse_recorded_value(text: object) -> str | None:
    """The text, or None where the site prints a placeholder."""
    if not isinstance(text, str) or text.strip().casefold() in _ABSENT:
        return None
    return text.strip()


def measure(
    metric: str, *, task: str | None, dataset: str, unit: str | None, direction: Direction
) -> Measure:
    return Measure(
        metric=metric,
        metric_text=metric,
        task=task,
        dataset=dataset,
        dataset_declared=bool(dataset),
        unit=unit.lower() if unit and unit.lower() in ("percent", "fraction") else unit,
        direction=direction,
        direction_stated_by="aggregator",
    )


def build_entrant(
    name: str,
    *,
    result_id: str | None,
    result_date: date | None,
    paper_url: str | None,
    origin_paper_url: str | None,
    code_url: str | None,
) -> Entrant:
    return Entrant(
        method=clean_method(name) or name,
        method_text=name,
        external_id=result_id,
        is_own=paper_url is not None and paper_url == origin_paper_url,
        provenance="paper_reported",
        result_date=result_date,
        paper_url=paper_url,
        origin_paper_url=origin_paper_url,
        code_url=_repair_code_url(code_url, paper_url),
    )


def _repair_code_url(code_url: str | None, paper_url: str | None) -> str | None:
    link = _MANGLED.fullmatch(code_url or "")
    if link and (
        link[1].endswith(".sota2.com/") or (paper_url or "").startswith(link[1] + "research/")
    ):
        return f"https://{link[2]}"
    return code_url


def parse_settings(config: object) -> dict[str, str]:
    """An evaluation configuration, whose values may be of any JSON type, as text."""
    if not isinstance(config, dict):
        return {}
    texts = {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in config.items()
        if value is not None
    }
    return {key: text for key, text in texts.items() if parse_recorded_value(text)}


def build_claim(
    column: Measure, row: Entrant, text: str, config: Mapping[str, str], locator: str
) -> Claim | None:
    score = parse_score(text)
    if score is None:
        return None
    return Claim(
        measure=column,
        entrant=row,
        value=score.value,
        value_text=text,
        decimals=score.decimals,
        config=config,
        locator=locator,
    )
