from collections import Counter
from datetime import datetime

from support.stores import claim, query, records, store

from sota_tracker.records.crawls import BARREN_FILE
from sota_tracker.records.reading import Link, Reading
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.database import open_for_write
from sota_tracker.store.derive import derive
from sota_tracker.store.erase import purge_sources
from sota_tracker.store.ingest import retire_source


def day(number):
    return datetime(2026, 3, number, 3)


def board(metric="Accuracy", **scores):
    return [claim(method, value, metric=metric) for method, value in scores.items()]


def news(folder, number):
    sql = "SELECT source, kind, method, old_value, new_value FROM changes WHERE observed_at = ?"
    return sorted(query(folder, sql, day(number)), key=str)


def scores(folder, source, as_of=None):
    sql = "SELECT method, value FROM results WHERE source = ?"
    return dict(query(folder, sql, source, as_of=as_of))


def on(dataset, **scores):
    return [claim(method, value, dataset) for method, value in scores.items()]


def test_reordering_and_reformatting_add_no_history(tmp_path):
    first = [claim("A", "85.0", details={"Answered": "99.0"}), claim("B", "0.6")]
    store(tmp_path, {"a": first}, day(1))
    before = records(tmp_path, "SELECT * EXCLUDE (unit, metric_text) FROM history ORDER BY method")
    labels = {"unit": "percent", "metric_text": "Accuracy (%)"}
    second = [
        claim("B", "0.60%", **labels),
        claim("A", "85%", method_text="🥇 A", details={"Answered": "99 %"}, **labels),
    ]
    assert not store(tmp_path, {"a": second}, day(2)).changes
    after = records(tmp_path, "SELECT * EXCLUDE (unit, metric_text) FROM history ORDER BY method")
    assert after == before
    assert query(tmp_path, "SELECT DISTINCT unit, metric_text FROM results") == [
        ("percent", "Accuracy (%)")
    ]


def test_a_new_best_must_beat_the_old_one_and_the_past_stays_readable(tmp_path):
    def run(number, **sources):
        named = {name: on(name, **scores) for name, scores in sources.items()}
        return store(tmp_path, named, day(number))

    start = {"A": 80, "B": 70, "C": 60}
    assert not run(
        1, won=start, tied=start, left=start, fell=start, index={"A": 60, "B": 50}
    ).changes
    run(
        2,
        won=start | {"D": 90},
        tied=start | {"D": 80},
        left={"B": 70, "C": 60},
        fell=start | {"A": 65},
        index={"A": 90, "B": 75},
    )
    assert news(tmp_path, 2) == [
        ("fell", "revised", "A", 80, 65),
        ("index", "rescaled", None, None, None),
        ("left", "withdrawn", "A", 80, None),
        ("tied", "added", "D", None, 80),
        ("won", "added", "D", None, 90),
        ("won", "new_best", "D", 80, 90),
    ]
    assert scores(tmp_path, "left", as_of=day(1)) == start
    past = "SELECT method FROM results_at('2026-03-01 12:00') WHERE source = 'won' AND rank = 1"
    assert query(tmp_path, past) == [("A",)]
    versions = "SELECT count(DISTINCT result_id), count(*), max(first_seen) FROM history"
    assert query(tmp_path, versions + " WHERE source = 'fell'") == [(3, 4, day(1))]


def test_a_held_page_keeps_its_results_until_it_recovers_or_is_accepted(tmp_path):
    def site(name, first, second):
        index = Reading(links=[Link("one", "item")])
        return {"": index, "one": on(f"{name} 1", **first), "two": on(f"{name} 2", **second)}

    whole = {"A": 80, "B": 70, "C": 60}
    store(tmp_path, {name: site(name, whole, {"X": 1}) for name in ("blank", "cut")}, day(1))
    broken = {"blank": site("blank", {}, {"X": 1, "Y": 0}), "cut": site("cut", {"A": 80}, {"X": 1})}
    report = store(tmp_path, broken, day(2))
    assert not report.ok
    assert "lost 2 of its 3 methods (B, C)" in report.sources[1].problems[0].message
    assert "`sota accept cut`" in report.sources[1].problems[0].message
    assert scores(tmp_path, "blank") == whole | {"X": 1, "Y": 0}
    health = "SELECT DISTINCT state, stale_since FROM sources"
    assert query(tmp_path, health) == [("held", day(2))]

    broken["blank"] = site("blank", whole, {"X": 1, "Y": 0})
    assert store(tmp_path, broken, day(3), accept=["cut"]).ok
    assert query(tmp_path, health) == [("ok", None)]
    assert news(tmp_path, 3) == [
        ("cut", "withdrawn", "B", 70, None),
        ("cut", "withdrawn", "C", 60, None),
    ]
    assert query(tmp_path, health, as_of=day(2)) == [("held", day(2))]


def test_rows_that_move_between_pages_are_no_news_and_no_loss(tmp_path):
    store(tmp_path, {"a": {"": board(A=9, B=8), "?page=2": board(C=7, D=6)}}, day(1))
    pages = {"": board(N=1, M=2), "?page=2": board(A=9, B=8.5), "?page=3": board(C=7, D=6)}
    assert store(tmp_path, {"a": pages}, day(2)).ok
    assert [change[1:3] for change in news(tmp_path, 2)] == [
        ("added", "M"),
        ("added", "N"),
        ("revised", "B"),
    ]
    assert query(tmp_path, "SELECT first_seen FROM results WHERE method = 'D'") == [(day(1),)]

    report = store(
        tmp_path, {"a": {"": board(N=1, A=9, B=8.5), "?page=2": "failed"}}, day(3), complete=False
    )
    assert [problem.state for problem in report.sources[0].problems] == ["held", "failed"]

    pages = {"": board(N=1, M=2), "?page=2": board(A=9, B=8.5, C=7, D=6)}
    report = store(tmp_path, {"a": pages}, day(4))
    assert (report.ok, report.sources[0].results, report.changes) == (True, 6, {})


def test_a_result_on_several_pages_changes_once_and_stays_while_one_has_it(tmp_path):
    def page(**scores):
        return [claim(method, value, external_id=method) for method, value in scores.items()]

    store(tmp_path, {"a": {"": page(A=9, B=8, C=7), "more": page(A=9, B=8)}}, day(1))
    store(tmp_path, {"a": {"": page(A=8.5, B=8, C=7, D=1), "more": page(A=8.5, C=7, D=1)}}, day(2))
    assert [change[1:3] for change in news(tmp_path, 2)] == [("added", "D"), ("revised", "A")]


def test_rereads_corrections_and_late_parts_of_an_import_are_no_news(tmp_path):
    rows = board("Zorp", A=1, B=2)
    arrowed = [claim(c.entrant.method, c.value, metric="Zorp", direction="higher") for c in rows]
    part = Reading(claims=on("Part", A=3, B=2, C=1), loaded=3, total=3)
    archive = on("First", A=1) + on("Second", A=2)
    store(
        tmp_path,
        {
            "slow": {"": on("One", A=1), "late": "failed"},
            "plain": rows,
            "part": part,
            "zip": archive,
        },
        day(1),
    )
    (tmp_path / "sota.toml").write_text(
        '[[corrections]]\nreason = "a cost"\ndataset = "One"\ndirection = "lower"\n'
    )
    sources = {
        "slow": {"": "unchanged", "late": on("One", B=0.5)},
        "plain": arrowed,
        "part": Reading(claims=on("Part", A=3, B=2), loaded=2, total=9),
        "zip": Reading(claims=archive[:1], skips=Counter([f"{BARREN_FILE}: second.json is cut"])),
    }
    report = store(tmp_path, sources, day(2), reader="2")
    assert not report.changes
    assert "2 of 9 results" in report.sources[2].problems[0].message
    assert "second.json is cut" in report.sources[3].problems[0].message
    assert query(tmp_path, "SELECT method FROM leaders WHERE metric = 'Zorp'") == [("B",)]


def test_a_removed_source_keeps_its_history_unless_purged(tmp_path):
    store(tmp_path, {"kept": board(A=1), "purged": board(B=2)}, day(2))
    workspace = Workspace.locate(tmp_path)
    with open_for_write(workspace) as connection:
        for name in ("kept", "purged"):  # on a clock that was put back
            retire_source(connection, name, day(1))
        purge_sources(connection, workspace, ["purged"], day(1))
        derive(connection, workspace, day(2))
    assert query(tmp_path, "FROM results") == query(tmp_path, "FROM sources") == []
    assert query(tmp_path, "SELECT method, valid_to > valid_from FROM history") == [("A", True)]
