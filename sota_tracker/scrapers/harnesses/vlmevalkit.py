"""VLMEvalKit score files: `MODEL_DATASET[_JUDGE]_acc.csv` or `_score.csv`, for one model."""

import re
from dataclasses import dataclass

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant
from sota_tracker.scrapers.harnesses.csv_table import CsvRow, find_table, format_locator

_FILE_NAME = re.compile(
    r"(?P<run>.+?_.+?)(?:_(?P<judge>(?:chat)?gpt[^_]*|exact_matching))?_(?:acc|score)(?:_fine)?\.csv"
)
# A file's name lists its splits; its rows tell them apart.
_SPLIT_LIST = re.compile(r"(?:_(?:DEV|VAL|TEST)){2,}")
_ROW_LABELS = ("split", "category", "task&skill")
_COUNT_COLUMNS = {"tot", "hit", "prefetch", "prefetch_rate"}
_ACCURACY_VARIANT = re.compile(r"[a-z]Acc")


@dataclass(frozen=True, slots=True)
class _Run:
    model: str
    dataset: str
    is_guessed: bool = False


def scrape_vlmevalkit(document: Document) -> Reading | None:
    file_name = _FILE_NAME.fullmatch(document.path.name)
    if file_name is None:
        return None
    table = find_table(document, _is_header)
    if table is None:
        return None
    label_key = next((key for key in _ROW_LABELS if key in map(str.lower, table.header)), "")
    columns = [
        (number, name)
        for number, name in table.iter_columns()
        if name.lower() not in {label_key, *_COUNT_COLUMNS}
    ]
    cells = (row.cells[name.lower()] for row in table.rows for _, name in columns)
    if any(cell and cell.lower() != "nan" and fields.to_number(cell) is None for cell in cells):
        return None  # a column of names: an ordinary table with a similar file name
    registry = document.registry
    run = _parse_run(file_name["run"], document, registry)
    collector = ClaimCollector(document, "VLMEvalKit")
    entrant = build_entrant(run.model, method_guessed=run.is_guessed, provenance="self_reported")
    config = fields.to_texts(harness="VLMEvalKit", judge=file_name["judge"])
    for row in table.rows:
        for number, name in columns:
            measure = _build_measure(run, row, label_key, name, registry)
            cell, locator = row.cells[name.lower()], format_locator(row, number)
            collector.add(measure, entrant, cell, locator, config=config)
    return collector.finish()


def _is_header(names: list[str]) -> bool:
    return bool(names) and (names[0] in (*_ROW_LABELS, "perception") or "overall" in names)


def _parse_run(run: str, document: Document, registry: Registry) -> _Run:
    """Both names may hold underscores. The model's directory, else the registry, separates them."""
    for directory in document.path.parts[-3:-1]:
        if run.startswith(f"{directory}_"):
            return _Run(directory, run.removeprefix(f"{directory}_"))
    words = run.split("_")
    for index in range(1, len(words)):
        if any(registry.benchmark("_".join(words[index:end])) for end in (index + 1, index + 2)):
            return _Run("_".join(words[:index]), "_".join(words[index:]))
    return _Run(words[0], "_".join(words[1:]), is_guessed=len(words) > 2)


def _build_measure(
    run: _Run, row: CsvRow, label_key: str, column: str, registry: Registry
) -> Measure:
    """A column is a metric if the registry knows it, and otherwise a subject of the benchmark."""
    is_metric = bool(registry.metric(column) or _ACCURACY_VARIANT.fullmatch(column))
    label = row.cells.get(label_key, "")
    return Measure(
        metric=column if is_metric else "",
        metric_text=column,
        dataset=_SPLIT_LIST.sub("", run.dataset),
        split=fields.split_of(
            "" if label.lower() == "none" else label, "" if is_metric else column
        ),
        dataset_declared=not run.is_guessed,
    )
