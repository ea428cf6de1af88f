"""MTEB results: `<model>/<revision>/<task>.json`, and the `paths.json` that lists them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, urljoin

from sota_tracker.records import Document, Entrant, Link, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text

_REVISION = re.compile(r"[0-9a-f]{7,40}|\d+|external|no_revision_available")
# `main_score` repeats one of a result's metrics. Where it equals several, these are the usual ones.
_USUAL_METRICS = (
    "ndcg_at_10", "cosine_spearman", "v_measure", "max_ap", "accuracy", "f1", "map", "spearman",
)  # fmt: skip
_EARLY_METRICS = ("ndcg_at_10", "cosine_spearman", "cosine_ap", "v_measure", "map")

Entry = tuple[str | None, Any, str]  # split, scores, locator of the main one


def scrape_mteb(document: Document) -> Reading | None:
    data = fields.get_json_object(document)
    if not data:
        return None
    collector = ClaimCollector(document, "MTEB")
    if "task_name" in data and _has_main_score(fields.get_section(data, "scores")):
        _read_task(collector, data, data["task_name"], list(_list_entries(data["scores"])))
    elif "mteb_dataset_name" in data:
        _read_task(collector, data, data["mteb_dataset_name"], list(_list_early_entries(data)))
    elif {"name", "revision", "release_date", "languages"} <= data.keys():
        return collector.finish(
            "it describes an MTEB model. The scores are in the files beside it."
        )
    elif _is_index(data):
        _follow_index(collector, data)
    else:
        return None
    return collector.finish()


def _has_main_score(splits: dict[str, Any]) -> bool:
    return any(fields.has_record_with(entries, "main_score") for entries in splits.values())


def _is_index(data: dict[str, Any]) -> bool:
    model, paths = next(iter(data.items()))
    return isinstance(paths, list) and any(f"results/{model}/" in str(path) for path in paths[:1])


def _follow_index(collector: ClaimCollector, index: dict[str, Any]) -> None:
    document = collector.document
    result_filter = document.definition.filter
    for model, paths in index.items():
        if not fields.matches_filter(result_filter.model, model.replace("__", "/")):
            continue
        for path in fields.to_list(paths):
            with collector.record():
                task = PurePosixPath(path).stem
                if task != "model_meta" and fields.matches_filter(result_filter.dataset, task):
                    collector.reading.links.append(Link(urljoin(document.url, quote(path)), "item"))


def _list_entries(splits: dict[str, Any]) -> Iterator[Entry]:
    for split, entries in splits.items():
        for number, scores in enumerate(fields.to_list(entries)):
            name = fields.split_of(fields.get_section(scores).get("hf_subset"), split)
            yield name, scores, fields.format_pointer("scores", split, number, "main_score")


def _list_early_entries(data: dict[str, Any]) -> Iterator[Entry]:
    """Older files have splits at the top, subsets as keys, and often no `main_score`."""
    for split in filter(lambda key: fields.get_section(data, key), data):
        whole = {"": data[split]}
        subsets = {key: scores for key, scores in data[split].items() if isinstance(scores, dict)}
        for subset, scores in (subsets if subsets and "cos_sim" not in subsets else whole).items():
            paths = {
                f"cosine_{key}": ("cos_sim", key) for key in fields.get_section(scores, "cos_sim")
            }
            flat = scores | {name: scores["cos_sim"][key] for name, (_, key) in paths.items()}
            main = next(filter(flat.__contains__, ("main_score", *_EARLY_METRICS)), "main_score")
            steps = filter(None, (split, subset, *paths.get(main, (main,))))
            flat["main_score"] = flat.get(main)
            yield fields.split_of(subset, split), flat, fields.format_pointer(*steps)


def _read_task(
    collector: ClaimCollector, data: dict[str, Any], task: object, entries: list[Entry]
) -> None:
    path, experiment = collector.document.path, None
    if path.parent.parent.name == "experiments":  # <model>/<revision>/experiments/<name>/
        path, experiment = path.parents[2] / path.name, path.parent.name
    entrant, revision = _identify_model(path)
    if path.parent.name == "external":  # taken from the model's card
        entrant.provenance = "self_reported"
    _add_model_facts(entrant, collector.document.context, data.get("dataset_revision"))
    config = fields.to_texts(
        revision=revision, experiment=experiment, mteb_version=data.get("mteb_version")
    )
    metric = _find_main_metric([fields.get_section(scores) for _, scores, _ in entries])
    for split, scores, locator in entries:
        with collector.record():
            score = fields.to_number(scores["main_score"])
            measure = Measure(
                metric=metric,
                metric_text="main_score",
                dataset=require_text(task, "dataset name"),
                split=split,
                dataset_declared=True,
                unit="fraction" if score is None or score <= 1 else None,
                direction="higher",
            )
            collector.add(measure, entrant, scores["main_score"], locator, config=config)


def _identify_model(path: PurePosixPath) -> tuple[Entrant, str | None]:
    directory, parent_directory = path.parent.name, path.parent.parent.name
    if parent_directory and ("__" in parent_directory or _REVISION.fullmatch(directory)):
        stated = directory not in ("external", "no_revision_available")
        return build_entrant(parent_directory.replace("__", "/")), directory if stated else None
    name = directory.replace("__", "/") or "unnamed model"
    return build_entrant(name, method_guessed="__" not in directory), None


def _add_model_facts(entrant: Entrant, model: Mapping[str, str], dataset_revision: object) -> None:
    """`model` is from the model's own file, where that was at hand."""
    code = model.get("public_training_code", "")  # an address, or only whether there is one
    entrant.code_url = code if code.startswith(("http://", "https://")) else None
    entrant.parameters = fields.to_amount(model.get("n_parameters")) or None
    entrant.open_weights = {"True": True, "False": False}.get(model.get("open_weights", ""))
    entrant.details = fields.to_texts(
        dataset_revision=dataset_revision,
        model_released=model.get("release_date"),
        model_licence=model.get("license"),
    )


def _find_main_metric(entries: list[dict[str, Any]]) -> str:
    scored = [entry for entry in entries if fields.to_number(entry.get("main_score")) is not None]
    if not scored:
        return "main_score"
    equal = {
        key.replace("cos_sim_", "cosine_")
        for key in scored[0]
        if key != "main_score" and all(entry.get(key) == entry["main_score"] for entry in scored)
    }
    if {"f1", "precision"} <= equal and "scores_per_experiment" not in scored[0]:
        return "f1"  # a perfect bitext score, where accuracy is equal too
    return next(
        (name for name in _USUAL_METRICS if name in equal), min(equal, default="main_score")
    )
