"""Forks the paths of a virtual call, one for each override that it may run."""

from collections.abc import Iterator

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import DYNAMIC_TYPE, AbstractValue, Actual, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.evaluate import evaluate_argument
from ortlint.analysis.execution.inlining import STEP_BUDGET, list_overrides, resolve_callee
from ortlint.analysis.execution.paths import apply_to_states
from ortlint.ir import code
from ortlint.ir.unit import Function


def fork_on_overrides(context: AnalysisContext, call: code.Call, states: list[State]) -> list[State]:
    """Return `states`, with a path for each class of the receiver of `call` where a tracked pointer crosses the call.

    The receiver keeps that class, so that later calls on it agree.
    """
    symbol, receiver_argument = call.callee, call.receiver
    if not (symbol and receiver_argument and symbol in context.view.program.overriders):
        return states
    bodies = list_overrides(context, symbol, receiver_argument.type)
    if len(bodies) < 2:
        return states
    forked: list[State] = []

    def fork_path(context: AnalysisContext) -> None:
        receiver = evaluate_argument(context, receiver_argument)
        target = receiver.value
        if type(target) is not Ref or target.invalidation or resolve_callee(context, symbol, receiver, virtual=True):
            return
        arguments = [evaluate_argument(context, argument) for argument in call.arguments]
        crossing = [it.value for it in arguments if _is_tracked_argument(context, it, bodies)]
        if not crossing:
            return
        if obstacle := _find_obstacle(context, bodies):
            name = context.view.program.callees[symbol].name
            context.log_decision("limit", name, obstacle)
            context.checker.on_loss(
                context,
                f"the overrides of `{name}` are not followed because {obstacle}",
                [*crossing, *_iter_borrows(context, crossing)],
                context.entry.name if obstacle == STEP_BUDGET else "",
            )
            return
        paths = [context, *(context.fork() for _ in bodies[1:])]
        for path, body in zip(paths, bodies, strict=True):
            heap.write_value(path, (target.obj, (*target.path, DYNAMIC_TYPE)), body.owner)
        forked.extend(path.state for path in paths[1:])

    return apply_to_states(context, states, fork_path) + forked


def _iter_borrows(context: AnalysisContext, pointers: list[AbstractValue]) -> Iterator[Ref]:
    """Yield the borrows of the storage that `pointers` reach, which an override may invalidate."""
    for pointer in (it for it in pointers if type(it) is Ref):
        cells = (it for _, it in heap.iter_reachable_cells(context, heap.get_extent(pointer), lambda ref: not ref.loan))
        for target in (it.obj for it in (pointer, *cells) if type(it) is Ref and it.obj.first_borrow):
            yield from (ref for _, ref in heap.iter_references(context, target) if ref.loan)


def _find_obstacle(context: AnalysisContext, bodies: list[Function]) -> str | None:
    if len(bodies) > limits.MAX_OVERRIDE_COUNT:
        return f"there are more than {limits.MAX_OVERRIDE_COUNT}; call it on an object of a known class"
    if context.budget.step_count > context.budget.inline_budget:
        return STEP_BUDGET
    return None


def _is_tracked_argument(context: AnalysisContext, argument: Actual, bodies: list[Function]) -> bool:
    """Return True if `argument` holds a borrow or handle, or is storage that is borrowed or that `bodies` may lend."""
    value = argument.value
    if type(value) is not Ref or value.invalidation:
        return False
    if heap.get_obligation(context, value.obj) or value.obj.first_borrow:
        return True
    cells = [it for _, it in heap.iter_reachable_cells(context, heap.get_extent(value), lambda ref: True)]
    if any(type(it) is Ref and (it.obj.first_borrow or it.loan) for it in cells):
        return True
    types = context.types
    pointee = types.get_element(argument.type) if argument.mode == "value" else argument.type
    is_own_buffer = types.is_pointer_free(pointee) and not heap.get_root_object(value.obj).escaped
    is_number = argument.mode != "value" and types[pointee].kind == "number"
    return is_own_buffer and not is_number and any(map(context.view.has_tracked_use, bodies))
