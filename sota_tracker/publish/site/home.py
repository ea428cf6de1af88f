"""Renders the home page and the feed of changes."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5

from sota_tracker.publish.site import taxonomy
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import Page, get_board_stem
from sota_tracker.publish.site.page_renderer import PageRenderer
from sota_tracker.store.site.activity import Change, SourceStatus, Totals
from sota_tracker.store.site.catalog import Benchmark

_LISTED_BENCHMARKS = 15
_LISTED_CHANGES = 10
_LISTED_SOURCES = 100


def render_home(
    benchmarks: Sequence[Benchmark],
    totals: Totals,
    sources: Sequence[SourceStatus],
    changes: Sequence[Change],
    renderer: PageRenderer,
) -> Iterator[File]:
    listed = taxonomy.list_benchmarks(benchmarks)
    linked = [(change, get_board_stem(change) if change.has_page else None) for change in changes]
    rows = listed[:_LISTED_BENCHMARKS]
    yield from renderer.render_page(
        "home",
        Page("index"),
        totals=totals,
        benchmark_count=len(listed),
        areas=taxonomy.group_by_area(listed),
        rows=rows,
        html_rows=renderer.render_html_rows("list-rows.html", "index", rows=rows, kind=""),
        changes=linked[:_LISTED_CHANGES],
        sources=sources[:_LISTED_SOURCES],
        source_count=len(sources),
    )
    if renderer.has_html:
        updated_at = changes[0].observed_at if changes else totals.updated_at
        yield renderer.render_file(
            "changes.atom",
            "changes.atom",
            feed_id=_build_urn(renderer.options.base_url or renderer.options.title),
            updated_at=updated_at or datetime(1970, 1, 1),
            entries=[(_build_change_urn(change), change, stem) for change, stem in linked],
        )


def _build_change_urn(change: Change) -> str:
    return _build_urn(f"{change.observed_at} {change.source} {change.change_id}")


def _build_urn(name: str) -> str:
    return uuid5(NAMESPACE_URL, name).urn
