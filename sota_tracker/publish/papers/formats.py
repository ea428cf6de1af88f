"""Writes a comparison as LaTeX, Markdown or plain rows."""

import re
from collections.abc import Iterator
from dataclasses import asdict

from sota_tracker.publish.escaping import escape_markdown, to_one_line
from sota_tracker.publish.papers.bibtex import build_references
from sota_tracker.publish.papers.latex import escape_latex, format_latex_comment
from sota_tracker.publish.papers.table import Cell, Comparison, Line
from sota_tracker.publish.phrases import Row

_OF_RESULT = (
    *("result_id", "board_id", "direction", "rank", "group_rank", "protocol"),
    *("source", "source_url", "paper_url"),
)


def to_latex(table: Comparison, cite: bool = False) -> str:
    """A float that needs only the booktabs package. With `cite`, rows cite the --bib entries."""
    comments = [f"Reproduce with: {table.command}", r"Needs \usepackage{booktabs}", *table.advice]
    notes = [
        rf"\textsuperscript{{{mark}}}{escape_latex(note)}."
        for note, mark in table.footnotes.items()
    ] + [escape_latex(remark) for remark in table.remarks]
    lines = [
        *map(format_latex_comment, comments),
        r"\begin{table}[t]",
        r"\centering",
        rf"\caption{{{escape_latex(table.caption)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.headings) - 1)}}}",
        r"\toprule",
        " & ".join(map(escape_latex, table.headings)) + r" \\",
        *_format_latex_rows(table, cite),
        r"\bottomrule",
        r"\end{tabular}",
        *([r"\par\smallskip{\footnotesize", *notes, r"\par}"] if notes else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _format_latex_rows(table: Comparison, cite: bool) -> Iterator[str]:
    marks, block = table.footnotes, None
    for line in table.lines:
        if line.block != block:
            yield r"\midrule"
            block = line.block
        name = escape_latex(str(line.heading))
        if line.note:
            name += rf"\textsuperscript{{{marks[line.note]}}}"
        if cite and (keys := build_references([line])):
            name += rf"~\cite{{{','.join(keys)}}}"
        yield (
            " & ".join(
                [name, *table.get_parameter_cells(line, "--"), *map(_format_latex_cell, line.cells)]
            )
            + r" \\"
        )


def _format_latex_cell(cell: Cell | None) -> str:
    if cell is None:
        return "--"
    text = cell.text.replace("-", "$-$")
    spread = rf" {{\scriptsize$\pm$ {cell.spread}}}" if cell.spread else ""
    return (rf"\textbf{{{text}}}" if cell.best else text) + spread


def to_markdown(table: Comparison) -> str:
    marks = table.footnotes
    rows = [
        [escape_markdown(heading) for heading in table.headings],
        ["---", *["---:"] * (len(table.headings) - 1)],
        *(
            [
                _format_markdown_name(line, marks),
                *table.get_parameter_cells(line, "–"),
                *map(_format_markdown_cell, line.cells),
            ]
            for line in table.lines
        ),
    ]
    # A ">" in the command is always within single quotes, where '' changes nothing for a shell.
    command = re.sub(r"(--!?)>", r"\1''>", to_one_line(table.command))
    paragraphs = [
        f"<!-- Reproduce with: {command} -->",
        escape_markdown(table.caption),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        *(f"<sup>{mark}</sup> {escape_markdown(note)}." for note, mark in marks.items()),
        *map(escape_markdown, [*table.remarks, *table.advice]),
    ]
    return "\n\n".join(paragraphs) + "\n"


def _format_markdown_name(line: Line, marks: dict[str, str]) -> str:
    mark = f"<sup>{marks[line.note]}</sup>" if line.note else ""
    return escape_markdown(str(line.heading)) + mark


def _format_markdown_cell(cell: Cell | None) -> str:
    if cell is None:
        return "–"
    return (f"**{cell.text}**" if cell.best else cell.text) + (
        f" ± {cell.spread}" if cell.spread else ""
    )


def to_grid(table: Comparison) -> tuple[list[str], list[list[str]]]:
    """Headings and rows for a spreadsheet: bare numbers, then what bold and footnotes would say."""
    headings = [
        *table.headings,
        "Best of its group in",
        "Protocol",
        "Source",
    ]
    rows = [
        [
            str(line.heading),
            *table.get_parameter_cells(line, ""),
            *(cell.text if cell else "" for cell in line.cells),
            "; ".join(
                column.text
                for column, cell in zip(table.columns, line.cells, strict=True)
                if cell and cell.best
            ),
            line.note or "",
            "; ".join(dict.fromkeys(result["source"] for result in line.results)),
        ]
        for line in table.lines
    ]
    return headings, rows


def to_records(table: Comparison) -> list[Row]:
    """An object for each line, with its scores by column."""
    return [
        {
            table.corner.lower(): line.heading.text,
            "note": line.note,
            "parameters": line.parameters if table.corner == "Method" else None,
            "scores": {
                column.text: {"score": cell.score, "text": cell.text, "best": cell.best}
                | {key: cell.result[key] for key in _OF_RESULT if cell.result}
                for column, cell in zip(table.columns, line.cells, strict=True)
                if cell
            },
            "verdicts": [asdict(verdict) for verdict in line.verdicts],
        }
        for line in table.lines
    ]
