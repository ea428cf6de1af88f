"""τ²-bench: the manifest of submissions, and each `submission.json`."""

import re
from typing import Any
from urllib.parse import quote, urljoin

from sota_tracker.records import Document, Entrant, Link, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text

_DATASET = "τ²-bench"
_MAINTAINER = "Sierra"
_PASS_K = re.compile(r"pass_(\d+)")


def scrape_tau_bench(document: Document) -> Reading | None:
    collector = ClaimCollector(document, _DATASET)
    if manifest := fields.get_json_object(document, "submissions", "legacy_submissions"):
        # Legacy submissions ran on earlier tasks, and voice submissions are another benchmark.
        for name in fields.to_list(manifest["submissions"]):
            with collector.record():
                url = urljoin(document.url, f"{quote(name, safe='')}/submission.json")
                collector.reading.links.append(Link(url, "item"))
    elif run := fields.get_json_object(
        document, "model_name", "submitting_organization", "results"
    ):
        with collector.record():
            _read_submission(collector, run)
    else:
        return None
    return collector.finish()


def _read_submission(collector: ClaimCollector, run: dict[str, Any]) -> None:
    entrant, methodology = _build_entrant(run), fields.get_section(run, "methodology")
    for domain in run["results"]:
        scores = fields.get_section(run["results"], domain)
        config = fields.to_texts(
            user_simulator=methodology.get("user_simulator"),
            retrieval=scores.get("retrieval_config"),
            modality=run.get("modality") if run.get("modality") != "text" else None,
            submission_type=run.get("submission_type")
            if run.get("submission_type") != "standard"
            else None,
        )
        for key, cell in scores.items():
            if pass_k := _PASS_K.fullmatch(key):
                measure = Measure(
                    metric=f"pass^{pass_k[1]}",
                    metric_text=key,
                    dataset=_DATASET,
                    split=domain.replace("_", " "),
                    dataset_declared=True,
                    unit="percent",
                    direction="higher",
                )
                locator = fields.format_pointer("results", domain, key)
                collector.add(measure, entrant, cell, locator, config=config)


def _build_entrant(run: dict[str, Any]) -> Entrant:
    methodology = fields.get_section(run, "methodology")
    name, effort = (
        require_text(run["model_name"], "method name"),
        fields.to_text(run.get("reasoning_effort")),
    )
    submitter = fields.to_text(run["submitting_organization"])
    is_partial = fields.get_section(methodology, "verification").get("omitted_questions") is True
    return build_entrant(
        f"{name} ({effort})" if effort and effort not in name else name,
        submitter=submitter,
        organisation=fields.to_text(run.get("model_organization")),
        provenance="official" if submitter == _MAINTAINER else "self_reported",
        result_date=fields.to_date(
            methodology.get("evaluation_date") or run.get("submission_date")
        ),
        unranked_reason="its run omitted some tasks" if is_partial else None,
        details=fields.to_texts(harness_version=methodology.get("tau2_bench_version")),
    )
