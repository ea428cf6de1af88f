"""Prints the scores of every labelled set under the given directories.

A set is a directory with `facts.jsonl` or `cells.jsonl`. If its documents are not beside the
labels, they are downloaded into `--cache` from the references in its `MANIFEST.tsv`.
"""

import argparse
from pathlib import Path

import httpx

from accuracy.boards import score_boards
from accuracy.cells import score_cells
from accuracy.documents import download_documents, read_labels

SCORERS = {"facts.jsonl": score_cells, "cells.jsonl": score_boards}


def report_set(labels_file: Path, cache_directory: Path) -> str:
    labels, directory = read_labels(labels_file), labels_file.parent
    if not (directory / labels[0]["file"]).exists():
        try:
            download_documents(directory / "MANIFEST.tsv", cache_directory)
        except httpx.HTTPError as error:
            return f"not scored: {error.request.url} could not be downloaded ({error})"
        directory = cache_directory
    return str(SCORERS[labels_file.name](labels, directory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, default=Path(".labelled_cache"))
    arguments = parser.parse_args()
    for root in arguments.directories:
        for labels_file in sorted(path for name in SCORERS for path in root.rglob(name)):
            cache_directory = arguments.cache / labels_file.parent.relative_to(root)
            print(f"{labels_file.parent}: {report_set(labels_file, cache_directory)}", flush=True)


main()
