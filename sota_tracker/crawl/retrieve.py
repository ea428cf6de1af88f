"""Gets the documents at one location, with no workspace and without following links."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from sota_tracker.crawl.pagination import Context
from sota_tracker.errors import FetchError
from sota_tracker.fetch.credentials import Credentials
from sota_tracker.fetch.local import list_files, read_file, resolve_local_path
from sota_tracker.fetch.messages import Request, Response
from sota_tracker.fetch.urls import is_remote, require_host
from sota_tracker.records.crawls import Capture
from sota_tracker.records.definition import Definition
from sota_tracker.records.document import Document
from sota_tracker.records.sources import CrawlSettings
from sota_tracker.redaction.urls import has_credentials
from sota_tracker.scrapers.addresses import get_fallback_url, to_readable_url
from sota_tracker.scrapers.companions import MODEL_FILE, SAMPLE_LOG, parse_model_context
from sota_tracker.scrapers.definitions import get_size_limit
from sota_tracker.scrapers.format_detection import READABLE_SUFFIXES
lazy from sota_tracker.fetch.client import HttpClient
lazy from sota_tracker.registry.registry import Registry


def retrieve(location: str, definition: Definition, registry: Registry) -> Iterator[Document]:
    """The document at a URL or in a file, or those in a directory."""
    for response, context in _fetch_responses(
        locate(location, Path.cwd()), get_size_limit(definition)
    ):
        yield build_document(response, response.content, definition, context, registry)


def locate(text: str, base: Path) -> str | Path:
    """The URL or path that a user means. A file that exists wins over a shorthand."""
    text = text.strip() if is_remote(text.strip()) else text
    if not is_remote(text):
        path = resolve_local_path(text, base)
        if os.path.lexists(path):
            return path
        if "://" in text and not text.startswith("file:"):
            scheme = text.partition(":")[0]
            raise FetchError(f"{scheme}:// addresses cannot be read. Use http(s), or a file.")
        return to_readable_url(text) or path
    require_host(text)
    # Rewriting the address would drop the secrets in it.
    return (None if has_credentials(text) else to_readable_url(text)) or text.partition("#")[0]


def build_request(
    url: str, megabytes: int, credentials: Credentials, referrer: str | None = None
) -> Request:
    return Request(
        url=url,
        referrer=referrer,
        megabytes=megabytes,
        credentials=credentials,
        fallback_url=get_fallback_url(url),
    )


def build_document(
    copy: Response | Capture,
    content: bytes,
    definition: Definition,
    context: Context,
    registry: Registry,
) -> Document:
    return Document(
        url=copy.url,
        content=content,
        media_type=copy.media_type,
        charset=copy.charset,
        header_links=copy.header_links,
        context=context,
        definition=definition,
        registry=registry,
    )


def list_readable_files(directory: Path, excluded: Collection[Path] = ()) -> list[Path]:
    files = [
        f for f in list_files(directory, READABLE_SUFFIXES, excluded) if not f.match(SAMPLE_LOG)
    ]
    if not files:
        raise FetchError(
            f"{directory} holds no HTML, Markdown, PDF, LaTeX, CSV, spreadsheet, JSON, YAML or "
            "Parquet file. Check the path."
        )
    return files


def read_directory_context(directory: Path) -> Context:
    """What a directory says of the results in all its files."""
    try:
        return parse_model_context(read_file(directory / MODEL_FILE, 1).content)
    except FetchError:
        return {}


def _fetch_responses(location: str | Path, megabytes: int) -> Iterator[tuple[Response, Context]]:
    if isinstance(location, Path):
        for file in list_readable_files(location) if location.is_dir() else [location]:
            yield read_file(file, megabytes), read_directory_context(file.parent)
        return
    credentials = Credentials([location])
    url = credentials.mask_location(location)
    request = build_request(url, megabytes, credentials)
    yield HttpClient(CrawlSettings()).get_once(request), {}
