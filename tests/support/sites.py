"""Rendered sites, and ways to look at them."""

import re
from contextlib import contextmanager
from threading import Thread

import pyromark
from selectolax.lexbor import LexborHTMLParser

from sota_tracker.tracker import Tracker

HOSTILE_NAMES = [
    "<script>window.hacked=1</script>",
    '"><img src=x onerror="window.hacked=1">',
    "</title></svg><svg onload=window.hacked=1>",
    "a | b \\| c \\",
    "x\n\n## Forged\n- [click](https://evil.example/)",
    "![x](javascript:window.hacked=1) `code` *a* _b_ &amp; #",
    "../../../outside",
    "{{ 7*7 }} ]]> \x00\x1b[31m\u202e",
    "=HYPERLINK(1)",
]
_DIALECT = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH


def parse_markdown(text):
    return LexborHTMLParser(pyromark.html(text, options=_DIALECT))


def parse_page(file):
    text = file.read_text()
    return LexborHTMLParser(text) if file.suffix == ".html" else parse_markdown(text)


def list_pages(site):
    return sorted(file for file in site.rglob("*") if file.suffix in (".md", ".txt", ".html"))


def find_page(site, pattern):
    """The first page of the one board or list whose path starts with `pattern`."""
    stem, _, suffix = pattern.rpartition(".")
    (found,) = (f for f in site.glob(f"{stem}*.{suffix}") if not re.search(r"_\d+$", f.stem))
    return found


def read_files(site):
    return {str(f.relative_to(site)): f.read_bytes() for f in site.rglob("*") if f.is_file()}


@contextmanager
def serve_site(workspace, directory=None):
    """The address of a running preview."""
    with Tracker(workspace).serve(directory, port=0) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def write_public_sources(workspace, *names):
    """Lists sources made by `store` in sota.toml. A source that is not listed is private."""
    tables = (f'[sources.{name}]\nlocation = "https://{name}.example/"\n' for name in names)
    (workspace / "sota.toml").write_text("".join(tables))


def read_table_rows(file, heading):
    """The cell texts of the table under a second-level heading of a Markdown page."""
    node = next(node for node in parse_page(file).css("h2") if node.text() == heading)
    while node.tag != "table":
        node = node.next
    return [[cell.text() for cell in row.css("td")] for row in node.css("tbody tr")]
