"""Writes the corrections that `sota audit --suggest` proposes."""

from collections.abc import Sequence

import tomlkit
from duckdb import DuckDBPyConnection

from sota_tracker.records.workspace import Workspace
from sota_tracker.registry.registry import load_registry
from sota_tracker.store.audit import audit
from sota_tracker.store.board_links.suggestions import suggest_board_merges, suggest_method_alias


def suggest_corrections(
    connection: DuckDBPyConnection,
    workspace: Workspace,
    board_ids: Sequence[str] | None,
    sources: Sequence[str],
) -> str:
    """TOML for the likely merges of boards and methods; empty if there are none."""
    findings = audit(
        connection, workspace, board_ids, ["related_board", "similar_methods"], sources
    )
    related_ids = {finding["board_id"] for finding in findings}
    corrections = [
        *suggest_board_merges(connection, load_registry(workspace), related_ids),
        *(suggest_method_alias(connection, f["result_ids"]) for f in findings if not f["board_id"]),
    ]
    tables = {
        correction.model_dump_json(): correction.model_dump(exclude_defaults=True)
        for correction in corrections
    }
    return tomlkit.dumps({"corrections": list(tables.values())}) if tables else ""
