"""Renders a page in Chromium, which has no network: each request goes through `HttpClient`."""

import asyncio
import os
import shutil
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from urllib.parse import urldefrag

lazy from playwright import async_api as playwright

from sota_tracker.errors import FetchError
from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.messages import (
    BrowserUnavailableError,
    ClientStatusError,
    GoneError,
    RefusedError,
    Request,
    Response,
    TimeBudgetError,
    TooLargeError,
    build_too_large_error,
)
from sota_tracker.fetch.urls import is_remote
from sota_tracker.records.sources import CrawlSettings

MAX_REQUESTS = 150  # for one page
SETTLE_SECONDS = 1.0  # without a new request or a change of text, once the page has table rows
EMPTY_SETTLE_SECONDS = 3.0  # the same while it has none
_POLL_SECONDS = 0.1
_TIMEOUT_FACTOR = 6  # a page may take this many times the timeout of one response
_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_UNFETCHED_TYPES = ("image", "media", "font", "stylesheet", "manifest", "ping", "texttrack")
_INHERITED_VARIABLES = ("PATH", "HOME", "TMPDIR", "LANG", "LD_LIBRARY_PATH", "SYSTEMROOT")
_ESSENTIAL_TYPES = ("xhr", "fetch", "script")
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy",
    "--disable-quic",
)
_READ_STATE = """() => [
    document.querySelectorAll("tr, [role=row]").length,
    [...document.querySelectorAll("tr, [role=row]")].map(row => row.textContent).join(),
]"""
_browser_slots = threading.Semaphore(2)


def find_chromium(settings: CrawlSettings) -> str:
    """Return Chromium's path: from the setting, else `SOTA_BROWSER`, else PATH."""
    if find_spec("playwright") is None:
        raise BrowserUnavailableError(
            "To render it, run `pip install 'sota-tracker[browser]'` and install Chromium."
        )
    chosen = settings.browser if isinstance(settings.browser, str) else os.getenv("SOTA_BROWSER")
    names = [os.path.expanduser(chosen)] if chosen else _EXECUTABLES  # noqa: PTH111
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    cause = f"{chosen} is not an executable file" if chosen else "Chromium is not on PATH"
    raise BrowserUnavailableError(
        f"It was not rendered: {cause}. Install Chromium, or give its path as `browser` under "
        "[crawl] in sota.toml or in SOTA_BROWSER."
    )


def render_page(client: HttpClient, request: Request, page: Response) -> Response:
    """Return the document that the scripts of `page`, the response to `request`, produce."""
    executable = find_chromium(client.settings)
    timeout = _TIMEOUT_FACTOR * client.settings.timeout
    with _browser_slots:
        try:
            html = asyncio.run(_PageRenderer(client, request, page).render(executable, timeout))
        except TimeoutError:
            raise FetchError(
                f"{page.url} did not finish rendering in {timeout:g} s. "
                "Raise timeout under [crawl] in sota.toml, or add the data file that it loads."
            ) from None
        except playwright.Error as error:
            raise FetchError(
                f"{page.url} could not be rendered: {error.message.splitlines()[0]}. Check that "
                f"{executable} runs. Where its sandbox cannot, see `browser_sandbox`."
            ) from None
    content = request.credentials.scrubbed(html.encode(errors="replace"))
    if len(content) > request.megabytes << 20:
        raise build_too_large_error(page.url, request.megabytes)
    # No validators: the data can change while the plain page does not.
    return Response(url=page.url, content=content, media_type="text/html", charset="utf-8")


class _PageRenderer:
    def __init__(self, client: HttpClient, request: Request, page: Response) -> None:
        self._client = client
        self._request = request
        self._page = page
        self._responses: dict[str, asyncio.Task[Response | None]] = {}
        self._is_page_served = False
        self._last_activity = time.monotonic()
        self._failure: FetchError | None = None

    async def render(self, executable: str, timeout: float) -> str:
        # A bound socket that never listens: what escapes the route meets a proxy that refuses it.
        with socket.socket() as dead_proxy:
            dead_proxy.bind(("127.0.0.1", 0))
            async with playwright.async_playwright() as driver:
                browser = await self._launch(driver, executable, dead_proxy.getsockname()[1])
                try:
                    async with asyncio.timeout(timeout):
                        return await self._load(browser)
                finally:
                    await browser.close()

    async def _launch(
        self, driver: playwright.Playwright, executable: str, proxy_port: int
    ) -> playwright.Browser:
        is_root = os.name == "posix" and os.geteuid() == 0  # Chromium has no sandbox for root
        return await driver.chromium.launch(
            executable_path=executable,
            args=_FLAGS,
            proxy={"server": f"http://127.0.0.1:{proxy_port}", "bypass": "<-loopback>"},
            chromium_sandbox=self._client.settings.browser_sandbox and not is_root,
            env={name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
        )

    async def _load(self, browser: playwright.Browser) -> str:
        context = await browser.new_context(
            user_agent=self._client.user_agent, service_workers="block", accept_downloads=False
        )
        await context.route("**/*", self._handle_request)
        await context.route_web_socket(lambda _: True, _close_web_socket)
        tab = await context.new_page()
        await tab.goto(self._page.url, wait_until="commit", timeout=0)
        frame = await self._wait_until_settled(tab)
        if self._failure:  # the table may lack the rows of that request
            raise self._failure
        return await frame.content()

    async def _wait_until_settled(self, tab: playwright.Page) -> playwright.Frame:
        """Return the frame with the most table rows, once those and the requests have stopped."""
        previous_text = None
        while not self._client.limits.stop_event.is_set():
            await asyncio.sleep(_POLL_SECONDS)
            states = [(await _read_frame_state(frame), frame) for frame in tab.frames]
            (row_count, text), frame = max(states, key=lambda state: state[0][0])
            if text != previous_text or not all(task.done() for task in self._responses.values()):
                previous_text, self._last_activity = text, time.monotonic()
            settle_seconds = SETTLE_SECONDS if row_count > 2 else EMPTY_SETTLE_SECONDS
            if time.monotonic() - self._last_activity >= settle_seconds:
                return frame
        raise FetchError(f"{self._page.url} was not rendered: the run was stopped.")

    async def _handle_request(self, route: playwright.Route) -> None:
        request = route.request
        with suppress(playwright.Error):  # the page may have closed meanwhile
            if request.resource_type == "stylesheet":  # a failed one stops some script bundles
                await route.fulfill(body="", content_type="text/css")
            elif response := await self._get_response(request):
                # Never a 3xx status, which Chromium would follow outside the route.
                charset = f"; charset={response.charset}" if response.charset else ""
                await route.fulfill(
                    body=response.content, content_type=response.media_type + charset
                )
            else:
                await route.abort()

    async def _get_response(self, request: playwright.Request) -> Response | None:
        if not self._is_page_served:
            self._is_page_served = True
            return replace(self._page, media_type="text/html")
        if request.method != "GET" or request.resource_type in _UNFETCHED_TYPES:
            return None
        url = urldefrag(request.url).url
        if url not in self._responses:
            if len(self._responses) >= MAX_REQUESTS:
                return None
            self._responses[url] = asyncio.create_task(self._fetch(url, request))
        return await self._responses[url]

    async def _fetch(self, url: str, browser_request: playwright.Request) -> Response | None:
        request = Request(
            url=self._request.credentials.mask_link(url),
            referrer=self._get_initiator_url(browser_request),
            megabytes=self._request.megabytes,
            credentials=self._request.credentials,
            send_token=False,  # the page's scripts could read what the token unlocks
        )
        try:
            return await asyncio.to_thread(self._client.get_once, request)
        except GoneError, RefusedError, ClientStatusError:
            return None
        except FetchError as error:
            # Another host's outage is most often that of an analytics service.
            is_fatal = isinstance(error, TooLargeError | TimeBudgetError) or self._is_own_host(url)
            if is_fatal and browser_request.resource_type in _ESSENTIAL_TYPES:
                self._failure = self._failure or error
            return None
        finally:
            self._last_activity = time.monotonic()

    def _is_own_host(self, url: str) -> bool:
        return self._client.get_host(url) is self._client.get_host(self._page.url)

    def _get_initiator_url(self, request: playwright.Request) -> str:
        """The frame's URL, so that a public frame gains no trust from a private page around it."""
        frame: playwright.Frame | None = None
        with suppress(playwright.Error):  # a popup's first request has no frame yet
            frame = request.frame
        while frame and not is_remote(frame.url):
            frame = frame.parent_frame
        return frame.url if frame else self._page.url


async def _close_web_socket(route: playwright.WebSocketRoute) -> None:
    with suppress(playwright.Error):
        await route.close()


async def _read_frame_state(frame: playwright.Frame) -> tuple[int, str]:
    """Return the frame's number of table rows and their text."""
    with suppress(playwright.Error):  # it is navigating, or was detached
        row_count, text = await frame.evaluate(_READ_STATE)
        return row_count, text
    return 0, ""
