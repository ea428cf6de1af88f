"""Turns a parsed PDF or LaTeX paper into a reading."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace

from sota_tracker.records import Claim, Document, Reading
from sota_tracker.scrapers.formats.citations import attach_cited_papers
from sota_tracker.scrapers.formats.page_facts import describe_paper
from sota_tracker.tables.interpret import read_grids
from sota_tracker.tables.parse.citations.bibliography import Bibliography
from sota_tracker.tables.parse.paper import PaperTable, ParsedPaper

DOUBTFUL_CELL = "low confidence: its row or column in the PDF table is uncertain"
_CELL_LOCATOR = re.compile(r"(.*), row (-?\d+), column (\d+)")


def read_paper(paper: ParsedPaper, document: Document, no_table_reason: str) -> Reading:
    page = describe_paper(paper, document)
    reading = read_grids([table.grid for table in paper.tables], document, page)
    tables = {table.grid.locator: table for table in paper.tables}
    reading.claims = list(reading.claims)
    attach_cited_papers(reading.claims, Bibliography(paper.references))
    for claim in reading.claims:
        _locate_claim(claim, tables)
    for report in reading.tables:
        report.locator = f"{tables[report.locator].origin}, {report.locator}"
    reading.title = page.title or None
    reading.skips.update(paper.warnings)
    if not paper.tables:
        reading.empty_because = no_table_reason
    return reading


def _locate_claim(claim: Claim, tables: Mapping[str, PaperTable]) -> None:
    """Adds what the source says of the claim's cell: its page or line, block and reliability."""
    match = _CELL_LOCATOR.match(claim.locator)
    if not match or not (table := tables.get(match[1])):
        return
    row, column = int(match[2]) - table.grid.first_row, int(match[3]) - 1
    claim.locator = f"{table.cell_origins.get((row, column), table.origin)}, {claim.locator}"
    claim.block = bisect_right(table.ruled_rows, row)
    if row in table.doubtful_rows or column in table.doubtful_columns:
        claim.entrant = replace(claim.entrant, method_guessed=True, unranked_reason=DOUBTFUL_CELL)
