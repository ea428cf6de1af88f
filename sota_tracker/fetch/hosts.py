"""One host's rules, token and failure count during a run."""

import os
from functools import cache
from urllib.parse import urlsplit

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.errors import FetchError, warn
from sota_tracker.fetch.rate_limit import RateLimiter, RunLimits
from sota_tracker.fetch.ssrf import is_loopback
from sota_tracker.fetch.urls import get_host
from sota_tracker.records.sources import CrawlSettings, HostRules
from sota_tracker.records.validation import read_toml, validate_model

DEFAULT_DELAY = 1.0
UNPACED_CONNECTIONS = 6


@cache
def _load_bundled_rules() -> dict[str, HostRules]:
    path = get_bundled_directory("data") / "hosts.toml"
    return {name: validate_model(HostRules, rules, path) for name, rules in read_toml(path).items()}


def get_host_rules(name: str, settings: CrawlSettings) -> HostRules:
    """Return the bundled rules of the host or of the service it mirrors, under the user's."""
    rules = _load_bundled_rules().get(name) or HostRules()
    for service in _load_bundled_rules().values():
        if name and get_host(os.environ.get(service.address_variable or "", "")) == name:
            rules = service
    overrides = settings.hosts.get(name)
    return rules.model_copy(update=overrides.model_dump(exclude_unset=True)) if overrides else rules


def has_token(url: str, settings: CrawlSettings) -> bool:
    """Whether the environment holds a token for the host of `url`."""
    return _find_token_variable(get_host_rules(get_host(url), settings)) is not None


def _find_token_variable(rules: HostRules) -> str | None:
    return next((name for name in rules.token_variables if os.environ.get(name, "").strip()), None)


class Host:
    def __init__(self, url: str, settings: CrawlSettings, limits: RunLimits) -> None:
        self.name = get_host(url)
        self.rules = get_host_rules(self.name, settings)
        self.is_loopback = is_loopback(urlsplit(url).hostname or "")
        default_delay = 0 if self.is_loopback else DEFAULT_DELAY
        delay = next(d for d in (self.rules.delay, settings.delay, default_delay) if d is not None)
        self.rate_limiter = RateLimiter(self.name, self.rules, delay, limits)
        self.connection_count = 1 if delay else UNPACED_CONNECTIONS
        self.failure_count = 0  # consecutive documents that failed after every retry
        self.token_variable = _find_token_variable(self.rules)
        self.token_accepted: bool | None = None  # None until a response shows it
        self._no_response_count = 0

    def get_token(self, url: str) -> str | None:
        """Return the bearer token, unless it was rejected or `url` would send it unencrypted."""
        is_secure = self.is_loopback or url.lower().startswith("https:")
        variable = self.token_variable
        if not (is_secure and variable) or self.token_accepted is False:
            return None
        token = os.environ[variable].strip()
        if not (token.isascii() and token.isprintable()):
            raise FetchError(f"${variable} is not a valid token. Set it again or unset it.")
        return token

    def reject_token(self) -> None:
        if self.token_accepted is not False:
            self.token_accepted = False
            warn(
                f"{self.name} rejected the token in ${self.token_variable}, which may have "
                "expired. This run continues without it, at a lower quota. Renew or unset it."
            )

    def wait_for_rate_limit(self, url: str) -> None:
        variables = self.rules.token_variables
        lacks_token = variables and not self.get_token(url)
        self.rate_limiter.acquire(
            url, f" (${variables[0]} raises its quota)" if lacks_token else ""
        )

    def record_success(self) -> None:
        self.failure_count = self._no_response_count = 0

    def record_failure(self, *, has_response: bool) -> None:
        self.failure_count += 1
        self._no_response_count = 0 if has_response else self._no_response_count + 1
        if self._no_response_count > 2 * self.connection_count + 2:
            self.rate_limiter.suspend("has stopped answering")
