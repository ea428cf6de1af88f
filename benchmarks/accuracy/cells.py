"""Scores extraction against `facts.jsonl`: labelled results, and numbers that are not results."""

from collections import defaultdict
from dataclasses import dataclass
from math import isclose
from pathlib import Path

from accuracy.documents import Record, to_key
from sota_tracker import SotaError, Tracker

_MAX_LABEL_LENGTH = 160  # a longer field is a pasted caption, which labels nothing


@dataclass
class CellScores:
    results: int = 0
    found: int = 0
    non_results: int = 0
    junk: int = 0
    directed: int = 0  # found results whose label has a direction
    direction_right: int = 0
    direction_wrong: int = 0

    def __str__(self) -> str:
        return (
            f"found {self.found}/{self.results}, junk {self.junk}/{self.non_results}, "
            f"direction right {self.direction_right}/{self.directed}, wrong {self.direction_wrong}"
        )


def score_cells(labels: list[Record], directory: Path) -> CellScores:
    scores = CellScores()
    by_file = defaultdict(list)
    for label in labels:
        by_file[label["file"]].append(label)
    for name, file_labels in by_file.items():
        records = _extract_records(directory / name)
        for label in file_labels:
            candidates = [r for r in records if isclose(r["value"], label["value"], rel_tol=1e-6)]
            if label.get("not_result"):
                scores.non_results += 1
                scores.junk += any(_is_in_row(record, label["row"]) for record in candidates)
            else:
                _count_result(scores, label, [r for r in candidates if _is_match(r, label)])
    return scores


def _extract_records(path: Path) -> list[Record]:
    try:
        return list(Tracker().extract(path))
    except SotaError:  # no results: every label of the document is missed
        return []


def _count_result(scores: CellScores, label: Record, matches: list[Record]) -> None:
    scores.results += 1
    scores.found += bool(matches)
    if matches and label["direction"]:
        direction = matches[0]["direction"]
        scores.directed += 1
        scores.direction_right += direction == label["direction"]
        scores.direction_wrong += direction not in (label["direction"], "unknown")


def _join_labels(record: Record) -> str:
    fields = [record[key] for key in ("task", "dataset", "split", "metric", "metric_text")]
    fields += [f"{key} {value} {key}" for key, value in record["config"].items()]
    return "".join(to_key(field[:_MAX_LABEL_LENGTH]) for field in fields if field)


def _is_match(record: Record, label: Record) -> bool:
    """The end of the labelled name may have been read as a setting."""
    method, expected, text = to_key(record["method"]), to_key(label["method"]), _join_labels(record)
    parts = [expected.removeprefix(method), *map(to_key, label["labels"])]
    return bool(method) and expected.startswith(method) and all(part in text for part in parts)


def _is_in_row(record: Record, row_name: str) -> bool:
    method, row = to_key(record["method"]), to_key(row_name)
    return row in method or (bool(method) and method in row) or row in _join_labels(record)
