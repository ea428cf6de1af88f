"""Scores boards against `cells.jsonl`: cells of several documents, each with its true board."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory

from accuracy.documents import Record, to_key
from sota_tracker import Tracker


@dataclass
class BoardScores:
    cells: int = 0
    placed: int = 0  # ranked on the board that holds most cells of its label
    misplaced: int = 0  # only on the board of another label
    boards: int = 0
    leaders_right: int = 0
    wrong_and_undisputed: int = 0

    def __str__(self) -> str:
        return (
            f"placed {self.placed}/{self.cells}, misplaced {self.misplaced}, leaders "
            f"{self.leaders_right}/{self.boards}, wrong and undisputed {self.wrong_and_undisputed}"
        )


def score_boards(labels: list[Record], directory: Path) -> BoardScores:
    results = _rank_documents(directory, {label["file"] for label in labels})
    candidates = [_find_results(results[label["file"]], label) for label in labels]
    board_ids = _assign_boards(labels, candidates)
    leaders = [row for rows in results.values() for row in rows if row["rank"] == 1]
    scores = BoardScores(cells=len(labels))
    for label, rows in zip(labels, candidates, strict=True):
        board_id = board_ids.get(label["board"])
        actual_ids = {row["board_id"] for row in rows}
        scores.placed += any(row["rank"] and row["board_id"] == board_id for row in rows)
        scores.misplaced += bool(rows) and actual_ids <= {*board_ids.values()} - {board_id}
        if label.get("best"):
            _count_leader(scores, label, [row for row in leaders if row["board_id"] == board_id])
    return scores


def _rank_documents(directory: Path, files: set[str]) -> dict[str, list[Record]]:
    """The results of each file, from one workspace with no pins or corrections."""
    with TemporaryDirectory() as workspace:
        tracker = Tracker(workspace)
        tracker.init(empty=True)
        names = tracker.add(*(directory.resolve() / file for file in sorted(files)))
        tracker.refresh()
        rows = tracker.query(
            """SELECT source, board_id, method, method_text, value, rank, disputed
            FROM results JOIN boards USING (board_id)"""
        )
    file_by_source, results = dict(zip(names, sorted(files), strict=True)), defaultdict(list)
    for row in rows:
        results[file_by_source[row["source"]]].append(row)
    return results


def _find_results(rows: list[Record], label: Record) -> list[Record]:
    expected = to_key(label["method"])
    rows = [row for row in rows if isclose(row["value"], label["value"], rel_tol=1e-6)]
    exact = [row for row in rows if expected in map(to_key, (row["method"], row["method_text"]))]
    return exact or [
        row
        for row in rows
        if expected in to_key(row["method_text"]) or to_key(row["method"]) in expected
    ]


def _assign_boards(labels: list[Record], candidates: list[list[Record]]) -> dict[str, str]:
    """Pairs labels with boards one to one, those with the most cells in common first."""
    votes: Counter[tuple[str, str]] = Counter()
    for label, rows in zip(labels, candidates, strict=True):
        votes.update(sorted({(label["board"], row["board_id"]) for row in rows}))
    by_board_id: dict[str, str] = {}
    for (name, board_id), _ in votes.most_common():
        if name not in by_board_id.values():
            by_board_id.setdefault(board_id, name)
    return {name: board_id for board_id, name in by_board_id.items()}


def _count_leader(scores: BoardScores, label: Record, leaders: list[Record]) -> None:
    ratios = {round(row["value"] / label["value"], 3) for row in leaders}
    is_right = bool(ratios) and ratios <= {0.01, 1, 100}
    scores.boards += 1
    scores.leaders_right += is_right
    scores.wrong_and_undisputed += not is_right and not all(row["disputed"] for row in leaders)
