"""HTML and Markdown pages: their tables, else the JSON that they embed, else their sentences."""

import re
from pathlib import PurePosixPath

from selectolax.lexbor import LexborHTMLParser

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.formats.embedded import find_embedded_grids
from sota_tracker.scrapers.formats.pages import scrape_html, scrape_markdown
from sota_tracker.scrapers.pinning import apply_pins
from sota_tracker.scrapers.prose import read_prose
from sota_tracker.tables.interpret import read_grids
from sota_tracker.tables.parse.markdown import render_markdown_html

_RESULT_WORDS = re.compile(
    r"table|(?<![a-z])tab[_ -]?\d|result|leaderboard|benchmark|comparison|quantitative|performance",
    re.IGNORECASE,
)
_WAITING = re.compile(r"loading|enable javascript|requires? javascript", re.IGNORECASE)
_APP_ROOTS = "#root, #app, #__next, #__nuxt, gradio-app, table, tbody"
_SHORT_PAGE = 300  # characters of text
# In a text file a line is a paragraph, unless it was wrapped in mid-sentence.
_LINE_END = re.compile(r"(?:(?<=[.!?”\"])|^.{0,50}|^.{101,})(?=\r?\n)", re.MULTILINE)


def read_html(document: Document) -> Reading:
    reading = scrape_html(document)
    if not _is_empty(reading):
        return reading
    embedded = read_grids(find_embedded_grids(document), document)
    embedded.tables[:0] = reading.tables
    if not _is_empty(embedded):
        return embedded
    reading.tables = embedded.tables
    if document.tree.css_first("script, iframe"):
        reading.scripts = "shell" if _is_drawn_by_script(document.tree) else "some"
    return _read_without_tables(reading, document.tree, document)


def read_markdown(document: Document) -> Reading:
    reading = scrape_markdown(document)
    if not _is_empty(reading):
        return reading
    text = document.text
    if document.path.suffix.lower() not in (".md", ".markdown"):
        text = _LINE_END.sub("\\g<0>\n", text)
    return _read_without_tables(reading, LexborHTMLParser(render_markdown_html(text)), document)


def _is_empty(reading: Reading) -> bool:
    reading.claims = list(reading.claims)
    return not (reading.claims or reading.links)


def _read_without_tables(reading: Reading, tree: LexborHTMLParser, document: Document) -> Reading:
    definition = document.definition
    # Pins for a table mean that one is expected, and sentences must not hide that it has gone.
    if not (definition.from_catalog or definition.table or definition.columns):
        article = read_prose(tree, document)
        reading.claims = list(apply_pins(article.claims, definition, reading.skips))
        reading.facts += article.facts
        reading.title = reading.title or article.title
    if not reading.claims:
        reading.empty_because = _explain_empty_page(reading, tree)
    return reading


def _explain_empty_page(reading: Reading, tree: LexborHTMLParser) -> str:
    if _is_drawn_by_script(tree):
        return (
            "The page is drawn by JavaScript. Add the JSON or CSV file that it loads (see the "
            "browser's network panel), or save the page from a browser once drawn."
        )
    if image := _find_table_image(tree):
        return (
            f"Its results seem to be in an image ({image}), which cannot be read. Try the paper's "
            "HTML version (give its arXiv id), or type the table into a CSV file."
        )
    return reading.empty_because or (
        "It has no table, and no sentence that names a system, a metric and a value."
    )


def _is_drawn_by_script(tree: LexborHTMLParser) -> bool:
    if not tree.css_first("script, iframe") or tree.body is None:
        return False
    if any(not node.text(strip=True) for node in tree.css(_APP_ROOTS)):
        return True
    if any(len(node.text(strip=True)) >= _SHORT_PAGE for node in tree.css("p")):
        return False
    shown = tree.clone()
    shown.strip_tags(["script", "style", "head"])
    text = " ".join(shown.text(separator=" ").split())
    return len(text) < _SHORT_PAGE and (not tree.css_first("p, img") or bool(_WAITING.search(text)))


def _find_table_image(tree: LexborHTMLParser) -> str | None:
    """The file name of an image that is called a table, or sits under a heading about results."""
    heading = ""
    for node in tree.css("h1, h2, h3, h4, img"):
        if node.tag != "img":
            heading = node.text()
            continue
        address = (node.attributes.get("src") or "").partition("?")[0]
        name = "inline" if address.startswith("data:") else PurePosixPath(address).name[:80]
        if _RESULT_WORDS.search(f"{name} {node.attributes.get('alt')} {heading}"):
            return name
    return None
