"""Turns a raw member that holds the result of `new` into a `std::unique_ptr`."""

import re

from ortlint.plugin import Edit, Fix, Hazard, Ownership, Sources

from .classes import COPY_DECISION, ClassDefinition, find_class, is_member_access, iter_member_mentions
from .edits import insert_text, replace_tokens
from .members import MemberDeclaration
from .syntax import find_simple_statement, locate_call
from .tokens import TokenTree


def own_member(hazard: Hazard, ownership: Ownership, sources: Sources) -> Fix | None:
    """Unlike a `delete` in the destructor, this needs no initializer and makes a copy of the class a compile error."""
    allocation = hazard.step("allocate")
    definition = find_class(hazard, allocation.function, ownership, sources) if allocation else None
    member = definition.get_member(hazard.holder.name) if definition and hazard.holder else None
    pointee = re.fullmatch(r"([\w:]+)\s*\*", member.type_text) if member else None
    if definition is None or member is None or pointee is None:
        return None
    tokens, declaration = member.tokens, member.declaration
    if "".join(tokens.spellings[member.index + 1 : declaration[-1]]) not in (
        "",
        "=nullptr",
        "=NULL",
        "{nullptr}",
        "{}",
    ):
        return None
    if re.search(rf"\b(?:class|struct)\s+{pointee[1].rpartition('::')[2]}\s*;", tokens.text):
        return None  # `std::unique_ptr` needs a complete type in each file that destroys the class
    edits = [replace_tokens(tokens, declaration, f"std::unique_ptr<{pointee[1]}> {member.name};")]
    for file, index in iter_member_mentions(definition, member.name):
        if (file.file, index) != (tokens.file, member.index):
            if (rewritten := _rewrite_mention(file, index)) is None:
                return None
            edits += rewritten
    decision = "" if definition.is_move_only() else COPY_DECISION
    if not _uses_earlier_env(hazard, definition, member, sources):
        decision = f"confirm the order in which `{member.name}` and the objects around it must be destroyed"
    return Fix(f"Hold `{member.name}` in a `std::unique_ptr`", tuple(edits), decision=decision)


def _rewrite_mention(tokens: TokenTree, index: int) -> list[Edit] | None:
    """Return the edits that the mention at `index` needs, or None if it copies or frees the raw pointer."""
    start = index - 2 if (tokens[index - 2], tokens[index - 1]) == ("this", "->") else index
    before, after = tokens[start - 1], tokens[index + 1]
    if after == "->" or before in ("*", "!") or (tokens[start - 2], before, after) == ("if", "(", ")"):
        return []
    if after in ("==", "!=", "(", "{") and tokens[index + 2] == "nullptr":
        return []
    statement = find_simple_statement(tokens, index)
    if statement is None or statement[0] != start or (after, tokens[index + 2]) != ("=", "new"):
        return None
    if not is_member_access(tokens, index):
        return None
    return [
        tokens.make_edit(tokens.get_end(index), tokens.get_start(index + 2), ".reset("),
        insert_text(tokens, tokens.get_end(statement[-2]), ")"),
    ]


def _uses_earlier_env(hazard: Hazard, definition: ClassDefinition, member: MemberDeclaration, sources: Sources) -> bool:
    """Whether the new object is a session whose Env is a member that is destroyed after `member`."""
    call = locate_call(hazard.step("allocate"), sources)
    if call is None or call.name != "Session" or not call.arguments:
        return False
    argument = call.arguments[0][-1]
    env = definition.get_member(call.tokens[argument]) if is_member_access(call.tokens, argument) else None
    return env is not None and env.index < member.index and not env.type_text.endswith(("*", "&"))
