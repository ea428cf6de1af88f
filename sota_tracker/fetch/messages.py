"""Requests, responses and the ways in which a fetch fails."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sota_tracker.errors import FetchError
from sota_tracker.fetch.credentials import Credentials
from sota_tracker.records.crawls import Capture
from sota_tracker.records.sources import DEFAULT_MEGABYTES


@dataclass(slots=True, kw_only=True)
class Request:
    url: str  # with secrets masked; `credentials` restores them
    referrer: str | None = None  # the document that linked here; None if the user named the URL
    copy: Capture | None = None  # the cached copy, whose validators make the request conditional
    megabytes: int = DEFAULT_MEGABYTES
    credentials: Credentials = field(default_factory=Credentials)
    send_token: bool = True  # False withholds the host's bearer token
    fallback_url: str | None = None  # fetched if `url` does not exist


@dataclass(slots=True, kw_only=True)
class Response:
    url: str  # after redirects
    content: bytes
    modified: bool = True  # False for status 304
    media_type: str = ""
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    header_links: Mapping[str, str] = field(default_factory=dict)


class GoneError(FetchError):
    """There is no such document."""


class ClientStatusError(FetchError):
    """A 4xx status that a retry would get again."""


class UnauthorizedError(ClientStatusError):
    """Status 401 or 403."""


class TokenRequiredError(UnauthorizedError):
    """The document is gated, and none of the host's token variables is set."""


class RefusedError(FetchError):
    """Nothing was sent, because robots.txt or the private-address check forbids it."""


class DisallowedError(RefusedError):
    """robots.txt forbids the URL."""


class TooLargeError(FetchError):
    """The document exceeds the size limit."""


class TransientError(FetchError):
    """A failure that a retry may not get."""

    def __init__(self, message: str, *, has_response: bool) -> None:
        super().__init__(message)
        self.has_response = has_response


class DeadlineError(FetchError):
    """The response did not complete within the timeout."""


class BrowserUnavailableError(FetchError):
    """Playwright or Chromium is not installed. The message says how to install it."""


class DeferredError(FetchError):
    """The document cannot be fetched in this run, and the next run should request it."""


class QuotaError(DeferredError):
    """The host asks for a pause longer than `longest_wait`."""


class TimeBudgetError(DeferredError):
    """The run's time budget is spent."""


class ThrottledError(DeferredError):
    """The host refused this request (`was_sent`), or so many others that it was not sent."""

    def __init__(self, message: str, *, was_sent: bool = False) -> None:
        super().__init__(message)
        self.was_sent = was_sent


def build_too_large_error(url: str, megabytes: int) -> TooLargeError:
    return TooLargeError(
        f"{url} is larger than the limit of {megabytes} MiB a document. "
        "If that is expected, raise max_megabytes for this source in sota.toml."
    )
