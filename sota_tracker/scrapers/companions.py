"""The files that a feed keeps beside its scores."""

import json
from contextlib import suppress

# lm-evaluation-harness's logs run to gigabytes, so a folder's are not even opened.
SAMPLE_LOG = "samples_*_20??-??-??T*.jsonl"
MODEL_FILE = "model_meta.json"  # MTEB's, whose facts reach its scraper as context
_KEPT = ("n_parameters", "open_weights", "release_date", "license", "public_training_code")


def parse_model_context(content: bytes) -> dict[str, str]:
    """Empty if the file is damaged: the scores beside it stand without it."""
    with suppress(ValueError, AttributeError, RecursionError):
        model = json.loads(content)
        return {
            key: str(model[key]) for key in _KEPT if isinstance(model.get(key), str | int | float)
        }
    return {}
