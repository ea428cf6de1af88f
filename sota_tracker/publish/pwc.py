"""Writes results in the layout of the Papers with Code evaluation tables."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import TextIO

from sota_tracker.publish.delimited import to_json_text
from sota_tracker.publish.escaping import validate_web_url
from sota_tracker.publish.phrases import Row, count_decimal_places

_UNKNOWN_DIRECTION = "the direction of the metric is unknown"
_EXTRA_DATA = "extra training data"


def write_pwc(results: Iterable[Row], stream: TextIO) -> None:
    """`results` come in order of task, dataset and split. One dataset is in memory at a time."""
    stream.write("[")
    for position, (task, of_task) in enumerate(groupby(results, itemgetter("task"))):
        stream.write(
            f'{"," if position else ""}\n{{"task": {to_json_text(task)}, "description": "", '
            '"categories": [], "synonyms": [], "source_link": null, "subtasks": [], "datasets": ['
        )
        datasets = groupby(of_task, itemgetter("dataset", "own_document"))
        for place, (_, of_dataset) in enumerate(datasets):
            stream.write(
                f"{',' if place else ''}\n{to_json_text(_build_dataset(list(of_dataset)))}"
            )
        stream.write("]}")
    stream.write("\n]\n")


def _build_dataset(results: list[Row]) -> Row:
    entries = (result for result in results if result["is_primary"])
    tables = {
        split: _build_table(list(rows)) for split, rows in groupby(entries, itemgetter("split"))
    }
    credits = {result["source"]: result for result in results}.values()
    return {
        "dataset": results[0]["dataset"],
        "description": f"Results from {', '.join(sorted({*map(_format_credit, results)}))}.",
        "dataset_links": [
            link for row in credits for link in _build_links(_format_credit(row), row["source_url"])
        ],
        "dataset_citations": [],
        "sota": tables.pop(None, None) or _build_table([]),
        "subdatasets": [{"subdataset": split, "sota": table} for split, table in tables.items()],
    }


def _build_table(entries: list[Row]) -> Row:
    directions = {entry["metric"]: entry["direction"] for entry in entries}
    table: Row = {"metrics": list(directions), "directions": directions, "rows": []}
    for row in _build_rows(entries):  # readers of this layout rank whatever is in `rows`
        competes = row["unranked_reason"] in (None, _UNKNOWN_DIRECTION)
        table.setdefault("rows" if competes else "unranked_rows", []).append(row)
    return table


def _build_rows(entries: list[Row]) -> Iterator[Row]:
    """The metrics of one system in one document share a row, unless a metric comes twice."""
    rows: dict[tuple[object, ...], Row] = {}
    seen: dict[tuple[object, ...], int] = {}
    system = itemgetter("method_id", "submitter", "source_url", "paper_url", "unranked_reason")
    for entry in entries:
        key = (*system(entry), *entry["protocol"].items())
        repeat = seen[key, entry["metric"]] = seen.get((key, entry["metric"]), 0) + 1
        if (key, repeat) not in rows:
            rows[key, repeat] = _build_row(entry)
        rows[key, repeat]["metrics"][entry["metric"]] = _format_exact_score(entry)
    yield from rows.values()


def _build_row(entry: Row) -> Row:
    return {
        "model_name": entry["method"],
        "metrics": {},
        "paper_title": entry["paper_title"] or "",
        "paper_url": validate_web_url(entry["paper_url"]) or "",
        "paper_date": entry["result_date"],
        "code_links": _build_links("Code", entry["code_url"]),
        "model_links": [],
        "uses_additional_data": entry["protocol"].get(_EXTRA_DATA, "false") != "false",
        "protocol": entry["protocol"],
        "unranked_reason": entry["unranked_reason"],
        "source": entry["source_credit"],
        "licence": entry["source_licence"],
    }


def _format_exact_score(entry: Row) -> str:
    places = count_decimal_places(entry["decimals"], entry["scale_factor"])
    text = f"{entry['score']:.{places}f}"
    return text if float(text) == entry["score"] else repr(entry["score"])


def _format_credit(result: Row) -> str:
    return f"{result['source_credit']} (licence: {result['source_licence'] or 'not stated'})"


def _build_links(title: str, url: str | None) -> list[Row]:
    address = validate_web_url(url)
    return [{"title": title, "url": address}] if address else []
