"""The logs that a harness writes beside its results, which look like tables of scores."""

import re

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.feeds import fields

_OPENINGS = {
    re.compile(r'\[?\s*\{\s*"doc_id":\s*\d+,\s*"(?:doc|prompt_0)"'): (
        "it is lm-evaluation-harness's log of samples. Use the results file beside it."
    ),
    re.compile(
        r'\{\s*"adapter_spec":|\[\s*\{\s*"name":\s*\{\s*"name":'
        r'|\[\s*\{\s*"instance_id":\s*"[^"]*",\s*"(?:train_trial_index|perturbation)"'
    ): "it is HELM's log of one run. Use the files that helm-summarize writes under groups/.",
}


def scrape_run_log(document: Document) -> Reading | None:
    start = fields.read_prefix(document)
    causes = (cause for pattern, cause in _OPENINGS.items() if pattern.match(start))
    return Reading(empty_because=cause) if (cause := next(causes, None)) else None
