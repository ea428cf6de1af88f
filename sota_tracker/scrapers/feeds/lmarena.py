"""LMArena ratings: the official JSON and Parquet files, and a third party's daily copies."""

import re
from typing import Any
from urllib.parse import quote, urljoin

from sota_tracker.records import Document, Link, Measure, Reading
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import ClaimCollector, build_entrant, require_text
from sota_tracker.scrapers.formats.parquet import iter_parquet_rows

_STYLE_CONTROL = re.compile(r"[-_]style[-_]control")


def scrape_lmarena(document: Document) -> Reading | None:
    collector = ClaimCollector(document, "LMArena")
    data = fields.get_json_object(document)
    if fields.is_parquet_with(document, b"leaderboard_publish_date", b"model_name"):
        _read_parquet(collector)
    elif "leaderboard" in fields.get_section(data, "meta") and "models" in data:
        _read_daily(collector, data)
    elif data.keys() == {"date", "path"} and document.path.name == "latest.json":
        _follow_latest(collector, data)
    elif any(fields.has_record_with(models, "rating", "rating_q975") for models in data.values()):
        _read_categories(collector, data)
    else:
        return None
    return collector.finish()


def _measure(arena: str, category: object, column: str) -> Measure:
    return Measure(
        metric="Arena score",
        metric_text=column,
        dataset="LMArena",
        split=fields.split_of(_STYLE_CONTROL.sub("", arena), category),
        dataset_declared=True,
        direction="higher",
    )


def _build_config(arena: str) -> dict[str, str]:
    return fields.to_texts(style_control=_STYLE_CONTROL.search(arena) is not None)


def _open_weights(licence: object) -> bool | None:
    name = (fields.to_text(licence) or "unknown").lower()
    return None if name in ("unknown", "other") else name != "proprietary"


def _read_categories(collector: ClaimCollector, categories: dict[str, Any]) -> None:
    arena = fields.get_file_stem(collector.document).removeprefix("leaderboard-")
    config = _build_config(arena)
    for category, models in categories.items():
        measure = _measure(arena, category, "rating")
        with collector.record():
            for model, row in models.items():
                with collector.record():
                    collector.add(
                        measure,
                        build_entrant(model, provenance="official"),
                        row["rating"],
                        fields.format_pointer(category, model, "rating"),
                        config=config,
                        ci_low=fields.to_number(row.get("rating_q025")),
                        ci_high=fields.to_number(row.get("rating_q975")),
                    )


def _read_parquet(collector: ClaimCollector) -> None:
    arena = collector.document.path.parent.name
    config = _build_config(arena)
    for number, row in enumerate(iter_parquet_rows(collector.document), 1):
        with collector.record():
            column, bounds = ("rating", "rating") if "rating" in row else ("score", "score_ci")
            entrant = build_entrant(
                row["model_name"],
                provenance="official",
                result_date=fields.to_date(row["leaderboard_publish_date"]),
                organisation=fields.to_text(row.get("organization")),
                open_weights=_open_weights(row.get("license")),
                details=fields.to_texts(licence=row.get("license")),
            )
            collector.add(
                _measure(arena, row.get("category"), column),
                entrant,
                row[column],
                f"row {number}, column {column}",
                config=config,
                ci_low=fields.to_number(row.get(f"{bounds}_lower")),
                ci_high=fields.to_number(row.get(f"{bounds}_upper")),
                n=fields.to_count(row.get("vote_count") or row.get("session_count")),
            )


def _follow_latest(collector: ClaimCollector, latest: dict[str, Any]) -> None:
    """Each day's copy holds a varying part of the board, so it withdraws nothing from the last."""
    with collector.record():
        url = urljoin(collector.document.url, f"{quote(latest['path'])}/text.json")
        collector.reading.links.append(Link(url, "paper"))


def _read_daily(collector: ClaimCollector, data: dict[str, Any]) -> None:
    meta = data["meta"]
    for number, row in enumerate(fields.to_list(data["models"])):
        with collector.record():
            entrant = build_entrant(
                row.get("model"),
                provenance="secondary",
                result_date=fields.to_date(meta.get("fetched_at")),
                organisation=fields.to_text(row.get("vendor")),
                open_weights=_open_weights(row.get("license")),
            )
            score, margin = fields.to_number(row.get("score")), fields.to_amount(row.get("ci"))
            interval = (
                {"ci_low": score - margin, "ci_high": score + margin} if score and margin else {}
            )
            collector.add(
                _measure(require_text(meta["leaderboard"], "board name"), None, "score"),
                entrant,
                row.get("score"),
                f"/models/{number}/score",
                n=fields.to_count(row.get("votes")),
                **interval,
            )
