"""Renders the page of a method or a paper: its results on every benchmark, with their sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sota_tracker.publish.leader_summary import format_settings
from sota_tracker.publish.phrases import format_score
from sota_tracker.publish.site import template_filters as filters
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.render_context import Link, RenderContext
from sota_tracker.publish.site.units import Unit
from sota_tracker.store.site.catalog import Method, Paper
from sota_tracker.store.site.results import SubjectResult
from sota_tracker.store.site.row_buffer import RowBuffer

_MAX_LISTED_NAMES = 12


@dataclass(frozen=True, slots=True)
class Subject:
    kind: str  # method or paper
    name: str
    benchmark_count: int
    url: str | None
    facts: list[tuple[str, str]]
    relatives: list[tuple[str, str | None]]  # the rest of a method's family: name and stem


class Score(NamedTuple):
    column_name: str
    text: str
    rank: int | None
    is_disputed: bool


class SubjectRow(NamedTuple):
    """What one document reports for one method on one benchmark, under one protocol."""

    benchmark: Link
    method: str
    settings: str
    provenance: str
    source: str
    document_title: str
    source_url: str | None
    scores: list[Score]


def describe_method(method: Method, relatives: list[tuple[str, str | None]]) -> Subject:
    aliases = [alias for alias in method.aliases if alias != method.method]
    facts = {
        "Organisation": method.organisation,
        "Parameters": filters.format_magnitude(method.parameters),
        "Active parameters": filters.format_magnitude(method.active_parameters),
        "Weights": {True: "Open", False: "Closed", None: None}[method.open_weights],
        "Licence": method.license,
        "Released": method.release_date and method.release_date.isoformat(),
        "Also printed as": ", ".join(aliases[:_MAX_LISTED_NAMES]),
    }
    stated = [(label, text) for label, text in facts.items() if text]
    listed = relatives[:_MAX_LISTED_NAMES]
    return Subject("method", method.method, method.benchmarks, None, stated, listed)


def describe_paper(paper: Paper) -> Subject:
    url = filters.get_public_url(paper.url)
    return Subject("paper", paper.title, paper.benchmarks, url, [], [])


def render_subject(
    unit: Unit[Subject], buffer: RowBuffer[SubjectResult], context: RenderContext
) -> Iterator[File]:
    rows = _build_rows(buffer.read_rows(unit.row_count), unit.subject, context)
    return context.renderer.render_table(
        "subject",
        unit.stem,
        rows,
        subject=unit.subject,
        result_count=unit.row_count,
        has_settings=any(row.settings for row in rows),
    )


def _build_rows(
    results: Sequence[SubjectResult], subject: Subject, context: RenderContext
) -> list[SubjectRow]:
    rows: dict[tuple[str, ...], SubjectRow] = {}
    for result in results:
        board = context.board_references[result.board_index]
        method = result.method if subject.kind == "paper" else ""
        key = board.benchmark.stem, method, result.source_url, result.protocol, result.provenance
        if (row := rows.get(key)) is None:
            row = rows[key] = SubjectRow(
                board.benchmark,
                method,
                format_settings(result.protocol),
                "" if result.provenance == "unknown" else result.provenance.replace("_", " "),
                result.source,
                result.document_title,
                filters.get_public_url(result.source_url),
                [],
            )
        text = format_score(result.score, result.decimals, result.scale_factor)
        is_disputed = board.disputed and result.rank == 1
        row.scores.append(Score(board.column_name, text, result.rank, is_disputed))
    return list(rows.values())
