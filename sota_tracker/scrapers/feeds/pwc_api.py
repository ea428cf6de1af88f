"""The paperswithcode.co API, walked from datasets to tasks to metrics to evaluations."""

import re
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from sota_tracker.records import Document, Entrant, Link, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text

_PAGE_SIZE = 100
_DATASETS = re.compile(r"/datasets/?$")
_TASKS = re.compile(r"/api/v1/datasets/[^/]+/tasks/?$")
_METRICS = re.compile(r"/api/v1/datasets/([^/]+)/tasks/([^/]+)/metrics/?$")
_EVALUATIONS = re.compile(r"/evaluations/?$")
_LOWER_IS_BETTER = {"lower_is_better": True, "higher_is_better": False}
_DIRECTION = "direction of "  # and a metric's name: a key of the context of a link


def scrape_pwc_api(document: Document) -> Reading | None:
    page = fields.get_json_object(document)
    array = fields.get_json_array(document)
    if not page and array is None:
        return None
    rows = array or fields.to_list(page.get("results") or page.get("tasks") or page.get("metrics"))
    path = urlsplit(document.url).path
    collector = ClaimCollector(document, "Papers with Code")
    if board := _METRICS.search(path):
        _follow_board(collector, rows, *board.groups())
    elif _TASKS.search(path):
        _follow_tasks(collector, rows)
    elif "next_page" not in page:
        return None
    elif _DATASETS.search(path):
        _follow_datasets(collector, rows)
    elif _EVALUATIONS.search(path) or fields.has_record_with(rows, "model_name", "metrics"):
        _read_evaluations(collector, rows, page.get("count"))
    else:
        return None
    if next_page := fields.to_count(page.get("next_page")):
        url = fields.replace_query(document.url, {"page": next_page})
        collector.reading.links.append(Link(url, "page", document.context))
    return collector.finish()


def _build_child_url(document: Document, record: dict[str, Any], rest: str) -> str:
    listing = urlsplit(document.url).path.rstrip("/")
    return urljoin(document.url, f"{listing}/{quote(require_text(record['id'], 'id'), '')}/{rest}")


def _follow_datasets(collector: ClaimCollector, datasets: list[Any]) -> None:
    document = collector.document
    for dataset in datasets:
        with collector.record():
            name = require_text(dataset["name"], "dataset name")
            has_results = dataset.get("paper_count") != 0  # the live number of evaluations
            if has_results and fields.matches_filter(document.definition.filter.dataset, name):
                url = _build_child_url(document, dataset, "tasks/")
                collector.reading.links.append(Link(url, "item", {"dataset": name}))


def _follow_tasks(collector: ClaimCollector, tasks: list[Any]) -> None:
    document = collector.document
    for task in tasks:
        with collector.record():
            name = require_text(task["name"], "task name")
            if fields.matches_filter(document.definition.filter.task, name):
                url = _build_child_url(document, task, "metrics")
                collector.reading.links.append(
                    Link(url, "item", {**document.context, "task": name})
                )


def _follow_board(
    collector: ClaimCollector, metrics: list[Any], dataset_id: str, task_id: str
) -> None:
    document = collector.document
    context = dict(document.context)
    for metric in map(fields.get_section, metrics):
        if stated := fields.to_text(metric.get("metric_direction")):
            context[f"{_DIRECTION}{metric.get('metric_name')}"] = stated
    url = fields.replace_query(
        urljoin(document.url, _METRICS.sub("/api/v1/evaluations/", urlsplit(document.url).path)),
        {
            "dataset_id": dataset_id,
            "task_id": task_id,
            "ordering": "best_rank",
            "page_size": _PAGE_SIZE,
        },
    )
    collector.reading.links.append(Link(url, "item", context))


def _read_evaluations(collector: ClaimCollector, rows: list[Any], total: object) -> None:
    collector.reading.loaded, collector.reading.total = len(rows), fields.to_count(total)
    for index, row in enumerate(rows):
        with collector.record():
            entrant = _build_entrant(row)
            config = fields.to_texts(
                harness=row.get("harness"),
                extra_training_data=row.get("uses_additional_data") is True or None,
            )
            key = "metrics" if row.get("metrics") else "metric_values"  # as printed, else parsed
            if not row.get(key):
                collector.skip("no value")
            for metric, cell in (row.get(key) or {}).items():
                measure = _build_measure(collector.document, row, metric)
                locator = fields.format_pointer("results", index, key, metric)
                collector.add(measure, entrant, cell, locator, config=config)


def _build_measure(document: Document, row: dict[str, Any], metric: str) -> Measure:
    dataset = fields.to_text(row.get("dataset_name")) or document.context.get("dataset")
    stated = document.context.get(_DIRECTION + metric)
    return Measure(
        metric=metric,
        metric_text=metric,
        dataset=dataset or f"Papers with Code dataset {row.get('dataset_id', '')}".strip(),
        task=fields.to_text(row.get("task_name")) or document.context.get("task"),
        dataset_declared=dataset is not None,
        direction=fields.to_direction(lower_is_better=_LOWER_IS_BETTER.get(stated or "")),
        direction_stated_by="aggregator",
    )


def _build_entrant(row: dict[str, Any]) -> Entrant:
    arxiv_id = fields.to_text(row.get("paper_arxiv_id"))
    return build_entrant(
        row.get("model_name") or row.get("paper_title"),
        method_guessed=not row.get("model_name"),
        external_id=fields.to_text(row.get("id")),
        provenance="secondary"
        if row.get("is_external") or row.get("external")
        else "paper_reported",
        result_date=fields.to_date(row.get("evaluated_on") or row.get("paper_published_date")),
        paper_url=f"https://arxiv.org/abs/{arxiv_id}" if arxiv_id else None,
        paper_title=fields.to_text(row.get("paper_title")),
        code_url=fields.to_text(row.get("code_url")),
        parameters=fields.to_amount(row.get("num_parameters")),
        open_weights=fields.to_flag(row.get("is_open")),
        details=fields.to_texts(
            methodology=row.get("methodology"),
            result_url=row.get("result_url")
            or row.get("source_url")
            or row.get("external_source_url"),
            model_url=row.get("hf_model_url"),
        ),
    )
