"""Finds which column, method and cell of a new reading continues which of the old one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from operator import attrgetter

from rapidfuzz import fuzz

from sota_tracker.registry.names import build_method_key, split_words
from sota_tracker.store.changes.cells import Cell, Column
from sota_tracker.store.changes.scales import find_rescaling

_SIMILAR_NAMES = 80  # of 100
# With more pairings than this to choose from, a few equal values may be chance.
_MAX_PAIRINGS = 25


@dataclass
class Match:
    """A column in both readings, or in only one, with its cells sorted by fate."""

    old: Column | None
    new: Column | None
    pairs: list[tuple[Cell, Cell]] = field(default_factory=list)
    lost: list[Cell] = field(default_factory=list)
    gained: list[Cell] = field(default_factory=list)

    @cached_property
    def shared_names(self) -> set[str]:
        """Methods with several rows, counting those that were withdrawn."""
        rows = Counter(cell.method for cell in (self.new.cells if self.new else []) + self.lost)
        return {method for method, count in rows.items() if count > 1}


@dataclass(slots=True)
class Table:
    """The columns of one dataset and split."""

    matches: list[Match]
    renames: dict[str, str]  # the new name of each method that was renamed or respelled


def match_readings(old: list[Column], new: list[Column]) -> list[Table]:
    columns, old, new = _pair_by_key(old, new, lambda c: (_get_labels(c), c.measure.metric_text))
    for pair_up in (
        lambda a, b: _pair_by_key(a, b, _get_labels),
        _pair_by_values,
        _pair_by_conversion,
    ):
        more, old, new = pair_up(old, new)
        columns += more
    matches = [(after, Match(before, after)) for before, after in columns]
    matches += [(column, Match(column, None)) for column in old]
    matches += [(column, Match(None, column)) for column in new]
    by_heading = defaultdict(list)
    for column, match in matches:
        by_heading[column.measure.dataset, column.measure.split].append(match)
    tables = [
        Table(table_matches, _detect_renames(table_matches))
        for table_matches in by_heading.values()
    ]
    for table in tables:
        for match in table.matches:
            _match_cells(match, table.renames)
    return tables


def _get_labels(column: Column) -> Hashable:
    measure = column.measure
    return measure.task, measure.dataset, measure.split, measure.metric


def _pair_by_key[Item](
    old: Iterable[Item], new: Iterable[Item], key: Callable[[Item], Hashable]
) -> tuple[list[tuple[Item, Item]], list[Item], list[Item]]:
    """Pairs with equal keys, in order, and then what is left of each side."""
    pending: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in reversed(list(old)):
        pending[key(item)].append(item)
    pairs, unpaired = [], []
    for item in new:
        if candidates := pending.get(key(item)):
            pairs.append((candidates.pop(), item))
        else:
            unpaired.append(item)
    left = [item for items in reversed(pending.values()) for item in reversed(items)]
    return pairs, left, unpaired


def _pair_by_values(
    old: list[Column], new: list[Column]
) -> tuple[list[tuple[Column, Column]], list[Column], list[Column]]:
    """A column under a new header still gives most of its methods the values that they had."""
    holders = defaultdict(list)
    for column in new if old else ():
        for cell in column.cells:
            holders[build_method_key(cell.method), cell.value].append(column)
    successors: dict[Column, Column] = {}
    for column in old:
        votes = Counter(
            holder
            for cell in column.cells
            for holder in holders.get((build_method_key(cell.method), cell.value), ())[
                :_MAX_PAIRINGS
            ]
            if holder not in successors
        )
        for holder, count in votes.most_common(1):
            if 2 * count > len(column.cells):
                successors[holder] = column
    continued = set(successors.values())
    return (
        [(before, after) for after, before in successors.items()],
        [column for column in old if column not in continued],
        [column for column in new if column not in successors],
    )


def _pair_by_conversion(
    old: list[Column], new: list[Column]
) -> tuple[list[tuple[Column, Column]], list[Column], list[Column]]:
    """A header can change along with its scale, as when "Accuracy" becomes "Error"."""
    pairs, old, new = [], list(old), list(new)
    for before, after in product(old, new) if len(old) * len(new) <= _MAX_PAIRINGS else ():
        if before in old and after in new:
            cells, _, _ = _pair_by_key(
                before.cells, after.cells, lambda cell: build_method_key(cell.method)
            )
            has_enough_pairs = 2 * len(cells) > len(before.cells) > 1
            if has_enough_pairs and (rescaling := find_rescaling(cells)) and rescaling.flips:
                pairs.append((before, after))
                old.remove(before)
                new.remove(after)
    return pairs, old, new


def _list_unmoved_cells(column: Column | None) -> list[Cell]:
    return [cell for cell in column.cells if cell.elsewhere is None] if column else []


def _detect_renames(matches: list[Match]) -> dict[str, str]:
    before = {cell.method: cell for match in matches for cell in _list_unmoved_cells(match.old)}
    after = {cell.method: cell for match in matches for cell in _list_unmoved_cells(match.new)}
    gone, fresh = sorted(before.keys() - after.keys()), sorted(after.keys() - before.keys())
    if not (gone and fresh):
        return {}
    renames: dict[str, str] = {}
    for key in (build_method_key, lambda name: build_method_key(name.rpartition("/")[2])):
        pairs, gone, fresh = _pair_by_key(gone, fresh, key)
        renames.update(pairs)
    shared = [match for match in matches if match.old and match.new]
    old = _Scores([_list_unmoved_cells(match.old) for match in shared], set(gone))
    new = _Scores([_list_unmoved_cells(match.new) for match in shared], set(fresh))
    taken: set[str] = set()
    for name, successor in _rank_rename_candidates(old, new):
        if name not in renames and successor not in taken:
            renames[name] = successor
            taken.add(successor)
    return renames


class _Scores:
    """The (column, value) pairs and the result ids of the methods that only one reading has."""

    def __init__(self, columns: list[list[Cell]], names: set[str]) -> None:
        self.of: defaultdict[str, set[tuple[int, float]]] = defaultdict(set)
        self.holders: defaultdict[Hashable, set[str]] = defaultdict(set)
        self.counts: Counter[tuple[int, float]] = Counter()
        for position, cells in enumerate(columns):
            for cell in cells:
                self.counts[position, cell.value] += 1
                if cell.method in names:
                    self.of[cell.method].add((position, cell.value))
                    self.holders[position, cell.value].add(cell.method)
                    self.holders[cell.result_id].add(cell.method)
        for name, scores in self.of.items():
            self.holders[frozenset(scores)].add(name)


def _rank_rename_candidates(old: _Scores, new: _Scores) -> Iterator[tuple[str, str]]:
    """Most certain first. Names alone are never enough: X-Base is not X."""
    candidates: set[tuple[str, str]] = set()
    same_id: set[tuple[str, str]] = set()
    for signature, names in old.holders.items():
        successors = new.holders.get(signature, ())
        if len(names) * len(successors) <= _MAX_PAIRINGS:
            (same_id if isinstance(signature, str) else candidates).update(
                product(names, successors)
            )
    yield from sorted(same_id)
    certain, possible = [], []
    for name, successor in candidates:
        equal = old.of[name] & new.of[successor]
        unchanged = equal == old.of[name]
        was_alone = [score for score in equal if old.counts[score] == 1]
        distinctive = any(new.counts[score] == 1 for score in was_alone)
        similarity = fuzz.token_set_ratio(
            " ".join(split_words(name)), " ".join(split_words(successor))
        )
        corroborated = len(old.of[name]) > 1 and (distinctive or bool(was_alone and len(equal) > 1))
        if not unchanged and _has_conflicting_numbers(name, successor):
            continue
        ranked = (-len(equal), -similarity, name, successor)
        if similarity >= _SIMILAR_NAMES and (unchanged or corroborated):
            certain.append(ranked)
        elif unchanged and (distinctive or corroborated):
            possible.append(ranked)
    # On a long board some stranger will have the same numbers, unless most names changed so.
    gone, fresh = len(old.of) - len(certain), len(new.of) - len(certain)
    if gone * fresh > _MAX_PAIRINGS and 2 * len(possible) < gone:
        possible = []
    yield from (ranked[2:] for ranked in sorted(certain) + sorted(possible))


def _has_conflicting_numbers(name: str, successor: str) -> bool:
    """Each has a number that the other lacks, as two sizes or versions of one model do."""
    old, new = (
        {word for word in split_words(text) if word[-1].isdigit()} for text in (name, successor)
    )
    return bool(old - new and new - old)


def _match_cells(match: Match, renames: dict[str, str]) -> None:
    old, new = _list_unmoved_cells(match.old), _list_unmoved_cells(match.new)
    renamed = [cell._replace(method=renames[cell.method]) for cell in old if cell.method in renames]
    originals = dict(zip(renamed, (cell for cell in old if cell.method in renames), strict=True))
    old = [cell for cell in old if cell.method not in renames] + renamed
    # Equal values first, so that rows of one name are not taken for revisions of each other.
    for fields in (
        ("method", "submitter", "config", "value"),
        ("method", "value"),
        ("result_id",),
        ("method", "submitter", "config"),
    ):
        if old and new:
            pairs, old, new = _pair_by_key(old, new, attrgetter(*fields))
            match.pairs += [(originals.get(before, before), after) for before, after in pairs]
    match.lost, match.gained = [originals.get(cell, cell) for cell in old], new
