"""Posts JSON to the user's webhook. Its path is a secret, so messages name only its host."""

import hashlib
from queue import Empty, SimpleQueue
from threading import Thread

import httpx
import orjson

from sota_tracker.errors import FetchError

DEADLINE = 20.0  # seconds


def post_json(address: str, payload: object) -> None:
    """Returns only if the receiver answered with success. Redirects are not followed."""
    url = _validate_url(address)
    body = orjson.dumps(payload, option=orjson.OPT_NAIVE_UTC)
    outcomes: SimpleQueue[str | None] = SimpleQueue()
    # httpx times each read, so a receiver that drips its answer is left behind on a thread.
    Thread(target=lambda: outcomes.put(_try_post(url, body)), daemon=True).start()
    try:
        failure = outcomes.get(timeout=DEADLINE)
    except Empty:
        failure = f"gave no answer within {DEADLINE:g} s"
    if failure:
        raise FetchError(f"The webhook at {url.netloc.decode()} {failure}. Check its address.")


def _validate_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        if url.scheme in ("http", "https") and url.host:
            return url
    except httpx.InvalidURL, UnicodeError:
        pass
    raise FetchError("The webhook is not an http(s) URL. Fix it in sota.toml or SOTA_WEBHOOK.")


def _try_post(url: httpx.URL, body: bytes) -> str | None:
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "sota-tracker",
        "Idempotency-Key": hashlib.sha256(body).hexdigest(),
    }
    try:
        with httpx.stream("POST", url, content=body, headers=headers, timeout=DEADLINE) as answer:
            return None if answer.is_success else f"answered {answer.status_code}"
    except (httpx.HTTPError, OSError, UnicodeError) as error:
        return f"could not be reached ({type(error).__name__})"
