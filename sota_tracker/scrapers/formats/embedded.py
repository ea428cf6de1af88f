"""Tables that a page carries as JSON for its scripts to draw."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from typing import Any

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document
from sota_tracker.registry.registry import Registry
from sota_tracker.scrapers.formats.rows import build_value_grids
from sota_tracker.tables.grid import Grid

_NEXT_CHUNK = re.compile(r"self\.__next_f\.push\(\[1,\s*(?=\")")
_PAYLOAD_ROW = re.compile(r"(?P<name>[0-9a-f]{1,6}):(?=\[[\[{\"]|\{\")")
_GRADIO_CONFIG = re.compile(r"gradio_config\s*=\s*")
_ASSIGNED_ROWS = re.compile(r"\b(?P<name>\w{1,60})\s*=\s*(?=(?:\[\s*)?\{\s*\")")
_SCORE_KEY = re.compile(r"score|metric|accuracy|overall|[↑↓]", re.IGNORECASE)
_MOST_LITERALS = 2000
_DECODER = json.JSONDecoder(strict=False)


def read_next_payload(document: Document) -> str:
    """The text that a Next.js page streams to itself in `self.__next_f.push` calls, or ""."""
    calls = _NEXT_CHUNK.finditer(document.text)
    chunks = (_parse_value_at(document.text, call.end()) for call in calls)
    return "".join(takewhile(lambda chunk: chunk is not None, chunks))


def find_embedded_grids(document: Document) -> list[Grid]:
    """The tables of a Gradio config, a Next.js payload, or a script element that holds JSON."""
    grids = list(_find_gradio_grids(document))
    for pointer, value in _iter_embedded_values(document):
        with suppress(UnreadableError):  # a script's own data, too deep or large to be a table
            found = build_value_grids(value, document.url, pointer)
            grids += filter(
                None
                if document.definition.columns
                else partial(_names_scores, registry=document.registry),
                found,
            )
    return [replace(grid, is_data_file=False) for grid in grids]


def _names_scores(grid: Grid, registry: Registry) -> bool:
    """Scripts also carry menus, prices and image sizes, so a key must speak of scores."""
    keys = {cell.text for row in grid.rows[: grid.header_rows] for cell in row}
    return len(grid.rows) > (grid.header_rows or 1) + 1 and any(
        registry.metric(key) or registry.benchmark(key) or _SCORE_KEY.search(key) for key in keys
    )


def build_gradio_grids(config: Any, url: str) -> Iterator[Grid]:
    """Each dataframe of a Gradio app, headed by the labels of the tabs that hold it."""
    components = {part.get("id"): part for part in config["components"]}
    tabs = dict(_iter_tab_labels(config.get("layout") or {}, components, ()))
    for index, part in enumerate(config["components"]):
        properties = part.get("props") or {}
        value = properties.get("value")
        if not (isinstance(value, dict) and "headers" in value):
            continue
        # Leaderboard apps keep a hidden, unfiltered copy of the table that they show.
        if properties.get("visible") is not False:
            table = {"headers": value["headers"], "data": value.get("data")}
            for grid in build_value_grids(table, url, f"/components/{index}/props/value"):
                grid.headings = tabs.get(part.get("id"), ())
                grid.caption = properties.get("label") or ""
                yield grid


def is_gradio_config(value: Any) -> bool:
    return isinstance(value, dict) and "layout" in value and "components" in value


def _find_gradio_grids(document: Document) -> Iterator[Grid]:
    if assignment := _GRADIO_CONFIG.search(document.text):
        config = _parse_value_at(document.text, assignment.end())
        if isinstance(config, dict) and "components" in config:
            yield from build_gradio_grids(config, document.url)


def _iter_tab_labels(
    node: dict[str, Any], components: dict[Any, Any], labels: tuple[str, ...]
) -> Iterator[tuple[Any, tuple[str, ...]]]:
    part = components.get(node.get("id"), {})
    if part.get("type") == "tabitem" and (label := part.get("props", {}).get("label")):
        labels += (label,)
    yield node.get("id"), labels
    for child in node.get("children") or ():
        yield from _iter_tab_labels(child, components, labels)


def _iter_embedded_values(document: Document) -> Iterator[tuple[str, Any]]:
    for number, script in enumerate(document.tree.css("script"), 1):
        code = script.text()
        if script.attributes.get("type") == "application/json":
            yield f"script {number}: ", _parse_value_at(code.strip(), 0)
        elif "__next_f" not in code and "gradio_config" not in code:
            yield from _iter_literals(code, _ASSIGNED_ROWS, f"script {number}")
    yield from _iter_literals(read_next_payload(document), _PAYLOAD_ROW, "Next.js payload")


def _iter_literals(code: str, starts: re.Pattern[str], place: str) -> Iterator[tuple[str, Any]]:
    for found in islice(starts.finditer(code), _MOST_LITERALS):
        yield f"{place}, {found['name']}: ", _parse_value_at(code, found.end())


def _parse_value_at(text: str, start: int) -> Any:
    try:
        return _DECODER.raw_decode(text, start)[0]
    except ValueError, RecursionError:
        return None
