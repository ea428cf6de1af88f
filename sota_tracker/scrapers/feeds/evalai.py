"""An EvalAI leaderboard: each row lists its scores in the order of its schema's labels."""

import json
import re
from typing import Any
from urllib.parse import urljoin

from sota_tracker.records import Document, Entrant, Link, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant

_ROUTE = re.compile(r"/challenge_phase_split/(\d+)/leaderboard")


def scrape_evalai(document: Document) -> Reading | None:
    page = fields.get_json_object(document, "results")
    rows = fields.to_list(page.get("results"))
    route = _ROUTE.search(document.url) if page else None
    if not (route or fields.has_record_with(rows, "leaderboard__schema", "result")):
        return None
    collector = ClaimCollector(document, "EvalAI")
    for number, row in enumerate(rows):
        with collector.record():
            phase_split = route[1] if route else row.get("challenge_phase_split", "")
            _read_row(collector, row, f"EvalAI phase split {phase_split}".strip(), number)
    collector.reading.loaded, collector.reading.total = (
        len(rows),
        fields.to_count(page.get("count")),
    )
    if following := fields.to_text(page.get("next")):
        collector.reading.links.append(Link(urljoin(document.url, following), "page"))
    return collector.finish()


def _read_row(collector: ClaimCollector, row: dict[str, Any], dataset: str, number: int) -> None:
    schema = row["leaderboard__schema"]
    schema = json.loads(schema) if isinstance(schema, str) else schema
    entrant = _build_entrant(row)
    errors = dict(enumerate(fields.to_list(row.get("error"))))
    cells = list(zip(schema["labels"], row["result"], strict=True))
    for position, (label, cell) in enumerate(cells):
        ascending = fields.get_section(schema, "metadata", label).get("sort_ascending")
        measure = Measure(
            metric=label.strip(),
            metric_text=label,
            dataset=dataset,
            direction=fields.to_direction(lower_is_better=ascending),
        )
        locator = f"/results/{number}/result/{position}"
        collector.add(
            measure, entrant, cell, locator, stddev=fields.to_amount(errors.get(position))
        )


def _build_entrant(row: dict[str, Any]) -> Entrant:
    team = fields.to_text(row.get("submission__participant_team__team_name"))
    return build_entrant(
        fields.to_text(row.get("submission__method_name")) or team,
        submitter=team,
        external_id=fields.to_text(row.get("id")),
        provenance="official",
        result_date=fields.to_date(row.get("submission__submitted_at")),
        details=fields.to_texts(
            verified=row.get("submission__is_verified_by_host"),
            baseline=row.get("submission__is_baseline"),
            team_url=row.get("submission__participant_team__team_url"),
        ),
    )
