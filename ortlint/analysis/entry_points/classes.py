"""Analyses a class: each constructor, then its public methods in any order, then its destructor."""

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State, merge_states
from ortlint.analysis.domain.tasks import retain_owned_tasks
from ortlint.analysis.domain.values import AUTOMATIC_INVALIDATIONS, Obj, Ref, ReleaseObligation
from ortlint.analysis.entry_points import callbacks
from ortlint.analysis.entry_points.calls import make_unknown_arguments, remove_unreachable_objects
from ortlint.analysis.entry_points.factories import analyze_factories
from ortlint.analysis.entry_points.functions import assume_counted_objects
from ortlint.analysis.entry_points.schedule import CallSchedule
from ortlint.analysis.execution import construction, obligations
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.copy_move import mark_constructed
from ortlint.analysis.execution.destruction import destroy_value, make_invalidation
from ortlint.analysis.execution.inlining import reset_step_budget
from ortlint.analysis.execution.interpreter import execute_function
from ortlint.analysis.execution.isolation import can_skip_method
from ortlint.analysis.execution.paths import apply_to_states, restrict_configurations
from ortlint.analysis.execution.prologue import Binding
from ortlint.analysis.program.accesses import iter_entry_methods
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.unit import Class, Function
from ortlint.ownership import Party


def has_lifecycle(view: ProgramView, definition: Class) -> bool:
    types = view.types
    if not types.has_pointer(definition.type) or not (definition.methods or definition.members):
        return False
    if not types.has_user_destructor(definition.type) and _has_only_class_pointers(view, definition):
        return False
    bodies = [body for method in definition.methods if (body := view.find_function(method.symbol))]
    if any(body.kind == "lambda" for body in bodies):
        return False
    owns = any(types.has_tracked_object(member.type) and member.initializer for member in definition.members)
    return owns or any(view.can_reach_tracked(body) for body in bodies)


def _has_only_class_pointers(view: ProgramView, definition: Class) -> bool:
    """Return True if all pointers in `definition` point to project classes, which are analysed separately."""
    types = view.types
    members = [part.type for owner in types.get_class_hierarchy(definition.type) for part in types.get_fields(owner)]
    return not types.get_wrapper(definition.type) and all(
        not types.has_pointer(it) or (types.is_pointer(it) and types.get_definition(types.get_element(it)))
        for it in members
    )


def analyze_class(context: AnalysisContext, definition: Class) -> None:
    this = Obj(definition.type, "this", variable=True)
    methods = list(iter_entry_methods(context.view, definition))
    constructors = (context.view.find_function(it.symbol) for it in definition.methods if it.role == "constructor")
    footprints = map(context.view.get_footprint, (*methods, *filter(None, constructors)))
    context.entry.keeps_buffers = any(it.lends and it.rebound for it in footprints)
    schedule = CallSchedule(context, this)
    found = merge_states(
        analyze_factories(context, definition, this) + _analyze_constructors(context, definition, this)
    )
    reached = list(found)
    for state in found:
        schedule.add_state(state)
    frontier_limit, large_methods = limits.MAX_CONSTRUCTED_STATE_COUNT, set[str]()
    for depth in range(limits.MAX_METHOD_CALL_COUNT):
        found.sort(key=lambda state: (not _has_dangling_pointer(state), -len(schedule.get_signature(state))))
        schedule.set_frontier([it for it in found if depth < 2 or _has_dangling_pointer(it)], frontier_limit)
        found, before = [], _count_steps(context)
        for method in methods:
            # Every method is called at least once. Past the budget, a later call needs a member that it accesses.
            is_exhaustive = depth == 0 or _count_steps(context) <= limits.CLASS_STEP_BUDGET
            for batch in schedule.iter_batches(method, is_exhaustive):
                start = _count_steps(context)
                if start > limits.LARGE_METHOD_STEP_BUDGET and method.symbol in large_methods:
                    _record_omitted_call(context, method, batch)
                    continue
                found += filter(schedule.add_state, _analyze_method(context, method, this, batch))
                if _count_steps(context) - start > limits.FULL_INLINE_BUDGET:
                    large_methods.add(method.symbol)
        reached += found
        # Each additional state has the same cost, so a large class calls all its methods on fewer states.
        cost = (_count_steps(context) - before) // max(len(schedule.primary_states), 1) + 1
        frontier_limit = min(limits.MAX_FRONTIER_STATE_COUNT // (depth + 1), max(1, limits.FULL_INLINE_BUDGET // cost))
    _analyze_destructor(context, definition, this, schedule.select_final_states(reached))


def _record_omitted_call(context: AnalysisContext, method: Function, states: list[State]) -> None:
    reason = f"`{method.name}` is not called after each other method because the step budget is exhausted"
    context.statement.loc = method.loc
    for state in states:
        context.checker.on_loss(context.bind(state), reason, oversized_function=method.name)


def _count_steps(context: AnalysisContext) -> int:
    return context.budget.total_step_count + context.budget.step_count


def _analyze_destructor(context: AnalysisContext, definition: Class, this: Obj, states: list[State]) -> None:
    context.entry.call_index += 1
    context.entry.method, context.statement.loc = "", definition.loc
    invalidation = make_invalidation(context, "member-end", Party(definition.name, "object", definition.loc))

    referrers = list(this.referrers)

    def destroy_object(context: AnalysisContext) -> None:
        # Each member's destruction visits the referrers, and most are variables of calls that have returned.
        this.referrers = dict.fromkeys(filter(context.state.may_have_cells, referrers))
        context.budget.repeated_step_count = 0
        context.budget.step_count, context.budget.inline_budget = 0, limits.FULL_INLINE_BUDGET
        destroy_value(context, (this, ()), definition.type, invalidation)
        context.checker.on_instance_end(context)

    # A configuration in which only a destructor has another effect does not need the earlier calls again.
    deferred, masks = context.entry.deferred_configurations, [context.entry.configurations]
    earlier_count = len(deferred)
    for mask in masks:
        context.statement.loc = definition.loc
        entering = restrict_configurations([it.fork() for it in states], mask)
        context.checker.on_paths_end(context, apply_to_states(context, entering, destroy_object))
        masks += sorted(set(deferred[earlier_count:]).difference(masks))
    del deferred[earlier_count:]


def _analyze_constructors(context: AnalysisContext, definition: Class, this: Obj) -> list[State]:
    declared = [method for method in definition.methods if method.role == "constructor"]
    states: list[State] = []
    if all(method.definition == "default" for method in declared) or any(it.definition == "default" for it in declared):
        context = context.bind(State())
        assume_counted_objects(context, [])
        states += apply_to_states(
            context,
            [context.state],
            lambda context: construction.construct_default(context, (this, ()), definition.type),
        )
    bodies = list(filter(None, (context.view.find_function(method.symbol) for method in declared)))
    has_callback = callbacks.has_callback(context.view, iter_entry_methods(context.view, definition), definition.type)
    if has_callback and not bodies:
        bodies = callbacks.list_inherited_constructors(context.view, definition.type)
    for body in bodies:
        context = context.bind(State())
        reset_step_budget(context, body)
        arguments = make_unknown_arguments(context, body)
        assume_counted_objects(context, [argument.type for argument in arguments])
        constructed_states = execute_function(
            context, body, [Binding(context.state, Ref(this, ()), arguments)], lambda context: None
        )
        if has_callback:
            constructed_states = callbacks.expire_arguments(
                context, body, definition.type, arguments, constructed_states
            )
        states += apply_to_states(
            context, constructed_states, lambda context: mark_constructed(context, (this, ()), definition.type)
        )
    context.flow.exits.clear()
    return states


def _analyze_method(context: AnalysisContext, method: Function, this: Obj, states: list[State]) -> list[State]:
    reaches = context.view.can_reach_tracked(method)
    states = [
        state.fork()
        for state in states
        if (reaches or _has_borrow_or_obligation(state)) and not can_skip_method(context.bind(state), method, this)
    ]
    if not states:
        return []
    context.entry.call_index, context.entry.method, context.statement.loc = (
        context.entry.call_index + 1,
        method.symbol,
        method.loc,
    )
    reset_step_budget(context, method)
    arguments = make_unknown_arguments(context.bind(states[0]), method)
    states = execute_function(
        context, method, [Binding(state, Ref(this, ()), arguments) for state in states], lambda context: None
    )
    context.flow.exits.clear()
    states = callbacks.expire_arguments(context, method, this.type or "", arguments, states)

    def return_to_caller(context: AnalysisContext) -> None:
        retain_owned_tasks(context)
        _use_returned_views(context)
        for obj in (
            context.entry.result,
            *(argument.value.obj for argument in arguments if type(argument.value) is Ref),
        ):
            obligations.drop_reachable_obligations(context, (obj, ()))
            context.state.discard_cells(obj)
        remove_unreachable_objects(context, this)
        # Leaks within one method are reported when that method is analysed as an entry point.
        context.state.leaks = tuple(
            leak for leak in context.state.leaks if leak.obligation.call_index != context.entry.call_index
        )

    states = apply_to_states(context, states, return_to_caller)
    context.checker.on_paths_end(context, states)
    return states


def _use_returned_views(context: AnalysisContext) -> None:
    """Count as a use an accessor's result that points into a local of an earlier call, which no caller can avoid."""
    for cell in heap.get_cells(context, context.entry.result).values():
        if type(cell) is Ref and cell.ownership == "points" and (invalidation := cell.invalidation):
            is_earlier = invalidation.call_index != context.entry.call_index
            if is_earlier and invalidation.step.kind in AUTOMATIC_INVALIDATIONS:
                context.checker.on_use(context, cell)


def _has_borrow_or_obligation(state: State) -> bool:
    return any(
        type(cell) is ReleaseObligation or (type(cell) is Ref and cell.ownership == "points" and cell.history)
        for cell in state.iter_cells()
    )


def _has_dangling_pointer(state: State) -> bool:
    return any(type(cell) is Ref and cell.invalidation and cell.ownership == "points" for cell in state.iter_cells())
