"""Finds the cells that a workbook shows as percentages, which calamine does not tell."""

import posixpath
import re
from xml.etree import ElementTree
from zipfile import ZipFile

Place = tuple[int, int]  # row and column, from 0

_BUILT_IN_PERCENT = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # a % in one is printed, but does not multiply
_CELL = re.compile(rb"<(?:\w+:)?c(\s[^<>]*)(?<!/)>")
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]+)(\d+)""")
_STYLE = re.compile(rb"""\ss=["'](\d+)""")


def iter_filled_cells(sheet: bytes) -> list[tuple[Place, int]]:
    """The place and style number of each cell in a sheet's XML that holds something."""
    cells = []
    for attributes in _CELL.findall(sheet):
        if reference := _REFERENCE.search(attributes):
            column = 0
            for letter in reference[1]:
                column = column * 26 + letter - ord("A") + 1
            style = _STYLE.search(attributes)
            cells.append(((int(reference[2]) - 1, column - 1), int(style[1]) if style else 0))
    return cells


def find_percent_cells(archive: ZipFile) -> dict[str, set[Place]]:
    """By the name of their sheet."""
    styles = _find_percent_styles(archive)
    return {
        name: {place for place, style in iter_filled_cells(archive.read(path)) if style in styles}
        for name, path in (_read_sheet_paths(archive).items() if styles else ())
    }


def _find_percent_styles(archive: ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    percent = _BUILT_IN_PERCENT | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERAL.sub("", custom.get("formatCode", ""))
    }
    listed = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {number for number, style in listed if style.get("numFmtId") in percent}


def _read_sheet_paths(archive: ZipFile) -> dict[str, str]:
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    return {
        sheet.get("name", ""): posixpath.join("/xl", targets[value]).lstrip("/")
        for sheet in sheets
        for key, value in sheet.items()
        if key.endswith("}id")
    }
