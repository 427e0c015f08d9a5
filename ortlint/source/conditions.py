"""Parse and evaluate `#if` expressions, and override their operands in source text."""

import operator
import re
import zlib
from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ortlint.source.directives import CONDITIONAL_KEYWORDS, iter_directives
from ortlint.source.lexer import mask_for_directives

type PresenceCondition = tuple[str, ...]
"""A conjunction of expressions in `#if` syntax."""

type Macros = Mapping[str, int | None]
"""Macro values by name. None means that the macro is undefined."""

VERSION_MACRO = "ORT_API_VERSION"
OVERRIDE_PREFIX = "ORTLINT_IF_"


class Expression(NamedTuple):
    """`kind` is an operator, "number" (with `value`), or "macro" or "defined" (with `name`).

    A call, such as `__has_include(<x.h>)`, is a macro whose `name` is the whole call.
    """

    kind: str
    operands: tuple[Expression, ...] = ()
    name: str = ""
    value: int = 0


FALSE, TRUE = Expression("number", value=0), Expression("number", value=1)

_OPERAND = r"\b(?!(?:defined|and|or|not|not_eq)\b)[^\W\d]\w*+(?:\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\))?"
_TOKEN = re.compile(rf"{_OPERAND}|\w[\w']*|&&|\|\||<<|>>|[<>=!]=|\S")
_INTEGER = re.compile(r"(?:0[xX](\w{1,16}?)|0[bB]([01]{1,64})|(0[0-7]{0,22})|([0-9]{1,20}))[uUlL]*")
_ALTERNATIVE_TOKENS = {"and": "&&", "or": "||", "not": "!", "not_eq": "!=", "true": "1", "false": "0"}
_ALTERNATIVE_TOKEN = re.compile(rf"\b(?:{'|'.join(_ALTERNATIVE_TOKENS)})\b")
_PRECEDENCE_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": max},
    {"&&": min},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda left, right: left << right % 64, ">>": lambda left, right: left >> right % 64},
    {"+": operator.add, "-": operator.sub},
    {
        "*": operator.mul,
        "/": lambda left, right: right and left // right,
        "%": lambda left, right: right and left % right,
    },
)
_BINARY = {
    symbol: (precedence, apply)
    for precedence, level in enumerate(_PRECEDENCE_LEVELS)
    for symbol, apply in level.items()
}
_MAX_DEPTH = 60


def negate_expression(expression: Expression) -> Expression:
    return Expression("!", (expression,))


def evaluate_expression(expression: Expression, macros: Macros) -> int:
    kind, operands, name, value = expression
    match kind:
        case "number":
            return value
        case "macro":
            return macros.get(name) or 0
        case "defined":
            return macros.get(name) is not None
        case "!":
            return not evaluate_expression(operands[0], macros)
        case "&&" | "||":
            return (all if kind == "&&" else any)(evaluate_expression(operand, macros) for operand in operands)
        case "?":
            return evaluate_expression(operands[1 if evaluate_expression(operands[0], macros) else 2], macros)
    return _BINARY[kind][1](evaluate_expression(operands[0], macros), evaluate_expression(operands[1], macros))


def iter_subexpressions(expression: Expression) -> Iterator[Expression]:
    yield expression
    for operand in expression.operands:
        yield from iter_subexpressions(operand)


@lru_cache(maxsize=8192)
def list_macro_names(expression: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.name for part in iter_subexpressions(expression) if part.name))


@lru_cache(maxsize=8192)
def parse_expression(text: str) -> Expression:
    """Parse the `#if` expression `text`. A missing operand, and nesting beyond `_MAX_DEPTH`, count as 0."""
    tokens = ["", *reversed(_TOKEN.findall(_ALTERNATIVE_TOKEN.sub(lambda match: _ALTERNATIVE_TOKENS[match[0]], text)))]

    def pop_token() -> str:
        return tokens.pop() if len(tokens) > 1 else ""

    def parse_operand(depth: int) -> Expression:
        token = pop_token() if depth < _MAX_DEPTH else ""
        if token == "!":
            return negate_expression(parse_operand(depth + 1))
        if token in ("+", "-", "~"):
            return Expression(
                token.replace("~", "-"), (Expression("number", value=-(token == "~")), parse_operand(depth + 1))
            )
        if token == "(":
            return (parse_conditional(depth + 1), pop_token())[0]
        if token == "defined":
            name = pop_token()
            return Expression("defined", name=(pop_token(), pop_token())[0] if name == "(" else name)
        if token[:1].isidentifier():
            return Expression("macro", name="".join(token.split()))
        return Expression("number", value=_parse_integer(token))

    def parse_binary(min_precedence: int, depth: int) -> Expression:
        left = parse_operand(depth)
        while tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] >= min_precedence and depth < _MAX_DEPTH:
            symbol = pop_token()
            right = parse_binary(_BINARY[symbol][0] + 1, depth + 1)
            if symbol in ("&&", "||") and left.kind == symbol:
                left = Expression(symbol, (*left.operands, right))
            else:
                left, depth = Expression(symbol, (left, right)), depth + 1
        return left

    def parse_conditional(depth: int) -> Expression:
        test = parse_binary(0, depth)
        if tokens[-1] != "?" or depth >= _MAX_DEPTH:
            return test
        return Expression("?", (test, *((pop_token(), parse_conditional(depth + 1))[1] for _ in "?:")))

    return parse_conditional(0)


def _parse_integer(token: str) -> int:
    match = _INTEGER.fullmatch(token.replace("'", ""))
    try:
        return int(match[match.lastindex], (16, 2, 8, 10)[match.lastindex - 1]) if match and match.lastindex else 0
    except ValueError:
        return 0


def get_override_name(operand: str) -> str:
    """Return the macro that `override_operands` substitutes for `operand`, a macro name or a call."""
    if operand.isidentifier():
        return OVERRIDE_PREFIX + operand
    text = re.sub(r"[^!-~]", "", operand)
    return f"{OVERRIDE_PREFIX}{re.sub(r'\W+', '_', text)}{zlib.crc32(text.encode()):08x}"


def override_operands(content: bytes, macros: Container[str]) -> bytes:
    """In the conditional directives of `content`, replace each operand whose override name is in `macros`.

    This sets what no `-D` can: a call, a compiler's macro, or one that a header defines. Line numbers are kept.
    """

    def replace_operand(match: re.Match[str]) -> str:
        return name if (name := get_override_name(match[0])) in macros else match[0]

    text = content.decode("latin-1")
    parts, position = list[str](), 0
    for keyword, argument, start, end in iter_directives(mask_for_directives(text)):
        if keyword in CONDITIONAL_KEYWORDS and (replaced := re.sub(_OPERAND, replace_operand, argument)) != argument:
            line_ends = re.findall(r"\r\n?|\n", text[start:end])
            parts += text[position:start], f"#{keyword} {replaced}", *line_ends
            position = end
    return "".join((*parts, text[position:])).encode("latin-1")
