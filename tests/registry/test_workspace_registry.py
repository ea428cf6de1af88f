"""A workspace's registry files apply to parsing, as the bundled ones do."""

import pytest

from sota_tracker import Tracker
from sota_tracker.crawl import parser_pool

TRANSPOSED = "| Name | Alpha | Beta |\n|-|-|-|\n| Zorbix | 71.2 | 64.5 |\n| Quux | 55.8 | 58.9 |\n"
LEADERS = {("Alpha", "Zorbix"), ("Beta", "Quux")}


@pytest.fixture
def tracker(tmp_path):
    (tmp_path / "sota.toml").write_text('[sources.board]\nlocation = "board.md"\n')
    (tmp_path / "board.md").write_text(f"# Results\n\n{TRANSPOSED}")
    return Tracker(tmp_path)


def register_benchmarks(tracker):
    tracker.workspace.registry.mkdir()
    entries = (f'[benchmarks.{name}]\nmetric = "Accuracy"\n' for name in ("Zorbix", "Quux"))
    (tracker.workspace.registry / "team.toml").write_text("".join(entries))


def test_extract_uses_the_workspace_registry(tracker):
    register_benchmarks(tracker)
    records = tracker.extract(tracker.workspace.root / "board.md")
    assert {(record["method"], record["dataset"]) for record in records} > LEADERS


@pytest.mark.parametrize("in_process_bytes", [1 << 20, -1])
def test_new_registry_file_parses_an_unchanged_document_again(
    tracker, monkeypatch, in_process_bytes
):
    tracker.refresh()
    monkeypatch.setattr(parser_pool, "IN_PROCESS_BYTES", in_process_bytes)
    register_benchmarks(tracker)
    tracker.refresh()
    tracker.accept("board")  # the source is held, because every method changed
    rows = tracker.query("SELECT method, dataset FROM leaders")
    assert {(row["method"], row["dataset"]) for row in rows} == LEADERS
