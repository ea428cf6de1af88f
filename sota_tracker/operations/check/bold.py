"""Finds bold cells that are not the best of their column or group."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from sota_tracker.operations.check.findings import DraftCell, Finding, build_finding, is_better

type Violation = tuple[DraftCell, list[DraftCell]]  # a bold cell, and the plain cells that beat it
type GroupKey = Callable[[DraftCell], Hashable]


def check_bold(cells: Sequence[DraftCell]) -> Iterator[Finding]:
    tables: dict[str, list[DraftCell]] = defaultdict(list)
    for cell in cells:
        if cell.result.role != "reference" and cell.result.confidence == "high":
            tables[cell.table].append(cell)
    for table_cells in tables.values():
        for cell, better in _find_violations(table_cells):
            best = better[0].result
            message = (
                f"{cell.label} is bold at {cell.result.value_text}, but {best.method} has "
                f"{best.value_text} ({best.direction} is better)."
            )
            yield build_finding("wrong_bold", cell, message)


def _find_violations(cells: list[DraftCell]) -> list[Violation]:
    columns: dict[tuple[str, str], list[DraftCell]] = defaultdict(list)
    for cell in cells:
        columns[cell.result.board_id, cell.result.metric_text].append(cell)
    violations = [each for column in columns.values() for each in _check_column(column)]
    # A row that is never bold although it often wins is listed for reference only.
    bold_methods = {cell.result.method_id for cell in cells if cell.is_bold}
    bold_column_count = sum(any(cell.is_bold for cell in column) for column in columns.values())
    wins = Counter(other.result.method_id for _, better in violations for other in better)
    references = {
        method_id
        for method_id, count in wins.items()
        if method_id not in bold_methods and count >= max(3, bold_column_count / 2)
    }
    violations = [
        (cell, competitors)
        for cell, better in violations
        if (competitors := [other for other in better if other.result.method_id not in references])
    ]
    # When bold is mostly not the best, it means something else.
    bold_count = sum(cell.is_bold for cell in cells)
    return [] if len(violations) > max(2, bold_count / 2) else violations


def _check_column(column: list[DraftCell]) -> Iterator[Violation]:
    """`column` is in rank order."""
    keys = {key for cell in column for key in cell.result.config}
    group_keys: list[GroupKey] = [
        lambda cell: cell.block,
        lambda cell: tuple(sorted(cell.result.config.items())),
        *(_make_config_key(key) for key in keys),
    ]
    for cell in (each for each in column if each.is_bold):
        better = [
            each for each in column if not each.is_bold and is_better(each.result, cell.result)
        ]
        if better and not any(_is_best_of_group(cell, column, better, key) for key in group_keys):
            yield cell, better


def _make_config_key(key: str) -> GroupKey:
    return lambda cell: cell.result.config.get(key)


def _is_best_of_group(
    cell: DraftCell, column: list[DraftCell], better: list[DraftCell], get_key: GroupKey
) -> bool:
    """The draft's own rows under a rule form no group, unless other groups have bold cells too."""
    key = get_key(cell)
    if any(get_key(other) == key for other in better):
        return False
    has_competitor = any(get_key(o) == key and o is not cell and not o.is_own for o in column)
    return has_competitor or any(other.is_bold and get_key(other) != key for other in column)
