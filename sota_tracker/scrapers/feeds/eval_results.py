"""Hugging Face `.eval_results` files, which name neither the model nor the metric."""

import re
from dataclasses import replace
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.registry.names import normalize_key
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.feeds.model_index import HUB_FILE
from sota_tracker.scrapers.formats.structured import load_yaml

_DATASET_KEY = re.compile(r"^[ -]{0,8}dataset:\s*(?:\{\s*)?(?:id|task_id|revision):", re.MULTILINE)
_HUB_CACHE = re.compile(r"/models--([^/]+?)--([^/]+)/")


def scrape_eval_results(document: Document) -> Reading | None:
    start = fields.read_prefix(document, 4096)
    if not start.startswith(("-", "#")) or "dataset:" not in start:
        return None
    if document.path.suffix == ".md" or not _DATASET_KEY.search(start):
        return None
    entries = load_yaml(document.text, document.url)
    if not fields.has_record_with(entries, "dataset", "value"):
        return None
    collector = ClaimCollector(document, "Hugging Face evaluation results")
    with collector.record():
        read_eval_results(collector, entries, "", _find_model(document))
    return collector.finish()


def _find_model(document: Document) -> Entrant:
    path = document.path
    if hub := HUB_FILE.match(str(path)):
        return build_entrant(hub[1])
    if cached := _HUB_CACHE.search(str(path)):
        return build_entrant(f"{cached[1]}/{cached[2]}")
    in_repository = path.parent.name == ".eval_results"
    folder = (path.parent.parent if in_repository else path.parent).name or path.stem
    return build_entrant(
        folder.replace("__", "/"), method_guessed=not in_repository and "__" not in folder
    )


def read_eval_results(collector: ClaimCollector, entries: object, at: str, model: Entrant) -> None:
    for number, wrapper in enumerate(fields.to_list(entries)):
        with collector.record():
            entry = wrapper.get("data", wrapper)
            dataset = entry["dataset"]
            locator = f"{at}/{number}{'/data' if 'data' in wrapper else ''}/value"
            collector.add(
                build_hub_measure(
                    require_text(dataset.get("id"), "dataset name"), dataset.get("task_id")
                ),
                add_hub_facts(model, wrapper | entry),
                entry.get("value"),
                locator,
                config=fields.to_texts(notes=entry.get("notes")),
            )


def build_hub_measure(dataset: str, task_id: object) -> Measure:
    task = fields.to_text(task_id) or ""
    is_whole = normalize_key(task) in (
        normalize_key(dataset),
        normalize_key(dataset.rpartition("/")[2]),
    )
    return Measure(
        metric="",
        metric_text=task or dataset,
        dataset=dataset,
        split=None if is_whole else fields.split_of(task),
        dataset_declared=True,
        direction_stated_by="aggregator",
    )


def add_hub_facts(model: Entrant, entry: dict[str, Any]) -> Entrant:
    source = fields.get_section(entry, "source")
    return replace(
        model,
        provenance="reproduced" if entry.get("verified") is True else "self_reported",
        submitter=fields.to_text(source.get("org") or source.get("user")),
        result_date=fields.to_date(entry.get("date")),
        details=fields.to_texts(
            verified=entry.get("verified"),
            reported_by=source.get("name"),
            result_url=source.get("url"),
            pull_request=entry.get("pullRequest"),
            dataset_revision=fields.get_section(entry, "dataset").get("revision"),
        ),
    )
