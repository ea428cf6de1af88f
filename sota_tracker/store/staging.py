"""Gives each claim its id and writes it as a line of JSON, for the store to load in bulk.

This runs in the workers, once per cell, so each measure and entrant is encoded only once.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from datetime import datetime
from functools import lru_cache, partial
from hashlib import blake2b
from math import isfinite
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import orjson

from sota_tracker.errors import StoreError, UnreadableError
from sota_tracker.records.claims import Claim, Entrant, Measure
from sota_tracker.records.crawls import Capture, StagedReading
from sota_tracker.records.reading import Reading
from sota_tracker.redaction.fields import REDACTED_FIELDS, FieldRedactor
from sota_tracker.store.encoding import encode, encode_canonical

MAX_LINE_BYTES = 16 << 20  # what DuckDB's JSON reader takes
_CACHED_RECORDS = 50_000
_LINE_START = b'{"result_id":"'
_ID = slice(len(_LINE_START), len(_LINE_START) + 16)
_FRACTION = re.compile(r"\d*[.,]?(?<=\.)(\d+)(?:[eE]([-+]?\d{1,3}))?|\d[\d,]*(?![\d,]*\.\d)")
_NUMBER_FORMAT = re.compile(r"\.0+(?!\d)|(?<=\.\d)(\d*?)0+(?!\d)|[%,\s]")
_ENTRANT_FIELDS = [
    field.name for field in fields(Entrant) if field.name not in ("method_text", "details")
]
_entrant_values = attrgetter(*_ENTRANT_FIELDS)
_EXTRAS = ("stderr", "stddev", "ci_low", "ci_high", "n", "sentence", "items")
_extra_values = attrgetter(*_EXTRAS)
_NO_EXTRAS = (None,) * len(_EXTRAS)
# What tells apart rows of the same name, most lasting first.
_DISTINCTIONS = (
    "config",
    "metric_text",
    "paper_url",
    "origin_paper_url",
    "organisation",
    "parameters",
    "result_date",
    "method_text",
    "details",
)


class _Column(NamedTuple):
    column_id: str
    in_document: bytes  # the start of an identity
    on_site: bytes  # the same, for a row that has an id of its own


class _Row(NamedTuple):
    identity: bytes
    external: bool
    digest: int
    json: bytes  # the end of a line


def stage(
    source: str,
    document: str,
    capture: Capture,
    reading: Reading,
    directory: Path,
    *,
    identity: str = "",
    is_private: bool = False,
) -> StagedReading:
    """Consume `reading.claims` into a file in `directory`.

    Ids hash `identity`, by default `document`, and the text as it was before redaction.
    """
    file = directory / f"{_hash_identity(encode([source, document]))}.ndjson"
    redactor = FieldRedactor(is_local=capture.url.startswith("file:"), is_private=is_private)
    encoder = _Encoder(source, identity or document, capture.url, redactor)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as stream:
            stream.writelines(encoder.lines(reading))
        if encoder.repeated:
            encoder.results -= _disambiguate_ids(file, encoder.repeated, encoder.measures)
    except OSError as error:
        raise StoreError(
            f"Could not write {file}: {error.strerror}. The stored results are as they were. "
            "Check free space and permissions."
        ) from None
    emptied = replace(
        reading, claims=(), tables=[], title=reading.title and redactor.redact_text(reading.title)
    )
    return StagedReading(
        reading=emptied, file=file, results=encoder.results, measures=encoder.measures
    )


class _Encoder:
    def __init__(self, source: str, document: str, url: str, redactor: FieldRedactor) -> None:
        self._redactor = redactor
        self._document_key = (source, document)
        self._url = url
        host = urlsplit(url).netloc.lower().rpartition("@")[2].removeprefix("www.")
        # A file could be from any site and any day, so the ids in it hold for it alone.
        self._site = (host,) if host else self._document_key
        self.measures: dict[str, str] = {}
        self.repeated: set[bytes] = set()
        self.results = 0

    def lines(self, reading: Reading) -> Iterator[bytes]:
        column_of, row_of = (
            _memoize_by_identity(self._encode_column),
            _memoize_by_identity(partial(_encode_row, self._redactor)),
        )
        redact_config = lru_cache(_CACHED_RECORDS)(partial(self._redactor.redact_field, "config"))
        seen: set[str] = set()
        for claim in reading.claims:
            if not isfinite(claim.value):
                reading.skips["not a finite number"] += 1
                continue
            cell = _encode_cell(claim, column_of(claim.measure), row := row_of(claim.entrant))
            if cell["result_id"] in seen:
                self.repeated.add(cell["result_id"].encode())
            seen.add(cell["result_id"])
            if claim.config:
                cell["config"] = redact_config(cell["config"])
            if claim.sentence:
                cell["sentence"] = self._redactor.redact_text(claim.sentence)
            line = encode(cell)[:-1] + row.json
            if len(line) > MAX_LINE_BYTES:
                raise UnreadableError(
                    f"{self._url}: the result at {claim.locator} takes over "
                    f"{MAX_LINE_BYTES >> 20} MiB. Check that this is a table of results."
                )
            self.results += 1
            yield line

    def _encode_column(self, measure: Measure) -> _Column:
        described = encode(measure)
        column_id = _hash_identity(encode(self._document_key) + described)
        self.measures[column_id] = self._redactor.redact_field("measure", described.decode()) or ""
        labels = (measure.task, measure.dataset, measure.split, measure.metric)
        return _Column(column_id, encode(self._document_key + labels), encode(self._site + labels))


def _memoize_by_identity[Record, Encoded](
    build: Callable[[Record], Encoded],
) -> Callable[[Record], Encoded]:
    """Memoises by object identity. Holding the record keeps its `id` from being used again."""
    cache: dict[int, tuple[Record, Encoded]] = {}

    def cached(record: Record) -> Encoded:
        entry = cache.get(id(record))
        if entry is None:
            if len(cache) >= _CACHED_RECORDS:
                cache.clear()
            entry = cache[id(record)] = (record, build(record))
        return entry[1]

    return cached


def _encode_row(redactor: FieldRedactor, entrant: Entrant) -> _Row:
    row = {
        name: value
        for name, value in zip(_ENTRANT_FIELDS, _entrant_values(entrant), strict=True)
        if value or (value is not None and name in ("method", "parameters", "open_weights", "cost"))
    }
    if isinstance(entrant.result_date, datetime):
        row["result_date"] = entrant.result_date.date()
    digest = crc32(encode(row))
    if entrant.details:
        row["details"] = encode_canonical(entrant.details)
        digest = crc32(_NUMBER_FORMAT.sub(r"\1", row["details"]).encode(), digest)
    row["method_text"] = entrant.method_text
    identity = encode(entrant.external_id or (entrant.method, entrant.submitter))
    encoded = encode(row)
    if b"/" in encoded or b"\\\\" in encoded:
        for name in row.keys() & REDACTED_FIELDS:
            row[name] = redactor.redact_field(name, row[name])
        encoded = encode(row)
    return _Row(identity, bool(entrant.external_id), digest, b"," + encoded[1:] + b"\n")


def _encode_cell(claim: Claim, column: _Column, row: _Row) -> dict[str, Any]:
    config = encode_canonical(claim.config) if claim.config else "{}"
    settings = config.encode()
    identity = (
        column.on_site + row.identity
        if row.external
        else column.in_document + row.identity + settings
    )
    decimals = _count_decimals(claim.value_text) if claim.decimals is None else claim.decimals
    cell = {
        "result_id": _hash_identity(identity),
        "column_id": column.column_id,
        "locator": claim.locator,
        "value": claim.value,
        "value_text": claim.value_text,
        "decimals": decimals if -99 < decimals < 99 else 99,
        "config": config,
    }
    if claim.approximate or _extra_values(claim) != _NO_EXTRAS:
        extras = _collect_extras(claim)
        settings += encode(extras)
        cell |= extras
    cell["digest"] = crc32(settings, row.digest)
    return cell


def _collect_extras(claim: Claim) -> dict[str, Any]:
    extras = dict(zip(_EXTRAS, _extra_values(claim), strict=True), approximate=claim.approximate)
    extras["items"] = encode_canonical(claim.items) if claim.items else None
    extras["n"] = int(claim.n) if claim.n and 0 < claim.n < 2**63 else None
    return {name: value for name, value in extras.items() if value is not None}


def _count_decimals(text: str) -> int:
    number = _FRACTION.search(text)
    return max(len(number[1]) - int(number[2] or 0), 0) if number and number[1] else 0


def _hash_identity(identity: bytes) -> str:
    return blake2b(identity, digest_size=8).hexdigest()


def _disambiguate_ids(file: Path, repeated: set[bytes], measures: dict[str, str]) -> int:
    """Rewrites the ids that several rows share, and returns how many rows were mere copies."""
    headers = {column: orjson.loads(text)["metric_text"] for column, text in measures.items()}
    duplicates: defaultdict[bytes, list[bytes]] = defaultdict(list)
    rewritten = file.with_suffix(".unique")
    copies = 0
    with file.open("rb") as lines, rewritten.open("wb") as stream:
        for line in lines:
            if line[_ID] in repeated:
                duplicates[line[_ID]].append(line)
            else:
                stream.write(line)
        for group in duplicates.values():
            rows = _assign_unique_ids([orjson.loads(line) for line in group], headers)
            stream.writelines(encode(row) + b"\n" for row in rows)
            copies += len(group) - len(rows)
    rewritten.replace(file)
    return copies


def _assign_unique_ids(rows: list[dict[str, Any]], headers: dict[str, str]) -> list[dict[str, Any]]:
    """Ids that never depend on the rows' order, and on their values only if all else ties."""
    if rows[0].get("external_id"):
        rows = list({(row["value"], row["config"]): row for row in reversed(rows)}.values())
    for row in rows:
        row["metric_text"] = headers[row["column_id"]]
    groups = [rows]
    for name in _DISTINCTIONS:
        groups = [part for group in groups if len(group) > 1 for part in _split(group, name)]
    for group in groups:
        group.sort(key=lambda row: (row["value"], row["digest"], row["column_id"]))
        for position, row in enumerate(group[1:], 1):
            row["result_id"] = _hash_identity(encode([row["result_id"], position]))
    return rows


def _split(rows: list[dict[str, Any]], name: str) -> list[list[dict[str, Any]]]:
    parts = defaultdict(list)
    for row in rows:
        parts[row.get(name)].append(row)
    if len(parts) > 1:
        for row in rows:
            row["result_id"] = _hash_identity(encode([row["result_id"], row.get(name)]))
    return list(parts.values())
