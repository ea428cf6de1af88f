"""Reads the title, authors and abstract from the first page."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from sota_tracker.tables.parse.citations.authors import find_author_names
from sota_tracker.tables.parse.paper import ParsedPaper
from sota_tracker.tables.parse.pdf.geometry import TextLine, Word, group_lines, measure_gap
from sota_tracker.tables.parse.pdf.text import join_lines
from sota_tracker.tables.values.text import to_printed_text

_ABSTRACT = re.compile(r"(?i)a ?bstract\b")
_ARXIV_STAMP = re.compile(r"arXiv:\S+ +\[[\w.-]+\] +\d\d? \w{3} \d{4}")
_MAX_AUTHOR_LINES = 40


def read_front_matter(page_words: Sequence[Word], page_text: str) -> ParsedPaper:
    stamp = _ARXIV_STAMP.search(page_text)
    paper = ParsedPaper(arxiv_stamp=stamp[0] if stamp else "")
    lines = [line for line in group_lines(page_words) if not line.angle]
    if not lines:
        return paper
    middle = (min(line.top for line in lines) + max(line.bottom for line in lines)) / 2
    candidates = [line for line in lines if line.top <= middle and _may_be_title(line)] or lines
    size = max(line.size for line in candidates)
    start = lines.index(next(line for line in candidates if line.size > size - 0.2))
    title = list(takewhile(lambda line: _continues_title(line, size), lines[start : start + 4]))
    # Only a title in capitals is hyphenated by TeX.
    title_lines = [
        re.sub(r"(?<=[A-Z]{3})-$", "\u00ad", n.text) if n.text.isupper() else n.text for n in title
    ]
    paper.title = (
        to_printed_text(join_lines(title_lines).replace("\u00ad ", ""))
        .replace("\u00ad", "")
        .strip("*∗† ")[:300]
    )
    following = lines[start + len(title) :]
    byline = takewhile(lambda line: not _ABSTRACT.match(line.text), following[:_MAX_AUTHOR_LINES])
    paper.authors = _read_authors(list(byline))
    text = join_lines([line.text for line in following])
    abstract = _ABSTRACT.search(text)
    paper.abstract = to_printed_text(text[abstract.end() if abstract else 0 :][:2_000])
    return paper


def _may_be_title(line: TextLine) -> bool:
    """A drop capital is larger than the title, but the rest of its line is not."""
    return len(line.text) > 8 and min(word.size for word in line.words[:2]) > 0.55 * line.size


def _continues_title(line: TextLine, size: float) -> bool:
    """A line of small capitals may have no full-size letter."""
    return line.size >= size - 0.2 or (line.text.isupper() and line.size > 0.79 * size)


def _read_authors(lines: list[TextLine]) -> tuple[str, ...]:
    """Names are set in the font of the first name, and affiliations usually in another."""
    names: list[str] = []
    style = None
    for line in lines:
        first = max(line.words[:3], key=lambda word: word.size)
        if line.is_prose or style not in (None, (round(first.size, 1), first.is_bold)):
            continue
        for text in _split_at_gaps(line):
            if found := find_author_names(text):
                style = round(first.size, 1), first.is_bold
                names += found
    return tuple(dict.fromkeys(names))


def _split_at_gaps(line: TextLine) -> Iterator[str]:
    start = 0
    for index, (previous, word) in enumerate(pairwise(line.words), 1):
        if measure_gap(previous, word) > 0.6 * line.size:
            yield TextLine(line.words[start:index]).text
            start = index
    yield TextLine(line.words[start:]).text
