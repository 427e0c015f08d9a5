"""Ends the lifetime of the objects that a library passes to a class's callbacks for one call only."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Actual, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import deallocate_object, get_pointer_cell, make_invalidation
from ortlint.analysis.execution.paths import apply_to_states
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import TypeId
from ortlint.ir.unit import Function
from ortlint.ownership import Party


def _iter_expiring_positions(view: ProgramView, function: Function, owner: TypeId) -> Iterator[int]:
    """Yield the positions of the parameters of `function`, a member of `owner`, whose targets expire on return."""
    types = view.types
    name = "constructor" if function.kind == "constructor" else function.name.rpartition("::")[2]
    for position, parameter in enumerate(function.locals[1 : 1 + function.parameter_count]):
        type_id = types.remove_reference(parameter.type)
        kind, model = types.get_object_kind(type_id), types.get_model(type_id)
        if (
            kind
            and name in kind.expires_after
            # A constructor may be given a copy to own, as a wrapper or a pointer to non-const.
            and (model.holds == "points" if model else name != "constructor" or types[type_id].const)
            and all(types[base].name != kind.persists_in for base in types.get_class_hierarchy(owner))
        ):
            yield position


def has_callback(view: ProgramView, methods: Iterable[Function], owner: TypeId) -> bool:
    """Return True if the library calls one of `methods`, and so also constructs `owner`."""
    return any(True for method in methods for _ in _iter_expiring_positions(view, method, owner))


def list_inherited_constructors(view: ProgramView, owner: TypeId) -> list[Function]:
    """Return the constructors with an expiring parameter in the nearest base of `owner` that has any."""
    for base in filter(None, map(view.types.get_definition, view.types.get_class_hierarchy(owner))):
        bodies = (view.find_function(method.symbol) for method in base.methods if method.role == "constructor")
        if constructors := [body for body in bodies if body and has_callback(view, [body], owner)]:
            return constructors
    return []


def expire_arguments(
    context: AnalysisContext, function: Function, owner: TypeId, arguments: Sequence[Actual], states: list[State]
) -> list[State]:
    """Deallocate, in each of `states`, the targets of the `arguments` that were valid only during `function`."""
    for position in _iter_expiring_positions(context.view, function, owner):
        states = apply_to_states(
            context,
            states,
            partial(_expire_argument, function=function, position=position, argument=arguments[position]),
        )
    return states


def _expire_argument(context: AnalysisContext, function: Function, position: int, argument: Actual) -> None:
    if type(argument.value) is not Ref:
        return
    cell = get_pointer_cell(context, (argument.value.obj, ()), argument.type)
    target = heap.load_pointer(context, cell, argument.type)
    if type(target) is Ref and not target.invalidation:
        parameter = function.locals[1 + position]
        context.statement.loc = parameter.loc
        deallocate_object(
            context,
            target.obj,
            make_invalidation(context, "scope-end", Party(parameter.name, "argument", parameter.loc)),
        )
