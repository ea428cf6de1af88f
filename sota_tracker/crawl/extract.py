"""Reads one document into plain records, with no workspace and no database."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sota_tracker.crawl.retrieve import locate, retrieve
from sota_tracker.errors import SotaError, UnreadableError
from sota_tracker.fetch.credentials import Credentials, masked
from sota_tracker.records import Claim, Document, Entrant, Measure, Reading
from sota_tracker.records.sources import CrawlSettings, Source
from sota_tracker.records.validation import validate_model
from sota_tracker.registry.registry import Registry, get_builtin_registry
from sota_tracker.scrapers.catalog import load_catalog, resolve_source
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.scrapers.indexes.releases import RELEASE_INDEX
lazy from sota_tracker.crawl.document_reader import RemoteReader
lazy from sota_tracker.crawl.frontier import Target
lazy from sota_tracker.fetch.client import HttpClient

type Record = dict[str, Any]

_ENTRANT_FIELDS = (
    "method", "method_text", "submitter", "provenance", "paper_url", "paper_title",
    "origin_paper_url", "code_url", "external_id", "is_own", "unranked_reason", "organisation",
    "parameters", "open_weights", "cost",
)  # fmt: skip


@dataclass
class Extraction:
    """The records of a source. `readings` fills as they are read, for `--explain`."""

    location: str
    pins: dict[str, Any]
    registry: Registry = field(default_factory=get_builtin_registry)
    readings: list[tuple[str, Reading]] = field(default_factory=list)  # with the document's URL

    def __iter__(self) -> Iterator[Record]:
        found, failures = False, []
        for read in self._list_readers():
            try:
                document, reading = read()
                self.readings.append((document.url, reading))
                for record in _build_records(document, reading):
                    found = True
                    yield record
            except UnreadableError as error:
                failures.append(str(error))  # the other files of a directory are still read
        if failures:
            raise UnreadableError("\n".join(failures))
        if not found:
            raise self._build_empty_error()

    def _list_readers(self) -> Iterator[Callable[[], tuple[Document, Reading]]]:
        """Yield a function for each document, which scrapes it."""
        in_catalog = self.location in load_catalog() and not Path(self.location).is_file()
        origin = {"catalog" if in_catalog else "location": self.location}
        source = resolve_source(validate_model(Source, self.pins | origin, "The pins"))
        for text in (source.location or self.location, *source.more_locations):
            if isinstance(location := locate(text, Path.cwd()), str):
                yield partial(self._read_url, location, source)
            else:
                yield from (partial(_read_file, d) for d in retrieve(text, source, self.registry))

    @cached_property
    def _client(self) -> HttpClient:
        return HttpClient(CrawlSettings())

    def _read_url(self, location: str, source: Source) -> tuple[Document, Reading]:
        """Read the document at `location`, or the newest release if that is an index of them."""
        credentials = Credentials([location])
        reader = RemoteReader(self._client, source, self.registry, credentials)
        document, reading = reader.read(Target("", credentials.mask_location(location)))
        if reading.scraper != RELEASE_INDEX:
            return document, reading
        [link] = reading.links
        return reader.read(Target("", link.url, link.kind, link.context, document.url))

    def _build_empty_error(self) -> SotaError:
        readings = [reading for _, reading in self.readings]
        if len(readings) != 1:
            cause = "None of its files holds a results table."
        elif readings[0].models:
            cause = "It is a catalog of models: `sota add` and `sota refresh` store its facts."
        elif readings[0].links:
            cause = "It is an index of other pages: follow it with `sota add` and `sota refresh`."
        else:
            cause = readings[0].empty_because or "It holds no results table."
        return UnreadableError(
            f"No results in {masked(self.location)}. {cause[0].upper()}{cause[1:]}"
        )


def extract(location: str | Path, **pins: Any) -> Iterator[Record]:
    """The results in a URL, file, folder or catalog source. `pins` are keys of a definition."""
    return iter(Extraction(str(location), pins))


def _read_file(document: Document) -> tuple[Document, Reading]:
    return document, scrape(document)


def _build_records(document: Document, reading: Reading) -> Iterator[Record]:
    origin = {"source_url": document.url, "snapshot": hashlib.sha256(document.content).hexdigest()}
    columns: dict[int, tuple[Measure, Record]] = {}  # by address, which is quicker than by value
    entrant, row = None, {}
    for claim in reading.claims:
        if claim.entrant is not entrant:
            entrant, row = claim.entrant, _get_row_fields(claim.entrant, document.registry)
        if (address := id(claim.measure)) not in columns:
            columns[address] = claim.measure, _get_column_fields(claim.measure, document.registry)
        record = _build_record(claim, columns[address][1], row)
        record |= origin
        yield record


def _build_record(claim: Claim, column: Record, row: Record) -> Record:
    record = column | row
    record["value"], record["value_text"] = claim.value, claim.value_text
    record["stderr"], record["stddev"] = claim.stderr, claim.stddev
    record["ci_low"], record["ci_high"], record["n"] = claim.ci_low, claim.ci_high, claim.n
    record["approximate"], record["sentence"] = claim.approximate, claim.sentence
    record["locator"] = claim.locator
    record["config"] = {**column["config"], **claim.config}
    if claim.sentence or claim.entrant.method_guessed:
        record["confidence"] = "low"
    return record


def _get_column_fields(measure: Measure, registry: Registry) -> Record:
    meaning = registry.interpret(measure)
    return {
        "task": measure.task or meaning.task,
        "dataset": measure.dataset or meaning.dataset,
        "split": measure.split or meaning.split,
        "metric": measure.metric or meaning.metric,
        "metric_text": measure.metric_text,
        "unit": meaning.unit or measure.unit,
        "direction": meaning.direction,
        "direction_basis": meaning.evidence[0].basis if meaning.evidence else None,
        "source_direction": measure.direction,
        "confidence": "low" if meaning.metric_guessed else "high",
        "config": meaning.config,
    }


def _get_row_fields(entrant: Entrant, registry: Registry) -> Record:
    return {name: getattr(entrant, name) for name in _ENTRANT_FIELDS} | {
        "method_id": registry.method(entrant.method).key,
        "result_date": entrant.result_date and entrant.result_date.isoformat(),
        "paper_authors": list(entrant.paper_authors),
        "details": dict(entrant.details),
    }
