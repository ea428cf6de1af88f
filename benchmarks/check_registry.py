"""Checks each bundled benchmark against the tables of real HTML and Markdown documents.

    python benchmarks/check_registry.py DIRECTORY... > benchmarks/registry_check.tsv

Prints one row per benchmark, with the number of documents that support each status:

checked  A table's cells, caption or headings name the benchmark and one of its metrics.
named    A table names the benchmark, but none of its metrics.
unseen   No table names the benchmark.

The check covers names and metrics. It does not verify splits, directions or test sizes.
"""

import argparse
import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from sota_tracker.errors import UnreadableError
from sota_tracker.registry.benchmarks import BenchmarkIndex
from sota_tracker.registry.entries import Benchmark
from sota_tracker.registry.files import load_bundled_entries
from sota_tracker.registry.mentions import find_benchmark_mentions, find_metric_mentions
from sota_tracker.registry.metrics import MetricIndex
from sota_tracker.registry.schemas import SchemaIndex
from sota_tracker.tables.grid import Grid
from sota_tracker.tables.parse.html import parse_html_grids
from sota_tracker.tables.parse.markdown import render_markdown_html

SUFFIXES = (".html", ".md")
MAX_CELL_LENGTH = 60  # a longer cell is a description, not a label
MIN_NUMERIC_CELLS = 2  # a table with fewer holds no results
COLUMNS = ("benchmark", "status", "checked_documents", "named_documents", "metrics_seen")


@dataclass
class Evidence:
    named_in: set[Path] = field(default_factory=set)
    checked_in: set[Path] = field(default_factory=set)
    metrics: set[str] = field(default_factory=set)

    @property
    def status(self) -> str:
        return "checked" if self.checked_in else "named" if self.named_in else "unseen"


class RegistryChecker:
    def __init__(self) -> None:
        entries = load_bundled_entries()
        self.benchmarks = entries.all_benchmarks()
        self.evidence: defaultdict[str, Evidence] = defaultdict(Evidence)
        self._index = BenchmarkIndex(self.benchmarks)
        self._metrics = MetricIndex(entries.all_metrics())
        self._schemas = SchemaIndex(entries.all_tasks(), self._metrics)
        self._find_mentions = lru_cache(100_000)(self._scan_label)

    def add_table(self, path: Path, grid: Grid) -> None:
        labels = list_labels(grid)
        mentions = [self._find_mentions(label) for label in labels]
        metric_labels = labels.union(*(metrics for _, metrics in mentions))
        named = {benchmark for benchmarks, _ in mentions for benchmark in benchmarks}
        ambiguous = {match.benchmark for match in map(self._index.find_ambiguous, labels) if match}
        for benchmark in named | ambiguous:
            evidence = self.evidence[benchmark.name]
            if metrics := set(self._find_listed_metrics(benchmark, metric_labels)):
                evidence.checked_in.add(path)
                evidence.metrics |= metrics
            if metrics or benchmark in named:
                evidence.named_in.add(path)

    def _scan_label(self, label: str) -> tuple[list[Benchmark], tuple[str, ...]]:
        matches = map(self._index.leading, find_benchmark_mentions(label, self._index))
        return [match.benchmark for match in matches if match], find_metric_mentions(
            label, self._metrics
        )

    def _find_listed_metrics(self, benchmark: Benchmark, labels: set[str]) -> Iterator[str]:
        for schema in self._schemas.list_schemas(benchmark):
            for metric in map(schema.find_metric, labels):
                if metric and schema.lists_metric(metric):
                    yield metric.name


def list_labels(grid: Grid) -> set[str]:
    """The caption, headings and short text cells of `grid`; empty if it holds no results."""
    cells = [cell.text for row in grid.rows for cell in row]
    if sum(text[:1].isdigit() for text in cells) < MIN_NUMERIC_CELLS:
        return set()
    labels = {text for text in cells if len(text) <= MAX_CELL_LENGTH} | {grid.caption}
    return {text for text in labels.union(grid.headings) if any(map(str.isalpha, text))}


def read_grids(path: Path) -> list[Grid]:
    text = path.read_text(encoding="utf-8", errors="replace")
    html = render_markdown_html(text) if path.suffix == ".md" else text
    return parse_html_grids(LexborHTMLParser(html), path.absolute().as_uri())


def check_documents(paths: Iterable[Path]) -> dict[str, Evidence]:
    """The evidence for every bundled benchmark, ordered by name."""
    checker = RegistryChecker()
    for path in paths:
        try:
            grids = read_grids(path)
        except UnreadableError as error:
            print(f"Skipped {error}", file=sys.stderr)
            continue
        for grid in grids:
            checker.add_table(path, grid)
    names = sorted((benchmark.name for benchmark in checker.benchmarks), key=str.casefold)
    return {name: checker.evidence[name] for name in names}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("directories", type=Path, nargs="+", metavar="DIRECTORY")
    paths: set[Path] = set()
    for directory in parser.parse_args(arguments).directories:
        found = {
            path.resolve()
            for path in directory.rglob("*")
            if path.suffix in SUFFIXES and path.is_file()
        }
        if not found:
            parser.error(f"{directory} is not a directory with {' or '.join(SUFFIXES)} files")
        paths |= found
    report = check_documents(sorted(paths))
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(COLUMNS)
    for name, evidence in report.items():
        counts = len(evidence.checked_in), len(evidence.named_in)
        writer.writerow([name, evidence.status, *counts, ", ".join(sorted(evidence.metrics))])
    statuses = Counter(evidence.status for evidence in report.values())
    summary = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    print(f"{len(paths)} documents, {len(report)} benchmarks: {summary}", file=sys.stderr)


if __name__ == "__main__":
    main()
