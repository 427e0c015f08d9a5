"""Rule out, from a file's text, that it calls a function or constructor. Any doubtful spelling counts as a call."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"[(){}\[\],]")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^()]*>")
_EXPANDING_ARGUMENT = re.compile(r"\.\.\.|#|^\s*[A-Z_][A-Z_\d]+\s*(?:\(|$)")
_CALL = re.compile(r"\s*\(")
_RESULT_TYPE = re.compile(r"\b(?:void|bool|int|float|double|size_t|auto)\s+(?:\w+::)*$")
_NON_CONSTRUCTING_SUFFIX = re.compile(r"\s*(?:const\s*)?(?:::|[&*])")
_SMART_POINTER = re.compile(r"\b(?:unique|shared|weak)_ptr\s*<[\w:\s]*$")
_FACTORY = re.compile(r"\bmake_(?:unique|shared)\s*<[\w:\s]*$")
_FACTORY_ARGUMENTS = re.compile(r"\s*>\s*\(")
_DIRECT_ARGUMENTS = re.compile(r"\s*(?:\w+\s*)?[({]")
_FURTHER_DECLARATOR = re.compile(r"\s*,")
_LITERAL = re.compile(r'\s*+(?:(?:L?""\s*+)++|\d[\w.]*+|true|false|nullptr|NULL)\s*+')
_VALUE_TYPE = re.compile(r"\b(?:w?string|path|bool|int|float|double|size_t)\s*(?:const\s*)?&?\s*$")
_DECLARATION_PREFIX = re.compile(r"(?:\b(?!return\b|else\b)\w+\s*[*&]*|(?<![->])>\s*[*&]*)\s*$")
_CONTEXT_LENGTH = 80


class CallShape(NamedTuple):
    """The bounds of a function's argument count. A constructor matters only for a pointer at `pointer_index`."""

    min_count: int
    max_count: int
    pointer_index: int = -1


def may_call(code: str, name: str, shape: CallShape) -> bool:
    """Return True if `code`, a result of `extract_code`, may call the function or construct the class `name`."""
    may_match = _may_call_function if shape.pointer_index < 0 else _may_pass_pointer
    return any(may_match(code, before, end, shape) for before, end in _iter_occurrences(code, name))


def _iter_occurrences(code: str, name: str) -> Iterator[tuple[str, int]]:
    """Yield the text just before each occurrence of the identifier `name`, and the offset after it."""
    escaped = re.escape(name)
    for match in re.finditer(rf"{escaped}(?<!\w{escaped})\b", code):
        yield code[max(match.start() - _CONTEXT_LENGTH, 0) : match.start()], match.end()


def _may_call_function(code: str, before: str, end: int, shape: CallShape) -> bool:
    if not (call := _CALL.match(code, end)):
        return True
    return not _RESULT_TYPE.search(before) and _has_count(_split_arguments(code, call.end())[0], shape)


def _may_pass_pointer(code: str, before: str, end: int, shape: CallShape) -> bool:
    if _NON_CONSTRUCTING_SUFFIX.match(code, end) or _SMART_POINTER.search(before):
        return False
    if not (call := (_FACTORY_ARGUMENTS if _FACTORY.search(before) else _DIRECT_ARGUMENTS).match(code, end)):
        return True
    arguments, close = _split_arguments(code, call.end())
    # This may also define a subclass, or a function that returns the class and constructs it with `return {...}`.
    if _FURTHER_DECLARATOR.match(code, close) or not _is_exact(arguments) or _may_be_definition(code, call, close):
        return True
    if not _has_count(arguments, shape) or shape.pointer_index >= len(arguments):
        return False
    return not _is_value(code, arguments[shape.pointer_index])


def _may_be_definition(code: str, call: re.Match[str], close: int) -> bool:
    return ";" in code[call.end() : close] or code[close : close + _CONTEXT_LENGTH].lstrip()[:1] not in (";", ")", ".")


def _split_arguments(code: str, start: int) -> tuple[list[str], int]:
    """Split the list that begins at `start` at its outermost commas. Also return the offset after it."""
    arguments, depth = [], 0
    for token in _TOKEN.finditer(code, start):
        if depth == 0 and token[0] in ",)}]":
            arguments.append(code[start : token.start()])
            start = token.end()
            if token[0] != ",":
                return (arguments if any(map(str.strip, arguments)) else []), start
        elif token[0] != ",":
            depth += 1 if token[0] in "({[" else -1
    return ["..."], len(code)


def _is_exact(arguments: list[str]) -> bool:
    """Return False if a macro, a pack or a comma between template arguments may change the count of `arguments`."""
    has_template_comma = any("," in it for it in _TEMPLATE_ARGUMENTS.findall(",".join(arguments).replace("->", ".")))
    has_template_comma = has_template_comma or any(it.count("<") > it.count(">") for it in arguments)
    return not has_template_comma and not any(map(_EXPANDING_ARGUMENT.search, arguments))


def _has_count(arguments: list[str], shape: CallShape) -> bool:
    return shape.min_count <= len(arguments) <= shape.max_count or not _is_exact(arguments)


def _is_value(code: str, argument: str) -> bool:
    """Return True if `argument` is a literal, or a name that `code` declares only as a string or a number."""
    if _LITERAL.fullmatch(argument):
        return True
    occurrences = _iter_occurrences(code, name) if (name := argument.strip()).isidentifier() else ()
    declarations = [before for before, _ in occurrences if _DECLARATION_PREFIX.search(before)]
    return bool(declarations) and all(map(_VALUE_TYPE.search, declarations))
