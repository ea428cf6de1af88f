"""Finds the averages that leave out tasks on which the other rows were scored."""

from collections import defaultdict
from statistics import fmean

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.terms import read_terms
from sota_tracker.tables.values.numbers import Series

PARTIAL_AVERAGE_REASON = "its average leaves out tasks that the other rows include"


def find_partial_averages(all_series: list[Series], registry: Registry) -> set[tuple[Series, int]]:
    """Return the series and row of each average that is the mean of fewer cells than a full row."""
    averages = [s for s in all_series if read_terms(s.column.leaf, registry).average]
    partial = set()
    for average in averages[:8]:
        upper_levels = average.column.levels[:-1]
        values_by_row: dict[int, list[float]] = defaultdict(list)
        for series in all_series:
            if series not in averages and series.column.levels[: len(upper_levels)] == upper_levels:
                for read in series.reads:
                    values_by_row[read.row].append(read.score.value)
        # Only a row whose average can be recomputed shows how many cells it covers.
        cell_counts = {
            read.row: len(values)
            for read in average.reads
            if (values := values_by_row[read.row])
            and abs(fmean(values) - read.score.value) <= 10**-read.score.decimals
        }
        full_count = max(cell_counts.values(), default=0)
        partial |= {(average, row) for row, count in cell_counts.items() if count < full_count}
    return partial
