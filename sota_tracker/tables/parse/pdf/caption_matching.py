"""Assigns each table region its caption, and joins the parts of tables that span pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sota_tracker.tables.parse.paper import LocatorFactory, PaperTable
from sota_tracker.tables.parse.pdf.captions import Caption, find_captions, split_adjacent_captions
from sota_tracker.tables.parse.pdf.geometry import PageContent, TextLine, group_lines
from sota_tracker.tables.parse.pdf.regions import Region, RegionFinder, is_adjacent
from sota_tracker.tables.parse.pdf.structure import TableBuilder
from sota_tracker.tables.values.cells import is_numeric
from sota_tracker.tables.values.text import LONGEST_CELL

MIN_SIDEWAYS_WORDS = 20
_UNUSUAL_SIDE_COST = 25  # points
_MAX_SHARED_CAPTION_DISTANCE = 400


@dataclass(slots=True)
class PageTables:
    """The tables of one page in one orientation."""

    page_number: int
    finder: RegionFinder
    captions: list[Caption]
    tables: dict[Region, PaperTable]
    lines: list[TextLine]


def detect_tables(content: PageContent, page_number: int) -> Iterator[PageTables]:
    """Reads the page upright, and also sideways when much of its text is rotated."""
    word_counts = Counter(word.angle for word in content.words)
    for angle in (0, 90, 180, 270):
        if word_counts[angle] >= (MIN_SIDEWAYS_WORDS if angle else 1):
            rotated = content
            for _ in range(angle // 90):
                rotated = rotated.rotate_clockwise()
            yield _detect_upright_tables(rotated, page_number)


def _detect_upright_tables(content: PageContent, page_number: int) -> PageTables:
    lines = list(split_adjacent_captions(group_lines(content.words)))
    captions = find_captions(lines, content.horizontal_rules)
    finder = RegionFinder(content, lines, captions)
    tables = {}
    for region in finder.find_regions():
        words = [word for line in region.lines for word in line.words]
        if 2 * sum(not word.angle for word in words) > len(words) and (
            table := TableBuilder(region, content).build_table(f"page {page_number}")
        ):
            tables[region] = table
    return PageTables(page_number, finder, captions, tables, lines)


def caption_tables(pages: Sequence[PageTables]) -> list[PaperTable]:
    """The tables in page order, each with its caption and locator."""
    prefers_above = _are_captions_above(pages)
    tables: list[PaperTable] = []
    by_number: dict[str, PaperTable] = {}
    locators = LocatorFactory()
    previous: tuple[int, str, PaperTable] | None = None
    for page in pages:
        _match_captions(page, prefers_above)
        page_center = (min(n.left for n in page.lines) + max(n.right for n in page.lines)) / 2 - 10
        for region in sorted(page.tables, key=lambda each: (each.left > page_center, each.top)):
            table, caption = page.tables[region], region.caption
            number = caption.number if caption else ""
            if caption and not caption.is_table:
                number = "" if not _is_dense(table) else f"in figure {number}"
                if not number:
                    continue
            if caption:
                table.grid.caption = f"{region.subcaption} {caption.text}".strip()[:LONGEST_CELL]
                if caption.is_continuation and number in by_number:
                    _continue_table(table, by_number[number])
                elif (
                    previous
                    and previous[:2] == (page.page_number - 1, "")
                    and _is_continuation(table, previous[2], region, page)
                ):
                    # The caption follows the last part.
                    previous[2].grid.caption = table.grid.caption
                    previous[2].grid.locator = locators.create_locator(number)
                    _continue_table(table, previous[2])
            elif (
                previous
                and previous[0] == page.page_number - 1
                and _is_continuation(table, previous[2], region, page)
            ):
                number = previous[1]
                _continue_table(table, previous[2])
            elif not _is_dense(table):
                continue
            table.grid.notes = region.notes
            table.grid.locator = locators.create_locator(number)
            by_number.setdefault(number, table)
            previous = page.page_number, number, table
            tables.append(table)
    return tables


def _are_captions_above(pages: Sequence[PageTables]) -> bool:
    """The document's convention, from the captions that adjoin a table on one side only."""
    balance = 0
    for page in pages:
        for caption in page.captions:
            sides = {
                r.measure_distance(caption) < 0 for r in page.tables if is_adjacent(r, caption)
            }
            if caption.is_table and len(sides) == 1:
                balance += 1 if sides.pop() else -1
    return balance >= 0


def _match_captions(page: PageTables, prefers_above: bool) -> None:
    def measure_cost(pair: tuple[Region, Caption]) -> float:
        distance = pair[0].measure_distance(pair[1])
        is_usual = (distance < 0) == (prefers_above and pair[1].is_table)
        return (
            abs(distance)
            + (0 if is_usual else _UNUSUAL_SIDE_COST)
            + (0 if pair[1].is_table else 60)
        )

    pairs = sorted(((r, c) for r in page.tables for c in page.captions), key=measure_cost)
    candidates = [
        (region, caption)
        for region, caption in pairs
        if is_adjacent(region, caption) and not page.finder.has_text_between(region, caption)
    ]
    while candidates:
        # A caption that adjoins only one table takes it first, which settles a stack of tables.
        counts = Counter(caption for _, caption in candidates)
        forced = (pair for pair in candidates if counts[pair[1]] == 1 and pair[1].is_table)
        region, caption = next(forced, candidates[0])
        region.caption = caption
        candidates = [(r, c) for r, c in candidates if r is not region and c is not caption]
    # Subtables share a caption, which may be far from all but one of them.
    for region, caption in pairs:
        if (
            not region.caption
            and _is_dense(page.tables[region])
            and abs(region.measure_distance(caption)) < _MAX_SHARED_CAPTION_DISTANCE
            and _shares_column(region, caption)
            and not page.finder.has_text_between(region, caption)
        ):
            region.caption = caption


def _shares_column(region: Region, caption: Caption) -> bool:
    """A short caption is centered between side-by-side subtables, and may overlap neither."""
    return region.measure_overlap(caption.left, caption.right) > -30


def _is_dense(table: PaperTable) -> bool:
    """Without a caption, only a block of numbers with labels is taken for a table."""
    body = table.grid.rows[1:]
    number_count = sum(is_numeric(cell.text) for row in body for cell in row)
    named_count = sum(any(map(str.isalpha, row[0].text + row[1].text)) for row in body)
    return number_count >= max(
        4, 0.4 * len(body) * len(table.grid.rows[0])
    ) and 2 * named_count > len(body)


def _is_continuation(
    table: PaperTable, previous: PaperTable, region: Region, page: PageTables
) -> bool:
    """A table at the top of a page, with the columns of the last table of the page before."""
    lines_above = sum(line.bottom < region.top for line in page.lines)
    return lines_above <= 3 and len(table.grid.rows[0]) == len(previous.grid.rows[0])


def _continue_table(table: PaperTable, first_part: PaperTable) -> None:
    """Gives `table` the caption of `first_part`, and its header unless that is repeated."""
    table.grid.caption = first_part.grid.caption
    rows = table.grid.rows
    if len(rows[0]) != len(first_part.grid.rows[0]) or not any(
        is_numeric(c.text) and "." in c.text for c in rows[0]
    ):
        return
    header = [row for row in first_part.grid.rows[:5] if any(cell.is_header for cell in row)]
    table.grid.rows = header + [
        [replace(c, is_header=False) if c.is_header else c for c in row] for row in rows
    ]
    table.grid.first_row = 1 - len(header)
    table.doubtful_columns = first_part.doubtful_columns
    table.doubtful_rows = {row + len(header) for row in table.doubtful_rows}
    table.ruled_rows = [row + len(header) for row in table.ruled_rows]
