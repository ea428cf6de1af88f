"""Expands macros, conditionals and included files into one list of tokens."""

import posixpath
import re
from collections.abc import Callable

from sota_tracker.errors import UnreadableError
from sota_tracker.tables.parse.latex.commands import is_builtin
from sota_tracker.tables.parse.latex.macros import DEFINING_COMMANDS, Macro, parse_definition
from sota_tracker.tables.parse.latex.tokens import Token, TokenStream, join_tokens, tokenize

# Returns the text of a file, by its path from the main file's directory, or None if it is absent.
type FileLoader = Callable[[str], str | None]

MAX_TOKENS = 3_000_000  # read from files or produced by macros; a 50-page paper has 100,000
MAX_MACRO_DEPTH = 40
MAX_FILE_DEPTH = 16
_END_OF_FILE = "\\end of file"
_INCLUDES = frozenset({r"\input", r"\include", r"\subfile", r"\@@input", r"\import", r"\subimport"})
_ACRONYMS = frozenset({r"\gls", r"\Gls", r"\acrshort", r"\ac", r"\acs", r"\glspl"})
_TEX_CONDITIONAL = re.compile(r"\\if(?:x|num|dim|odd|case|[mvh]mode|defined|pdf|csname)?")
_INTERNAL_COMMAND = re.compile(r"\\(?:@\w|\w+@)")  # package code, which needs TeX to run


class Expander:
    def __init__(self, load_file: FileLoader, url: str) -> None:
        self._load_file, self._url = load_file, url
        self._stream = TokenStream([])
        self._macros: dict[str, Macro] = {}
        self._flags = {r"\iftrue": True, r"\iffalse": False}
        self._open_files: list[str] = []
        self._loaded_packages: set[str] = set()
        self._token_count = 0
        self.bibliographies: list[str] = []  # the text of .bib files
        self.warnings: list[str] = []

    def expand(self, source: str, file: str) -> list[Token]:
        """Definitions persist between calls. Stops at the end of the document environment."""
        self._stream, self._open_files = TokenStream([]), []
        self._open_file(source, file)
        stream, output = self._stream, list[Token]()
        while stream:
            token = stream.pop()
            if token.text[0] != "\\":
                output.append(token)
            elif token.text in (r"\begin", r"\end"):
                token = token._replace(text=f"{token.text}{{{stream.read_text()}}}")
                if token.text == r"\end{document}" and len(self._open_files) < 2:
                    break
                if not self._expand_macro(token):
                    output.append(token)
            elif not (self._expand_macro(token) or self._execute(token)):
                output.append(token)
        return output

    def _count_tokens(self, count: int) -> None:
        self._token_count += count
        if self._token_count > MAX_TOKENS:
            raise UnreadableError(
                f"{self._url} expands past the limit of {MAX_TOKENS:,} tokens. "
                "Check for a macro that calls itself, or read the file with the table alone."
            )

    def _open_file(self, source: str, file: str) -> None:
        self._count_tokens(len(source) // 20)  # refuses a huge file before it is tokenized
        tokens = tokenize(source, file)
        self._count_tokens(len(tokens) + 1)
        self._open_files.append(file)
        self._stream.push([*tokens, Token(_END_OF_FILE, file, 0)])

    def _expand_macro(self, token: Token) -> bool:
        if (macro := self._macros.get(token.text)) is None:
            return False
        if token.depth >= MAX_MACRO_DEPTH:
            del self._macros[token.text]
            self.warnings.append(f"recursive macro {token.text}")
        else:
            self._stream.push(macro.expand(token, self._stream, self._count_tokens))
        return True

    def _execute(self, token: Token) -> bool:
        """False if `token` is not a command that affects expansion."""
        command, stream = token.text, self._stream
        if command == _END_OF_FILE:
            del self._open_files[-1:]
        elif command in DEFINING_COMMANDS:
            self._define(command, stream)
        elif command in _INCLUDES:
            self._include(token)
        elif command in (r"\usepackage", r"\RequirePackage"):
            stream.read_optional()
            self._load_packages(stream.read_text())
        elif command in (r"\bibliography", r"\addbibresource"):
            stream.read_optional()
            names = (name.strip().removesuffix(".bib") for name in self._read_path().split(","))
            self.bibliographies += filter(None, (self._load_file(f"{n}.bib") for n in names))
        elif command in _ACRONYMS:
            key = stream.read_text()
            if not self._expand_macro(token._replace(text=rf"\gls{{{key}}}")) and key:
                stream.push([token._replace(text=f"\u200b{key}")])
        elif command == r"\endinput":
            while stream and stream.peek() != _END_OF_FILE:
                stream.pop()
        else:
            return self._execute_conditional(command)
        return True

    def _define(self, command: str, stream: TokenStream) -> None:
        for name, macro in parse_definition(command, stream).items():
            is_internal = any(_INTERNAL_COMMAND.match(token.text) for token in macro.body)
            is_kept = command == r"\providecommand" and name in self._macros
            if command == r"\let" and macro.body:
                macro = self._macros.get(macro.body[0].text, macro)
            if name.startswith("\\") and not (is_builtin(name) or is_internal or is_kept):
                self._macros[name] = macro

    def _execute_conditional(self, command: str) -> bool:
        """Takes the first branch of a condition that it cannot evaluate."""
        flag = r"\if" + command[1:].removesuffix("true").removesuffix("false")
        if command == r"\newif":
            self._flags[self._stream.read_text()] = False
        elif command in self._flags:
            if not self._flags[command]:
                self._skip_branch((r"\else", r"\fi"))
        elif command.endswith(("true", "false")) and flag in self._flags:
            self._flags[flag] = command.endswith("true")
        elif command == r"\else":
            self._skip_branch((r"\fi",))
        elif command in (r"\ifx", r"\ifdefined"):
            for _ in range(2 if command == r"\ifx" else 1):
                self._stream.read_argument()
        else:
            return command == r"\fi"
        return True

    def _skip_branch(self, closers: tuple[str, ...]) -> None:
        depth = 0
        while self._stream:
            token = self._stream.pop()
            text = token.text
            if text == _END_OF_FILE:
                self._stream.push([token])
                return
            if depth == 0 and text in closers:
                return
            opens = text in self._flags or bool(_TEX_CONDITIONAL.fullmatch(text))
            depth += opens - (text == r"\fi")

    def _read_path(self) -> str:
        stream = self._stream
        tokens = stream.read_argument() if stream.peek() == "{" else stream.read_until(" ")
        if ends := [token for token in tokens if token.text == _END_OF_FILE]:
            stream.push(ends)
        pieces = (
            self._macros[t.text].body if t.text in self._macros else [t]
            for t in tokens
            if t not in ends
        )
        return join_tokens([token for piece in pieces for token in piece]).strip('"')

    def _include(self, token: Token) -> None:
        path = self._read_path()
        if token.text.endswith("import"):
            path = posixpath.join(path, self._read_path())
        for directory in dict.fromkeys(("", posixpath.dirname(token.file))):
            for suffix in ("",) if path.endswith(".tex") else (".tex", ""):
                file = posixpath.normpath(posixpath.join(directory, path + suffix))
                if file in self._open_files or len(self._open_files) > MAX_FILE_DEPTH:
                    self.warnings.append(f"file that includes itself ({file})")
                    return
                if (source := self._load_file(file)) is not None:
                    self._open_file(source, file)
                    return
        if path != "glyphtounicode":  # part of every TeX installation
            self.warnings.append(f"included file that is not in the project ({path[:100]})")

    def _load_packages(self, names: str) -> None:
        """Takes only the definitions from the project's own .sty files."""
        for name in map(str.strip, names.split(",")):
            file = posixpath.normpath(f"{name}.sty")
            if file not in self._loaded_packages and (source := self._load_file(file)):
                self._loaded_packages.add(file)
                self._count_tokens(len(source) // 4)
                stream = TokenStream(tokenize(source, file))
                while stream:
                    if (command := stream.pop().text) in DEFINING_COMMANDS:
                        self._define(command, stream)
