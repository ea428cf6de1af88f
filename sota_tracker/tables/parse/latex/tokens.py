"""Splits LaTeX source into tokens, dropping comments and verbatim text."""

import re
from typing import NamedTuple

_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|CCSXML"
_TOKEN = re.compile(
    rf"""(?P<skipped>%[^\n]*\n?[ \t]*
        |\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z))
    |\\verb\*?(?P<delimiter>[^\w\s])(?P<verbatim>.{{0,500}}?)(?P=delimiter)
    |\\url\{{(?P<url>[^{{}}\n#]{{0,500}})\}}
    |(?P<command>\\[A-Za-z@]+)[ \t]*\n?[ \t]*
    |(?P<space>\s+)
    |\\[^A-Za-z@]|\#+[1-9]|[^\\{{}}$&%\#^_~\[\]()*\s]+|.""",
    re.VERBOSE,
)


class Token(NamedTuple):
    text: str  # a command with its backslash, a special character, " ", or a run of other text
    file: str
    line: int
    depth: int = 0  # the number of nested macro expansions that produced it


def tokenize(source: str, file: str) -> list[Token]:
    tokens: list[Token] = []
    line = 1
    for match in _TOKEN.finditer(re.sub(r"\r\n?", "\n", source)):
        kind = match.lastgroup
        if kind is None:
            tokens.append(Token(match[0].replace("\n", " "), file, line))
        elif kind == "space":
            tokens.append(Token(" ", file, line))
        elif kind != "skipped":
            literal = match[kind] if kind == "command" else match[kind].replace("\\", "")
            # The zero-width space keeps a verbatim "&" or "{" from acting as markup.
            tokens.append(Token(literal if kind == "command" else f"\u200b{literal}", file, line))
        line += match[0].count("\n")
    return tokens


class TokenStream:
    """Tokens in reading order, with pushback for macro bodies and included files."""

    def __init__(self, tokens: list[Token]) -> None:
        self._stack = tokens[::-1]
        self.pop = self._stack.pop

    def __bool__(self) -> bool:
        return bool(self._stack)

    def push(self, tokens: list[Token]) -> None:
        self._stack.extend(reversed(tokens))

    def peek(self) -> str:
        """The text of the next token that is not a space."""
        return next((token.text for token in reversed(self._stack) if token.text != " "), "")

    def skip(self, text: str) -> bool:
        """Consumes spaces and `text` if that is the next token."""
        if self.peek() != text:
            return False
        while self.pop().text == " ":
            pass
        return True

    def read_argument(self) -> list[Token]:
        """A group without its braces, or else one command or character."""
        if self.skip("{"):
            return self.read_until("}")
        if self.peek() in ("", "}"):
            return []
        while (token := self.pop()).text == " ":
            pass
        if token.text[0] not in "\\#" and len(token.text) > 1:
            self._stack.append(token._replace(text=token.text[1:]))
            return [token._replace(text=token.text[0])]
        return [token]

    def read_optional(self) -> list[Token] | None:
        return self.read_until("]") if self.skip("[") else None

    def read_text(self) -> str:
        return join_tokens(self.read_argument())

    def read_until(self, closer: str) -> list[Token]:
        """The tokens before the first `closer` outside braces, which is consumed."""
        tokens: list[Token] = []
        depth = 0
        while self._stack:
            token = self.pop()
            if depth <= 0 and token.text == closer:
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens


def join_tokens(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
