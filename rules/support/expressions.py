"""Quotes an expression of the source in a message."""

import re

from ortlint.plugin import Loc, Sources

from .messages import format_code

MAX_EXPRESSION_LENGTH = 48
_ARGUMENTS = re.compile(r"(?<=[\w>])(?:\((?:[^()]|\([^()]*\)){4,}\)|\{[^{}]{4,}\})")


def get_expression_text(loc: Loc | None, sources: Sources) -> str:
    """Return the text at `loc` on one line; empty if it is in a macro."""
    if loc is None or loc.macro:
        return ""
    *lines, last_line = sources(loc.file).lines[loc.line - 1 : loc.end_line] or [b""]
    text = b"".join([*lines, last_line[: loc.end_column - 1]])[loc.column - 1 :].decode(errors="replace")
    return re.sub(r"\s*[\r\n]\s*", " ", text)


def format_expression(loc: Loc | None, sources: Sources) -> str:
    """Return the text at `loc` in backticks. A long one loses the arguments of its calls, and then its start."""
    text = get_expression_text(loc, sources)
    if len(text) > MAX_EXPRESSION_LENGTH:
        text = _ARGUMENTS.sub(lambda match: f"{match[0][0]}...{match[0][-1]}", text)
    if len(text) > MAX_EXPRESSION_LENGTH:
        text = "..." + re.sub(r"^\w*\W+", "", text[-MAX_EXPRESSION_LENGTH:])
    return format_code(text)
