"""Adds the release that a destructor or a teardown function omits, next to those that it has."""

from ortlint.plugin import Edit, Fix, Hazard, Ownership, Sources, Step

from .api import DEPENDENCY_RELEASES
from .classes import find_class
from .edits import append_to_block, get_null_literal, insert_before, insert_text
from .syntax import find_child, find_enclosing_call, locate_call, locate_step
from .tokens import TokenTree


def release_in_destructor(hazard: Hazard, ownership: Ownership, sources: Sources) -> Fix | None:
    acquisition = hazard.step("acquire")
    definition = find_class(hazard, acquisition.function, ownership, sources) if acquisition else None
    member = definition.get_member(hazard.holder.name) if definition and hazard.holder else None
    if definition is None or member is None or not member.type_text.endswith("*"):
        return None
    destructors = [
        (tokens, body)
        for tokens in definition.files
        for index, spelling in enumerate(tokens.spellings)
        if spelling == "~" and tokens[index + 1] == definition.name and (body := _find_body(tokens, index))
    ]
    release = _add_release(*destructors[0], member.name, hazard.remedy) if len(destructors) == 1 else None
    if release is None:
        return None
    edits, tokens = [release], member.tokens
    if tokens[member.index + 1] == ";":
        edits.append(insert_text(tokens, tokens.get_end(member.index), f" = {get_null_literal(tokens)}"))
    decision = "confirm that no copy of the object, and no other code, uses the handle afterwards"
    is_safe = definition.is_move_only() and hazard.remedy not in DEPENDENCY_RELEASES
    # A move constructor that is written by hand copies the pointer, and does not know to clear it.
    has_move = f"{definition.name}&&" in "".join(tokens.spellings)
    return Fix(
        f"Release `{member.name}` in the destructor",
        tuple(edits),
        decision="" if is_safe and not has_move else decision,
    )


def release_in_teardown(hazard: Hazard, loss: Step, sources: Sources) -> Fix | None:
    """Only a global is released: it is null until it is acquired, and has the same name in every function."""
    call, found = locate_call(hazard.step("acquire"), sources), locate_step(loss, sources)
    if call is None or found is None or hazard.holder is None or not call.arguments:
        return None
    tokens, name = found[0], hazard.holder.name
    body = _find_body(tokens, found[1][0])
    if body is None or call.tokens.get_text(call.arguments[-1]) != f"&{name}":
        return None
    if name in tokens.get_identifiers(range(found[1][0], tokens.matching_bracket[body])):
        return None
    release = _add_release(tokens, body, name, hazard.remedy)
    decision = f"confirm that nothing uses it after `{loss.function}`"
    return Fix(f"Release `{name}` in `{loss.function}`", (release,), decision=decision) if release else None


def _find_body(tokens: TokenTree, name: int) -> int | None:
    siblings = tokens.iter_siblings(name, len(tokens.spellings))
    end = next((index for index in siblings if tokens[index] in ("{", ";")), None)
    return end if end is not None and tokens[end] == "{" else None


def _add_release(tokens: TokenTree, body: int, name: str, remedy: str) -> Edit | None:
    """Release an Env or another dependency last, and any other handle before the first release in `body`."""
    inside = range(body, tokens.matching_bracket[body])
    calls = (find_enclosing_call(tokens, index + 2) for index in inside if tokens[index].startswith("Release"))
    first = next((call for call in calls if call and call.receiver), None)
    if first is None or not remedy.startswith("Release") or name in tokens.get_identifiers(inside):
        return None
    text = f"if ({name}) {first.receiver}{remedy}({name});"
    if remedy in DEPENDENCY_RELEASES - {"ReleaseAllocator"}:
        has_return = "return" in tokens.get_identifiers(inside)
        return None if has_return else append_to_block(tokens, body, text)
    start = tokens.find_statement_start(find_child(tokens, body, first.extent[0]))
    return None if tokens[start] in ("else", "catch") else insert_before(tokens, start, text)
