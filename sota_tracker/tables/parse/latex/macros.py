"""Parses the definitions of an author's macros, and substitutes their arguments."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from sota_tracker.tables.parse.latex.tokens import Token, TokenStream, join_tokens

DEFINING_COMMANDS = frozenset(
    [
        r"\newcommand",
        r"\renewcommand",
        r"\providecommand",
        r"\DeclareRobustCommand",
        r"\newrobustcmd",
        r"\def",
        r"\gdef",
        r"\edef",
        r"\xdef",
        r"\let",
        r"\NewDocumentCommand",
        r"\DeclareDocumentCommand",
        r"\RenewDocumentCommand",
        r"\NewExpandableDocumentCommand",
        r"\DeclareMathOperator",
        r"\newenvironment",
        r"\renewenvironment",
        r"\newacronym",
        r"\acrodef",
        r"\newcolumntype",
    ]
)
_ARGUMENT_TYPE = re.compile(r"[OD]\{([^{}]*)\}|([mos])")


@dataclass(frozen=True, slots=True)
class Parameter:
    default: list[Token] | None = None  # set for an optional parameter
    delimiter: str = ""  # the token that ends it, for a parameter of \def


@dataclass(frozen=True, slots=True)
class Macro:
    body: list[Token]
    parameters: tuple[Parameter, ...] = ()

    def expand(
        self, call: Token, stream: TokenStream, count_tokens: Callable[[int], None]
    ) -> list[Token]:
        """Consumes the arguments. The body's tokens take the file and line of `call`.

        `count_tokens` gets each amount before it is copied, and may raise to stop the expansion.
        """
        count_tokens(len(self.body) + 1)
        arguments = [_read_parameter(parameter, stream) for parameter in self.parameters]
        expansion: list[Token] = []
        for token in self.body:
            text = token.text
            if len(text) == 2 and text[0] == "#" and int(text[1]) <= len(arguments):
                count_tokens(len(argument := arguments[int(text[1]) - 1]))
                expansion += argument
            else:
                text = text[1:] if text.startswith("##") else text
                expansion.append(Token(text, call.file, call.line, call.depth + 1))
        return expansion


def _read_parameter(parameter: Parameter, stream: TokenStream) -> list[Token]:
    if parameter.delimiter:
        return stream.read_until(parameter.delimiter)
    if parameter.default is None:
        return stream.read_argument()
    given = stream.read_optional()
    return parameter.default if given is None else given


def parse_definition(command: str, stream: TokenStream) -> dict[str, Macro]:
    """Consumes the definition that follows `command`.

    An environment defines "\\begin{name}" and "\\end{name}", and an acronym "\\gls{key}".
    """
    stream.skip("*")
    stream.read_optional()
    name = stream.read_text()
    if command == r"\let":
        stream.skip("=")
        return {name: Macro(stream.read_argument())}
    if command in (r"\newacronym", r"\acrodef"):
        short = stream.read_optional() or stream.read_argument()
        return {rf"\gls{{{name}}}": Macro(short)}
    if command.endswith("def"):
        return _parse_tex_definition(name, stream)
    if command.endswith("DocumentCommand"):
        parameters = _parse_argument_types(stream.read_argument())
    else:
        parameters = _parse_argument_count(stream)
    macro = Macro(stream.read_argument(), parameters)
    if command.endswith("environment"):
        return {rf"\begin{{{name}}}": macro, rf"\end{{{name}}}": Macro(stream.read_argument())}
    return {name: macro}


def _parse_tex_definition(name: str, stream: TokenStream) -> dict[str, Macro]:
    parameters: list[Parameter] = []
    is_supported = True
    for token in stream.read_until("{"):
        if token.text[0] == "#":
            parameters.append(Parameter())
        elif parameters and token.text in ("]", ")", "&", "\\\\"):
            parameters[-1] = Parameter(delimiter=token.text)
        elif token.text != " ":
            is_supported = False
    macro = Macro(stream.read_until("}"), tuple(parameters))
    return {name: macro} if is_supported else {}


def _parse_argument_count(stream: TokenStream) -> tuple[Parameter, ...]:
    count = join_tokens(stream.read_optional() or [])
    default = stream.read_optional()
    if not re.fullmatch("[1-9]", count):
        return ()
    return Parameter(default), *[Parameter()] * (int(count) - 1)


def _parse_argument_types(tokens: list[Token]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(None if letter == "m" else [tokens[0]._replace(text=default)] if default else [])
        for default, letter in _ARGUMENT_TYPE.findall(join_tokens(tokens))[:9]
    )
