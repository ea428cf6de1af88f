"""Scrapes one snapshot and stages its claims: the unit of work that a worker process takes."""

from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from sota_tracker.crawl import pagination
from sota_tracker.crawl.retrieve import build_document
from sota_tracker.errors import SotaError, UnreadableError
from sota_tracker.fetch.snapshots import Snapshots
from sota_tracker.records import Document, Reading
from sota_tracker.records.crawls import OWN_EXPORT, Capture, ReachedBy, StagedReading
from sota_tracker.records.definition import Definition
from sota_tracker.redaction.urls import Replacements, apply_replacements
from sota_tracker.registry.files import RegistryOverlay
from sota_tracker.scrapers.integrity import is_own_export, is_truncated
lazy from sota_tracker.registry.registry import build_registry
lazy from sota_tracker.scrapers.dispatch import scrape
lazy from sota_tracker.store.staging import stage


@dataclass(slots=True, kw_only=True)
class ReadJob:
    source: str
    document: str
    reached_by: ReachedBy
    capture: Capture
    definition: Definition
    registry_overlay: RegistryOverlay
    snapshots: Path
    staging: Path
    identity: str = ""  # what result ids hash in place of `document`
    replacements: Replacements = field(default_factory=list)
    is_private: bool = False


def run(job: ReadJob) -> StagedReading | SotaError:
    """Errors are returned, since they may have to cross from a worker."""
    try:
        content = Snapshots(job.snapshots).load(job.capture.snapshot)
        content = apply_replacements(content, job.replacements)  # it may predate a masking rule
        if job.reached_by == "item" and job.capture.url[:5] == "file:" and is_own_export(content):
            return _stage_reading(job, Reading(empty_because=OWN_EXPORT))
        context = pagination.strip_paging_state(job.capture.context)
        registry = build_registry(job.registry_overlay)
        document = build_document(job.capture, content, job.definition, context, registry)
        try:
            return _parse(job, document)
        except UnreadableError as error:
            # As an empty reading it meets the guard, which knows whether results are at stake.
            return _stage_reading(job, Reading(empty_because=str(error)))
    except SotaError as error:
        return error
    except MemoryError:
        return UnreadableError(f"{job.capture.url} does not fit in memory. Split it or filter it.")
    except Exception as error:  # such as a third-party scraper's value of the wrong type
        return UnreadableError(
            f"{job.capture.url}: its scraper returned something that cannot be stored "
            f"({type(error).__name__}: {error}). Report this to the scraper's maintainers."
        )


def _parse(job: ReadJob, document: Document) -> StagedReading:
    reading = scrape(document)
    claims = iter(reading.claims)
    first = list(islice(claims, pagination.SAMPLED_CLAIMS))
    sample, paging_state = pagination.hash_page_start(first, reading), job.capture.context
    if pagination.repeats_previous(sample, paging_state):
        return _stage_reading(job, Reading(empty_because="It repeats the page before it."))
    reading.claims = chain(first, claims)
    staged = _stage_reading(job, reading)
    staged.is_truncated = is_truncated(document.content)
    staged.reading.links = pagination.select_links(
        reading, document, job.reached_by, sample, paging_state
    )
    return staged


def _stage_reading(job: ReadJob, reading: Reading) -> StagedReading:
    return stage(
        job.source,
        job.document,
        job.capture,
        reading,
        job.staging,
        identity=job.identity,
        is_private=job.is_private,
    )
