"""Gives a name from a session an owner that lives as long as the pointer to it.

A raw getter stays: code that calls one may be built with a version of ORT that has no `*Allocated` getter.
"""

import re

from ortlint.plugin import Edit, Fix, Hazard, Ownership, Sources

from .api import find_allocator, is_default_allocator
from .classes import ClassDefinition, find_class, is_member_access, iter_member_mentions
from .edits import insert_after, insert_before_statement, remove_statement, replace_tokens, wrap_tokens
from .library import READER
from .members import MemberDeclaration, build_position_assertion
from .statements import can_insert_declaration, is_statement_boundary
from .syntax import (
    Call,
    derive_name,
    find_block,
    find_block_statement,
    find_enclosing_call,
    find_local_variable,
    find_simple_statement,
    has_directive,
    locate_call,
    parse_local_variable,
)
from .tokens import TokenTree

RAW_GETTER = re.compile(r"Get(?:Input|Output|OverridableInitializer)Name")
DEFAULT_DELETER = "[](char* name) { Ort::AllocatorWithDefaultOptions().Free(name); }"
_DEALLOCATOR = re.compile(r"free|release|delete|destroy|clean", re.IGNORECASE)
NAME_CONTAINER = re.compile(r"(?:std::)?(?:vector|array)<\s*(?:const\s+)?char\s*(?:const\s*)?\*.*>")
NAME_POINTER = re.compile(r"(?:const\s+)?char\s*(?:const\s*)?\*(?:\s*const)?")


def keep_name_owner(hazard: Hazard, ownership: Ownership, sources: Sources) -> Fix | None:
    """Store the owner of a name that goes into a pointer or container in a vector that is declared with that."""
    acquisition = hazard.step("acquire")
    call = locate_call(acquisition, sources)
    if acquisition is None or call is None:
        return None
    tokens, is_raw = call.tokens, RAW_GETTER.fullmatch(call.name) is not None
    if not (has_default_allocator(hazard, call, ownership, sources) if is_raw else call.name.endswith("Allocated")):
        return None
    variable = parse_local_variable(tokens, call.extent[0] - 2) if tokens[call.extent[0] - 1] == "=" else None
    if variable and (variable.statement[-1] != call.extent.stop or not variable.mentions):
        return None
    uses = [range(index, index + 1) for index in variable.mentions] if variable else [call.extent]
    stores = [store for use in uses if (store := _parse_store(tokens, use, is_raw=is_raw))]
    if len(stores) != 1:
        return None
    statement, container, pointer = stores[0]
    declaration = _declare_owners(hazard, acquisition.function, tokens, container, is_raw, ownership, sources)
    if declaration is None:
        return None
    owners, fix = declaration
    source = variable.name if variable else tokens.get_text(call.extent)
    append = f"{owners}.emplace_back({source}, {DEFAULT_DELETER});" if is_raw else f"{owners}.push_back({source});"
    if variable is None:
        if (inserted := insert_before_statement(tokens, statement[0], append, above_comments=True)) is None:
            return None
        edits = [*inserted, replace_tokens(tokens, pointer, f"{owners}.back().get()")]
    elif is_raw and not any(
        tokens[index + 1] == "=" or not _is_plain_use(tokens, index) for index in variable.mentions
    ):
        edits = [insert_after(tokens, variable.statement, append)]
    elif tokens.parent[statement[0]] == variable.block and variable.mentions[-1] in statement and not is_raw:
        if (
            "const" in variable.type_text
            or "&" in variable.type_text
            or not is_statement_boundary(tokens, statement[0])
        ):
            return None
        edits = [insert_after(tokens, statement, f"{owners}.push_back(std::move({source}));")]
        if tokens[pointer[-3]] == "release":
            edits.append(replace_tokens(tokens, pointer, f"{source}.get()"))
    else:
        return None
    return Fix(fix.title, (*fix.edits, *edits), fix.assertions, fix.decision)


def has_default_allocator(hazard: Hazard, call: Call, ownership: Ownership, sources: Sources) -> bool:
    """Whether the allocator of the getter `call` is a local or a member of type `AllocatorWithDefaultOptions`."""
    allocator, acquisition = find_allocator(call), hazard.step("acquire")
    if allocator is None or acquisition is None:
        return False
    if not is_member_access(call.tokens, allocator):
        return is_default_allocator(call.tokens, allocator)
    definition = find_class(hazard, acquisition.function, ownership, sources)
    member = definition.get_member(call.tokens[allocator]) if definition else None
    return member is not None and member.type_text.endswith("AllocatorWithDefaultOptions")


def _is_freed(tokens: TokenTree, index: int) -> bool:
    user = find_enclosing_call(tokens, index)
    return tokens[index - 1] in ("delete", "]") or (user is not None and _DEALLOCATOR.search(user.name) is not None)


def _is_plain_use(tokens: TokenTree, index: int) -> bool:
    """Whether the raw name at `index` is passed to no function that may free it."""
    user = find_enclosing_call(tokens, index)
    is_known = user is None or user.name in ("push_back", "emplace_back") or READER.fullmatch(user.name) is not None
    return is_known and not _is_freed(tokens, index)


def may_free_elements(tokens: TokenTree, index: int) -> bool:
    """Whether the container at `index` goes to code that may free its names on a path that does not leak them."""
    if tokens[index - 1] == ":" and tokens[tokens.parent[index] - 1] == "for":
        return any(
            map(_DEALLOCATOR.search, tokens.spellings[index : tokens.matching_bracket[find_block(tokens, index)]])
        )
    return tokens[index + 1] in (",", ")") or tokens[index - 1] == "return" or _is_freed(tokens, index)


def _parse_store(tokens: TokenTree, use: range, *, is_raw: bool) -> tuple[range, int, range] | None:
    """Match `names.push_back(POINTER);`, `names[i] = POINTER;` or `names = POINTER;`.

    `use` is the name's pointer or its owner. Return the statement, the token `names` and the tokens of POINTER.
    """
    accessor = "".join(tokens.spellings[use.stop : use.stop + 4])
    statement = find_simple_statement(tokens, use[0])
    if statement is None or not (is_raw or accessor in (".get()", ".release()")):
        return None
    pointer = use if is_raw else range(use.start, use.stop + 4)
    before = "".join(tokens.spellings[statement[0] : pointer[0]])
    after = "".join(tokens.spellings[pointer.stop : statement.stop])
    is_append = re.fullmatch(r"(?:this->)?\w+\.(?:push|emplace)_back\(", before) and after == ");"
    is_assignment = re.fullmatch(r"(?:this->)?\w+(?:\[\w+\])?=", before) and after == ";"
    container = statement[0] + 2 * (tokens[statement[0]] == "this")
    return (statement, container, pointer) if is_append or is_assignment else None


def _declare_owners(
    hazard: Hazard, method: str, tokens: TokenTree, container: int, is_raw: bool, ownership: Ownership, sources: Sources
) -> tuple[str, Fix] | None:
    """Return the name of a new vector of owners for `container`, and the fix that declares it."""
    assertions: tuple[Edit, ...] = ()
    is_pointer = tokens[container + 1] == "="
    if variable := find_local_variable(tokens, container):
        if is_pointer or not can_insert_declaration(tokens, variable.statement[0]):
            return None
        file, declaration, type_text = tokens, variable.statement, variable.type_text
        owners, is_copyable = derive_name(variable.name, "owners", tokens), False
        mentions = [(tokens, index) for index in variable.mentions]
    else:
        definition = find_class(hazard, method, ownership, sources) if is_member_access(tokens, container) else None
        if definition is None:
            return None
        name = tokens[container]
        if (member := _find_pointer_member(definition, name) if is_pointer else definition.get_member(name)) is None:
            return None
        file, declaration, type_text = member.tokens, member.declaration, member.type_text
        owners, is_copyable = derive_name(member.name, "owners", *definition.files), not definition.is_move_only()
        mentions = list(iter_member_mentions(definition, member.name))
        assertions = (build_position_assertion(member),)
    if is_pointer:
        if hazard.kind != "leak" or not all(_is_plain_use(*mention) for mention in mentions):
            return None
    elif not NAME_CONTAINER.fullmatch(type_text) or (
        hazard.kind == "leak" and any(may_free_elements(*mention) for mention in mentions)
    ):
        return None
    element = "std::shared_ptr<char>" if is_raw or is_copyable else "Ort::AllocatedStringPtr"
    edit = insert_after(file, declaration, f"std::vector<{element}> {owners};")
    # A leaked name is never freed today, so keeping it longer than needed costs nothing more.
    is_refilled = any(other[index + 2] in ("clear", "resize") or other[index + 1] == "=" for other, index in mentions)
    is_refilled &= variable is None or any(tokens[index + 2] == "clear" for _, index in mentions)
    grows = hazard.kind != "leak" and is_refilled
    decision = f"clear `{owners}` wherever `{tokens[container]}` is refilled" if grows else ""
    return owners, Fix(f"Keep the names' owners in `{owners}`", (edit,), assertions, decision)


def _find_pointer_member(definition: ClassDefinition, name: str) -> MemberDeclaration | None:
    """Return the only declaration of `name` as a `char*`. It may have more declarators, and be in an `#if` branch."""
    tokens, end = definition.tokens, definition.tokens.matching_bracket[definition.body]
    found = []
    for index in tokens.iter_siblings(definition.body + 1, end):
        if tokens[index] != name or tokens[index - 1] != "*" or tokens[index + 1] not in (";", ",", "=", "{"):
            continue
        start = tokens.find_statement_start(index)
        semicolon = next((it for it in tokens.iter_siblings(index, end) if tokens[it] == ";"), end)
        declaration = range(start, semicolon + 1)
        if NAME_POINTER.match(tokens.get_text(declaration)) and not has_directive(tokens, declaration):
            found.append(MemberDeclaration(tokens, name, declaration, index))
    return found[0] if len(found) == 1 else None


def remove_name_release(hazard: Hazard, sources: Sources) -> Fix | None:
    """Remove the statement `owner.release();`, which was written to keep a name from being freed."""
    call = locate_call(hazard.step("disown"), sources)
    statement = find_block_statement(call.tokens, call.extent[0]) if call else None
    if call is None or statement is None or statement[:-1] != call.extent:
        return None
    if (owner := find_local_variable(call.tokens, call.extent[0])) is None:
        return None
    decision = f"confirm that the name is not needed after the scope of `{owner.name}`"
    return Fix(f"Let `{owner.name}` free the name", (remove_statement(call.tokens, statement),), decision=decision)


def free_copied_name(hazard: Hazard, sources: Sources) -> Fix | None:
    """Free the result of a raw getter that only initializes a `std::string`."""
    call = locate_call(hazard.step("acquire"), sources)
    if call is None or not RAW_GETTER.fullmatch(call.name) or (allocator := find_allocator(call)) is None:
        return None
    if not _initializes_string(call):
        return None
    name = call.tokens[allocator]
    is_default = is_default_allocator(call.tokens, allocator)
    deleter = DEFAULT_DELETER if is_default else f"[&](char* name) {{ {name}->Free({name}, name); }}"
    edits = wrap_tokens(call.tokens, call.extent, "std::shared_ptr<char>(", f", {deleter}).get()")
    return Fix("Free the name once it is copied", edits)


def _initializes_string(call: Call) -> bool:
    tokens, start = call.tokens, call.extent[0]
    if find_simple_statement(tokens, start) is None or tokens[call.extent.stop] not in (")", ";"):
        return False
    if tokens[start - 1] == "(" and tokens[start - 2] == "string":
        return True
    return tokens[start - 1] in ("=", "(") and tokens[start - 2].isidentifier() and tokens[start - 3] == "string"
