"""Copies the data of a dangling view, or postpones the release that invalidates it."""

from ortlint.plugin import Fix, Hazard, Sources

from .edits import (
    insert_after,
    insert_before,
    insert_before_statement,
    insert_text,
    remove_statement,
    replace_tokens,
    wrap_tokens,
)
from .exits import iter_exits
from .statements import can_insert_declaration
from .syntax import (
    Call,
    derive_name,
    find_block_statement,
    find_child,
    find_enclosing_call,
    find_function_body,
    find_local_variable,
    find_simple_statement,
    has_directive,
    is_label,
    locate_call,
    locate_step,
    parse_local_variable,
)


def clone_matrix(hazard: Hazard, sources: Sources) -> Fix | None:
    borrow = next((step for step in hazard.steps if step.kind == "borrow" and step.detail == "Mat"), None)
    call = locate_call(borrow, sources)
    if call is None or hazard.holder is None or hazard.holder.noun != "cv::Mat":
        return None
    invalidation = hazard.step("scope-end", "temporary-end", "member-end", "free", "replace", "reallocate")
    origin = hazard.step("point")
    if borrow is None or origin is None or origin.function != borrow.function:
        return None  # a pointer from another function may already dangle
    has_other_callers = invalidation is not None and invalidation.function != borrow.function
    tokens, name = call.tokens, call.opener - 1
    if call.name == "Mat":
        edits = [insert_text(tokens, tokens.get_end(call.extent[-1]), ".clone()")]
    elif call.name == "emplace_back":
        opener, closer = wrap_tokens(tokens, range(call.opener + 1, call.extent[-1]), "cv::Mat(", ").clone()")
        edits = [opener, closer]
    elif (variable := parse_local_variable(tokens, name)) and variable.type_text.endswith("Mat"):
        initializer = range(call.opener, call.extent.stop)
        edits = [*wrap_tokens(tokens, initializer, f" = {variable.type_text.removeprefix('const ')}", ".clone()")]
    else:
        return None
    is_shared = hazard.role != "view" or has_other_callers or _may_share_later(call, hazard.subject.name)
    decision = "confirm that the matrix need not share later writes with its source" if is_shared else ""
    return Fix("Copy the data with `clone()`", tuple(edits), decision=decision)


def _may_share_later(call: Call, owner: str) -> bool:
    """Whether the function runs a model after `call`, or uses the data other than to wrap it in another matrix."""
    tokens = call.tokens
    body = find_function_body(tokens, call.extent[0])
    if body not in tokens.matching_bracket or len(call.arguments) < 3:
        return True
    data = call.arguments[3] if len(call.arguments) > 3 else call.arguments[2]
    pointers = {
        tokens[index] for index in data if (found := find_local_variable(tokens, index)) and "*" in found.type_text
    }
    for index in range(call.extent.stop, tokens.matching_bracket[body]):
        if tokens[index] in ("Run", "RunWithBinding"):
            return True
        if tokens[index] in pointers or (tokens[index] == owner and "=" not in tokens.spellings[index - 1 : index]):
            user = find_enclosing_call(tokens, index)
            if user is None or user.name not in ("Mat", "emplace_back"):
                return True
    return False


def copy_error_message(hazard: Hazard, sources: Sources) -> Fix | None:
    """In C++, copy the text: unlike a later release, that also works if a `throw` uses it."""
    call = locate_call(hazard.step("point"), sources)
    if call is None or call.name != "GetErrorMessage" or "std" not in call.tokens.spellings:
        return None
    tokens = call.tokens
    variable = parse_local_variable(tokens, call.extent[0] - 2) if tokens[call.extent[0] - 1] == "=" else None
    if variable is None or variable.statement[-1] != call.extent.stop or hazard.kind == "escape":
        return None
    if not can_insert_declaration(tokens, variable.statement[0]):
        return None
    name = derive_name(variable.name, "copy", tokens)
    edits = (
        insert_before(tokens, variable.statement[0], f"const std::string {name} = {tokens.get_text(call.extent)};"),
        replace_tokens(tokens, call.extent, f"{name}.c_str()"),
    )
    return Fix("Copy the message before the status is released", edits)


def postpone_release(hazard: Hazard, sources: Sources) -> Fix | None:
    """Move a release below the last statement of its block that uses the view, and before each jump in between."""
    call, use = locate_call(hazard.step("free"), sources), locate_step(hazard.step("use"), sources)
    if call is None or use is None or hazard.holder is None or not call.name.startswith("Release"):
        return None
    tokens, release = call.tokens, find_block_statement(call.tokens, call.extent[0])
    if release is None or release[:-1] != call.extent or use[0].file != tokens.file or len(call.arguments) != 1:
        return None
    block = tokens.parent[release[0]]
    rest = range(release.stop, tokens.matching_bracket[block])
    if use[1][0] not in rest:
        return None
    last_use = max([use[1][0], *(index for index in rest if tokens[index] == hazard.holder.name)])
    node = find_child(tokens, block, last_use)
    ends = (
        tokens.matching_bracket.get(index, index)
        for index in tokens.iter_siblings(node, rest.stop)
        if tokens[index] == ";" or tokens.is_block(index)
    )
    end = next((index for index in ends if tokens[index + 1] not in ("else", "catch", ";")), None)
    crossed = range(release.stop, end + 1) if end else range(0)
    names = tokens.get_identifiers(crossed)
    if not crossed or names & {"goto", "do", *tokens.get_identifiers(call.arguments[0])}:
        return None
    if "throw" in names and "try" in names:
        return None  # a handler may continue to a second release
    if has_directive(tokens, crossed) or any(is_label(tokens, index) for index in crossed):
        return None
    text, edits = tokens.get_text(release), [remove_statement(tokens, release)]
    for jump in (index for index in iter_exits(tokens, block, crossed) if index in crossed):
        statement = find_simple_statement(tokens, jump)
        # The second analysis reports an operand that is the view itself.
        inserted = insert_before_statement(tokens, jump, text) if statement and len(statement) <= 3 else None
        if inserted is None or (tokens.parent[jump] == block and tokens[jump - 1] in (";", "}")):
            return None
        edits += inserted
    edits.append(insert_after(tokens, range(release[0], crossed.stop), text))
    return Fix(f"Call `{call.name}` after the last use", tuple(edits))
