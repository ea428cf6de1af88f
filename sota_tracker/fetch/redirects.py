"""Resolves redirects, and decides which URL of a chain identifies the document."""

import re
from urllib.parse import urldefrag, urljoin, urlsplit

from sota_tracker.errors import FetchError
from sota_tracker.fetch.credentials import masked
from sota_tracker.redaction.urls import get_redirect_address

MAX_REDIRECTS = 10
# Paths that name a file by repository and revision, and redirect to wherever its bytes are stored.
_REPOSITORY_FILE = re.compile(r"/[^/]+/(?:resolve|releases/download|releases/latest/download)/.")


def resolve_reference(base_url: str, reference: str) -> str:
    """Return the absolute URL of a `Location` or `Link` header's `reference`."""
    try:
        text = reference.encode("latin-1").decode("utf-8", "replace")
        return urldefrag(urljoin(base_url, text)).url
    except ValueError:
        raise FetchError(f"{masked(base_url)} points to a malformed address. Try later.") from None


def choose_document_url(current_url: str, hop_url: str) -> str:
    """Return `hop_url`, unless it is only the storage location of `current_url`.

    A cache URL lacks the path that names the model and that relative links start from.
    """
    if _is_repository_file(current_url) and not _is_repository_file(hop_url):
        return current_url
    return get_redirect_address(current_url, hop_url)


def _is_repository_file(url: str) -> bool:
    return bool(_REPOSITORY_FILE.search(urlsplit(url).path))
