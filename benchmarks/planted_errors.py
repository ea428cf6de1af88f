"""Measures `sota check` on real documents, with and without planted errors.

    python benchmarks/planted_errors.py DIRECTORY...

Each directory holds documents on one subject. Half are tracked while the others are checked, and
then the halves are swapped. A draft's number counts as tracked when a tracked document prints the
same number, between the same neighbors, for the same name. That does not depend on the board or
method that the product assigns to either.
"""

import argparse
import random
import re
import shutil
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sota_tracker import SotaError, Tracker
from sota_tracker.operations.check.findings import Finding

type CellKey = tuple[str, float, float]

SUFFIXES = (".md", ".html", ".tex", ".pdf")
ERRORS_PER_DRAFT = 8
PDF_STREAM = re.compile(rb"(?s)(?<=stream\n)x.*?(?=endstream)")
STREAM_SEPARATOR = "\u2029"
NUMBER_KINDS = ("confirmed", "mismatch", "unverified")


def list_cell_keys(cells: list[Any]) -> list[tuple[Any, set[CellKey]]]:
    """Each cell with its name and value, paired with each value next to it under that name."""
    rows = defaultdict(list)
    for cell in sorted(cells, key=lambda c: [int(n) for n in re.findall(r"\d+", c["locator"])]):
        rows[cell.get("source"), re.sub(r"\W", "", cell["method"].casefold())].append(cell)
    return [
        (cell, {(name, a["value"], b["value"]) for a, b in pairwise(row[max(0, i - 1) : i + 2])})
        for (_, name), row in rows.items()
        for i, cell in enumerate(row)
    ]


def list_corruptions(text: str, neighbors: list[str]) -> Iterator[str]:
    """Adjacent digits swapped, one digit mistyped, and another cell of the same row."""
    yield re.sub(r"(\d)(\.?)(\d)(\d?)$", r"\3\2\1\4", text)
    yield re.sub(r"\d(?=\.?\d$)", lambda digit: str((int(digit[0]) + 2) % 10), text)
    yield from neighbors[:1]


def plant_errors(
    source: str, cells: list[Finding], findings: list[Finding], generator: random.Random
) -> tuple[str, list[Finding]]:
    """Changes numbers that occur once in `source`, so that each edit hits the intended cell."""
    planted: list[Finding] = []
    for cell in generator.sample(cells, len(cells)):
        matches = list(
            re.finditer(rf"(?<![\d.]){re.escape(str(cell['value']))}0*(?!\.?\d)", source)
        )
        if len(matches) != 1 or len(planted) == ERRORS_PER_DRAFT:
            continue
        [match] = matches
        neighbors = [str(each["value"]) for each in findings if each["method"] == cell["method"]]
        corruptions = list_corruptions(match[0], generator.sample(neighbors, len(neighbors)))
        if wrong := [text for text in corruptions if float(text) != cell["value"]]:
            source = source[: match.start()] + generator.choice(wrong) + source[match.end() :]
            planted.append(cell)
    return source, planted


def inflate_text_stream(data: bytes) -> bytes | None:
    with suppress(zlib.error):
        return text if b"]TJ" in (text := zlib.decompress(data)) else None
    return None


def read_pdf_streams(content: bytes) -> str:
    """The content streams that show text, so that numbers can be edited as in a text file."""
    streams = filter(None, map(inflate_text_stream, PDF_STREAM.findall(content)))
    return STREAM_SEPARATOR.join(stream.decode("latin-1") for stream in streams)


def write_pdf_streams(content: bytes, source: str) -> bytes:
    """Pads each changed stream to its old length, which keeps the file's offsets valid."""
    streams = iter(source.split(STREAM_SEPARATOR))

    def replace_stream(match: re.Match[bytes]) -> bytes:
        old = inflate_text_stream(match[0])
        if old is None or (new := next(streams).encode("latin-1")) == old:
            return match[0]
        compact = re.sub(rb"(?<=\.\d\d)\d+(?= [-\d. ]*(?:Td|cm|l|m)\b)", b"", new)
        compressed = zlib.compress(compact, level=9)
        assert len(compressed) <= len(match[0])
        return compressed.ljust(len(match[0]), b"\n")

    return PDF_STREAM.sub(replace_stream, content)


def measure_draft(tracker: Tracker, draft: Path, is_verbose: bool) -> Counter[str]:
    rows = tracker.query("SELECT source, method, value, locator FROM results")
    tracked = {key for _, keys in list_cell_keys(rows) for key in keys}
    findings = [each for each in tracker.check(draft) if each["kind"] in NUMBER_KINDS]
    cells = [cell for cell, keys in list_cell_keys(findings) if keys <= tracked and keys]
    false_alarms = [cell for cell in cells if cell["kind"] == "mismatch"]
    missed: list[Finding] = []
    caught_count = 0
    content = draft.read_bytes()
    text = read_pdf_streams(content) if draft.suffix == ".pdf" else content.decode("latin-1")
    source, planted = plant_errors(text, cells, findings, random.Random(draft.name))
    if planted:
        is_pdf = draft.suffix == ".pdf"
        draft.write_bytes(
            write_pdf_streams(content, source) if is_pdf else source.encode("latin-1")
        )
        locators = {cell["locator"] for cell in planted}
        after = [
            f
            for f in tracker.check(draft)
            if f["locator"] in locators and f["kind"] in NUMBER_KINDS
        ]
        missed = [each for each in after if each["kind"] != "mismatch"]
        caught_count = len(after) - len(missed)
    for label, found in (("false", false_alarms), ("missed", missed)) if is_verbose else ():
        for cell in found:
            print(label, draft.name, cell["kind"], cell["message"][:330])
    return Counter(
        drafts=1,
        numbers=len(findings),
        mismatches=sum(each["kind"] == "mismatch" for each in findings),
        tracked=len(cells),
        false_mismatches=len(false_alarms),
        planted=len(planted),
        caught=caught_count,
    )


def measure_subject(directory: Path, is_verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    documents = sorted(path for path in directory.rglob("*") if path.suffix in SUFFIXES)
    for half in (0, 1):
        with TemporaryDirectory() as temporary:
            tracker = Tracker(temporary)
            tracker.init(empty=True)
            tracker.add(*documents[half::2])
            tracker.refresh()
            for path in documents[1 - half :: 2]:
                draft = Path(temporary, "drafts", path.relative_to(directory))
                draft.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, draft)
                with suppress(SotaError):  # a document without results
                    counts += measure_draft(tracker, draft, is_verbose)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", type=Path, nargs="+")
    parser.add_argument("--verbose", action="store_true", help="list each miss and false mismatch")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for subject in arguments.directories:
        total += (counts := measure_subject(subject, arguments.verbose))
        print(subject.name, dict(counts), flush=True)
    print("total", dict(total))
