"""The Hugging Face Hub API: models with their results, benchmarks, and their leaderboards."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any
from urllib.parse import quote, urlencode, urljoin

from sota_tracker.records import Direction, Document, Link, Reading
from sota_tracker.registry.names import normalize_key
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.feeds.eval_results import (
    add_hub_facts,
    build_hub_measure,
    read_eval_results,
)
from sota_tracker.scrapers.feeds.model_index import read_model_index
from sota_tracker.scrapers.formats.structured import load_yaml

_LEADERBOARD = re.compile(r"/api/datasets/(.+)/leaderboard$")
_EVAL_FILE = re.compile(r"(.+)/datasets/(.+)/(?:resolve|raw)/[^/]+/eval\.yaml")
_ONLY_TASK = "only_task"  # a key of a link's context
_MIN_SHARED_PREFIX = 3
_RESULT_KEYS = ("model-index", "evalResults", "cardData")


def scrape_hub_api(document: Document) -> Reading | None:
    rows = fields.get_json_array(document)
    collector = ClaimCollector(document, "Hugging Face Hub")
    if benchmark := _EVAL_FILE.fullmatch(document.url):
        _follow_tasks(collector, *benchmark.groups())
        return collector.finish()
    if rows is None:
        model = fields.get_json_object(document, "id")
        if not any(key in model for key in _RESULT_KEYS):
            return None
        _read_model(collector, model, "")
        return collector.finish()
    path = str(document.path)
    board = _LEADERBOARD.search(path)
    if board or fields.has_record_with(rows, "rank", "modelId", "value"):
        _read_leaderboard(collector, rows, board and board[1])
    elif path.endswith("/api/datasets"):
        _follow_benchmarks(collector, rows)
    elif path.endswith("/api/models") or any(
        fields.has_record_with(rows, "id", k) for k in _RESULT_KEYS
    ):
        for number, model in enumerate(rows):
            _read_model(collector, model, f"/{number}")
    else:
        return None
    if following := document.header_links.get("next"):
        collector.reading.links.append(Link(following, "page"))
    return collector.finish()


def _read_model(collector: ClaimCollector, model: Any, at: str) -> None:
    with collector.record():
        name = require_text(model["id"], "method name")
        size = fields.to_amount(fields.get_section(model, "safetensors").get("total"))
        if index := model.get("model-index"):
            read_model_index(collector, index, at, name, parameters=size)
        elif index := fields.get_section(model, "cardData").get("model-index"):
            read_model_index(collector, index, f"{at}/cardData", name, parameters=size)
        elif not model.get("evalResults"):
            collector.skip("model without results")
        entrant = build_entrant(name, parameters=size)
        read_eval_results(collector, model.get("evalResults"), f"{at}/evalResults", entrant)


def _follow_benchmarks(collector: ClaimCollector, datasets: list[Any]) -> None:
    document = collector.document
    for dataset in datasets:
        with collector.record():
            name = require_text(dataset["id"], "dataset name")
            if fields.matches_filter(document.definition.filter.dataset, name):
                url = urljoin(document.url, f"../datasets/{quote(name)}/resolve/main/eval.yaml")
                collector.reading.links.append(Link(url, "item"))


def _follow_tasks(collector: ClaimCollector, root: str, dataset: str) -> None:
    """A benchmark has a leaderboard for each task of its `eval.yaml`."""
    document = collector.document
    tasks = fields.to_list(fields.get_section(load_yaml(document.text, document.url)).get("tasks"))
    for task in tasks:
        with collector.record():
            # Without base_model=false the Hub hides every fine-tuned or quantised model.
            query = urlencode(
                {"task_id": require_text(task["id"], "task id"), "base_model": "false"}
            )
            url = f"{root}/api/datasets/{dataset}/leaderboard?{query}"
            context = {_ONLY_TASK: ""} if len(tasks) == 1 else {}
            collector.reading.links.append(Link(url, "item", context))


def _get_task_id(document: Document, dataset: str | None) -> str | None:
    """Return the task of a leaderboard, or None if that is the whole of `dataset`."""
    task_id = fields.query_of(document.url).get("task_id")
    if dataset is None:
        return task_id
    if task_id is None:  # the Hub then chooses one, and does not say which
        return "unspecified task"
    stem = normalize_key(dataset.rpartition("/")[2])[:_MIN_SHARED_PREFIX]
    is_whole = _ONLY_TASK in document.context and normalize_key(task_id).startswith(stem)
    return None if is_whole else task_id


def _read_leaderboard(collector: ClaimCollector, rows: list[Any], dataset: str | None) -> None:
    document = collector.document
    task_id = _get_task_id(document, dataset)
    measure = replace(
        build_hub_measure(dataset or fields.get_file_stem(document), task_id),
        dataset_declared=dataset is not None,
        rank_direction=_rank_direction(rows),
    )
    for number, row in enumerate(rows):
        with collector.record():
            model = build_entrant(
                row.get("modelId"), parameters=fields.to_amount(row.get("num_parameters"))
            )
            stated = fields.to_direction(lower_is_better=row.get("lower_is_better"))
            collector.add(
                replace(measure, direction=stated),
                add_hub_facts(model, row),
                row.get("value"),
                f"/{number}/value",
                config=fields.to_texts(notes=row.get("notes")),
            )


def _rank_direction(rows: list[Any]) -> Direction:
    ranked = sorted(
        (rank, value)
        for row in map(fields.get_section, rows)
        if (rank := fields.to_count(row.get("rank")))
        and (value := fields.to_amount(row.get("value"))) is not None
    )
    rises = {after > before for (_, before), (_, after) in pairwise(ranked) if after != before}
    return fields.to_direction(lower_is_better=rises.pop() if len(rises) == 1 else None)
