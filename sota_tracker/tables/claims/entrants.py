"""Reads what each row says about its system: name, settings, date, size and links."""

import re
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import get_args

from sota_tracker.records import Entrant, Provenance
from sota_tracker.records.definition import Definition
from sota_tracker.records.predictions import is_uncertain
from sota_tracker.registry.method_context import is_variant_heading
from sota_tracker.registry.names import build_method_key
from sota_tracker.tables.claims.fields import (
    Row,
    describe,
    list_cell_urls,
    read_code,
    read_field,
    read_parameters,
    read_scaffold,
    read_setting,
    take_group,
)
from sota_tracker.tables.claims.footnotes import Footnotes
from sota_tracker.tables.claims.methods import are_dated, clean_method, read_name, strip_year
from sota_tracker.tables.grid import Cell
from sota_tracker.tables.page import Page
from sota_tracker.tables.table import Column, Table
from sota_tracker.tables.values.cells import parse_number
from sota_tracker.tables.values.dates import (
    is_ambiguous_date,
    is_day_first,
    parse_date,
    parse_serial_date,
)
from sota_tracker.tables.values.text import to_printed_text
from sota_tracker.tables.words import get_word_list

_CODE_HOST = re.compile(r"https?://(?:www\.)?(?:github|gitlab|bitbucket)\.\w+/")
_PAPER_HOST = re.compile(
    r"arxiv\.org/|aclanthology|aclweb|openreview|doi\.org/|\.pdf$|thecvf|/paper"
)
_TAGLINE = re.compile(r"\n[A-Z][a-z-]+(?: [a-z-]+)+$|(?<=\([Oo]urs\))\s*\n.*")
_COUNTED = re.compile(r"(?:# ?|[Nn]umber of )[^\W\d][^\d=]*$")  # but not "#layers=4"
_ADDITION = re.compile(r"\+|[-–—] ?w|w/|[-–—] |with(?:out)? ")


class Entrants:
    """The rows of one table."""

    def __init__(
        self, table: Table, page: Page, definition: Definition, skips: Counter[str]
    ) -> None:
        self._registry = table.registry
        self._table, self._page, self._definition, self._skips = table, page, definition, skips
        self.footnotes = Footnotes(table)
        self._own_key = build_method_key(page.own_method or "")
        self._is_leaderboard = (
            bool(table.having("rank", "date"))
            or "leaderboard" in " ".join(table.grid.headings).casefold()
        )
        self._day_first = definition.day_first
        if self._day_first is None:
            texts = (cell.text for column in table.having("date") for cell in column.cells)
            self._day_first = is_day_first(texts)

    def rows(self, implied_method: str, *, is_stated: bool = False) -> list[Row | None]:
        """None for a row of gains or without a name. `implied_method` serves a table of none."""
        table = self._table
        names = table.having("method")
        if names:
            is_dated = are_dated(names[0].sample)
            rows = [self._parse_named_row(cell, is_dated) for cell in _name_cells(table, names[0])]
        else:
            rows = [self._build_implied_row(implied_method, is_stated) for _ in table.row_numbers]
        for column in table.columns:
            if column not in names[:1] and (read := self._get_field_reader(column)):
                missing = [*self._definition.missing, *(column.rule.missing if column.rule else ())]
                for row, cell in zip(rows, column.cells, strict=True):
                    if row and (cell.text or cell.links) and not _is_listed(cell.text, missing):
                        read(row, cell, column)
        self._relate_rows(rows)
        self._describe_variants(rows)
        if is_uncertain(table.orientation, *(column.prediction for column in names)):
            for row in filter(None, rows):
                row.entrant.method_guessed = True
        return rows

    def _describe_variants(self, rows: list[Row | None]) -> None:
        """Keep a heading such as "Base models" for the rows whose variant only it states."""
        for heading in self._table.grid.headings[-1:]:
            for row in filter(None, rows):
                group = row.entrant.details.get("group", "")
                if is_variant_heading(heading, row.entrant.method, group):
                    describe(row, "heading", heading)

    def _parse_named_row(self, cell: Cell, is_dated: bool) -> Row | None:
        text, affiliation = self._name_and_affiliation(cell)
        text = strip_year(text) if is_dated else text
        if cell.links and "[" in text:
            text = _strip_link_labels(text, cell)
        name = read_name(text, self.footnotes.letters)
        if not _could_name_a_row(name.method) or (
            name.method[0] in "#Nn" and self._is_count_label(name.method)
        ):
            return None
        is_summary = get_word_list("average").is_all_of(name.method.rstrip(".:"))
        if is_summary and self._table.grid.is_data_file:
            return None
        entrant = self._build_entrant(name.method, to_printed_text(cell.text), name.is_own)
        if is_summary and not get_word_list("whole").is_all_of(name.method):
            entrant.unranked_reason = "it sums up other rows"
        entrant.submitter = affiliation
        for _, url in cell.links:
            self._link(entrant, url)
        if not name.marks:
            return Row(entrant, {})
        footnote = self.footnotes.explain(name.marks)
        entrant.provenance = (
            self._definition.provenance or footnote.provenance or entrant.provenance
        )
        return Row(entrant, dict(footnote.config))

    def _is_count_label(self, name: str) -> bool:
        """A lone "# Shots" is the corner of a table of one system's results."""
        is_count = _COUNTED.match(name) and not get_word_list("ours").is_in(name)
        return bool(is_count) and self._table.having("method")[0].variety > 1

    def _name_and_affiliation(self, cell: Cell) -> tuple[str, str | None]:
        """A leaderboard prints the team under the name, or after it in italics or brackets."""
        if not cell.aside and "\n" not in cell.text:
            name, _, bracketed = cell.text.rpartition(" (")
            is_affiliation = name and get_word_list("institution").is_in(bracketed)
            if self._is_leaderboard and is_affiliation and bracketed.endswith(")"):
                return name, bracketed[:-1]
            return cell.text, None
        if not self._is_leaderboard:
            return _TAGLINE.sub("", cell.text), None
        is_team = cell.aside and f" {cell.aside} (" not in cell.text  # else a citation follows it
        text = cell.text.replace(f" {cell.aside}", f"\n{cell.aside}") if is_team else cell.text
        name, *lines = text.split("\n")
        team = next((line for line in lines if not line.startswith(("(", "[", "http"))), None)
        return name, clean_method(team) if team else None

    def _build_implied_row(self, method: str, is_stated: bool) -> Row:
        entrant = self._build_entrant(method, method, is_own=False)
        entrant.method_guessed = not is_stated
        return Row(entrant, {})

    def _build_entrant(self, method: str, text: str, is_own: bool) -> Entrant:
        page, own = self._page, self._page.own_method
        if own and get_word_list("ours").is_all_of(method):
            method = own
        is_own = is_own or method[:4] in ("Ours", "ours", "OURS")
        is_own = is_own or bool(own and build_method_key(method).startswith(self._own_key))
        usual: Provenance = "self_reported" if is_own and not page.paper else page.provenance
        entrant = Entrant(
            method=method,
            method_text=text,
            is_own=is_own,
            provenance=self._definition.provenance or usual,
        )
        if paper := page.paper:
            entrant.paper_url, entrant.paper_title = paper.url, paper.title
            entrant.paper_authors, entrant.result_date = paper.authors, paper.published
        for pattern, reason in self._definition.unranked.items():
            if fnmatchcase(method.casefold(), pattern.casefold()):
                entrant.unranked_reason = reason
        return entrant

    def _link(self, entrant: Entrant, url: str, is_paper: bool = False) -> None:
        if _CODE_HOST.match(url) and not is_paper:
            entrant.code_url = entrant.code_url or url
        elif not (is_paper or _PAPER_HOST.search(url)):
            return
        elif not self._page.paper:
            entrant.paper_url = entrant.paper_url or url
        elif "#" not in url:  # a link into the paper's own bibliography leads to no other paper
            entrant.origin_paper_url = entrant.origin_paper_url or url

    def _relate_rows(self, rows: list[Row | None]) -> None:
        """Gives each row its group, and a row such as "+ rescoring" the row that it adds to."""
        base = ""
        for row, group in zip(rows, self._table.groups, strict=True):
            if row is None:
                continue
            if group:
                take_group(row, group, self._registry)
            if not _ADDITION.match(row.entrant.method):
                base = row.entrant.method
            elif base:
                row.config["base"] = base

    def _get_field_reader(self, column: Column) -> Callable[[Row, Cell, Column], None] | None:
        readers: dict[str, Callable[[Row, Cell, Column], None]] = {
            "method": self._read_detail,
            "scaffold": read_scaffold,
            "config": read_setting,
            "category": lambda row, cell, _: take_group(row, cell.text, self._registry),
            "detail": self._read_detail,
            "rank": self._read_rank,
            "date": self._read_date,
            "paper": self._read_paper,
            "code": read_code,
            "parameters": self._read_parameters,
            "provenance": self._read_provenance,
            **dict.fromkeys(("submitter", "organisation", "open_weights", "cost"), read_field),
        }
        return readers.get(column.role)

    def _read_detail(self, row: Row, cell: Cell, column: Column) -> None:
        describe(row, column.title or "detail", cell.text)
        for _, url in cell.links:
            if _PAPER_HOST.search(url):
                self._link(row.entrant, url)

    def _read_parameters(self, row: Row, cell: Cell, column: Column) -> None:
        is_marked = "," in cell.text or "." in cell.text
        decimal = self._definition.decimal or (is_marked and self._table.decimal_mark) or "."
        read_parameters(row, cell, column, decimal)

    def _read_rank(self, row: Row, cell: Cell, column: Column) -> None:
        if "\n" in cell.text:
            self._read_date(row, cell, column)

    def _read_date(self, row: Row, cell: Cell, column: Column) -> None:
        text = cell.text.rpartition("\n")[2]
        if day := parse_date(text, self._day_first) or parse_serial_date(text):
            row.entrant.result_date = day
            return
        describe(row, column.title or "date", text)
        if self._day_first is None and is_ambiguous_date(text):
            self._skips["date that could be day or month first (pin day_first to read it)"] += 1

    def _read_paper(self, row: Row, cell: Cell, column: Column) -> None:
        entrant, urls = row.entrant, list_cell_urls(cell)
        for url in urls:
            self._link(entrant, url, is_paper=True)
        title = to_printed_text(cell.links[0][0] if cell.links else cell.text)
        if len(title.split()) > 2 and not self._page.paper:
            entrant.paper_title = entrant.paper_title or title
        elif not urls:
            describe(row, column.title, cell.text)

    def _read_provenance(self, row: Row, cell: Cell, column: Column) -> None:
        spelt = re.sub(r"[\s-]+", "_", cell.text.casefold())
        stated = [name for name in get_args(Provenance.__value__) if name == spelt]
        if stated and not self._definition.provenance:
            row.entrant.provenance = stated[0]
        elif not stated:
            describe(row, column.title, cell.text)


@lru_cache(maxsize=16384)
def _could_name_a_row(name: str) -> bool:
    bare = name.partition("(")[0].rstrip(". ")
    is_fact = any(map(get_word_list("fact_row").is_all_of, (bare, name)))
    is_fact = is_fact and not bare.isupper()  # TIME may be a system
    is_fact = is_fact or get_word_list("summary_row").is_all_of(bare)
    return bool(name.strip("-–—() ")) and not (is_fact or get_word_list("gain_row").is_all_of(bare))


def _name_cells(table: Table, names: Column) -> list[Cell]:
    """Where a row has no name, another column headed like "Model name" may have one."""
    others = [column for column in table.columns if column is not names]
    spare = next(
        (c for c in others if c.role == "method" or get_word_list("method").heads(c.leaf)), names
    )
    return [
        cell if cell.text else other for cell, other in zip(names.cells, spare.cells, strict=True)
    ]


def _strip_link_labels(name: str, cell: Cell) -> str:
    """Links in square brackets, as in "Alpha [weights] [demo]", are no part of the name."""
    bare = name
    for label, _ in cell.links:
        bare = bare.replace(f"[{label.strip('[]')}]", "")
    return bare if any(map(str.isalnum, bare)) else name


def _is_listed(text: str, missing: list[str | float]) -> bool:
    return bool(missing) and (text in missing or parse_number(text) in missing)
