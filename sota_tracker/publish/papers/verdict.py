"""Whether "we beat the state of the art" holds, like for like and beyond noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Protocol as Interface

from sota_tracker.publish.papers.table import Cell, Outcome, Verdict
from sota_tracker.publish.phrases import (
    DIRECTIONS,
    Protocol,
    Row,
    count_decimal_places,
    format_protocol,
    score_text,
)

_SUMMARIES: dict[Outcome, str] = {
    "holds": "beats the state of the art, like for like and beyond noise",
    "unproven": "is ahead, but the claim is unproven",
    "within_noise": "cannot be told from the state of the art: its lead is within noise",
    "fails": "does not beat the state of the art",
    "depends_on_protocol": "does not beat the state of the art under every protocol",
    "not_comparable": "cannot be compared like for like",
}
_WEAKEST_FIRST: tuple[Outcome, ...] = ("fails", "within_noise", "unproven", "holds")
_MAX_PROTOCOL_LENGTH = 60


class SignificanceTester(Interface):
    """The database's own tests."""

    def lead(self, score: float, competitor: float, direction: str) -> float: ...

    def indistinguishable(
        self, score: float, error: float | None, competitor: Row
    ) -> bool | None: ...

    def sampling_error(self, score: float, competitor: Row) -> float | None: ...


@dataclass(frozen=True)
class OwnScore:
    """One of the user's numbers, on its board's scale."""

    method: str
    board: Row
    score: float
    text: str
    error: float | None = None
    error_text: str | None = None


def judge_score(
    own: OwnScore,
    protocol: Protocol | None,
    entries: Sequence[Row],
    tester: SignificanceTester,
    protocol_option: str = "--protocol",
) -> tuple[Cell, Verdict]:
    """`entries` are the board's, best first. Without a protocol, every group competes.

    The message has the outcome, the comparison that decides it, and at most one qualification.
    """
    cell = Cell(own.score, own.text, own.error_text)
    bests = _select_group_bests(entries)
    competitors = [best for best in bests if protocol in (None, best["protocol"])]
    if not competitors:
        reason = _explain_no_competitor(own.board, protocol, bests)
        return cell, _build_verdict(own, "not_comparable", [reason], [])
    comparisons = [_compare_scores(own, competitor, tester) for competitor in competitors]
    outcome, reason = min(comparisons, key=lambda each: _WEAKEST_FIRST.index(each[0]))
    ahead_count = sum(each != "fails" for each, _ in comparisons)
    cell.best = all(_measure_lead(own, competitor, tester) >= 0 for competitor in competitors)
    qualification = ""
    if outcome == "fails" and ahead_count:
        outcome = "depends_on_protocol"
        qualification = (
            f"It leads {ahead_count} of {len(comparisons)} protocols; "
            f"state yours with {protocol_option} KEY=VALUE."
        )
    elif protocol is None and cell.best and any(each["protocol"] for each in competitors):
        qualification = (
            f"This assumes that you used the same settings; {protocol_option} states yours."
        )
    elif bests[0] not in competitors and _measure_lead(own, bests[0], tester) < 0:
        qualification = f"Under another protocol, {_describe_result(bests[0])} is better."
    if any(c["disputes_leader"] and "direction" in c["kind"] for c in own.board["caveats"]):
        qualification = "The direction itself is in doubt: see the caveats."
        outcome = "unproven" if outcome == "holds" else outcome
    return cell, _build_verdict(own, outcome, [reason, qualification], competitors)


def _select_group_bests(entries: Sequence[Row]) -> list[Row]:
    """Of equal scores, the least certain one is the hardest to beat."""
    bests: dict[str, Row] = {}
    for entry in (each for each in entries if each["rank"] is not None):
        best = bests.setdefault(entry["group_id"], entry)
        if entry["rank"] == best["rank"]:
            bests[entry["group_id"]] = max(best, entry, key=lambda e: e["standard_error"] or 0)
    return list(bests.values())


def _compare_scores(
    own: OwnScore, competitor: Row, tester: SignificanceTester
) -> tuple[Outcome, str]:
    lead = _measure_lead(own, competitor, tester)
    error = own.error if own.error is not None else tester.sampling_error(own.score, competitor)
    tied = tester.indistinguishable(own.score, error, competitor)
    if lead == 0:
        return "fails", f"It equals {_describe_result(competitor)}."
    relation = "ahead of" if lead > 0 else "behind"
    gap = f"It is {abs(lead):.6g} {relation} {_describe_result(competitor)}"
    if tied is not None:
        test = f"{'within' if tied else 'beyond'} noise by {_describe_test(error, own, competitor)}"
        return "fails" if lead < 0 else "within_noise" if tied else "holds", f"{gap}, {test}."
    if lead < 0:
        return "fails", f"{gap}."
    if lead < 0.5 * 10 ** -count_decimal_places(competitor["decimals"], competitor["scale_factor"]):
        return "unproven", f"{gap}, which is less than the rounding of that number."
    if competitor["standard_error"] is None:
        return "unproven", f"{gap}, which has no uncertainty data, so noise cannot be ruled out."
    return "unproven", f"{gap}; give your standard error, as VALUE±ERROR, to test for noise."


def _describe_test(error: float | None, own: OwnScore, competitor: Row) -> str:
    errors = " and ".join(
        "unknown" if each is None else f"{each:.2g}"
        for each in (error, competitor["standard_error"])
    )
    basis = ", yours from the test set's size" if own.error is None and error is not None else ""
    return f"a z-test (standard errors {errors}{basis})"


def _measure_lead(own: OwnScore, competitor: Row, tester: SignificanceTester) -> float:
    return tester.lead(own.score, competitor["score"], own.board["direction"])


def _explain_no_competitor(board: Row, protocol: Protocol | None, bests: list[Row]) -> str:
    if board["direction"] == "unknown":
        return "Nothing says which direction is better; set it with a correction in sota.toml."
    if not bests:
        return "The board has no ranked result."
    return (
        f"No ranked result has your protocol ({format_protocol(protocol or {})}). "
        f"The best under another is {_describe_result(bests[0])}."
    )


def _describe_result(competitor: Row) -> str:
    settings = shorten(
        format_protocol(competitor["protocol"]), _MAX_PROTOCOL_LENGTH, placeholder="…"
    )
    score, source = score_text(competitor), competitor["source"]
    return f"{competitor['method']} ({score}; {settings}; source {source})"


def _build_verdict(
    own: OwnScore, outcome: Outcome, reasons: list[str], competitors: list[Row]
) -> Verdict:
    board = own.board
    message = (
        f"Verdict on {board['title']} ({DIRECTIONS[board['direction']]}): "
        f"{own.method} ({own.text}) {_SUMMARIES[outcome]}."
    )
    against = tuple(competitor["result_id"] for competitor in competitors)
    return Verdict(
        own.method, board["board_id"], outcome, " ".join([message, *reasons]).strip(), against
    )
