"""Repairs the artifacts of typesetting in extracted text."""

import re
import unicodedata
from collections.abc import Sequence

# Ligatures, and the bold and italic letters of Unicode mathematics.
_COMPATIBILITY_FORMS = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFB00, 0xFB07), *range(0x1D400, 0x1D800), 0x210E)
}
_TRANSLATION = _COMPATIBILITY_FORMS | {0xFFFE: "-"}
_SPACING_ACCENT = re.compile("([´`¨ˆ˜ˇ˘˙˚¸])([A-Za-zı])")
_COMBINING = str.maketrans(
    "´`¨ˆ˜ˇ˘˙˚¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0307\u030a\u0327"
)
_DIVIDED_WORD = re.compile(r"(?<=[A-Za-z][a-z])-\n(?=[a-z]{2,}(?![a-z-]))")
_DETACHED_ACCENT = re.compile(" [´¨ˆ˜ˇ˘˙˚¸](?=\\s)")


def normalize_text(text: str) -> str:
    """Expands ligatures, and puts the accents that TeX prints separately on their letters."""
    if text.isascii() and "`" not in text:
        return text.replace("\x02", "-")
    text = text.translate(_TRANSLATION)
    composed = _SPACING_ACCENT.sub(
        lambda m: m[2].replace("ı", "i") + m[1].translate(_COMBINING), text
    )
    return unicodedata.normalize("NFC", _DETACHED_ACCENT.sub("", composed)).replace("\x02", "-")


def join_lines(lines: Sequence[str]) -> str:
    """Removes the hyphens of words that a line break divides."""
    text = _DIVIDED_WORD.sub("", "\n".join(lines))
    return normalize_text(text.replace("-\n", "-").replace("\n", " "))
