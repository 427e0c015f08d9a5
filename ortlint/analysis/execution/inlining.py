"""Resolves calls to function bodies and decides whether to inline them."""

from enum import IntFlag, auto

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.selection import is_borrow_or_obligation
from ortlint.analysis.domain.state import CellSnapshot, State
from ortlint.analysis.domain.values import DYNAMIC_TYPE, AbstractValue, Actual, Moved, Obj, Ref
from ortlint.analysis.execution import isolation, query_results
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.construction import load_argument_value
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program import member_writes
from ortlint.analysis.program.imports import count_reachable_functions
from ortlint.analysis.program.thread_pools import find_thread_member, is_callable_wrapper
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.unit import Function

_RECURSIVE_CALL = "recursive call"
STEP_BUDGET = "the step budget is exhausted"
NO_EXCHANGE = "past the step budget, and it exchanges no pointer with its caller"


class _ArgumentTraits(IntFlag):
    """The properties of an argument that make a call worth inlining."""

    INVALID = auto()  # dangling or moved-from
    OWNED = auto()  # requiring an explicit release
    VIEW = auto()  # a pointer into a library object
    LENT = auto()  # storage that a library object has borrowed
    POINTER = auto()  # a pointer that may be invalidated later
    BORROWED = auto()  # storage that something points into
    INVALID_OR_OWNED = INVALID | OWNED


def resolve_callee(context: AnalysisContext, symbol: Symbol, receiver: Actual | None, virtual: bool) -> Function | None:
    """Return the body that a call to `symbol` runs.

    A virtual call is resolved if the class of `receiver` is known or there is only one candidate.
    """
    view = context.view
    overriders = view.program.overriders.get(symbol) if virtual else None
    if not overriders:
        return view.find_function(symbol)
    bodies, value = list_overrides(context, symbol, receiver.type if receiver else None), receiver and receiver.value
    if type(value) is Ref:
        is_exact = value.obj.parent is None and not value.obj.escaped
        assumed = heap.peek_value(context, (value.obj, (*value.path, DYNAMIC_TYPE)))
        known = assumed if type(assumed) is str else is_exact and get_type_at(context.types, (value.obj, value.path))
        known = _find_class_under_construction(context, value) or known
        for owner in context.types.get_class_hierarchy(known) if known else ():
            if found := next((body for body in bodies if body.owner == owner), None):
                return found
    return bodies[0] if len(bodies) == 1 else None


def _find_class_under_construction(context: AnalysisContext, receiver: Ref) -> TypeId | None:
    """Return the class whose constructor or destructor is running on `receiver`, which is then its dynamic type."""
    for frame in reversed(context.stack.frames):
        if frame.function.kind in ("constructor", "destructor") and (variable := frame.variables[0]):
            this = heap.peek_value(context, (variable, ()))
            if type(this) is Ref and this[:2] == receiver[:2]:
                return frame.function.owner
    return None


def list_overrides(context: AnalysisContext, symbol: Symbol, receiver_type: TypeId | None) -> list[Function]:
    """Return the bodies that the virtual method `symbol` has in the bases and subclasses of `receiver_type`."""
    view, get_hierarchy = context.view, context.types.get_class_hierarchy
    bodies = list(filter(None, map(view.find_function, (symbol, *view.program.overriders[symbol]))))
    related = [
        it for it in bodies if receiver_type in get_hierarchy(it.owner) or it.owner in get_hierarchy(receiver_type)
    ]
    return related or bodies


def reset_step_budget(context: AnalysisContext, function: Function) -> None:
    """Reset the step count for the entry point `function`."""
    context.budget.total_step_count += context.budget.step_count
    context.budget.repeated_step_count = 0
    context.budget.extended_budget, context.budget.extending_calls = 0, set()
    context.budget.step_count, context.budget.inline_budget = 0, _select_inline_budget(context.view, function)


def _select_inline_budget(view: ProgramView, function: Function) -> int:
    """A function that uses the library only through callees gets least, since their own analysis finds most bugs.

    No budget covers a large call graph, where a full one is only spent on the first callees.
    """
    if not view.has_tracked_use(function):
        return limits.INDIRECT_USE_INLINE_BUDGET
    is_large = count_reachable_functions(view, function) > limits.MAX_SMALL_CALL_GRAPH_SIZE
    return limits.LARGE_CALL_GRAPH_INLINE_BUDGET if is_large else limits.FULL_INLINE_BUDGET


def find_inline_obstacle(context: AnalysisContext, function: Function, site: CallSite | None = None) -> str | None:
    """Return the bound that prevents inlining `function`, or None. `site` is None for an implicit call."""
    frames, budget = context.stack.frames, context.budget
    if len(frames) >= limits.MAX_CALL_DEPTH:
        return f"the call depth exceeds {limits.MAX_CALL_DEPTH}"
    if len(frames) > 1 and sum(frame.function is function for frame in frames) > (function.kind == "initializer"):
        return _RECURSIVE_CALL
    if len(frames) == 1 and frames[0].function is function and frames[0].variables.count(None) < len(function.locals):
        return _RECURSIVE_CALL
    is_small = len(function.references) <= limits.MAX_SMALL_CALLEE_REFERENCE_COUNT
    step_limit = budget.inline_budget * (limits.SMALL_CALLEE_BUDGET_FACTOR if is_small else 1)
    if budget.step_count < step_limit:
        return None
    if site is None or _exchanges_pointers(site, function):
        if budget.is_exhausted and site and len(frames) > 1 and not is_small:
            return STEP_BUDGET
        # Each call in the source extends the budget once, so it is linear in the size of the code.
        call = context.statement.loc, function.symbol
        if call not in budget.extending_calls and _may_extend_budget(context, site):
            budget.extending_calls.add(call)
            budget.extended_budget = budget.step_count + limits.CALL_SITE_BUDGET
        if budget.step_count < budget.extended_budget:
            return None
        return STEP_BUDGET
    return NO_EXCHANGE


def _may_extend_budget(context: AnalysisContext, site: CallSite | None) -> bool:
    """Calls in callees extend the budget only up to a bound, or each entry point could execute the whole program."""
    if len(context.stack.frames) <= 1 or len(context.budget.extending_calls) < limits.MAX_NESTED_EXTENSION_COUNT:
        return True
    return site is not None and any(
        _has_traits(context, it.value, _ArgumentTraits.INVALID) for it, _ in site.get_inputs()
    )


def _exchanges_pointers(site: CallSite, function: Function) -> bool:
    """Return True if the call may have a hazard that the analysis of `function` or of its class does not show."""
    context, view = site.context, site.context.view
    if view.may_exit(function) and context.state.has_obligation():
        return True  # a path that ends in it leaks nothing
    models = (context.types.get_model(it.type) for it, writable in site.get_inputs() if writable)
    if view.has_tracked_use(function) and any(model and model.object for model in models):
        return True  # a summary would havoc the wrapper, and lose its borrows
    may_release = view.may_free(function) and view.can_reach_tracked(function)
    mask = _ArgumentTraits.INVALID_OR_OWNED if may_release else _ArgumentTraits.INVALID
    for argument, writable in site.get_inputs():
        if _has_traits(context, argument.value, mask | (_ArgumentTraits.LENT if writable else 0)):
            return True
    if any(obj.kind and heap.get_obligation(context, obj) for obj in _list_passed_objects(site)):
        return True
    if _may_free_argument(site, function):
        return True
    return _may_write_borrowed_global(context, function) or (
        view.has_exported_borrow.get(function.symbol, True) and view.can_export_pointers(function, site.callee)
    )


def record_exports(
    context: AnalysisContext, function: Function, snapshots: list[CellSnapshot], states: list[State]
) -> None:
    """Record whether a call to `function` left a borrow, an invalid pointer or an obligation in `states`."""
    exported = context.view.has_exported_borrow
    if states and not exported.get(function.symbol):
        cells = (cell for state in states for cell in state.iter_new_cells(snapshots))
        exported[function.symbol] = any(map(is_borrow_or_obligation, cells))


def _list_passed_objects(site: CallSite) -> list[Obj]:
    """Return the targets of the raw pointers that are passed directly or by address."""
    arguments = [it.value for it in site.arguments if type(it.value) is Ref]
    pointees = (heap.peek_value(site.context, (it.obj, it.path)) for it in arguments)
    return [it.obj for it in (*arguments, *pointees) if type(it) is Ref and it.ownership == "points"]


def _may_free_argument(site: CallSite, function: Function) -> bool:
    objects = _list_passed_objects(site)
    return any(obj.kind or obj.first_borrow for obj in objects) and site.context.view.may_free(function)


def _may_write_borrowed_global(context: AnalysisContext, function: Function) -> bool:
    mask = _ArgumentTraits.INVALID_OR_OWNED | _ArgumentTraits.BORROWED
    return any(
        context.view.may_write_global(function, symbol) and _has_traits(context, Ref(obj, ()), mask)
        for symbol, obj in context.objects.globals.items()
    )


def record_obstacle(context: AnalysisContext, function: Function, obstacle: str, inputs: list[AbstractValue]) -> None:
    """Record that `function` is not inlined. The outer call of a recursion has already executed its body."""
    context.log_decision("call", function.name, f"unknown: {obstacle}")
    if obstacle != _RECURSIVE_CALL:
        reason = f"`{function.name}` is not followed because {obstacle}"
        context.checker.on_loss(context, reason, inputs, context.entry.name)


def find_inline_reason(site: CallSite, function: Function) -> str | None:
    """Return why the call to `function` could create, move, invalidate or use a borrow, or None if it could not."""
    context, view = site.context, site.context.view
    if isolation.can_summarize_call(site, function):
        return None
    if view.can_reach_tracked(function):
        return "it reaches the tracked library"
    if site.callee.noreturn or view.may_exit(function):
        return "it may not return"
    if context.state.get_written_cells(context.objects.pending):
        return "it may wait for an asynchronous run"
    if _may_queue_task(site, function):
        return "it may queue a task for another thread"
    if query_results.should_reuse_result(site, function):
        return None
    if _is_accessor(site, function):
        return "it is an accessor"
    is_short_method = function.kind == "method" and len(function.references) <= limits.MAX_FLAG_SETTER_REFERENCE_COUNT
    if is_short_method and member_writes.has_boolean_member_store(function):
        return "it sets a flag"
    if _may_select_cleanup_path(site, function.result_type):
        return "its result may select a cleanup path"
    if not view.may_change_pointers(function) or site.is_unrelated:
        mask = _ArgumentTraits.INVALID | _ArgumentTraits.VIEW
        may_use = any(_has_traits(context, it.value, mask) for it, _ in site.get_inputs())
        return "it may use a view or an invalid pointer" if may_use else None
    if _is_nested_utility_call(site, function):
        return None
    if _may_write_borrowed_global(context, function):
        return "it may write a global that holds a borrow, borrowed storage or a handle"
    exports = view.can_export_pointers(function, site.callee)
    if exports and view.may_create_pointer(function):
        return "it may create and export a pointer"
    if exports and _may_fill_pointer_array(site):
        return "it may fill a local array of pointers"
    if _may_free_argument(site, function):
        return "it may free an argument"
    mask = _ArgumentTraits.INVALID_OR_OWNED | (_ArgumentTraits.POINTER if exports else 0)
    for argument, writable in site.get_inputs():
        # A const closure still changes what it captures by reference.
        may_invalidate = writable or function.kind == "lambda"
        if _has_traits(context, argument.value, mask | (_ArgumentTraits.BORROWED if may_invalidate else 0)):
            return "an argument holds a borrow, borrowed storage or a handle"
    return None


def _may_fill_pointer_array(site: CallSite) -> bool:
    """Return True if the callee can write a local array of pointers to scalars, such as a list of names.

    After a skipped call, the owners of those pointers would be unknown.
    """
    types = site.context.types
    return any(
        writable
        and type(argument.value) is Ref
        and not heap.get_root_object(argument.value.obj).escaped
        and types.is_pointer(element := types.get_element(argument.type))
        and types[types.get_element(element)].kind == "number"
        for argument, writable in site.get_inputs()
    )


def _may_queue_task(site: CallSite, function: Function) -> bool:
    view = site.context.view
    if not (function.owner and site.arguments):
        return False
    has_callable = any(is_callable_wrapper(view, it.type) or view.types.is_callable(it.type) for it in site.arguments)
    return has_callable and find_thread_member(view, function.owner) is not None


def _is_nested_utility_call(site: CallSite, function: Function) -> bool:
    """Return True if code that cannot reach the tracked library calls `function` with nothing that the library has
    borrowed, and receives no pointer as its result. Within the step budget, `function` must also be large.
    """
    context, view, frames = site.context, site.context.view, site.context.stack.frames
    if not frames or view.can_reach_tracked(frames[-1].function) or context.types.has_pointer(function.result_type):
        return False
    is_within_budget = context.budget.step_count < context.budget.inline_budget
    if is_within_budget and view.get_footprint(function).statement_count <= limits.MAX_UTILITY_STATEMENT_COUNT:
        return False
    mask = _ArgumentTraits.INVALID | _ArgumentTraits.LENT
    return not (
        any(_has_traits(context, it.value, mask) for it, _ in site.get_inputs())
        or _may_write_borrowed_global(context, function)
    )


def has_tracked_input(site: CallSite) -> bool:
    """Return True if a callee, whatever its body, could invalidate, release or retain a tracked pointer."""
    context = site.context
    for argument, writable in site.get_inputs():
        if type(value := argument.value) is not Ref:
            continue
        if heap.get_obligation(context, value.obj) and not context.types.is_object(value.obj.type):
            return True  # it may become a tensor's buffer
        cells = (cell for _, cell in heap.iter_reachable_cells(context, heap.get_extent(value), lambda ref: True))
        for cell in (value, *cells):
            if type(cell) is Moved or (type(cell) is Ref and heap.is_tracked(context, cell.obj)):
                return True
            if type(cell) is Ref and (cell.obj.first_borrow or (writable and _may_be_lent(site, argument, cell.obj))):
                return True
    # A predicate matters in the function that releases the handle, and not in the predicates that this one calls.
    caller = context.stack.frames[-1].function if context.stack.frames else None
    is_releasing = caller is None or context.view.may_free(caller) or context.view.can_reach_tracked(caller)
    return is_releasing and _may_select_cleanup_path(site, site.result.type)


def _may_be_lent(site: CallSite, argument: Actual, obj: Obj) -> bool:
    """Return True if the call may invalidate a pointer into `obj`, which `argument` reaches, that is lent later.

    A callee does not free an object that it gets by reference or through a member, unless nothing else owns it.
    """
    context, value = site.context, argument.value
    if type(value) is Ref and value.obj is obj and (argument.mode != "value" or len(value.path) > 1):
        is_plain = context.types.get_definition(obj.type) and not context.types.is_tracked_owner(obj.type)
        if is_plain and not heap.get_obligation(context, obj):
            return False
    return isolation.is_pointed_into(context, obj)


def _may_select_cleanup_path(site: CallSite, result_type: TypeId | None) -> bool:
    """Return True if the result may depend on a constant argument or a flag while a release obligation is open.

    A helper that turns an error value into a flag decides whether the caller drops the handle.
    """
    context = site.context
    result = context.types[result_type]
    if result.kind not in ("number", "pointer") or result.name in ("float", "double"):
        return False
    if site.callee.const and not site.arguments and result.name == "bool":
        # It may repeat the test under which a handle was acquired, or a value was moved.
        return context.state.has_obligation() or _has_conditional_move(context)
    values = (
        arithmetic.resolve_constant(context.state.path_condition, load_argument_value(context, it))
        for it in site.arguments
        if not context.types.is_object(it.type)
    )
    return any(type(value) is int for value in values) and context.state.has_obligation()


def _has_conditional_move(context: AnalysisContext) -> bool:
    cells = context.state.iter_cells() if any(context.flow.arms_with_moves) else ()
    return any(type(cell) is Moved and cell.arm for cell in cells)


def _is_accessor(site: CallSite, function: Function) -> bool:
    """Return True if `function` is a getter or setter: cheap to inline, and it may propagate a flag, size or
    reference.
    """
    result = site.context.types[function.result_type]
    is_small = (
        len(function.body.body) <= limits.MAX_ACCESSOR_STATEMENT_COUNT
        and len(function.references) <= limits.MAX_ACCESSOR_REFERENCE_COUNT
    )
    return is_small and function.kind != "constructor" and result.name not in ("float", "double")


def _has_traits(context: AnalysisContext, value: AbstractValue, mask: _ArgumentTraits) -> bool:
    if type(value) is not Ref:
        return type(value) is Moved
    cells = heap.iter_reachable_cells(context, heap.get_extent(value), lambda ref: True)
    is_view = value.loan or heap.is_tracked(context, value.obj)
    if _has_pointer_traits(context, value, mask if is_view else mask & _ArgumentTraits.INVALID_OR_OWNED):
        return True
    return any(
        type(cell) is Moved or (type(cell) is Ref and _has_pointer_traits(context, cell, mask)) for _, cell in cells
    )


def _has_pointer_traits(context: AnalysisContext, ref: Ref, mask: _ArgumentTraits) -> bool:
    obj = ref.obj
    if ref.invalidation or (heap.get_obligation(context, obj) and _ArgumentTraits.OWNED in mask):
        return True
    if _ArgumentTraits.VIEW in mask and ref.ownership == "points" and not ref.loan and obj.kind and obj.kind.part:
        return True
    if _ArgumentTraits.LENT in mask and obj.first_borrow and isolation.is_pointed_into(context, obj):
        return True
    if _ArgumentTraits.POINTER in mask and ref.ownership == "shares" and (obj.first_borrow or obj.origin):
        return True
    if _ArgumentTraits.POINTER in mask and (
        obj.kind or (ref.ownership == "points" and (ref.history or obj.variable or obj.origin))
    ):
        return True
    return _ArgumentTraits.BORROWED in mask and (
        obj.first_borrow is not None or isolation.is_pointed_into(context, obj)
    )
