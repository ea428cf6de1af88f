"""HELM's group files: tables of scores by model, and a table of counts that describes them."""

import re
from dataclasses import replace
from typing import Any

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text

_RELEASE = re.compile(r"/crfm-helm-public/(?:([^/]+)/)?benchmark_output/releases/([^/]+)/")
_PARAMETER_NAME = re.compile(r"^\w+: (?!.*: )")  # of "subject: anatomy"
_SUM = re.compile(r"\bsum=([\d.]+)")
_CONTAMINATION_MARKS = "⚠☠ "
# Scenarios that carry a benchmark's name but run only a part of it.
PARTS = {
    ("classic", "MMLU"): "5 subjects",
    ("lite", "MMLU"): "5 subjects",
    ("lite", "MATH"): "level 1",
}

Counts = dict[tuple[str, str, str | None, str], dict[str, Any]]  # model, dataset, split, name


def scrape_helm(document: Document) -> Reading | None:
    single = fields.get_json_object(document, "title", "header", "rows")
    tables = [single] if single else fields.get_json_array(document) or []
    headers = (fields.get_section(table).get("header") for table in tables[:5])
    if not any(fields.has_record_with(header, "value", "markdown") for header in headers):
        return None
    collector = ClaimCollector(document, "HELM")
    counts: Counts = {}
    scores: list[tuple[Measure, Any, Any, str]] = []
    for number, table in enumerate(tables):
        with collector.record():
            _sort_cells(collector, table, "" if single else f"/{number}", scores, counts)
    for measure, model, cell, locator in scores:
        with collector.record():
            _add(collector, measure, model, cell, locator, counts)
    return collector.finish()


def _sort_cells(
    collector: ClaimCollector,
    table: dict[str, Any],
    at: str,
    scores: list[tuple[Measure, Any, Any, str]],
    counts: Counts,
) -> None:
    measures = [_measure(collector.document, table, header) for header in table["header"][1:]]
    for row_number, row in enumerate(table["rows"]):
        with collector.record():
            model = require_text(row[0]["value"], "method name")
            for column, (measure, cell) in enumerate(zip(measures, row[1:], strict=False), 1):
                if fields.get_section(cell).get("value") is None:
                    collector.skip("no value")
                elif measure.metric.startswith(("#", "truncated")):
                    counts[model, measure.dataset, measure.split, measure.metric] = cell
                    collector.skip("a count, not a score")
                else:
                    scores.append((measure, model, cell, f"{at}/rows/{row_number}/{column}/value"))


def _parse_release(document: Document) -> tuple[str, str]:
    """The project and version of one of Stanford's releases; empty for anyone else's run."""
    release = _RELEASE.search(document.url)
    return (release[1] or "classic", release[2]) if release else ("", "")


def _measure(document: Document, table: dict[str, Any], header: Any) -> Measure:
    printed = fields.to_text(fields.get_section(header).get("value")) or ""
    metadata = fields.get_section(header, "metadata")
    title = fields.to_text(table.get("title")) or ""
    project, _ = _parse_release(document)
    measure = Measure(
        metric=fields.to_text(metadata.get("metric")) or printed,
        metric_text=printed,
        direction=fields.to_direction(
            lower_is_better=fields.get_section(header).get("lower_is_better")
        ),
    )
    if group := fields.to_text(metadata.get("run_group")):
        # Headers without their scenario belong to its own file, which has a table per subset.
        is_subset = printed == measure.metric and ": " in title
        split = _PARAMETER_NAME.sub("", title) if is_subset else PARTS.get((project, group))
        return replace(measure, dataset=group, split=split, dataset_declared=True)
    # A mean over the table, which is comparable only among the models of one release.
    name = fields.to_text(f"HELM {project} {fields.get_file_stem(document).replace('_', ' ')}")
    return replace(measure, dataset=name or "HELM", split=title or None)


def _add(
    collector: ClaimCollector, measure: Measure, model: str, cell: Any, locator: str, counts: Counts
) -> None:
    def counted(name: str) -> dict[str, Any]:
        return counts.get((model, measure.dataset, measure.split, name), {})

    project, version = _parse_release(collector.document)
    contaminated = cell.get("contamination_level") == "strong"
    entrant = build_entrant(
        model.rstrip(_CONTAMINATION_MARKS),
        provenance="official" if project else "unknown",
        unranked_reason="HELM marks it as trained on the test set" if contaminated else None,
        details=fields.to_texts(release=version),
    )
    shots = fields.to_amount(counted("# train").get("value"))
    # The cell is a mean over subsets and trials; its description has their sum.
    total = _SUM.search(str(counted("# eval").get("description")))
    trials = fields.to_count(counted("# trials").get("value")) or 1
    config = fields.to_texts(
        harness=f"HELM {project}",
        shots=None if shots is None else round(shots),
    )
    size = fields.to_count(fields.to_amount(total[1], 1 / trials)) if total else None
    collector.add(measure, entrant, cell["value"], locator, config=config, n=size)
