"""Recognises the loops that wait for another thread."""

from collections.abc import Iterator

from ortlint.analysis.program.loop_summary import is_read_only
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.analysis.program.view import ProgramView
from ortlint.ir import code
from ortlint.ir.walk import flatten_statements


def is_waiting_loop(view: ProgramView, loop: code.Loop | code.ForEach) -> bool:
    """Return True if `loop` polls, or joins threads: unrolling it may not reach each one that was started."""
    if type(loop) is code.Loop and _is_polling_loop(view, loop):
        return True
    symbols = [it.callee for it in flatten_statements([loop]) if type(it) is code.Call and it.callee]
    bodies = [
        body for it in filter(None, map(view.find_function, symbols)) for body in view.iter_reachable_functions(it)
    ]
    return view.has_effect([*symbols, *(symbol for body in bodies for symbol in body.references)], VerbTrait.WAITS)


def _list_container_queries(view: ProgramView, loop: code.Loop) -> set[code.LValue]:
    """Return the results of the calls in the test of `loop` on a container that the loop itself changes."""

    def changes_container(call: code.Call) -> bool:
        callee = view.program.callees.get(call.callee or "")
        model = view.types.get_model(call.receiver.type) if call.receiver else None
        if not (callee and model and model.layout != "single"):
            return False
        return not all(is_read_only(view, effect) for it in view.get_overloads(callee.name) for effect in it.effects)

    calls = [it for it in flatten_statements([loop]) if type(it) is code.Call]
    containers = [it.receiver.value for it in calls if it.receiver and changes_container(it)]
    tests = [it for it in flatten_statements(loop.test) if type(it) is code.Call]
    return {it.result for it in tests if it.result and it.receiver and it.receiver.value in containers}


def _is_polling_loop(view: ProgramView, loop: code.Loop) -> bool:
    """Return True if `loop` can end on a condition that depends on none of its counters."""
    statements = flatten_statements([loop])
    stores = [it for it in statements if type(it) is code.Store]
    counters = {it.lvalue for it in stores if it.lvalue in _iter_loaded_lvalues(it.value)}
    counters |= _list_container_queries(view, loop)
    for _ in stores:  # a copy of a counter, such as the result of `i++`, is a counter
        copies = {it.lvalue for it in stores if not counters.isdisjoint(_iter_loaded_lvalues(it.value))}
        if copies <= counters:
            break
        counters |= copies
    conditions = [loop.condition, *(it.value for it in flatten_statements(loop.test) if type(it) is code.Store)]
    conditions += [it.condition for it in statements if type(it) is code.If and _has_jump(it)]
    operands = (set(_iter_loaded_lvalues(it)) for condition in conditions for it in _split_condition(condition))
    return any(lvalues and lvalues.isdisjoint(counters) for lvalues in operands)


def _has_jump(statement: code.If) -> bool:
    return any(type(it) in (code.Jump, code.Goto) for it in flatten_statements([statement]))


def _split_condition(condition: code.Value) -> list[code.Value]:
    if type(condition) is code.Operation and condition.operator in ("!", "&&", "||"):
        return [part for operand in condition.operands for part in _split_condition(operand)]
    return [condition]


def _iter_loaded_lvalues(value: code.Value) -> Iterator[code.LValue]:
    match value:
        case code.Load(lvalue):
            yield lvalue
        case code.Operation(_, operands) | code.Unknown(operands):
            for operand in operands:
                yield from _iter_loaded_lvalues(operand)
        case code.Offset(pointer):
            yield from _iter_loaded_lvalues(pointer)
