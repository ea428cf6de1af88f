"""A sota2.com board in Markdown: one metric, a table of results, then a section for each."""

import json
import re
from collections import defaultdict, deque

from sota_tracker.records import Claim, Document, Link, Measure, Reading
from sota_tracker.scrapers.format_detection import read_prefix
from sota_tracker.scrapers.sites import sota2
from sota_tracker.scrapers.sites.outline import (
    Section,
    find_next_page,
    find_section,
    parse_outline,
    parse_stated_direction,
    parse_stated_time,
    parse_stated_total,
    strip_markdown,
    unescape_markdown,
)
from sota_tracker.tables.values.dates import parse_date

_SIGNATURE = re.compile(r"\| *Scope *\| *Recorded value *\|")
_FOOTER = re.compile(r"\bPage \d+ of \d+")
_RESULT_ID = re.compile(r"Result ID: ([\w-]+)")


def scrape_sota2_markdown(document: Document) -> Reading | None:
    if not _SIGNATURE.search(read_prefix(document)):
        return None
    sections = parse_outline(document.text)
    head = next((section for section in sections if "Scope" in section.pairs()), sections[0])
    scope = head.pairs()
    if not (metric := sota2.parse_recorded_value(scope.get("Metric"))):
        return None
    dataset = next((value for key, value in scope.items() if key.startswith("Dataset")), None)
    column = sota2.measure(
        metric,
        task=sota2.parse_recorded_value(scope.get("Task")),
        dataset=sota2.parse_recorded_value(dataset) or "",
        unit=sota2.parse_recorded_value(scope.get("Unit")),
        direction=parse_stated_direction(scope.get("Direction", "")),
    )
    reading = Reading(
        title=head.title,
        updated_at=parse_stated_time(head.after("Data updated:")),
        total=parse_stated_total(scope.get("Results loaded", "")),
        links=_find_onward_links(sections, metric, document.url),
    )
    _read_results(sections, column, document.url, reading)
    return reading


def _find_onward_links(sections: list[Section], metric: str, url: str) -> list[Link]:
    metrics = find_section(sections, "Metrics")
    others = [Link(target, "metric") for name, target in metrics.links(url) if name != metric]
    footer = sections[-1].links(url)
    return others + find_next_page(footer)


def _read_results(sections: list[Section], column: Measure, url: str, reading: Reading) -> None:
    # A method may stand on a board several times; its sections come in the order of its rows.
    details: dict[str, deque[Section]] = defaultdict(deque)
    last = sections[-1]
    is_cut_short = last.level == 3 and not any(_FOOTER.search(line) for _, line in last.lines)
    for section in sections[:-1] if is_cut_short and not _read_configuration(last) else sections:
        if section.level == 3:
            details[section.title].append(section)
    (_, header), *rows = find_section(sections, "Recorded results").table() or [(0, [])]
    labels = [strip_markdown(cell) for cell in header[2:]]
    claims: list[Claim] = []
    for line, cells in rows:
        # Counted from the right, so that an unescaped pipe in a name stays in the name.
        value_at = len(cells) - len(labels) - 1
        name = strip_markdown("|".join(cells[:value_at])) if value_at > 0 else ""
        if not name or (is_cut_short and not details[name]):
            reading.skips[sota2.CUT_SHORT] += 1
            continue
        detail = details[name].popleft() if details[name] else Section(3, name)
        fields = dict(zip(labels, map(strip_markdown, cells[value_at + 1 :]), strict=True))
        links = dict(detail.links(url))
        row = sota2.build_entrant(
            name,
            result_id=_read_result_id(detail),
            result_date=parse_date(fields.get("Result date", "").partition("T")[0]),
            paper_url=links.get("Reporting paper"),
            origin_paper_url=links.get("Method origin paper"),
            code_url=links.get("Implementation"),
        )
        value, locator = strip_markdown(cells[value_at]), f"line {line}, column 2"
        if found := sota2.build_claim(column, row, value, _read_configuration(detail), locator):
            claims.append(found)
        else:
            reading.skips["no value recorded"] += 1
    reading.claims, reading.loaded = claims, len(rows) - reading.skips[sota2.CUT_SHORT]
    if not claims:
        reading.empty_because = sota2.EMPTY_BOARD


def _read_result_id(detail: Section) -> str | None:
    found = (_RESULT_ID.search(line) for _, line in detail.lines)
    return next((match[1] for match in found if match), None)


def _read_configuration(detail: Section) -> dict[str, str]:
    printed = (detail.after("Recorded evaluation configuration:") or "").lstrip("`")
    if not printed.startswith(("{", "\\{")):
        return {}
    for spelling in (printed, unescape_markdown(printed)):
        try:
            return sota2.parse_settings(json.JSONDecoder().raw_decode(spelling)[0])
        except ValueError, RecursionError:
            continue
    # Unreadable settings still tell this result apart from those that state none.
    return {"configuration": printed}
