"""What the store remembers of each document, and how a visit changes it."""

from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from typing import Literal

import orjson
from duckdb import DuckDBPyConnection

from sota_tracker.records.crawls import Capture, KnownDocument, Visit
from sota_tracker.records.reading import Link
from sota_tracker.store.bulk import encode_json_parameter, insert_rows, run_sql_file
from sota_tracker.store.encoding import encode

NIGHTS_BEFORE_ARCHIVING = 7
_OF_SOURCES = "source IN (SELECT unnest(?::JSON::TEXT[]))"
_JSON_FIELDS = ("facts", "models", "skips", "links", "capture")


@dataclass(slots=True)
class DocumentState:
    """A row of `stored.documents`."""

    source: str
    document: str
    first_seen: datetime
    state: Literal["ok", "held", "failed", "skipped", "archived"] = "skipped"
    reached_by: str = "start"
    first_page: str | None = None
    problem: str | None = None
    result_count: int = 0
    last_success: datetime | None = None
    stale_since: datetime | None = None
    missing_since: datetime | None = None
    url: str | None = None
    title: str | None = None
    licence: str | None = None
    updated_at: datetime | None = None
    loaded: int | None = None
    total: int | None = None
    facts: str | None = None
    models: str | None = None
    skips: str | None = None
    links: str | None = None
    capture: str | None = None
    reader: str | None = None
    accepted_snapshot: str | None = None
    accepted_reader: str | None = None

    def visited(self, visit: Visit) -> DocumentState:
        """With the copy that the visit retrieved, whatever is then made of it."""
        return replace(
            self,
            reached_by=visit.reached_by,
            first_page=None if visit.first_page in ("", visit.document) else visit.first_page,
            capture=encode(visit.capture).decode() if visit.capture else self.capture,
            reader=(visit.capture and visit.reader) or self.reader,
        )

    def accepting(self, visit: Visit) -> DocumentState:
        """With the visit's reading as the accepted one."""
        assert visit.staged and visit.capture
        reading = visit.staged.reading
        # An error page in place of a catalog must not erase its facts.
        last_models = None if visit.staged.results else self.models
        updated_at = reading.updated_at
        if updated_at and updated_at.tzinfo:
            updated_at = updated_at.astimezone(UTC).replace(tzinfo=None)
        return replace(
            self,
            result_count=visit.staged.results,
            url=visit.capture.url,
            title=reading.title,
            licence=reading.licence,
            updated_at=updated_at,
            loaded=_count(reading.loaded),
            total=_count(reading.total),
            facts=encode(reading.facts).decode(),
            models=encode(reading.models).decode() if reading.models else last_models,
            skips=encode(dict(reading.skips)).decode(),
            links=encode(reading.links).decode(),
            accepted_snapshot=visit.capture.snapshot,
            accepted_reader=visit.reader,
        )


def read_known_documents(
    connection: DuckDBPyConnection, sources: list[str]
) -> dict[str, dict[str, KnownDocument]]:
    """Every document of each source that was ever retrieved, as the last run left it."""
    rows = connection.execute(
        f"""SELECT source, document, capture, links, reader, reached_by, first_page,
            accepted_snapshot, accepted_reader
        FROM stored.documents WHERE {_OF_SOURCES} AND capture IS NOT NULL ORDER BY document""",
        [encode_json_parameter(sources)],
    ).fetchall()
    known: dict[str, dict[str, KnownDocument]] = {source: {} for source in sources}
    for source, document, capture, links, reader, reached_by, first_page, *accepted in rows:
        latest = Capture(**orjson.loads(capture))
        known[source][document] = KnownDocument(
            capture=latest,
            links=[Link(**link) for link in orjson.loads(links or "[]")],
            reader=reader or "",
            settled=[latest.snapshot, reader or ""] == accepted,
            reached_by=reached_by,
            first_page=first_page or "",
        )
    return known


def load_held_visits(connection: DuckDBPyConnection, source: str) -> list[Visit]:
    """Return what `sota accept` replays: held documents, and archived ones that have results."""
    rows = connection.execute(
        """SELECT document, reached_by, coalesce(first_page, ''), problem,
            CASE WHEN missing_since IS NOT NULL THEN 'gone'
                WHEN (capture->>'snapshot') = accepted_snapshot AND reader = accepted_reader
                THEN 'skipped' ELSE 'read' END
        FROM stored.documents
        WHERE source = ? AND (state = 'held' OR (state = 'archived' AND result_count > 0))""",
        [source],
    ).fetchall()
    return [
        Visit(document=key, reached_by=reached_by, first_page=first, problem=problem, outcome=end)
        for key, reached_by, first, problem, end in rows
    ]


def resume_states(connection: DuckDBPyConnection) -> dict[str, str | None]:
    return dict(connection.execute("SELECT source, resume_state FROM stored.sources").fetchall())


def load_states(
    connection: DuckDBPyConnection, sources: list[str]
) -> dict[str, dict[str, DocumentState]]:
    states: dict[str, dict[str, DocumentState]] = {source: {} for source in sources}
    names = ", ".join(field.name for field in fields(DocumentState))
    query = f"SELECT {names} FROM stored.documents WHERE {_OF_SOURCES}"
    for row in connection.execute(query, [encode_json_parameter(sources)]).fetchall():
        states[row[0]][row[1]] = DocumentState(*row)
    return states


def save_states(
    connection: DuckDBPyConnection,
    pairs: list[tuple[DocumentState | None, DocumentState | None]],
    now: datetime,
) -> None:
    """Writes each (before, after) that differs. A quiet night only moves `last_success`."""
    edits, rows = [], []
    for before, after in pairs:
        either = before or after
        if before == after or not either:
            continue
        confirmed = before and after and replace(before, last_success=now) == after
        edits.append({"source": either.source, "document": either.document, "same": confirmed})
        if after and not confirmed:
            rows.append(_to_row(after))
    run_sql_file(connection, "ingest/begin_documents")
    insert_rows(connection, "document_edits", edits)
    insert_rows(connection, "new_documents", rows)
    run_sql_file(connection, "ingest/save_documents", now=now)


def _to_row(state: DocumentState) -> dict[str, object]:
    row = {field.name: getattr(state, field.name) for field in fields(state)}
    return row | {name: orjson.loads(row[name]) for name in _JSON_FIELDS if row[name]}


def _count(stated: int | None) -> int | None:
    return stated if stated is not None and 0 <= stated < 2**31 else None
