"""OpenMMLab metafiles: a family of models, each with its results, and the family's paper."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.records.definition import ColumnRule, Definition
from sota_tracker.scrapers.definitions import LABELS
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import (
    ClaimCollector,
    SkipError,
    build_entrant,
    require_text,
)
from sota_tracker.scrapers.formats.structured import load_yaml

_MODELS_KEY = re.compile(rb"^Models:", re.MULTILINE)
_KEYPOINT_TASK = re.compile(r"keypoint|pose", re.IGNORECASE)
_AP_OR_AR = re.compile(r"A[PR]\b")
_TEST_SETTING = re.compile(r"(.+?) ?\((ms\+flip|efficient)\)")


def scrape_openmmlab(document: Document) -> Reading | None:
    if document.path.suffix not in (".yml", ".yaml") or not _MODELS_KEY.search(document.content):
        return None
    metafile = fields.get_section(load_yaml(document.text, document.url))
    if not fields.has_record_with(metafile.get("Models"), "Name", "Results"):
        return None
    collector = ClaimCollector(document, "OpenMMLab")
    collections = map(fields.get_section, fields.to_list(metafile.get("Collections")))
    families = {fields.to_text(family.get("Name")): family for family in collections}
    for index, model in enumerate(metafile["Models"]):
        with collector.record():
            entrant = _build_entrant(
                model, families.get(fields.to_text(model.get("In Collection")), {})
            )
            results = model.get("Results")
            for result_index, result in enumerate(fields.to_list(results)):
                steps = (result_index,) if isinstance(results, list) else ()
                with collector.record():
                    pointer = fields.format_pointer("Models", index, "Results", *steps, "Metrics")
                    _read_result(collector, entrant, result, pointer)
    return collector.finish()


def _build_entrant(model: dict[str, Any], family: dict[str, Any]) -> Entrant:
    paper = fields.get_section(model, "Paper") or fields.get_section(family, "Paper")
    # A converted checkpoint often carries its original paper's numbers.
    is_converted = "Converted From" in model
    return build_entrant(
        model.get("Name"),
        provenance="secondary" if is_converted else "self_reported",
        origin_paper_url=fields.to_text(paper.get("URL")),
        code_url=fields.to_text(fields.get_section(family, "Code").get("URL")),
        parameters=fields.to_amount(fields.get_section(model, "Metadata").get("Parameters")),
        open_weights=True if model.get("Weights") else None,
        details=fields.to_texts(family=model.get("In Collection"), weights=model.get("Weights")),
    )


def _read_result(
    collector: ClaimCollector, entrant: Entrant, result: dict[str, Any], pointer: str
) -> None:
    dataset = require_text(result.get("Dataset"), "dataset name")
    if not dataset[0].isalnum():  # generated metafiles sometimes hold a README heading or "-"
        raise SkipError("no dataset name")
    task = fields.to_text(result.get("Task"))
    for header, cell in fields.get_section(result, "Metrics").items():
        # On a dataset that also has boxes, a bare AP would be taken for box AP.
        is_keypoint_score = _KEYPOINT_TASK.search(task or "") and _AP_OR_AR.match(str(header))
        measure = Measure(
            metric=f"Keypoint {header}" if is_keypoint_score else str(header),
            metric_text=str(header),
            dataset=dataset,
            task=task,
            direction="higher" if is_keypoint_score else "unknown",
            dataset_declared=True,
        )
        measure = _apply_column_pin(measure, collector.document.definition)
        setting = _TEST_SETTING.fullmatch(measure.metric)
        collector.add(
            replace(measure, metric=setting[1]) if setting else measure,
            entrant,
            cell,
            pointer + fields.format_pointer(header),
            config=fields.to_texts(inference=setting and setting[2]),
        )


def _apply_column_pin(measure: Measure, definition: Definition) -> Measure:
    """Apply the labels of the first `columns` rule whose pattern matches the metric's key."""
    for pattern, rule in definition.columns.items():
        if isinstance(rule, ColumnRule) and fnmatchcase(measure.metric_text, pattern):
            labels = rule.model_dump(include=LABELS, exclude_none=True)
            if rule.direction:
                is_user_pin = rule.by_user or not definition.from_catalog
                labels["direction_stated_by"] = "user" if is_user_pin else "authors"
            return replace(measure, **labels)
    return measure
