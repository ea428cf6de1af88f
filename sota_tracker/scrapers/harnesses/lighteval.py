"""lighteval result files. Tasks are keyed `suite|task:subset|shots`, or without the suite."""

import re
from typing import Any

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant

_TASK_KEY = re.compile(r"(?:[^|]*\|)?(?P<task>[^|:]+)(?::(?P<subset>[^|]*))?\|(?P<shots>\d+)")
_FILE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FRACTION_METRICS = re.compile(r"acc(?:_\w+)?|(?:p?q?em|exact_match|extractive_match)|pass@\d+")
_SAMPLE_COUNT = re.compile(r"\bk=(\d+)")


def scrape_lighteval(document: Document) -> Reading | None:
    run = fields.get_json_object(document, "results", "config_general")
    tasks, general = fields.get_section(run, "results"), fields.get_section(run, "config_general")
    # The Open LLM Leaderboard stored lm-evaluation-harness tasks in this layout.
    if not tasks or any(key.startswith("harness|") for key in tasks):
        return None
    collector = ClaimCollector(document, "lighteval")
    for key, scores in tasks.items():
        if task := _TASK_KEY.fullmatch(key):  # not "all", the mean of whichever tasks were run
            with collector.record():
                _read_task(collector, general, task, scores)
    return collector.finish()


def _read_task(
    collector: ClaimCollector, general: dict[str, Any], task: re.Match[str], scores: dict[str, Any]
) -> None:
    model = fields.get_section(general, "model_config")
    file_date = _FILE_DATE.search(collector.document.path.name)
    is_partial = fields.to_count(general.get("max_samples"))
    entrant = build_entrant(
        general.get("model_name") or model.get("model_name"),
        provenance="self_reported",
        result_date=fields.to_date(file_date and file_date[0]),
        unranked_reason="the run was limited to a part of the test set" if is_partial else None,
        details=fields.to_texts(
            model_commit=general.get("model_sha"), harness_commit=general.get("lighteval_sha")
        ),
    )
    subset = None if task["subset"] == "_average" else task["subset"]
    for key, cell in scores.items():
        if key.endswith("_stderr"):
            continue
        metric, _, parameters = key.partition(":")
        if sample_count := _SAMPLE_COUNT.search(parameters):
            metric = metric.replace("@k", f"@{sample_count[1]}")
        collector.add(
            Measure(
                metric=metric,
                metric_text=key,
                dataset=f"{task['task']}_{subset}" if subset else task["task"],
                dataset_declared=True,
                unit="fraction" if _FRACTION_METRICS.fullmatch(metric) else None,
            ),
            entrant,
            cell,
            fields.format_pointer("results", task[0], key),
            config=fields.to_texts(
                harness="lighteval", shots=task["shots"], metric_parameters=parameters
            ),
            stderr=fields.to_amount(scores.get(f"{key}_stderr")),
        )
