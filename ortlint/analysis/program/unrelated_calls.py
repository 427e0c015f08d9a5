"""Finds the calls that act only on local objects whose pointers never reach the tracked library or the caller.

A parser for configuration files is the typical case: its objects hold many pointers, but only numbers and copies of
strings leave them. The analysis is flow-insensitive, and has a node for each variable and each statement.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ortlint.analysis.program.footprints import Root, get_location
from ortlint.analysis.program.thread_pools import is_callable_wrapper
from ortlint.ir import code
from ortlint.ir.unit import Callee, Function
from ortlint.ir.walk import list_statements

if TYPE_CHECKING:
    from ortlint.analysis.program.view import ProgramView


def find_unrelated_calls(view: ProgramView, function: Function) -> frozenset[int]:
    """Return the `id` of each call in `function` that can affect no borrow or handle, unless an input is invalid."""
    statements, types = list_statements(function), view.types
    candidates = {id(it) for it in statements if type(it) is code.Call and _has_project_object(view, it)}
    if not candidates:
        return frozenset()
    variables: dict[int, list[Root | None]] = {}  # that become relevant with each statement
    users: dict[Root | None, list[int]] = {}  # the statements that become relevant with each variable
    relevant_statements: list[int] = []
    for statement in statements:
        shared, read = _list_operand_roots(view, statement)
        variables[id(statement)] = shared + read
        for root in shared:
            users.setdefault(root, []).append(id(statement))
        if type(statement) is code.Call and _is_relevant_call(view, statement):
            relevant_statements.append(id(statement))

    def is_relevant_root(root: Root | None) -> bool:
        if root is None or root < function.input_count:
            return True
        type_id = function.locals[root].type
        return types.has_tracked_object(type_id) or types.is_callable(type_id) or is_callable_wrapper(view, type_id)

    relevant_statements += (it for root in filter(is_relevant_root, users) for it in users[root])
    for statement_id in relevant_statements:
        for root in variables.pop(statement_id, ()):
            relevant_statements += users.pop(root, ())
    return frozenset(candidates.difference(relevant_statements))


def _has_project_object(view: ProgramView, call: code.Call) -> bool:
    """Return True if `call` is to the project, and takes or returns an object of its own that holds a pointer."""
    types, callee = view.types, view.program.callees.get(call.callee or "")
    if callee is None or callee.library:
        return False
    operand_types = call.result_type, *(it.type for it in (call.receiver, *call.arguments) if it)
    return any(types.get_definition(it) and types.has_pointer(it) for it in operand_types)


def _is_relevant_call(view: ProgramView, call: code.Call) -> bool:
    if call.callee is None or call.target or view.is_tracked_call(call.callee):
        return True
    if any(type(it.value) is code.FunctionRef for it in call.arguments):
        return True
    bodies = filter(None, map(view.find_function, (call.callee, *view.program.overriders.get(call.callee, ()))))
    return any(view.can_reach_tracked(it) or view.may_write_pointer_global(it) for it in bodies)


def _list_operand_roots(view: ProgramView, statement: code.Statement) -> tuple[list[Root | None], list[Root | None]]:
    """Return the variables that may share pointers after `statement`, and those of the texts that it only reads."""
    match statement:
        case code.Store(_, lvalue, value) if (source := get_location(value, 1).root) is not None:
            return [get_location(lvalue).root, source], []
        case code.Transfer(_, lvalue, source, type_id, move) if move or not view.types.is_pointer_free(type_id):
            return [get_location(lvalue).root, get_location(source).root], []
        case code.ForEach():
            return [get_location(statement.cursor).root, get_location(statement.range).root], []
        case code.Opaque():
            return [get_location(it).root for it in statement.lvalues], []
        case code.Call():
            return _list_call_roots(view, statement)
    return [], []


def _list_call_roots(view: ProgramView, call: code.Call) -> tuple[list[Root | None], list[Root | None]]:
    types, callee = view.types, view.program.callees.get(call.callee or "")
    texts = list(_iter_text_arguments(view, call, callee)) if callee else []
    shared = _list_roots(it for it in (call.receiver, *call.arguments) if it and it not in texts)
    if call.result and not types.is_pointer_free(call.result_type):
        shared.append(get_location(call.result).root)
    # A library keeps no pointer to a text, except in its result or as its model says.
    is_copied = (
        callee and callee.library and not view.get_overloads(callee.name) and not view.is_tracked_call(call.callee)
    )
    return shared, [] if is_copied and types.is_pointer_free(call.result_type) else _list_roots(texts)


def _iter_text_arguments(view: ProgramView, call: code.Call, callee: Callee) -> Iterator[code.Argument]:
    types = view.types
    for argument, parameter in zip(call.arguments, callee.parameters, strict=False):
        pointee = types.get_element(parameter) if types.is_pointer(parameter) else None
        character = types.get_element(pointee) if types.is_pointer_free(pointee) else None
        if types[parameter].const and "char" in (pointee, character):
            yield argument


def _list_roots(arguments: Iterable[code.Argument]) -> list[Root | None]:
    return [root for it in arguments if (root := get_location(it.value, 1).root) is not None]
