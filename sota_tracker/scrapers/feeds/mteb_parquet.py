"""The Parquet export of all MTEB results: a row for each model, task, split and subset."""

from collections.abc import Iterator
from functools import cache
from typing import Any

lazy import pyarrow
lazy import pyarrow.parquet
lazy from pyarrow import compute

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records import Claim, Document, Entrant, Measure, Reading
from sota_tracker.records.validation import read_toml
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import build_entrant

_REQUIRED_COLUMNS = ("model_name", "task_name", "split", "subset", "language", "score")
_OPTIONAL_COLUMNS = ("model_revision", "trained_on", "_experiment_id")
_UNKNOWN_REVISIONS = ("external", "no_revision_available")
_BATCH_ROWS = 32_768
_OTHER_LANGUAGE = "subset in another language (filter by dataset to keep it)"


def scrape_mteb_parquet(document: Document) -> Reading | None:
    if not fields.is_parquet_with(document, b"model_name", b"task_name", b"is_public"):
        return None
    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(document.content))
    names = file.schema_arrow.names
    if not set(_REQUIRED_COLUMNS) <= set(names):
        return None
    columns = [name for name in (*_REQUIRED_COLUMNS, *_OPTIONAL_COLUMNS) if name in names]
    reading = Reading(title="MTEB")
    reading.claims = _read_claims(_select_rows(file, columns, document, reading), reading)
    return reading


def _select_rows(
    file: Any, columns: list[str], document: Document, reading: Reading
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield rows with their numbers. Per-language subsets are millions, and need a filter."""
    datasets, first_row = document.definition.filter.dataset, 1
    for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        if datasets:
            tasks = batch["task_name"].cast(pyarrow.string())
            names = [
                t for t in tasks.unique().to_pylist() if fields.matches_filter(datasets, t or "")
            ]
            mask = compute.is_in(tasks, pyarrow.array(names, pyarrow.string()))
        else:
            languages = batch["language"].cast(pyarrow.list_(pyarrow.string()))
            mask = compute.or_kleene(
                compute.equal(batch["subset"].cast(pyarrow.string()), "default"),
                compute.equal(compute.binary_join(languages, ","), "eng-Latn"),
            )
        indexes = compute.indices_nonzero(mask)
        if skipped_count := len(batch) - len(indexes):
            reading.skips["left out by the filter" if datasets else _OTHER_LANGUAGE] += (
                skipped_count
            )
        rows = batch.drop_columns("language").take(indexes).to_pylist()
        yield from zip((first_row + index for index in indexes.to_pylist()), rows, strict=True)
        first_row += len(batch)


def _read_claims(rows: Iterator[tuple[int, dict[str, Any]]], reading: Reading) -> Iterator[Claim]:
    get_measure, get_entrant = cache(_build_measure), cache(_build_entrant)
    for row_number, row in rows:
        score = fields.to_number(row["score"])
        if score is None or not (row["model_name"] and row["task_name"]):
            reading.skips["no value" if score is None else "malformed record"] += 1
            continue
        revision = row.get("model_revision")
        yield Claim(
            measure=get_measure(row["task_name"], row["subset"], row["split"], score <= 1),
            entrant=get_entrant(row["model_name"], revision == "external"),
            value=score,
            value_text=repr(score),
            locator=f"row {row_number}, column score",
            config=fields.to_texts(
                revision=None if revision in _UNKNOWN_REVISIONS else revision,
                experiment=row.get("_experiment_id"),
                trained_on_task=row.get("trained_on") or None,
            ),
        )


@cache
def _load_main_metrics() -> dict[str, str]:
    """Return each task's main metric, which the export does not name."""
    tasks_by_metric = read_toml(get_bundled_directory("data") / "mteb_metrics.toml")
    return {task: metric for metric, tasks in tasks_by_metric.items() for task in tasks}


def _build_measure(task: str, subset: str | None, split: str | None, is_fraction: bool) -> Measure:
    return Measure(
        metric=_load_main_metrics().get(task, "main_score"),
        metric_text="score",
        dataset=task,
        split=fields.split_of(subset, split),
        dataset_declared=True,
        unit="fraction" if is_fraction else None,
        direction="higher",
    )


def _build_entrant(model: str, is_from_model_card: bool) -> Entrant:
    return build_entrant(model, provenance="self_reported" if is_from_model_card else "unknown")
