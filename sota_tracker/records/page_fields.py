"""The field labels of our own board pages, shared by their renderer and their scraper."""

from typing import Final

# Near the top of every Markdown and HTML page.
GENERATOR: Final = "Made with sota-tracker"
PRIVATE_NOTICE: Final = (
    "Local preview with private results. Do not publish it: "
    "set base_url in sota.toml to render a site without them."
)
# In a locator that a board's results share, stands for each result's own part.
LOCATOR_GAP: Final = "…"

SCOPE_LABELS: Final = {
    "task": "Task",
    "dataset": "Dataset",
    "dataset_guessed": "Dataset name",
    "split": "Split",
    "metric": "Metric",
    "scale": "Scores in",
    "direction": "Direction",
    "reason": "Why this direction",
    "loaded": "Results loaded",
    "coverage": "Coverage",
    "board_id": "Board ID",
}

# Columns of `results` and their labels in a result's detail, in the order shown.
RESULT_LABELS: Final = {
    "result_id": "Result ID",
    "method": "Method",
    "method_text": "Name as printed",
    "value": "Value",
    "value_text": "Cell as printed",
    "metric_text": "Column as printed",
    "unit": "Unit",
    "scale_factor": "Multiplied for ranking by",
    "stderr": "Standard error",
    "stddev": "Spread",
    "ci_low": "Interval from",
    "ci_high": "Interval to",
    "n": "Test items",
    "approximate": "Approximate",
    "confidence": "Confidence",
    "sentence": "Read from the sentence",
    "unranked_reason": "Not ranked",
    "correction": "Correction",
    "config": "Configuration",
    "provenance": "Provenance",
    "is_own": "Proposed by the reporting paper",
    "result_date": "Result date",
    "submitter": "Submitter",
    "organisation": "Organisation",
    "parameters": "Parameters",
    "open_weights": "Open weights",
    "cost": "Cost in US dollars",
    "paper_title": "Paper title",
    "paper_url": "Reporting paper",
    "origin_paper_url": "Paper that introduced the method",
    "code_url": "Code",
    "external_id": "ID at the source",
    "source": "Source",
    "document": "File",
    "locator": "Cell",
}

CSV_COLUMNS: Final = (
    "rank", "method", "score", "group_rank", "group_id", "entry_id",
    *(column for column in RESULT_LABELS if column != "method"), "source_url", "licence",
    "task", "dataset", "split", "metric", "direction", "dataset_guessed",
)  # fmt: skip
# Any other column is left out of a board's CSV when it says nothing there.
CSV_REQUIRED_COLUMNS: Final = frozenset(
    ("rank", "method", "score", "result_id", "value", "source", "locator", "metric", "direction")
)
