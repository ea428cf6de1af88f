"""lm-evaluation-harness runs.

The 2023 layout has bare metric keys and one `num_fewshot`. Since 2024 keys are `metric,filter` and
each task has a config. The current layout adds `model_name`, `higher_is_better` and `n-samples`.
"""

import re
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant

_FRACTIONS = re.compile(r"(?:\w+_)?acc(?:_\w+)?|em|exact_match|f1|mc[12]|mcc|pass(?:@|_at_)\d+")
_NOT_SCORES = {"alias", "name", "samples", "sample_len", "sample_count", ""}
_TRUTHFULQA = re.compile(r"truthfulqa_(?:mc|gen|(mc[12]))")
_MODEL_ARGUMENTS = ("pretrained", "model", "model_name", "engine", "path")


def scrape_lm_eval(document: Document) -> Reading | None:
    run = fields.get_json_object(document, "results")
    tasks = fields.get_section(run, "results")
    if not tasks or not ("versions" in run or "n-shot" in run or "model_args" in _get_config(run)):
        return None
    collector = ClaimCollector(document, "lm-evaluation-harness")
    entrant = _build_entrant(run, document)
    for task, scores in tasks.items():
        with collector.record():
            _read_task(collector, run, entrant, task, scores)
    return collector.finish()


def _get_config(run: dict[str, Any]) -> dict[str, Any]:
    return fields.get_section(run, "config") or fields.get_section(run, "config_general")


def _parse_model_arguments(run: dict[str, Any]) -> dict[str, Any]:
    """They can hold API keys, so callers pick what they need and never store the rest."""
    arguments = _get_config(run).get("model_args")
    if isinstance(arguments, str):
        pairs = (pair.partition("=") for pair in arguments.split(","))
        return {key.strip(): value for key, _, value in pairs}
    return fields.get_section(arguments)


def _build_entrant(run: dict[str, Any], document: Document) -> Entrant:
    config, arguments = _get_config(run), _parse_model_arguments(run)
    names = [*map(arguments.get, _MODEL_ARGUMENTS), run.get("model_name"), config.get("model_name")]
    name = next(filter(None, map(fields.to_text, names)), None)
    if name and (adapter := fields.to_text(arguments.get("peft") or arguments.get("delta"))):
        name = f"{name} + {adapter}"
    seconds = fields.to_count(run.get("date"))
    limited = fields.to_amount(config.get("limit") or config.get("max_samples"))
    return build_entrant(
        name or _name_in_path(document),
        method_guessed=name is None,
        unranked_reason="the run was limited to a part of the test set" if limited else None,
        provenance="self_reported",
        result_date=datetime.fromtimestamp(seconds, UTC).date() if seconds else None,
        parameters=fields.to_amount(config.get("model_num_parameters")),
        details=fields.to_texts(
            backend=config.get("model"),
            model_commit=config.get("model_sha"),
            harness_commit=run.get("git_hash"),
        ),
    )


def _name_in_path(document: Document) -> str:
    stem = re.sub(r"[_-]*(?:eval_)?results.*", "", fields.get_file_stem(document))
    return fields.to_text((stem or document.path.parent.name).replace("__", "/")) or "unnamed model"


def _read_task(
    collector: ClaimCollector,
    run: dict[str, Any],
    entrant: Entrant,
    task: str,
    scores: dict[str, Any],
) -> None:
    members = _list_members(run, task)
    config = _build_settings(run, task, members)
    version = fields.to_texts(task_version=fields.get_section(run, "versions").get(task))
    entrant = replace(entrant, details={**entrant.details, **version})
    sizes = [
        fields.to_count(fields.get_section(run, "n-samples", m).get("effective")) for m in members
    ]
    for key, cell in scores.items():
        metric, comma, answer_filter = key.partition(",")
        if metric.strip() in _NOT_SCORES or metric.endswith("_stderr"):
            continue
        collector.add(
            _build_measure(run, task, members, key, fields.to_number(cell)),
            entrant,
            cell,
            fields.format_pointer("results", task, key),
            config=config
            | fields.to_texts(filter=None if answer_filter == "none" else answer_filter),
            stderr=fields.to_amount(scores.get(f"{metric}_stderr{comma}{answer_filter}")),
            n=fields.to_count(sum(filter(None, sizes))) if all(sizes) else None,
        )


def _list_members(run: dict[str, Any], task: str) -> list[str]:
    """The tasks that a group averages, or the task itself."""
    groups = fields.get_section(run, "group_subtasks")
    seen, waiting, leaves = {task}, [task], []
    while waiting:
        children = fields.to_list(groups.get(name := waiting.pop()))
        if not children:
            leaves.append(name)
        waiting += [child for child in children if child not in seen]
        seen.update(children)
    if not groups and task in fields.get_section(
        run, "groups"
    ):  # written before `group_subtasks` was
        leaves = [
            name for name in fields.get_section(run, "configs") if name.startswith(f"{task}_")
        ]
    return leaves or [task]


def _build_settings(run: dict[str, Any], task: str, members: list[str]) -> dict[str, str]:
    config, arguments = _get_config(run), _parse_model_arguments(run)
    # A group's own entry in `n-shot` says 0 whatever its members used.
    shots = {_get_shots(run, member) for member in members}
    revision = arguments.get("revision") or config.get("model_revision")
    return fields.to_texts(
        shots=shots.pop() if len(shots) == 1 else "mixed",
        harness="lm-evaluation-harness",
        harness_version=run.get("lm_eval_version"),
        revision=None if revision == "main" else revision,
        precision=_get_precision(arguments),
        chat_template=bool(run.get("chat_template")) or None,
        limit=config.get("limit"),
    )


def _get_precision(arguments: dict[str, Any]) -> object:
    for bits in ("4bit", "8bit"):
        if str(arguments.get(f"load_in_{bits}")).lower() == "true":
            return bits
    return None if arguments.get("dtype") == "auto" else arguments.get("dtype")


def _get_shots(run: dict[str, Any], task: str) -> str | None:
    candidates = (
        fields.get_section(run, "n-shot").get(task),
        fields.get_section(run, "configs", task).get("num_fewshot"),
        task.split("|")[2] if task.count("|") >= 2 else None,
        _get_config(run).get("num_fewshot"),
    )
    return next(filter(None, map(fields.to_text, candidates)), None)


def _build_measure(
    run: dict[str, Any], task: str, members: list[str], key: str, score: float | None
) -> Measure:
    metric = key.partition(",")[0]
    stated = fields.get_section(run, "higher_is_better", task).get(metric)
    lists = (fields.get_section(run, "configs", member).get("metric_list") for member in members)
    for entry in chain.from_iterable(map(fields.to_list, lists)):
        if stated is None and fields.get_section(entry).get("metric") == metric:
            stated = entry.get("higher_is_better")
    is_fraction = _FRACTIONS.fullmatch(metric) and score is not None and score <= 1
    dataset = _parse_dataset(task)
    if variant := _TRUTHFULQA.fullmatch(dataset):
        dataset, metric = "truthfulqa", variant[1] if variant[1] and metric == "acc" else metric
    return Measure(
        metric=metric,
        metric_text=key,
        dataset=dataset,
        dataset_declared=True,
        unit="fraction" if is_fraction and "squad" not in dataset else None,
        direction=fields.to_direction(higher_is_better=stated),
        direction_stated_by="aggregator",  # the harness is not the benchmark's author
    )


def _parse_dataset(task: str) -> str:
    """A task's present name. The Open LLM Leaderboard writes `harness|arc:challenge|25`."""
    name = task.split("|")[1].replace(":", "_") if task.count("|") >= 2 else task
    name = fields.split_shots(name)[0].removeprefix("leaderboard_")
    return name.replace("hendrycksTest-", "mmlu_")
