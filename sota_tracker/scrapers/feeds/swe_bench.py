"""SWE-bench's `leaderboards.json`: several boards of agents, some with per-instance outcomes."""

from collections import Counter
from typing import Any

from sota_tracker.records import Document, Entrant, Measure, Reading
from sota_tracker.registry.names import normalize_key
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, require_text

_BASH_ONLY = "bash-only"  # the Verified instances, with one fixed scaffold left out of the names
_BASH_SCAFFOLD = "mini-SWE-agent"


def scrape_swe_bench(document: Document) -> Reading | None:
    boards = fields.to_list(fields.get_json_object(document).get("leaderboards"))
    if not any(
        fields.has_record_with(fields.get_section(b).get("results"), "resolved") for b in boards
    ):
        return None
    collector = ClaimCollector(document, "SWE-bench")
    for number, board in enumerate(boards):
        with collector.record():
            _read_board(collector, board, f"/leaderboards/{number}/results")
    return collector.finish()


def _read_board(collector: ClaimCollector, board: dict[str, Any], at: str) -> None:
    name = require_text(board["name"], "board name")
    variant = {"Test": "", _BASH_ONLY: "Verified"}.get(name, name)
    measure = Measure(
        metric="resolved",
        metric_text="resolved",
        dataset=f"SWE-bench {variant}".strip(),
        split=name if name == _BASH_ONLY else None,
        dataset_declared=True,
        unit="percent",
        direction="higher",
    )
    rows = fields.to_list(board["results"])
    names = Counter(fields.to_text(fields.get_section(row).get("name")) for row in rows)
    for number, row in enumerate(rows):
        with collector.record():
            entrant = _build_entrant(row, name)
            items = _read_outcomes(fields.get_section(row, "per_instance_details"))
            config = fields.to_texts(
                attempts=_get_tag(row, "System: Attempts - "),
                submission=row.get("folder") if names[entrant.method_text] > 1 else None,
            )
            locator = f"{at}/{number}/resolved"
            collector.add(
                measure, entrant, row.get("resolved"), locator, config=config, items=items
            )


def _build_entrant(row: dict[str, Any], board: str) -> Entrant:
    name = require_text(row.get("name"), "method name")
    # The maintainers' own runs. They had the bash-only board until September 2026.
    is_maintainers_run = board == _BASH_ONLY or bool(row.get("mini-swe-agent_version"))
    scaffold = _BASH_SCAFFOLD if is_maintainers_run else _get_unnamed_agent(row, name)
    is_scaffold_named = scaffold is None or normalize_key(scaffold) in normalize_key(name)
    folder = fields.to_text(row.get("folder"))
    checked = row.get("checked") is True  # may also be a sentence that starts with "false"
    return Entrant(
        method=name if is_scaffold_named else f"{scaffold} + {name}",
        method_text=name,
        external_id=folder and f"{board}/{folder}",
        unranked_reason=fields.to_text(row.get("warning") or None),
        provenance="official" if checked or is_maintainers_run else "self_reported",
        result_date=fields.to_date(row.get("date")),
        organisation=_get_tag(row, "Org: ") or fields.to_text(row.get("agent_org")),
        open_weights=fields.to_flag(row.get("os_model")),
        cost=fields.to_amount(row.get("cost")) or None,
        details=fields.to_texts(
            verified=None if row.get("checked") is None else checked,
            model=_get_tag(row, "Model: "),
            open_scaffold=row.get("os_system"),
            scaffold_version=row.get("mini-swe-agent_version"),
            cost_per_instance=row.get("instance_cost"),
            calls_per_instance=row.get("instance_calls"),
            site=next(iter(fields.to_list(row.get("site"))), None),
            logs=row.get("logs") or None,
            trajectories=row.get("trajs") or None,
        ),
    )


def _get_unnamed_agent(row: dict[str, Any], name: str) -> str | None:
    """Return the row's agent if `name` is only that of its model."""
    model = fields.to_text(row.get("model_display"))
    is_model_name = model is not None and name.partition(" (")[0] == model
    return fields.to_text(row.get("agent")) if is_model_name else None


def _get_tag(row: dict[str, Any], prefix: str) -> str | None:
    tags = map(str, fields.to_list(row.get("tags")))
    return ", ".join(tag.removeprefix(prefix) for tag in tags if tag.startswith(prefix)) or None


def _read_outcomes(instances: dict[str, Any]) -> dict[str, float] | None:
    """In percent, like the score that they should average to."""
    resolved = {name: fields.get_section(run).get("resolved") for name, run in instances.items()}
    return {name: 100.0 * done for name, done in resolved.items() if isinstance(done, bool)} or None
