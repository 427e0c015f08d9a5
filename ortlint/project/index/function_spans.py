"""Find the outermost function definitions in a file's text, and what code in them can do to a caller's objects."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DELIMITER = re.compile(r"[{};]")
_SIGNATURE_END = re.compile(r"\)(?:\s|const|noexcept|override)*+\Z")
_SCALAR_SIGNATURE = re.compile(r"[^(<]*\b(?:void|bool|int|long|float|double|size_t|u?int\d+_t)\s++[\w:]++\s*\(")
_REFERENCE_PARAMETER = re.compile(
    r"[\w>]\s*+[*&][\s*&]*+(?:(?:const|\w*restrict\w*)\s++)*+([^\W\d]\w*+)\s*(?:[,)]|=[^;(){}]*+[,)])|\([*&](\w++)\)\s*[(\[]"
)
_CONST_REFERENCE = re.compile(r"(?:[(,]\s*+const\s[^(),*&;]*+|\bconst\s*+)&\s*+(\w++)(?=\s*[,)=])")
_VARIABLE = re.compile(r"(?<![.\w])(?<!->)(?<!::)\w+")
_RETAINING_STATEMENT = re.compile(r"(?<![=!<>])=(?!=)|\b(?:return|push|emplace|insert|assign)")


class FunctionSpan(NamedTuple):
    """The offsets of a function's signature, its opening brace and its end."""

    start: int
    body_start: int
    end: int


class ReferenceParameters(NamedTuple):
    """The names of pointer and reference parameters. The `read_only` ones are references to const."""

    writable: set[str]
    read_only: set[str]

    def is_affected_by(self, code: str) -> bool:
        """Return True if `code` may write through one of the parameters, or keep a pointer into one."""
        return any(
            not self.writable.isdisjoint(identifiers := _VARIABLE.findall(statement))
            or (not self.read_only.isdisjoint(identifiers) and _RETAINING_STATEMENT.search(statement))
            for statement in _DELIMITER.split(code)
        )


def iter_function_spans(code: str) -> Iterator[FunctionSpan]:
    """A brace in column 1 closes a function, since the branches of an `#if` may leave its braces unbalanced."""
    depth = start = body_start = 0
    for delimiter in _DELIMITER.finditer(code):
        offset = delimiter.start()
        if delimiter[0] == "{" and (depth or _SIGNATURE_END.search(code, max(offset - 40, 0), offset)):
            body_start = body_start if depth else offset
            depth += 1
        elif delimiter[0] == "}" and depth:
            depth = 0 if code.endswith("\n", 0, offset) else depth - 1
            if not depth:
                yield FunctionSpan(start, body_start, offset)
        if not depth:
            start = delimiter.end()
    if depth:
        yield FunctionSpan(start, body_start, len(code))


def returns_scalar(function: str) -> bool:
    """Return True if the definition `function` returns void or a number."""
    return _SCALAR_SIGNATURE.match(function) is not None


def find_reference_parameters(code: str) -> ReferenceParameters:
    matches = _REFERENCE_PARAMETER.findall(_CONST_REFERENCE.sub(",", code))
    return ReferenceParameters(set(map("".join, matches)), set(_CONST_REFERENCE.findall(code)))
