"""Says in words how a printed cell became a rank."""

from collections.abc import Iterator

from sota_tracker.publish.method_text import describe_identity
from sota_tracker.publish.phrases import DIRECTIONS, Row, format_protocol

_ERROR_BASES = {
    "stderr": "as printed",
    "interval": "from the printed interval",
    "test_size": "binomial, from the size of the test set",
}
_COPIES_NAMED = 10


def explain(traced: Row) -> list[dict[str, str]]:
    """The steps, in order, for a result as `store.trace` gives it."""
    stages = (_explain_origin, _explain_reading, _explain_meaning, _explain_standing)
    return [{"step": step, "text": text} for stage in stages for step, text in stage(traced)]


def _explain_origin(result: Row) -> Iterator[tuple[str, str]]:
    yield "source", f"{result['source']}, {result['source_url']}"
    yield "snapshot", f"{result['snapshot']}, {result['snapshot_file'] or 'no longer on disk'}"
    yield "cell", f"{result['locator']}, first seen {result['first_seen']:%Y-%m-%d %H:%M} UTC"
    if result["sentence"]:
        yield "sentence", result["sentence"]
    paper = " ".join(filter(None, (result["paper_title"], result["paper_url"])))
    yield "provenance", result["provenance"] + (f", in {paper}" if paper else "")


def _explain_reading(result: Row) -> Iterator[tuple[str, str]]:
    yield (
        "printed",
        f'"{result["value_text"]}" for "{result["method_text"]}" under "{result["metric_text"]}"',
    )
    qualities = [
        f"unit {result['unit'] or 'unstated'}",
        *(["approximate"] if result["approximate"] else []),
        f"{result['confidence']} confidence",
    ]
    yield "value", f"{result['value']:.15g} ({', '.join(qualities)})"
    yield "method", f"{result['method']} (id {result['method_id']})"
    yield from describe_identity(result["method"], result["identity"])


def _explain_meaning(result: Row) -> Iterator[tuple[str, str]]:
    board = result["board"]
    kept_apart = "" if board["identified"] else "; the dataset is a guess, so no source shares it"
    yield "board", f"{board['title']} (id {board['board_id']}){kept_apart}"
    if result["board_link"]:
        yield "merge", result["board_link"]
    for correction in board["corrections"]:
        yield "correction", correction
    score = f"{result['score']:.15g}"
    if result["scale_factor"] == 1:
        yield "score", f"{score}, not rescaled"
    else:
        yield (
            "score",
            f"{score}, the value times {result['scale_factor']:g}: "
            + (
                "its column holds fractions and the board is in percent"
                if result["scale_factor"] == 100
                else "its column holds percentages and the board is in points"
            ),
        )
    reason = f" ({board['direction_reason']})" if board["direction_reason"] else ""
    stated = result["source_direction"]
    dissent = "" if stated in ("unknown", board["direction"]) else f"; the source says {stated}"
    yield "direction", DIRECTIONS[board["direction"]] + reason + dissent
    only_describing = len(result["config"]) > len(result["protocol"])
    config = f" (the source states {format_protocol(result['config'])})" if only_describing else ""
    yield "protocol", format_protocol(result["protocol"]) + config


def _explain_standing(result: Row) -> Iterator[tuple[str, str]]:
    board, copies = result["board"], result["other_copies"]
    for copy in copies[:_COPIES_NAMED]:
        yield (
            "copy",
            f'"{copy["value_text"]}" in {copy["source"]}, {copy["source_url"]} '
            f"({copy['locator']}), counted as the same entry",
        )
    if len(copies) > _COPIES_NAMED:
        yield "copy", f"and {len(copies) - _COPIES_NAMED} more"
    yield "uncertainty", _explain_uncertainty(result)
    if result["rank"] is None:
        yield "rank", f"unranked: {result['unranked_reason']}"
    else:
        yield (
            "rank",
            f"{result['rank']} of {board['ranked']} on the board, "
            f"{result['group_rank']} of {result['group_size']} with this protocol",
        )
    for caveat in board["caveats"]:
        if caveat["severity"] == "high" or result["result_id"] in (caveat["result_ids"] or ()):
            yield "caveat", f"{caveat['kind']}: {caveat['message']}"


def _explain_uncertainty(result: Row) -> str:
    said = []
    if result["standard_error"] is not None:
        basis = _ERROR_BASES.get(result["error_basis"], result["error_basis"])
        said.append(f"standard error {result['standard_error']:.3g}, {basis}")
    if result["tied_with_leader"] is not None:
        can = "cannot" if result["tied_with_leader"] else "can"
        said.append(f"{can} be told from the leader by {result['board']['tie_test']}")
    return "; ".join(said) or "no standard error, interval or test size is known"
