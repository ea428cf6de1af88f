"""The HTTP client: applies the address check, robots.txt, rate limits, retries and tokens."""

import ssl
import threading
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import version

import httpx

from sota_tracker.errors import FetchError
from sota_tracker.fetch.connection import Connection
from sota_tracker.fetch.credentials import MASK
from sota_tracker.fetch.hosts import Host
from sota_tracker.fetch.messages import GoneError, Request, Response, UnauthorizedError
from sota_tracker.fetch.rate_limit import RunLimits
from sota_tracker.fetch.redirects import MAX_REDIRECTS, choose_document_url, resolve_reference
from sota_tracker.fetch.retry import check_status, send_with_retries
from sota_tracker.fetch.robots import AGENT, RobotsPolicy
from sota_tracker.fetch.ssrf import AddressGuard, Resolver, resolve_host
from sota_tracker.fetch.urls import get_host
from sota_tracker.records.sources import CrawlSettings

type RawResponse = tuple[httpx.Response, bytes]


class _NoCookies(httpx.Cookies):
    def extract_cookies(self, response: httpx.Response) -> None:
        """None is ever sent back, and collecting them takes a tenth of a request's time."""


class _Client(httpx.Client):
    cookies = _NoCookies()  # type: ignore[override]


@cache
def _get_tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@dataclass(frozen=True, slots=True)
class _Hop:
    """One request of a redirect chain."""

    request: Request
    document_url: str  # names the document in messages and snapshots
    host: Host
    connection: Connection
    public_only: bool


class HttpClient:
    """Holds a run's state for each host. Thread-safe."""

    def __init__(
        self,
        settings: CrawlSettings,
        *,
        limits: RunLimits | None = None,
        transport: httpx.BaseTransport | None = None,
        resolver: Resolver = resolve_host,
    ) -> None:
        self.settings = settings
        self.limits = limits or RunLimits()
        self.user_agent = f"{AGENT}/{version(AGENT)} (benchmark leaderboard crawler)"
        self._transport = transport
        self._address_guard = AddressGuard(resolver)
        self._robots = RobotsPolicy()
        self._lock = threading.Lock()
        self._hosts: dict[str, Host] = {}

    def get_host(self, url: str) -> Host:
        name = get_host(url)
        with self._lock:
            if name not in self._hosts:
                self._hosts[name] = Host(url, self.settings, self.limits)
            return self._hosts[name]

    def connect(self, host: Host) -> Connection:
        with self._lock:
            tls_context = _get_tls_context()
        try:
            client = _Client(
                verify=tls_context,
                transport=self._transport,
                trust_env=not host.is_loopback,  # a proxy cannot reach our loopback
                limits=httpx.Limits(max_keepalive_connections=2),
            )
        except ValueError, ImportError, httpx.InvalidURL:
            raise FetchError(
                "The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used. "
                "Set it to an http(s) URL; a SOCKS proxy needs `pip install httpx[socks]`."
            ) from None
        return Connection(client, self.settings.timeout)

    def get_once(self, request: Request) -> Response:
        """As `get`, on a connection of its own."""
        with closing(self.connect(self.get_host(request.url))) as connection:
            return self.get(request, connection)

    def get(self, request: Request, connection: Connection) -> Response:
        try:
            return self._follow_redirects(request, connection)
        except GoneError:
            if request.fallback_url is None:
                raise
        return self._follow_redirects(replace(request, url=request.fallback_url), connection)

    def _follow_redirects(
        self, request: Request, connection: Connection, *, obey_robots: bool = True
    ) -> Response:
        first_url = document_url = request.url
        fetch_robots = partial(self._follow_redirects, connection=connection, obey_robots=False)
        for _ in range(MAX_REDIRECTS + 1):
            public_only = self._address_guard.check(request.url, request.referrer)
            host = self.get_host(request.url)
            if obey_robots:
                self._robots.check(request, host, fetch_robots)
            hop = _Hop(request, document_url, host, connection, public_only)
            # A public robots.txt is served whatever the token, and so says nothing about it.
            send = self._send_checking_token if obey_robots else self._send
            response, content = send_with_retries(host, partial(send, hop))
            if not response.has_redirect_location:
                return _build_response(document_url, response, content)
            location = resolve_reference(request.url, response.headers["location"])
            document_url = choose_document_url(document_url, location)
            request = replace(request, url=location, referrer=request.url)
        raise FetchError(
            f"{first_url} redirects in a loop, or more than {MAX_REDIRECTS} times. "
            "Open it in a browser and add the address where it ends."
        )

    def _send_checking_token(self, hop: _Hop) -> RawResponse:
        """Retry without an unproven token, since an expired one can make a public file 404."""
        host = hop.host
        if host.token_accepted or not _get_token(hop):
            return self._send(hop)
        try:
            result = self._send(hop)
        except (GoneError, UnauthorizedError) as error:
            try:
                result = self._send(replace(hop, request=replace(hop.request, send_token=False)))
            except GoneError, UnauthorizedError:
                raise error from None
            host.reject_token()
        else:
            host.token_accepted = host.token_accepted is not False
        return result

    def _send(self, hop: _Hop) -> RawResponse:
        request, token = hop.request, _get_token(hop)
        validators = _get_validators(request, hop.document_url)
        headers = {
            "User-Agent": self.user_agent,
            "Accept": hop.host.rules.accept,
            "Accept-Encoding": "gzip",
            **validators,
            "Authorization": request.credentials.authorization(request.url)
            or (token and f"Bearer {token}"),
        }
        hop.host.wait_for_rate_limit(hop.document_url)
        response, content = hop.connection.send(
            request.credentials.restored(request.url),
            hop.document_url,
            {name: value for name, value in headers.items() if value},
            request.megabytes,
            hop.public_only,
        )
        response.headers = httpx.Headers(
            [(name, _redact(value, request, token)) for name, value in response.headers.raw],
            encoding="latin-1",
        )
        check_status(response, hop.host, hop.document_url, is_conditional=any(validators.values()))
        return response, _redact(content, request, token)


def _get_token(hop: _Hop) -> str | None:
    return hop.host.get_token(hop.request.url) if hop.request.send_token else None


def _get_validators(request: Request, document_url: str) -> dict[str, str | None]:
    """Validators mean nothing at another URL, as when a redirect has been moved."""
    if request.copy is None or request.copy.url != document_url:
        return {}
    return {"If-None-Match": request.copy.etag, "If-Modified-Since": request.copy.last_modified}


def _redact(content: bytes, request: Request, token: str | None) -> bytes:
    if token and len(token) >= 8:
        content = content.replace(token.encode(), MASK.encode())
    return request.credentials.scrubbed(content)


def _build_response(url: str, response: httpx.Response, content: bytes) -> Response:
    headers = response.headers
    last_modified = headers.get("last-modified")
    return Response(
        url=url,
        content=content,
        modified=response.status_code != 304,
        media_type=headers.get("content-type", "").partition(";")[0].strip().lower(),
        charset=response.charset_encoding,
        etag=headers.get("etag"),
        # A page served in the second of its last change may change again within that second.
        last_modified=None if last_modified == headers.get("date") else last_modified,
        header_links={
            relation: resolve_reference(url, link["url"])
            for link in response.links.values()
            for relation in link.get("rel", "").lower().split()
        },
    )
