"""What a night does to a document's state, without a database."""

from datetime import datetime, timedelta

import pytest

from sota_tracker.records.crawls import Capture, Crawl, Visit
from sota_tracker.store.documents import DocumentState
from sota_tracker.store.health import Case, compute_next_state

START = datetime(2026, 3, 1, 3)


def known(results=5, reached_by="item", **more):
    return DocumentState(
        "a", "page", START, "ok", reached_by, result_count=results, accepted_snapshot="1", **more
    )


def night(state, day, outcome, **crawl):
    visit = outcome and Visit(
        document="page",
        outcome=outcome,
        reached_by=state.reached_by,
        capture=Capture(url="page", snapshot="1") if outcome == "unchanged" else None,
    )
    case = Case(Crawl(source="a", location="a", **crawl), state, False, visit)
    return compute_next_state(case, START + timedelta(days=day), unreachable=False)


@pytest.mark.parametrize("outcome", ["gone", None], ids=["404", "dropped from its index"])
def test_a_missing_page_is_held_for_seven_nights_and_then_archived(outcome):
    state, states = known(), []
    for day in (0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8):
        state = night(state, day, outcome)
        states.append(state.state)
    assert states == ["held"] * 9 + ["archived"] * 2
    assert (state.result_count, state.stale_since) == (5, START)
    back = night(state, 9, "unchanged")
    assert (back.state, back.stale_since, back.missing_since) == ("ok", None, None)


def test_a_server_that_keeps_failing_is_never_archived():
    assert night(night(known(), 0, "failed"), 30, "failed").state == "failed"


@pytest.mark.parametrize("outcome", ["gone", "failed", None])
def test_a_paper_keeps_its_results_when_it_leaves_the_feed(outcome):
    paper = known(reached_by="paper")
    assert night(paper, 1, outcome) == paper


def test_a_page_that_never_had_results_is_a_skip_unless_the_user_named_it():
    assert night(known(0), 0, "gone").state == "skipped"
    assert night(known(0), 0, None) is None
    assert night(night(known(0, "start"), 0, "gone"), 30, "gone").state == "failed"


def test_a_broken_link_fails_runs_for_seven_nights_only():
    broken = night(known(0), 0, "failed")
    assert [night(broken, day, "failed").state for day in (6, 7)] == ["failed", "skipped"]


@pytest.mark.parametrize(
    "crawl", [{"complete": False}, {"offline": True}, {"met_earlier": frozenset({"page"})}]
)
def test_a_page_that_was_not_looked_for_has_not_dropped_out(crawl):
    assert night(known(), 1, None, **crawl) == known()


def test_reading_a_snapshot_does_not_make_a_dead_page_fresh():
    gone = night(known(last_success=START), 1, "gone")
    assert night(gone, 2, "unchanged", offline=True).stale_since == gone.stale_since
    assert night(known(last_success=START), 2, "unchanged", offline=True).last_success == START
