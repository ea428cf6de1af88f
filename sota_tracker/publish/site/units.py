"""A unit is the files that are rendered together, such as the pages of one board."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from sota_tracker.store.site.row_buffer import RowBuffer

# Rows sorted by one query, which bounds memory however large the workspace is.
BATCH_ROWS = 100_000

type Batch[Subject, Row] = tuple[list[Unit[Subject]], RowBuffer[Row]]


@dataclass(frozen=True, slots=True)
class Unit[Subject]:
    stem: str
    signature: str  # changes with anything that the files show
    row_count: int  # rows that it reads from its batch
    subject: Subject


def group_by[Item, Key: Hashable](
    items: Iterable[Item], get_key: Callable[[Item], Key]
) -> dict[Key, list[Item]]:
    """Groups in the order of their first items."""
    groups = defaultdict(list)
    for item in items:
        groups[get_key(item)].append(item)
    return dict(groups)


def split_by_weight[Item](
    items: Iterable[Item], get_weight: Callable[[Item], int], min_weight: int
) -> Iterator[tuple[list[Item], int]]:
    """Consecutive chunks with their weights. A chunk ends once it reaches `min_weight`."""
    chunk, weight = [], 0
    for item in items:
        chunk.append(item)
        weight += get_weight(item)
        if weight >= min_weight:
            yield chunk, weight
            chunk, weight = [], 0
    if chunk:
        yield chunk, weight


def split_batches[Subject](units: Iterable[Unit[Subject]]) -> Iterator[list[Unit[Subject]]]:
    return (chunk for chunk, _ in split_by_weight(units, lambda unit: unit.row_count, BATCH_ROWS))
