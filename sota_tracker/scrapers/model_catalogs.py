"""Reads the facts about models that models.dev, Epoch AI and the Hugging Face Hub publish."""

import math
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from sota_tracker.records import CatalogModel, Document, Reading
from sota_tracker.registry.method_names import get_name_parser
from sota_tracker.scrapers.formats.delimited import read_rows

_HUB_REPOSITORY = re.compile(r"https://huggingface\.co/([\w.-]+/[\w.-]+)/?")
_EPOCH_HEADER_LENGTH = 4096
_MAX_TITLE_LINES = 8  # a spreadsheet may have "sep=;" or a title above the header
_EPOCH_MARKERS = (b"Model accessibility", b"Training compute (FLOP)")
_ORGANISATION_FIELD = re.compile(rb'(?:^|[,;\t]) *"?Organization"? *(?:[,;\t]|$)')
_MARKUP_STARTS = (b"<", b"{", b"[")
_HUB_PREFIX_LENGTH = 65536
_HUB_MARKERS = (b'"safetensors"', b'"tags"', b'"total"')
_DECIMAL_COMMA = re.compile(r"^(\d{4,}|\d(?=,\d+[eE])),")  # "7,1E+09", but not "7,100"
_GROUPED_DIGITS = re.compile(r"(\d{1,3}([,.\s])\d{3}(?:\2\d{3})+)(?:[.,]\d{1,2})?")
_LICENSE_TAG = "license:"


def scrape_model_catalog(document: Document) -> Reading | None:
    """Return a reading without claims for a document that only describes models."""
    if _is_epoch_table(document):
        has_results = b"Publication date" not in _get_header_line(document)
        models = [] if has_results else list(_read_epoch_rows(document))
    elif b'"open_weights"' in document.content and isinstance(document.data, dict):
        models = list(_read_models_dev(document.data.get("models", document.data)))
    else:
        return None
    return Reading(models=models) if models else None


def read_embedded_models(document: Document) -> list[CatalogModel]:
    """Return the models that a document describes beside its results."""
    if _is_epoch_table(document):
        return list(_read_epoch_rows(document))
    if all(marker in document.content[:_HUB_PREFIX_LENGTH] for marker in _HUB_MARKERS):
        entries = document.data if isinstance(document.data, list) else [document.data]
        return list(_read_hub_models(entries))
    return []


def _get_header_line(document: Document) -> bytes:
    """Return the first line that names the organisation column. UTF-16 loses its null bytes."""
    lines = document.content[:_EPOCH_HEADER_LENGTH].replace(b"\0", b"").splitlines()
    return next((line for line in lines[:_MAX_TITLE_LINES] if b"Organization" in line), b"")


def _is_epoch_table(document: Document) -> bool:
    header = _get_header_line(document)
    if not any(marker in header for marker in _EPOCH_MARKERS):
        return False
    return _ORGANISATION_FIELD.search(header) is not None and not header.startswith(_MARKUP_STARTS)


def _read_epoch_rows(document: Document) -> Iterator[CatalogModel]:
    lines = ([cell.text for cell in row] for row in read_rows(document))
    header = next((line for line in lines if "Organization" in line), [])
    rows = (dict(zip(header, line, strict=False)) for line in lines)
    models = (
        CatalogModel(
            names=(name,),
            organisation=_normalize_organisation((row.get("Organization") or "").split(",")[0]),
            parameters=_parse_count(row.get("Parameters")),
            open_weights=_parse_accessibility(row.get("Model accessibility")),
            release_date=_parse_date(row.get("Release date") or row.get("Publication date")),
        )
        for row in rows
        if (name := (row.get("Model version") or row.get("Model") or "").strip())
    )
    yield from dict.fromkeys(models)


def _parse_accessibility(text: str | None) -> bool | None:
    access = (text or "").strip().lower()
    if access.startswith("open weights"):
        return True
    return False if access.startswith(("api access", "hosted access", "unreleased")) else None


def _read_models_dev(entries: object) -> Iterator[CatalogModel]:
    for model_id, entry in entries.items() if isinstance(entries, dict) else ():
        if not isinstance(entry, dict) or not {"open_weights", "modalities"} <= entry.keys():
            continue
        urls = [link.get("url") for link in entry.get("weights") or () if isinstance(link, dict)]
        repositories = [match[1] for url in urls if (match := _HUB_REPOSITORY.fullmatch(str(url)))]
        # A display name with no version, such as "Prism", is also the name of unrelated methods.
        name = str(entry.get("name", ""))
        versioned_names = [name] if re.search(r"\d", name) else []
        is_open, license_name = entry["open_weights"], entry.get("license")
        yield CatalogModel(
            names=(model_id, *versioned_names, *repositories),
            organisation=_normalize_organisation(model_id.rpartition("/")[0]),
            open_weights=is_open if isinstance(is_open, bool) else None,
            license=license_name if isinstance(license_name, str) else None,
            release_date=_parse_date(entry.get("release_date")),
        )


def _read_hub_models(entries: list[Any]) -> Iterator[CatalogModel]:
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(entry.get("safetensors"), dict):
            continue
        if not isinstance(repository := entry.get("id"), str):
            continue
        tags = [tag for tag in entry.get("tags") or () if str(tag).startswith(_LICENSE_TAG)]
        yield CatalogModel(
            names=(repository,),
            organisation=_normalize_organisation(repository.rpartition("/")[0]),
            parameters=_parse_count(entry["safetensors"].get("total")),
            open_weights=None if entry.get("private") else True,
            license=tags[0].removeprefix(_LICENSE_TAG) if tags else None,
        )


def _normalize_organisation(name: str) -> str | None:
    return get_name_parser().families.find_organisation(name) or name.strip() or None


def _remove_digit_grouping(text: str) -> str:
    match = _GROUPED_DIGITS.fullmatch(text)
    return match[1].replace(match[2], "") if match else text


def _parse_count(value: Any) -> float | None:
    try:
        count = float(_DECIMAL_COMMA.sub(r"\1.", _remove_digit_grouping(str(value))))
    except ValueError:
        return None
    return count if 0 < count < math.inf else None


def _parse_date(value: Any) -> date | None:
    try:
        return date.fromisoformat(value)
    except TypeError, ValueError:
        return None
