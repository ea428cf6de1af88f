"""Hugging Face `model-index`: results in the front matter of a model card."""

import re
from dataclasses import replace
from typing import Any

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Claim, Document, Entrant, Measure, Reading
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.formats.pages import scrape_markdown
from sota_tracker.scrapers.formats.structured import load_yaml

HUB_FILE = re.compile(r"/([\w.-]+/[\w.-]+)/(?:resolve|raw|blob)/[^/]+/")
_CLOSING_FENCE = re.compile(r"[\r\n]---[ \t]*(?![^\r\n])")
# Configs that name how the Hub stores the whole of a benchmark, rather than a part of it.
_STORAGE_CONFIGS = {"multiple_choice", "plain_text", "winogrande_xl"}


def scrape_model_index(document: Document) -> Reading | None:
    if not fields.read_prefix(document).startswith("---"):
        return None
    front_matter = _CLOSING_FENCE.split(document.text.lstrip()[3:], maxsplit=1)[0]
    if "model-index:" not in front_matter:
        return None
    collector = ClaimCollector(document, "Hugging Face model card")
    try:
        card = fields.get_section(load_yaml(front_matter, document.url))
    except UnreadableError:
        card = {}
        collector.skip("front matter is not readable YAML")
    repository = HUB_FILE.match(str(document.path))
    read_model_index(collector, card.get("model-index"), "", repository and repository[1])
    indexed = collector.take()
    reading = scrape_markdown(document)
    reading.claims = indexed + _drop_repeated_claims(indexed, list(reading.claims), collector)
    reading.skips += collector.reading.skips
    if reading.claims:
        reading.empty_because = None
    return reading


def _drop_repeated_claims(
    indexed: list[Claim], tabled: list[Claim], collector: ClaimCollector
) -> list[Claim]:
    """A card's tables often print the index again, rounded and without the model's name."""
    values = [claim.value * scale for claim in indexed for scale in (1, 100)]
    known = {round(value, places) for value in values for places in (2, 3, 4)}
    rows: dict[int, list[bool]] = {}
    for claim in tabled:
        rows.setdefault(id(claim.entrant), []).append(claim.value in known)
    repeats = {row for row, cells in rows.items() if 2 * sum(cells) > len(cells)}
    kept = [claim for claim in tabled if id(claim.entrant) not in repeats]
    if len(kept) < len(tabled):
        collector.skip("table repeats the model-index", len(tabled) - len(kept))
    return kept


def read_model_index(
    collector: ClaimCollector, index: object, at: str, repository: str | None, **facts: Any
) -> None:
    """Authors copy cards and leave the old name in them, so a known repository names the model."""
    models = fields.to_list(index)
    for model_number, model in enumerate(models):
        with collector.record():
            name = repository if repository and len(models) == 1 else model.get("name")
            entrant = build_entrant(name, provenance="self_reported", **facts)
            entrant.method_text = fields.to_text(model.get("name")) or entrant.method
            for number, result in enumerate(fields.to_list(model.get("results"))):
                with collector.record():
                    result_at = f"{at}/model-index/{model_number}/results/{number}"
                    _read_result(collector, entrant, result, result_at)


def _read_result(
    collector: ClaimCollector, model: Entrant, result: dict[str, Any], at: str
) -> None:
    source = fields.get_section(result, "source")
    dataset = fields.get_section(result, "dataset")
    for number, metric in enumerate(fields.to_list(result["metrics"])):
        with collector.record():
            measure, shots = _measure(result, metric, collector.registry)
            stated_shots = fields.get_section(dataset, "args").get("num_few_shot")
            details = fields.to_texts(
                verified=metric.get("verified"),
                reported_by=source.get("name"),
                result_url=source.get("url"),
                dataset_revision=dataset.get("revision"),
            )
            config = fields.to_texts(
                shots=shots if stated_shots is None else stated_shots,
                metric_config=metric.get("config"),
            )
            entrant = replace(model, details=details)
            locator = f"{at}/metrics/{number}/value"
            collector.add(measure, entrant, metric.get("value"), locator, config=config)


def _measure(
    result: dict[str, Any], metric: dict[str, Any], registry: Registry
) -> tuple[Measure, str | None]:
    printed = require_text(metric.get("name") or metric.get("type"), "metric name")
    name, shots = fields.split_shots(printed)
    if registry.benchmark(name) and not registry.metric(name):
        # Such cards put their training set under `dataset`.
        return Measure(metric="", metric_text=printed, dataset=name, dataset_declared=True), shots
    kind = fields.to_text(metric.get("type")) or ""
    if not registry.metric(name) and registry.metric(kind) and len(result["metrics"]) == 1:
        name = kind
    dataset, split, dataset_shots = _parse_dataset(fields.get_section(result, "dataset"), registry)
    task = fields.get_section(result, "task")
    measure = Measure(
        metric=name.replace("cos_sim_", "cosine_"),
        metric_text=printed,
        dataset=dataset,
        split=split,
        task=fields.to_text(task.get("name") or task.get("type")),
        dataset_declared=True,
    )
    return measure, shots or dataset_shots


def _parse_dataset(
    dataset: dict[str, Any], registry: Registry
) -> tuple[str, str | None, str | None]:
    printed = require_text(dataset.get("name") or dataset.get("type"), "dataset name")
    name, shots = fields.split_shots(printed)
    subset = fields.to_text(dataset.get("config")) or ""
    name = name.removeprefix("MTEB ").removesuffix(f" ({subset})")
    if subset in _STORAGE_CONFIGS or normalize_key(subset) == normalize_key(name):
        subset = ""
    elif "-" in subset and registry.benchmark(subset):
        name, subset = subset, ""
    return name, fields.split_of(subset, dataset.get("split")), shots
