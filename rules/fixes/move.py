"""Adds `std::move` to the copy of a local variable that is not needed again."""

import re
from collections.abc import Container

from ortlint.plugin import Fix, Loc, Sources

from .aliases import is_read_through_alias
from .syntax import find_local_variable, find_simple_statement, is_in_macro_definition, parse_call
from .tokens import NO_PARENT, TokenTree, tokenize_file

_NON_MOVABLE_SPECIFIERS = {"const", "constexpr", "static", "extern", "thread_local"}
_NON_TYPE_KEYWORDS = {"return", "co_return", "throw", "else", "do", "delete", "case", "sizeof"}
_LOOP_KEYWORDS = {"for", "while", "do"}
_NON_REPEATING = {"if", "constexpr", "switch", "catch", "decltype"}
_ELEMENT_CALLS = {"front", "back", "at"}


def add_move(copied: Loc, sources: Sources, owners: Container[str]) -> Fix | None:
    """Return a fix that moves the expression at `copied`, or None.

    An element is moved only from one of `owners`, the variables known to own their contents: otherwise `v[0]` may
    dereference a pointer.
    """
    tokens = tokenize_file(copied.file, sources)
    if tokens is None or not (source := tokens.get_range(copied)):
        return None
    use = source[0]
    is_owner = tokens[use] in owners or _is_owning_container(tokens, use)
    if not (tokens[use].isidentifier() if len(source) == 1 else is_owner and _is_element(tokens, source)):
        return None
    if classify_copy_context(copied, sources) or not _is_last_use_of_local(tokens, use):
        return None
    text = tokens.get_text(source)
    edit = tokens.make_edit(tokens.get_start(use), tokens.get_end(source[-1]), f"std::move({text})")
    # Only the compiler can resolve a type alias or a template parameter that is a reference.
    start, end = tokens.get_start(use), tokens.get_end(source[-1])
    assertion = f"((void)sizeof(char[__is_reference(decltype({tokens[use]})) ? -1 : 1]), "
    assertions = tokens.make_edit(start, start, assertion), tokens.make_edit(end, end, ")")
    return Fix(f"Move `{text}` instead of copying it", (edit,), assertions)


def classify_copy_context(copied: Loc, sources: Sources) -> str:
    """Return "capture", "loop" or "list" if `copied` is in a context where `std::move` does not help; otherwise ""."""
    tokens = tokenize_file(copied.file, sources)
    if tokens is None or not (source := tokens.get_range(copied)):
        return ""
    parent, before = tokens.parent[source[0]], tokens[source[0] - 1]
    if tokens[parent] == "[":
        return "capture"
    if tokens[parent - 1] == "for" and ":" in (before, tokens[source.stop]):
        return "loop"
    if tokens[source[0]] == "{" or (tokens[parent] == "{" and not tokens.is_block(parent) and before in ("{", ",")):
        return "list"
    return ""


def _is_owning_container(tokens: TokenTree, use: int) -> bool:
    """Whether `use` names a local that is declared as a standard container or initialized with a model's outputs."""
    variable = find_local_variable(tokens, use)
    if variable is None:
        return False
    call = parse_call(tokens, variable.initializer)
    if variable.type_text == "auto":
        return call is not None and call.name in ("Run", "GetOutputValues")
    return re.fullmatch(r"(?:std::)?(?:vector|array|deque)<.*>", variable.type_text) is not None


def _is_returned(tokens: TokenTree, use: int, declaration: int) -> bool:
    """Whether `use` is in a `return` that ends the variable's lifetime, even if it throws."""
    statement = find_simple_statement(tokens, use)
    blocks = [brace for brace in tokens.iter_ancestors(use) if brace > declaration]
    if statement is None or tokens[statement[0]] != "return" or statement[1] != use:
        return False
    is_only_mention = tokens.spellings[statement.start : statement.stop].count(tokens[use]) == 1
    return is_only_mention and not any(tokens.is_lambda_body(brace) or tokens[brace - 1] == "try" for brace in blocks)


def _is_element(tokens: TokenTree, source: range) -> bool:
    suffix = [tokens[index] for index in tokens.iter_siblings(source[1], source.stop)]
    return suffix == ["["] or any(suffix == [".", call, "("] for call in _ELEMENT_CALLS)


def _is_last_use_of_local(tokens: TokenTree, use: int) -> bool:
    found = _find_declaration(tokens, use)
    if found is None:
        return False
    declaration, block = found
    is_returned = tokens[tokens.parent[declaration]] == "{" and _is_returned(tokens, use, declaration)
    if not _is_movable_local(tokens, declaration) or (not is_returned and may_repeat(tokens, use, declaration)):
        return False
    if is_in_macro_definition(tokens, tokens[use]):
        return False
    if tokens[tokens.parent[declaration] - 1] == "for" and tokens[declaration + 1] != ":":
        return False  # the next iteration uses the same object
    end = tokens.matching_bracket[block]
    while tokens[tokens.parent[declaration]] == "(" and tokens[end + 1] == "catch":
        end = tokens.matching_bracket[
            tokens.matching_bracket[end + 2] + 1
        ]  # a function-try-block's handlers see the parameters
    rest = range(declaration + 1, end)
    statement = use
    while not tokens.is_block(tokens.parent[statement]) and tokens.parent[statement] != tokens.parent[block]:
        statement = tokens.parent[statement]
    start = tokens.find_statement_start(statement)
    others = [index for index in rest if index != use and tokens.is_variable(index, tokens[use])]
    if is_returned and not may_repeat(tokens, use, declaration):
        others = [index for index in others if index < use]
        start = use
    elif is_returned:  # a mention below the `return` may have run in an earlier iteration
        start = end
    return "goto" not in tokens.get_identifiers(rest) and all(
        index < start and not is_read_through_alias(tokens, index, declaration, start) for index in others
    )


def _find_declaration(tokens: TokenTree, use: int) -> tuple[int, int] | None:
    """Return the token indices of the name and the scope block of the local variable or parameter at `use`."""
    for index in range(use - 1, 0, -1):
        if not tokens.is_variable(index, tokens[use]):
            continue
        before = tokens[index - 1]
        if tokens[tokens.parent[index]] == "[" and before in ("[", ","):
            return None  # a capture or a structured binding
        if before in (">", "&", "&&", "*") or (before.isidentifier() and before not in _NON_TYPE_KEYWORDS):
            block = _find_scope_block(tokens, index)
            if block != NO_PARENT and use < tokens.matching_bracket[block]:
                return index, block
    return None


def _find_scope_block(tokens: TokenTree, declaration: int) -> int:
    parent = tokens.parent[declaration]
    if tokens[parent] != "(":
        return parent if tokens.is_block(parent) else NO_PARENT
    for index in tokens.iter_siblings(parent, len(tokens.spellings)):
        if tokens.is_block(index):
            return index
        if tokens[index] in (";", ")", "}"):
            break
    return NO_PARENT


def _is_movable_local(tokens: TokenTree, declaration: int) -> bool:
    specifiers, depth = set(), 0
    for index in reversed(list(tokens.iter_siblings(tokens.find_statement_start(declaration), declaration))):
        depth += (tokens[index] == ">") - (tokens[index] == "<")
        if depth == 0:
            if tokens[index] == ",":
                break
            specifiers.add(tokens[index])
    return depth == 0 and not specifiers & {*_NON_MOVABLE_SPECIFIERS, "&", "&&", "*"}


def may_repeat(tokens: TokenTree, index: int, declaration: int) -> bool:
    """Return True if token `index` is inside a loop or lambda that starts after `declaration`."""
    for inner in (index, *tokens.iter_ancestors(index)):
        if inner < declaration:
            break
        head = [
            position
            for position in tokens.iter_siblings(tokens.find_statement_start(inner), inner)
            if position > declaration
        ]
        if any(tokens[position] in _LOOP_KEYWORDS for position in head) or tokens.is_lambda_body(inner):
            return True
        if any(_is_loop_macro(tokens, position) for position in head):
            return True
    return False


def _is_loop_macro(tokens: TokenTree, index: int) -> bool:
    """Whether `index` starts `NAME(...)` followed by a statement, as in `BOOST_FOREACH(...) { ... }`."""
    if not tokens[index].isidentifier() or tokens[index] in _NON_REPEATING or tokens[index + 1] != "(":
        return False
    following = tokens[tokens.matching_bracket[index + 1] + 1]
    return tokens.is_block(tokens.parent[index]) and (following == "{" or following.isidentifier())
