"""Loads a labelled set, downloading the documents that its manifest refers to."""

import csv
import json
import re
import unicodedata
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from sota_tracker.files import write_whole

type Record = dict[str, Any]

RAW_FILE_URL = "https://raw.githubusercontent.com"


def read_labels(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def download_documents(manifest: Path, directory: Path, base_url: str = RAW_FILE_URL) -> None:
    """Saves each file of `manifest` that `directory` lacks, at its recorded commit."""
    with manifest.open(encoding="utf-8", newline="") as lines, httpx.Client(timeout=60) as client:
        for row in csv.DictReader(lines, delimiter="\t"):
            if not (target := directory / row["file"]).exists():
                url = f"{base_url}/{row['repository']}/{row['commit']}/{quote(row['path'])}"
                write_whole(target, client.get(url).raise_for_status().content)


def to_key(text: object) -> str:
    """Letters, digits and plus signs, in one case."""
    key = re.sub(r"[^\w+]|_", "", unicodedata.normalize("NFKC", str(text or "")).casefold())
    return key.translate({ord("δ"): "delta", ord("ρ"): "rho"})
