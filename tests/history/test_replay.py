"""Two real leaderboards, refreshed through the years, against their manifests' notes."""

import shutil
from collections import defaultdict
from datetime import datetime
from itertools import zip_longest

import pytest

from sota_tracker.tracker import Tracker

SERIES = ("hallucination-leaderboard", "nlp-progress-language-modeling")


@pytest.fixture(scope="module")
def replayed(corpus, tmp_path_factory):
    """For each series, its changes by version and kind, and the versions that were held."""
    folder = tmp_path_factory.mktemp("replay")
    versions = {name: sorted((corpus / "history" / name).glob("*.md")) for name in SERIES}
    days = {name: {path.stem: defaultdict(list) for path in versions[name]} for name in SERIES}
    held = {name: [] for name in SERIES}
    tracker = Tracker(folder, clock=lambda: datetime(2026, 3, 1 + night))
    night = 0
    tracker.init(empty=True)
    for night, pages in enumerate(zip_longest(*versions.values())):
        for page in filter(None, pages):
            tracked = shutil.copyfile(page, folder / f"{page.parent.name}.md")
            if not night:
                tracker.add(tracked, name=page.parent.name)
        for report in tracker.refresh().sources:
            if not report.ok:
                held[report.source].append(versions[report.source][night].stem)
                assert tracker.accept(report.source).ok
    for change in tracker.changes():
        version = versions[change["source"]][change["observed_at"].day - 1]
        days[change["source"]][version.stem][change["kind"]].append(change)
    return {name: (days[name], held[name]) for name in SERIES}


def methods(changes):
    return {change["method"] for change in changes}


def values(changes):
    return {(change["old_value"], change["new_value"]) for change in changes}


def counts(day):
    return {kind: len(methods(changes)) for kind, changes in day.items() if kind != "new_best"}


def test_hallucination_leaderboard_changes_agree_with_its_notes(replayed):
    days, held = replayed["hallucination-leaderboard"]
    assert held == ["2025-11-18"]
    assert days["2023-10-31"] == {}
    assert counts(days["2023-11-15"]) == {"added": 1, "renamed": 3}
    assert counts(days["2024-01-04"]) == {"added": 5, "renamed": 1}
    [column] = days["2024-01-04"]["renamed"]
    assert (column["old_name"], column["metric"].lower()) == (
        "Accuracy",
        "factual consistency rate",
    )
    assert counts(days["2024-01-30"]) == {"added": 4, "withdrawn": 2, "revised": 2}
    assert {"GPT-4", "Anthropic Claude-2"} <= methods(days["2024-07-25"]["renamed"])
    assert "Llama 2 13B" in methods(days["2024-07-25"]["withdrawn"])
    assert {(8.5, 18.9), (3.2, 2.5), (3.0, 1.8)} <= values(days["2024-07-25"]["revised"])
    assert counts(days["2024-08-05"]) == {"added": 4, "withdrawn": 1}
    assert counts(days["2024-08-14"]) == {"revised": 9}
    assert methods(days["2024-08-14"]["new_best"]) == {"Zhipu AI GLM-4-9B-Chat"}
    assert {kind: len(rows) for kind, rows in days["2025-11-18"].items()} == {"replaced": 1}
    assert counts(days["2025-11-19"]) == {"added": 7, "revised": 2}
    assert {(19.2, 15.1), (52.3, 99.9)} <= values(days["2025-11-20"]["revised"])


def test_language_modelling_changes_agree_with_its_notes(replayed):
    days, held = replayed["nlp-progress-language-modeling"]
    assert (held, days["2018-11-08"]) == ([], {})
    assert set(counts(days["2018-12-30"])) == {"added", "renamed"}
    revised = {(54.44, 55.97), (54.55, 54.52), (18.9, 18.3), (23.5, 21.8)}
    assert revised <= values(days["2019-01-15"]["revised"])
    for day in ("2019-01-03", "2019-09-05", "2020-03-03", "2024-06-23"):
        assert set(counts(days[day])) == {"added"}
    assert methods(days["2020-03-03"]["new_best"]) == {"TCAN + dynamic eval"}
    assert list(days["2020-03-10"]) == ["withdrawn"]
    assert values(days["2020-03-10"]["withdrawn"]) == {(26.92, None), (6.66, None), (1.043, None)}
