"""Starts the lifecycle of a class that has no public constructor from the static methods that return an instance."""

from collections.abc import Iterator

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Address, Obj, Ref
from ortlint.analysis.entry_points.calls import make_unknown_arguments, remove_unreachable_objects
from ortlint.analysis.entry_points.functions import assume_counted_objects
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.inlining import reset_step_budget
from ortlint.analysis.execution.interpreter import execute_function
from ortlint.analysis.execution.prologue import Binding
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.unit import Class, Function


def analyze_factories(context: AnalysisContext, definition: Class, this: Obj) -> list[State]:
    """Return the states in which `this` is the result of a factory of `definition`, and has a borrow."""
    states = []
    for factory in _iter_factories(context.view, definition):
        context, internal_callees = context.bind(State()), set(context.entry.internal_callees)
        reset_step_budget(context, factory)
        arguments = make_unknown_arguments(context, factory)
        assume_counted_objects(context, [argument.type for argument in arguments])
        for state in execute_function(context, factory, [Binding(context.state, None, arguments)], lambda _: None):
            if _try_adopt_result(context.bind(state), this):
                states.append(state)
        context.flow.exits.clear()
        context.entry.internal_callees.intersection_update(internal_callees)  # as for the callees of a constructor
    return states


def _iter_factories(view: ProgramView, definition: Class) -> Iterator[Function]:
    constructors = [it for it in definition.methods if it.role == "constructor" and it.definition != "deleted"]
    if not constructors or any(it.public for it in constructors):
        return
    for method in definition.methods:
        if method.role == "static" and method.public and (body := view.find_function(method.symbol)):
            result = view.types[body.result_type]
            parts = result.arguments if result.kind == "pointer" else view.types.list_contained_types(body.result_type)
            if definition.type in parts:
                yield body


def _try_adopt_result(context: AnalysisContext, this: Obj) -> bool:
    """Move the new instance in the entry point's result to `this`. Return False if there is none with a borrow."""
    address = next((it for it in _iter_result_addresses(context) if get_type_at(context.types, it) == this.type), None)
    if address is None or not any(
        type(cell) is Ref and cell.ownership == "points" and cell.history
        for _, cell in heap.iter_reachable_cells(context, address, lambda ref: ref.ownership != "points")
    ):
        return False
    heap.relocate_cells(context, address[0], (this, ()), address[1])
    remove_unreachable_objects(context, this)
    context.state.leaks = ()  # they are reported when the factory is analysed as an entry point
    return True


def _iter_result_addresses(context: AnalysisContext) -> Iterator[Address]:
    """Yield each address with cells in the entry point's result, and in the new objects that only it points to."""

    def is_new(ref: Ref) -> bool:
        holders = {holder for (holder, _), it in heap.iter_references(context, ref.obj)}
        return not (ref.obj.variable or ref.obj.parent) and holders.isdisjoint(context.objects.globals.values())

    for (obj, path), _ in heap.iter_reachable_cells(context, (context.entry.result, ()), is_new):
        yield from ((obj, path[:size]) for size in range(len(path)))
