from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.stores import claim, query, store

from sota_tracker import Tracker
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.store.board_links.clustering import Overlap, link_series
from sota_tracker.store.board_links.labels import LabelReader, Series

BASELINES = {"Heron": 71.3, "Egret": 68.9, "Ibis": 64.2}
OTHER_BASELINES = {"Stork": 51.7, "Crane": 48.1, "Rail": 44.6}
BOARDS = "SELECT dataset, split, metric, leader, disputed FROM boards ORDER BY ALL"


def build_column(scores, **labels):
    return [claim(method, value, **labels) for method, value in scores.items()]


def test_three_shared_numbers_merge_columns_whatever_they_are_called(boards):
    boards.store(
        a=build_column(BASELINES, split="test"),
        b=build_column(
            {name: round(value / 100, 3) for name, value in BASELINES.items()} | {"Swift": 0.801},
            dataset="Main results",
            dataset_declared=False,
        ),
    )
    assert boards.rows(BOARDS) == [("Example Bench", "test", "Accuracy", "Swift", False)]
    steps = {step["step"]: step["text"] for step in Tracker(boards.folder).why("swift")["steps"]}
    assert "3 methods the same numbers" in steps["merge"]
    assert "Egret" in steps["merge"]


def test_shared_numbers_settle_the_split_of_that_column_only(boards):
    boards.store(
        a=build_column(BASELINES, split="test"),
        b=build_column(BASELINES | {"Swift": 80.1}),
        c=build_column({"Martin": 90.4}),
    )
    assert boards.rows(BOARDS) == [
        ("Example Bench", "test", "Accuracy", "Swift", True),
        ("Example Bench", None, "Accuracy", "Martin", False),
    ]
    assert "It holds a better score, Martin (90.4)" in boards.caveat("related_board")


@pytest.mark.parametrize(
    "scores",
    [
        {"Heron": 71.3, "Egret": 68.9},
        BASELINES | {"Stork": 31.2, "Crane": 29.9},
        {"Tern": 50.0, "Skua": 75.0, "Auk": 100.0},
    ],
    ids=["two shared pairs", "contradictions", "round numbers"],
)
def test_weak_evidence_does_not_merge(boards, scores):
    round_numbers = {"Tern": 50.0, "Skua": 75.0, "Auk": 100.0}
    boards.store(
        a=build_column(BASELINES | OTHER_BASELINES | round_numbers),
        b=build_column(scores, dataset="Other Bench"),
    )
    assert len(boards.rows(BOARDS)) == 2


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ({"split": "val"}, {"split": "test"}),
        ({"dataset": "MMLU"}, {"dataset": "HellaSwag"}),
        ({"metric": "Precision"}, {"metric": "Recall"}),
        ({"dataset": "Example Bench v1"}, {"dataset": "Example Bench v2"}),
    ],
)
def test_conflicting_labels_stay_apart_and_dispute_the_lower_leader(boards, left, right):
    boards.store(
        a=build_column(BASELINES, **left), b=build_column(BASELINES | {"Swift": 80.1}, **right)
    )
    assert boards.leaders == [("Heron", True), ("Swift", False)]


@pytest.mark.parametrize("setting_count", [2, 4])
def test_column_with_several_settings_does_not_join_the_board_of_one(boards, setting_count):
    horizons = [
        claim(method, round(value + step, 1), config={"horizon": str(step)})
        for method, value in BASELINES.items()
        for step in range(setting_count)
    ]
    boards.store(a=build_column(BASELINES, split="short"), b=horizons)
    assert len(boards.rows(BOARDS)) == 2


def test_columns_of_one_table_are_neither_merged_nor_related(boards):
    boards.store(a=build_column(BASELINES) + build_column(BASELINES, dataset="Other Bench"))
    assert len(boards.rows(BOARDS)) == 2
    assert not boards.caveat("related_board")


def test_outcome_is_the_same_in_any_order_and_after_a_withdrawal(tmp_path):
    sources = {
        "a": build_column(BASELINES, split="val"),
        "b": build_column(BASELINES | OTHER_BASELINES | {"Swift": 80.1}),
        "c": build_column(OTHER_BASELINES, split="test"),
    }
    state = """SELECT result_id, board_id, rank, disputed, message FROM results
        JOIN boards USING (board_id) LEFT JOIN caveats USING (board_id) ORDER BY ALL"""
    store(tmp_path / "together", sources)
    for name in "cba":
        store(tmp_path / "incremental", {name: sources[name]})
    assert query(tmp_path / "incremental", state) == query(tmp_path / "together", state)
    splits = query(tmp_path / "together", "SELECT split FROM boards ORDER BY split")
    assert splits == [("test",), ("val",)]

    unrelated = build_column({"Gull": 12.3, "Tern": 11.1, "Skua": 10.4}, dataset="Other Bench")
    store(tmp_path / "incremental", {"a": unrelated, "c": unrelated}, accept="ac")
    swift = "SELECT split FROM results WHERE method = 'Swift'"
    assert query(tmp_path / "incremental", swift) == [(None,)]


def test_exclusion_on_a_board_reaches_the_columns_merged_into_it(boards):
    boards.store(
        a=build_column(BASELINES, split="test"), b=build_column(BASELINES, dataset="Other name")
    )
    boards.correct(
        '[[corrections]]\ndataset = "Example Bench"\nmethod = "Heron"\nexclude = true\n'
        'reason = "Retracted"\n'
    )
    assert boards.leaders == [("Egret", False)]


def test_suggested_corrections_merge_the_related_boards_and_similar_methods(boards):
    boards.store(
        a=build_column(BASELINES | {"Kingfisher": 55.2}, split="test"),
        b=build_column(
            {"Heron": 71.3, "Egret": 68.9, "Swift": 80.1, "Kingfishr": 55.2},
            dataset='Our "main" results',
            metric="Quality",
            dataset_declared=False,
        ),
    )
    assert len(boards.rows(BOARDS)) == 2
    boards.correct(Tracker(boards.folder).suggest_corrections())
    assert boards.rows(BOARDS) == [("Example Bench", "test", "Accuracy", "Swift", False)]
    assert boards.rows("SELECT entries FROM boards") == [(5,)]
    assert Tracker(boards.folder).suggest_corrections() == ""


def build_series(index, split, table):
    return Series(
        f"s{index}", f"board-{split}", None, "Example", split, "Accuracy", None, "higher", True,
        split is not None, False, False, "source", [table],
    )  # fmt: skip


@given(
    st.lists(
        st.tuples(st.sampled_from([None, "val", "test"]), st.integers(0, 4)), min_size=2, max_size=5
    ),
    st.randoms(),
)
def test_links_never_move_a_stated_split_and_ignore_input_order(columns, random):
    series = [build_series(index, *column) for index, column in enumerate(columns)]
    overlaps = [
        Overlap(left.series_id, right.series_id, random.randint(2, 5), 0, [])
        for left, right in permutations(series, 2)
        if left < right and random.random() < 0.6
    ]
    read_label = LabelReader(get_builtin_registry()).read_label
    links = link_series(series, overlaps, read_label)
    assert all(link.series.split is None for link in links)
    reordered = link_series(series[::-1], overlaps[::-1], read_label)
    assert sorted(links) == sorted(reordered)
