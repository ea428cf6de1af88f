"""Renders sitemap.xml, split into several files past the protocol's limit."""

from collections.abc import Iterator, Sequence
from itertools import batched

from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_renderer import PageRenderer

_MAX_URLS = 50_000


def render_sitemap(paths: Sequence[str], renderer: PageRenderer) -> Iterator[File]:
    listed = sorted(path for path in paths if path.endswith(".html"))
    is_index = len(listed) > _MAX_URLS
    if is_index:
        parts, listed = batched(listed, _MAX_URLS, strict=False), []
        for number, part in enumerate(parts, 1):
            listed.append(f"sitemap-{number}.xml")
            yield renderer.render_file("sitemap.xml", listed[-1], paths=part, is_index=False)
    yield renderer.render_file("sitemap.xml", "sitemap.xml", paths=listed, is_index=is_index)
