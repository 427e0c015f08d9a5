"""Attributes a hazard in a template to the code that chose the template argument.

A template that copies a `T`, or declares a member of type `T`, is correct for other arguments.
"""

import re
from collections.abc import Iterator, Sequence

from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import find_declaration
from ortlint.analysis.domain.values import Address, Frame, MemberOperation
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.types import TypeResolver
from ortlint.ir.code import Call, Symbol, TypeId, get_usr
from ortlint.ir.location import Loc
from ortlint.ir.unit import Class, Function
from ortlint.ir.walk import list_statements
from ortlint.ownership import Step

_LAST_RECORD_NAME = re.compile(r"@S@(\w+)$")


def _is_template_pattern(function: Function) -> bool:
    """Return True if `function` is a function template or a member of a class template, without arguments."""
    return "@FT@" in function.symbol or "@ST>" in function.symbol


def iter_rejected_patterns(context: AnalysisContext, caller: Function) -> Iterator[Function]:
    """Yield the pattern of each instantiation that `caller` names and that has no body, as after a compile error."""
    unit = context.view.unit
    for symbol in caller.references:
        callee = unit.callees.get(symbol)
        if callee and not callee.library and ">#" in symbol and context.view.find_function(symbol) is None:
            yield from (it for it in unit.functions if it.name == callee.name and _is_template_pattern(it))


def find_instantiating_calls(
    context: AnalysisContext, function: Function, frames: Sequence[Frame], copied_type: TypeId | None
) -> list[tuple[Step, ...]]:
    """Return each chain of calls that leads to `function` from a function of another file that chose `copied_type`.

    `frames` is the stack of `function`, if it is being executed.
    """
    types = context.types
    names = {
        _get_record_name(types, it) for it in _iter_named_types(types, copied_type) if types.find_move_only_type(it)
    }

    def is_generic(symbol: Symbol) -> bool:
        return not names.isdisjoint(re.findall(r"@S@(\w+)", _get_template_arguments(context, symbol)))

    symbols = [function.symbol]
    if _is_template_pattern(function):  # clang drops the body of an instantiation that it rejects
        symbols = [
            symbol
            for symbol, callee in context.view.unit.callees.items()
            if callee.name == function.name and context.view.find_function(symbol) is None
        ]
    # An implicit call, such as that of `make_unique`, is only on the stack.
    stack_callers = {it.function.symbol: (it.frames[-2].function, it.call_loc) for it in frames[1:]}
    pending: list[tuple[Symbol, str, tuple[Step, ...]]] = [(it, function.name, ()) for it in symbols if is_generic(it)]
    visited, chains = {function.symbol}, []
    for callee, name, chain in pending:
        callers = list(_iter_callers(context, callee))
        if callee in stack_callers and stack_callers[callee][1] not in (loc for _, loc in callers):
            callers.append(stack_callers[callee])
        for caller, loc in callers:
            calls = Step("call", loc, "", name.rpartition("::")[2], caller.name), *chain
            if not is_generic(caller.symbol):
                chains.append(calls)
            elif caller.symbol not in visited:
                visited.add(caller.symbol)
                pending.append((caller.symbol, caller.name, calls))
    return [chain for chain in chains if chain[0].loc.file != function.loc.file]


def _iter_callers(context: AnalysisContext, callee: Symbol) -> Iterator[tuple[Function, Loc]]:
    for caller in context.view.unit.functions:
        for statement in list_statements(caller) if callee in caller.references else ():
            if type(statement) is Call and statement.callee == callee:
                yield caller, statement.loc


def _get_template_arguments(context: AnalysisContext, symbol: Symbol) -> str:
    """Return the part of the USR of `symbol` that has its template arguments and those of its class.

    libclang has no query for those of a method. In a USR, a function's arguments stand between `<` and `>`, and a
    class's follow a `>` after its name.
    """
    owner, _, function = get_usr(symbol).partition("@F@")
    arguments = [owner.partition(">")[2]]
    if match := re.match(r"[^#]*<#(.*)", function):
        types = context.view.unit.types
        templates = {it.name.rpartition("::")[2] for it in types.values() if it.arguments or it.constants}
        for part in match[1].split(">"):
            arguments.append(part)
            if not ((record := _LAST_RECORD_NAME.search(part)) and record[1] in templates):
                break
    return ">".join(arguments)


def find_instantiating_declaration(context: AnalysisContext, operation: MemberOperation) -> tuple[Loc, bool] | None:
    """If a template argument is the type of the member of `operation`, return a declaration in another file that
    instantiates its class, and whether it is that of the object at `operation.address`.
    """
    types = context.types
    hierarchy = map(types.get_definition, types.get_class_hierarchy(get_type_at(types, operation.address)))
    definition = next((it for it in hierarchy if it and it.name == operation.owner), None)
    if definition is None or not _has_generic_part(types, definition, operation.member.loc):
        return None
    for address in _iter_enclosing_addresses(operation.address):
        if (loc := find_declaration(context, address)) and loc.file != definition.loc.file:
            return loc, True
    unit = context.view.unit
    declarations = [
        *((it.type, it.loc) for owner in unit.classes for it in owner.bases),
        *((it.type, it.loc) for owner in unit.classes for it in owner.members),
        *((it.variable.type, it.variable.loc) for it in unit.globals),
        *((it.type, it.loc) for function in unit.functions for it in function.locals),
    ]
    for type_id, loc in declarations:
        if loc.file != definition.loc.file and definition.type in _iter_named_types(types, type_id):
            return loc, False
    return None


def _has_generic_part(types: TypeResolver, definition: Class, loc: Loc | None) -> bool:
    """Return True if the member or base at `loc` holds a tracked object through a template argument."""
    arguments = {it for it in types[definition.type].arguments if types.has_tracked_object(it)}
    part_types = [it.type for it in definition.bases if it.loc == loc]
    part_types += (it.type for it in definition.members if it.loc == loc)
    return any(not arguments.isdisjoint(_iter_named_types(types, it)) for it in part_types)


def _iter_enclosing_addresses(address: Address) -> Iterator[Address]:
    obj, path = address
    return ((obj, path[:length]) for length in range(len(path), -1, -1))


def _iter_named_types(types: TypeResolver, type_id: TypeId | None) -> Iterator[TypeId | None]:
    """Yield `type_id` and, recursively, its template arguments or pointee."""
    yield type_id
    for argument in types[type_id].arguments:
        yield from _iter_named_types(types, argument)


def _get_record_name(types: TypeResolver, type_id: TypeId | None) -> str:
    return types[type_id].name.rpartition("::")[2]
