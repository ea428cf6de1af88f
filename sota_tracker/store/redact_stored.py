"""The migration that masks the URLs and shortens the paths in a format 1 database.

Result and column ids are kept: staging computes them from the unredacted text.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError
from sota_tracker.records.workspace import Workspace
from sota_tracker.redaction.fields import REDACTED_FIELDS, FieldRedactor
from sota_tracker.redaction.urls import UrlMasker, get_redirect_address, has_hidden_values
from sota_tracker.store.bulk import insert_rows
from sota_tracker.store.rows import BATCH_ROWS

_TABLES = ("sources", "documents", "past_documents", "measures", "claims", "changes", "renames")
_ADDRESS_COLUMNS = ("location", "document", "first_page", "url", "source_url")
_TEXT_COLUMNS = ("problem", "capture", "facts", "skips")
_LINK_COLUMNS = ("links", "resume_state")  # these keep the links that a later run must request

_START_URLS = """
    SELECT source, location FROM stored.sources
    UNION ALL (
        SELECT source, document FROM stored.documents WHERE reached_by = 'start'
        UNION SELECT source, document FROM stored.past_documents WHERE reached_by = 'start'
        ORDER BY ALL
    )"""
_REDIRECTS = """
    SELECT source, document, url FROM (
        SELECT source, document, unnest([url, capture ->> 'url']) AS url FROM stored.documents
        UNION SELECT source, document, source_url FROM stored.claims
    ) WHERE url != document AND contains(url, '?')"""


class _SourceRedactor:
    def __init__(self, source: str, locations: list[str]) -> None:
        self._masker = UrlMasker(locations, source)
        is_local = any("://" not in location for location in locations)
        self._fields = FieldRedactor(is_local=is_local, is_private=self._masker.is_private)
        self._addresses: dict[str, str] = {}  # those that more than the typed values change

    def add_redirect(self, document: str, url: str) -> None:
        previous, target = self._redact_address(document), self._masker.redact_text(url)
        self._add_address(target, get_redirect_address(previous, target))

    def redact_value(self, column: str, text: str) -> str | None:
        if column in _ADDRESS_COLUMNS:
            return self._redact_address(text)
        text = self._masker.redact_text(text)
        if column in _TEXT_COLUMNS:
            for address, masked_address in self._addresses.items():
                text = text.replace(address, masked_address)
        if column in _TEXT_COLUMNS or column in _LINK_COLUMNS:
            return text
        return self._fields.redact_field(column, text)

    def _redact_address(self, url: str) -> str:
        url = self._masker.redact_text(url)
        return self._addresses.get(url) or self._add_address(url, self._masker.mask_link(url))

    def _add_address(self, url: str, masked_url: str) -> str:
        if masked_url != url:
            self._addresses[url] = masked_url
        return masked_url


def redact_stored(connection: DuckDBPyConnection, workspace: Workspace) -> bool:
    """Return whether anything was redacted. The old text then remains in the file's free blocks."""
    locations = _load_configured_locations(workspace)
    for source, url in connection.execute(_START_URLS).fetchall():
        locations.setdefault(source, []).append(url)
    redactors = {source: _SourceRedactor(source, urls) for source, urls in locations.items()}
    for source, document, url in connection.execute(_REDIRECTS).fetchall():
        redactors[source].add_redirect(document, url)

    def redact_value(column: str, source: str, text: str) -> str | None:
        return redactors[source].redact_value(column, text)

    columns = (*_ADDRESS_COLUMNS, *_TEXT_COLUMNS, *_LINK_COLUMNS, *REDACTED_FIELDS, "new_name")
    private_sources = [
        name for name, urls in locations.items() if any(map(has_hidden_values, urls))
    ]
    updated = [
        _update_column(connection, table, column, partial(redact_value, column), private_sources)
        for table in _TABLES
        for column in _list_columns(connection, table, columns)
    ]
    return any(updated)


def _load_configured_locations(workspace: Workspace) -> dict[str, list[str]]:
    """These come first, so that each value gets the mask that the next crawl gives it."""
    with suppress(SotaError):
        return {
            name: [url.strip() for url in (source.location, *source.more_locations) if url]
            for name, source in workspace.settings().sources.items()
        }
    return {}


def _list_columns(connection: DuckDBPyConnection, table: str, names: tuple[str, ...]) -> list[str]:
    present = connection.sql(f"FROM stored.{table}").columns
    return [name for name in names if name in present]


def _update_column(
    connection: DuckDBPyConnection,
    table: str,
    column: str,
    redact: Callable[[str, str], str | None],
    private_sources: list[str],
) -> bool:
    def find_edits() -> Iterator[dict[str, str | None]]:
        connection.execute(
            f"""SELECT DISTINCT source, {column}::VARCHAR AS text FROM stored.{table}
                WHERE regexp_matches(text, '[/\\\\?]') OR list_contains(?, source)""",
            [private_sources],
        )
        while rows := connection.fetchmany(BATCH_ROWS):
            for source, text in rows:
                if text and (redacted := redact(source, text)) != text:
                    yield {"source": source, "old": text, "new": redacted}

    if not (edits := list(find_edits())):
        return False
    connection.execute("CREATE TEMP TABLE edits (source VARCHAR, old VARCHAR, new VARCHAR)")
    insert_rows(connection, "edits", edits)
    connection.execute(
        f"""UPDATE stored.{table} AS target SET {column} = edits.new FROM edits
            WHERE target.source = edits.source AND target.{column}::VARCHAR = edits.old;
            DROP TABLE edits"""
    )
    return True
