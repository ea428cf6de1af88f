"""Reads the cells beside a name: settings, group, size, team and the like."""

import json
import re
from dataclasses import dataclass

from sota_tracker.records import Entrant
from sota_tracker.registry.names import build_method_key
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.claims.methods import clean_method
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.labels.terms import add_settings, parse_setting_entry, read_terms
from sota_tracker.tables.table import Column
from sota_tracker.tables.values.cells import (
    detect_decimal_mark,
    is_missing,
    is_tick,
    parse_number,
    parse_size,
)
from sota_tracker.tables.values.text import LONGEST_CELL, narrow_brackets, to_printed_text
from sota_tracker.tables.words import get_word_list

_SIZE_UNIT = re.compile(r"(?i)(?:[(\[/_ ]|in )([kmb]|million|billion)s?[)\]]?$")
_PAIR = re.compile(r"\s*([^=:,;]{1,40}?)\s*[=:]\s*([^=,;]+?)\s*(?:[,;]|$)")
_MAX_DETAIL_LENGTH = 300


@dataclass(slots=True)
class Row:
    entrant: Entrant
    config: dict[str, str]


def describe(row: Row, key: str, text: str) -> None:
    if not is_missing(text):
        row.entrant.details = {
            **row.entrant.details,
            key: to_printed_text(text[:_MAX_DETAIL_LENGTH]),
        }


def take_group(row: Row, text: str, registry: Registry) -> None:
    """A group such as "Zero-shot" is a setting; one such as "Open-source models" only describes."""
    describe(row, "group", text)
    if not read_terms(text, registry).other:
        return  # wholly recognised, so it is one of the measure's labels
    for piece in re.split(r"\s[-–—|]\s|[,;:] |[()]", to_printed_text(text)):
        if get_word_list("setting").is_in(piece):
            add_settings(row.config, parse_setting_entry(piece.strip()))


def read_scaffold(row: Row, cell: Cell, _: Column) -> None:
    """On an agent board, the scaffold is part of the method."""
    entrant, scaffold = row.entrant, clean_method(cell.text)
    if is_missing(scaffold) or build_method_key(scaffold) in build_method_key(entrant.method):
        return
    has_model = build_method_key(entrant.method) in build_method_key(scaffold)
    entrant.method = scaffold if has_model else f"{scaffold} + {entrant.method}"
    entrant.method_text = entrant.method


def read_setting(row: Row, cell: Cell, column: Column) -> None:
    text = (
        clean_method(cell.text[:_MAX_DETAIL_LENGTH])
        if "[" in cell.text
        else to_printed_text(cell.text)
    )
    if is_tick(text):
        text = "yes" if get_word_list("yes").is_all_of(text.replace("_", " ")) else "no"
    elif is_missing(text) and text.casefold() != "none":
        return
    if get_word_list("config").heads(column.leaf) and (pairs := _parse_pairs(cell.text)):
        row.config |= pairs
    else:
        key = column.title.removeprefix("config / ") or "setting"
        add_settings(row.config, {key: text[:_MAX_DETAIL_LENGTH]})


def _parse_pairs(text: str) -> dict[str, str]:
    """The entries of a cell that holds a JSON object or "shots=5; judge=x"."""
    if not text.startswith("{"):
        return dict(_PAIR.findall(text[:LONGEST_CELL])) if "=" in text else {}
    try:
        entries = json.loads(text).items()
    except ValueError, RecursionError:
        return {}
    return {key: v if isinstance(v, str) else json.dumps(v) for key, v in entries if v is not None}


def list_cell_urls(cell: Cell) -> list[str]:
    return [url for _, url in cell.links] or re.findall(r"https?://[^\s<>\"]+", cell.text)


def read_code(row: Row, cell: Cell, _: Column) -> None:
    row.entrant.code_url = next(iter(list_cell_urls(cell)), row.entrant.code_url)


def read_parameters(row: Row, cell: Cell, column: Column, decimal: str) -> None:
    """A bare number is a count only if its header gives the unit, or if it is large."""
    describe(row, column.title, cell.text)
    count = parse_size(cell.text, decimal)
    if count is not None and count < 1e4:
        header = f"({column.rule.unit})" if column.rule and column.rule.unit else column.leaf
        unit = _SIZE_UNIT.search(narrow_brackets(to_printed_text(header)).strip(" ↓↑"))
        count = parse_size(f"{count}{unit[1]}") if unit else None
    row.entrant.parameters = row.entrant.parameters or count


def read_field(row: Row, cell: Cell, column: Column) -> None:
    entrant, text = row.entrant, to_printed_text(cell.text)
    if column.role == "open_weights" and is_tick(text):
        entrant.open_weights = get_word_list("yes").is_all_of(text.replace("_", " "))
    elif column.role == "open_weights" and get_word_list("closed_licence").is_in(text):
        entrant.open_weights = False
    elif column.role == "open_weights" and get_word_list("open_licence").is_in(text):
        entrant.open_weights = True
    elif is_missing(text):
        return
    elif column.role in ("submitter", "organisation"):
        setattr(entrant, column.role, text)
    elif column.role == "cost" and entrant.cost is None:
        entrant.cost = parse_number(text, detect_decimal_mark([text]) or ".")
    else:
        describe(row, column.title, text)
