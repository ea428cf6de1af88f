"""A sota2.com board in HTML: a table with a column for each metric, and the same rows as JSON.

The JSON has whole settings, units, both papers and the board's size; the table alone has dates and
code links. Either may be missing.
"""

import json
import re
from collections import defaultdict
from functools import partial
from math import inf
from typing import Any

from sota_tracker.records import Claim, Document, Link, Measure, Reading
from sota_tracker.scrapers.formats.embedded import read_next_payload
from sota_tracker.scrapers.sites import sota2
from sota_tracker.scrapers.sites.outline import (
    find_anchors,
    find_next_page,
    get_node_text,
    resolve_url,
)
from sota_tracker.scrapers.sites.sota2_table import SITE, Row, read_table_rows
from sota_tracker.tables.claims.methods import clean_method
from sota_tracker.tables.values.cells import parse_score

_PAPERS = f"{SITE}research/paper/"
_LINKS_HEADER = re.compile(rb"Links\s*<")
_NAMESAKES_COMPARED = 200
_RESULTS = re.compile(r'"results":\s*(?=\{\s*"benchmarkId")')


def scrape_sota2_html(document: Document) -> Reading | None:
    if b"primaryMetricKey" not in document.content and not _LINKS_HEADER.search(document.content):
        return None
    board, rows = _read_embedded_board(document), read_table_rows(document)
    if not board and not any(row.config or row.result_date or row.paper_url for row in rows):
        return None
    rows = _join_rows(_read_embedded_rows(board), rows)
    title, task, dataset = _read_scope(document)
    units = {
        m.get("name"): m.get("unit") for m in board.get("metrics") or [] if isinstance(m, dict)
    }
    columns = {
        metric: sota2.measure(
            metric,
            task=task,
            dataset=dataset,
            unit=sota2.parse_recorded_value(units.get(metric)),
            direction="unknown",
        )
        for metric in {metric for row in rows for metric in row.cells}
    }
    total = board.get("total")
    reading = Reading(title=title, loaded=len(rows), links=_find_next_page(document))
    reading.total = total if isinstance(total, int) else None
    reading.claims = [claim for row in rows for claim in _iter_claims(row, columns, reading)]
    if not reading.claims:
        reading.empty_because = sota2.EMPTY_BOARD
    return reading


def _iter_claims(row: Row, columns: dict[str, Measure], reading: Reading) -> list[Claim]:
    if not row.name:
        reading.skips[sota2.CUT_SHORT] += 1
        return []
    entrant = sota2.build_entrant(
        row.name,
        result_id=row.result_id,
        result_date=row.result_date,
        paper_url=row.paper_url,
        origin_paper_url=row.origin_paper_url,
        code_url=row.code_url,
    )
    claims = [
        sota2.build_claim(columns[metric], entrant, text, row.config, locator)
        for metric, (text, locator) in row.cells.items()
    ]
    if not any(claims):
        reading.skips["no value recorded"] += 1
    return [claim for claim in claims if claim]


def _read_embedded_board(document: Document) -> dict[str, Any]:
    if b"primaryMetricKey" not in document.content:
        return {}
    payload = read_next_payload(document) or document.text
    if start := _RESULTS.search(payload):
        try:
            return dict(json.JSONDecoder().raw_decode(payload, start.end())[0])
        except ValueError, RecursionError:
            pass  # cut short; the table may still be whole
    return {}


def _read_embedded_rows(board: dict[str, Any]) -> list[Row]:
    rows = []
    for index, record in enumerate(board.get("rows") or []):
        record = record if isinstance(record, dict) else {}
        at, values = f"/results/rows/{index}", record.get("metricValues")
        cells = {
            metric: (str(value), f"{at}/metricValues/{metric}")
            for metric, value in (values.items() if isinstance(values, dict) else ())
            if value is not None
        }
        if (metric := board.get("primaryMetricKey")) and "primaryMetricValue" in record:
            cells.setdefault(
                metric, (str(record["primaryMetricValue"]), f"{at}/primaryMetricValue")
            )
        paper, origin = (
            sota2.parse_recorded_value(record.get(key))
            for key in ("reportPaperId", "methodOriginPaperId")
        )
        rows.append(
            Row(
                name=sota2.parse_recorded_value(record.get("methodName")) or "",
                cells=cells,
                config=sota2.parse_settings(record.get("inferenceConfig")),
                result_id=sota2.parse_recorded_value(record.get("id")),
                paper_url=paper and _PAPERS + paper,
                origin_paper_url=origin and _PAPERS + origin,
            )
        )
    return rows


def _join_rows(embedded: list[Row], printed: list[Row]) -> list[Row]:
    """Each result once. A method may stand several times, and the two need not share an order."""
    if not embedded:
        return printed
    namesakes: defaultdict[str, list[Row]] = defaultdict(list)
    for row in printed:
        namesakes[clean_method(row.name)].append(row)
    for row in embedded:
        candidates = namesakes[clean_method(row.name)]
        if candidates:
            twin = min(candidates[:_NAMESAKES_COMPARED], key=partial(_compute_distance, row))
            candidates.remove(twin)
            row.result_date, row.code_url = twin.result_date, twin.code_url
            row.cells = twin.cells | row.cells
            row.config, row.paper_url = row.config or twin.config, row.paper_url or twin.paper_url
    return embedded + [row for rows in namesakes.values() for row in rows]


def _compute_distance(row: Row, other: Row) -> tuple[float, bool]:
    """The table may round what the JSON holds."""
    shared = row.cells.keys() & other.cells.keys()
    pairs = [(parse_score(row.cells[key][0]), parse_score(other.cells[key][0])) for key in shared]
    gaps = [abs(one.value - two.value) for one, two in pairs if one and two]
    return max(gaps, default=inf), row.config != other.config


def _read_scope(document: Document) -> tuple[str, str | None, str]:
    """The title, "<task> on <dataset>", and its two halves."""
    heading = get_node_text(document.tree.css_first("h1")) or get_node_text(
        document.tree.css_first("title")
    )
    title = heading.partition(" | ")[0]
    # Either half may itself contain " on ", so prefer the task that the page links to.
    tasks = (get_node_text(link) for link in document.tree.css('a[href*="/research/task/"]'))
    linked = [task for task in tasks if title.startswith(f"{task} on ")]
    task = max(linked, key=len, default=title.partition(" on ")[0])
    if task == title:
        return title, None, title
    return title, task, title.removeprefix(f"{task} on ")


def _find_next_page(document: Document) -> list[Link]:
    marked = document.tree.css_first('[rel~="next"][href]')
    if target := resolve_url(marked.attributes["href"] if marked else None, document.url):
        return [Link(target, "page")]
    return find_next_page(find_anchors(document.tree.body, document.url))
