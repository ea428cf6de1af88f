"""RobustBench: `<dataset>/<threat model>/<model id>.json`, whose `name` is the paper's title."""

import re
from dataclasses import replace
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text

_METRICS = {
    "clean_acc": "clean accuracy",
    "autoattack_acc": "AutoAttack accuracy",
    "corruptions_acc": "robust accuracy",
    "corruptions_acc_3d": "robust accuracy (3D)",
    "corruptions_mce": "mCE",
    "corruptions_mce_3d": "mCE (3D)",
}
_UNRELIABLE = "RobustBench marks its evaluation as potentially unreliable"
_CLAIMED = "claimed by its authors, under their own attack"


def scrape_robustbench(document: Document) -> Reading | None:
    model = fields.get_json_object(document, "clean_acc", "dataset")
    if not model.keys() & {"autoattack_acc", "corruptions_acc", "reported"}:
        return None
    collector = ClaimCollector(document, "RobustBench")
    with collector.record():
        _read_model(collector, model)
    return collector.finish()


def _read_model(collector: ClaimCollector, model: dict[str, Any]) -> None:
    dataset = require_text(model["dataset"], "dataset name")
    split = _find_threat_model(collector.document, model) or None
    config = fields.to_texts(eps=model.get("eps"), extra_training_data=model.get("additional_data"))
    entrant = _build_entrant(collector.document, model)

    def add(key: str, metric: str, entrant: Entrant = entrant) -> None:
        measure = Measure(
            metric=metric,
            metric_text=key,
            dataset=dataset,
            split=split,
            task="Robustness",
            dataset_declared=True,
            unit="percent",
            direction="lower" if "mce" in key else "higher",
        )
        collector.add(measure, entrant, model[key], f"/{key}", config=config)

    for key in filter(model.__contains__, _METRICS):
        add(key, _METRICS[key])
    # The site ranks by the strongest attack known: an external one where it beat AutoAttack.
    if strongest := next(filter(model.get, ("external", "autoattack_acc")), None):
        add(strongest, "robust accuracy")
    measured = model.get(strongest or "corruptions_acc")
    if fields.to_number(model.get("reported")) not in (None, fields.to_number(measured)):
        claimant = replace(
            entrant, submitter="its authors", provenance="paper_reported", unranked_reason=_CLAIMED
        )
        add("reported", "robust accuracy", claimant)


def _find_threat_model(document: Document, model: dict[str, Any]) -> str:
    folder = document.path.parent.name
    if folder in ("Linf", "L2", "corruptions"):
        return folder
    if "corruptions_acc" in model:
        return "corruptions"
    return "Linf" if "/255" in str(model.get("eps")) else "L2" if model.get("eps") else ""


def _build_entrant(document: Document, model: dict[str, Any]) -> Entrant:
    authors = re.split(r", (?:and )?| and ", fields.to_text(model.get("authors")) or "")
    return build_entrant(
        fields.get_file_stem(document),
        provenance="official",
        unranked_reason=_UNRELIABLE if model.get("unreliable") is True else None,
        paper_url=fields.to_text(model.get("link")),
        paper_title=fields.to_text(model.get("name")),
        paper_authors=tuple(filter(None, authors)),
        details=fields.to_texts(
            architecture=model.get("architecture"),
            venue=model.get("venue"),
            forward_passes=model.get("number_forward_passes"),
            notes=model.get("footnote"),
        ),
    )
