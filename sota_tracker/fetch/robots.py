"""Fetches, caches and applies robots.txt (RFC 9309)."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from copy import copy
from urllib.parse import urljoin, urlsplit

from protego import Protego

from sota_tracker.errors import FetchError
from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.hosts import Host
from sota_tracker.fetch.messages import (
    ClientStatusError,
    DeferredError,
    DisallowedError,
    GoneError,
    Request,
    Response,
)
from sota_tracker.fetch.urls import get_origin

AGENT = "sota-tracker"
_MAX_BYTES = 512 << 10
_CACHE_SECONDS = 24 * 3600

type Fetch = Callable[[Request], Response]


def is_robots_exempt(url: str, host: Host) -> bool:
    return urlsplit(url).path.startswith(tuple(host.rules.robots_exempt))


class RobotsPolicy:
    """Thread-safe. Each origin's file is fetched once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._origin_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._cache: dict[str, tuple[float, Protego | FetchError]] = {}

    def check(self, request: Request, host: Host, fetch: Fetch) -> None:
        """Raise unless `request` is allowed, and apply the file's `Crawl-delay` to `host`."""
        if is_robots_exempt(request.url, host):
            return
        rules = self._get_rules(request, fetch)
        if isinstance(rules, FetchError):
            error = copy(rules) if isinstance(rules, DeferredError) else FetchError()
            error.args = (
                f"{masked(request.url)} was not fetched: a site whose robots.txt is unavailable "
                f"may not be crawled. {rules}",
            )
            raise error
        host.rate_limiter.set_crawl_delay(rules.crawl_delay(AGENT) or 0)
        if not rules.can_fetch(request.url, AGENT):
            raise DisallowedError(
                f"{masked(request.url)} is disallowed by the site's robots.txt. "
                "Ask its owner, or save the page yourself and add the file."
            )

    def _get_rules(self, request: Request, fetch: Fetch) -> Protego | FetchError:
        origin = get_origin(request.url)
        with self._lock:
            origin_lock = self._origin_locks[origin]
        with origin_lock:
            if origin not in self._cache or self._cache[origin][0] < time.monotonic():
                rules = _fetch_rules(request, fetch)
                self._cache[origin] = (time.monotonic() + _CACHE_SECONDS, rules)
            return self._cache[origin][1]


def _fetch_rules(page: Request, fetch: Fetch) -> Protego | FetchError:
    """A 4xx status means no rules. Any other failure forbids the origin (section 2.3.1)."""
    request = Request(
        url=urljoin(page.url, "/robots.txt"),
        referrer=page.referrer,
        credentials=page.credentials,
        send_token=page.send_token,
    )
    try:
        content = fetch(request).content
    except GoneError, ClientStatusError:
        content = b""
    except FetchError as error:
        return error
    return Protego.parse(content[:_MAX_BYTES].decode("utf-8-sig", "replace"))
