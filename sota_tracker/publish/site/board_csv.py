"""A board's CSV file: one line for each result, with every digit and its full locator."""

from collections.abc import Mapping

from sota_tracker.publish.delimited import format_csv_header, format_csv_lines
from sota_tracker.publish.site.details import DEFAULT_VALUES, Columns, is_constant
from sota_tracker.publish.site.render_context import Credit
from sota_tracker.records.page_fields import CSV_COLUMNS, CSV_REQUIRED_COLUMNS
from sota_tracker.store.site.catalog import Board


def format_board_csv(
    results: Columns, board: Board, credits: Mapping[str, Credit], *, has_header: bool
) -> str:
    """If `results` are the whole board, drops the optional columns that say nothing."""
    row_count = len(results["result_id"])
    constants = {
        "task": board.task,
        "dataset": board.dataset,
        "split": board.split,
        "metric": board.metric,
        "direction": board.direction,
        "dataset_guessed": None if board.identified else True,
    }
    columns = results | {name: [value] * row_count for name, value in constants.items()}
    columns["licence"] = [credits[source].licence for source in results["source"]]
    names = list(CSV_COLUMNS)
    if row_count == board.results:
        redundant = _find_redundant_columns(columns) - CSV_REQUIRED_COLUMNS
        names = [name for name in names if name not in redundant]
    return (format_csv_header(names) if has_header else "") + format_csv_lines(
        columns[name] for name in names
    )


def _find_redundant_columns(columns: Columns) -> set[str]:
    redundant = {
        name for name in CSV_COLUMNS if is_constant(columns[name], DEFAULT_VALUES.get(name))
    }
    for name, original in (
        ("method_text", "method"),
        ("value_text", "value"),
        ("entry_id", "result_id"),
    ):
        if list(columns[name]) == list(columns[original]):
            redundant.add(name)
    if is_constant(columns["metric_text"], columns["metric_text"][0]):
        redundant.add("metric_text")  # the board's page states it
    if is_constant(columns["group_id"], columns["group_id"][0]):
        redundant |= {"group_id", "group_rank"}
    return redundant
