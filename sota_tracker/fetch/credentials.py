"""Keeps secrets typed into a source's URL out of everything but the requests to its own host.

The rest of the program sees only masked URLs.
"""

import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote

from sota_tracker.fetch.urls import get_origin, is_remote
from sota_tracker.redaction.urls import (
    LOGIN,
    MASK,
    MIN_BARE_SECRET_LENGTH,
    UrlMasker,
    apply_replacements,
    mask_url,
)

__all__ = ["MASK", "Credentials", "masked"]

masked = mask_url


class Credentials(UrlMasker):
    """The logins and hidden query values in one source's locations."""

    def __init__(self, locations: Iterable[str] = (), source: str = "") -> None:
        locations = list(locations)
        super().__init__(locations, source)
        self._logins: dict[str, str] = {}
        for location in filter(is_remote, locations):
            if login := LOGIN.match(location, location.index("://") + 3):
                self._add_login(get_origin(location), login[0])

    def authorization(self, url: str) -> str | None:
        return self._logins.get(get_origin(url)) if self._logins else None

    def restored(self, url: str) -> str:
        return self.restore_url(url)

    def scrubbed(self, content: bytes) -> bytes:
        """Mask the secrets where a server repeats them, as in a link to the next page."""
        return apply_replacements(content, self.replacements)

    def _add_login(self, origin: str, login: str) -> None:
        name, _, password = login[:-1].partition(":")
        encoded = b64encode(unquote(f"{name}:{password}").encode()).decode()
        self._logins[origin] = f"Basic {encoded}"
        spellings = {f"://{login}": "://"} | {
            secret: MASK
            for secret in (password or name, unquote(password or name), encoded)
            if len(secret) >= MIN_BARE_SECRET_LENGTH
        }
        self.replacements += [
            (re.compile(re.escape(spelling.encode())), replacement.encode())
            for spelling, replacement in spellings.items()
        ]
