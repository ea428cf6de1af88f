"""Every Eval Ever: one record per model and evaluation, and indexes that list the records."""

import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any
from urllib.parse import quote

from sota_tracker.records import Document, Entrant, Link, Measure, Provenance, Reading
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.feeds import fields, helm
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text

_TITLE = "Every Eval Ever"
_INDEX_LISTING = re.compile(r"(.+)/api/(datasets/.+)/tree/([^/]+)/flat/indexes/by_collection\b")
_SUBSET = re.compile(r"(.+?)(?: - (.+)| \((.+)\))")
_DIFFICULTY = re.compile(r"(?:easy|medium|hard)\b", re.IGNORECASE)
_METRIC_ON = re.compile(r"(?:overall )?(\S+(?: \S+){0,2}) on ", re.IGNORECASE)
_STATED_SPLIT = re.compile(r"\b(validation|dev|test) (?:set|split)\b")
_UNITS = {"proportion": "fraction", "percentage": "percent", "percent": "percent"}
_OPENNESS = {"open_weights": True, "closed_weights": False}


def scrape_every_eval_ever(document: Document) -> Reading | None:
    if record := fields.get_json_object(document, "evaluation_results", "model_info"):
        return _read_record(document, record)
    start = fields.read_prefix(document, 2048)
    if start.startswith("{") and '"object_path"' in start and '"object_uuid"' in start:
        return _follow_index(document)
    if start.startswith("[") and (listing := _INDEX_LISTING.match(document.url)):
        return _follow_listing(document, "{}/{}/resolve/{}/".format(*listing.groups()))
    return None


def _follow_listing(document: Document, root: str) -> Reading:
    collector = ClaimCollector(document, _TITLE)
    for file in fields.get_json_array(document) or []:
        with collector.record():
            if file["path"].endswith(".jsonl"):
                collector.reading.links.append(Link(root + quote(file["path"]), "item"))
    if following := document.header_links.get("next"):
        collector.reading.links.append(Link(following, "page"))
    return collector.finish()


def _follow_index(document: Document) -> Reading:
    """A collection may span many datasets, so only the filter on models applies before fetching."""
    collector = ClaimCollector(document, _TITLE)
    root = document.url.rpartition("/flat/")[0] or document.url.rpartition("/")[0]
    models = [normalize_key(model) for model in document.definition.filter.model]
    for line in filter(str.strip, document.text.split("\n")):
        with collector.record():
            entry = json.loads(line)
            path = entry.get("legacy_path")
            if entry.get("record_type", "aggregate") != "aggregate":
                collector.skip("not an aggregate record")
            elif not path or fields.matches_filter(models, normalize_key(path)):
                collector.reading.links.append(
                    Link(f"{root}/{quote(entry['object_path'])}", "item")
                )
    return collector.finish()


def _read_record(document: Document, record: dict[str, Any]) -> Reading:
    collector = ClaimCollector(document, _TITLE)
    source = fields.to_text(fields.get_section(record, "source_metadata").get("source_name")) or ""
    results = fields.to_list(record["evaluation_results"])
    # A record names its split once, in the description of its headline result.
    headline = fields.get_section(results[0] if results else None, "metric_config")
    split = _STATED_SPLIT.search(str(headline.get("evaluation_description")))
    for index, result in enumerate(results):
        with collector.record():
            score = result["score_details"]
            measure = _measure(result, source, document.registry)
            if split and measure.dataset in str(headline["evaluation_description"]):
                measure = replace(measure, split=fields.split_of(measure.split, split[1]))
            config, details = _read_settings(record, result, source, document.registry)
            collector.add(
                measure,
                _build_entrant(record, result, details),
                score.get("score"),
                fields.format_pointer("evaluation_results", index, "score_details", "score"),
                config=config,
                **_read_uncertainty(result),
            )
    return collector.finish()


def _measure(result: dict[str, Any], source: str, registry: Registry) -> Measure:
    name = require_text(result.get("evaluation_name"), "evaluation name")
    definition = fields.get_section(result, "metric_config")
    metric = _read_metric(definition, name, registry)
    data = (
        fields.to_text(fields.get_section(result, "source_data").get("dataset_name"))
        or source
        or name
    )
    dataset, subset = _read_dataset_and_subset(name, data, source)
    is_metric = subset is not None and normalize_key(subset) in (normalize_key(metric), "score")
    stated_subset = fields.get_section(result, "generation_config", "additional_details").get(
        "subset"
    )
    return Measure(
        metric=metric,
        metric_text=name,
        dataset=dataset,
        split=fields.split_of(subset if subset and not is_metric else stated_subset),
        dataset_declared=True,
        unit=_read_unit(definition, fields.to_number(result["score_details"].get("score"))),
        direction=fields.to_direction(lower_is_better=definition.get("lower_is_better")),
        direction_stated_by="aggregator",
    )


def _read_dataset_and_subset(name: str, data: str, source: str) -> tuple[str, str | None]:
    """Contributors use an evaluation's name for a benchmark, for a subset of one, or for both."""
    if part := helm.PARTS.get((_read_helm_project(source), name)):
        return name, part
    if _read_helm_project(data) == "mmlu" and not name.startswith("Mean "):
        return "MMLU", name.removeprefix("MMLU All Subjects")
    if normalize_key(name) == normalize_key(data):
        return (source, name) if source and _DIFFICULTY.match(name) else (name, None)
    if (parts := _SUBSET.fullmatch(name[:300])) and normalize_key(data).startswith(
        normalize_key(parts[1])
    ):
        return parts[1], (parts[2] or parts[3]).removeprefix(parts[1]).strip()
    steps = name.split(".")
    for position, step in enumerate(steps):
        if normalize_key(step) == normalize_key(data):
            return data, " ".join(steps[position + 1 :])
    return data, name


def _read_metric(definition: dict[str, Any], name: str, registry: Registry) -> str:
    stated = fields.to_text(definition.get("metric_name"))
    if stated and (normalize_key(stated) != normalize_key(name) or registry.metric(stated)):
        return stated
    if name.startswith("Mean "):
        return name
    description = fields.to_text(definition.get("evaluation_description")) or ""
    if kind := fields.to_text(definition.get("metric_kind")):
        return kind
    if match := _METRIC_ON.match(description):
        return match[1]
    return next(iter(registry.find_metrics(description)), "score")


def _read_unit(definition: dict[str, Any], score: float | None) -> str | None:
    if unit := fields.to_text(definition.get("metric_unit")):
        return _UNITS.get(unit, unit)
    on_unit_scale = (definition.get("min_score"), definition.get("max_score")) == (0, 1)
    return "fraction" if on_unit_scale and score is not None and score <= 1 else None


def _read_settings(
    record: dict[str, Any], result: dict[str, Any], source: str, registry: Registry
) -> tuple[dict[str, str], dict[str, str]]:
    """The settings that change what a score means, and those that only describe it."""
    library = {
        k: v for k, v in fields.get_section(record, "eval_library").items() if v != "unknown"
    }
    model = fields.get_section(record, "model_info", "additional_details")
    arguments = fields.get_section(result, "generation_config", "generation_args")
    judges = fields.to_list(
        fields.get_section(result, "metric_config", "llm_scoring").get("judges")
    )
    judge_names = (fields.get_section(judge, "model_info").get("name") for judge in judges)
    shots = _read_helm_count(result, "# train")
    config = fields.to_texts(
        harness=f"HELM {project}"
        if (project := _read_helm_project(source))
        else library.get("name"),
        harness_version=library.get("version"),
        judge=", ".join(filter(None, map(fields.to_text, judge_names))),
        precision=model.get("precision"),
        shots=None if shots is None else round(shots),
    )
    others = fields.to_texts(
        **{
            **model,
            **fields.get_section(result, "metric_config", "additional_details"),
            **fields.get_section(result, "metric_config", "metric_parameters"),
            **{key: value for key, value in arguments.items() if key != "prompt_template"},
            **fields.get_section(arguments, "agentic_eval_config", "additional_details"),
            **fields.get_section(result, "generation_config", "additional_details"),
        }
    )
    setting = registry.setting
    others.pop("subset", None)  # part of the measure
    protocol = {k: value for k, value in others.items() if setting(k, value).kind == "protocol"}
    return protocol | config, {key: others[key] for key in others if key not in protocol}


def _read_helm_project(source: str) -> str:
    return source.removeprefix("helm_") if source.startswith("helm_") else ""


def _read_helm_count(result: dict[str, Any], label: str) -> float | None:
    """Records converted from HELM carry its table of counts among their details."""
    details = fields.get_section(result, "score_details", "details")
    counts = fields.get_section(details, f"{result['evaluation_name']} - {label}")
    return fields.to_amount(counts.get("score"))


def _build_entrant(
    record: dict[str, Any], result: dict[str, Any], details: dict[str, str]
) -> Entrant:
    model = record["model_info"]
    source = fields.get_section(record, "source_metadata")
    name = require_text(model.get("name") or model.get("id"), "method name")
    scaffold = details.get("agent_scaffold") or details.get("agent_name")
    billions = details.get("params_billions") or details.get("size_billions_parameters")
    return build_entrant(
        f"{scaffold} + {name}" if scaffold and scaffold not in name else name,
        provenance=_read_provenance(source),
        result_date=_parse_date(
            result.get("evaluation_timestamp") or record.get("evaluation_timestamp")
        ),
        organisation=fields.to_text(model.get("developer")),
        parameters=fields.to_amount(billions, 1e9) or None,
        open_weights=_OPENNESS.get(details.get("model_availability", "")),
        cost=fields.to_amount(details.get("total_cost_usd")),
        details=details
        | fields.to_texts(
            model_id=model.get("id"),
            reported_by=source.get("source_name"),
            evaluator=source.get("source_organization_name"),
        ),
    )


def _read_provenance(source: dict[str, Any]) -> Provenance:
    if source.get("evaluator_relationship") == "first_party":
        return "self_reported"
    ran_it = source.get("source_type") == "evaluation_run"
    independent = source.get("evaluator_relationship") == "third_party"
    return "reproduced" if ran_it and independent else "secondary"


def _parse_date(stamp: object) -> date | None:
    seconds = fields.to_count(stamp)
    if seconds and seconds > 1e9:
        return datetime.fromtimestamp(seconds, UTC).date()
    return fields.to_date(stamp)


def _read_uncertainty(result: dict[str, Any]) -> dict[str, Any]:
    stated = fields.get_section(result, "score_details", "uncertainty")
    interval = fields.get_section(stated, "confidence_interval")
    score = fields.to_number(result["score_details"].get("score"))
    low, high = fields.to_number(interval.get("lower")), fields.to_number(interval.get("upper"))
    if score is None or low is None or high is None:
        low = high = None
    elif low <= 0 <= high and (low == -high or not low <= score <= high):  # offsets from the score
        low, high = score + low, score + high
    if interval.get("confidence_level") not in (None, 0.95):
        low = high = None
    size = stated.get("num_samples") or fields.get_section(result, "source_data").get(
        "samples_number"
    )
    return {
        "stderr": fields.to_amount(fields.get_section(stated, "standard_error").get("value")),
        "stddev": fields.to_amount(stated.get("standard_deviation")),
        "ci_low": low,
        "ci_high": high,
        "n": fields.to_count(size),
    }
