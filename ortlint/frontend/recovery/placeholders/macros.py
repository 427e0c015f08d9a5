"""Recognise unknown macros by the positions in which no other kind of name is valid."""

import re
from collections.abc import Callable, Iterator

from ortlint.frontend.clang.libclang import CompileError
from ortlint.frontend.recovery.placeholders.tokens import QUALIFIERS, STATEMENT_START, TYPE_KEYWORDS, TokenList
from ortlint.frontend.recovery.placeholders.unknowns import MacroShape

_MACRO_NAME = re.compile(r"[A-Z][A-Z0-9_]+|_[A-Z]\w*_|__(?!attribute|decl)\w+")
_UNFINISHED_DECLARATION = re.compile(r"expected (';' (at end of declaration|after top level)|function body)")
_DECLARATION_KEYWORDS = (
    TYPE_KEYWORDS | QUALIFIERS - {"const"} | {"class", "struct", "enum", "namespace", "template", "using", "~"}
)


def find_unknown_macros(
    error: CompileError, tokens: TokenList, is_known: Callable[[str], bool]
) -> Iterator[tuple[str, MacroShape]]:
    """Yield the macros that would explain `error`. `is_known` tests whether a name is already a macro or a type."""
    token_index = tokens.find_index(error.offset)
    if shape := _infer_call_shape(error.message, tokens, token_index):
        yield tokens[token_index], shape
        return
    if (
        error.message.startswith(("use of undeclared", "expected"))
        and _is_string_macro(tokens, token_index)
        and not is_known(tokens[token_index])
    ):
        yield tokens[token_index], "text"
        return
    if error.message == f"unknown type name '{tokens[token_index]}'" and _is_function_start(tokens, token_index + 1):
        yield tokens[token_index], "nothing"
        return
    if (
        _UNFINISHED_DECLARATION.match(error.message)
        and _is_annotation(tokens, token_index)
        and not is_known(tokens[token_index])
    ):
        yield tokens[token_index], "no-declaration"
        return
    first = token_index
    while not tokens.is_line_start(first):
        first -= 1
    for index in range(first - (tokens[first - 1] not in STATEMENT_START), token_index + 3):
        name = tokens[index]
        is_in_message = re.search(rf"\b{re.escape(name)}'", error.message)
        if _is_attribute_macro(tokens, index) and (is_in_message or not is_known(name)):
            yield name, "no-declaration" if tokens[index + 1] == "(" else "nothing"


def _infer_call_shape(message: str, tokens: TokenList, token_index: int) -> MacroShape | None:
    if not tokens.is_name(token_index):
        return None
    is_undeclared = message == f"use of undeclared identifier '{tokens[token_index]}'"
    if tokens[token_index + 1] != "(":
        opens_block = (
            tokens[token_index - 1] in (";", "{", "}")
            and tokens[token_index + 1] == "{"
            and _MACRO_NAME.fullmatch(tokens[token_index])
        )
        return (
            "nothing"
            if is_undeclared and opens_block and tokens[tokens.skip_brackets(token_index + 1) - 2] in ";}"
            else None
        )
    end = tokens.skip_brackets(token_index + 1)
    # Clang parses `NAME(x);` as a declaration of `x` in redundant parentheses.
    is_parsed_as_type = message == f"unknown type name '{tokens[token_index]}'" and tokens[token_index + 2] not in (
        "*",
        "&",
        "^",
    )
    is_parsed_as_type &= tokens[token_index - 1] in STATEMENT_START and tokens[end] not in ("(", "[", "=")
    if (is_parsed_as_type or message.startswith("a type specifier is required")) and _MACRO_NAME.fullmatch(
        tokens[token_index]
    ):
        if _is_type_start(tokens, token_index + 2) and tokens.is_name(end) and not tokens.is_line_start(end):
            return "no-declaration" if _is_declaration_start(tokens, end) else "result-type"
        return "function-head" if tokens[end] == "{" else "no-declaration"
    if is_undeclared and tokens[token_index - 1] in STATEMENT_START | {")"}:
        if tokens[end] == "{":
            return "block-head"
        if tokens.is_line_start(end) and (tokens[end].isidentifier() or tokens[end] == "}"):
            return "statement"
    return None


def _is_string_macro(tokens: TokenList, index: int) -> bool:
    """Whether the name at `index` is joined to a string literal, as in `DATA_DIR "/model.onnx"`."""
    follows_string = tokens[index - 1].endswith('"') and tokens[index - 2] != "extern"
    return _MACRO_NAME.fullmatch(tokens[index]) is not None and (follows_string or tokens[index + 1].startswith('"'))


def _is_annotation(tokens: TokenList, index: int) -> bool:
    """Return True if the call at `index` follows a declarator, as in `int count GUARDED_BY(lock);`."""
    if not _MACRO_NAME.fullmatch(tokens[index]) or tokens[index + 1] != "(":
        return False
    after = tokens[tokens.skip_brackets(index + 1)]
    return after in (";", "{", "=", "override") or _MACRO_NAME.fullmatch(after) is not None


def _is_attribute_macro(tokens: TokenList, index: int) -> bool:
    """Whether the code around the name at `index` is complete without it, as with `class API Foo` or `API int f()`."""
    if not _MACRO_NAME.fullmatch(tokens[index]) or tokens[index - 1] in ("::", ".", "->"):
        return False
    before = tokens[index - 1]
    end = tokens.skip_brackets(index + 1) if tokens[index + 1] == "(" else index + 1
    after = tokens[end]
    if before in ("class", "struct", "union", "enum"):
        return tokens.is_name(end) and tokens[end + 1] in ("{", ":", "final", "::")
    if after in _DECLARATION_KEYWORDS:
        return True
    if end > index + 1:
        return _is_declaration_start(tokens, end)
    if before in (")", "const", "noexcept") and after in (";", "{", "=") and _is_after_parameters(tokens, index):
        return True
    if before in STATEMENT_START and tokens.is_line_start(end) and (after == "}" or tokens[end + 1] == ":"):
        return True
    follows_type = before in TYPE_KEYWORDS or (before in ("*", "&", ">") and tokens[end + 1] in ("(", "::"))
    follows_type |= tokens.is_name(index - 1) and not _MACRO_NAME.fullmatch(before)
    return tokens.is_name(end) if follows_type and not tokens.is_line_start(end) else _is_declaration_start(tokens, end)


def _is_after_parameters(tokens: TokenList, index: int) -> bool:
    """Distinguish `f() NOEXCEPT;` from `(int)VALUE;`."""
    opener = next((i for i in range(index - 1, index - 200, -1) if tokens[i] == "("), 0)
    return tokens[index - 1] != ")" or tokens.is_name(opener - 1)


def _is_type_start(tokens: TokenList, index: int) -> bool:
    return tokens.is_name(index) or tokens[index] in TYPE_KEYWORDS or tokens[index] == "const"


def _is_function_start(tokens: TokenList, index: int) -> bool:
    """Whether a whole function head starts at `index`, so that the name before it can only be a macro."""
    name = _skip_type(tokens, index)
    is_plain = not any(_MACRO_NAME.fullmatch(tokens[each]) for each in (index, name))
    return is_plain and name > index and tokens.is_name(name) and tokens[name + 1] in ("(", "::")


def _is_declaration_start(tokens: TokenList, index: int) -> bool:
    """Whether a type and then a name start at `index`."""
    name = _skip_type(tokens, index)
    return tokens[index + (tokens[index] == "const")] in TYPE_KEYWORDS or (name > index and tokens.is_name(name))


def _skip_type(tokens: TokenList, start: int) -> int:
    """Return the index after the type at `start`, or `start` if there is no type."""
    index = start + (tokens[start] == "const")
    if not _is_type_start(tokens, index):
        return start
    while True:
        arguments = tokens.parse_template_arguments(index + 1)
        index = arguments[-1].stop + 1 if arguments else index + 1
        if tokens[index] != "::":
            break
        index += 1
    while tokens[index] in ("*", "&", "&&", "const", *TYPE_KEYWORDS):
        index += 1
    return index
