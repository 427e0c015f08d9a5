"""Finds calls whose effect on a container's size the interpreter may have undercounted.

Loops are cut short or summarized, a callback runs an unknown number of times, and an inserter hides its container.
Ownership needs no exact size, so this search runs only for a size that would be reported.
"""

from collections.abc import Iterator

from ortlint.analysis import limits
from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import Address
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.loop_summary import is_read_only, iter_writable_arguments
from ortlint.analysis.program.view import ProgramView
from ortlint.ir import code
from ortlint.ir.unit import Callee, Function
from ortlint.ir.walk import flatten_statements, list_function_nodes, list_statements


@register_suppression
def may_have_grown(context: AnalysisContext, address: Address) -> bool:
    """A loop, a callback or a library function may have added more elements to the container than were counted."""
    view, (obj, path) = context.view, address
    type_id = get_type_at(context.types, address)
    if not (context.stack.frames and context.types.get_model(type_id)) or context.types[type_id].length is not None:
        return False
    name = path[-1] if path else obj.name if not obj.escaped or obj.origin else None
    for function, call, is_repeated in _iter_calls(view, context.stack.frames[0].function):
        callee = view.program.callees.get(call.callee or "")
        if callee is None or not callee.library or _is_query(view, callee):
            continue
        for argument in iter_writable_arguments(view, call, callee):
            is_inexact = is_repeated or argument is not call.receiver
            if is_inexact and argument.type == type_id and _may_name(function, argument.value, name):
                return True
    return False


def has_fixed_length(context: AnalysisContext, address: Address) -> bool:
    """Return True if `address` is a local of the current function that no statement can resize."""
    view, frame, (obj, path) = context.view, context.stack.frames[-1], address
    if path or obj not in frame.variables[frame.function.input_count :]:
        return False
    model = context.types.get_model(obj.type)
    if not (model and model.layout == "sequence" and model.holds != "inline"):
        return True
    variable = code.Local(frame.variables.index(obj))
    query_count = 0
    for call in list_statements(frame.function):
        if type(call) is code.Call and call.receiver and call.receiver.value == code.AddressOf(variable):
            callee = view.program.callees.get(call.callee or "")
            query_count += bool(callee and (callee.const or _is_query(view, callee)))
    return list_function_nodes(frame.function).count(variable) == query_count + 1  # and its construction


def _is_query(view: ProgramView, callee: Callee) -> bool:
    """Return True if `callee` only reads its operands. A function that returns an inserter has no such model."""
    overloads = view.get_overloads(callee.name)
    is_inserter = callee.kind == "function" and callee.name.endswith("inserter")
    effects = [effect for it in overloads for effect in it.effects]
    return bool(effects) and not is_inserter and all(is_read_only(view, effect) for effect in effects)


def _may_name(function: Function, pointer: code.Value, name: object) -> bool:
    """Return False if `pointer` is the address of a variable or member that is not called `name`."""
    lvalue = pointer.lvalue if type(pointer) is code.AddressOf and type(name) is str else None
    if type(lvalue) is code.Local:
        return function.locals[lvalue.index].name == name
    return type(lvalue) is not code.Field or lvalue.name == name


def _is_unrolled(loop: code.Loop | code.ForEach) -> bool:
    match loop:
        case code.Loop(condition=code.Const(0)):
            return True  # `do { } while (0)`, as in a macro
        case code.Loop(condition=code.Operation("<", (_, code.Const(int(bound))))):
            # A summary havocs the containers that its loop names, and only those.
            receivers = [it.receiver for it in flatten_statements([loop]) if type(it) is code.Call and it.receiver]
            return bound < limits.MAX_UNROLL_COUNT and all(type(it.value) is code.AddressOf for it in receivers)
    return False


def _iter_calls(view: ProgramView, entry: Function) -> Iterator[tuple[Function, code.Call, bool]]:
    """Yield each call that `entry` can reach, with whether a loop or a callback may repeat it."""
    pending, seen = [(entry, False)], {(entry.symbol, False)}
    for function, is_repeated in pending:
        statements = list_statements(function)
        loops = [it for it in statements if isinstance(it, code.Loop | code.ForEach) and not _is_unrolled(it)]
        repeated = {id(it) for it in flatten_statements(loops)}
        operators = (view.types.find_method(it.type, "call") for it in function.locals)
        callees = [(it.symbol, True) for it in operators if it]
        for call in statements:
            if type(call) is code.Call and call.callee:
                callees.append((call.callee, is_repeated or id(call) in repeated))
                yield function, call, callees[-1][1]
        for key in callees:
            if key not in seen and (body := view.find_function(key[0])):
                seen.add(key)
                pending.append((body, key[1]))
