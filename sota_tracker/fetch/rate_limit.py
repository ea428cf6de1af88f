"""Spaces the requests to one host, and pauses them when the host throttles."""

import math
import re
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from sota_tracker.fetch.messages import DeferredError, QuotaError, ThrottledError, TimeBudgetError
from sota_tracker.records.sources import HostRules

MAX_CONSECUTIVE_THROTTLES = 5
_EXHAUSTED_QUOTA = re.compile(r"\br=0\s*;\s*t=(\d{1,12})")
_SECONDS = re.compile(r"\d{1,12}(\.\d+)?")


@dataclass(frozen=True, slots=True)
class RunLimits:
    """When a run stops sending requests. `deadline` is a value of `time.monotonic`."""

    deadline: float = math.inf
    stop_event: threading.Event = field(default_factory=threading.Event)


def parse_requested_wait(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that `Retry-After`, `RateLimit` or `X-RateLimit-*` asks to wait."""
    retry_after = headers.get("retry-after", "").strip()
    if _SECONDS.fullmatch(retry_after):
        return float(retry_after)
    if exhausted := _EXHAUSTED_QUOTA.search(headers.get("ratelimit", "")):
        return float(exhausted[1])
    until = _parse_http_date(retry_after)
    reset = headers.get("x-ratelimit-reset", "")
    if until is None and headers.get("x-ratelimit-remaining") == "0" and _SECONDS.fullmatch(reset):
        until = float(reset)
    if until is None:
        return None
    # Relative to the server's clock, which may differ from ours.
    return max(0.0, until - (_parse_http_date(headers.get("date", "")) or time.time()))


def _parse_http_date(text: str) -> float | None:
    try:
        parts = parsedate_tz(text)
        return mktime_tz(parts) if parts else None
    except ValueError, OverflowError:
        return None


class RateLimiter:
    """Shared by every thread and source that sends requests to the host."""

    def __init__(self, host_name: str, rules: HostRules, delay: float, limits: RunLimits) -> None:
        self.delay = delay  # robots.txt may raise it
        self._host_name = host_name
        self._rules = rules
        self._max_wait = max(rules.longest_wait, delay)
        self._limits = limits
        self._lock = threading.Lock()
        self._last_request_time = self._paused_until = -math.inf
        self._throttle_count = 0
        self._suspension_reason: str | None = None

    def acquire(self, url: str, advice: str = "") -> None:
        """Block until a request may be sent, or raise `DeferredError` if none may in this run."""
        while not self._limits.stop_event.is_set():
            with self._lock:
                now = time.monotonic()
                wait = max(self._last_request_time + self.delay, self._paused_until) - now
                self._check_wait(url, wait, advice)
                if now + max(wait, 0) >= self._limits.deadline:
                    raise TimeBudgetError(f"{url} was not fetched: the time budget ran out.")
                if wait <= 0:
                    self._last_request_time = now
                    return
            self._limits.stop_event.wait(wait)
        raise DeferredError(f"{url} was not fetched: the run was stopped.")

    def set_crawl_delay(self, seconds: float) -> None:
        with self._lock:
            if seconds > max(self.delay, self._rules.longest_wait):
                self._last_request_time = -math.inf  # or robots.txt would be a run's only request
            self.delay = max(self.delay, seconds)

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def record_throttle(self, status: int, requested_wait: float | None) -> None:
        """Pause for `requested_wait`, or else for a backoff that doubles with each refusal."""
        with self._lock:
            now = time.monotonic()
            # Concurrent requests that one limit refused count once.
            self._throttle_count += now >= self._paused_until
            backoff = self._rules.backoff * 2 ** max(self._throttle_count - 1, 0)
            wait = backoff if requested_wait is None else requested_wait
            self._paused_until = max(self._paused_until, now + wait)
        too_long = requested_wait is None and backoff > self._max_wait
        if too_long or self._throttle_count >= MAX_CONSECUTIVE_THROTTLES:
            self.suspend(f"is throttling requests (status {status})")

    def record_success(self) -> None:
        with self._lock:
            if time.monotonic() >= self._paused_until:
                self._throttle_count = 0

    def suspend(self, reason: str) -> None:
        """Refuse every further request of this run."""
        self._suspension_reason = self._suspension_reason or reason

    def _check_wait(self, url: str, wait: float, advice: str) -> None:
        if self._suspension_reason:
            raise ThrottledError(self._describe_refusal(url, self._suspension_reason + advice))
        if wait > self._max_wait:
            reason = f"asks for a pause of {wait:.0f} s{advice}"
            raise QuotaError(self._describe_refusal(url, reason))

    def _describe_refusal(self, url: str, reason: str) -> str:
        return f"{url} was not fetched: {self._host_name} {reason}. The next run will try again."
