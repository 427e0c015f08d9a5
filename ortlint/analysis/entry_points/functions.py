"""Analyses one function as an entry point, with an unknown caller."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Address, Obj, Ref
from ortlint.analysis.entry_points.calls import make_unknown_arguments
from ortlint.analysis.entry_points.teardown import analyze_teardown
from ortlint.analysis.execution import construction, obligations
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import destroy_value, destroy_variables, make_invalidation
from ortlint.analysis.execution.evaluate import get_global_variable
from ortlint.analysis.execution.events import Route
from ortlint.analysis.execution.inlining import reset_step_budget
from ortlint.analysis.execution.interpreter import execute_function, invoke_function
from ortlint.analysis.execution.paths import apply_to_states, pop_exits
from ortlint.analysis.execution.prologue import Binding
from ortlint.analysis.program.linker import is_main
from ortlint.analysis.program.teardown import iter_struct_teardowns
from ortlint.ir.code import TypeId
from ortlint.ir.unit import Function
from ortlint.ownership import Party


def assume_counted_objects(context: AnalysisContext, types: Iterable[TypeId | None]) -> None:
    """Assume that reference-counted objects held by `types` or by a global stay alive for the whole call."""
    visible = [
        *types,
        *(variable.variable.type for variable in context.view.unit.globals if not context.entry.whole_program),
    ]
    construction.retain_counted_objects(context, visible)


def _list_preserved_types(
    context: AnalysisContext, function: Function, parameter_types: Iterable[TypeId | None]
) -> list[TypeId | None]:
    """Return the types of the parts of the parameters that hold a counted object for the whole call of `function`.

    An out-parameter holds none on entry, and a member that `function` replaces does not keep its object.
    """
    types = context.types
    pending = [it for it in parameter_types if not (types.is_pointer(it) and types.is_pointer(types.get_element(it)))]
    preserved = []
    for type_id in pending:
        if not any(kind.keeps_alive for kind in types.get_reachable_kinds(type_id)):
            continue
        if types.get_definition(type_id):
            fields = (it for owner in types.get_class_hierarchy(type_id) for it in types.get_fields(owner))
            parts = [it.type for it in fields if not context.view.may_replace(function, it.name)]
        elif types.get_object_kind(type_id):
            preserved.append(type_id)
            continue
        else:
            parts = list(types[type_id].arguments)
        pending += (it for it in parts if it not in pending)
    return preserved


def analyze_function(context: AnalysisContext, function: Function) -> None:
    context.entry.whole_program = is_main(function)
    reset_step_budget(context, function)
    this = Obj(function.owner, "this", variable=True, escaped=function.kind != "constructor")
    arguments = make_unknown_arguments(context, function)
    input_types = _list_preserved_types(context, function, [argument.type for argument in arguments])
    assume_counted_objects(context, [*input_types, function.owner if this.escaped else None])
    states = _initialize_globals(context) if context.entry.whole_program else [context.state]
    states = execute_function(
        context, function, [Binding(state, Ref(this, ()), arguments) for state in states], lambda context: None
    )
    thrown = pop_exits(context, 0, "throw")
    context.statement.loc = function.body.loc
    if context.entry.whole_program:
        states = apply_to_states(
            context, states, lambda context: destroy_variables(context, _prepare_globals_for_exit(context), "exit")
        )
    else:
        argument_objects = [argument.value.obj for argument in arguments if type(argument.value) is Ref]
        routes: list[tuple[Route, Obj]] = [("return", context.entry.result), ("field", this)]
        routes += [("parameter", obj) for obj in argument_objects]
        routes += [("global", obj) for obj in context.objects.globals.values()]
        apply_to_states(context, states, lambda context: context.checker.on_entry_return(context, routes))
        outputs = [context.entry.result, *argument_objects] if function.kind != "destructor" else []
        _check_member_order(context, states, outputs)
    context.checker.on_paths_end(context, states + thrown)
    context.checker.on_function_end(context, function)
    if not (function.owner or context.entry.whole_program or function.kind == "initializer"):
        analyze_teardown(context, function, states, outputs)


def _initialize_globals(context: AnalysisContext) -> list[State]:
    states = [context.state]
    for variable in context.view.unit.globals:
        initializer = context.view.find_function(variable.initializer)
        if initializer and context.types.has_tracked_object(variable.variable.type):
            obj = get_global_variable(context, variable.symbol)
            obj.escaped = False
            states = apply_to_states(context, states, partial(invoke_function, function=initializer, this=None))
            for state in states:
                state.constructed_statics += (obj,)
    return states


def _prepare_globals_for_exit(context: AnalysisContext) -> list[Obj]:
    """Return the globals to destroy at exit.

    Drop the obligations of handles in globals: they are still reachable, so they are not leaks.
    """
    context.checker.on_process_exit(context)
    for obj in context.objects.globals.values():
        obligations.drop_reachable_obligations(context, (obj, ()))
    # Statics are destroyed in reverse order of completed construction. After a merge of paths, one may be unlisted.
    ordered = dict.fromkeys((*reversed(context.state.constructed_statics), *reversed(context.objects.globals.values())))
    return [obj for obj in ordered if context.types.is_object(obj.type) and not obj.escaped]


def _destroy_borrowing_globals(context: AnalysisContext) -> None:
    for obj in list(context.objects.globals.values()):
        cells = heap.iter_reachable_cells(context, (obj, ()), lambda ref: ref.ownership != "points")
        if context.types.is_object(obj.type) and any(type(cell) is Ref and cell.loan for _, cell in cells):
            destroy_value(context, (obj, ()), obj.type, make_invalidation(context, "exit", Party(obj.name, "object")))


def _iter_raw_pointees(context: AnalysisContext, output: Obj) -> Iterator[tuple[Address, TypeId | None]]:
    """Yield the objects that `output` points to through one raw pointer, or through two as an out-parameter does.

    One that has a teardown function is left to that function, which may release its members in another order.
    """
    view = context.view
    address: Address = output, ()
    for _ in range(2):
        if type(pointer := heap.peek_value(context, address)) is not Ref or pointer.ownership != "points":
            return
        address = heap.resolve_pointer(context, pointer)
        type_id = get_type_at(context.types, address) or ""
        if view.types.has_tracked_class(type_id) and not any(map(view.may_free, iter_struct_teardowns(view, type_id))):
            yield address, type_id


def _check_member_order(context: AnalysisContext, states: Sequence[State], objects: Sequence[Obj]) -> None:
    """Destroy the structs in `objects` and in the globals, and report only member-order hazards."""
    context.entry.member_order_only = True

    def destroy_structs(context: AnalysisContext) -> None:
        for obj in objects:
            for address, type_id in [((obj, ()), obj.type), *_iter_raw_pointees(context, obj)]:
                if context.types.has_tracked_class(type_id):
                    invalidation = make_invalidation(context, "scope-end", Party(obj.name, "object"))
                    destroy_value(context, address, type_id, invalidation)

    apply_to_states(context, [state.fork() for state in states], destroy_structs)
    apply_to_states(context, [state.fork() for state in states], _destroy_borrowing_globals)
    context.entry.member_order_only = False
