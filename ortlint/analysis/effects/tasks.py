"""Handlers for the model effects that start, detach and join tasks, and the recognition of a thread pool's queue.

A task that never waits is executed where it starts, which is one of its valid schedules. Any other is executed on a
copy of the state, and what it wrote is havocked. In both cases it borrows what it used until it is joined.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ortlint.analysis.domain import heap, tasks
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import (
    Actual,
    Address,
    FunctionValue,
    GhostField,
    Loan,
    Obj,
    Ref,
    Unknown,
    get_part,
)
from ortlint.analysis.effects.task_uses import Use, UseRecorder, is_data_pointer, list_reachable_objects
from ortlint.analysis.execution import construction, inlining, obligations
from ortlint.analysis.execution.call_site import CallSite, make_reference_argument
from ortlint.analysis.execution.context import AnalysisContext, CallOutcomes, PathTerminated
from ortlint.analysis.execution.destruction import havoc_memory
from ortlint.analysis.execution.invocations import resolve_invocation
from ortlint.analysis.program.imports import iter_missing_definitions
from ortlint.analysis.program.thread_pools import find_thread_member, is_callable_wrapper
from ortlint.ir.unit import Function
from ortlint.models.effects import Effect
from ortlint.ownership import Step

_ARGUMENTS = GhostField("arguments")  # the copies that a task owns
_NO_WAIT = GhostField("no wait")  # a cell of `pending`, which any wait discards
_QUEUED = GhostField("queued")  # the tasks of a pool, stored beside its threads


class _Invocation(NamedTuple):
    function: Function
    this: Address | None
    arguments: Sequence[Actual]


def apply_spawn(site: CallSite, effect: Effect) -> None:
    """Start a task that calls the first argument of `effect.object` with the others.

    The slot `effect.using` of the task then points to its result.
    """
    assert effect.object
    if not _fork_on_status(site):
        return
    context, slot = site.context, site.get_slot(effect.subject)
    task, passed = heap.allocate_object(context, None, _make_start_step(site), ""), site.get_actuals(effect.object)
    copies = [_copy_argument(context, task, index, argument) for index, argument in enumerate(passed)]
    result = None
    if effect.using:
        result = heap.allocate_object(context, context.types.get_element(slot.type), None, "")
        heap.write_value(context, (task, (get_part(effect.using.steps[-1][1]),)), Ref(result, (0,), "shares"))
    owned_objects = _list_owned_objects(context, task)
    invocation = _resolve_invocation(context, copies)
    uses: Iterable[Use]
    if invocation and _may_reach_tracked(context, invocation, task):
        uses = _execute_task(context, invocation, task, owned_objects, result)
    else:
        uses = _escape_task(site, task, owned_objects, copies, is_known=invocation is not None)
    _store_loans(context, task, uses, effect.need)
    if slot.address:
        heap.write_value(context, slot.address, Ref(task, (0,), "owns"))
    else:
        _detach_task(context, task)


def _make_start_step(site: CallSite) -> Step:
    return site.context.make_step("borrow", detail=site.name)


def _fork_on_status(site: CallSite) -> bool:
    """If the call returns a number, add a path on which it is an error code. Return False on that path."""
    context, status, outcomes = site.context, site.result.address, site.context.flow.outcomes
    if not (status and outcomes and context.types[site.result.type].kind == "number"):
        return True
    failure = (site.callee.name, None, status)
    has_failed = outcomes.replayed is not None and outcomes.replayed[0] == failure
    outcomes.alternatives.append((failure, context.state))
    heap.write_value(context, status, int(has_failed))
    return not has_failed


def _copy_argument(context: AnalysisContext, task: Obj, index: int, argument: Actual) -> Actual:
    """Give `task` a decayed copy of `argument`, and return it as the task passes it on."""
    types = context.types
    copy = heap.allocate_object(context, argument.type, None, "")
    heap.write_value(context, (task, (_ARGUMENTS, index)), Ref(copy, (0,), "owns"))
    if types[argument.type].kind == "record":
        construction.construct_value(context, (copy, (0,)), argument.type, [argument])
        return make_reference_argument(context, (copy, (0,)), argument.type, move=True)
    is_function = type(argument.value) is FunctionValue
    value = argument.value if is_function else construction.load_argument_value(context, argument)
    heap.write_value(context, (copy, (0,)), value)
    return Actual(value, argument.type, "value", argument.loc)


def _list_owned_objects(context: AnalysisContext, root: Obj) -> dict[Obj, None]:
    return list_reachable_objects(context, [root], lambda ref: ref.ownership != "points")


def _resolve_invocation(context: AnalysisContext, arguments: Sequence[Actual]) -> _Invocation | None:
    """Return the call that `std::invoke` makes of `arguments`, or None if its body is unknown."""
    call = resolve_invocation(context, arguments[0].value, arguments[1:])
    if call is None:
        return None
    function = inlining.resolve_callee(context, call.symbol, call.receiver, call.is_virtual)
    if function is None:
        context.entry.imports.update(iter_missing_definitions(context.view, [call.symbol], required=False))
        return None
    passed = call.arguments
    if function.parameter_count > len(passed):  # a stop token
        token = function.locals[bool(function.owner)]
        passed = [Actual(Unknown(), context.types.remove_reference(token.type), "value", token.loc), *passed]
    this = heap.resolve_pointer(context, call.receiver.value) if call.receiver else None
    return _Invocation(function, this if function.owner else None, passed)


def _may_reach_tracked(context: AnalysisContext, invocation: _Invocation, root: Obj) -> bool:
    function = invocation.function
    if context.view.can_reach_tracked(function) or context.types.has_pointer(function.result_type):
        return True
    return any(
        obj.tracked or obj.first_borrow or context.types.has_tracked_object(obj.type)
        for obj in list_reachable_objects(context, [root], lambda ref: True)
    )


def _escape_task(
    site: CallSite, task: Obj, owned_objects: dict[Obj, None], copies: Sequence[Actual], is_known: bool
) -> list[Use]:
    """Give the arguments of `task` to code that is not executed. Return the buffers that its own tensors borrow."""
    context = site.context
    cells = [cell for obj in owned_objects for cell in heap.get_cells(context, obj).values() if type(cell) is Ref]
    uses = [
        Use(cell, "buffer", is_locked=False)
        for cell in cells
        if cell.loan and cell.loan.role == "buffer" and not cell.invalidation and cell.obj not in owned_objects
    ]
    if not is_known:
        reason = f"it is passed to `{site.name}` with a function whose body is not analysed; add its source"
        context.checker.on_loss(context, reason, [task])
    construction.escape_arguments(context, copies)
    return uses


def _execute_task(
    context: AnalysisContext,
    invocation: _Invocation,
    root: Obj,
    owned_objects: dict[Obj, None],
    result: Obj | None = None,
    can_start: bool = True,
) -> list[Use]:
    """Apply the effects of the task whose arguments are in `root`, and return the uses that it must borrow for.

    Unless it `can_start` at once, it is treated as one that waits.
    """
    flow, outer = context.flow, context.flow.observes_reads
    flow.observes_reads = outer or _has_tracked_raw_pointer(context, root)
    try:
        return _record_task_uses(context, invocation, root, owned_objects, result, can_start)
    finally:
        flow.observes_reads = outer


def _has_tracked_raw_pointer(context: AnalysisContext, root: Obj) -> bool:
    """Return True if `root` reaches a pointer to tracked data, which can be read without a library call."""
    cells = (cell for _, cell in heap.iter_reachable_cells(context, (root, ()), _is_program_memory))
    return any(type(it) is Ref and it.ownership == "points" and it.history and is_data_pointer(it) for it in cells)


def _record_task_uses(
    context: AnalysisContext,
    invocation: _Invocation,
    root: Obj,
    owned_objects: dict[Obj, None],
    result: Obj | None,
    can_start: bool,
) -> list[Use]:
    def list_roots() -> list[Obj]:
        return [root, *context.objects.globals.values()]  # a global is added on its first use

    recorder, copy = UseRecorder(context, owned_objects), context.fork()
    shared_objects = [
        it for it in list_reachable_objects(context, list_roots(), _is_program_memory) if it not in owned_objects
    ]
    for obj in shared_objects:
        heap.havoc_scalars(copy, (obj, ()))  # such as the size of a queue that is still empty
    copy.state.discard_cells(copy.objects.pending)
    heap.write_value(copy, (copy.objects.pending, (_NO_WAIT,)), True)
    start = copy.state.fork()
    final_states = _list_final_states(recorder.observe(copy, is_speculative=True), invocation)
    may_wait = not final_states or any(
        (_NO_WAIT,) not in it.get_written_cells(copy.objects.pending) for it in final_states
    )
    if can_start and not may_wait:
        recorder, before = UseRecorder(context, owned_objects), context.fork()
        destination = (result, (0,)) if result else None
        context.interpreter.invoke_function(recorder.observe(context, is_speculative=False), *invocation, destination)
        return list(recorder.iter_unguarded_uses(before, list_roots(), may_wait=False))
    found = list(recorder.iter_unguarded_uses(context, list_roots(), may_wait))
    if can_start:
        obligations.drop_reachable_obligations(context, (root, ()))
    if final_states:
        _havoc_written_memory(context, shared_objects, start, final_states)
    else:
        havoc_memory(context, (root, ()), depth=3 if can_start else 0)
    heap.write_value(context, (root, (tasks.MAY_WAIT,)), True)
    return found


def _is_program_memory(ref: Ref) -> bool:
    return not (ref.loan or ref.obj.kind)


def _list_final_states(context: AnalysisContext, invocation: _Invocation) -> list[State]:
    """Execute `invocation`. Return no state if it does not return or is past a bound."""
    outer = context.flow.outcomes
    context.flow.outcomes = outcomes = CallOutcomes(context.state)
    try:
        with suppress(PathTerminated):
            if context.interpreter.invoke_function(context, *invocation):
                return [context.state, *(state for _, state in outcomes.alternatives)]
    finally:
        context.flow.outcomes = outer
    return []


def _havoc_written_memory(
    context: AnalysisContext, objects: Iterable[Obj], start: State, final_states: Sequence[State]
) -> None:
    for obj in objects:
        for state in final_states:
            cell_paths, scalar_paths = state.find_changed_paths(start, obj)
            for path in cell_paths:
                havoc_memory(context, (obj, path), depth=0)
            for path in scalar_paths:
                if type(heap.peek_value(context, (obj, path))) is not Ref:
                    heap.write_unknown(context, (obj, path))


def _store_loans(context: AnalysisContext, task: Obj, uses: Iterable[Use], need: frozenset[str]) -> None:
    assert task.origin
    for index, (ref, role, _) in enumerate(uses):
        # A pointer that the task took itself has no history before its start.
        is_earlier_borrow = ref.loan and ref.history and ref.loan.role and not _is_within(context, ref, task.origin)
        history = (*ref.history, task.origin) if is_earlier_borrow else (task.origin,)
        loan = Ref(ref.obj, ref.path, "points", history, Loan(role, need | {tasks.TASK_NEED}))
        heap.write_value(context, (context.objects.pending, (task, index)), loan)


def _is_within(context: AnalysisContext, ref: Ref, start: Step) -> bool:
    """Return True if the last step of `ref` was executed by a callee of the call at `start`."""
    depth, frames = len(context.stack.frames), context.stack.get_frames(ref.history[-1])
    return len(frames) > depth and frames[depth].call_loc == start.loc


def _detach_task(context: AnalysisContext, task: Obj) -> None:
    if any(tasks.iter_task_loans(context, task)):
        heap.write_value(context, (context.objects.pending, (task, tasks.DETACHED)), True)


def apply_disown(site: CallSite, effect: Effect) -> None:
    """Let the task of `effect.subject` run without an owner. Its arguments stay alive."""
    slot = site.get_slot(effect.subject)
    if slot.address:
        if type(task := heap.peek_value(site.context, slot.address)) is Ref:
            _detach_task(site.context, task.obj)
        heap.write_value(site.context, slot.address, 0)


def apply_await(site: CallSite, effect: Effect) -> None:
    """Wait for the task of `effect.subject`. That is no wait for another task that has its own thread or future."""
    context, slot = site.context, site.get_slot(effect.subject)
    task = heap.peek_value(context, slot.address) if slot.address else None
    if type(task) is Ref and heap.peek_value(context, (task.obj, (_ARGUMENTS, 0))):
        tasks.retain_owned_tasks(context, lambda other: other is not task.obj and not _is_queued(context, other))
    else:
        context.state.discard_cells(context.objects.pending)
        _drop_queued_borrows(context)


def _drop_queued_borrows(context: AnalysisContext) -> None:
    """Havoc the borrows in the requests that were queued for a worker, which the wait may have been for."""
    variables = (it for frame in context.stack.frames for it in frame.variables if it)
    targets = (heap.peek_value(context, (it, ())) for it in variables if context.types.is_pointer(it.type))
    roots = [
        it.obj
        for it in targets
        if type(it) is Ref and find_thread_member(context.view, get_type_at(context.types, (it.obj, it.path)))
    ]
    owned_objects = list_reachable_objects(
        context, [*roots, *context.objects.globals.values()], lambda ref: ref.ownership != "points"
    )
    blocks = [it for it in owned_objects if it.deallocator == heap.CONTAINER_DEALLOCATOR]
    for obj in list_reachable_objects(context, blocks, lambda ref: ref.ownership != "points"):
        for path, cell in list(heap.get_cells(context, obj).items()):
            is_borrow = type(cell) is Ref and (cell.loan.role == "buffer" if cell.loan else cell.obj.variable)
            if is_borrow and type(cell) is Ref and not cell.invalidation and cell.obj not in owned_objects:
                havoc_memory(context, (obj, path), depth=0)


def _is_queued(context: AnalysisContext, task: Obj) -> bool:
    return any(_QUEUED in path for _, path in tasks.list_owner_addresses(context, task))


def apply_guard(site: CallSite, effect: Effect) -> None:
    if address := site.get_slot(effect.subject).address:
        heap.write_value(site.context, heap.extend_address(address, tasks.LOCKED), True)


def queue_pool_task(site: CallSite) -> None:
    """If the library call at `site` queues a callable in a class that owns threads, start it as a task."""
    context, receiver = site.context, site.receiver
    types = context.types
    if not (receiver and is_callable_wrapper(context.view, types.get_element(receiver.type))) or site.callee.const:
        return
    queue = receiver.value
    if type(queue) is not Ref or not (threads := _find_pool_threads(context, (queue.obj, queue.path))):
        return
    callable_ = site.arguments[-1].value if site.arguments else None
    invocation = _resolve_invocation(context, site.arguments[-1:]) if site.arguments else None
    if not (invocation and type(callable_) is Ref):
        heap.erase_cells(context, heap.extend_address(threads, _QUEUED))  # the call may run or cancel them
        return
    root = Obj(variable=True)
    cells = heap.get_cells_under(context, (callable_.obj, callable_.path))
    for index, (_, cell) in enumerate(cells):
        heap.write_value(context, (root, (_ARGUMENTS, index)), cell)
    uses = []
    if _may_reach_tracked(context, invocation, root):
        uses = _execute_task(context, invocation, root, _list_owned_objects(context, root), can_start=False)
    context.state.discard_cells(root)
    if uses:
        task = heap.allocate_object(context, None, _make_start_step(site), "")
        _store_loans(context, task, uses, frozenset({"order"}))
        heap.write_value(context, heap.extend_address(threads, _QUEUED, task), Ref(task, (0,), "owns"))


def _find_pool_threads(context: AnalysisContext, queue: Address) -> Address | None:
    """Return the member that holds threads in the innermost object that encloses `queue` and has one."""
    obj, path = queue
    for length in reversed(range(len(path))):
        if name := find_thread_member(context.view, get_type_at(context.types, (obj, path[:length]))):
            return obj, (*path[:length], name)
    return None
