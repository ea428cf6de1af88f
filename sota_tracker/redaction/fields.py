"""Redacts the text fields of a result. Staging and the migration of stored results share it."""

from pathlib import Path
from typing import Any

import orjson

from sota_tracker.redaction.paths import abbreviate_paths, shorten_paths
from sota_tracker.redaction.urls import mask_apparent_secrets

_URL_FIELDS = ("paper_url", "origin_paper_url", "code_url")
_JSON_FIELDS = ("config", "details", "measure")
REDACTED_FIELDS = (
    *("method", "method_text", "submitter", "external_id", "organisation", "paper_title"),
    *("unranked_reason", "sentence", "old_name", "note", "title"),
    *_URL_FIELDS,
    *_JSON_FIELDS,
)


class FieldRedactor:
    def __init__(self, *, is_local: bool, is_private: bool) -> None:
        self._is_local = is_local
        self._is_private = is_private

    def redact_field(self, name: str, text: str) -> str | None:
        """Return the value to store for the field `name`. A link to a local file becomes None."""
        if "/" not in text and "\\" not in text:
            return text
        if name in _URL_FIELDS and text.startswith("file:"):
            return None
        if name not in _JSON_FIELDS:
            return self.redact_text(text)
        value = orjson.loads(text)
        redacted = self._redact_value(value)
        return text if redacted == value else orjson.dumps(redacted).decode()

    def redact_text(self, text: str) -> str:
        if text.startswith(("http://", "https://")):
            return mask_apparent_secrets(text) if self._is_private else text
        return shorten_paths(text, is_local=self._is_local)

    def _redact_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.redact_text(key): self._redact_value(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._redact_value, value))
        return self.redact_text(value) if isinstance(value, str) else value


def redact_paths(value: Any, workspace_root: Path) -> Any:
    """Return JSON-like `value` without the absolute paths of local sources, which views keep."""
    if isinstance(value, dict):
        return {key: redact_paths(item, workspace_root) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_paths(item, workspace_root) for item in value]
    if not (isinstance(value, str) and "/" in value):
        return value
    text = abbreviate_paths(value, workspace_root)
    return f"file:{shorten_paths(text, is_local=True)}" if text.startswith("file:///") else text
