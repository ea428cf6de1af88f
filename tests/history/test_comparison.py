"""The comparison of two readings, on its own: what is news and what holds a page."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker.records.claims import Measure
from sota_tracker.store.changes.cells import Cell, Column
from sota_tracker.store.changes.comparison import compare

NAMES = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy", "Juniper"]


def column(scores, metric="Accuracy", **labels):
    """`scores` maps a name, or (name, submitter), to a number as printed; or lists such pairs."""
    cells = []
    for row, (key, printed) in enumerate(scores.items() if isinstance(scores, dict) else scores):
        method, submitter = key if isinstance(key, tuple) else (key, None)
        decimals = len(str(printed).partition(".")[2])
        result_id = f"{metric} {key} {row if isinstance(scores, list) else ''}"
        seen = datetime(2026, 1, 1)
        cells.append(
            Cell(metric, result_id, method, submitter, "{}", float(printed), decimals, seen, None)
        )
    return Column(Measure(metric=metric, metric_text=metric, **labels), cells)


def board(*values):
    return dict(zip(NAMES, values, strict=False))


def news(old, new, **options):
    old, new = ([column(side)] if isinstance(side, dict) else side for side in (old, new))
    return sorted((c.kind, c.method) for c in compare(old, new, **options).changes)


def objection(old, new):
    old, new = ([column(side)] if isinstance(side, dict) else side for side in (old, new))
    return compare(old, new).objection


def test_added_revised_and_withdrawn_rows_are_told_apart():
    assert news({"A": 1, "B": 2, "C": 3}, {"A": 1, "B": 2.5, "D": 9}) == [
        ("added", "D"),
        ("revised", "B"),
        ("withdrawn", "C"),
    ]


@pytest.mark.parametrize(
    ("name", "value", "kinds"),
    [
        ("gpt-4", 71.3, ["renamed"]),
        ("gpt-4", 75.0, ["renamed", "revised"]),
        ("openai/GPT-4", 75.0, ["renamed", "revised"]),
        ("Something else", 71.3, ["renamed"]),
        ("GPT 4 Turbo", 75.0, ["added", "withdrawn"]),
    ],
)
def test_a_rename_needs_the_same_spelling_or_the_same_number(name, value, kinds):
    found = news({"GPT 4": 71.3, "B": 60}, {name: value, "B": 60})
    assert [kind for kind, _ in found] == kinds


def test_a_rename_in_one_table_is_found_while_another_keeps_the_name():
    other = column({"Net": 12.5}, dataset="Other")
    old, new = column({"Net": 71.3, "B": 1}), column({"Net Large": 71.3, "B": 1})
    assert news([old, other], [new, other]) == [("renamed", "Net Large")]


def test_a_saturated_score_does_not_make_a_newcomer_a_rename():
    assert news({"A": 100, "B": 100, "C": 5}, {"A": 100, "Zed": 100, "C": 5}) == [
        ("added", "Zed"),
        ("withdrawn", "B"),
    ]


def test_two_teams_baselines_are_not_revisions_of_each_other():
    first, second = {("baseline", "team 1"): 55}, {("baseline", "team 2"): 57}
    assert news(first, first | second) == [("added", "baseline")]
    assert compare([column(first)], [column(first | second)]).changes[0].note == "team 2"
    assert news(first | {"X": 1}, second | {"X": 1}) == [
        ("added", "baseline"),
        ("withdrawn", "baseline"),
    ]


def test_a_third_row_of_one_name_leaves_the_other_two_alone():
    old, new = [("run", 55), ("run", 57)], [("run", 50), ("run", 55), ("run", 57)]
    assert news([column(old)], [column(new)]) == [("added", "run")]


def test_a_renamed_and_moved_column_is_one_change():
    scores, others = board(91, 85, 70), board(9, 15, 30)
    old = [column(scores), column(others, "Error")]
    new = [column(others, "Error"), column(scores, "Consistency")]
    assert news(old, new) == [("renamed", None)]


@pytest.mark.parametrize(
    ("old", "new", "held"),
    [
        ((60, 50), (40, 33.3), False),
        ((0.91, 0.85, 0.7), (91.0, 85.0, 70.0), True),
        ((91.2, 85.4, 70.1), (0.91, 0.85, 0.70), True),
        ((0.91,), (91.0,), True),
        ((97.0, 91.5, 80.0), (3.0, 8.5, 20.0), True),
        ((0.5, 0.7), (-0.5, -0.7), True),
        ((60, 50), (66, 55), False),
        ((1260, 1250, 1145, 1131, 1020), (1360, 1350, 1245, 1231, 1120), False),
        ((60, 50, 45, 31, 20), (74, 65, 60.5, 47.9, 38), False),
    ],
)
def test_a_converted_column_is_one_change_and_held_if_it_flips(old, new, held):
    assert news(board(*old), board(*new)) == [("rescaled", None)]
    assert bool(objection(board(*old), board(*new))) == held


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ((90, 80), (91, 81)),
        ((1, 2), (2, 3)),
        ((40, 60), (60, 40)),
        ((50,), (25,)),
        ((5, 6), (7, 8)),
        ((80, 70), (90, 79)),
        ((80, 75, 70, 62, 55), (81, 76, 71, 63, 56)),
        ((80, 75, 70, 62, 55), (88, 79, 81, 66, 64)),
    ],
)
def test_ordinary_revisions_are_not_taken_for_a_rescale(old, new):
    assert {kind for kind, _ in news(board(*old), board(*new))} == {"revised"}
    assert objection(board(*old), board(*new)) is None


@pytest.mark.parametrize(("metric", "new"), [("Top-1", (80.5, 70.2)), ("Error", (0.195, 0.298))])
def test_a_column_converted_under_a_new_header_is_held(metric, new):
    old, new = [column(board(0.805, 0.702))], [column(board(*new), metric)]
    assert news(old, new) == [("renamed", None), ("rescaled", None)]
    assert "flipped" in objection(old, new)


def test_a_column_of_placeholders_holds_the_page():
    assert "is now 0" in objection(board(80, 70), board(0, 0))
    assert "is now 100" in objection(board(80, 70, 60), board(100, 100, 100))
    assert objection(board(80, 70), board(80, 80)) is None


@pytest.mark.parametrize(("left", "held"), [(4, False), (3, True), (1, True)])
def test_losing_a_table_holds_the_page_though_every_method_stays(left, held):
    tables = [column(board(n, n + 9), dataset=f"Set {n}") for n in range(4)]
    assert bool(objection(tables, tables[:left])) == held


def test_another_size_of_a_model_with_nearly_its_scores_is_no_rename():
    def reading(name, answered):
        return [column({name: 94.1, "B": 5}), column({name: answered, "B": 6}, "F1")]

    old = reading("Net 13B", 99.8)
    assert {kind for kind, _ in news(old, reading("Net-70B", 99.9))} == {"added", "withdrawn"}
    assert {kind for kind, _ in news(old, reading("Net-13B-hf", 99.9))} == {"renamed", "revised"}


def test_a_revision_on_the_night_of_a_rescale_is_still_reported():
    found = news(board(0.9, 0.8, 0.7, 0.6, 0.5), board(90, 80, 70, 60, 58.0))
    assert found == [("rescaled", None), ("revised", "Elm")]


@pytest.mark.parametrize(("left", "held"), [(6, False), (5, False), (4, True), (0, True)])
def test_losing_over_half_of_the_methods_holds_the_page(left, held):
    new = [column(board(*range(left)))] if left else []
    assert bool(objection(board(*range(10)), new)) == held


def test_respelling_every_method_loses_none():
    old = {f"Model {name} 7B": 50 + n for n, name in enumerate(NAMES)}
    new = {f"model-{name.lower()}-7b": 51 + n + n % 3 for n, name in enumerate(NAMES)}
    assert objection(old, new) is None


def test_a_flipped_direction_holds_the_page_unless_the_user_flipped_it():
    def stating(direction, **more):
        return [column(board(1, 2), direction=direction, **more)]

    assert "from higher to lower" in objection(stating("higher"), stating("lower"))
    assert objection(stating("unknown"), stating("higher")) is None
    assert objection(stating("unknown"), stating("lower"))
    assert objection(stating("unknown"), [column(board(1, 2), "Error rate")])
    assert objection(stating("higher"), stating("lower", direction_stated_by="user")) is None


def test_a_flipped_rank_column_matters_only_for_an_unknown_metric():
    def flipped(metric):
        sides = ([column(board(1, 2), metric, rank_direction=way)] for way in ("higher", "lower"))
        return objection(*sides)

    assert flipped("Zorp")
    assert flipped("Accuracy") is None


def test_a_new_benchmark_under_the_old_headers_is_one_change():
    old, new = board(90, 80, 70, 60), {"P": 30, "Q": 20, "R": 10, "Alder": 25}
    columns = [[column(side), column(side, "F1")] for side in (old, new)]
    assert news(*columns) == [("replaced", None)]


@pytest.mark.parametrize("scores", [(61, 42, 74, 58, 49, 67, 52, 70), (31, 12, 44, 28)])
def test_the_same_methods_with_unrelated_scores_are_a_new_benchmark(scores):
    old, new = board(*range(80, 80 + len(scores))), board(*scores)
    assert news(old, new) == [("replaced", None)]


def test_a_chance_match_of_numbers_does_not_hide_a_new_benchmark():
    old, new = board(*range(80, 90)), {f"Other {n}": 71 + n for n in range(10)}
    columns = [[column(side), column(side, "F1")] for side in (old, new)]
    assert news(*columns) == [("replaced", None)]


def test_a_purge_that_keeps_the_survivors_scores_is_no_new_benchmark():
    found = news(board(90, 80, 70, 60, 50), {"Alder": 90, "P": 1, "Q": 2})
    assert {kind for kind, _ in found} == {"added", "withdrawn"}


def test_what_only_a_newer_scraper_sees_is_no_news():
    old = [column({"A [1]": 71.5, "B": 2})]
    new = [column({"A": 71.5, "B": 3}), column({"A": 5, "B": 6}, "F1")]
    assert news(old, new, same_reader=False) == [("revised", "B")]


scores = st.dictionaries(st.sampled_from(NAMES), st.integers(1, 999), min_size=1)


@given(scores, scores)
def test_applying_the_changes_to_the_old_reading_gives_the_new_one(old, new):
    changes = compare([column(old)], [column(new)]).changes
    if any(change.method is None for change in changes):
        return
    replayed = dict(old)
    for change in changes:
        if change.kind in ("renamed", "withdrawn"):
            assert replayed.pop(change.old_name or change.method) == change.old_value
        if change.new_value is not None:
            replayed[change.method] = change.new_value
    assert replayed == new
