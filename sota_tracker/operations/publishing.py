"""Decides which sources a site shows, and renders it from a database that has only those."""

import filecmp
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.errors import SotaError
from sota_tracker.fetch.hosts import has_token
from sota_tracker.publish.site.build import render_site
from sota_tracker.publish.site.output_directory import RenderReport
from sota_tracker.publish.site.page_renderer import SiteOptions
from sota_tracker.records.settings import Settings
from sota_tracker.records.workspace import Workspace
from sota_tracker.redaction.urls import MASK, has_hidden_values
from sota_tracker.store.site_database import StoredSource, load_stored_sources, open_without_sources
lazy from sota_tracker.crawl.retrieve import locate
lazy from sota_tracker.operations.models import estimate_capabilities


def publish_site(
    connection: DuckDBPyConnection,
    workspace: Workspace,
    output_directory: Path,
    options: SiteOptions,
    now: datetime,
) -> RenderReport:
    """Render the site: without private sources if it has a `base_url`, else with them marked."""
    settings, stored = workspace.settings(), load_stored_sources(connection)
    removed = tuple(row.source for row in stored if row.is_removed)
    private = tuple(
        row.source
        for row in stored
        if not (row.is_removed or _is_publishable(row, settings, workspace))
    )
    left_out, shown = (private, ()) if options.base_url else ((), private)
    moment = min(options.as_of or now, now)
    with open_without_sources(
        connection, workspace, removed + left_out, moment, is_cached=not options.as_of
    ) as filtered:
        options = replace(options, private_sources=shown)
        report = render_site(filtered, output_directory, options, estimate_capabilities)
    return replace(report, left_out=left_out, private=shown)


def _is_publishable(stored: StoredSource, settings: Settings, workspace: Workspace) -> bool:
    source = settings.sources.get(stored.source)
    if source is None:  # deleted from sota.toml, which held its `publish` key
        return False
    if source.publish is not None:
        return source.publish
    typed = list(filter(None, (source.location, *source.more_locations)))
    # Held results came from the stored locations, whatever sota.toml has said since.
    try:
        locations = [
            locate(text, workspace.root)
            for text in typed + stored.locations
            if text != source.catalog
        ]
    except SotaError:
        return False
    urls = [location for location in locations if isinstance(location, str)]
    is_authenticated = stored.is_authenticated or any(
        has_token(url, settings.crawl) for url in urls
    )
    if is_authenticated and (typed or not source.catalog):
        return False
    return not any(MASK in url or has_hidden_values(url) for url in urls) and all(
        _is_starter_board(location) for location in locations if isinstance(location, Path)
    )


def _is_starter_board(path: Path) -> bool:
    """Whether `path` is an unedited starter board, even if its source has no `publish` key."""
    bundled = get_bundled_directory("data") / "starter" / path.name
    return bundled.is_file() and path.is_file() and filecmp.cmp(bundled, path, shallow=False)
