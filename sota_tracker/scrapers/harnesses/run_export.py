"""Run tables exported from Weights & Biases and MLflow: metrics beside hyper-parameters."""

import re
from dataclasses import replace

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.harnesses.csv_table import CsvRow, CsvTable, find_table, format_locator

_HEADER_SIGNATURES = (
    {"name", "state", "created"},  # Weights & Biases
    {"name", "state", "runtime"},
    {"run id", "status"},  # MLflow's web interface
    {"run_id", "status", "artifact_uri"},  # mlflow.search_runs
)
_NAME_COLUMNS = ("name", "tags.mlflow.runname", "run id", "run_id")
_ID_COLUMNS = ("run id", "run_id", "id")
_DATE_COLUMNS = ("created", "start time", "start_time")
_DATASET_COLUMNS = ("dataset", "dataset_name", "params.dataset", "params.dataset_name")
_METADATA_COLUMNS = {*_NAME_COLUMNS, *_ID_COLUMNS, "runtime", "duration", "experiment_id", "sweep"}
_UNFINISHED_STATES = {"running", "scheduled", "pending", "crashed", "failed", "killed", "preempted"}
_METRIC_PREFIX, _OTHER_PREFIXES = "metrics.", ("params.", "tags.", "config.", "_")
_WORD_SEPARATOR = re.compile(r"[\s_/.]+")
_SPLIT_ALIASES = {"eval": "val", "evaluation": "val"}
# A threshold or weight that is named after a metric, such as `target_accuracy`.
_SETTING_WORDS = {
    "target",
    "lambda",
    "weight",
    "threshold",
    "tolerance",
    "num",
    "use",
    "min",
    "max",
}


def scrape_run_export(document: Document) -> Reading | None:
    table = find_table(document, lambda names: any(s <= {*names} for s in _HEADER_SIGNATURES))
    if table is None:
        return None
    registry = document.registry
    measures = {
        number: measure
        for number, name in table.iter_columns()
        if (measure := _parse_metric_column(name, table, registry))
    }
    settings = [name for number, name in table.iter_columns() if number not in measures]
    collector = ClaimCollector(document, "Experiment runs")
    for row in table.rows:
        with collector.record(len(measures)):
            entrant = _build_entrant(row, settings)
            dataset = _get_first_cell(row, _DATASET_COLUMNS)
            name = dataset or fields.get_file_stem(document)
            for number, measure in measures.items():
                labelled = replace(measure, dataset=name, dataset_declared=bool(dataset))
                cell = row.cells[measure.metric_text.lower()]
                collector.add(labelled, entrant, cell, format_locator(row, number))
    return collector.finish(
        None
        if measures
        else "no column is a known metric. Name the score columns with --column NAME=score."
    )


def _parse_metric_column(name: str, table: CsvTable, registry: Registry) -> Measure | None:
    """A metric is marked as one, ends with a registered metric, or is logged under `SPLIT/`."""
    key = name.lower()
    if key in _METADATA_COLUMNS or key.startswith(_OTHER_PREFIXES):
        return None
    values = [
        value for row in table.rows if (value := fields.to_number(row.cells[key])) is not None
    ]
    words = _WORD_SEPARATOR.split(name.removeprefix(_METRIC_PREFIX))
    splits = {word: registry.split(_SPLIT_ALIASES.get(word.lower(), word)) for word in words}
    split = next(filter(None, splits.values()), None)
    words = [word for word in words if not splits[word]]
    if not values or not words:
        return None
    is_registered = any(registry.metric(" ".join(words[index:])) for index in range(len(words)))
    is_logged = split not in (None, "train") and "/" in name and any(v % 1 for v in values)
    is_setting = words[0].lower() in _SETTING_WORDS
    if key.startswith(_METRIC_PREFIX) or is_logged or (is_registered and not is_setting):
        return Measure(metric=" ".join(words), metric_text=name, split=split)
    return None


def _build_entrant(row: CsvRow, settings: list[str]) -> Entrant:
    # A row with no state, such as a spreadsheet's total, is not a run.
    state = require_text(_get_first_cell(row, ("state", "status")), "run state").lower()
    # Text settings can hold tokens and local paths, so only numbers are kept.
    details = {
        name.removeprefix("params."): cell
        for name in settings
        if name.lower() not in _METADATA_COLUMNS
        and fields.to_number(cell := row.cells[name.lower()]) is not None
    }
    return build_entrant(
        _get_first_cell(row, _NAME_COLUMNS),
        external_id=_get_first_cell(row, _ID_COLUMNS) or None,
        provenance="self_reported",
        result_date=fields.to_date(_get_first_cell(row, _DATE_COLUMNS)),
        unranked_reason=f"the run's state is {state}" if state in _UNFINISHED_STATES else None,
        details=details,
    )


def _get_first_cell(row: CsvRow, keys: tuple[str, ...]) -> str:
    return next((cell for key in keys if (cell := row.cells.get(key, "").strip("-"))), "")
