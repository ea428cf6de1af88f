"""Fetches and scrapes single documents without a workspace, for `extract` and `doctor`."""

from dataclasses import dataclass
from itertools import chain, islice

from sota_tracker.crawl.frontier import Target
from sota_tracker.crawl.rendering import add_install_advice, should_render
from sota_tracker.crawl.retrieve import build_document, build_request
from sota_tracker.fetch.client import HttpClient
from sota_tracker.fetch.credentials import Credentials
from sota_tracker.fetch.messages import BrowserUnavailableError, Response
from sota_tracker.records import Document, Reading
from sota_tracker.records.definition import Definition
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.definitions import get_size_limit
from sota_tracker.scrapers.dispatch import scrape
lazy from sota_tracker.fetch.browser import render_page


@dataclass
class RemoteReader:
    """Reads the http(s) documents of one source."""

    client: HttpClient
    definition: Definition
    registry: Registry
    credentials: Credentials
    max_megabytes: int | None = None  # a download limit below the definition's

    def read(self, target: Target) -> tuple[Document, Reading]:
        megabytes = get_size_limit(self.definition)
        megabytes = min(megabytes, self.max_megabytes or megabytes)
        url = self.credentials.mask_link(target.url)
        request = build_request(url, megabytes, self.credentials, target.referrer)
        response = self.client.get_once(request)
        document, reading = self._scrape(response, target)
        claims = iter(reading.claims)
        first_claims = list(islice(claims, 1))
        reading.claims = chain(first_claims, claims)
        if first_claims or not should_render(reading, target, self.client.settings):
            return document, reading
        try:
            return self._scrape(render_page(self.client, request, response), target)
        except BrowserUnavailableError as error:
            add_install_advice(reading, error)
            return document, reading

    def _scrape(self, response: Response, target: Target) -> tuple[Document, Reading]:
        document = build_document(
            response, response.content, self.definition, target.context, self.registry
        )
        return document, scrape(document)
