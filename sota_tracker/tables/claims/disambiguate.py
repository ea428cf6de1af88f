"""Makes sure that two cells which differ in value differ in some label.

Labels are added only where cells clash, from words before positions, so that a result keeps its
identity when rows or tables are reordered.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from sota_tracker.records import Claim, Measure
from sota_tracker.registry.registry import Registry
from sota_tracker.tables.labels.phrases import find_models, names_something, shorten_text
from sota_tracker.tables.labels.table_context import TableContext
from sota_tracker.tables.table import Table
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.values.text import split_sentences, to_printed_text
from sota_tracker.tables.words import get_word_list, normalize_header_words

Collision = list[Claim]
Hint = Callable[[Claim], str]

_MAX_HINT_LENGTH = 140
_MAX_DETAIL_COUNT = 20
_MIN_OTHER_COUNT = 4
_GROUP_JOINT = re.compile(r"\s[-–—|]\s")


def disambiguate_fallback_datasets(tables: Sequence[tuple[Table, TableContext]]) -> None:
    """Tables that name no dataset, under the same words and headers, need not share a board."""
    alike: dict[tuple[str, str], list[tuple[Table, TableContext]]] = {}
    for table, topic in tables:
        if not topic.dataset_is_named:
            key = (
                " ".join([topic.dataset, *topic.splits]),
                table.having("score", "value")[0].title,
            )
            alike.setdefault(key, []).append((table, topic))
    for group in alike.values():
        grids = {id(table.grid) for table, _ in group}
        if len(grids) > 1:
            lead_ins = [shorten_text(_get_lead_in(table), 60) for table, _ in group]
            by_words = len(set(lead_ins)) == len(grids)
            for (table, topic), lead_in in zip(group, lead_ins, strict=True):
                suffix = lead_in if by_words else table.grid.locator
                topic.dataset += f" ({suffix})" if suffix else ""


def _get_lead_in(table: Table) -> str:
    return "".join(
        split_sentences(to_printed_text("".join(table.grid.intro[:1]) or table.caption))[-1:]
    )


def disambiguate_rows(claims: list[Claim], registry: Registry) -> None:
    """A group or header labels the whole table; a date, size or citation only the rows in doubt."""
    collisions = _find_collisions(claims, registry)
    for key, hint, labels_all in _list_row_hints(collisions, claims):
        if not collisions:
            return
        if separable := [clash for clash in collisions if len(set(map(hint, clash))) > 1]:
            for claim in claims if labels_all else chain.from_iterable(separable):
                _label(claim, key, hint(claim))
            collisions = _partition_collisions(collisions, hint)
    for clash in collisions:
        for place, claim in enumerate(clash[1:], 2):
            _label(claim, "entry", str(place))


def disambiguate_tables(
    tables: Sequence[tuple[Table, TableContext, list[Claim]]], registry: Registry
) -> None:
    if len(tables) < 2:
        return
    collisions = _find_collisions(
        _select_claims_on_shared_boards([claims for *_, claims in tables], registry), registry
    )
    if not collisions:
        return
    home = {id(claim): index for index, (*_, claims) in enumerate(tables) for claim in claims}
    hints = [_list_table_hints(*read) for read in tables]
    for step, (key, _) in enumerate(hints[0]):
        texts = [table_hints[step][1] for table_hints in hints]
        homes = ({home[id(claim)] for claim in clash} for clash in collisions)
        separable = (found for found in homes if len({texts[index] for index in found}) > 1)
        for index in set(chain.from_iterable(separable)):
            for claim in tables[index][2]:
                _label(claim, key, texts[index])
        collisions = _partition_collisions(
            collisions, lambda claim, texts=texts: texts[home[id(claim)]]
        )


def _select_claims_on_shared_boards(tables: list[list[Claim]], registry: Registry) -> list[Claim]:
    """The claims of those tables that have a board in common with another."""
    interpret = registry.interpret
    measures = ({id(claim.measure): claim.measure for claim in claims} for claims in tables)
    boards = [
        {interpret(_drop_parts(measure)).board_key for measure in found.values()}
        for found in measures
    ]
    uses = Counter(chain.from_iterable(boards))
    shared = (
        claims
        for claims, keys in zip(tables, boards, strict=True)
        if any(uses[k] > 1 for k in keys)
    )
    return list(chain.from_iterable(shared))


def _drop_parts(measure: Measure) -> Measure:
    """Averages of different parts are on different boards, but show the same labels."""
    return replace(measure, parts=()) if measure.parts else measure


def _find_collisions(claims: list[Claim], registry: Registry) -> list[Collision]:
    interpret = registry.interpret
    measures = {id(claim.measure): claim.measure for claim in claims}
    boards = {}
    for address, measure in measures.items():
        meaning = interpret(_drop_parts(measure))
        boards[address] = (meaning.board_key, *meaning.config.items())

    entrants = {id(claim.entrant): claim.entrant.method for claim in claims}
    if len(set(boards.values())) == len(boards) and len(set(entrants.values())) == len(entrants):
        return []  # every column and every row has a name of its own

    def identity(claim: Claim) -> Hashable:
        config = frozenset(claim.config.items()) if claim.config else None
        return boards[id(claim.measure)], claim.entrant.method, claim.entrant.submitter, config

    identities = list(map(identity, claims))
    if len(set(identities)) == len(claims):
        return []
    return _group_collisions(claims, identities)


def _partition_collisions(
    collisions: list[Collision], key: Callable[..., Hashable]
) -> list[Collision]:
    """What still clashes once claims are told apart by `key`."""
    return [group for clash in collisions for group in _group_collisions(clash, map(key, clash))]


def _group_collisions(claims: list[Claim], keys: Iterable[Hashable]) -> list[Collision]:
    groups: dict[Hashable, Collision] = {}
    for claim, key in zip(claims, keys, strict=True):
        groups.setdefault(key, []).append(claim)
    return [g for g in groups.values() if len(g) > 1 and any(c.value != g[0].value for c in g)]


def _label(claim: Claim, key: str, text: str) -> None:
    if text and claim.config.get(key) != text:
        earlier = claim.config.get(key)
        claim.config = {**claim.config, key: f"{earlier} / {text}" if earlier else text}


def _list_row_hints(
    collisions: list[Collision], claims: list[Claim]
) -> Iterator[tuple[str, Hint, bool]]:
    yield "column", lambda claim: claim.measure.metric_text, False
    yield "group", lambda claim: _GROUP_JOINT.split(claim.entrant.details.get("group", ""))[0], True
    yield "group", lambda claim: claim.entrant.details.get("group", ""), True
    yield "organisation", lambda claim: claim.entrant.organisation or "", False
    keys = dict.fromkeys(key for clash in collisions for c in clash for key in c.entrant.details)
    sizes = [key for key in keys if get_word_list("parameters").heads(key)]
    for key in sizes:
        yield key, _build_detail_hint(key), False
    yield "date", lambda claim: str(claim.entrant.result_date or ""), False
    yield "citation", _get_printed_name, False
    yield (
        "paper",
        lambda claim: shorten_text(claim.entrant.paper_title or "", _MAX_HINT_LENGTH),
        False,
    )
    others = [key for key in keys if key not in sizes][:_MAX_DETAIL_COUNT]
    ambiguous_methods = {claim.entrant.method for clash in collisions for claim in clash}
    rest = {
        c.entrant.method: c.entrant.details
        for c in claims
        if c.entrant.method not in ambiguous_methods
    }
    for key in others:
        values = [claim.entrant.details.get(key, "") for clash in collisions for claim in clash]
        if _is_measured(key, values, [details.get(key, "") for details in rest.values()]):
            yield "run", _make_outcome_hint(key), False
        else:
            yield key, _build_detail_hint(key), False


def _is_measured(key: str, values: list[str], elsewhere: list[str]) -> bool:
    """A number that came out of a run: by its name, or since the other systems all differ in it."""
    if not all(map(is_numeric, filter(None, values))):
        return False
    numbers = list(filter(is_numeric, elsewhere))
    varies = len(numbers) >= _MIN_OTHER_COUNT and 4 * len(set(numbers)) > 3 * len(numbers)
    return varies or get_word_list("measured").is_in(normalize_header_words(key))


def _make_outcome_hint(key: str) -> Hint:
    """Goes under a key that only describes, so that it does not divide the board."""
    detail = _build_detail_hint(key)
    return lambda claim: f"{key} {text}" if (text := detail(claim)) else ""


def _build_detail_hint(key: str) -> Hint:
    return lambda claim: shorten_text(claim.entrant.details.get(key, ""), _MAX_HINT_LENGTH)


def _get_printed_name(claim: Claim) -> str:
    entrant = claim.entrant
    return "" if entrant.method_text == entrant.method else entrant.method_text[:_MAX_HINT_LENGTH]


def _list_table_hints(
    table: Table, topic: TableContext, claims: list[Claim]
) -> list[tuple[str, str]]:
    """Ways to tell a table from the others, the most telling first. Every table has as many."""
    grid = table.grid
    caption = [*split_sentences(to_printed_text(table.caption)), "", ""]
    lead_in = _get_lead_in(table)
    is_line = len(lead_in.split()) <= 4 and not get_word_list("generic").is_all_of(
        lead_in.strip(":")
    )
    headings = [
        *filter(partial(names_something, registry=table.registry), reversed(grid.headings)),
        "",
        "",
        "",
    ]
    models = find_models(caption[0])
    dataset = claims[0].measure.dataset
    is_in_labels = topic.dataset == dataset or table.registry.benchmark(dataset) is not None
    corner = "".join(column.title for column in table.having("method")[:1])
    hints = [
        ("benchmark", topic.dataset if topic.mentioned and not is_in_labels else ""),
        ("model", models[0] if len(models) == 1 else ""),
        ("part of table", corner if table.is_section else ""),
        ("table", caption[0]),
        ("table", caption[1]),
        *(("section", heading) for heading in headings[:3]),
        ("table", lead_in if is_line else ""),
        ("table", lead_in),
        ("table", grid.anchor if not table.caption else ""),
        ("table", f"{grid.locator}, from row {table.row_numbers[0]}"),
    ]
    return [(key, shorten_text(text, _MAX_HINT_LENGTH)) for key, text in hints]
