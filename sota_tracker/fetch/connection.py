"""One HTTP exchange, bounded in time and size."""

import gzip
import io
import logging
import socket
import threading
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

import httpx

from sota_tracker.errors import FetchError
from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.messages import DeadlineError, TransientError, build_too_large_error
from sota_tracker.fetch.ssrf import build_private_address_error, is_public

# The deadline grows by a second for this many bytes, so only a slow transfer times out.
_MIN_BYTES_PER_SECOND = 256 << 10
_MAX_DISCARDED_BYTES = 64 << 10


def _mask_urls(record: logging.LogRecord) -> bool:
    """httpx logs each URL, which would put a source's secrets in the calling program's log."""
    if isinstance(record.args, tuple):
        record.args = tuple(masked(str(a)) if isinstance(a, httpx.URL) else a for a in record.args)
    return True


logging.getLogger("httpx").addFilter(_mask_urls)


class Connection:
    """A thread's own client. httpx times each read, so the overall deadline is kept here."""

    def __init__(self, client: httpx.Client, timeout: float) -> None:
        self._client = client
        self._timeout = timeout
        self._sockets: list[socket.socket] = []
        self._deadline: float | None = None
        self._expired = False
        self._closed = threading.Event()
        threading.Thread(target=self._enforce_deadline, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def send(
        self,
        url: str,
        display_url: str,
        headers: Mapping[str, str],
        megabytes: int,
        public_only: bool,
    ) -> tuple[httpx.Response, bytes]:
        """Sends one GET. Messages name `display_url`, since `url` may hold a secret."""
        self._expired = False
        self._deadline = time.monotonic() + self._timeout
        try:
            response = self._client.send(
                self._build_request(url, headers, public_only), stream=True
            )
            try:
                content = self._read_body(response, display_url, megabytes)
            finally:
                response.close()
            if self._expired:  # a body without Content-Length ends silently when the socket closes
                raise httpx.ReadTimeout("")
        except httpx.InvalidURL, UnicodeError:
            raise FetchError(f"{display_url} is not a valid address. Check its spelling.") from None
        except (httpx.HTTPError, EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise self._convert_error(error, display_url) from None
        finally:
            self._deadline = None
        return response, content

    def _build_request(
        self, url: str, headers: Mapping[str, str], public_only: bool
    ) -> httpx.Request:
        address = httpx.URL(url)
        direct = False

        def trace(event: str, info: dict[str, Any]) -> None:
            nonlocal direct
            if event.endswith("connect_tcp.started"):
                direct = info["host"] == address.raw_host.decode()  # else it is a proxy
            elif event.endswith(("connect_tcp.complete", "start_tls.complete")):
                opened = info["return_value"].get_extra_info("socket")
                self._sockets = [opened, *(old for old in self._sockets if old.fileno() >= 0)]
                # The name may resolve differently now than when the guard looked it up.
                if public_only and direct and not is_public(opened.getpeername()[0]):
                    opened.close()
                    raise build_private_address_error(url)

        extensions = {"timeout": httpx.Timeout(self._timeout).as_dict(), "trace": trace}
        encoded = httpx.Headers(headers, encoding="latin-1")
        return httpx.Request("GET", address, headers=encoded, extensions=extensions)

    def _read_body(self, response: httpx.Response, display_url: str, megabytes: int) -> bytes:
        if not response.is_success:
            self._read_stream(response, _MAX_DISCARDED_BYTES)  # frees the connection for reuse
            return b""
        limit = megabytes << 20
        content_length = response.headers.get("content-length", "")
        if content_length.isdecimal() and int(content_length) > limit:
            raise build_too_large_error(display_url, megabytes)
        content = self._read_stream(response, limit)
        encoding = response.headers.get("content-encoding", "").lower()
        if encoding in ("gzip", "x-gzip") and len(content) <= limit:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        elif any(name in encoding for name in ("gzip,", "deflate", "br", "zstd")):
            raise FetchError(
                f"{display_url} came encoded as {encoding}, though only gzip was asked for. "
                "Download it and add the file."
            )
        if len(content) > limit:
            raise build_too_large_error(display_url, megabytes)
        return content

    def _read_stream(self, response: httpx.Response, limit: int) -> bytes:
        """The bytes as sent, stopping soon after `limit`."""
        body = io.BytesIO()
        for chunk in cast(Iterable[bytes], response.stream):
            body.write(chunk)
            if self._deadline is not None:
                self._deadline += len(chunk) / _MIN_BYTES_PER_SECOND
            if body.tell() > limit:
                break
        return body.getvalue()

    def _convert_error(self, error: Exception, display_url: str) -> FetchError:
        if self._expired or isinstance(error, httpx.TimeoutException):
            return DeadlineError(
                f"{display_url} timed out after {self._timeout:g} s. "
                "Try later, or raise timeout under [crawl] in sota.toml."
            )
        if isinstance(error, httpx.ConnectError | httpx.ProxyError):
            return TransientError(
                f"Could not connect to {display_url}: {error}. Check the address and your network.",
                has_response=False,
            )
        return TransientError(
            f"{display_url} arrived truncated or garbled ({type(error).__name__}). Try later.",
            has_response=True,
        )

    def _enforce_deadline(self) -> None:
        while not self._closed.wait(min(0.5, self._timeout / 4)):
            deadline = self._deadline
            if deadline is not None and time.monotonic() > deadline:
                self._expired = True
                for opened in self._sockets:
                    with suppress(OSError):
                        opened.shutdown(socket.SHUT_RDWR)
