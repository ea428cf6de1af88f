"""The MMMU site's `leaderboard_data.json`: MMMU validation and test, and MMMU-Pro."""

from dataclasses import replace
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant

_SECTIONS = {"validation": ("MMMU", "val"), "test": ("MMMU", "test"), "pro": ("MMMU-Pro", None)}
_SUBSETS = {
    "artDesign": "Art & Design",
    "business": "Business",
    "science": "Science",
    "healthMedicine": "Health & Medicine",
    "humanSocialSci": "Humanities & Social Science",
    "techEng": "Tech & Engineering",
    "original": "standard",
}
_REFERENCE_TYPES = {"human_expert": "a human reference", "random_frequent": "a chance baseline"}
_OPEN_WEIGHTS = {"open_source": True, "proprietary": False}


def scrape_mmmu(document: Document) -> Reading | None:
    rows = fields.get_json_object(document).get("leaderboardData")
    if not (
        fields.has_record_with(rows, "info", "validation")
        or fields.has_record_with(rows, "info", "pro")
    ):
        return None
    collector = ClaimCollector(document, "MMMU")
    for index, row in enumerate(fields.to_list(rows)):
        with collector.record():
            entrant = _build_entrant(row["info"])
            for section in _SECTIONS:
                _read_section(collector, entrant, fields.get_section(row, section), index, section)
    return collector.finish()


def _build_entrant(info: dict[str, Any]) -> Entrant:
    size = fields.to_text(info.get("size")) or ""
    return build_entrant(
        info.get("name"),
        unranked_reason=_REFERENCE_TYPES.get(info.get("type", "")),
        open_weights=_OPEN_WEIGHTS.get(info.get("type", "")),
        parameters=fields.to_amount(size[:-1], 1e9) if size.endswith("B") else None,
        result_date=fields.to_date(info.get("date")),
        details=fields.to_texts(model_url=info.get("link")),
    )


def _read_section(
    collector: ClaimCollector, model: Entrant, scores: dict[str, Any], index: int, section: str
) -> None:
    dataset, split = _SECTIONS[section]
    is_self_reported = scores.get("source") == "author"
    entrant = replace(model, provenance="self_reported" if is_self_reported else "official")
    for key, cell in scores.items():
        if key != "source":
            measure = Measure(
                metric="Accuracy",
                metric_text=f"{section} / {key}",
                dataset=dataset,
                split=fields.split_of(_SUBSETS.get(key, key), split),
                dataset_declared=True,
                unit="percent",
                direction="higher",
            )
            locator = fields.format_pointer("leaderboardData", index, section, key)
            collector.add(measure, entrant, cell, locator)
