"""Nests expanded tokens into groups and environments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sota_tracker.errors import UnreadableError
from sota_tracker.tables.parse.latex.tokens import Token

MAX_NESTING = 100
_MAX_OPTIONAL_LENGTH = 400  # nodes; a bracket that stays open for longer is text

type Node = Token | Group


@dataclass(slots=True, eq=False)
class Group:
    text: str  # "{" for braces, else "\begin{name}"
    file: str
    line: int
    children: list[Node] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The environment's name, or "" for braces."""
        return self.text[7:-1]


def build_tree(tokens: Sequence[Token], url: str) -> list[Node]:
    """An unmatched closer is ignored, and an environment's end closes the braces inside it."""
    stack = [Group("", "", 0)]
    for token in tokens:
        text = token.text
        if text == "{" or text.startswith("\\begin{"):
            stack[-1].children.append(group := Group(text, token.file, token.line))
            stack.append(group)
            if len(stack) > MAX_NESTING:
                raise UnreadableError(
                    f"{url}: groups are nested more than {MAX_NESTING} deep at "
                    f"{token.file}:{token.line}. Check for braces that are not closed."
                )
        elif text == "}":
            if stack[-1].text == "{":
                stack.pop()
        elif text.startswith("\\end{"):
            opener = f"\\begin{text[4:]}"
            depths = [depth for depth, group in enumerate(stack) if group.text == opener]
            del stack[depths[-1] if depths else len(stack) :]
        else:
            stack[-1].children.append(token)
    return stack[0].children


def iter_nodes(nodes: Sequence[Node]) -> Iterator[Node]:
    """Every node, in document order."""
    stack = list(reversed(nodes))
    while stack:
        yield (node := stack.pop())
        if isinstance(node, Group):
            stack.extend(reversed(node.children))


def get_source_text(nodes: Sequence[Node]) -> str:
    """The text of the tokens, for a key or a number."""
    return "".join(node.text for node in iter_nodes(nodes) if isinstance(node, Token)).strip()


class NodeCursor:
    """Iterates over sibling nodes, and consumes the arguments of the commands among them."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._stack = list(reversed(nodes))

    def __iter__(self) -> Iterator[Node]:
        while self._stack:
            yield self._stack.pop()

    def push(self, nodes: Sequence[Node]) -> None:
        self._stack.extend(reversed(nodes))

    def peek(self) -> str:
        return next((node.text for node in reversed(self._stack) if node.text != " "), "")

    def read_arguments(self, specification: str) -> list[list[Node]]:
        """One list for each letter: "o" in brackets, "p" in parentheses, any other mandatory."""
        if specification and self._stack and self._stack[-1].text == "*":
            self._stack.pop()
        delimiters = {"o": "[]", "p": "()"}
        return [
            self._read_optional(*delimiters[kind]) if kind in delimiters else self.read_argument()
            for kind in specification
        ]

    def read_argument(self) -> list[Node]:
        node = next((node for node in self if node.text != " "), None)
        if isinstance(node, Group):
            return node.children if node.text == "{" else [node]
        if node and node.text[0] != "\\" and len(node.text) > 1:
            self._stack.append(node._replace(text=node.text[1:]))
            return [node._replace(text=node.text[0])]
        return [node] if node else []

    def _read_optional(self, opener: str, closer: str) -> list[Node]:
        if self.peek() != opener:
            return []
        ahead = self._stack[:-_MAX_OPTIONAL_LENGTH:-1]
        texts = [node.text for node in ahead]
        if closer not in texts or opener not in texts:
            return []
        end = texts.index(closer)
        del self._stack[-end - 1 :]
        return ahead[texts.index(opener) + 1 : end]
