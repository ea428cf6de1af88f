"""JavaScript files that only assign JSON to variables, for a page to draw its tables from."""

import json
import re
from contextlib import suppress

from sota_tracker.records import Document, Reading
from sota_tracker.scrapers.formats.rows import build_value_grids
from sota_tracker.tables.interpret import read_grids

_ASSIGNMENT = re.compile(
    r"^(?:export )?(?:(?:const|let|var) )?([\w.$]{1,80}) ?=\s{0,8}(?=[\[{])", re.MULTILINE
)
_MAX_ASSIGNMENTS = 100


def scrape_script_data(document: Document) -> Reading | None:
    if document.path.suffix.lower() != ".js":
        return None
    grids = []
    for assignment in list(_ASSIGNMENT.finditer(document.text))[:_MAX_ASSIGNMENTS]:
        with suppress(ValueError, RecursionError):  # a JavaScript literal that is not JSON
            value, _ = json.JSONDecoder().raw_decode(document.text, assignment.end())
            grids += build_value_grids(value, document.url, assignment[1])
    return read_grids(grids, document) if grids else None
