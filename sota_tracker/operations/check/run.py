"""Runs every check on a draft."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, get_args

from sota_tracker.errors import SotaError, warn
from sota_tracker.operations.check.bold import check_bold
from sota_tracker.operations.check.draft import Draft
from sota_tracker.operations.check.findings import Finding, FindingKind
from sota_tracker.operations.check.numbers import NumberChecker
from sota_tracker.operations.check.own_method import check_own_method
from sota_tracker.operations.check.protocols import ProtocolComparer, align_splits
from sota_tracker.records.workspace import Workspace
from sota_tracker.registry.registry import load_registry
from sota_tracker.store.drafts import open_with_draft, read_draft_results, read_tracked_results

_KINDS = get_args(FindingKind.__value__)


def check_draft(
    workspace: Workspace,
    location: str | None,
    text: str | None,
    own_names: Sequence[str],
    pins: Mapping[str, Any],
    now: datetime,
) -> list[Finding]:
    """The findings, worst first. Exactly one of `location` and `text` gives the draft."""
    if (location is None) == (text is None):
        raise SotaError("Give either a draft's file, directory or URL, or its text.")
    workspace.require()
    registry = load_registry(workspace)
    draft = Draft(location, text, pins, registry)
    for warning in draft.warnings:
        warn(f"Not checked: {warning}.")
    with open_with_draft(workspace, draft.documents, now) as connection:
        results = read_draft_results(connection)
        tracked = read_tracked_results(connection)
        aligned = align_splits([*results, *tracked])
        results, tracked = aligned[: len(results)], aligned[len(results) :]
        cells = draft.build_cells(results, own_names)
        if own_names and not any(cell.is_own for cell in cells):
            methods = ", ".join(sorted({cell.result.method for cell in cells})[:12])
            raise SotaError(f"--mine: the draft has no row {own_names[0]!r}. It has: {methods}.")
        findings = [
            *NumberChecker(cells, tracked, registry).check_numbers(),
            *check_bold(cells),
            *check_own_method(connection, cells, tracked, ProtocolComparer(registry)),
        ]
    return sorted(findings, key=_get_sort_key)


def _get_sort_key(finding: Finding) -> tuple[int, str, int, int, str]:
    locator = finding["locator"]
    return (
        _KINDS.index(finding["kind"]),
        finding["file"],
        finding["line"] or 0,
        len(locator),
        locator,
    )
