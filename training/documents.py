"""Loads the labelled documents: by reference from git clones, or inline.

A label file has one JSON object per document. `tables` maps a locator to one label per section of
that table. A label is "TYPE ORIENTATION ROLES SECOND_ROLES", with one letter per column in ROLES.
SECOND_ROLES has one letter per header row or, if the methods are in columns, one per column of the
transposed table. `ROLE_CODES` and `HEADER_ROW_CODES` give the letters. "?" is unlabelled.
"""

import csv
import io
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sota_tracker.records import Document
from sota_tracker.records.definition import ColumnRole
from sota_tracker.scrapers.formats.page_facts import read_page_facts
from sota_tracker.scrapers.formats.pages import parse_markdown
from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.page import Page
from sota_tracker.tables.parse.html import parse_html_grids
from sota_tracker.tables.parse.markdown import read_front_matter_title

LABEL_DIRECTORY = Path(__file__).with_name("labels")

ROLE_CODES: dict[str, ColumnRole] = {
    "m": "method", "s": "score", "c": "config", "g": "category", "d": "dataset", "p": "split",
    "e": "metric", "x": "detail",
}  # fmt: skip
HEADER_ROW_CODES = {"d": "dataset", "e": "metric", "p": "split", "c": "model", "u": "mixed"}


class TableLabel(NamedTuple):
    source: str  # "rules", "reviewed", "examples" or "synthetic"
    table_type: str
    orientation: str
    roles: str = ""
    second_roles: str = ""


class LabelledDocument(NamedTuple):
    name: str
    group: str  # a paper's title, or a repository: never on both sides of a validation split
    grids: list[Grid]
    page: Page
    labels: dict[str, list[TableLabel]]


def load_referenced_documents(clone_directory: Path) -> Iterator[LabelledDocument]:
    """Each repository is expected at `clone_directory`/owner+name. Reviewed labels win."""
    labels: dict[tuple[str, str, str], dict[str, list[TableLabel]]] = {}
    for source in ("rules", "reviewed"):
        for line in (LABEL_DIRECTORY / f"{source}.jsonl").read_text().splitlines():
            record = json.loads(line)
            key = record["repository"], record["commit"], record["path"]
            labels.setdefault(key, {}).update(parse_labels(record["tables"], source))
    for (repository, commit, path), tables in labels.items():
        grids, page = read_document(clone_directory / repository.replace("/", "+"), commit, path)
        group = page.title.casefold() if page.paper else repository
        yield LabelledDocument(f"{repository}/{path}", group, grids, page, tables)


def load_examples() -> Iterator[LabelledDocument]:
    """Load the small hard cases that were written for this project."""
    for number, line in enumerate((LABEL_DIRECTORY / "examples.jsonl").read_text().splitlines(), 1):
        record = json.loads(line)
        grids, page = parse_document(record["path"], record["text"].encode())
        labels = parse_labels(record["tables"], "examples")
        yield LabelledDocument(f"example {number}", "", grids, page, labels)


def read_document(clone: Path, commit: str, path: str) -> tuple[list[Grid], Page]:
    command = ["git", "-C", str(clone), "show", f"{commit}:{path}"]
    process = subprocess.run(command, capture_output=True, check=False)
    if process.returncode:
        raise SystemExit(f"Cannot read {commit}:{path} in {clone}. Clone the repository there.")
    return parse_document(path, process.stdout)


def parse_document(path: str, content: bytes) -> tuple[list[Grid], Page]:
    document = Document(f"https://example.org/{path}", content)
    if path.endswith(".csv"):
        rows = [list(map(Cell, row)) for row in csv.reader(io.StringIO(document.text))]
        return [Grid(rows=rows, locator="table 1", is_data_file=True)], Page()
    is_markdown = path.endswith(".md")
    tree = parse_markdown(document) if is_markdown else document.tree
    page = read_page_facts(
        document, tree, read_front_matter_title(document.text) if is_markdown else ""
    )
    return parse_html_grids(tree, document.url), page


def parse_labels(tables: dict[str, list[str]], source: str) -> dict[str, list[TableLabel]]:
    return {
        locator: [TableLabel(source, *label.split()) for label in labels]
        for locator, labels in tables.items()
    }
