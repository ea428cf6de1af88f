"""The text that a browser would show for an HTML element."""

import re
from functools import lru_cache
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from sota_tracker.tables.values.text import convert_latex_text, normalize_whitespace

_WEB = ("https://", "http://")
_DIRECTORY_AND_NAME = re.compile(r"(/?(?:[\w.-]+/)+)(\w[\w.%-]*)")
_DEEPEST = 60  # elements within a cell; below that, text is taken without its markup
_UNSEEN_TAGS = frozenset(  # struck-through text is retracted
    {"script", "style", "template", "svg", "noscript", "select", "-comment", "del", "s", "strike"}
)
_BLOCK_TAGS = frozenset({"p", "div", "li", "tr", "br", "dt", "dd", "h3", "h4", "h5", "h6"})
_SCRIPT_SIGNS = {"sup": "^", "sub": "_"}
_UNSEEN_CLASS = re.compile(
    r"ltx_note_outer|ltx_rule|ltx_phantom|sr-only|visually-hidden|tooltip-?text|katex-html"
    r"|headerlink|mw-editsection|sortkey|sort[-_]?(?:[Ii]con|[Aa]rrow|[Ii]ndicator|[Cc]aret)"
    r"|material-(?:icons|symbols)|ltx_ulem_sout|line-through|strikethrough"
)
_OWN_LINE_CLASS = re.compile(r"ltx_tr\b|affiliation|institution|badge|\b(?:date|tag|pill|chip)\b")
_LATEX_CLASS = re.compile(r"math-inline|ltx_ERROR")
_HIDDEN_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden|line-through")
# The arguments of \rowcolor, \cmidrule and the like, which LaTeXML may print as text.
_LATEX_RESIDUE = re.compile(
    r"^(?:\s*(?:\[HTML\] ?[0-9A-Fa-f]{6}|\[(?:rgb|RGB|gray)\][\d., ]+|[a-z]+\d?!\d\d?(?:![a-z]+)?"
    r"|(?:light|dark|my|tab|row)(?:gr[ae]y|blue|green|red|cyan|yellow|orange|pink|color)|gr[ae]y(?=[\sA-Z\d])"
    r"|(?:\([lr]+\) ?\d+-\d+)|\d(?:\.\d+)?pt))+"
)
# LaTeXML prints the "1-3" of an unknown \cdashline{1-3} in the next cell.
_PARTIAL_RULE = re.compile(r"\\(?:cdashline|cdashlinelr|cmidrule|cline|Xcline)")
_RULE_MARK = "\0"
_RULED_COLUMNS = re.compile(r"\0(?:(?:\([lr]+\))?\d\d?-\d\d?(?!\d)(?:\[[^\[\]]{0,20}\])?)?")
_TAG_BEYOND_STYLING = re.compile(r"<(?!/|span[ >]|[biu]>|strong>)")
_WHOLLY_SCRIPTED = re.compile(r"[_^]\{([^{}]*)\}")
_CLASSES = re.compile(r'class="([^"]*)"')
_INLINE_MATH = re.compile(r"\$([^$\n\\^_]{0,200}[\\^_][^$\n]{0,200})\$|\\\((.{1,200}?)\\\)")


def get_visible_text(node: LexborNode, links: list[tuple[str, str]] | None = None) -> str:
    """Follows the conventions of `Cell.text`, and adds the element's links to `links`."""
    pieces: list[str] = []
    _gather(node, pieces, [] if links is None else links, 0)
    text = "".join(pieces)
    return finish_text(_RULED_COLUMNS.sub("", text) if _RULE_MARK in text else text)


def strip_small_print(text: str) -> str:
    """READMEs wrap whole cells in <sub> or <sup> to make them small. A lone mark stays raised."""
    if not text.endswith("}") or text[0] not in "_^":
        return text
    lines = [_WHOLLY_SCRIPTED.fullmatch(line) for line in text.split("\n")]
    bare = "\n".join(line[1] for line in lines if line)
    return (
        bare
        if all(lines) and (text[0] == "_" or (not bare.isdecimal() and len(bare) > 1))
        else text
    )


def finish_text(text: str) -> str:
    if (len(bare := text.strip()) < 2 and bare.isascii()) or bare.replace(".", "").isdigit():
        return bare
    if not text[:1].isupper() and (not text[:1].isdigit() or "pt" in text):
        text = _LATEX_RESIDUE.sub("", text)
    if "$" in text or "\\(" in text:
        text = _INLINE_MATH.sub(lambda match: convert_latex_text(match[1] or match[2]), text)
    return normalize_whitespace(text)


def is_plain_markup(html: str) -> bool:
    """Whether the element only styles its text, so that the parser's own text will do."""
    if _TAG_BEYOND_STYLING.search(html, 3) or "hidden" in html or "display:" in html:
        return False
    if "line-through" in html:
        return False
    return "role=" not in html and _has_only_style_classes(" ".join(_CLASSES.findall(html)))


@lru_cache(maxsize=1024)
def _has_only_style_classes(classes: str) -> bool:
    patterns = (_UNSEEN_CLASS, _OWN_LINE_CLASS, _LATEX_CLASS)
    return not any(pattern.search(classes) for pattern in patterns)


def resolve_absolute_url(base_url: str, href: str) -> str | None:
    """None unless the link leads to a web page."""
    href = href.strip()
    if href[:1] not in ("", "#") and not href.startswith(_WEB):
        # Links in one table mostly share their folder, which is then resolved once.
        match = _DIRECTORY_AND_NAME.fullmatch(href)
        href = _join_url(base_url, match[1]) + match[2] if match else _join_url(base_url, href)
    return href if href.startswith(_WEB) else None


@lru_cache(maxsize=256)
def _join_url(base_url: str, href: str) -> str:
    try:
        return urljoin(base_url, href)
    except ValueError:
        return ""


def _gather(node: LexborNode, pieces: list[str], links: list[tuple[str, str]], depth: int) -> None:
    for child in node.iter(include_text=True):
        tag = child.tag
        if tag == "-text":
            pieces.append((child.text_content or "").replace("\n", " "))
        elif depth > _DEEPEST:
            pieces.append(child.text())
        elif tag not in _UNSEEN_TAGS:
            _gather_element(child, pieces, links, depth + 1)


def _gather_element(
    node: LexborNode, pieces: list[str], links: list[tuple[str, str]], depth: int
) -> None:
    tag, attributes = node.tag or "", node.attributes
    classes = attributes.get("class") or ""
    if attributes and _is_unseen(attributes, classes):
        return
    is_styling = tag != "math" and _has_only_style_classes(classes)
    if not is_styling and (formula := _read_formula(node, tag, attributes, classes)):
        pieces.append(
            _RULE_MARK if _PARTIAL_RULE.fullmatch(formula) else convert_latex_text(formula)
        )
        return
    start, child = len(pieces), node.first_child
    if child is not None and child.next is None and (text := child.text_content) is not None:
        pieces.append(text.replace("\n", " "))
    elif child is not None:
        _gather(node, pieces, links, depth)
    if tag == "a" and (href := attributes.get("href")):
        links.append((normalize_whitespace("".join(pieces[start:])), href))
    if tag in _SCRIPT_SIGNS:
        pieces[start:] = [_format_script(_SCRIPT_SIGNS[tag], "".join(pieces[start:]))]
    elif tag == "cite" and "ltx_cite" in classes:
        pieces[start:] = [_format_bracketed_citation("".join(pieces[start:]))]
    elif tag in _BLOCK_TAGS or (not is_styling and _OWN_LINE_CLASS.search(classes)):
        pieces[start:] = ["\n", *pieces[start:], "\n"]
    elif tag in ("td", "th") or "ltx_td" in classes:
        pieces.append(" ")


def _is_unseen(attributes: dict[str, str | None], classes: str) -> bool:
    style = attributes.get("style")
    return bool(
        (not _has_only_style_classes(classes) and _UNSEEN_CLASS.search(classes))
        or (style and _HIDDEN_STYLE.search(style))
        or "hidden" in attributes
        or attributes.get("role") == "tooltip"
    )


def _read_formula(
    node: LexborNode, tag: str, attributes: dict[str, str | None], classes: str
) -> str:
    if tag != "math":
        return node.text() if _LATEX_CLASS.search(classes) else ""
    if source := attributes.get("alttext"):
        return source
    annotation = node.css_first("annotation")
    return annotation.text() if annotation else ""


def _format_script(sign: str, inner: str) -> str:
    """An unclosed <sup> swallows the lines after it, so each line is raised by itself."""
    lines = re.sub(r"[\^_]\{|[{}]", " ", inner).split("\n")
    return "\n".join(f"{sign}{{{line.strip()}}}" if line.strip() else "" for line in lines)


def _format_bracketed_citation(printed: str) -> str:
    """Whatever its style, a citation is set apart from the name that it may be glued to."""
    return f" ⟦{' '.join(printed.split())}⟧"
