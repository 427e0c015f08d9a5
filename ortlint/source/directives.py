"""Find preprocessor directives without evaluating them, in code whose comments are already stripped or masked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ortlint.source.lexer import INCLUDE_DIRECTIVE, LOGICAL_LINE, SPLICE

INCLUDE = re.compile(INCLUDE_DIRECTIVE)
DEFINE_DIRECTIVE = r"#[ \t]*define[ \t]+(\w+)"
"""The start of a macro definition. The group is the macro's name."""

IF_KEYWORDS = ("if", "ifdef", "ifndef")
ELSE_KEYWORDS = ("elif", "elifdef", "elifndef", "else")
CONDITIONAL_KEYWORDS = (*IF_KEYWORDS, *ELSE_KEYWORDS, "endif")

_DIRECTIVE = re.compile(rf"^[ \t\f\v]*+(#(?:[ \t]|{SPLICE})*+(\w*)({LOGICAL_LINE}))", re.MULTILINE)
_SPLICE = re.compile(SPLICE)


class Directive(NamedTuple):
    """`argument` is the text after `keyword`, on one line. `start` is the offset of the `#`."""

    keyword: str
    argument: str
    start: int
    end: int


def iter_directives(code: str) -> Iterator[Directive]:
    for match in _DIRECTIVE.finditer(code):
        yield Directive(match[2], _SPLICE.sub(" ", match[3]).strip(), *match.span(1))


def remove_directives(code: str) -> str:
    return _DIRECTIVE.sub("", code)


def mask_directives(code: str) -> str:
    """Overwrite directives with spaces, which keeps every offset."""
    return _DIRECTIVE.sub(lambda match: " " * len(match[0]), code)
