import gzip
import itertools
import threading
import tracemalloc
from contextlib import closing
from email.utils import formatdate

import pytest
from support.server import Reply, redirect

from sota_tracker.errors import FetchError
from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.messages import GoneError, QuotaError, RefusedError, Request
from sota_tracker.fetch.rate_limit import parse_requested_wait
from sota_tracker.fetch.scheduler import HostScheduler
from sota_tracker.records.crawls import Capture
from sota_tracker.records.sources import CrawlSettings


def get(url, client=None, **fields):
    return (client or HttpClient(CrawlSettings())).get_once(Request(url=url, **fields))


def get_request_intervals(server):
    return [later.time - seen.time for seen, later in itertools.pairwise(server.requests)]


def test_requests_name_the_crawler_and_start_with_robots_txt(server):
    server.pages["/a"] = "text"
    assert get(server.url("/a")).content == b"text"
    assert [seen.path for seen in server.requests] == ["/robots.txt", "/a"]
    assert server.requests[1].headers["User-Agent"].startswith("sota-tracker/")


@pytest.mark.parametrize(
    ("opening", "drop"),
    [
        (b"", b""),
        (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n", b"x"),
        (b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n", b"x"),
    ],
    ids=["stall", "dripped headers", "dripped body", "dripped body of no stated length"],
)
def test_a_stall_or_drip_ends_at_the_deadline(server, opening, drop):
    def drip(stream):
        stream.write(opening)
        while not server.closing.wait(0.02):
            stream.write(drop)

    server.pages.update({"/slow": Reply(raw=drip), "/quick": "text"})
    client = HttpClient(CrawlSettings(timeout=0.4))
    with closing(client.connect(client.get_host(server.url()))) as connection:
        with pytest.raises(FetchError, match="timed out"):
            client.get(Request(url=server.url("/slow")), connection)
        assert client.get(Request(url=server.url("/quick")), connection).content == b"text"


@pytest.mark.parametrize(
    "cut",
    [
        Reply(raw=lambda out: out.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf")),
        Reply(raw=lambda out: out.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")),
        Reply(gzip.compress(b"whole page")[:-6], headers={"Content-Encoding": "gzip"}),
    ],
    ids=["length", "chunks", "gzip"],
)
def test_a_truncated_body_is_tried_again_and_never_returned(server, cut):
    server.pages.update({"/once": [cut, "whole"], "/always": cut})
    assert get(server.url("/once")).content == b"whole"
    with pytest.raises(FetchError, match="truncated"):
        get(server.url("/always"))


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, {"Retry-After": "0.3"}),
        (403, {"Retry-After": "0.3", "X-RateLimit-Remaining": "0"}),
        (503, {"Retry-After": formatdate(usegmt=True), "X-Note": "a date already past"}),
    ],
)
def test_a_busy_server_is_asked_again_after_the_wait_that_it_names(server, status, headers):
    server.pages["/a"] = [Reply(status=status, headers=headers), "text"]
    assert get(server.url("/a")).content == b"text"
    assert get_request_intervals(server)[-1] >= (0.3 if status != 503 else 0)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": formatdate(1030, usegmt=True), "date": formatdate(1000, usegmt=True)}, 30),
        ({"ratelimit": '"api";r=0;t=55'}, 55),
        ({"ratelimit": '"api";r=10;t=55'}, None),
        ({"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1060", "date": formatdate(1000)}, 60),
        ({"x-ratelimit-remaining": "4", "x-ratelimit-reset": "1060"}, None),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "-5"}, None),
    ],
)
def test_each_service_s_way_of_asking_for_a_pause_is_understood(headers, seconds):
    assert parse_requested_wait(headers) == seconds


def test_a_very_long_pause_ends_requests_to_that_host_instead_of_the_run(server):
    server.pages.update({"/a": Reply(status=429, headers={"Retry-After": "86400"}), "/b": "text"})
    client = HttpClient(CrawlSettings())
    for path in ("/a", "/b"):
        with pytest.raises(QuotaError, match="asks for a pause of 86400 s"):
            get(server.url(path), client)
    assert server.paths() == ["/a"]


def test_a_server_that_keeps_failing_is_tried_three_times_and_a_404_once(server):
    server.pages["/broken"] = Reply(status=500)
    with pytest.raises(FetchError, match="500 Internal Server Error"):
        get(server.url("/broken"))
    with pytest.raises(GoneError, match="404"):
        get(server.url("/missing"))
    assert server.paths() == ["/broken"] * 3 + ["/missing"]


def test_a_redirect_loop_is_named(server):
    server.pages.update({"/a": redirect("/b"), "/b": redirect("/a")})
    with pytest.raises(FetchError, match="redirects in a loop"):
        get(server.url("/a"))


def test_robots_rules_hold_with_wildcards_and_after_a_redirect(server):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: sota-tracker\nDisallow: /*.csv$\n"
    server.pages.update({"/robots.txt": rules, "/a.md": "text", "/b": redirect("/x/b.csv")})
    assert get(server.url("/a.md")).content == b"text"
    with pytest.raises(RefusedError, match=r"robots\.txt"):
        get(server.url("/b"))
    assert "/x/b.csv" not in server.paths()


@pytest.mark.parametrize("status", [401, 403, 404, 418])
def test_robots_4xx_permits_crawling(server, status):
    server.pages.update({"/robots.txt": Reply("Disallow: /", status), "/a": "text"})
    assert get(server.url("/a")).content == b"text"


@pytest.mark.parametrize("status", [429, 500, 503, 522])
def test_robots_5xx_forbids_everything(server, status):
    server.pages.update({"/robots.txt": Reply(status=status), "/a": "text"})
    client = HttpClient(CrawlSettings(hosts={server.host: {"backoff": 0}}))
    with pytest.raises(FetchError, match=r"robots\.txt is unavailable"):
        get(server.url("/a"), client)
    assert server.paths() == []


@pytest.mark.parametrize(
    ("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.2", None), ("", 0.2)]
)
def test_crawl_delay_and_the_delay_setting_space_requests(server, robots, delay):
    server.pages.update({"/robots.txt": robots, "/a": "text"})
    client = HttpClient(CrawlSettings(delay=delay))
    for _ in range(3):
        get(server.url("/a"), client)
    assert server.requests[-1].time - server.requests[1].time >= 0.3


def test_a_public_host_gets_one_request_a_second_and_arxiv_s_api_one_in_three():
    client = HttpClient(CrawlSettings())
    urls = ["https://example.org/", "https://export.arxiv.org/", "http://localhost:1/"]
    paces = [
        (client.get_host(url).rate_limiter.delay, client.get_host(url).connection_count)
        for url in urls
    ]
    assert paces == [(1, 1), (3, 1), (0, 6)]
    assert HttpClient(CrawlSettings(delay=0)).get_host(urls[1]).rate_limiter.delay == 3


def test_an_exempt_api_is_read_though_robots_forbids_everything_and_403_stops_it(server):
    server.pages.update({"/robots.txt": "User-agent: *\nDisallow: /", "/api/query": "feed"})
    rules = {"robots_exempt": ["/api/"], "stop_on": [403]}
    client = HttpClient(CrawlSettings(hosts={server.host: rules}))
    assert get(server.url("/api/query"), client).content == b"feed"
    with pytest.raises(RefusedError):
        get(server.url("/other"), client)
    server.pages["/api/query"] = Reply(status=403)
    for _ in range(2):
        with pytest.raises(FetchError, match="403"):
            get(server.url("/api/query"), client)
    assert server.paths() == ["/api/query"] * 2


@pytest.mark.parametrize("encode", [False, True])
def test_the_size_limit_is_exact(server, encode):
    def page(size):
        if encode:
            return Reply(gzip.compress(bytes(size)), headers={"Content-Encoding": "gzip"})
        return bytes(size)

    server.pages.update({"/fits": page(1 << 20), "/over": page((1 << 20) + 1)})
    assert len(get(server.url("/fits"), megabytes=1).content) == 1 << 20
    with pytest.raises(FetchError, match="limit of 1 MiB"):
        get(server.url("/over"), megabytes=1)


def test_a_gzip_bomb_is_not_inflated_past_the_limit(server):
    bomb = gzip.compress(bytes(1 << 20)) * 500
    server.pages["/bomb"] = Reply(bomb, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    with pytest.raises(FetchError, match="limit of 1 MiB"):
        get(server.url("/bomb"), megabytes=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 << 20


def test_validators_go_back_verbatim(server):
    stamp = formatdate(1000, usegmt=True)
    server.pages["/a"] = [
        Reply("text", headers={"ETag": 'W/"é"', "Last-Modified": stamp}),
        Reply(status=304),
    ]
    first = get(server.url("/a"))
    copy = Capture(url=first.url, snapshot="", etag=first.etag, last_modified=first.last_modified)
    assert not get(server.url("/a"), copy=copy).modified
    sent = server.requests[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('W/"é"', stamp)
    server.pages.update({"/a": redirect("/b"), "/b": "other"})
    get(server.url("/a"), copy=copy)
    assert "If-Modified-Since" not in server.requests[-1].headers


def test_a_crawl_delay_too_long_to_sit_out_still_allows_one_page_a_run(server):
    server.pages.update({"/robots.txt": "User-agent: *\nCrawl-delay: 3600", "/a": "text"})
    client = HttpClient(CrawlSettings())
    assert get(server.url("/a"), client).content == b"text"
    with pytest.raises(QuotaError):
        get(server.url("/a"), client)


def test_a_slow_host_does_not_hold_up_another(server, other_server):
    server.pages["/slow"] = lambda seen: str(server.closing.wait(60))
    other_server.pages["/quick"] = "text"
    arrived = threading.Event()
    with closing(HostScheduler(HttpClient(CrawlSettings()))) as scheduler:
        for _ in range(500):
            scheduler.submit(Request(url=server.url("/slow")), _ignoring_errors)
        scheduler.submit(
            Request(url=other_server.url("/quick")), lambda ask: ask() and arrived.set()
        )
        assert arrived.wait(20)
        assert len(server.paths()) <= 6


def _ignoring_errors(ask):
    try:
        return ask()
    except FetchError:
        return None
