"""A Codabench phase's leaderboard: submissions with a score for each task and column."""

from typing import Any
from urllib.parse import urljoin

from sota_tracker.records import Document, Entrant, Link, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text


def scrape_codabench(document: Document) -> Reading | None:
    board = fields.get_json_object(document, "submissions", "tasks")
    submissions = fields.to_list(board.get("submissions"))
    if not (
        fields.has_record_with(board.get("tasks"), "columns")
        or fields.has_record_with(submissions, "owner")
    ):
        return None
    collector = ClaimCollector(document, fields.to_text(board.get("title")) or "Codabench")
    for number, submission in enumerate(submissions):
        with collector.record():
            entrant = _build_entrant(submission)
            if not submission["scores"]:
                collector.skip("no value")
            for position, score in enumerate(submission["scores"]):
                with collector.record():
                    locator = f"/submissions/{number}/scores/{position}/score"
                    collector.add(_measure(board, score), entrant, score["score"], locator)
    collector.reading.loaded = len(submissions)
    collector.reading.total = fields.to_count(board.get("count"))
    if following := fields.to_text(board.get("next")):
        collector.reading.links.append(Link(urljoin(document.url, following), "page"))
    return collector.finish()


def _build_entrant(submission: dict[str, Any]) -> Entrant:
    team = fields.get_section(submission, "organization").get("name")
    identity = fields.to_texts(id=submission.get("id"), queue=submission.get("queue_name"))
    return build_entrant(
        team or submission["owner"],
        submitter=fields.to_text(submission.get("owner")),
        external_id="/".join(identity.values()) or None,
        provenance="official",
        result_date=fields.to_date(submission.get("created_when")),
        organisation=fields.to_text(team),
        details=fields.to_texts(**fields.get_section(submission, "fact_sheet_answers")),
    )


def _measure(board: dict[str, Any], score: dict[str, Any]) -> Measure:
    tasks = [fields.get_section(task) for task in fields.to_list(board["tasks"])]
    task = next((t for t in tasks if t.get("id") == score.get("task_id", t.get("id"))), {})
    key, wanted = (
        ("key", score["column_key"]) if "column_key" in score else ("index", score["index"])
    )
    column: dict[str, Any] = next(
        (c for c in fields.to_list(task.get("columns")) if c.get(key) == wanted), {}
    )
    title = require_text(column.get("title") or score.get("column_key"), "metric name")
    sorting = column.get("sorting")
    return Measure(
        metric=title,
        metric_text=title,
        # The reply does not name its competition, and task names such as "Test" are not unique.
        dataset=f"Codabench phase {board.get('id', '')}".strip(),
        split=fields.to_text(task.get("name")),
        direction=fields.to_direction(lower_is_better=sorting and sorting == "asc"),
    )
