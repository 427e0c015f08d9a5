"""Extends the lifetime of a local buffer or Env to that of the variable or member that borrows it."""

import re

from ortlint.plugin import Edit, Fix, Hazard, Ownership, Sources

from .classes import COPY_DECISION, find_class, is_member_access
from .edits import insert_before, replace_tokens
from .members import build_position_assertion
from .move import may_repeat
from .statements import can_insert_declaration
from .syntax import (
    LocalVariable,
    derive_name,
    find_local_variable,
    find_simple_statement,
    locate_step,
    make_unique_name,
    parse_local_variable,
)

_VECTOR = re.compile(r"(?:std::)?vector<[\w:\s]+>")
_ENV = re.compile(r"(?:Ort::)?Env")
_ENV_FACTORY = re.compile(r"=\s*(?:std::)?make_(unique|shared)<((?:Ort::)?Env)>\(.*\)", re.DOTALL)


def hoist_variable(hazard: Hazard, ownership: Ownership, sources: Sources) -> Fix | None:
    declaration, borrow = hazard.step("allocate"), hazard.step("borrow")
    found, borrow_site = locate_step(declaration, sources), locate_step(borrow, sources)
    if not (declaration and found and borrow_site and hazard.step("scope-end")):
        return None
    tokens = found[0]
    variable = parse_local_variable(tokens, found[1][0])
    if variable is None or borrow_site[0].file != tokens.file or borrow_site[1][0] not in variable.scope:
        return None
    store = find_simple_statement(tokens, borrow_site[1][0])
    if store is None:
        return None
    holder = store[0] + 2 * (tokens[store[0]] == "this")
    if tokens[holder + 1] not in ("=", ".", "->", "["):
        return None
    if outer := find_local_variable(tokens, holder):
        return _hoist_to_block(variable, outer, store) if outer.block < variable.block else None
    if hazard.role == "env" and is_member_access(tokens, holder):
        return _make_env_member(hazard, variable, declaration.function, tokens[holder], ownership, sources)
    return None


def _format_value(variable: LocalVariable) -> str:
    """Return an expression with the initial value of `variable`."""
    tokens, initializer = variable.tokens, variable.initializer
    if not initializer:
        return f"{variable.type_text}()"
    if tokens[initializer[0]] != "=":
        return variable.type_text + tokens.get_text(initializer)
    text = tokens.get_text(initializer[1:])
    return variable.type_text + text if tokens[initializer[1]] == "{" else text


def _format_empty_declaration(variable: LocalVariable, name: str) -> str | None:
    if _ENV.fullmatch(variable.type_text):
        return f"{variable.type_text} {name}{{nullptr}};"
    if _VECTOR.fullmatch(variable.type_text):
        return f"{variable.type_text} {name};"
    initializer = variable.tokens.get_text(variable.initializer) if variable.initializer else ""
    factory = _ENV_FACTORY.fullmatch(initializer)
    return f"std::{factory[1]}_ptr<{factory[2]}> {name};" if factory and "const" not in variable.type_text else None


def _hoist_to_block(variable: LocalVariable, holder: LocalVariable, store: range) -> Fix | None:
    """Declare the storage before `holder`, so that it is destroyed later. It is initialized where it was."""
    tokens, name = variable.tokens, variable.name
    if not can_insert_declaration(tokens, holder.statement[0]) or "goto" in tokens.get_identifiers(holder.scope):
        return None
    if holder.is_captured(variable.index):
        return None
    if may_repeat(tokens, variable.index, holder.index):
        return _hoist_from_loop(variable, holder, store)
    outer_block = range(tokens.find_statement_start(holder.block), holder.scope.stop)
    own_scope = range(variable.index, variable.scope.stop)
    if any(tokens.is_variable(index, name) and index not in own_scope for index in outer_block):
        return None
    if (declaration := _format_empty_declaration(variable, name)) is None:
        return None
    is_default = not variable.initializer and not _ENV.fullmatch(variable.type_text)
    assignment = f"{name}.clear();" if is_default else f"{name} = {_format_value(variable)};"
    edits = (
        insert_before(tokens, holder.statement[0], declaration),
        replace_tokens(tokens, variable.statement, assignment),
    )
    return Fix(f"Declare `{name}` before `{holder.name}`", edits)


def _hoist_from_loop(variable: LocalVariable, holder: LocalVariable, store: range) -> Fix | None:
    """Keep one vector for each iteration. Their heap blocks stay in place when the outer vector grows."""
    tokens = variable.tokens
    if not _VECTOR.fullmatch(variable.type_text):
        return None
    storage, separator = derive_name(variable.name, "storage", tokens), tokens.get_separator(variable.statement[0])
    binding = f"{variable.type_text}& {variable.name} = {storage}.back();"
    edits = (
        insert_before(tokens, holder.statement[0], f"std::vector<{variable.type_text}> {storage};"),
        replace_tokens(
            tokens, variable.statement, f"{storage}.push_back({_format_value(variable)});{separator}{binding}"
        ),
    )
    only_grows = tokens[store[0] + 2] in ("push_back", "emplace_back") and not any(
        tokens[index + 2] in ("clear", "pop_back", "erase", "resize", "swap") or tokens[index + 1] == "="
        for index in holder.mentions
    )
    decision = "" if only_grows else "confirm that there is memory for the buffers of all iterations"
    return Fix(f"Keep each `{variable.name}` in `{storage}`", edits, decision=decision)


def _make_env_member(
    hazard: Hazard, variable: LocalVariable, method: str, holder: str, ownership: Ownership, sources: Sources
) -> Fix | None:
    tokens, definition = variable.tokens, find_class(hazard, method, ownership, sources)
    member = definition.get_member(holder) if definition else None
    if definition is None or member is None:
        return None
    if any(map(variable.is_captured, variable.mentions)):
        return None
    name = make_unique_name(f"{variable.name.rstrip('_')}_", *definition.files)
    declaration = _format_empty_declaration(variable, name)
    if declaration is None:
        return None
    # The header may have no using-directive.
    declaration = re.sub(r"(?<!Ort::)\bEnv\b", "Ort::Env", declaration, count=1)
    edits: list[Edit] = [
        insert_before(member.tokens, member.declaration[0], declaration),
        replace_tokens(tokens, variable.statement, f"{name} = {_format_value(variable)};"),
        *(replace_tokens(tokens, range(index, index + 1), name) for index in variable.mentions),
    ]
    decision = "" if definition.is_move_only() else COPY_DECISION
    title = f"Make `{variable.name}` a member, declared before `{holder}`"
    return Fix(title, tuple(edits), (build_position_assertion(member),), decision)
