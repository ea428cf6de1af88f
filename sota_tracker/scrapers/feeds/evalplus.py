"""EvalPlus's `results.json`: model, then pass@1, then dataset."""

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant

_METRIC = "pass@1"


def scrape_evalplus(document: Document) -> Reading | None:
    models = fields.get_json_object(document)
    if not any(fields.get_section(model, _METRIC) for model in models.values()):
        return None
    collector = ClaimCollector(document, "EvalPlus")
    for name, model in models.items():
        with collector.record():
            entrant = build_entrant(
                name,
                provenance="official",
                parameters=fields.to_amount(model.get("size"), 1e9) or None,
                details=fields.to_texts(
                    model_url=model.get("link"), open_data=model.get("open-data")
                ),
            )
            config = fields.to_texts(prompted=model.get("prompted"))
            for dataset, cell in model[_METRIC].items():
                measure = Measure(
                    metric=_METRIC,
                    metric_text=_METRIC,
                    dataset=dataset,
                    dataset_declared=True,
                    unit="percent",
                    direction="higher",
                )
                locator = fields.format_pointer(name, _METRIC, dataset)
                collector.add(measure, entrant, cell, locator, config=config)
    return collector.finish()
