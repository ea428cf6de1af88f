"""Features for the axis along which a table compares: bold cells, and the scale of the numbers."""

import math
from collections.abc import Iterable, Sequence

from sota_tracker.tables.classify.digits import estimate_value
from sota_tracker.tables.classify.features import add_prefix, encode_count, select_flags
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.table import Column

MAX_COMPARED_LINES = 12  # rows, and columns

_SPREAD_RATIO_BOUNDS = (0, 0.2, 0.5, 1, 2, 5)


def describe_comparison_axis(scores: list[Column]) -> list[str]:
    columns = [column.cells[:MAX_COMPARED_LINES] for column in scores[:MAX_COMPARED_LINES]]
    if len(columns) < 2 or len(columns[0]) < 2:
        return []
    rows = list(zip(*columns, strict=True))
    # Competing methods score alike, while metrics and datasets differ in scale.
    ratio = (_measure_spread(rows) + 0.01) / (_measure_spread(columns) + 0.01)
    features = [encode_count("row_to_column_spread", ratio, _SPREAD_RATIO_BOUNDS)]
    if any(cell.is_bold for cells in columns for cell in cells):
        features += add_prefix("bold_best_of_row", _describe_winners(rows))
        features += add_prefix("bold_best_of_column", _describe_winners(columns))
    return features


def _measure_spread(lines: Sequence[Sequence[Cell]]) -> float:
    """Return the median, over `lines`, of the logarithmic range of their values."""
    spreads = []
    for cells in lines:
        values = [abs(value) for cell in cells if (value := estimate_value(cell.text))]
        if len(values) > 1:
            spreads.append(math.log(max(values) / min(values)))
    return sorted(spreads)[len(spreads) // 2] if spreads else 0


def _describe_winners(lines: Iterable[Sequence[Cell]]) -> list[str]:
    winners = [_find_bold_extreme(cells) for cells in lines]
    indexes = [index for index in winners if index is not None]
    return select_flags(
        never=not indexes,
        mostly=2 * len(indexes) > len(winners),
        nearly_always=len(winners) > 2 and 5 * len(indexes) >= 4 * len(winners),
        varying=len(set(indexes)) > 1,
    )


def _find_bold_extreme(cells: Sequence[Cell]) -> int | None:
    """Return the index of the only bold value, if that is the largest or the smallest."""
    values = [estimate_value(cell.text) for cell in cells]
    numbers = {value for value in values if value is not None}
    bold = {v: index for index, v in enumerate(values) if v is not None and cells[index].is_bold}
    if len(bold) == 1 < len(numbers) and bold.keys() <= {min(numbers), max(numbers)}:
        return bold.popitem()[1]
    return None
