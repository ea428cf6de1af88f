"""A comparison, before it is written in any format."""

from dataclasses import dataclass, field
from typing import Literal

from sota_tracker.publish.phrases import (
    ARROWS,
    Row,
    format_index_as_letters,
    format_spread,
    score_text,
)

type Outcome = Literal[
    "holds", "unproven", "within_noise", "fails", "depends_on_protocol", "not_comparable"
]


@dataclass(frozen=True)
class Heading:
    text: str
    direction: str = "unknown"
    unit: str | None = None

    @classmethod
    def of_board(cls, text: str, board: Row) -> Heading:
        unit = {"percent": "%", "fraction": None}.get(board["unit"], board["unit"])
        return cls(text, board["direction"], unit)

    def __str__(self) -> str:
        parts = (self.text, self.unit and f"({self.unit})", ARROWS.get(self.direction))
        return " ".join(filter(None, parts))


@dataclass(slots=True)
class Cell:
    score: float
    text: str  # at the precision that the source printed
    spread: str | None = None
    best: bool = False  # among results with the same protocol
    result: Row | None = None  # columns of `results`; None for the user's own score

    @classmethod
    def of_result(cls, result: Row, best: bool) -> Cell:
        return cls(result["score"], score_text(result), format_spread(result), best, result)


@dataclass(frozen=True)
class Verdict:
    """Whether "we beat the state of the art" holds for one of the user's scores."""

    method: str
    board_id: str
    outcome: Outcome
    message: str
    against: tuple[str, ...] = ()  # result ids


@dataclass(slots=True)
class Line:
    heading: Heading
    cells: list[Cell | None]
    block: int = 0  # a rule is drawn between blocks
    note: str | None = None  # a footnote on its protocol
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def results(self) -> list[Row]:
        return [cell.result for cell in self.cells if cell and cell.result]

    @property
    def parameters(self) -> float | None:
        return next((result["parameters"] for result in self.results if result["parameters"]), None)

    @property
    def parameters_text(self) -> str:
        """Such as "6.7B", or "" when no source states the count."""
        count = self.parameters or 0
        units = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K"), (1, ""))
        return next((f"{count / size:.4g}{unit}" for size, unit in units if count >= size), "")


@dataclass
class Comparison:
    caption: str
    corner: str  # the heading of the first column
    columns: list[Heading]
    lines: list[Line]
    boards: list[Row]  # with their caveats and sources
    remarks: list[str] = field(default_factory=list)  # belong under the table
    findings: list[str] = field(default_factory=list)  # for the author, not for the paper
    command: str = ""  # reproduces the table
    has_parameters: bool = False  # whether a column of parameter counts follows the names

    @property
    def headings(self) -> list[str]:
        return [self.corner, *["Params"] * self.has_parameters, *map(str, self.columns)]

    def get_parameter_cells(self, line: Line, missing: str) -> list[str]:
        return [line.parameters_text or missing] * self.has_parameters

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for line in self.lines for verdict in line.verdicts]

    @property
    def footnotes(self) -> dict[str, str]:
        """The mark of each distinct note: a to z, then aa."""
        notes = dict.fromkeys(line.note for line in self.lines if line.note)
        return {note: format_index_as_letters(position) for position, note in enumerate(notes)}

    @property
    def advice(self) -> list[str]:
        """What the author should know before using the table."""
        caveats = [
            f"Caveat on {board['title']}: {caveat['message']}"
            for board in self.boards
            for caveat in board["caveats"]
            # The footnotes already say how protocols differ.
            if caveat["severity"] != "low" and caveat["kind"] != "mixed_protocol"
        ]
        return [*(verdict.message for verdict in self.verdicts), *self.findings, *caveats]
