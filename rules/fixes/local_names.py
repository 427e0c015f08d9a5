"""Gives the result of a raw name getter an owner that is declared just before the variable that it initializes."""

import re

from ortlint.plugin import Fix, Hazard, Ownership, Sources

from .edits import insert_before, replace_tokens
from .library import READER
from .names import DEFAULT_DELETER, NAME_CONTAINER, NAME_POINTER, RAW_GETTER, has_default_allocator, may_free_elements
from .statements import can_insert_declaration
from .syntax import (
    Call,
    LocalVariable,
    derive_name,
    find_block_statement,
    find_enclosing_call,
    find_local_variable,
    has_top_level_comma,
    is_in_macro_definition,
    locate_call,
)
from .tokens import TokenTree


def own_local_name(hazard: Hazard, ownership: Ownership, sources: Sources) -> Fix | None:
    """The getter initializes a local pointer, or an element of a local array or vector of pointers."""
    call = locate_call(hazard.step("acquire"), sources)
    if (
        call is None
        or not RAW_GETTER.fullmatch(call.name)
        or not has_default_allocator(hazard, call, ownership, sources)
    ):
        return None
    tokens, variable = call.tokens, _parse_initialized_variable(call)
    if variable is None or not can_insert_declaration(tokens, variable.statement[0]):
        return None
    if _is_container(variable):
        if _may_free_names(variable):
            return None
    elif not all(_is_borrowed(variable, index) for index in variable.mentions):
        return None
    owner = derive_name(variable.name, "owner", tokens)
    declaration = f"const std::shared_ptr<char> {owner}({tokens.get_text(call.extent)}, {DEFAULT_DELETER});"
    edits = (
        insert_before(tokens, variable.statement[0], declaration),
        replace_tokens(tokens, call.extent, f"{owner}.get()"),
    )
    return Fix(f"Keep the name's owner in `{owner}`", edits)


def _parse_initialized_variable(call: Call) -> LocalVariable | None:
    """Return the variable whose initializer is `call`, or a braced list of calls like it and literals."""
    tokens, start = call.tokens, call.extent[0]
    variable = _parse_name_declaration(tokens, start)
    if variable is None or tokens[start - 1] not in ("=", "{", ",") or tokens[call.extent.stop] not in (";", "}", ","):
        return None
    # The call moves in front of the other elements, so these must have no side effect.
    callees = {tokens[index - 1] for index in variable.initializer if tokens[index] == "("}
    has_increment = re.search(r"\+\+|--", tokens.get_text(variable.initializer))
    is_direct = variable.block in (tokens.parent[start], tokens.parent[tokens.parent[start]])
    return variable if is_direct and not has_increment and all(map(RAW_GETTER.fullmatch, callees)) else None


def _parse_name_declaration(tokens: TokenTree, index: int) -> LocalVariable | None:
    """Return the pointer to a name, or array or vector of them, in whose initializer token `index` is."""
    statement = find_block_statement(tokens, index)
    siblings = list(tokens.iter_siblings(statement[0], statement.stop)) if statement else []
    name = next((sibling - 1 for sibling in siblings if tokens[sibling] in ("=", "{", "[")), index)
    if statement is None or not statement[0] < name < index or is_in_macro_definition(tokens, tokens[name]):
        return None
    variable = LocalVariable(tokens, name, statement)
    type_text = variable.type_text.removeprefix("const ")
    has_name_type = type_text == "auto" or NAME_POINTER.fullmatch(type_text) or NAME_CONTAINER.fullmatch(type_text)
    return variable if has_name_type and not has_top_level_comma([tokens[it] for it in siblings]) else None


def _is_container(variable: LocalVariable) -> bool:
    return variable.tokens[variable.index + 1] == "[" or variable.type_text.endswith(">")


def _may_free_names(container: LocalVariable) -> bool:
    tokens = container.tokens
    return any(
        container.is_captured(index) or (may_free_elements(tokens, index) and not _is_read(tokens, index))
        for index in container.mentions
    )


def _is_read(tokens: TokenTree, index: int) -> bool:
    user = find_enclosing_call(tokens, index)
    return READER.fullmatch(user.name) is not None if user else tokens[index - 2] + tokens[index - 1] == "<<"


def _is_borrowed(variable: LocalVariable, index: int) -> bool:
    """Whether the mention at `index` reads the name, or stores it in a local container that does not free it."""
    tokens, user = variable.tokens, find_enclosing_call(variable.tokens, index)
    if variable.is_captured(index) or tokens[index + 1] == "=":
        return False
    if _is_read(tokens, index):
        return True
    if user and user.name in ("push_back", "emplace_back"):
        container = find_local_variable(tokens, user.extent[0])
    else:
        container = _parse_name_declaration(tokens, index)
    if container is None or container.block < variable.block:
        return False
    return _is_container(container) and not _may_free_names(container)
