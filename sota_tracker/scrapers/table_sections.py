"""Reads a page whose definition gives each of several tables its own pins."""

from collections.abc import Callable
from copy import copy

from sota_tracker.records import Claim, Document, Reading
from sota_tracker.scrapers.definitions import list_table_definitions


def read_table_sections(document: Document, read: Callable[[Document], Reading]) -> Reading:
    """Call `read` once for each entry of the `tables` pin, and join the readings."""
    if not document.definition.tables:
        return read(document)
    claims: list[Claim] = []
    joined = Reading(claims=claims)
    for definition in list_table_definitions(document.definition):
        section = copy(document)  # shares the parsed tree
        section.definition = definition
        reading = read(section)
        claims += reading.claims
        joined.scraper, joined.title = reading.scraper, reading.title
        joined.empty_because = reading.empty_because
        joined.skips += reading.skips
        joined.tables += [table for table in reading.tables if table.results]
    return joined
