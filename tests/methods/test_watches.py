from datetime import datetime, timedelta

from support.stores import claim, store

from sota_tracker.records.watches import Watch
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.changes.listing import list_watched_changes
from sota_tracker.store.database import open_read_only

START = datetime(2026, 1, 1)


def test_new_best_is_the_best_within_the_filter_of_a_watch(tmp_path):
    claims = [claim("Claude 3 Opus", 86.8), claim("Llama 2 7B", 45.3), claim("Llama 2 70B", 68.9)]
    nights = [
        [],
        [claim("Qwen2.5-7B", 74.2), claim("Gemma 7B", 64.3), claim("Unsized", 80.1)],
        [claim("Yi-9B", 74.2), claim("Qwen2.5-72B", 86.1), claim("Qwen3-8B", 90.5, metric="F1")],
        [claim("Qwen3-4B", 88.8)],
    ]
    for day, added in enumerate(nights):
        claims = claims + added
        store(tmp_path, {"site": claims}, START + timedelta(days=day))
    small = Watch(
        name="small", metric="Accuracy", open_weights=True, max_size=10e9, kinds=["new_best"]
    )
    spelled = Watch(name="spelled", method="qwen/qwen2.5-72b-base", kinds=["added"])
    with open_read_only(Workspace.locate(tmp_path)) as connection:
        changes = list_watched_changes(connection, [small, spelled], START)
    assert [(c["kind"], c["method"], c["old_name"], c["watches"]) for c in changes] == [
        ("new_best", "Qwen2.5-7B", "Llama 2 7B", ["small"]),
        ("added", "Qwen2.5-72B", None, ["spelled"]),
        ("new_best", "Qwen3-4B", "Claude 3 Opus", ["small"]),
    ]
