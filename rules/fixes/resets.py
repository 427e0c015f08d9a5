"""Sets a pointer to null after its release, so that a later release of it does nothing."""

import re

from ortlint.plugin import Edit, Fix, Hazard, Sources

from .edits import get_null_literal, insert_after
from .move import may_repeat
from .syntax import (
    Call,
    LocalVariable,
    find_block_statement,
    find_enclosing_call,
    find_function_body,
    find_local_variable,
    is_label,
    locate_call,
)
from .tokens import TokenTree

_RELEASE = re.compile(r"(?:Ort)?Release(?!AvailableProviders)\w+")
_OPERAND = re.compile(r"\w+(?:(?:\.|->)\w+|\[\w+\])*")


def reset_released_pointer(hazard: Hazard, sources: Sources) -> Fix | None:
    """Reset the pointer after each of the function's releases but the second one of `hazard`."""
    steps = [step for step in hazard.steps if step.kind == "free"]
    if len(steps) != 2 or hazard.step("copy", "adopt"):
        return None
    first, second = (locate_call(step, sources) for step in steps)
    operand = _get_released_operand(first)
    if first is None or second is None or operand is None or operand != _get_released_operand(second):
        return None
    tokens, root = first.tokens, first.arguments[0][0]
    body = find_function_body(tokens, root)
    mentions = [
        index for index in range(body, tokens.matching_bracket[body]) if tokens.is_variable(index, tokens[root])
    ]
    edits: dict[int, Edit] = {}
    for release in filter(None, (find_enclosing_call(tokens, index) for index in mentions)):
        is_second = tokens is second.tokens and release.extent == second.extent != first.extent
        if _get_released_operand(release) != operand or is_second:
            continue
        statement = find_block_statement(tokens, release.extent[0])
        if statement is None or statement[:-1] != release.extent:
            return None
        is_reassigned = "".join(tokens.spellings[statement.stop : statement.stop + len(operand) + 1]).startswith(
            f"{operand}="
        )
        if not is_reassigned and (tokens[statement.stop] != "return" or release.extent == first.extent):
            edits[statement[0]] = insert_after(tokens, statement, f"{operand} = {get_null_literal(tokens)};")
    if not edits:
        return None
    variable = find_local_variable(tokens, root)
    is_safe = variable is not None and operand == variable.name and _can_reset(variable, min(edits))
    decision = "" if is_safe else f"confirm that no code relies on `{operand}` being non-null after the release"
    return Fix(f"Set `{operand}` to null after its release", tuple(edits.values()), decision=decision)


def _can_reset(variable: LocalVariable, release: int) -> bool:
    """Whether no code that may run after token `release` behaves differently if `variable` is null."""
    tokens = variable.tokens
    is_in_loop = may_repeat(tokens, release, variable.index) or any(
        is_label(tokens, index) for index in range(variable.index, release)
    )
    later = (index for index in variable.mentions if index > release or is_in_loop or variable.is_captured(index))
    return "&" not in variable.type_text and not any(_may_depend_on_null(tokens, index) for index in later)


def _get_released_operand(call: Call | None) -> str | None:
    if call is None or not _RELEASE.fullmatch(call.name) or len(call.arguments) != 1:
        return None
    operand = "".join(call.tokens[index] for index in call.arguments[0])
    return operand if _OPERAND.fullmatch(operand) else None


def _may_depend_on_null(tokens: TokenTree, index: int) -> bool:
    """Whether the mention at `index` is other than a write, an argument of the API, or the guard of its release."""
    name, user = tokens[index], find_enclosing_call(tokens, index)
    if tokens[index + 1] == "=" and tokens[index + 2] != "=":
        return False
    if user is None:
        return True
    if user.name != "if":
        return not user.receiver and not _RELEASE.fullmatch(user.name)
    start = user.extent.stop
    end = tokens.matching_bracket[start] if tokens[start] == "{" else tokens.spellings.index(";", start)
    guarded = "".join(tokens.spellings[user.opener : end + 1])
    null, release = "(?:NULL|nullptr)", rf"[\w:.>()-]*{_RELEASE.pattern}\({name}\);"
    pattern = rf"\({name}(?:!={null})?\)\{{?{release}(?:{name}={null};)?\}}?"
    return tokens[end + 1] == "else" or not re.fullmatch(pattern, guarded)
