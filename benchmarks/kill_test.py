"""Kills `refresh --render` at seeded points, and checks what is left and the run after.

python benchmarks/kill_test.py --points 200
"""

import argparse
import math
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import datetime
from pathlib import Path

from sota_tracker.records.workspace import Workspace
from sota_tracker.store.database import open_read_only
from sota_tracker.tracker import Tracker

# The date is fixed so that every run writes the same bytes. The kill is timed by the run's own
# CPU, so that a busy machine does not move the points, and from after the slowest imports.
SECOND_NIGHT = """
import datetime, os, signal, sys, threading, time
import sota_tracker.crawl.refresh
from sota_tracker.tracker import Tracker

def kill_at(seconds):
    while time.process_time() - began < seconds:
        time.sleep(0.001)
    os.kill(os.getpid(), signal.SIGKILL)

began = time.process_time()
threading.Thread(target=kill_at, args=[float(sys.argv[2])], daemon=True).start()
tracker = Tracker(sys.argv[1], clock=lambda: datetime.datetime(2026, 3, 2))
assert tracker.refresh().ok
tracker.render()
print(time.process_time() - began)
"""
STATE = (
    "SELECT result_id, value, rank, snapshot FROM results ORDER BY ALL",
    "SELECT result_id, value, valid_from, valid_to FROM history ORDER BY ALL",
    "SELECT kind, result_id, new_value FROM changes ORDER BY ALL",
)


def write_boards(folder: Path, boards: int, night: int) -> None:
    """On the second night every board has a revised row and a new leader."""
    folder.mkdir(exist_ok=True)
    for board in range(boards):
        scores = random.Random(board).sample(range(100, 900), 20)
        rows = [f"Set {board},Net {row},{score / 10}" for row, score in enumerate(scores)]
        if night > 1:
            rows[:1] = [f"Set {board},Net 0,5.5", f"Set {board},Newcomer,95.5"]
        (folder / f"{board}.csv").write_text("\n".join(["Dataset,Model,Accuracy", *rows]))


def night_succeeds(workspace: Path, night: int) -> bool:
    tracker = Tracker(workspace, clock=lambda: datetime(2026, 3, night))
    report = tracker.refresh()
    tracker.render()
    return report.ok


def second_night(workspace: Path, kill_at: float) -> float | None:
    """The CPU seconds that the run took, or None if it was killed."""
    command = [sys.executable, "-c", SECOND_NIGHT, str(workspace), str(kill_at)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    assert done.returncode in (0, -signal.SIGKILL)
    return None if done.returncode else float(done.stdout)


def database(workspace: Path) -> list[object]:
    with open_read_only(Workspace(workspace)) as connection:
        return [connection.execute(sql).fetchall() for sql in STATE]


def pages(workspace: Path) -> dict[Path, bytes]:
    site = workspace / "site"
    files = (path.relative_to(site) for path in site.rglob("*") if path.is_file())
    visible = (file for file in files if not any(part.startswith(".") for part in file.parts))
    return {file: (site / file).read_bytes() for file in visible}


def run(folder: Path, points: int, boards: int, seed: int) -> Counter[str]:
    """How many kills left each state. An assertion fails at the first that left anything else."""
    template, workspace = folder / "template", folder / "workspace"
    write_boards(folder / "boards", boards, 1)
    Tracker(template).init(empty=True)
    Tracker(template).add(folder / "boards")
    with (template / "sota.toml").open("a") as settings:
        settings.write("\n[[watches]]\n")
    assert night_succeeds(template, 1)
    write_boards(folder / "boards", boards, 2)
    shutil.copytree(template, workspace)
    seconds = second_night(workspace, math.inf)
    assert seconds
    old, new = database(template), database(workspace)
    old_pages, new_pages = pages(template), pages(workspace)

    outcomes: Counter[str] = Counter()
    chance = random.Random(seed)
    while (point := outcomes.total()) < points:
        shutil.rmtree(workspace)
        shutil.copytree(template, workspace)
        if took := second_night(workspace, seconds * (point + chance.random()) / points):
            seconds = min(seconds, took)  # it finished first, so aim earlier
            continue
        left, site = database(workspace), pages(workspace)
        assert left in (old, new), f"point {point}: the database is neither old nor new"
        assert old_pages.keys() & new_pages.keys() <= site.keys(), f"point {point}: a page is gone"
        for file, content in site.items():
            whole = (old_pages.get(file), new_pages.get(file))
            assert content in whole, f"point {point}: {file} is half written"
        assert night_succeeds(workspace, 2), f"point {point}: no recovery"
        assert database(workspace) == new, f"point {point}: the next run stored something else"
        assert pages(workspace) == new_pages, f"point {point}: the next run rendered something else"
        assert list(workspace.glob("alerts/*.md")), f"point {point}: the digest was lost"
        pages_are = "old" if site == old_pages else "new" if site == new_pages else "mixed"
        outcomes[f"{'old' if left == old else 'new'} database, {pages_are} pages"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=200, help="kills, spread over a whole run")
    parser.add_argument("--boards", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcomes = run(Path(folder), options.points, options.boards, options.seed)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:5}  {outcome}")


if __name__ == "__main__":
    main()
