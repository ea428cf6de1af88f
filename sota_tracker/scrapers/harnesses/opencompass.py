"""OpenCompass summaries: a row for each dataset and metric, and a column for each model."""

import re
from dataclasses import replace

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant
from sota_tracker.scrapers.harnesses.csv_table import find_table, format_locator

_LABEL_COLUMNS = ["dataset", "version", "metric", "mode"]
# The .txt summary repeats the table in several formats.
_TEXT_SUMMARY = re.compile(r"\d{8}_\d{6}\s+tabulate format")
_CSV_SECTION = re.compile(r"^csv format\s+\^+\s+([^$]*)", re.MULTILINE)
_GROUP_AVERAGES = {"naive_average", "weighted_average"}
_PLACEHOLDER = re.compile(r"[-: ]*")


def scrape_opencompass(document: Document) -> Reading | None:
    locator_prefix = ""
    if _TEXT_SUMMARY.match(fields.read_prefix(document)) and (
        section := _CSV_SECTION.search(document.text)
    ):
        document = replace(document, content=section[1].encode(), charset="utf-8")
        locator_prefix = "csv format: "
    table = find_table(document, lambda names: names[:4] == _LABEL_COLUMNS)
    if table is None:
        return None
    collector = ClaimCollector(document, "OpenCompass")
    models = [
        (number, name.lower(), build_entrant(name, provenance="self_reported"))
        for number, name in table.iter_columns()
        if name.lower() not in _LABEL_COLUMNS
    ]
    for row in table.rows:
        dataset, version, metric, mode = (row.cells[key] for key in _LABEL_COLUMNS)
        if _PLACEHOLDER.fullmatch(metric):  # a section title, or a dataset that was not run
            continue
        measure = Measure(
            metric="" if metric in _GROUP_AVERAGES else metric,
            metric_text=metric,
            dataset=dataset,
            dataset_declared=True,
        )
        config = fields.to_texts(
            harness="OpenCompass",
            mode=mode.strip("-"),
            prompt_version=version.strip("-"),
            average=metric.removesuffix("_average") if metric in _GROUP_AVERAGES else None,
        )
        for number, key, entrant in models:
            cell = None if _PLACEHOLDER.fullmatch(row.cells[key]) else row.cells[key]
            locator = locator_prefix + format_locator(row, number)
            collector.add(measure, entrant, cell, locator, config=config)
    return collector.finish()
