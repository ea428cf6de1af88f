"""Lays out boards and search hits for a person to read."""

from collections.abc import Iterator

from sota_tracker.publish.method_text import describe_unknown, format_fact
from sota_tracker.publish.phrases import (
    ARROWS,
    DIRECTIONS,
    Row,
    find_differing_keys,
    find_shared_settings,
    format_protocol,
    format_spread,
    score_text,
)


def format_board_heading(board: Row) -> Iterator[str]:
    unit = f", in {board['unit']}" if board["unit"] not in (None, "fraction") else ""
    yield f"{board['title']}{unit} ({DIRECTIONS[board['direction']]})"
    if evidence := board["leader_evidence"]:
        yield from _describe_leader(board["leader"], evidence)
    for caveat in board["caveats"]:
        if caveat["severity"] != "low":
            yield f"Caveat ({caveat['kind']}): {caveat['message']}"
    for caveat in board["caveats"]:
        if caveat["severity"] == "low":
            yield f"Note ({caveat['kind']}): {caveat['message']}"
    for correction in board["corrections"]:
        yield f"Correction: {correction}"
    yield ""


def _describe_leader(leader: str, evidence: Row) -> Iterator[str]:
    yield (
        f"Leader ({evidence['standing']}): {leader}, from {evidence['document']}. "
        f"{evidence['measured_by']}. {evidence['settings']}."
    )
    if best := evidence["main_protocol_best"]:
        yield "Best of the main protocol ({settings}): {method}, {score:g}.".format_map(best)


def build_board_rows(board: Row) -> list[Row]:
    """Only the columns that say something about these entries."""
    keys = find_differing_keys(entry["protocol"] for entry in board["rows"])
    rows = [_build_board_row(entry, keys, board) for entry in board["rows"]]
    used = {name for row in rows for name, value in row.items() if value is not None}
    return [{name: value for name, value in row.items() if name in used} for row in rows]


def _build_board_row(entry: Row, keys: list[str], board: Row) -> Row:
    spread = format_spread(entry)
    remarks = [
        entry["unranked_reason"] if board["direction"] != "unknown" else None,
        entry["tied_with_leader"] and "statistical tie with the leader",
        entry["rank"] == 1 and board["disputed"] and "disputed",
        entry["scale_factor"] != 1 and f"printed as {entry['value_text']}",
    ]
    return {
        "rank": entry["rank"],
        "method": entry["display_name"],
        "by": entry["submitter"] if entry["submitter"] != entry["method"] else None,
        "score": "~" * entry["approximate"]
        + score_text(entry)
        + (f" ± {spread}" if spread else ""),
        "protocol": format_protocol(entry["protocol"], keys) if keys else None,
        "in group": entry["group_rank"] if board["groups"] > 1 else None,
        "size": format_fact(entry["parameters"]),
        "date": entry["result_date"],
        "provenance": entry["provenance"] if entry["provenance"] != "unknown" else None,
        "sources": ", ".join(entry["sources"]),
        "result": entry["result_id"],
        "note": "; ".join(filter(None, remarks)) or None,
    }


def format_board_footer(board: Row) -> Iterator[str]:
    rows, matching, entries = board["rows"], board["matching"], board["entries"]
    if matching < entries:
        yield (
            f"{matching} of {entries} entries pass the filters. Ranks are those of the whole board."
        )
    yield from describe_unknown(board["unknown"], "Entries")
    if len(rows) < matching:
        yield f"The first {len(rows)} of {matching} entries; --top 0 shows all."
    if common := find_shared_settings([entry["protocol"] for entry in rows]):
        yield f"Protocol of these results: {format_protocol(common)}."
    if board["direction_reason"]:
        yield f"Direction: {board['direction_reason']}."
    if board["ranked"] > 1 and not board["tie_test"]:
        yield "No uncertainty data: small gaps may be noise."
    yield f"Board {board['board_id']}. `sota why RESULT` traces a number to its cell."


def search_row(hit: Row) -> Row:
    doubt = " (disputed)" if hit["disputed"] and hit["rank"] == 1 else ""
    return {
        "match": hit["kind"],
        "board": f"{hit['title']} {ARROWS.get(hit['direction'], '')}".strip(),
        "method": hit["method"] and hit["method"] + doubt,
        "score": hit["score"],
        "rank": f"{hit['rank']} of {hit['ranked']}" if hit["rank"] else "unranked",
        "board id": hit["board_id"],
        "result": hit["result_id"],
    }
