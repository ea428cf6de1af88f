"""The one entry to the scrapers: any document in, its reading out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import partial

from sota_tracker.errors import SotaError, UnreadableError
from sota_tracker.records import Claim, Document, Reading
from sota_tracker.records.crawls import BARREN_FILE
from sota_tracker.records.definition import Definition
from sota_tracker.scrapers.adjustments import adjust_claims
from sota_tracker.scrapers.catalog import recognise
from sota_tracker.scrapers.definitions import (
    build_claim_filter,
    get_file_definition,
    get_size_limit,
    is_included,
    merge_over_entry,
)
from sota_tracker.scrapers.feeds import ARCHIVE_SCRAPERS
from sota_tracker.scrapers.format_detection import (
    DocumentFormat,
    detect_binary_format,
    detect_format,
)
from sota_tracker.scrapers.formats import archives
from sota_tracker.scrapers.formats.archives import DecompressionBudget, Member, PastLimitError
from sota_tracker.scrapers.formats.latex_archives import merge_project_files
from sota_tracker.scrapers.harnesses.inspect_log import extract_log_header
from sota_tracker.scrapers.indexes.releases import scrape_release_index
from sota_tracker.scrapers.licences import join_licences, split_licences
from sota_tracker.scrapers.model_catalogs import read_embedded_models
from sota_tracker.scrapers.pinning import apply_pins
from sota_tracker.scrapers.scraper_registry import (
    FORMAT_SCRAPERS,
    SITE_SCRAPERS,
    STREAMING_SCRAPERS,
    Scraper,
    load_installed_scrapers,
    require_scraper,
)
from sota_tracker.scrapers.table_sections import read_table_sections

_FILTERED_OUT = "left out by the filter"

_UNREADABLE_KINDS: dict[DocumentFormat, str] = {
    "image": "is an image, and tables in images cannot be read. Try the paper's HTML version "
    "(give its arXiv id), or type the table into a CSV file.",
    "binary": "holds NUL bytes, and is in no binary format that can be read. "
    "Save its table as CSV or xlsx.",
}


def scrape(document: Document) -> Reading:
    """Reads a document. Any failure, now or while `claims` streams, is an `UnreadableError`."""
    return _scrape(document, DecompressionBudget(document), depth=0)


def _scrape(document: Document, allowance: DecompressionBudget, depth: int) -> Reading:
    if depth > archives.MAX_DEPTH:
        raise allowance.refusal(f"nests archives past the limit of {archives.MAX_DEPTH} deep")
    with _translate_scraper_errors(document):
        document = extract_log_header(document, allowance) or document
        if document.definition.scraper in ARCHIVE_SCRAPERS:
            reading = _try_scrapers(document, ARCHIVE_SCRAPERS) or Reading()
            reading.claims = _filter_claims(reading.claims, reading, document)
            return reading
        if archives.is_archive(document):
            reading = Reading(scraper="archive")
            reading.claims = _iter_archive_claims(document, reading, allowance, depth)
            return reading
        if detect_binary_format(document.content) == "gzip":
            return _scrape(archives.decompress_gzip(document, allowance), allowance, depth + 1)
        document = _replace_definition(document, get_file_definition(document))
        reading = scrape_release_index(document) or _read(document)
        reading.models = reading.models or read_embedded_models(document)
    reading.claims = _filter_claims(reading.claims, reading, document)
    return reading


def _read(document: Document) -> Reading:
    if not document.content or document.content.isspace():
        return Reading(empty_because="It is empty.")
    if reading := _try_scrapers(document, load_installed_scrapers()):
        return reading
    kind, megabytes = detect_format(document), get_size_limit(document.definition)
    is_large = len(document.content) > megabytes << 20
    entry = None if document.definition.from_catalog else recognise(document, kind)
    if entry:
        document = _replace_definition(
            document, merge_over_entry(entry, document.definition, Definition)
        )
        document = _replace_definition(document, get_file_definition(document))
    reading = _try_scrapers(document, STREAMING_SCRAPERS if is_large else SITE_SCRAPERS)
    if is_large and not reading and kind not in _UNREADABLE_KINDS:
        raise UnreadableError(
            f"{document.url} is past the limit of {megabytes} MiB for a table. "
            "Split it, or raise max_megabytes for this source in sota.toml."
        )
    reading = reading or read_table_sections(document, partial(_read_tables, kind=kind))
    reading.claims = adjust_claims(reading.claims, document.definition)
    if entry:
        reading.title, reading.licence = entry.title, entry.get_file_licence(document)
    return reading


def _try_scrapers(document: Document, scrapers: dict[str, Scraper]) -> Reading | None:
    """Offers the document to scrapers that know one site or feed, or only to the pinned one."""
    for name, scraper in scrapers.items():
        if document.definition.scraper not in (None, name):
            continue
        with _translate_scraper_errors(document, name):
            if reading := scraper(document):
                reading.scraper = reading.scraper or name
                reading.claims = apply_pins(reading.claims, document.definition, reading.skips)
                return reading
    return None


def _read_tables(document: Document, kind: DocumentFormat) -> Reading:
    name = document.definition.scraper or kind
    if name in SITE_SCRAPERS or name in load_installed_scrapers():
        return Reading(empty_because=f'It is not in the format of the "{name}" scraper.')
    if kind in _UNREADABLE_KINDS:
        raise UnreadableError(f"{document.url} {_UNREADABLE_KINDS[kind]}")
    require_scraper(name)
    reading = FORMAT_SCRAPERS[name](document)
    reading.scraper = name
    return reading


def _replace_definition(document: Document, definition: Definition) -> Document:
    redefined = copy(document)  # keeps what has been parsed, as `replace` would not
    redefined.definition = definition
    return redefined


def _filter_claims(
    claims: Iterable[Claim], reading: Reading, document: Document
) -> Iterator[Claim]:
    keep = build_claim_filter(document.definition.filter)
    with _translate_scraper_errors(document, reading.scraper):
        if keep is None:
            yield from claims
            return
        is_any_kept = False
        for claim in claims:
            if keep(claim):
                is_any_kept = True
                yield claim
            else:
                reading.skips[_FILTERED_OUT] += 1
        if _FILTERED_OUT in reading.skips and not is_any_kept:
            reading.empty_because = "The filter left out every result. Loosen it."


def _iter_archive_claims(
    document: Document, whole: Reading, allowance: DecompressionBudget, depth: int
) -> Iterator[Claim]:
    is_empty = True
    licences: set[str] = set()
    with _translate_scraper_errors(document):
        members = archives.iter_members(document, allowance)
        for member in merge_project_files(
            m for m in members if is_included(m.name, document.definition)
        ):
            try:
                for claim in _iter_member_claims(member, whole, licences, allowance, depth):
                    is_empty = False
                    yield claim
            except PastLimitError:
                raise
            except UnreadableError as error:
                whole.skips[f"{BARREN_FILE}: {str(error).replace(document.url + '#', '')}"] += 1
    if is_empty:
        whole.empty_because = "No file in the archive holds results."


def _iter_member_claims(
    member: Member, whole: Reading, licences: set[str], allowance: DecompressionBudget, depth: int
) -> Iterator[Claim]:
    part = _scrape(member.open(), allowance, depth + 1)
    claim = None
    for claim in part.claims:
        claim.locator = f"{member.name}: {claim.locator}"
        yield claim
    if claim is None and _FILTERED_OUT not in part.skips:
        whole.skips[BARREN_FILE] += 1
    whole.facts += part.facts
    whole.models += part.models
    whole.skips += part.skips
    whole.tables += [replace(t, locator=f"{member.name}: {t.locator}") for t in part.tables]
    if claim is not None:
        licences.update(split_licences(part.licence))
        whole.licence = join_licences(licences)


@contextmanager
def _translate_scraper_errors(document: Document, scraper: str = "") -> Iterator[None]:
    """Makes a scraper's own bug the failure of one document, and not of the whole run."""
    try:
        yield
    except SotaError:
        raise
    except Exception as error:
        reader = f'the "{scraper}" scraper' if scraper else "the scraper"
        raise UnreadableError(
            f"{document.url}: {reader} failed with {type(error).__name__}: {error}. "
            "If the file is sound, report this to the scraper's maintainers."
        ) from error
