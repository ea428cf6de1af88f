"""Reads the number in a cell, with whatever is printed around it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from sota_tracker.tables.values.text import (
    normalize_whitespace,
    raise_superscript_digits,
    split_marks,
    strip_citations,
    to_plain_text,
)
from sota_tracker.tables.words import get_word_list

LONGEST_SCORE = 120


@dataclass(slots=True)
class Score:
    """Shared between equal cells, so never changed once it is built."""

    value: float
    decimals: int
    unit: str | None = None  # "percent", or as printed
    spread: float | None = None  # what follows ±
    interval: tuple[float, float] | None = None
    approximate: bool = False
    marks: tuple[str, ...] = ()  # footnote symbols, letters and numbers
    remark: str = ""  # words in brackets, such as "5-shot"


_SPELLINGS = str.maketrans(
    "−–‒﹣－＋％（）／∼～٫’．，０１２３４５６７８９", "-----+%()/~~.'.,0123456789"
)
_BARE = re.compile(r"-?\d{1,30}(?:\.(\d{1,30}))?", re.ASCII)
_STARTS_AS_NUMBER = re.compile(r"(?:ca\.|approx\.|(?i:n/a))?[\W_]*\d")
# As in np.float64(0.8), tensor(0.8, device='cuda:0'), array([0.8], dtype=float32), Decimal('0.8').
_PYTHON_REPR = re.compile(
    r"(?:(?:np|numpy|jnp|torch|tf)\.)?(?:(?:float|u?int)\d{0,3}|[Tt]ensor|[Aa]rray|Decimal)"
    r"\(\[{0,3}'? ?(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)\.?'?\]{0,3}(?:, ?\w+=.{1,60})?\)"
)
_SPACE_AFTER_POINT = re.compile(r"^([-−]?\d{1,6}\.) (?=\d{1,6}(?![\d.]))")
_GROUPED = r"[1-9]\d{0,2}(?:[%s'\x20]\d{3})+(?!\d)"
_NUMBER = {
    ".": rf"(?:(?:{_GROUPED % ','}|\d+)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{{1,3}})?",
    ",": rf"(?:(?:{_GROUPED % '.'}|\d+)(?:,\d+)?|,\d+)(?:[eE][-+]?\d{{1,3}})?",
}
_UNIT_NAME = (
    r"m?s/[a-z]{2,6}|[a-z]{2,7}/s(?:ec)?|[mnµμ]?s|sec|min|h|dB|fps|FPS|[mck]?m|px|deg|pts?|pp"
)
_UNIT = rf"(?:%|°|[x×]|(?:{_UNIT_NAME})\b)"
_PLUS_MINUS = r"(?:±|\+/?-|\\?p\x20?m)"
_ARROWS = "↑↓▲▼⬆⬇"
_POWER_OF_TEN = re.compile(r"\s*(?:[x×·]\s*10|e)\^\{([-+]?\d{1,3})\}")
_SCRIPTED_NUMBER = re.compile(rf"[\^_]\{{\s*((?:{_PLUS_MINUS}|[-+({_ARROWS}])[^{{}}]*)\}}")
_SUBSCRIPT_SPREAD = re.compile(r"_\{\s*([\d.,]+)\s*\}")
_REFERENCE = re.compile(r"\^\{([^{}]*)\}|\[(\d{1,3}|[a-z])\]")
_DECORATION = re.compile("[\U0001f300-\U0001faff⭐✅]|\\*\\*(?=\\d)|__")
_SIZE = re.compile(
    r"[~≈<>]?\s*(?:(\d{1,3})\s*[x×]\s*)?(\d[\d,]{0,20}(?:\.\d+)?(?:e\+?\d{1,2})?)\s*"
    r"(k|m|b|t|g|mil|million|bn|billion|trillion)?(?![\w.])",
    re.IGNORECASE,
)
_SIZE_GROUPS = {
    mark: re.compile(rf"^[1-9]\d{{0,2}}(?:[{grouping}'’ ]\d{{3}})+(?!\d)")
    for mark, grouping in ((".", ","), (",", "."))
}
_MULTIPLIERS = {"": 1.0, "k": 1e3, "m": 1e6, "b": 1e9, "g": 1e9, "t": 1e12}
_SEPARATOR = re.compile(
    r"(?<![+Nn])/(?![^()]*\))\n?|\||→|->|(?<=[m°]),|;(?![^()]*\))|\n(?![(\[±+↑↓])| & "
)
# Fractions only, since "(224, 224)" is a shape.
_BRACKETED_PAIR = re.compile(r"\( ?(\d+\.\d+|-), (\d+\.\d+|-) ?\)(\^\{\W\}|[†‡*]?)")
# As in "68.5 - 82.9", "6.1, 6.8, 37.6" and "0.79 0.86".
_FRACTION_LISTING = re.compile(r"\d*\.\d+%?(?:(?: [-–] |,? )\d*\.\d+%?)+")
_DECIMAL_COMMA = re.compile(r"(?:\d+,(?:\d{1,2}|\d{4,})|(?:0|\d{4,}),\d+|[\d.]+\.\d{3},\d+)")
_DECIMAL_POINT = re.compile(
    r"\d*\.(?:\d{1,2}|\d{4,})|(?:0|\d{4,})\.\d+|[\d,]+,\d{3}(?:\.\d+|,\d{3})"
)
_LEADING_DIGITS = re.compile(r"[^\w]{0,3}(\d[\d.,]{0,40}\d)(?![\w])")


@cache
def _score_pattern(decimal: str) -> re.Pattern[str]:
    number = _NUMBER[decimal]
    amount = rf"{number}\s*{_UNIT}?"
    return re.compile(
        rf"""(?P<about>[~≈<>≤≥]=?|ca\.|approx\.)?\s*(?P<currency>[$€£])?
        (?P<value>[-+]?\s?{number})\s*(?P<unit>{_UNIT})?\s*
        (?:\(?\s*{_PLUS_MINUS}\s*(?P<spread>{number})\s*(?P<late>{_UNIT})?\)?
          |\(?\+(?P<above>{number})\s*[/,]?\s*-(?P<below>{number})\)?
          |[(\[]\s*(?:95%\s*CI:?\s*)?(?P<low>[-+]?{number})%?\s*(?:[,;-]|to)\s*
               (?P<high>[-+]?{number})%?\s*[)\]]
        )?\s*
        (?:[{_ARROWS}]\s*(?:[-+]?{amount})?|(?:\+|(?<=\s)-){amount}[{_ARROWS}]?)?\s*
        (?P<brackets>(?:[(\[][^()\[\]]*[)\]]\s*)*)""",
        re.VERBOSE,
    )


@lru_cache(maxsize=16384)  # every percentage with two decimals
def parse_score(text: str, decimal: str = ".") -> Score | None:
    """The score that a cell prints; None for a missing marker or anything but one number."""
    if decimal == "." and (bare := _BARE.fullmatch(text)):
        return Score(float(text), len(bare[1] or ""))
    return _parse_annotated_score(text, decimal) if len(text) <= LONGEST_SCORE else None


def _parse_annotated_score(text: str, decimal: str) -> Score | None:
    if wrapped := _PYTHON_REPR.fullmatch(text):
        return parse_score(wrapped[1])
    text, marks = _strip_marks(_SPACE_AFTER_POINT.sub(r"\1", text))
    match = _score_pattern(decimal).fullmatch(text)
    if match is None:
        return None
    digits = _normalize_digits(match["value"], decimal)
    value = float(digits)
    if not math.isfinite(value):
        return None
    unit = match["unit"] or match["late"] or match["currency"]
    remark = match["brackets"].strip("()[] ")
    return Score(
        value,
        _count_decimals(digits),
        unit="percent" if unit == "%" else unit,
        spread=_parse_finite(match["spread"], decimal),
        interval=_parse_interval(match, value, decimal),
        approximate=bool(match["about"]),
        marks=marks,
        remark=remark if re.search(r"[^\W\d_]{3}", remark) else "",
    )


def parse_number(text: str, decimal: str = ".") -> float | None:
    """The number of a cell that only qualifies a score, such as "± 0.3"."""
    score = parse_score(text.strip().lstrip("±").strip(), decimal)
    return score.value if score else None


def parse_interval(text: str, value: float, decimal: str = ".") -> tuple[float, float] | None:
    """The bounds that "[60.1, 63.0]", "+5/-4" or "±2" put around `value`."""
    inner = text.strip("()[] ")
    for written in (f"0 ({inner})", f"0 ±{inner.lstrip('±')}"):
        match = _score_pattern(decimal).fullmatch(written[:LONGEST_SCORE].translate(_SPELLINGS))
        if match is None:
            continue
        if (spread := _parse_finite(match["spread"], decimal)) is not None:
            return round(value - spread, 10), round(value + spread, 10)
        if bounds := _parse_interval(match, value, decimal):
            return bounds
    return None


def split_values(text: str, decimal: str = ".") -> list[str]:
    """The parts of a cell such as "81.6 / 57.1"; empty unless each is a score or missing."""
    if len(text) > 3 * LONGEST_SCORE:
        return []
    pair = _BRACKETED_PAIR.fullmatch(text)
    if pair:
        parts = [pair[1] + pair[3], pair[2] + pair[3]]
    else:
        is_listing = _FRACTION_LISTING.fullmatch(text)
        parts = re.split(" [-–] |,? ", text) if is_listing else _SEPARATOR.split(text)
    parts = [part.strip() for part in parts]
    if len(parts) < 2:
        return []
    scores = [parse_score(part, decimal) for part in parts]
    readable = all(score or is_missing(part) for score, part in zip(scores, parts, strict=True))
    return parts if readable and any(scores) else []


@lru_cache(maxsize=16384)
def is_missing(text: str) -> bool:
    if text[:1].isdigit() or len(text) > 20:
        return False
    return get_word_list("missing").is_all_of(text.strip("-–—−―_*/\\.()? "))


@lru_cache(maxsize=16384)
def is_numeric(text: str) -> bool:
    """Whether the cell holds one or more scores, with either decimal mark."""
    if _BARE.fullmatch(text):
        return True
    if not _STARTS_AS_NUMBER.match(text):
        return text.endswith(")") and _PYTHON_REPR.fullmatch(text) is not None
    return any(parse_score(text, mark) or split_values(text, mark) for mark in ".,")


def is_tick(text: str) -> bool:
    """Return whether the cell says yes or no, in words or with a mark."""
    text = text.replace("_", " ")
    return get_word_list("yes").is_all_of(text) or get_word_list("no").is_all_of(text)


def parse_size(text: str, decimal: str = ".") -> float | None:
    """A count such as a model's parameters: 7e9 for "7B", 56e9 for "8x7B"."""
    text = to_plain_text(split_marks(text[:LONGEST_SCORE])[0])
    match = _SIZE.match(_SIZE_GROUPS[decimal].sub(lambda m: re.sub(r"\D", "", m[0]), text))
    if match is None:
        return None
    copies, number, suffix = match.groups("")
    if re.fullmatch(r"\d+,\d+" if decimal == "," else r"\d+,\d{1,2}", number):
        number = number.replace(",", ".")
    count = int(copies or 1) * float(number.replace(",", "")) * _MULTIPLIERS[suffix[:1].lower()]
    return round(count, 6)


def detect_decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these cells prove; None when "1,234" could go either way."""
    commas = points = 0
    for text in texts:
        if match := _LEADING_DIGITS.match(text):
            commas += _DECIMAL_COMMA.fullmatch(match[1]) is not None
            points += _DECIMAL_POINT.fullmatch(match[1]) is not None
    if commas == points == 0:
        return None
    return "," if commas > points else "."


def _strip_marks(text: str) -> tuple[str, tuple[str, ...]]:
    text = text.replace("^{∘}", "°").replace("±±", "±")
    text = normalize_whitespace(
        _DECORATION.sub("", raise_superscript_digits(strip_citations(text)))
    ).translate(_SPELLINGS)
    text, marks = split_marks(_POWER_OF_TEN.sub(r"e\1", text))
    if "{" in text or "[" in text:
        text = _SUBSCRIPT_SPREAD.sub(r" ±\1", _SCRIPTED_NUMBER.sub(r" \1", text))
        marks += tuple(raised or inline for raised, inline in _REFERENCE.findall(text))
        text = _REFERENCE.sub("", text)
    return to_plain_text(text).removesuffix("+").rstrip(".?! "), marks


def _normalize_digits(printed: str, decimal: str) -> str:
    grouping = "," if decimal == "." else "."
    return re.sub(rf"[{grouping}'\s]", "", printed).replace(",", ".")


def _count_decimals(digits: str) -> int:
    mantissa, _, exponent = digits.lower().partition("e")
    return max(0, len(mantissa.partition(".")[2]) - int(exponent or 0))


def _parse_finite(printed: str | None, decimal: str) -> float | None:
    if printed is None:
        return None
    number = float(_normalize_digits(printed, decimal))
    return number if math.isfinite(number) else None


def _parse_interval(match: re.Match[str], value: float, decimal: str) -> tuple[float, float] | None:
    above, below, low, high = (
        _parse_finite(match[name], decimal) for name in ("above", "below", "low", "high")
    )
    if above is not None and below is not None:
        return round(value - below, 10), round(value + above, 10)
    if low is None or high is None:
        return None
    if low <= value <= high:
        return low, high
    if low <= 0 <= high:  # offsets, as in "(-2.1, 1.9)"
        return round(value + low, 10), round(value + high, 10)
    return None
