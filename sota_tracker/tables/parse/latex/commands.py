"""The commands and environments that the reader interprets, from data/words/latex.toml."""

import re
from dataclasses import dataclass
from functools import cache

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.records.validation import read_toml

BOLD_SWITCHES = frozenset({r"\bf", r"\bfseries", r"\boldmath"})
BOLD_COMMANDS = frozenset({r"\textbf", r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb"})
CITATION_COMMAND = re.compile(r"\\(?:[Cc]ite(?!style)[A-Za-z]*|(?:paren|text|auto|new|short)cite)")
TABULAR_ENVIRONMENT = re.compile(r"(?i)\w*tabular\w?\*?|longtable|\w*tblr|tabu|booktabs|array")
_STRUCTURAL_ENVIRONMENT = re.compile(r"\\(?:begin|end)\{(?:abstract|document|figure\*?)\}")


@dataclass(frozen=True, slots=True)
class CommandTable:
    """Commands are keyed with their backslash."""

    arguments: dict[str, str]
    environments: dict[str, str]
    symbols: dict[str, str]
    accents: dict[str, str]


@cache
def load_commands() -> CommandTable:
    data = read_toml(get_bundled_directory("data") / "words" / "latex.toml")
    return CommandTable(
        {f"\\{name}": spec for spec, names in data["arguments"].items() for name in names},
        {name: spec for spec, names in data["environments"].items() for name in names},
        {f"\\{name}": text for name, text in data["symbols"].items()},
        {f"\\{name}": text for name, text in data["accents"].items()},
    )


def is_builtin(name: str) -> bool:
    """Document classes redefine these with code that only TeX can run."""
    commands = load_commands()
    return bool(
        name in commands.arguments
        or name in BOLD_SWITCHES | BOLD_COMMANDS
        or name in ("\\\\", r"\input", r"\bibliography", r"\begin", r"\end")
        or CITATION_COMMAND.fullmatch(name)
        or _STRUCTURAL_ENVIRONMENT.fullmatch(name)
        or name.partition("{")[2].removesuffix("}") in commands.environments
    )
