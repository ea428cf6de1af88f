"""Renders nodes as the text that they print, in the conventions of `Cell.text`."""

import re
from collections.abc import Sequence

from sota_tracker.tables.parse.latex.commands import (
    BOLD_COMMANDS,
    BOLD_SWITCHES,
    CITATION_COMMAND,
    load_commands,
)
from sota_tracker.tables.parse.latex.tokens import tokenize
from sota_tracker.tables.parse.latex.tree import (
    Group,
    Node,
    NodeCursor,
    build_tree,
    get_source_text,
)
from sota_tracker.tables.values.text import (
    convert_latex_text,
    normalize_whitespace,
    to_plain_text,
    to_printed_text,
)

_SPECIAL = {"~": " ", "$": "", "&": " ", r"\(": "", r"\)": "", r"\-": "", r"\/": "", r"\@": "",
            r"\{": "(", r"\}": ")"}  # fmt: skip
_SCRIPTS = {"^": "^", "_": "_", r"\textsuperscript": "^", r"\textsubscript": "_", r"\tnote": "^"}
_DINGBATS = {"51": "✓", "52": "✓", "53": "✗", "54": "✗", "55": "✗", "56": "✗"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "+-": "±"}
_LIGATURE = re.compile(r"---?|``|''|(?<=[\d ])\+-")
_SPACING_COMMANDS = (r"\kern", r"\hskip", r"\vskip", r"\mkern")


class TextRenderer:
    """Renders one cell or caption."""

    def __init__(self) -> None:
        self._commands = load_commands()
        self.is_bold: bool | None = None  # of the first letter or digit
        self.unknown_commands: list[str] = []

    def render(self, nodes: Sequence[Node], is_bold: bool = False) -> str:
        pieces: list[str] = []
        cursor = NodeCursor(nodes)
        for node in cursor:
            text = node.text
            if isinstance(node, Group):
                pieces.append(self._render_group(node, is_bold))
            elif text in BOLD_SWITCHES:
                is_bold = True
            elif text == r"\fontseries":
                is_bold = get_source_text(cursor.read_argument()).startswith("b")
            elif text in _SPECIAL:
                pieces.append(_SPECIAL[text])
            elif text in _SCRIPTS:
                pieces.append(self._render_script(_SCRIPTS[text], cursor))
            elif text[0] == "\\":
                pieces.append(self._render_command(text, cursor, is_bold))
            else:
                if self.is_bold is None and any(map(str.isalnum, text)):
                    self.is_bold = is_bold
                pieces.append(text)
        return "".join(pieces)

    def _render_group(self, group: Group, is_bold: bool) -> str:
        cursor = NodeCursor(group.children)
        cursor.read_arguments(self._commands.environments.get(group.name, ""))
        return "" if group.name == "tikzpicture" else self.render(list(cursor), is_bold)

    def _render_script(self, sign: str, cursor: NodeCursor) -> str:
        was_bold = self.is_bold
        text = to_plain_text(self.render(cursor.read_argument()))
        self.is_bold = was_bold
        return text if text in ("", "°") or "⟦" in text else f"{sign}{{{text}}}"

    def _render_command(self, command: str, cursor: NodeCursor, is_bold: bool) -> str:
        commands = self._commands
        if command in BOLD_COMMANDS:
            return self.render(cursor.read_argument(), is_bold=True)
        if CITATION_COMMAND.fullmatch(command):
            keys = get_source_text(cursor.read_arguments("oom")[2]).split(",")
            return f" ⟦[{', '.join(key.strip() for key in keys)}]⟧"
        if command in commands.accents:
            letter = self.render(cursor.read_argument(), is_bold)
            return letter + commands.accents[command] if letter else command[1:].strip("urHvck")
        if (special := self._render_special(command, cursor, is_bold)) is not None:
            return special
        if command in commands.arguments:
            kinds = commands.arguments[command]
            arguments = zip(kinds, cursor.read_arguments(kinds), strict=True)
            return "".join(self.render(nodes, is_bold) for kind, nodes in arguments if kind == "t")
        text = commands.symbols.get(command) or convert_latex_text(command)
        if not text and cursor.peek() != "{":
            self.unknown_commands.append(command[1:])
        return text

    def _render_special(self, command: str, cursor: NodeCursor, is_bold: bool) -> str | None:
        if command == "\\\\":
            cursor.read_arguments("o")
            return "\n"
        if command in _SPACING_COMMANDS:
            next((node for node in cursor if node.text != " "), None)
            return " "
        if command == r"\xspace":
            return "" if cursor.peek()[:1] in ".,:;!?')-/^_~" else " "
        if command == r"\ding":
            return _DINGBATS.get(get_source_text(cursor.read_argument()), "")
        if command == r"\hspace":
            cursor.read_arguments("m")
            return " "
        if command == r"\footnotemark":
            cursor.read_arguments("o")
            return ""
        separators = {r"\frac": "/", r"\nicefrac": "/", r"\sfrac": "/", r"\diagbox": " \\ ",
                      r"\backslashbox": " \\ ", r"\SI": " ", r"\qty": " "}  # fmt: skip
        if command in separators:
            _, *arguments = cursor.read_arguments("omm")
            return separators[command].join(self.render(each, is_bold) for each in arguments)
        return None


def finish_text(text: str) -> str:
    return normalize_whitespace(_LIGATURE.sub(lambda match: _LIGATURES[match[0]], text))


def render_line(nodes: Sequence[Node]) -> str:
    return finish_text(TextRenderer().render(nodes)).replace("\n", " ")


def render_source(source: str) -> str:
    """The plain text of a BibTeX field, in which "%", "_" and "&" are often not escaped."""
    escaped = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", source)
    is_too_deep = escaped.count("{") > 90
    tokens = tokenize(re.sub("[{}]", "", escaped) if is_too_deep else escaped, "")
    return to_printed_text(render_line(build_tree([t for t in tokens if t.text != r"\begin"], "")))
