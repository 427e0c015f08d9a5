"""Selects, from the IR alone, the functions that may end the lifecycle of a C struct or of globals."""

from collections.abc import Iterator, Set

from ortlint.analysis.program.linker import is_main
from ortlint.analysis.program.types import TypeResolver
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import Delete, TypeId
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_statements


def find_struct_parameter(types: TypeResolver, function: Function, struct: TypeId) -> int | None:
    """Return the index of the parameter through which the free `function` receives a `struct`, or None."""
    opaque_indices = []
    for index, parameter in enumerate(function.locals[: function.parameter_count]):
        type_id: TypeId | None = parameter.type
        while types.is_pointer(type_id):
            type_id = types.get_element(type_id)
        if type_id == struct:
            return index
        is_incomplete = types[type_id].kind in ("void", "record") and not types.get_definition(type_id)
        if type_id != parameter.type and is_incomplete and not types.has_tracked_object(parameter.type):
            opaque_indices.append(index)
    if len(opaque_indices) != 1:
        return None
    cast_types = [types.get_element(it.type) for it in function.locals if types.is_pointer(it.type)]
    cast_types += [it.type for it in list_statements(function) if type(it) is Delete]
    return opaque_indices[0] if struct in cast_types else None


def iter_struct_teardowns(view: ProgramView, struct: TypeId) -> Iterator[Function]:
    """Yield the linked free functions that receive a `struct` and may tear it down."""
    functions = (it for it in view.program.list_functions() if it.kind == "function" and not it.owner)
    receivers = (it for it in functions if find_struct_parameter(view.types, it, struct) is not None)
    return (it for it in receivers if may_tear_down(view, it))


def iter_struct_updates(view: ProgramView, creator: Function, struct: TypeId, fields: Set[str]) -> Iterator[Function]:
    """Yield the functions in the file of `creator` that receive a `struct` and may store a new handle in `fields`.

    One that `creator` or another of them calls is an internal step, and is left out.
    """
    functions = (it for it in view.unit.functions if it.kind == "function" and not it.owner and it is not creator)
    updates = [
        it
        for it in functions
        if it.loc.file == creator.loc.file
        and find_struct_parameter(view.types, it, struct) is not None
        and any(view.may_write(it, name) for name in fields)
        and view.can_reach_tracked(it)
        and not may_tear_down(view, it)
    ]
    callers = (creator, *updates) if updates else ()
    called = {symbol for caller in callers for it in view.iter_reachable_functions(caller) for symbol in it.references}
    return (it for it in updates if it.symbol not in called)


def may_tear_down(view: ProgramView, function: Function) -> bool:
    """Return True if `function` may release something, and creates no library object other than a name."""
    if is_main(function) or not (view.may_free(function) or view.can_reach_tracked(function)):
        return False
    symbols = (symbol for it in view.iter_reachable_functions(function) for symbol in it.references)
    return not any(
        effect.kind and view.models.objects[effect.kind].role != "name"
        for callee in filter(None, map(view.program.callees.get, symbols))
        for model in view.get_overloads(callee.name)
        for effect in model.effects
    )
