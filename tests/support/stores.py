"""Builds workspaces through the real staging, ingest and ranking, without crawling."""

from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from sota_tracker.records.claims import Claim, Entrant, Measure
from sota_tracker.records.crawls import Capture, Crawl, Visit
from sota_tracker.records.reading import Reading
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.database import open_for_write, open_read_only
from sota_tracker.store.ingest import store_run
from sota_tracker.store.rows import fetch_rows
from sota_tracker.store.staging import stage


def claim(method, value, dataset="Example Bench", metric="Accuracy", **given):
    """A claim on a declared dataset. `value` may be text, as printed: "85.0"."""

    def take(record):
        return {
            field.name: given.pop(field.name) for field in fields(record) if field.name in given
        }

    measure = {"metric_text": metric, "dataset_declared": True} | take(Measure)
    entrant = {"method_text": method} | take(Entrant)
    return Claim(
        measure=Measure(dataset=dataset, metric=metric, **measure),
        entrant=Entrant(method=method, **entrant),
        value=float(str(value).rstrip("%")),
        **{"value_text": str(value), "locator": ""} | given,
    )


def store(folder, sources, at=None, *, accept=(), reader="1", **crawl):
    """One run, at `at` (UTC, default now). Returns its RunReport.

    Each source is a list of claims, a Reading, or a dict from page name to one of those or to an
    outcome such as "gone". A source's first page is its start, and "?page=2" continues it.
    """
    workspace = workspace_at(folder)
    if not workspace.database.exists():
        workspace.database.write_bytes(empty_database())
    now = at or datetime.now(UTC).replace(tzinfo=None)
    with TemporaryDirectory() as staging, open_for_write(workspace) as connection:
        crawls = [
            Crawl(
                source=name,
                location=f"https://{name}.example/",
                visits=list(_visits(name, pages, reader, Path(staging))),
                **crawl,
            )
            for name, pages in sources.items()
        ]
        return store_run(connection, workspace, crawls, now, frozenset(accept))


def query(folder, sql, *parameters, as_of=None):
    """The rows as tuples."""
    with open_read_only(Workspace.locate(folder), as_of) as connection:
        return connection.execute(sql, parameters).fetchall()


def records(folder, sql, **parameters):
    """The rows as dicts."""
    with open_read_only(Workspace.locate(folder)) as connection:
        return fetch_rows(connection, sql, **parameters)


def workspace_at(folder):
    workspace = Workspace.locate(folder)
    workspace.root.mkdir(parents=True, exist_ok=True)
    workspace.settings_file.touch()
    return workspace


@cache
def empty_database():
    """Made once: migrations and views cost half as much again as a small run."""
    with TemporaryDirectory() as folder:
        with open_for_write(workspace := workspace_at(folder)):
            pass
        return workspace.database.read_bytes()


def _visits(source, pages, reader, staging):
    pages = pages if isinstance(pages, dict) else {"": pages}
    for position, (page, content) in enumerate(pages.items()):
        url = f"https://{source}.example/{page}"
        reached_by = "paper" if page.startswith("paper") else "item" if position else "start"
        place = {"document": url, "reached_by": reached_by}
        if page.startswith("?page="):
            place |= {"reached_by": "page", "first_page": f"https://{source}.example/"}
        if isinstance(content, str):
            problem = None if content == "unchanged" else f"{url} is {content}"
            yield Visit(outcome=content, problem=problem, **place)
            continue
        read = content if isinstance(content, Reading) else Reading(claims=content)
        claims = [
            cell if cell.locator else replace(cell, locator=f"table 1, row {row}, column 2")
            for row, cell in enumerate(read.claims, 1)
        ]
        capture = Capture(url=url, snapshot=sha256(ascii(claims).encode()).hexdigest())
        staged = stage(source, url, capture, replace(read, claims=claims), staging)
        yield Visit(outcome="read", capture=capture, reader=reader, staged=staged, **place)
