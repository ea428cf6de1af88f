"""The Papers with Code archive: tasks hold datasets and subtasks, datasets hold tables."""

import html
import io
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import ijson

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Claim, Document, Entrant, Measure, Reading
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, SkipError, require_text
from sota_tracker.scrapers.formats.parquet import iter_parquet_rows
from sota_tracker.scrapers.formats.structured import MAX_NESTING
from sota_tracker.tables.claims.methods import clean_method
from sota_tracker.tables.values.cells import parse_size, split_values

_TASK_KEYS = re.compile(r'"(?:subtasks|subdatasets|sota)"\s*:')
_SIZE_COLUMN = re.compile(r"(?:number of |no\.? of |# ?)?param(?:eter)?s(?: ?\(([KMB])\))?", re.I)
_SPLIT_PREFIX = re.compile(r"(test|validation|val|dev)(?:[ _-]+(?!set\b)(\w.*))?", re.IGNORECASE)
# Python writes it and ijson stops at it. The word comes first, as the search is then quick.
_BARE_NAN = re.compile(rb"NaN(?:(?<=[:\[]NaN)|(?<=[:,] NaN))(?=\s*[,}\]])")
_MARKDOWN_RESIDUE = re.compile(r"\x02\w+:\d+\x03")  # left in names by the archive's own scraper
# All that it left of a citation such as "Yan et al. (2020)".
_CITATION_YEAR = re.compile(r"(?: \((?:19|20)\d\d[a-z]?\)){1,5}$")


def scrape_pwc_archive(document: Document) -> Reading | None:
    if fields.is_parquet_with(document, b"subtasks", b"datasets", b"sota"):
        tasks: Iterator[Any] = iter_parquet_rows(document)
    elif fields.read_prefix(document).startswith("[") and _holds_tasks(document):
        tasks = _iter_json_tasks(document)
    else:
        return None
    collector = ClaimCollector(document, "Papers with Code")
    collector.reading.claims = _stream(collector, tasks)
    return collector.reading


def _holds_tasks(document: Document) -> bool:
    start = fields.read_prefix(document, 262_144)
    return '"datasets"' in start and _TASK_KEYS.search(start) is not None


def _iter_json_tasks(document: Document) -> Iterator[Any]:
    content = document.content
    if json.detect_encoding(content) != "utf-8":
        content = document.text.encode()
    try:
        yield from ijson.items(io.BytesIO(_BARE_NAN.sub(b"null", content)), "item")
    except (ijson.JSONError, UnicodeDecodeError) as error:
        cause = str(error).splitlines()[0]
        raise UnreadableError(
            f"{document.url} is not valid JSON: {cause}. Download it again."
        ) from None


def _stream(collector: ClaimCollector, tasks: Iterator[Any]) -> Iterator[Claim]:
    for index, task in enumerate(tasks):
        _read_task(collector, task, f"/{index}")
        yield from collector.take()


def _iter_children(parent: dict[str, Any], key: str, at: str) -> list[tuple[Any, str]]:
    if at.count("/") > MAX_NESTING:
        raise SkipError(f"nested deeper than {MAX_NESTING} levels")
    return [(child, f"{at}/{key}/{i}") for i, child in enumerate(fields.to_list(parent.get(key)))]


def _read_task(collector: ClaimCollector, task: Any, at: str) -> None:
    with collector.record():
        for dataset, dataset_at in _iter_children(task, "datasets", at):
            _read_dataset(collector, fields.to_text(task.get("task")), (), dataset, dataset_at)
        for subtask, subtask_at in _iter_children(task, "subtasks", at):
            _read_task(collector, subtask, subtask_at)


def _read_dataset(
    collector: ClaimCollector, task: str | None, parents: tuple[str, ...], dataset: Any, at: str
) -> None:
    with collector.record():
        name = fields.to_text(dataset.get("dataset") or dataset.get("subdataset"))
        names = (*parents, name or "")
        for row, row_at in _iter_children(
            fields.get_section(dataset, "sota"), "rows", f"{at}/sota"
        ):
            with collector.record():
                _read_row(collector, task, names, row, row_at)
        for subdataset, subdataset_at in _iter_children(dataset, "subdatasets", at):
            _read_dataset(collector, task, names, subdataset, subdataset_at)


def _read_row(
    collector: ClaimCollector, task: str | None, names: tuple[str, ...], row: Any, at: str
) -> None:
    cells = _read_cells(row["metrics"])
    if not cells:
        raise SkipError("no value")
    config = fields.to_texts(extra_training_data=row.get("uses_additional_data") is True or None)
    with collector.record(len(cells)):
        require_text(names[0], "dataset name")
        entrant = _build_entrant(row)
        for header, cell in cells.items():
            if size := _SIZE_COLUMN.fullmatch(header):
                scale = size[1] if size[1] and fields.to_number(cell) else ""
                entrant.parameters = fields.to_amount(cell + scale) or parse_size(cell + scale)
                collector.skip("parameter count, kept with its method")
                continue
            locator = f"{at}/metrics{fields.format_pointer(header)}"
            for metric, part in _split_parts(header, cell):
                collector.add(
                    _measure(task, names, metric, collector.registry),
                    entrant,
                    part,
                    locator,
                    config=config,
                )


def _split_parts(header: str, cell: str) -> list[tuple[str, str]]:
    """A cell such as "75.8/75.5" is two scores only if its header names both."""
    metrics = header.split("/")
    values = split_values(cell) if len(metrics) > 1 else []
    return (
        list(zip(metrics, values, strict=True)) if len(values) == len(metrics) else [(header, cell)]
    )


def _read_cells(metrics: Any) -> dict[str, str]:
    """Parquet has no open-ended object, so it holds JSON text, a map or one field per metric."""
    if isinstance(metrics, str):
        metrics = json.loads(metrics)
    return {name: str(cell) for name, cell in metrics.items() if cell is not None}


def _build_entrant(row: dict[str, Any]) -> Entrant:
    printed = fields.to_text(_MARKDOWN_RESIDUE.sub("", row.get("model_name") or ""))
    title = fields.to_text(row.get("paper_title"))
    name = require_text(printed or title, "method name")
    paper_url = fields.to_text(row.get("paper_url"))
    code_links = (
        fields.get_section(link).get("url") for link in fields.to_list(row.get("code_links"))
    )
    return Entrant(
        method=clean_method(_CITATION_YEAR.sub("", html.unescape(name))) or name,
        method_text=name,
        method_guessed=printed is None,
        provenance="paper_reported" if paper_url else "secondary",
        result_date=fields.to_date(row.get("paper_date")),
        paper_url=paper_url,
        paper_title=title,
        code_url=fields.to_text(next(code_links, None)),
    )


@lru_cache(maxsize=256)
def _measure(task: str | None, names: tuple[str, ...], header: str, registry: Registry) -> Measure:
    metric, split = header.strip(), None
    if prefixed := _SPLIT_PREFIX.fullmatch(metric):
        split, metric = registry.split(prefixed[1]), prefixed[2] or ""
    return Measure(
        metric=metric,
        metric_text=header,
        dataset=names[0],
        split=fields.split_of(*names[1:], split),
        task=task,
        dataset_declared=True,
    )
