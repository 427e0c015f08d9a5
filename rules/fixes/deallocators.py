"""Replaces a wrong deallocator, or removes one whose operand belongs to another object."""

import re

from ortlint.plugin import Fix, Hazard, Sources

from .api import format_release
from .edits import remove_statement, replace_tokens
from .syntax import find_block_statement, find_local_variable, find_simple_statement, locate_call, locate_step

_FREE = re.compile(r"delete(?:\[\])?\w+;|(?:[\w:.>-]*(?:free|Release\w+))\((?:\([\w:]+\*\))?\w+\);")


def correct_deallocator(hazard: Hazard, sources: Sources) -> Fix | None:
    """Only a free of a local variable in the function that obtained the pointer is changed: it has no other caller."""
    free, origin = hazard.step("free"), hazard.step("acquire", "allocate", "point")
    found = locate_step(free, sources)
    if found is None or free is None or origin is None or hazard.step("adopt") or origin.function != free.function:
        return None
    tokens, extent = found
    statement = find_simple_statement(tokens, extent[0])
    if statement is None or not _FREE.fullmatch("".join(tokens.spellings[statement.start : statement.stop])):
        return None
    variable = find_local_variable(tokens, statement[-2] - (tokens[statement[-2]] == ")"))
    if variable is None:
        return None
    writes = [index for index in variable.mentions if tokens[index + 1] == "=" or tokens[index - 1] == "&"]
    has_value = len(variable.initializer) > 2 or (variable.initializer and not writes)
    if len(writes) + bool(has_value) != 1 or "?" in tokens.spellings[variable.index : variable.statement.stop]:
        return None  # on another path, the variable may hold a pointer for which the call is right
    if hazard.role != "mismatch":
        if find_block_statement(tokens, extent[0]) is None:
            return None
        return Fix(f"Do not free `{variable.name}`", (remove_statement(tokens, statement),))
    if hazard.remedy in ("delete", "delete[]"):
        text: str | None = f"{hazard.remedy} {variable.name};" if "void" not in variable.type_text else None
    elif hazard.remedy == "free":
        text = f"free({variable.name});"
    else:
        call = locate_call(hazard.step("acquire"), sources)
        is_const = variable.type_text.startswith("const")
        text = format_release(call, hazard.remedy, variable.name, is_const=is_const) if call else None
    if text is None:
        return None
    return Fix(f"Free `{variable.name}` with `{text.removesuffix(';')}`", (replace_tokens(tokens, statement, text),))
