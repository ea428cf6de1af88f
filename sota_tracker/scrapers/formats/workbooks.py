"""Excel workbooks: each visible sheet is read as a CSV file would be."""

import io
import zipfile
from datetime import datetime
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from sota_tracker.errors import UnreadableError
from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.formats.archives import DecompressionBudget, open_zip
from sota_tracker.scrapers.formats.cell_formats import Place, find_percent_cells, iter_filled_cells
from sota_tracker.scrapers.formats.sheets import build_sheet_grids, build_text_cell
from sota_tracker.tables.grid import Cell, Grid, check_cell_count
from sota_tracker.tables.interpret import read_grids


def scrape_workbook(document: Document) -> Reading:
    return read_grids(_iter_grids(document), document)


def _iter_grids(document: Document) -> list[Grid]:
    archive = open_zip(document, DecompressionBudget(document))
    _check_extent(archive, document.url)
    try:
        percents = find_percent_cells(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(document.content))
        return [
            grid
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
            for grid in build_sheet_grids(
                _read_cells(
                    workbook.get_sheet_by_name(sheet.name, load_merged_cells=True),
                    percents.get(sheet.name, set()),
                ),
                document.url,
                sheet.name,
            )
        ]
    except (CalamineError, ParseError, KeyError) as error:
        raise UnreadableError(
            f"{document.url} is not a readable workbook: {error}. Save it again as xlsx or CSV."
        ) from None


def _check_extent(archive: zipfile.ZipFile, url: str) -> None:
    """calamine allocates a sheet's whole rectangle, which one far-off cell can make enormous."""
    cells = 0
    for name in archive.namelist():
        if places := [place for place, _ in iter_filled_cells(archive.read(name))]:
            height, width = (max(numbers) + 1 for numbers in zip(*places, strict=True))
            cells += height * width
            check_cell_count(cells, url)


def _read_cells(sheet: CalamineSheet, percents: set[Place]) -> list[list[Cell]]:
    rows = [
        [
            build_text_cell(_format_text(value, (row, column) in percents))
            for column, value in enumerate(values)
        ]
        for row, values in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [rows[top][left] for _ in row[left : right + 1]]
    return rows


def _format_text(value: object, is_percent: bool) -> str:
    if is_percent and isinstance(value, int | float):
        return f"{value * 100:.15g}%"
    if isinstance(value, float):
        return f"{value:.15g}"  # the precision that Excel shows
    return value.isoformat() if isinstance(value, datetime) else str(value)
