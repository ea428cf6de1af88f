"""The typed records that pass between steps. Scraper authors import them from here."""

from sota_tracker.records.claims import Claim, Direction, Entrant, Measure, Provenance
from sota_tracker.records.document import Document
from sota_tracker.records.models import CatalogModel
from sota_tracker.records.reading import Fact, Link, Reading, TableReport

__all__ = [
    "CatalogModel",
    "Claim",
    "Direction",
    "Document",
    "Entrant",
    "Fact",
    "Link",
    "Measure",
    "Provenance",
    "Reading",
    "TableReport",
]
