"""Releases a handle that a local variable or a local vector holds, on each exit from its scope."""

import re
from copy import replace

from ortlint.plugin import Edit, Fix, Hazard, Sources

from .api import DEPENDENCY_RELEASES, find_allocator, find_api_receiver, format_release
from .edits import append_to_block, get_null_literal, insert_after, insert_before, insert_before_statement, insert_text
from .exits import is_released_at, iter_exits
from .library import ARITHMETIC_TYPE, READER
from .move import may_repeat
from .results import consume_status
from .statements import is_skipped_by_jump
from .syntax import (
    Call,
    LocalVariable,
    find_block,
    find_block_statement,
    find_child,
    find_enclosing_call,
    find_local_variable,
    find_simple_statement,
    locate_call,
    locate_step,
    make_unique_name,
    parse_local_variable,
)
from .tokens import TokenTree

_RELEASE = re.compile(r"Release\w+|AllocatorFree|Free")
_POINTER_VECTOR = re.compile(r"(?:std::)?vector<\s*(?:const\s+)?\w+\s*\*\s*>")


def release_on_exits(hazard: Hazard, sources: Sources) -> Fix | None:
    call = locate_call(hazard.step("acquire"), sources)
    if call is None or hazard.step("disown") or any(step.loc.macro for step in hazard.steps):
        return None
    tokens, store = call.tokens, locate_step(hazard.step("store"), sources)
    variable = _find_holder(call, store[1] if store and store[0] is tokens else None)
    if variable is None or hazard.holder is None or variable.name != hazard.holder.name:
        return None
    if _POINTER_VECTOR.fullmatch(variable.type_text):
        plan = _plan_vector_release(variable, call, hazard.remedy, store[1] if store else range(0))
    else:
        plan = _plan_pointer_release(variable, call, hazard.remedy)
    if plan and hazard.remedy == "ReleaseStatus" and not variable.mentions:
        # The end of the scope may be outside the `#if` branch that declares the variable.
        return Fix(
            f"Release `{variable.name}`; a failure is still ignored",
            (insert_after(tokens, variable.statement, plan[0]),),
        )
    edits = _insert_releases(variable, call, *plan) if plan else None
    if not plan or not edits:
        return None
    is_dependency = hazard.remedy in DEPENDENCY_RELEASES and not plan[1] and _may_export_dependent(variable, call)
    decision = "confirm that nothing created from it outlives this scope" if is_dependency else ""
    fix = Fix(f"Release `{variable.name}` on each exit from its scope", edits, decision=decision)
    statement = find_simple_statement(tokens, call.extent[0])
    # The leak of the call's status is reported only once that of its handle is fixed.
    return _add_edits(fix, consume_status(call, statement[:0])) if statement and statement[:-1] == call.extent else fix


def _add_edits(fix: Fix, other: Fix) -> Fix:
    """Return `fix` with the edits of `other`, and with a fallback for that of `other`."""
    return replace(fix, edits=fix.edits + other.edits, fallback=other.fallback and _add_edits(fix, other.fallback))


def _find_holder(call: Call, store: range | None) -> LocalVariable | None:
    """Return the variable that receives the result or the out-parameter of `call`, or else that `store` writes."""
    tokens, start = call.tokens, call.extent[0]
    if store and tokens[store[0] + 1] in ("[", "."):
        return find_local_variable(tokens, store[0])
    if tokens[start - 1] == "=" and tokens[call.extent.stop] == ";":
        return parse_local_variable(tokens, start - 2)
    if not call.arguments:
        return None
    output = call.arguments[-1]
    return find_local_variable(tokens, output[0] + (tokens[output[0]] == "&"))


def _may_export_dependent(variable: LocalVariable, call: Call) -> bool:
    """Whether an API call that takes `variable` creates a handle elsewhere than in a local that stays in the scope."""
    tokens = variable.tokens
    for user in (find_enclosing_call(tokens, index) for index in variable.mentions if index not in call.extent):
        if user is None or user.name in ("if", "assert", "Assert") or len(user.arguments) == 1:
            continue
        output = user.arguments[-1]
        result = find_local_variable(tokens, output[1]) if len(output) == 2 and tokens[output[0]] == "&" else None
        if result is None or result.index < variable.index:
            return True
        if not all(index in output or _is_read(result, index, call) for index in result.mentions):
            return True
    return False


def _plan_pointer_release(variable: LocalVariable, call: Call, remedy: str) -> tuple[str, list[range]] | None:
    """Return the release statement and the existing releases, if only `call` writes `variable` and none copies it."""
    tokens = variable.tokens
    initializer = "".join(tokens.spellings[variable.initializer.start : variable.initializer.stop])
    is_result = call.extent[0] in variable.statement
    if not is_result and not re.fullmatch(r"|=(?:NULL|nullptr|0)|\{(?:nullptr|NULL)?\}", initializer):
        return None
    if not is_result and (len(call.arguments[-1]) != 2 or may_repeat(tokens, call.extent[0], variable.index)):
        return None
    releases = []
    for index in variable.mentions:
        user = find_enclosing_call(tokens, index)
        if user and _RELEASE.fullmatch(user.name):
            statement = find_simple_statement(tokens, index)
            if statement is None or not _is_unconditional(variable, statement):
                return None
            releases.append(statement)
        elif index not in call.extent and not _is_read(variable, index, call):
            return None
    if remedy == "ReleaseStatus" and not call.receiver:
        return f"{find_api_receiver(tokens, call.extent[0])}{remedy}({variable.name});", releases
    release = format_release(call, remedy, variable.name, is_const=variable.type_text.startswith("const"))
    if release and find_block(tokens, call.extent[0]) != variable.block:
        release = f"if ({variable.name}) {release}"  # the API pointer may be unset on a path that skips `call`
    return (release, releases) if release else None


def _is_unconditional(variable: LocalVariable, release: range) -> bool:
    """Whether `release` runs whenever its block reaches it and `variable` is not null."""
    tokens = variable.tokens
    header = "".join(tokens.spellings[tokens.find_statement_start(release[0]) : release[0]])
    return re.fullmatch(rf"(?:\w+:)?(?:if\({variable.name}(?:!=(?:NULL|nullptr))?\))?", header) is not None


def _is_read(variable: LocalVariable, index: int, acquisition: Call) -> bool:
    """Whether the mention at `index` neither writes `variable` nor keeps its value."""
    tokens = variable.tokens
    before, after, user = tokens[index - 1], tokens[index + 1], find_enclosing_call(tokens, index)
    if before == "=" or after in ("=", "+=", "-=", "+", "-") or variable.is_captured(index):
        return False
    if before == "&":
        return user is not None and user.name == "Run" and index not in user.arguments[-1]
    if before in ("!", "==", "!=") or after in ("==", "!=") or (before, tokens[index - 2]) == ("<", "<"):
        return True
    if user is None:
        return False
    if user.name in ("push_back", "emplace_back"):
        container = find_local_variable(tokens, user.extent[0])
        return container is not None and re.search(r"<(?:std::)?string>$", container.type_text) is not None
    is_api_call = bool(user.receiver) and user.receiver in (acquisition.receiver, "Ort::GetApi().")
    return is_api_call or user.name == "memcpy" or READER.fullmatch(user.name) is not None


def _plan_vector_release(
    variable: LocalVariable, call: Call, remedy: str, store: range
) -> tuple[str, list[range]] | None:
    """As `_plan_pointer_release`, for a vector whose elements are null or come from `call`."""
    tokens = variable.tokens
    if variable.initializer:
        return None
    for index in variable.mentions:
        user, method = find_enclosing_call(tokens, index), tokens[index + 2] if tokens[index + 1] == "." else ""
        if index in store or index in call.extent or method in ("size", "empty", "reserve"):
            continue
        if method == "resize" and index < call.extent[0] and tokens[index + 5] == ")":
            continue
        if user is None or user.receiver != call.receiver or _RELEASE.fullmatch(user.name):
            return None
        if tokens[index - 1] == "&" or (method and index in user.arguments[-1]):
            return None  # another call writes the elements
    if store:
        element = find_local_variable(tokens, store[-1] - (tokens[store[-1]] == ")"))
        if element is None or not all(
            index in store or index in call.extent or _is_read(element, index, call) for index in element.mentions
        ):
            return None
    name = make_unique_name("name" if remedy == "AllocatorFree" else "handle", tokens)
    release = format_release(call, remedy, name, is_const="const" in variable.type_text)
    return (f"for (auto* {name} : {variable.name}) {release}", []) if release else None


def _insert_releases(variable: LocalVariable, call: Call, text: str, releases: list[range]) -> tuple[Edit, ...] | None:
    tokens, start = variable.tokens, call.extent[0]
    if is_skipped_by_jump(tokens, variable.statement[0]) or _is_allocator_hidden(variable, call):
        return None
    if may_repeat(tokens, start, variable.index):
        start = tokens.find_statement_start(find_child(tokens, variable.block, start))
    region = range(start, variable.scope.stop)
    if "try" in tokens.get_identifiers(variable.scope) and "throw" in tokens.get_identifiers(region):
        return None  # a handler inside the scope may continue to a second release
    if releases and any(tokens[index] == "goto" and index > releases[0][0] for index in region):
        return None
    edits: list[Edit] = []
    for exit_index in iter_exits(tokens, variable.block, region):
        is_released = is_released_at(tokens, exit_index, releases)
        if is_released:
            continue
        inserted = None if is_released is None else _insert_release(variable, call, exit_index, text)
        if inserted is None:
            return None
        edits += inserted
    if edits and not variable.initializer and variable.type_text.endswith("*"):
        # A call that fails leaves its out-parameter unset.
        edits.append(insert_text(tokens, tokens.get_end(variable.index), f" = {get_null_literal(tokens)}"))
    return tuple(edits)


def _is_allocator_hidden(variable: LocalVariable, call: Call) -> bool:
    allocator = find_allocator(call)
    declaration = find_local_variable(call.tokens, allocator) if allocator else None
    return declaration is not None and declaration.block > variable.block


def _insert_release(variable: LocalVariable, call: Call, exit_index: int, text: str) -> tuple[Edit, ...] | None:
    tokens = variable.tokens
    if not _is_operand_independent(variable, exit_index):
        return None
    position = _skip_older_releases(tokens, exit_index, call.extent.stop)
    if position != exit_index:
        return (insert_before(tokens, position, text),)
    if tokens[exit_index] == "}":
        return (append_to_block(tokens, variable.block, text),)
    return insert_before_statement(tokens, exit_index, text)


def _is_operand_independent(variable: LocalVariable, jump: int) -> bool:
    """Whether the operand of the `return` or `throw` at `jump` can be evaluated after `variable` is released."""
    tokens = variable.tokens
    if tokens[jump] in ("}", "break", "continue", "goto"):
        return True
    statement = find_simple_statement(tokens, jump)
    if statement is None or variable.name in tokens.get_identifiers(statement):
        return False
    if len(statement) <= 3:
        return True  # the second analysis reports a returned view
    for index in statement[1:]:
        if tokens[index].isidentifier() and not tokens[index].isupper() and tokens[index + 1] not in ("(", "::"):
            operand = find_local_variable(tokens, index)
            if not ARITHMETIC_TYPE.fullmatch(operand.type_text if operand else tokens[index]):
                return False
    return True


def _skip_older_releases(tokens: TokenTree, position: int, acquisition: int) -> int:
    """Move `position` above the releases of handles that were acquired before token `acquisition`."""
    while tokens[position - 1] == ";" and (statement := find_block_statement(tokens, position - 1)):
        release = find_enclosing_call(tokens, statement[-3]) if len(statement) > 3 else None
        if release is None or not _RELEASE.fullmatch(release.name) or statement[0] < acquisition:
            break
        name = tokens[statement[-3]]
        writes = (index for index in range(acquisition, statement[0]) if tokens[index] == name)
        if any(tokens[index - 1] == "&" or tokens[index + 1] in ("=", "[", ".", ")") for index in writes):
            break
        position = statement[0]
    return position
