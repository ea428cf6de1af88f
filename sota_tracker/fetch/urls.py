"""Parses the host and origin of URLs."""

from functools import lru_cache
from urllib.parse import urlsplit

from sota_tracker.errors import FetchError

_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_remote(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


@lru_cache(maxsize=1024)  # each request asks several times
def get_host(url: str) -> str:
    """The host, with its port unless that is the scheme's own. Empty if there is none."""
    try:
        parts = urlsplit(url)
        name, port = parts.hostname or "", parts.port
    except ValueError:
        return ""
    return name if port in (None, _DEFAULT_PORTS.get(parts.scheme)) else name and f"{name}:{port}"


def get_origin(url: str) -> str:
    return f"{url.partition(':')[0].lower()}://{get_host(url)}"


def get_site(url: str) -> str:
    return get_host(url).removeprefix("www.")


def require_host(url: str) -> None:
    if not get_host(url):
        raise FetchError(
            "The address has no valid host and port. Write it as https://HOST/PATH, "
            "with any special characters of a password percent-encoded."
        )
