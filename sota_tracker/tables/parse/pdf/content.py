"""Extracts positioned words and rules from one page. With document.py, the only user of PDFium."""

import math
import re
from collections.abc import Iterator
from ctypes import addressof, c_double, c_float, c_int, create_string_buffer
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from sota_tracker.tables.parse.pdf.geometry import PageContent, Rule, Word, merge_rules
from sota_tracker.tables.parse.pdf.text import normalize_text

MAX_RULE_THICKNESS = 2.5
MAX_FORM_OBJECTS = 3_000  # a form with more is a plot, not a table
MAX_PATH_SEGMENTS = 400
MAX_FORM_DEPTH = 4

_NEEDS_REPAIR = frozenset("{}`\x02")
_BOLD_FONT = re.compile(r"(?i)bold|black|heavy|demi|medi(?!um)|bx|cmb\d|cmmib|(?-i:[TO]BI?$|-Bd)")
# Symbol fonts without a Unicode map yield the character codes of their check marks and crosses.
_SYMBOL_FONTS = {
    "dingbats": str.maketrans("345678", "✓✓✗✗✗✗"),
    "bbding": str.maketrans('!"#$%', "✓✓✗✗✗"),
    "msam": str.maketrans("XB", "✓▷"),
}


class _Style(NamedTuple):
    size: float
    is_bold: bool
    angle: int
    symbols: dict[int, int] | None


def extract_content(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> PageContent:
    horizontal: list[Rule] = []
    vertical: list[Rule] = []
    objects = [
        pdfium_c.FPDFPage_GetObject(page, i) for i in range(pdfium_c.FPDFPage_CountObjects(page))
    ]
    for left, bottom, right, top in _iter_segments(objects, pdfium.PdfMatrix(), depth=0):
        if top - bottom <= MAX_RULE_THICKNESS < right - left:
            horizontal.append(Rule(-(top + bottom) / 2, left, right))
        elif right - left <= MAX_RULE_THICKNESS < top - bottom:
            vertical.append(Rule((left + right) / 2, -top, -bottom))
    return PageContent(extract_words(text_page), merge_rules(horizontal), merge_rules(vertical))


def extract_words(text_page: pdfium.PdfTextPage) -> list[Word]:
    handle = text_page.raw
    box, origin_x, origin_y = pdfium_c.FS_RECTF(), c_double(), c_double()
    styles: dict[int | None, _Style] = {}
    words: list[Word] = []
    word, word_style = None, None
    for index in range(text_page.count_chars()):
        code = pdfium_c.FPDFText_GetUnicode(handle, index)
        if code in (0x20, 0x0A, 0x0D, 0x09, 0xA0):
            word = None
            continue
        text_object = pdfium_c.FPDFText_GetTextObject(handle, index)
        address = addressof(text_object.contents) if text_object else None
        if (style := styles.get(address)) is None:
            style = styles[address] = _read_style(handle, index, text_object)
        if not style.size or not pdfium_c.FPDFText_GetLooseCharBox(handle, index, box):
            continue
        character = chr(code) if code == 2 or 0x20 < code <= 0x10FFFF else "\ufffd"
        if style.symbols:
            character = character.translate(style.symbols)
        left, right, top, bottom = box.left, box.right, -box.top, -box.bottom
        if word and style is word_style and (style.angle or left - word.right < 0.2 * style.size):
            word.text += character
            word.right = right if right > word.right else word.right
            if style.angle:  # upright characters of one font share their top and bottom
                word.left = min(word.left, left)
                word.top, word.bottom = min(word.top, top), max(word.bottom, bottom)
            continue
        pdfium_c.FPDFText_GetCharOrigin(handle, index, origin_x, origin_y)
        follows_space = word is None
        x, y = origin_x.value, -origin_y.value
        word = Word(
            character, left, right, top, bottom, x, y, style.size, style.is_bold, style.angle
        )
        word.follows_space, word_style = follows_space, style
        words.append(word)
    for word in words:
        if not (word.text.isascii() and _NEEDS_REPAIR.isdisjoint(word.text)):
            # Characters beyond the Basic Multilingual Plane arrive as surrogate pairs.
            text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            word.text = normalize_text(text).replace("{", "(").replace("}", ")")
    return words


def _read_style(text_page: Any, index: int, text_object: Any) -> _Style:
    matrix, name = pdfium_c.FS_MATRIX(), create_string_buffer(128)
    pdfium_c.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium_c.FPDFText_GetFontInfo(text_page, index, name, len(name), c_int())
    font = name.value.decode("latin-1").rpartition("+")[2]
    size = abs(pdfium_c.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    if not 0.5 < size < 1_000 or math.isnan(angle):
        return _Style(0, False, 0, None)
    render_mode = pdfium_c.FPDFTextObj_GetTextRenderMode(text_object)
    return _Style(
        size,
        bool(_BOLD_FONT.search(font)) or render_mode == pdfium_c.FPDF_TEXTRENDERMODE_FILL_STROKE,
        round(angle / 5) * 5 % 360,
        next((table for key, table in _SYMBOL_FONTS.items() if key in font.lower()), None),
    )


def _iter_segments(
    objects: list[Any], transform: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[float, float, float, float]]:
    """The bounding boxes (left, bottom, right, top) of graphics that may be rules."""
    left, bottom, right, top = bounds = c_float(), c_float(), c_float(), c_float()
    for page_object in objects:
        kind = pdfium_c.FPDFPageObj_GetType(page_object)
        if kind == pdfium_c.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
            count = pdfium_c.FPDFFormObj_CountObjects(page_object)
            if count <= MAX_FORM_OBJECTS:
                children = [pdfium_c.FPDFFormObj_GetObject(page_object, i) for i in range(count)]
                nested = _read_matrix(page_object).multiply(transform)
                yield from _iter_segments(children, nested, depth + 1)
        elif kind in (pdfium_c.FPDF_PAGEOBJ_PATH, pdfium_c.FPDF_PAGEOBJ_IMAGE):
            pdfium_c.FPDFPageObj_GetBounds(page_object, *bounds)
            extents = right.value - left.value, top.value - bottom.value
            if max(extents) < 4:
                continue
            if kind == pdfium_c.FPDF_PAGEOBJ_PATH and _is_stroked(page_object):
                yield from _iter_strokes(page_object, _read_matrix(page_object).multiply(transform))
            elif min(extents) <= MAX_RULE_THICKNESS:  # dvips draws rules as images
                yield transform.on_rect(left.value, bottom.value, right.value, top.value)


def _read_matrix(page_object: Any) -> pdfium.PdfMatrix:
    matrix = pdfium_c.FS_MATRIX()
    pdfium_c.FPDFPageObj_GetMatrix(page_object, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _is_stroked(path: Any) -> bool:
    is_stroked = c_int()
    pdfium_c.FPDFPath_GetDrawMode(path, c_int(), is_stroked)
    return bool(is_stroked.value)


def _iter_strokes(
    path: Any, transform: pdfium.PdfMatrix
) -> Iterator[tuple[float, float, float, float]]:
    count = pdfium_c.FPDFPath_CountSegments(path)
    x, y = c_float(), c_float()
    points = []
    for index in range(count if count <= MAX_PATH_SEGMENTS else 0):
        segment = pdfium_c.FPDFPath_GetPathSegment(path, index)
        kind = pdfium_c.FPDFPathSegment_GetType(segment)
        pdfium_c.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((*transform.on_point(x.value, y.value), kind))
    for (x0, y0, _), (x1, y1, kind) in pairwise(points):
        if kind == pdfium_c.FPDF_SEGMENT_LINETO and min(abs(x1 - x0), abs(y1 - y0)) < 0.2:
            yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
