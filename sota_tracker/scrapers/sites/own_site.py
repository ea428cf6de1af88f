"""Reads the pages that `sota render` writes, so that one tracker can follow another.

A result's fields are those of the board's scope, then those that the page states for all its
results, then its table row, then its own details.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

from sota_tracker.records import Document, Link, Reading
from sota_tracker.records.page_fields import (
    CSV_REQUIRED_COLUMNS,
    GENERATOR,
    RESULT_LABELS,
    SCOPE_LABELS,
)
from sota_tracker.scrapers.format_detection import read_prefix
from sota_tracker.scrapers.sites.outline import (
    Section,
    find_anchors,
    find_links,
    find_next_page,
    find_section,
    get_node_text,
    parse_outline,
    parse_stated_time,
    parse_stated_total,
    strip_markdown,
)
from sota_tracker.scrapers.sites.own_results import Record, build_claims

_MARKDOWN_SIGNATURE = f"{GENERATOR}. Collection index: ["
_HTML_SIGNATURE = f'<meta name="generator" content="{GENERATOR}">'
_MARKDOWN_FOOTER = re.compile(r"Page \d+ of \d+\.")
_FOLLOWED_PAGE = re.compile(r"/(?:(?:sota|area|task|dataset)/[\w-]+|datasets)(\.md|\.html)$")
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
_COLUMNS = {label: column for column, label in (RESULT_LABELS | SCOPE_LABELS).items()}
_NO_RESULTS = (
    "The page is truncated, or an older release wrote it. "
    "Fetch it again, or have the site rendered again."
)


def scrape_own_site(document: Document) -> Reading | None:
    start = read_prefix(document)
    header = start.lstrip("\ufeff").partition("\n")[0].strip()
    if header.startswith("rank,method,score,") and set(header.split(",")) >= CSV_REQUIRED_COLUMNS:
        reading = Reading()
        reading.claims = build_claims(_read_csv_records(document), reading.skips)
        return reading
    if _HTML_SIGNATURE in start:
        return _read_html(document)
    return _read_markdown(document) if _MARKDOWN_SIGNATURE in start else None


def _read_markdown(document: Document) -> Reading:
    sections, url = parse_outline(document.text), document.url
    last_line = sections[-1].lines[-1][1] if sections[-1].lines else ""
    next_links = find_next_page(find_links(last_line, url))
    if not _MARKDOWN_FOOTER.match(last_line):
        return Reading(empty_because=_NO_RESULTS)
    scope = _read_markdown_fields(find_section(sections, "Scope").lines, url)
    if not find_section(sections, "Scope").lines:
        return _read_index(
            [link for part in sections for link in part.links(url)], ".md", next_links
        )
    shared = _read_markdown_fields(find_section(sections, "True of every result").lines, url)
    records = [shared | record for record in _read_markdown_records(sections, url)] if scope else []
    metrics = find_section(sections, "Metrics").links(url)
    reading = _read_board(scope, records, metrics, next_links, url)
    reading.title = sections[1].title
    reading.updated_at = parse_stated_time(sections[1].after("Data updated:"))
    return reading


def _read_markdown_records(sections: list[Section], url: str) -> Iterable[Record]:
    """A details section starts with its table row's result, and goes on to any copies of it."""
    records = {
        cells[-1]: {
            "method": strip_markdown(cells[1]),
            "value": strip_markdown(cells[2]),
            "result_id": cells[-1],
            "at": f"line {number}",
        }
        | _read_paper_cell(cells[-3], url)
        for number, cells in find_section(sections, "Results").table()[1:]
        if len(cells) > 3
    }
    for section in (section for section in sections if section.level == 3):
        row: Record = {}
        result_id = None
        for number, line in section.lines:
            fields = _read_markdown_fields([(number, line)], url)
            if "result_id" in fields:
                result_id = fields["result_id"]
                row = row or dict(records.get(result_id, {}))
                records.setdefault(result_id, row | {"at": f"line {number}"})
            if result_id:
                records[result_id].update(fields)
    return records.values()


def _read_paper_cell(cell: str, url: str) -> Record:
    """Only the Paper column, which a table may lack, holds a link."""
    links = find_links(cell, url)
    return {"paper_url": links[0][1]} if links else {}


def _read_markdown_fields(lines: Iterable[tuple[int, str]], url: str) -> Record:
    fields = {}
    for _, line in lines:
        label, _, text = line.removeprefix("- ").partition(": ")
        if column := _COLUMNS.get(label):
            fields[column] = text.strip("`") if column == "config" else strip_markdown(text)
            for _, target in find_links(text, url):
                fields[_get_url_column(column)] = target
    return fields


def _read_html(document: Document) -> Reading:
    tree, url = document.tree, document.url
    next_links = find_next_page(find_anchors(tree.css_first(".pager"), url))
    if tree.css_first("footer") is None:
        return Reading(empty_because=_NO_RESULTS)
    if (scope := tree.css_first("#scope")) is None:
        return _read_index(find_anchors(tree.body, url), ".html", next_links)
    shared = _read_html_fields(tree.css_first("#shared"))
    records = [
        shared | record
        for number, row in enumerate(tree.css("#results tbody tr"), 2)
        for record in _read_html_records(row, f"table 1, row {number}")
    ]
    metrics = find_anchors(tree.css_first("nav.metrics"), url)
    reading = _read_board(_read_html_fields(scope), records, metrics, next_links, url)
    reading.title = get_node_text(tree.css_first("h1"))
    if updated := tree.css_first("#updated"):
        reading.updated_at = parse_stated_time(updated.attributes.get("datetime"))
    return reading


def _read_html_records(row: LexborNode, locator: str) -> list[Record]:
    """Each paragraph in the row's `details` is a result, followed by its own fields, if any.

    A row with one result and no fields of its own has that paragraph's text in its last cell.
    """
    heading, score = row.css_first("th"), row.css_first("th + td")
    if heading is None:
        return []
    shown = {
        "method": get_node_text(heading.first_child),
        "value": get_node_text(score).removeprefix("≈"),
        "at": locator,
    }
    records: list[Record] = []
    for node in row.css("details > *") or row.css("td")[-1:]:
        if node.tag in ("p", "td"):
            records.append(shown | {"result_id": get_node_text(node).rpartition(" ")[2]})
        elif node.tag == "dl" and records:
            records[-1].update(_read_html_fields(node))
    # Copies state their own papers. A single result leaves its paper to the row's link.
    for link in row.css("td > a") if len(records) == 1 else ():
        if link.text() in ("paper", "reported in"):
            records[0]["paper_url"] = link.attributes.get("href") or ""
    return records


def _read_html_fields(definitions: LexborNode | None) -> Record:
    fields: Record = {}
    if definitions is None:
        return fields
    for term, description in zip(definitions.css("dt"), definitions.css("dd"), strict=False):
        if column := _COLUMNS.get(get_node_text(term)):
            fields[column] = get_node_text(description)
            if exact := description.css_first("data"):
                fields[column] = exact.attributes.get("value") or ""
            if link := description.css_first("a"):
                fields[_get_url_column(column)] = link.attributes.get("href") or ""
    return fields


def _get_url_column(column: str) -> str:
    return column.removesuffix("_url") + "_url"


def _read_csv_records(document: Document) -> Iterator[Record]:
    for number, row in enumerate(csv.DictReader(io.StringIO(document.text, newline="")), 2):
        cells = {key: _FORMULA_GUARD.sub("", cell) for key, cell in row.items() if key and cell}
        yield cells | {"at": f"row {number}"}


def _read_board(
    scope: Record,
    records: list[Record],
    metrics: list[tuple[str, str]],
    next_links: list[Link],
    url: str,
) -> Reading:
    others = [target for _, target in metrics if not url.startswith(target.rpartition(".")[0])]
    reading = Reading(
        links=[*(Link(target, "metric") for target in others), *next_links] if records else [],
        loaded=len(records),
        total=parse_stated_total(scope.get("loaded", "")),
        empty_because=_NO_RESULTS,
    )
    reading.claims = list(build_claims((scope | record for record in records), reading.skips))
    return reading


def _read_index(links: list[tuple[str, str]], suffix: str, next_links: list[Link]) -> Reading:
    matches = (_FOLLOWED_PAGE.search(url) for _, url in links)
    urls = dict.fromkeys(match.string for match in matches if match and match[1] == suffix)
    return Reading(
        links=[Link(url, "item") for url in urls] + next_links,
        empty_because="It is an index that lists no boards. Add the site's llms.txt.",
    )
