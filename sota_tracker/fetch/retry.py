"""Classifies response statuses, and retries the failures that may be transient."""

from collections.abc import Callable

import httpx
import tenacity

from sota_tracker.errors import FetchError
from sota_tracker.fetch.hosts import Host
from sota_tracker.fetch.messages import (
    ClientStatusError,
    DeadlineError,
    GoneError,
    ThrottledError,
    TokenRequiredError,
    TransientError,
    UnauthorizedError,
)
from sota_tracker.fetch.rate_limit import parse_requested_wait

MAX_ATTEMPTS = 3
FIRST_BACKOFF = 0.5
_MAX_FAILURES_WITH_RETRY = 10
_TRANSIENT_STATUSES = (408, 500, 502, 503, 504)


def send_with_retries[Result](host: Host, send: Callable[[], Result]) -> Result:
    attempt_count = MAX_ATTEMPTS if host.failure_count < _MAX_FAILURES_WITH_RETRY else 1
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_retryable),
        stop=tenacity.stop_after_attempt(attempt_count),
        wait=tenacity.wait_exponential(FIRST_BACKOFF),
        reraise=True,
    )
    try:
        result = retrying(send)
    except (TransientError, DeadlineError) as error:
        host.record_failure(has_response=isinstance(error, TransientError) and error.has_response)
        raise
    host.record_success()
    return result


def _is_retryable(error: BaseException) -> bool:
    was_refused = isinstance(error, ThrottledError) and error.was_sent
    return was_refused or isinstance(error, TransientError)


def check_status(response: httpx.Response, host: Host, url: str, *, is_conditional: bool) -> None:
    """Apply the response's rate limit headers to `host`, and raise unless it is usable."""
    status = response.status_code
    wait = parse_requested_wait(response.headers)
    message = f"{url} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status == 429 or status in host.rules.throttle_on or (status == 403 and wait is not None):
        host.rate_limiter.record_throttle(status, wait)
        raise ThrottledError(f"{message}. The next run will try again.", was_sent=True)
    host.rate_limiter.record_success()
    if wait is not None:
        host.rate_limiter.pause(wait)
    is_unchanged = status == 304 and is_conditional
    if is_unchanged or response.has_redirect_location or (response.is_success and status != 206):
        return
    if status in host.rules.stop_on:
        host.rate_limiter.suspend(f"answered {status}, which asks clients to stop")
        raise ThrottledError(f"{message}. The next run will try again.", was_sent=True)
    if status in _TRANSIENT_STATUSES:
        raise TransientError(f"{message}. Try again later.", has_response=True)
    raise _build_status_error(response, host, message)


def _build_status_error(response: httpx.Response, host: Host, message: str) -> FetchError:
    if response.status_code in (404, 410):
        variable = host.token_variable
        token_advice = f", or for a private file the token in ${variable}" if variable else ""
        return GoneError(f"{message}. Check the address{token_advice}.")
    if response.status_code in (401, 403):
        variables = host.rules.token_variables
        if variables and not host.token_variable:
            return TokenRequiredError(
                f"{message}. It may be gated: set a token in ${variables[0]}."
            )
        variable = host.token_variable
        advice = f"Check the token in ${variable}" if variable else "It may need a login"
        return UnauthorizedError(f"{message}. {advice}, or save the page and add the file.")
    error_type = ClientStatusError if response.is_client_error else FetchError
    return error_type(f"{message}. Check the address.")
