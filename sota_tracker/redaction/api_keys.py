"""Masks the API keys that evaluation harnesses write into their result files."""

import re

from sota_tracker.redaction.urls import MASK

_JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
# Starts with a literal, which the regex engine finds quickly in a large file.
_API_KEYS = [
    re.compile(rb"(" + name + rb"""(?:=|\\?["']: ?\\?["']))(?=[\w.~+/=-]*\d)[\w.~+/=-]{16,}""")
    for name in (b"api_key", b"API_KEY", b"apiKey", b"token", b"TOKEN", b"secret", b"password")
]


def mask_api_keys(content: bytes) -> bytes:
    """Return a JSON document without the values of keys such as `api_key`; others unchanged."""
    for pattern in _API_KEYS if _JSON_OBJECT.match(content) else ():
        content = pattern.sub(rb"\g<1>" + MASK.encode(), content)
    return content
