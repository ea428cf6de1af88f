"""The GIFT-Eval repository: each model's `all_results.csv`, qualified by its `config.json`."""

import csv
import io
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.formats.archives import DecompressionBudget, iter_members

_RESULTS_FILE, _CONFIG_FILE = "all_results.csv", "config.json"
# The two metrics that its leaderboard ranks by, which calls the second CRPS.
_METRICS = {
    "eval_metrics/MASE[0.5]": "MASE",
    "eval_metrics/mean_weighted_sum_quantile_loss": "CRPS",
}


def scrape_gift_eval(archive: Document) -> Reading:
    directories: defaultdict[PurePosixPath, dict[str, Document]] = defaultdict(dict)
    for member in iter_members(archive, DecompressionBudget(archive)):
        path = PurePosixPath(member.name)
        if path.parent.parent.name == "results" and path.name in (_RESULTS_FILE, _CONFIG_FILE):
            directories[path.parent][path.name] = member.open()
    collector = ClaimCollector(archive, "GIFT-Eval")
    for directory, files in directories.items():
        with collector.record():
            _read_model(collector, directory, files[_RESULTS_FILE], files[_CONFIG_FILE])
    return collector.finish()


def _read_model(
    collector: ClaimCollector, directory: PurePosixPath, results: Document, config: Document
) -> None:
    model = fields.get_json_object(config)
    has_leakage = (fields.to_text(model.get("testdata_leakage")) or "").lower() == "yes"
    entrant = build_entrant(
        model.get("model") or directory.name,
        external_id=directory.name,
        provenance="self_reported",
        organisation=fields.to_text(model.get("org")),
        code_url=fields.to_text(model.get("code_link")),
        unranked_reason="its training data includes test data" if has_leakage else None,
    )
    settings = fields.to_texts(model_type=model.get("model_type"))
    rows = csv.DictReader(io.StringIO(results.text, newline=""))
    for row_number, row in enumerate(rows, 2):
        with collector.record(len(_METRICS)):
            measure = Measure(
                metric="",
                metric_text="",
                task="Time Series Forecasting",
                dataset="GIFT-Eval",
                split=require_text(row["dataset"], "dataset name").replace("/", " "),
                dataset_declared=True,
                direction="lower",
            )
            for header, metric in _METRICS.items():
                locator = f"{directory / _RESULTS_FILE}: row {row_number}, column {header}"
                column = replace(measure, metric=metric, metric_text=header)
                collector.add(column, entrant, row[header], locator, config=settings)
