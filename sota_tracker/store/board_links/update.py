"""Runs the SQL of `schemas/board_links/` around the decisions made in Python."""

from duckdb import DuckDBPyConnection

from sota_tracker.registry.registry import Registry
from sota_tracker.store.board_links.clustering import Link, Overlap, link_series
from sota_tracker.store.board_links.labels import LabelReader, Series, format_labels
from sota_tracker.store.board_links.related import BoardPair, find_related_boards
from sota_tracker.store.bulk import insert_rows, run_sql_file
from sota_tracker.store.schema import read_sql

TABLES = ("column_labels", "board_links")

_MIN_SHARED_TO_RELATE = 2
_MAX_INDEX_PARTNERS = 12
_MAX_RELATED_CAVEATS = 3  # for one board


def unlink_changed_documents(connection: DuckDBPyConnection) -> None:
    connection.execute(
        "DELETE FROM derived.board_links WHERE (source, document) IN (FROM changed_documents)"
    )


def update_links(connection: DuckDBPyConnection, registry: Registry) -> None:
    """Decides every link anew, so that earlier runs cannot affect the outcome.

    Leaves the documents whose links changed in the temporary table `relinked_documents`.
    """
    run_sql_file(connection, "board_links/record_labels")
    run_sql_file(
        connection,
        "board_links/find_overlaps",
        min_shared=_MIN_SHARED_TO_RELATE,
        max_partners=_MAX_INDEX_PARTNERS,
    )
    overlaps = list(map(Overlap._make, connection.execute("FROM link_overlaps").fetchall()))
    series = fetch_series(connection, "select_series")
    links = link_series(series, overlaps, LabelReader(registry).read_label)
    connection.execute("""
        CREATE TEMP TABLE new_links AS
        SELECT '' AS series_id, target, evidence FROM derived.board_links LIMIT 0
    """)
    by_id = {each.series_id: each for each in series}
    insert_rows(connection, "new_links", (_build_link_row(link, by_id) for link in links))
    run_sql_file(connection, "board_links/apply_links")


def update_related_caveats(connection: DuckDBPyConnection, registry: Registry) -> None:
    """Call it after `update_links`, once every board is ranked."""
    overlaps = connection.execute(read_sql("board_links/select_board_overlaps")).fetchall()
    pairs = find_related_boards(
        fetch_series(connection, "select_boards"),
        (BoardPair(*row) for row in overlaps),
        LabelReader(registry).read_label,
    )
    connection.execute(
        "CREATE TEMP TABLE board_pairs (left_id VARCHAR, right_id VARCHAR, shared_count INTEGER)"
    )
    insert_rows(connection, "board_pairs", pairs)
    run_sql_file(connection, "board_links/add_related_caveats", max_related=_MAX_RELATED_CAVEATS)


def fetch_series(connection: DuckDBPyConnection, query_name: str) -> list[Series]:
    return list(
        map(Series._make, connection.execute(read_sql(f"board_links/{query_name}")).fetchall())
    )


def _build_link_row(link: Link, series_by_id: dict[str, Series]) -> dict[str, object]:
    series, target, overlap = link
    left, right = series_by_id[overlap.left_id], series_by_id[overlap.right_id]
    if right.series_id == series.series_id or left.board_id != series.board_id:
        left, right = right, left
    subject = "This column" if left is series else f"A column with the same labels in {left.source}"
    evidence = (
        f'{subject}, read as "{format_labels(left)}", gives {overlap.shared_count} methods the '
        f'same numbers as "{format_labels(right)}" in {right.source} '
        f"({'; '.join(overlap.examples)}), and differs on {overlap.contradiction_count}"
    )
    return {"series_id": series.series_id, "target": target._asdict(), "evidence": evidence}
