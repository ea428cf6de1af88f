"""sota-tracker beside its peers, in turns on the same machine. Prints a Markdown table."""

import argparse
import contextlib
import io
import shutil
import sys
import tempfile
import time
from pathlib import Path

import boards
import pandas as pd
from server import serving
from timing import BIN, Timing, count, median, report, sota, timed, tracking

from sota_tracker import SotaError, Tracker

HERE = Path(__file__).parent
REAL_PAGES = HERE.parents[1] / "shared" / "corpus" / "html"
PAGES = 1_000
MKDOCS_SAMPLE = 200


def versus(work, ours, theirs, target):
    report(work, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x as fast", target)


def refresh(scratch, repeats):
    runs = {name: [] for name in ("peer", "cold", "render", "unchanged", "churn")}
    with serving(scratch / "web") as [base]:
        for repeat in range(repeats):
            boards.write_site(scratch / "web", range(PAGES))
            theirs = scratch / f"peer{repeat}.duckdb"
            index = f"{base}/llms.txt"
            runs["peer"].append(timed(sys.executable, HERE / "usual_stack.py", index, theirs))
            ours = tracking(scratch / f"ours{repeat}", index)
            runs["cold"].append(sota(ours, "refresh"))
            ranked = count(ours / "sota.duckdb", "results WHERE rank IS NOT NULL")
            assert ranked == count(theirs, "results") == PAGES * 300, ranked
            runs["render"].append(sota(ours, "render"))
            runs["unchanged"].append(sota(ours, "refresh", "--render"))
            boards.revise(scratch / "web", range(0, PAGES, 100), night=1)
            runs["churn"].append(sota(ours, "refresh", "--render"))
            shutil.rmtree(ours)
    peer, cold, render, unchanged, churn = map(median, runs.values())
    versus("Cold refresh, 300,000 results", cold, peer, "2x")
    versus("Refresh and render, nothing changed", unchanged, peer, "8x")
    both = Timing(cold.seconds + render.seconds, max(cold.megabytes, render.megabytes))
    versus("The same, 1% changed (beside our cold run)", churn, both, "4x")


def extract(scratch, repeats):
    pages = sorted(REAL_PAGES.glob("*.html"))
    if not pages:
        report("Reading real pages", f"skipped: no pages in {REAL_PAGES}", "", "", "")
        return

    def clocked(read):
        started = time.perf_counter()
        for path in pages:
            # Both raise on a page without tables.
            with contextlib.suppress(SotaError, ValueError):
                read(path)
        return Timing(time.perf_counter() - started)

    def ours(path):
        return list(Tracker().extract(str(path)))

    def theirs(path):
        return pd.read_html(io.BytesIO(path.read_bytes()), flavor="lxml")

    turns = [(clocked(ours), clocked(theirs)) for _ in range(2 * repeats + 1)]
    versus(f"Reading {len(pages)} real pages", *map(median, zip(*turns, strict=True)), "1.5x")


def render(scratch, repeats):
    boards.write_site(scratch / "web", range(2_000), size=0)
    workspace = tracking(scratch / "ours", scratch / "web")
    sota(workspace, "refresh")
    ours, theirs = [], []
    (scratch / "mkdocs.yml").write_text("site_name: Boards\nnav: [index.md]\n")
    for _ in range(repeats):
        shutil.rmtree(workspace / "site", ignore_errors=True)
        ours.append(sota(workspace, "render"))
        (scratch / "docs").mkdir(exist_ok=True)
        (scratch / "docs" / "index.md").write_text("# Boards\n")
        pages = sorted((workspace / "site" / "sota").rglob("*.md"))
        for number, path in enumerate(pages[:: len(pages) // MKDOCS_SAMPLE][:MKDOCS_SAMPLE]):
            shutil.copy(path, scratch / "docs" / f"{number}.md")
        theirs.append(timed(BIN / "mkdocs", "build", "-q", "-f", scratch / "mkdocs.yml"))
    sample = median(theirs)
    scaled = Timing(sample.seconds * len(pages) / MKDOCS_SAMPLE, sample.megabytes)
    versus(f"Rendering {len(pages):,} boards", median(ours), scaled, "10x")


def commands(scratch, repeats):
    boards.write_site(scratch / "web", range(3_334), size=0)
    workspace = tracking(scratch / "ours", scratch / "web")
    sota(workspace, "refresh")
    for arguments in (
        ["--help"],
        ["query", "SELECT method, count(*) FROM leaders GROUP BY ALL ORDER BY 2 DESC LIMIT 10"],
        ["show", "Survey1234 accuracy"],
        ["search", "HazelNet-123"],
    ):
        turns = [
            (sota(workspace, *arguments), timed(sys.executable, "-c", "import duckdb"))
            for _ in range(5 * repeats)
        ]
        ours, theirs = (Timing(median(side).seconds) for side in zip(*turns, strict=True))
        ratio = f"{ours.seconds / theirs.seconds:.1f}x its time"
        report(f"`sota {arguments[0]}`, a million results", ours, theirs, ratio, "at most 4x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (refresh, extract, render, commands)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    report("Work", "sota-tracker", "Peer", "Ratio", "Target")
    report(*["---"] * 5)
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), options.repeats)
