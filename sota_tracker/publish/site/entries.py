"""Builds the rows of a board's table from its results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise, repeat
from typing import Any, NamedTuple

from sota_tracker.publish.leader_summary import GroupSummary
from sota_tracker.publish.phrases import format_score
from sota_tracker.publish.site.details import Columns, Detail, build_details, is_constant
from sota_tracker.publish.site.render_context import RenderContext
from sota_tracker.publish.site.template_filters import format_result_date, get_public_url
from sota_tracker.store.site.catalog import Board
from sota_tracker.store.site.results import BoardResult

# What an entry takes from another copy when its primary result lacks it.
_COMPLETED_FIELDS = ("parameters", "cost", "paper_url", "code_url")


class Trace(NamedTuple):
    """Where one copy of an entry's number is printed."""

    result_id: str
    cell: str
    details: list[Detail]


class Entry(NamedTuple):
    """One row of the table: a number, and every document that prints it."""

    result: BoardResult  # the primary copy
    score_text: str
    date_text: str
    group: GroupSummary
    method_stem: str | None
    paper_url: str | None
    paper_stem: str | None
    documents: Sequence[tuple[str, str]]  # title and URL
    traces: list[Trace]
    is_private: bool

    @property
    def has_details(self) -> bool:
        return len(self.traces) > 1 or bool(self.traces[0].details)


class VisibleColumns(NamedTuple):
    """The optional columns that tell a table's rows apart."""

    group: bool
    size: bool
    openness: bool
    cost: bool
    date: bool
    provenance: bool
    documents: bool
    links: bool


@dataclass(frozen=True, slots=True)
class EntryTable:
    entries: list[Entry]
    shared_details: list[Detail]
    visible: VisibleColumns


def build_entry_table(
    results: Sequence[BoardResult],
    columns: Columns,
    copy_counts: Sequence[int],
    board: Board,
    groups: Mapping[str, GroupSummary],
    context: RenderContext,
) -> EntryTable:
    """`copy_counts` says how many of `results`, in their order, belong to each entry."""
    spans = [slice(*bounds) for bounds in pairwise(accumulate(copy_counts, initial=0))]
    primaries = results
    if len(spans) < len(results):
        primaries = [_merge_copies(results[span]) for span in spans]
    scores = [format_score(row.score, row.decimals, row.scale_factor) for row in primaries]
    # With copies, the row's paper may be another copy's, so each copy states its own.
    papers = [
        columns["paper_url"][span.start] if span.stop - span.start == 1 else None for span in spans
    ]
    details = build_details(
        columns,
        board,
        list(
            chain.from_iterable(
                map(repeat, (row.display_name for row in primaries), copy_counts, strict=False)
            )
        ),
        list(chain.from_iterable(map(repeat, scores, copy_counts, strict=False))),
        list(chain.from_iterable(map(repeat, papers, copy_counts, strict=True))),
    )
    traces = list(map(Trace, columns["result_id"], details.cells, details.by_result, strict=False))
    documents = list(zip(columns["document_title"], columns["source_url"], strict=True))
    private_sources = frozenset(context.renderer.options.private_sources)
    entries = [
        Entry(
            row,
            score,
            format_result_date(row.day, row.date_basis),
            groups[row.group_id],
            context.method_stems.get(row.method_id),
            get_public_url(row.paper_url),
            context.paper_stems.get(row.paper_url or ""),
            documents[span] if span.stop - span.start == 1 else [*dict(documents[span]).items()],
            traces[span],
            not private_sources.isdisjoint(columns["source"][span]),
        )
        for row, score, span in zip(primaries, scores, spans, strict=True)
    ]
    visible = VisibleColumns(
        group=len(groups) > 1,
        size=not is_constant(columns["parameters"], None),
        openness=not is_constant(columns["open_weights"], None),
        cost=not is_constant(columns["cost"], None),
        date=not is_constant(columns["date_basis"], "first_seen"),
        provenance=not is_constant(columns["provenance"], columns["provenance"][0]),
        documents=not is_constant(documents, documents[0]),
        links=any(columns["paper_url"]) or any(columns["code_url"]),
    )
    return EntryTable(entries, details.shared, visible)


def _merge_copies(copies: Sequence[BoardResult]) -> BoardResult:
    if len(copies) == 1:
        return copies[0]
    completed: dict[str, Any] = {
        name: next((value for copy in copies if (value := getattr(copy, name)) is not None), None)
        for name in _COMPLETED_FIELDS
    }
    dated = next((copy for copy in copies if copy.date_basis != "first_seen"), copies[0])
    return copies[0]._replace(day=dated.day, date_basis=dated.date_basis, **completed)
