"""Public hosts here exist only in a mock transport and a mock resolver: nothing is sent."""

from itertools import pairwise

import httpx
import pytest

from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.credentials import Credentials, masked
from sota_tracker.fetch.messages import RefusedError, Request
from sota_tracker.records.sources import CrawlSettings

ADDRESSES = {
    "intranet.test": ["10.0.0.5"],
    "wiki.test": ["10.0.0.6"],
    "localhost": ["127.0.0.1"],
    "2130706433": ["127.0.0.1"],
    "mixed.test": ["93.184.216.34", "192.168.1.1"],
}
INWARD = [
    "file:///etc/hostname",
    "ftp://public.test/a",
    "http://127.0.0.1:8080/",
    "http://localhost/",
    "http://2130706433/",
    "http://0.0.0.0/",
    "http://[::1]/",
    "http://[::ffff:10.0.0.1]/",
    "http://[64:ff9b::a00:1]/",
    "http://100.64.0.1/",
    "http://169.254.1.1/",
    "http://intranet.test/",
    "http://mixed.test/",
]


class MockWeb:
    def __init__(self, redirects=None):
        self.redirects = redirects or {}
        self.sent = []
        self._web = HttpClient(
            CrawlSettings(delay=0),
            transport=httpx.MockTransport(self._answer),
            resolver=lambda name: ADDRESSES.get(name, ["93.184.216.34"]),
        )

    def get(self, url, **fields):
        return self._web.get_once(Request(url=url, **fields))

    def hosts(self):
        return {request.url.host for request in self.sent}

    def authorizations(self):
        pages = (request for request in self.sent if request.url.path != "/robots.txt")
        return {str(request.url): request.headers.get("authorization") for request in pages}

    def _answer(self, request):
        self.sent.append(request)
        if target := self.redirects.get(str(request.url)):
            return httpx.Response(302, headers={"Location": target})
        return httpx.Response(200, text=f"echo {request.headers.get('authorization')}")


@pytest.mark.parametrize("target", INWARD)
def test_a_public_page_cannot_link_or_redirect_inward(target):
    client = MockWeb({"https://public.test/a": target})
    with pytest.raises(RefusedError):
        client.get("https://public.test/a")
    with pytest.raises(RefusedError):
        client.get(target, referrer="https://public.test/feed")
    assert client.hosts() == {"public.test"}


def test_robots_txt_cannot_redirect_inward():
    client = MockWeb({"https://public.test/robots.txt": "http://intranet.test/"})
    with pytest.raises(Exception, match="private address"):
        client.get("https://public.test/a")
    assert client.hosts() == {"public.test"}


def test_a_private_source_works_but_loses_its_trust_on_a_public_hop():
    client = MockWeb(
        {
            "http://intranet.test/a": "http://wiki.test/a",
            "http://intranet.test/b": "https://public.test/b",
            "https://public.test/b": "http://wiki.test/b",
            "http://intranet.test/c": "http://169.254.1.1/",
        }
    )
    assert client.get("http://intranet.test/a").url == "http://wiki.test/a"
    for url in ("http://intranet.test/b", "http://intranet.test/c"):
        with pytest.raises(RefusedError):
            client.get(url)


def test_a_name_that_turns_private_after_the_check_gets_no_request(server):
    client = HttpClient(CrawlSettings(), resolver=lambda name: ["93.184.216.34"])
    url = server.url("/a").replace("127.0.0.1", "localhost")
    with pytest.raises(Exception, match="private address"):
        client.get_once(Request(url=url, referrer="https://public.test/"))
    assert server.requests == []


def test_a_token_goes_only_to_its_own_host_and_only_encrypted(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_0123456789\n")
    monkeypatch.setenv("GITHUB_TOKEN", "gh_0123456789")
    hops = [
        "https://huggingface.co/a",
        "https://cdn.huggingface.co.test/a",
        "http://huggingface.co/a",
        "https://huggingface.co:8443/a",
        "https://api.github.com/a",
    ]
    client = MockWeb(dict(pairwise(hops)))
    assert client.get(hops[0]).content == b"echo Bearer REDACTED"
    expected = ["Bearer hf_0123456789", None, None, None, "Bearer gh_0123456789"]
    assert client.authorizations() == dict(zip(hops, expected, strict=True))


def test_secrets_in_a_url_are_sent_to_its_origin_alone():
    typed = "https://me:p%40ss@public.test/a?page=1&token=abc"
    assert masked(typed) == "https://public.test/a?page=1&token=REDACTED"
    sent = "https://public.test/a?page=1&token=abc"
    client = MockWeb({sent: "https://other.test/b?token=abc"})
    client.get(masked(typed), credentials=Credentials([typed]))
    assert client.authorizations() == {
        sent: "Basic bWU6cEBzcw==",
        "https://other.test/b?token=REDACTED": None,
    }


def test_a_signed_redirect_is_followed_but_not_recorded():
    client = MockWeb({"https://public.test/a.csv": "https://cdn.test/1f?X-Amz-Signature=abc"})
    assert client.get("https://public.test/a.csv").url == "https://public.test/a.csv"
    assert "cdn.test" in client.hosts()


@pytest.mark.parametrize(
    "url", ["https://a.test/@user/b?metric=f1", "https://a.test/?model=x@y&page=5", "a@b.csv"]
)
def test_an_ordinary_address_is_not_masked(url):
    assert masked(url) == url
