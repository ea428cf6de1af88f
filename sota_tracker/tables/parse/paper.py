"""What the PDF and LaTeX parsers produce."""

from collections import Counter
from dataclasses import dataclass, field

from sota_tracker.tables.grid import Grid
from sota_tracker.tables.parse.citations.reference import Reference


@dataclass(slots=True, kw_only=True)
class PaperTable:
    """A grid with its position in the source. Row and column indexes start at 0."""

    grid: Grid
    origin: str  # "page 6" or "results.tex:12"
    cell_origins: dict[tuple[int, int], str] = field(default_factory=dict)  # overrides `origin`
    ruled_rows: list[int] = field(default_factory=list)  # rows with a rule above them, ascending
    doubtful_rows: set[int] = field(default_factory=set)  # their cells or labels may be misplaced
    doubtful_columns: set[int] = field(default_factory=set)


@dataclass(slots=True, kw_only=True)
class ParsedPaper:
    title: str = ""
    authors: tuple[str, ...] = ()
    abstract: str = ""
    arxiv_stamp: str = ""  # "arXiv:1905.02244v5 [cs.CV] 20 Nov 2019"
    tables: list[PaperTable] = field(default_factory=list)
    references: dict[str, Reference] = field(default_factory=dict)  # by label or citation key
    warnings: list[str] = field(default_factory=list)  # parts of the source that were not read


class LocatorFactory:
    """Names each table by its printed number, and numbers the parts of one that has several."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def create_locator(self, number: str) -> str:
        self._counts[number] += 1
        if not number:
            return f"unnumbered table {self._counts[number]}"
        part = self._counts[number]
        return f"table {number}" if part == 1 else f"table {number} (part {part})"
