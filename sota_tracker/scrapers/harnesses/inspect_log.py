"""Inspect evaluation logs: `.json`, and `.eval`, a zip file with the same object as its header."""

from dataclasses import replace
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.format_detection import detect_binary_format
from sota_tracker.scrapers.formats.archives import DecompressionBudget, read_zip_member

# An unfinished log has only the second.
_HEADER_MEMBERS = ("header.json", "_journal/start.json")
_DISPERSION_METRICS = {"stderr", "bootstrap_stderr", "std", "var", "bootstrap_std"}
_FRACTION_METRICS = {"accuracy"}
_SHOT_ARGUMENTS = ("fewshot", "few_shot", "n_shots", "num_fewshot")


def extract_log_header(document: Document, budget: DecompressionBudget) -> Document | None:
    """The header of an `.eval` file as a JSON document. The samples are never decompressed."""
    if document.path.suffix.lower() != ".eval" or detect_binary_format(document.content) != "zip":
        return None
    content = read_zip_member(document, _HEADER_MEMBERS, budget)
    return None if content is None else replace(document, content=content)


def scrape_inspect_log(document: Document) -> Reading | None:
    log = fields.get_json_object(document, "eval")
    spec = fields.get_section(log, "eval")
    if not {"task", "model"} <= spec.keys():
        return None
    collector = ClaimCollector(document, "Inspect")
    scores = fields.to_list(fields.get_section(log, "results").get("scores"))
    for index, score in enumerate(scores):
        with collector.record():
            _read_score(collector, log, index, score, names_scorer=len(scores) > 1)
    status = fields.to_text(log.get("status")) or "started"
    return collector.finish(
        None if scores else f'its run has the status "{status}" and no scores. Finish the run.'
    )


def _build_entrant(log: dict[str, Any]) -> Entrant:
    spec = log["eval"]
    provider, _, model = require_text(spec["model"], "model name").partition("/")
    effort = _get_generate_config(log).get("reasoning_effort")
    name = model or provider
    return build_entrant(
        f"{name} ({effort})" if fields.to_text(effort) else name,
        provenance="self_reported",
        result_date=fields.to_date(spec.get("created")),
        unranked_reason=_find_unranked_reason(log),
        details=fields.to_texts(
            backend=provider if model else None, task_version=spec.get("task_version")
        ),
    )


def _find_unranked_reason(log: dict[str, Any]) -> str | None:
    config, results = fields.get_section(log, "eval", "config"), fields.get_section(log, "results")
    if log.get("status", "success") != "success" or log.get("invalidated"):
        return "the run did not finish, or was invalidated"
    if config.get("limit") or config.get("sample_id"):
        return "the run was limited to a part of the test set"
    if results.get("completed_samples", 0) < results.get("total_samples", 0):
        return "some samples of the run were not completed"
    return None


def _get_generate_config(log: dict[str, Any]) -> dict[str, Any]:
    return fields.get_section(log, "eval", "model_generate_config") | fields.get_section(
        log, "plan", "config"
    )


def _build_config(log: dict[str, Any], score: dict[str, Any]) -> dict[str, str]:
    """Task and model arguments can hold API keys, so only known settings are kept."""
    spec = log["eval"]
    arguments = fields.get_section(spec, "task_args")
    epochs = fields.to_count(fields.get_section(spec, "config").get("epochs"))
    return fields.to_texts(
        harness="Inspect",
        harness_version=fields.get_section(spec, "packages").get("inspect_ai"),
        shots=next((arguments[key] for key in _SHOT_ARGUMENTS if key in arguments), None),
        cot=fields.to_flag(arguments.get("cot")),
        solver=spec.get("solver"),
        temperature=_get_generate_config(log).get("temperature"),
        reducer=None if score.get("reducer") == "mean" else score.get("reducer"),
        epochs=epochs if epochs != 1 else None,
    )


def _read_score(
    collector: ClaimCollector,
    log: dict[str, Any],
    index: int,
    score: dict[str, Any],
    *,
    names_scorer: bool,
) -> None:
    entrant, metrics = _build_entrant(log), score["metrics"]
    task = require_text(log["eval"]["task"], "task name").rpartition("/")[2]
    config = _build_config(log, score)
    names = [name for name in metrics if name.rpartition("/")[2] not in _DISPERSION_METRICS]
    error = fields.get_section(metrics, "stderr") or fields.get_section(metrics, "bootstrap_stderr")
    for name in names:
        # The mean of a scorer is the metric that the scorer computes, such as F1.
        metric = score["name"] if name == "mean" else name
        scorer = fields.to_texts(scorer=score["name"] if names_scorer and name != "mean" else None)
        has_error = name in ("accuracy", "mean") or len(names) == 1
        collector.add(
            Measure(
                metric=metric,
                metric_text=f"{score['name']} / {name}",
                dataset=task,
                dataset_declared=True,
                unit="fraction" if name in _FRACTION_METRICS else None,
            ),
            entrant,
            metrics[name]["value"],
            fields.format_pointer("results", "scores", index, "metrics", name, "value"),
            config=config | scorer,
            stderr=fields.to_amount(error.get("value")) if has_error else None,
            n=fields.to_count(fields.get_section(log, "eval", "dataset").get("samples"))
            if entrant.unranked_reason is None
            else None,
        )
