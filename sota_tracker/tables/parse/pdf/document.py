"""Parses a whole PDF. PDFium is native code, so callers run this in a worker process."""

import re
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from sota_tracker.errors import UnreadableError
from sota_tracker.tables.parse.paper import ParsedPaper
from sota_tracker.tables.parse.pdf.caption_matching import PageTables, caption_tables, detect_tables
from sota_tracker.tables.parse.pdf.captions import CAPTION_LABEL
from sota_tracker.tables.parse.pdf.content import extract_content, extract_words
from sota_tracker.tables.parse.pdf.front_matter import read_front_matter
from sota_tracker.tables.parse.pdf.references import parse_references
from sota_tracker.tables.parse.pdf.text import normalize_text

MAX_PAGES = 2_000
MAX_PAGE_CHARACTERS = 100_000
MIN_SCAN_HEIGHT = 600  # points; a smaller page without text is a figure
_NUMERIC_LINE = re.compile(r"(?m)\d\.\d+%?\S* (?:± ?\S+ )?-?\d*\.\d|[^\W\d]\S* \d+\.\d+%?$")


def parse_pdf(content: bytes, url: str) -> ParsedPaper:
    """Raises `UnreadableError` for a scanned, encrypted, damaged or oversized file."""
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            return _parse_document(document, url)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise UnreadableError(
                f"{url} is an encrypted PDF. Save a copy without the password, and read that."
            ) from None
        raise UnreadableError(
            f"{url} is a damaged or incomplete PDF. Download or export it again."
        ) from None


def _parse_document(document: pdfium.PdfDocument, url: str) -> ParsedPaper:
    if len(document) > MAX_PAGES:
        raise UnreadableError(
            f"{url} has {len(document):,} pages, past the limit of {MAX_PAGES:,}. "
            "Save the pages that you need as a PDF of their own."
        )
    paper = ParsedPaper()
    texts: list[str] = []
    pages: list[PageTables] = []
    scanned_count = 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
            if text_page.count_chars() > MAX_PAGE_CHARACTERS:
                paper.warnings.append(f"page with over {MAX_PAGE_CHARACTERS:,} characters")
                continue
            texts.append(text := _extract_text(text_page))
            if not text.strip():
                scanned_count += _is_scanned(page)
            elif index == 0:
                paper = read_front_matter(extract_words(text_page), text)
            if _may_hold_table(text):
                pages += detect_tables(extract_content(page, text_page), index + 1)
    if scanned_count and not any(text.strip() for text in texts):
        raise UnreadableError(
            f"{url} is a scanned PDF: its pages are images with no text. "
            "Read the publisher's or arXiv's copy, or type the table into a CSV file."
        )
    paper.warnings += ["scanned page, which has no text"] * scanned_count
    paper.tables = caption_tables(pages)
    paper.references = parse_references(texts) if paper.tables else {}
    return paper


def _extract_text(text_page: pdfium.PdfTextPage) -> str:
    text = text_page.get_text_range(errors="replace").replace("\r\n", "\n")
    return normalize_text(re.sub("[\x02\ufffe]", "-\n", text))


def _is_scanned(page: pdfium.PdfPage) -> bool:
    images = page.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_IMAGE], max_depth=2)
    return page.get_height() >= MIN_SCAN_HEIGHT and next(images, None) is not None


def _may_hold_table(text: str) -> bool:
    """Character positions are slow to extract, and most pages have no use for them."""
    has_caption = any(
        label["table"] for label in map(CAPTION_LABEL.match, text.split("\n")) if label
    )
    return (
        has_caption or bool(re.search(r"Table \d+:", text)) or len(_NUMERIC_LINE.findall(text)) > 1
    )
