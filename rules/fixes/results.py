"""Checks or releases a status or handle that an expression statement discards."""

import re
from collections import Counter

from ortlint.plugin import Fix, Hazard, Sources

from .api import find_api_receiver
from .edits import get_null_literal, insert_before, replace_tokens, wrap_tokens
from .statements import is_skipped_by_jump, is_statement_boundary
from .syntax import (
    Call,
    derive_name,
    find_enclosing_call,
    find_function_body,
    find_local_variable,
    find_simple_statement,
    locate_call,
    make_unique_name,
)


def consume_result(hazard: Hazard, sources: Sources) -> Fix | None:
    disown = hazard.step("disown")
    call = locate_call(disown or hazard.step("acquire"), sources)
    statement = find_simple_statement(call.tokens, call.extent[0]) if call else None
    if call is None or statement is None or statement[-1] != call.extent.stop:
        return None
    tokens, cast = call.tokens, range(statement[0], call.extent[0])
    if tokens.spellings[cast.start : cast.stop] not in ([], ["(", "void", ")"]):
        return None
    if disown and hazard.remedy.startswith("Release") and not cast:
        # Unlike `Ort::OrtRelease`, this spelling is the same in every version.
        edits = wrap_tokens(tokens, call.extent, f"Ort::GetApi().{hazard.remedy}(", ")")
        decision = "confirm that nothing uses or owns the handle afterwards"
        return Fix(f"Release the handle with `{hazard.remedy}`", edits, decision=decision)
    if disown or hazard.remedy != "ReleaseStatus":
        return None
    return consume_status(call, cast)


def consume_status(call: Call, cast: range) -> Fix:
    """`call` is a whole statement, but for the tokens `cast`, which are a cast to `void` or empty."""
    tokens = call.tokens
    release = f"{call.receiver or find_api_receiver(tokens, cast.start)}ReleaseStatus("
    opener, closer = wrap_tokens(tokens, call.extent, release, ")")
    if cast:
        opener = replace_tokens(tokens, range(cast.start, cast.stop + 1), release + tokens[cast.stop])
    fix = Fix("Release the status; a failure is still ignored", (opener, closer))
    if not cast and _has_uninitialized_output(call) and (checker := _find_status_checker(call)):
        return Fix(
            f"Check the status with `{checker}`", wrap_tokens(tokens, call.extent, f"{checker}(", ")"), fallback=fix
        )
    return fix


def release_tested_status(hazard: Hazard, sources: Sources) -> Fix | None:
    """Release a status that is only compared with null, as the whole condition of an `if`."""
    call = locate_call(hazard.step("acquire"), sources)
    if call is None or hazard.remedy != "ReleaseStatus" or hazard.step("disown"):
        return None
    tokens, opener = call.tokens, call.tokens.parent[call.extent[0]]
    if (
        tokens[opener - 1] != "if"
        or not is_statement_boundary(tokens, opener - 1)
        or is_skipped_by_jump(tokens, opener - 1)
    ):
        return None
    condition = range(opener + 1, tokens.matching_bracket[opener])
    operators = "".join(tokens[index] for index in condition if index not in call.extent)
    if not re.fullmatch(r"!?|[!=]=(?:NULL|nullptr)|(?:NULL|nullptr)[!=]=", operators):
        return None
    # Several fixes in one block must not choose the same name.
    earlier = tokens.iter_siblings(tokens.parent[opener] + 1, opener - 1)
    status = make_unique_name("status", tokens, skip_count=sum(tokens[index] == "if" for index in earlier))
    flag, null = derive_name(status, "is_error", tokens), get_null_literal(tokens)
    statements = (
        f"OrtStatus* {status} = {tokens.get_text(call.extent)};",
        f"const {'bool' if '::' in tokens.spellings else 'int'} {flag} = {status} != {null};",
        f"{call.receiver or find_api_receiver(tokens, opener)}ReleaseStatus({status});",
    )
    edits = (
        insert_before(tokens, opener - 1, tokens.get_separator(opener - 1).join(statements)),
        replace_tokens(tokens, condition, f"!{flag}" if operators == "!" or "==" in operators else flag),
    )
    return Fix("Release the status after testing it", edits)


def _has_uninitialized_output(call: Call) -> bool:
    """If so, the code cannot detect a failure of `call`, so a check removes no fallback."""
    tokens = call.tokens
    outputs = (argument[1] for argument in call.arguments if len(argument) == 2 and tokens[argument[0]] == "&")
    return any(
        (variable := find_local_variable(tokens, output))
        and not variable.initializer
        and variable.mentions[0] == output
        for output in outputs
    )


def _find_status_checker(call: Call) -> str | None:
    """Return the macro or function that the enclosing function most often applies to the calls of the same API."""
    tokens, body = call.tokens, find_function_body(call.tokens, call.extent[0])
    checkers: Counter[str] = Counter()
    for index in range(body, tokens.matching_bracket[body]):
        inner = find_enclosing_call(tokens, index) if tokens[index - 1] == "(" else None
        if not inner or not call.receiver or inner.receiver != call.receiver or inner.name.startswith("GetError"):
            continue
        outer = find_enclosing_call(tokens, inner.extent[0])
        if outer and outer.arguments == [inner.extent] and not outer.receiver and not outer.name.startswith("assert"):
            statement = find_simple_statement(tokens, outer.extent[0])
            if statement == range(outer.extent[0], outer.extent.stop + 1):
                checkers[tokens.get_text(range(outer.extent[0], outer.opener))] += 1
    # A macro may end with a semicolon or an `if`, which would change the meaning of an unbraced `else`.
    is_braced = tokens[call.extent[0] - 1] in (";", "{", "}")
    return checkers.most_common(1)[0][0] if checkers and is_braced else None
