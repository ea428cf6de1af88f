"""Renders templates into files, with the escaping that each format needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, Self

from jinja2 import Environment
from markupsafe import Markup, escape

from sota_tracker.bundled import get_bundled_directory, list_source_files
from sota_tracker.errors import SotaError
from sota_tracker.publish.delimited import to_json_text
from sota_tracker.publish.escaping import (
    escape_html,
    escape_markdown,
    escape_markdown_url,
    validate_web_url,
)
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import (
    PAGE_SIZE,
    Page,
    add_version,
    compute_digest,
    get_page_slices,
)
from sota_tracker.publish.site.template_filters import FILTERS
from sota_tracker.publish.site.templating import create_environment
from sota_tracker.records import page_fields

type Suffix = Literal["md", "html"]

MAX_SCRIPT_ROWS = 10_000  # rows that a browser is asked to sort and filter at once

_SUFFIXES: dict[str, tuple[Suffix, ...]] = {"md": ("md",), "html": ("html",), "all": ("md", "html")}


@dataclass(frozen=True)
class SiteOptions:
    title: str
    suffixes: tuple[Suffix, ...] = ("md", "html")
    base_url: str | None = None  # ends with a slash
    as_of: datetime | None = None
    private_sources: tuple[str, ...] = ()  # shown, and marked, only in a local preview

    @classmethod
    def checked(cls, title: str, format: str, base_url: str | None, as_of: datetime | None) -> Self:
        if format not in _SUFFIXES:
            raise SotaError(f"There is no site format {format!r}. Choose md, html or all.")
        address = validate_web_url(base_url)
        if base_url and (not address or "?" in address or "#" in address):
            raise SotaError(
                f"The base URL {base_url!r} is not the address of a directory on the web. "
                "Write it like https://example.org/boards/."
            )
        root = address and escape_markdown_url(address.rstrip("/") + "/")
        return cls(title, _SUFFIXES[format], root, as_of)


def read_assets() -> list[File]:
    files = sorted((get_bundled_directory("templates") / "assets").iterdir())
    return [(f"assets/{file.name}", file.read_text("utf-8")) for file in files]


def build_rows_script(stem: str, html_rows: Sequence[str]) -> File:
    """A table's rows from all its pages. A script, since a file:// page cannot fetch JSON."""
    return f"{stem}.js", f"window.sotaRows = {to_json_text(''.join(html_rows))};\n"


class PageRenderer:
    def __init__(self, options: SiteOptions) -> None:
        self.options = options
        self.has_html = "html" in options.suffixes
        self.has_markdown = "md" in options.suffixes
        self._html = self._configure(create_environment(escape_html))
        self._markdown = self._configure(create_environment(escape_markdown))

    def __reduce__(self) -> tuple[object, ...]:
        return PageRenderer, (self.options,)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the options, the templates and the code that fills them."""
        sources = list_source_files(
            "publish/*.py",
            "publish/site/**/*.py",
            "records/page_fields.py",
            "stats/capability.py",
            "store/evidence.py",
            "store/site/*.py",
        )
        files = [*sources, *get_bundled_directory("templates").rglob("*.*")]
        return compute_digest(self.options, [file.read_bytes() for file in sorted(files)])

    def render_page(self, template: str, page: Page, /, **variables: object) -> Iterator[File]:
        """One file in each of the site's formats."""
        for suffix in self.options.suffixes:
            path = f"{page.stem}.{suffix}"
            yield self.render_file(f"{template}.{suffix}", path, page=page, **variables)

    def render_table(
        self, template: str, stem: str, rows: Sequence[object], /, **variables: object
    ) -> Iterator[File]:
        """The pages of a table, and the script that sorts and filters across them.

        The HTML of `rows` comes from `TEMPLATE-rows.html`.
        """
        slices = get_page_slices(len(rows))
        html_rows = [
            self.render_html_rows(f"{template}-rows.html", stem, rows=rows[part], **variables)
            for part in slices
        ]
        rows_url = None
        if self.has_html and len(slices) > 1 and len(rows) <= MAX_SCRIPT_ROWS:
            yield (script := build_rows_script(stem, html_rows))
            rows_url = add_version(*script)
        for index, part in enumerate(slices):
            yield from self.render_page(
                template,
                Page(stem, index + 1, len(slices)),
                rows=rows[part],
                row_count=len(rows),
                html_rows=html_rows[index],
                rows_url=rows_url,
                **variables,
            )

    def render_expandable_rows(
        self, template: str, stem: str, rows: Sequence[object], /, **variables: object
    ) -> tuple[Markup, str | None, list[File]]:
        """For a table without later pages: its first rows, and the URL and script of all rows."""
        first, rest = (
            self.render_html_rows(f"{template}-rows.html", stem, rows=part, **variables)
            for part in (rows[:PAGE_SIZE], rows[PAGE_SIZE:])
        )
        if not rest:
            return first, None, []
        script = build_rows_script(stem, (first, rest))
        return first, add_version(*script), [script]

    def render_html_rows(self, template: str, stem: str, /, **variables: object) -> Markup:
        return Markup(self.render_file(template, stem, **variables)[1] if self.has_html else "")

    def render_file(self, template: str, path: str, /, **variables: object) -> File:
        is_markdown = template.endswith((".md", ".txt"))
        environment = self._markdown if is_markdown else self._html
        root = (Markup if is_markdown else escape)(self.get_root(path))
        up = Markup("../" * path.count("/"))
        return path, environment.get_template(template).render(variables, root=root, up=up)

    def get_root(self, path: str) -> str:
        """The prefix of a link from the file at `path` to a path within the site."""
        return self.options.base_url or "../" * path.count("/")

    def _configure(self, environment: Environment) -> Environment:
        assets = {path: Markup(add_version(path, text)) for path, text in read_assets()}
        environment.globals = {"site": self.options, "fields": page_fields, "assets": assets}
        environment.filters.update(FILTERS)
        return environment
