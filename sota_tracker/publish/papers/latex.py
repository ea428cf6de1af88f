"""Keeps scraped text as text in LaTeX and BibTeX, in characters that pdfLaTeX can set."""

import re
import unicodedata

from sota_tracker.publish.escaping import to_one_line

# Each character is followed by the name of its command.
_LETTERS = "ßss øo ØO łl ŁL æae ÆAE œoe ŒOE ıi"
_SYMBOLS = """
    ±pm ×times ·cdot →rightarrow ←leftarrow ↑uparrow ↓downarrow ≤leq ≥geq ≈approx ∞infty †dagger
    ‡ddagger ♦diamondsuit ♠spadesuit ♣clubsuit ★star ∗ast ℓell αalpha βbeta γgamma δdelta εepsilon
    ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φphi χchi ψpsi
    ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega
"""
# Braces get names because BibTeX counts even escaped ones.
_SPELLINGS = {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "[": "{[}",  # at the start of a row, a bracket or star would be an argument of \\
    "]": "{]}",
    "*": "{*}",
    **{special: f"\\{special}" for special in "&%$#_"},
    **dict.fromkeys("‐‑", "-"),
    "−": "$-$",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    **{named[0]: f"{{\\{named[1:]}}}" for named in _LETTERS.split()},
    **{named[0]: f"$\\{named[1:]}$" for named in _SYMBOLS.split()},
}
# Each combining mark, and the command that puts it on a letter.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}


def escape_latex(text: str) -> str:
    """A character that pdfLaTeX has no glyph for is named by its code point, as in [U+901A]."""
    spelled = "".join(map(_encode_character, unicodedata.normalize("NFC", to_one_line(text))))
    return re.sub(r"(?<=[!?])`", "{}`", spelled)


def format_latex_comment(text: str) -> str:
    return f"% {to_one_line(text)}"


def _encode_character(character: str) -> str:
    if character in _SPELLINGS or character.isascii():
        return _SPELLINGS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    base, mark = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and mark in _ACCENTS:
        return f"{{\\{_ACCENTS[mark]}{{{base}}}}}"
    plainer = unicodedata.normalize("NFKC", character)
    if plainer == character:
        return f"{{[}}U+{ord(character):04X}{{]}}"
    script = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
    spelled = "".join(map(_encode_character, plainer))
    return f"\\{script}{{{spelled}}}" if script else spelled
