"""Recognises numbers that are changes from another result, and so no scores."""

from collections import Counter

from sota_tracker.registry.registry import Registry
from sota_tracker.tables.table import Column
from sota_tracker.tables.values.numbers import Series
from sota_tracker.tables.words import get_word_list

GAIN_SKIP_REASON = "gain over another row"
_SIGNED_PERCENT_TAGS = frozenset({"all_signed", "some_plus_sign", "all_percent"})


def is_gain_column(column: Column) -> bool:
    """Return whether the unpinned `column` holds signed percentages or "% of teacher" shares."""
    is_share = get_word_list("share_of_reference").heads(column.leaf)
    return not column.rule and (is_share or column.profile.cell_tags >= _SIGNED_PERCENT_TAGS)


def drop_relative_gains(series: Series, skips: Counter[str], registry: Registry) -> Series:
    """Drop percentages under a label such as "Impr.", and those below the metric's minimum."""
    percentages = [read for read in series.reads if read.score.unit == "percent"]
    if not percentages or series.column.rule:
        return series
    label = series.measure.metric
    if not get_word_list("gain").heads(label) or registry.metric(label):
        meaning = registry.interpret(series.measure)
        if meaning.low != 0 or meaning.direction != "higher":
            return series
        percentages = [read for read in percentages if read.score.value < 0]
    gain_rows = {read.row for read in percentages}
    skips.update([GAIN_SKIP_REASON] * len(gain_rows))
    series.reads = [read for read in series.reads if read.row not in gain_rows]
    return series
