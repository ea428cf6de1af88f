import json
from datetime import date, datetime

import pytest

from sota_tracker import Tracker
from sota_tracker.records import Document, Link
from sota_tracker.scrapers.sites import scrape_sota2

SITE = "https://www.sota2.com/research"
URL = f"{SITE}/sota/parsing-on-trees-test"

MARKDOWN = f"""# Parsing on Trees (test)

Data updated: 2026-01-02T03:04:05.000+01:00

| Scope | Recorded value |
| --- | --- |
| Task | Parsing |
| Dataset (including any stated split) | Trees (test) |
| Metric | Error |
| Unit | Not recorded |
| Direction | Lower is better |
| Results loaded | 4 of 1,204 |

## Metrics

- [Error](<{URL}.md?metric=Error>): Lower is better.

- [F1 \\[macro\\]](<{URL}.md?metric=F1%20(macro)>): Higher is better.

## Recorded results

| Method | Error | Result date | Report paper |
| --- | --- | --- | --- |
| A\\|B_c (ours) | 1.50 | 2024-05-06T00:00:00.000Z | p1 |
| Twin | 2 | Not recorded | p1 |
| Twin | 3 | Not recorded | p1 |
| Blank | Not recorded | Not recorded | p1 |

### A\\|B_c (ours)

Error: 1.50. Result ID: r1.

[Reporting paper](<{SITE}/paper/p1.md>)

[Method origin paper](<{SITE}/paper/p1.md>)

[Implementation](<https://www.sota2.com/gitlab.example.org/a/b>)

Recorded evaluation configuration: {{"shots":5,"prompt":"a \\"*b*\\"","x":null}}. More words.

### Twin

Error: 2. Result ID: r2.

Recorded evaluation configuration: {{"size":"small"}}.

### Twin

Error: 3. Result ID: r3.

Recorded evaluation configuration: Not recorded.

Page 1 of 13. [Next page](<?cursor=abc>)
"""

TABLE = """<h1>Reasoning on Graphs on Trees</h1><a href="/research/task/r">Reasoning on Graphs</a>
<table><tr><th>Method<th>Links</th><th>Acc<th>F1
<tr><td><a href="/x">Net†</a><span role="tooltip">Data=A, B, Size (a, b)=7</span>
<small>2023.04</small>
<td><a href="/research/paper/p1">Paper</a><a href="https://github.com/a/b">Code</a><td>91.20<td>—
</table><a href="?after=1">Next →</a>"""


def read(text):
    return scrape_sota2(Document(URL, text.encode()))


def payload(rows):
    board = {
        "benchmarkId": "b",
        "primaryMetricKey": "Acc",
        "total": 250,
        "metrics": [{"name": "Acc", "unit": "PERCENT"}],
        "rows": rows,
    }
    stream = "5:" + json.dumps({"results": board}, separators=(",", ":"))
    halves = (json.dumps(half) for half in (stream[:70], stream[70:]))
    return "".join(f"<script>self.__next_f.push([1,{half}])</script>" for half in halves)


def test_real_board_gives_every_recorded_field(corpus):
    reading = read(next((corpus / "sota2").glob("*.md")).read_text())
    claims = {claim.entrant.method: claim for claim in reading.claims}
    best = claims["RobustSeg"]
    assert (len(claims), reading.loaded, reading.total) == (9, 9, 9)
    assert (best.value, best.config) == (10.62, {"Hallucination Mitigation": "true"})
    assert (best.measure.unit, best.measure.direction) == ("percent", "higher")
    assert best.measure.direction_stated_by == "aggregator"
    assert best.entrant.external_id == "69eb1f2847f34ce924d30d1f"
    assert best.entrant.result_date is None
    assert [name for name, claim in claims.items() if claim.entrant.is_own] == ["RobustSeg"]
    assert claims["LISA-7B"].entrant.code_url == "https://github.com/dvlab-research/LISA"
    assert [link.kind for link in reading.links] == ["metric"] * 3


@pytest.mark.parametrize("saved", [("\n", "utf-8"), ("\r", "utf-8-sig"), ("\r\n", "utf-16")])
def test_markdown_board_keeps_names_settings_and_scope(saved):
    line_end, encoding = saved
    reading = scrape_sota2(Document(URL, MARKDOWN.replace("\n", line_end).encode(encoding)))
    first = reading.claims[0]
    assert (first.entrant.method, first.value_text, first.decimals) == ("A|B_c", "1.50", 2)
    assert first.config == {"shots": "5", "prompt": 'a "*b*"'}
    assert first.entrant.result_date == date(2024, 5, 6)
    assert first.entrant.code_url == "https://gitlab.example.org/a/b"
    assert (first.measure.dataset, first.measure.unit) == ("Trees (test)", None)
    assert reading.updated_at == datetime(2026, 1, 2, 2, 4, 5)
    assert (reading.loaded, reading.total, reading.skips.total()) == (4, 1204, 1)


def test_method_listed_twice_keeps_each_rows_own_details():
    twins = [(c.value, c.entrant.external_id, c.config) for c in read(MARKDOWN).claims[1:]]
    assert twins == [(2, "r2", {"size": "small"}), (3, "r3", {})]


def test_saved_files_that_share_result_ids_lose_no_number_and_repeat_none(tmp_path):
    saved = tmp_path / "saved"
    saved.mkdir()
    (saved / "first.md").write_text(MARKDOWN)
    (saved / "other.md").write_text(MARKDOWN.replace("1.50", "1.25"))
    tracker = Tracker(tmp_path / "workspace")
    tracker.init(empty=True)
    tracker.add(str(saved))
    assert tracker.refresh().ok
    rows = tracker.query("SELECT value, result_id FROM results ORDER BY value")
    assert [row["value"] for row in rows] == [1.25, 1.5, 2, 3]
    assert len({row["result_id"] for row in rows}) == 4


def test_only_other_metrics_and_the_next_page_are_followed():
    assert read(MARKDOWN).links == [
        Link(f"{URL}.md?metric=F1%20(macro)", "metric"),
        Link(f"{URL}?cursor=abc", "page"),
    ]


def test_page_cut_short_never_gives_part_of_a_number():
    cut = MARKDOWN[: MARKDOWN.index("| Twin | 2") + len("| Twin | 2")]
    assert [claim.value for claim in read(cut).claims] == [1.5]


def test_page_cut_short_never_gives_a_result_without_its_settings():
    reading = read(MARKDOWN[: MARKDOWN.index("Error: 2.")])
    assert ([claim.value for claim in reading.claims], reading.loaded) == ([1.5], 1)


def test_html_table_separates_name_settings_and_date():
    reading = read(TABLE)
    (claim,) = reading.claims
    assert (claim.measure.task, claim.measure.dataset) == ("Reasoning on Graphs", "Trees")
    assert (claim.entrant.method, claim.value_text) == ("Net", "91.20")
    assert claim.config == {"Data": "A, B", "Size (a, b)": "7"}
    assert claim.entrant.result_date == date(2023, 4, 1)
    assert claim.entrant.paper_url == f"{SITE}/paper/p1"
    assert reading.links == [Link(f"{URL}?after=1", "page")]


def test_embedded_rows_are_read_once_and_completed_from_the_table():
    row = {
        "methodName": "Net†",
        "primaryMetricValue": 91.2,
        "metricValues": {"Acc": 91.2, "F1": None},
        "reportPaperId": "p1",
        "methodOriginPaperId": "p1",
        "inferenceConfig": {"pretrained": True},
    }
    reading = read(TABLE + payload([row, None, {"methodName": "B", "primaryMetricValue": 0}]))
    net, other = reading.claims
    assert (net.value, net.measure.unit, net.config) == (91.2, "percent", {"pretrained": "true"})
    assert (net.entrant.is_own, net.entrant.code_url) == (True, "https://github.com/a/b")
    assert (other.value, reading.total, reading.skips.total()) == (0, 250, 1)


def test_other_sites_tables_are_left_to_the_table_interpreter():
    assert read("<table><tr><th>Method<th>Links</th><th>Acc<tr><td>A<td><td>1</table>") is None


def html_row(method, value, links=""):
    return f"<tr><td>{method}<td>{links}<td>{value}"


def html_table(*rows):
    return f"<h1>A on B</h1><table><tr><th>Method<th>Links<th>Acc{''.join(rows)}</table>"


@pytest.mark.parametrize(
    "method",
    [
        '<a href="/x">Net<span role="tooltip">k=5; data=A</span> <small>2023.04</small></a>',
        '<small>2023.04</small><a>Net</a><i role="tooltip"><b>k<!-- -->=5</b><b>data=A</b></i>',
        '<b>Net</b><span role="tooltip"><b>k</b>=<b>5</b> · data=A</span><small>2023.04</small>',
    ],
)
def test_method_cell_is_read_however_its_parts_are_nested(method):
    (claim,) = read(html_table(html_row(method, 1))).claims
    assert (claim.entrant.method, claim.config) == ("Net", {"k": "5", "data": "A"})
    assert (claim.entrant.result_date, claim.entrant.code_url) == (date(2023, 4, 1), None)


def test_saved_html_board_links_to_the_site_and_not_to_the_disk():
    links = '<a href="/research/paper/p1">p</a><a href="/github.com/a/research/b">c</a>'
    page = html_table(html_row("<a>Net</a>", 1, links))
    (claim,) = scrape_sota2(Document("file:///saved.html", page.encode())).claims
    assert claim.entrant.paper_url == f"{SITE}/paper/p1"
    assert claim.entrant.code_url == "https://github.com/a/research/b"


def test_table_and_payload_are_joined_by_value_and_neither_loses_a_row():
    table = html_table(
        html_row("<a>Net*</a><small>2021.01</small>", "1.00"),
        html_row("<a>Net*</a><small>2022.01</small>", "2.00"),
        html_row("<a>Printed</a>", "3.00"),
    )
    rows = [{"methodName": "Net", "primaryMetricValue": value} for value in (2.001, 1.001)]
    rows.append({"methodName": "Sent", "primaryMetricValue": 4, "reportPaperId": "$undefined"})
    found = [
        (c.value, c.entrant.result_date, c.entrant.paper_url)
        for c in read(table + payload(rows)).claims
    ]
    assert found == [
        (2.001, date(2022, 1, 1), None),
        (1.001, date(2021, 1, 1), None),
        (4, None, None),
        (3, None, None),
    ]
    assert [claim.value for claim in read(payload(rows)).claims] == [2.001, 1.001, 4]
