"""Scores per test item. Each system gets one claim: the mean, with the items that it averages."""

import unicodedata
from collections import Counter, defaultdict
from statistics import fmean

from sota_tracker.records import Document, Measure, Reading
from sota_tracker.registry.names import normalize_key
from sota_tracker.scrapers.feeds import fields
from sota_tracker.scrapers.feeds.claim_collector import (
    ClaimCollector,
    SkipError,
    build_entrant,
    require_text,
)
from sota_tracker.scrapers.feeds.item_rows import ItemTable, Row, find_item_table, load_words
from sota_tracker.tables.values.cells import detect_decimal_mark, is_missing, parse_score

Labels = tuple[tuple[str, str], ...]  # the dataset, split and metric that a row states
Column = dict[str, dict[str, list[float]]]  # system, item: its score in each sample


def scrape_per_item(document: Document) -> Reading | None:
    table = find_item_table(document)
    if table is None or not _has_several_items_each(table):
        return None
    collector = ClaimCollector(document, "Per-item scores")
    for header in table.scores:
        for labels, column in _build_columns(collector, table, header).items():
            _drop_markers(collector, column)
            _add_means(collector, header, dict(labels), column)
    return collector.finish()


def _has_several_items_each(table: ItemTable) -> bool:
    """A leaderboard may have an `id` column too, but no two of its rows share an id."""
    pairs = {(str(row.get(table.system)), str(row.get(table.item))) for row in table.rows if row}
    systems, items = Counter(s for s, _ in pairs), Counter(item for _, item in pairs)
    shared = max(items.values()) > 1 or normalize_key(table.item) not in ("id", "idx", "index")
    return shared and max(systems.values()) > 1


def _build_columns(
    collector: ClaimCollector, table: ItemTable, header: str
) -> dict[Labels, Column]:
    printed = {cell.lstrip("-") for row in table.rows if isinstance(cell := row.get(header), str)}
    # A score of one item is never in the thousands, so "0,5" and "1,250" are both decimals.
    decimal = collector.document.definition.decimal or detect_decimal_mark(printed) or ","
    columns: dict[Labels, Column] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for row in table.rows:
        with collector.record():
            system = _require_plain_text(row[table.system], "method name")
            item = _require_plain_text(row[table.item], "item")
            score = _score(row.get(header), decimal)
            columns[_read_labels(table, row)][system][item].append(score)
    return columns


def _require_plain_text(cell: object, what: str) -> str:
    return unicodedata.normalize("NFKC", require_text(cell, what))


def _read_labels(table: ItemTable, row: Row) -> Labels:
    return tuple((role, fields.to_text(row.get(key)) or "") for role, key in table.labels.items())


def _score(cell: object, decimal: str) -> float:
    if (value := fields.to_number(cell)) is not None:
        return value
    printed = _require_plain_text(cell, "value")
    if is_missing(printed):
        raise SkipError("no value")
    if (truth := load_words()["truth"].get(printed.lower())) is not None:
        return float(truth)
    if (score := parse_score(printed, decimal)) is None:
        raise SkipError("value is not a number")
    return score.value


def _collect_scores(column: Column) -> set[float]:
    return {score for items in column.values() for samples in items.values() for score in samples}


def _drop_markers(collector: ClaimCollector, column: Column) -> None:
    """-1 is a score among other negative ones, and on a scale of only -1, 0 and 1 or -1 and 1."""
    scores = _collect_scores(column)
    if min(scores) != -1 or any(-1 < score < 0 for score in scores) or scores <= {-1, 0, 1}:
        return
    for items in column.values():
        for item, samples in items.items():
            if markers := samples.count(-1):
                collector.skip("-1 marks a missing value", markers)
                items[item] = [score for score in samples if score != -1]


def _add_means(
    collector: ClaimCollector, header: str, labels: dict[str, str], column: Column
) -> None:
    is_outcome = normalize_key(header) in load_words()["outcome"]
    scores = _collect_scores(column)
    measure = Measure(
        metric=labels.get("metric") or load_words()["metrics"].get(normalize_key(header), header),
        metric_text=header,
        dataset=labels.get("dataset") or fields.get_file_stem(collector.document),
        split=labels.get("split") or None,
        dataset_declared=bool(labels.get("dataset")),
        unit="fraction" if is_outcome and all(0 <= score <= 1 for score in scores) else None,
        direction="higher" if is_outcome else "unknown",
    )
    for system, samples in column.items():
        if items := {item: fmean(scores) for item, scores in samples.items() if scores}:
            locator = f"column {header}, mean of the rows of {system}"
            mean = fmean(items.values())
            collector.add(measure, build_entrant(system), mean, locator, items=items, n=len(items))
