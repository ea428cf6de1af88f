"""Tidies printed text: white space, LaTeX, superscripts and footnote marks."""

import re
import unicodedata
from functools import lru_cache

LONGEST_CELL = 2_000  # longer text is prose, and no pattern needs to see the rest of it

_INVISIBLE = re.compile("[\u200b-\u200f\u2060-\u2064\ufeff\u00ad\ufe0e\ufe0f]")
_SCRIPT = re.compile(r"[\^_]\{([^{}]*)\}")
_SUPERSCRIPT_DIGITS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
MARK_SYMBOLS = "*∗⋆∙•†‡§¶♦◆◇♢⋄♠♣♡♥★☆✦△▽♯♮♭✝"
_SYMBOL = f"[{MARK_SYMBOLS}]"
# A star between digits is a product.
_MARK = re.compile(
    rf"\^\{{\s*([{MARK_SYMBOLS}#+, ]+)\}}|((?<!\d){_SYMBOL}+|{_SYMBOL}+(?!\d|{_SYMBOL}))"
)
_MARKED_CITATION = re.compile(r" ?⟦[^⟦⟧]*⟧| ?\[\d{1,3}\]")
_CAPTION_NUMBER = re.compile(
    r"^(?:\(\w\)|(?:Table|TABLE|Tab\.|Figure|表) ?[A-Z]?[\d.IVX]+\b ?[:.：|]?)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bal\.)(?<!\bvs\.)(?<!\.[ge]\.)\s+(?![a-z(\d])|(?<=。)")
_NARROW = str.maketrans("（）［］％", "()[]%")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_ONE_MARK = re.compile(r"([^\s,])\1*")

_LATEX_SYMBOLS = {
    "pm": "±", "uparrow": "↑", "downarrow": "↓", "Uparrow": "↑", "Downarrow": "↓", "times": "×",
    "rightarrow": "→", "to": "→", "Rightarrow": "→", "leftarrow": "←", "leftrightarrow": "↔",
    "dagger": "†", "dag": "†", "ddagger": "‡", "ddag": "‡", "ast": "*", "star": "⋆", "S": "§",
    "diamond": "⋄", "diamondsuit": "♢", "spadesuit": "♠", "clubsuit": "♣", "heartsuit": "♡",
    "sim": "~", "approx": "≈", "leq": "≤", "le": "≤", "geq": "≥", "ge": "≥", "cdot": "·",
    "circ": "°", "infty": "∞", "checkmark": "✓", "cmark": "✓", "xmark": "✗", "ell": "l",
    "surd": "✓", "Checkmark": "✓", "CheckmarkBold": "✓", "XSolidBrush": "✗", "degree": "°",
    "mid": "|", "vert": "|", "quad": " ", "qquad": " ", "max": "max", "min": "min", "log": "log",
}  # fmt: skip
_LATEX_STYLING = re.compile(
    r"\\(?:(?:text|cell|row)?color|definecolor|[hv]space\*?|[hv]?phantom|pgfsys@\w+|cite\w*)"
    r"(?:\[[^\]]*\])*(?:\{[^{}]*\})(?:(?:\{rgb\})?\{[\d., ]+,[\d., ]+\})?"
)
_LATEX_FRACTION = re.compile(r"\\\w*frac\{+([^{}]*)\}+\{+([^{}]*)\}{1,2}")
_LATEX_COMMAND = re.compile(r"\\([A-Za-z]+) ?|\\(.)", re.DOTALL)
_LATEX_BARE_SCRIPT = re.compile(r"([\^_])([^{\s])")
_LATEX_BRACE = re.compile(r"([\^_]?\{|\})")


def normalize_whitespace(text: str) -> str:
    """Single spaces within lines, no empty lines, no invisible characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if "\n" not in text:
        return " ".join(text.split())
    return "\n".join([" ".join(words) for line in text.split("\n") if (words := line.split())])


def narrow_brackets(text: str) -> str:
    """Chinese and Japanese keyboards type brackets and percent signs at full width."""
    return text if text.isascii() else text.translate(_NARROW)


def strip_colour_codes(text: str) -> str:
    """A table that was saved from a terminal may still hold its colours."""
    return _COLOUR_CODE.sub("", text)


def to_plain_text(text: str, joint: str = "") -> str:
    """One line, with superscripts and subscripts brought down to it after `joint`."""
    if "{" in text:
        text = _SCRIPT.sub(rf"{joint}\1", text)
    return " ".join(text.split())


@lru_cache(maxsize=8192)
def to_printed_text(text: str) -> str:
    """The text on one line as a reader sees it, with none of the signs that `Cell.text` adds."""
    return to_plain_text(text.replace("⟦", "").replace("⟧", ""))


def strip_citations(text: str) -> str:
    return _MARKED_CITATION.sub("", text)


@lru_cache(maxsize=1024)
def split_sentences(text: str) -> list[str]:
    """The sentences of a paragraph, or of a caption without its "Table 2:"."""
    body = _CAPTION_NUMBER.sub("", text).strip()
    return [sentence for sentence in _SENTENCE_END.split(body) if sentence] if body else []


def raise_superscript_digits(text: str) -> str:
    return _SUPERSCRIPT_DIGITS.sub(lambda m: f"^{{{unicodedata.normalize('NFKC', m[0])}}}", text)


def split_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its footnote symbols, and those symbols."""
    found = _MARK.findall(text)
    if not found:
        return text, ()
    printed = " ".join(raised or inline for raised, inline in found).replace("∗", "*")
    return _MARK.sub("", text).strip(), tuple(m[0] for m in _ONE_MARK.finditer(printed))


@lru_cache(maxsize=4096)
def convert_latex_text(source: str) -> str:
    """What a formula prints, as far as a table cell needs it."""
    text = _LATEX_STYLING.sub("", source[:LONGEST_CELL].replace("%\n", ""))
    text = _LATEX_FRACTION.sub(r"\1/\2", text)
    text = _LATEX_BARE_SCRIPT.sub(r"\1{\2}", _LATEX_COMMAND.sub(_convert_command, text))
    return _strip_grouping_braces(text).replace("\0", "_").replace("^{°}", "°").replace("^{∘}", "°")


def _convert_command(match: re.Match[str]) -> str:
    name, escaped = match.groups()
    if not name:
        return {"_": "\0", "!": ""}.get(escaped, escaped if escaped in "%#&$|" else " ")
    if name in _LATEX_SYMBOLS:
        return _LATEX_SYMBOLS[name]
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        return ""


def _strip_grouping_braces(text: str) -> str:
    """Keeps only the braces of outermost superscripts and subscripts."""
    pieces: list[str] = []
    depth, script_depth = 0, None
    for piece in _LATEX_BRACE.split(text):
        if piece == "}":
            depth -= 1
            if depth == script_depth:
                pieces.append(piece)
                script_depth = None
        elif piece.endswith("{"):
            if len(piece) == 2 and script_depth is None:
                pieces.append(piece)
                script_depth = depth
            depth += 1
        else:
            pieces.append(piece)
    return "".join(pieces)
