"""Shorten large numeric array literals, such as embedded weights, for which clang allocates a node per element."""

import re
from itertools import islice

from ortlint.source.lexer import COMMENT, mask_non_code

MIN_LITERAL_BYTES = 16_000

# Lowering does not track the elements of a list that is this long, so the omitted ones do not become zeros.
_KEPT_ELEMENT_COUNT = 32

_DEFINITION = re.compile(
    rf"""(?: \[(?P<bound>[^][;{{}}]*+)\] (?:\s*\[[^][;{{}}]*+\])*+ [^][;={{}}]{{0,80}}+ =?
           | array\s*<[^;={{}}]{{1,120}}+ =?
           | vector\s*<[\w:\s]+>\s*\w+\s* (?P<vector>=?) )
        \s*+ (?P<list>\{{ (?:[-+.,0-9a-fA-FxXuUlL{{}}\s]++|{COMMENT})*+ );""".encode(),
    re.VERBOSE,
)
_SCALAR_DECLARATOR = re.compile(
    rb"(?i)\b(?:u?(?:char|byte|float|double|half|short|int|long|word|signed)(?:\d+)?(?:_t)?|[usif]\d+)"
    rb"\s+(?:\w+\s+)*[\w:]+\s*\Z"
)
_ELEMENT = re.compile(rb"[-+.\w]+")
_BRACE = re.compile(rb"[{}]")


def shorten_array_literals(content: bytes) -> bytes:
    """Return `content` with the same array sizes and line numbers, but few elements in each large literal."""
    return _DEFINITION.sub(_shorten_definition, content) if len(content) >= MIN_LITERAL_BYTES else content


def _shorten_definition(match: re.Match[bytes]) -> bytes:
    content, (start, end) = match.string, match.span("list")
    if end - start < MIN_LITERAL_BYTES:
        return match[0]
    code = mask_non_code(match["list"]) if content.find(b"/", start, end) >= 0 else match["list"]
    head, length = content[match.start() : start], _count_elements(code)
    if length is None:
        return match[0]
    elements = b",".join(element[0] for element in islice(_ELEMENT.finditer(code), _KEPT_ELEMENT_COUNT))
    has_rows = code.count(b"{") > 1
    if match["vector"] is not None:
        if has_rows:
            return match[0]
        shortened = b"%b(%d)" % (content[match.start() : match.start("vector")], length)
    elif match["bound"] is None or (match["bound"].strip() and not has_rows):
        shortened = b"%b{%b}" % (head, elements)
    elif _has_scalar_elements(content, match.start()) and (has_rows or head.count(b"[") == 1):
        shortened = b"[%b%b{%b}" % (b"" if match["bound"].strip() else b"%d" % length, head[1:], elements)
    else:
        return match[0]  # with elided braces, `length` is not the bound
    shortened += b"\n" * (content.count(b"\n", match.start(), end) - shortened.count(b"\n"))
    if re.compile(rb"[ \t]*[^\s]").match(content, match.end()):  # keep the column of code on the last line
        line_start = content.rfind(b"\n", match.start(), end) + 1 or match.start()
        shortened += b" " * (end - line_start - len(shortened.rpartition(b"\n")[2]))
    return shortened + b";"


def _has_scalar_elements(content: bytes, bracket_offset: int) -> bool:
    """Return True if the element type of the declarator before `bracket_offset` is spelled like a scalar type."""
    return _SCALAR_DECLARATOR.search(content, max(bracket_offset - 200, 0), bracket_offset) is not None


def _count_elements(code: bytes) -> int | None:
    """Return the number of numbers or rows in the braced list `code`, or None if `code` is not one such list."""
    depth = row_count = 0
    for brace in _BRACE.finditer(code) if code.count(b"{") > 1 else ():
        depth += 1 if brace[0] == b"{" else -1
        row_count += brace[0] == b"{" and depth == 2
        if depth == 0:
            return None if code[brace.end() :].strip() else row_count
    closer = code.rfind(b"}")
    if code.count(b"{") > 1 or code.count(b"}") != 1 or code[closer + 1 :].strip():
        return None
    last_comma = code.rfind(b",")
    return code.count(b",") + bool(code[last_comma + 1 : closer].strip())
