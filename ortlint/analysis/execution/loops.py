"""Executes loops by bounded unrolling and widening."""

import itertools
from collections.abc import Sequence
from functools import partial

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.selection import has_same_pointer_facts, is_invalid
from ortlint.analysis.domain.state import CellSnapshot, State
from ortlint.analysis.domain.values import MEMBERSHIP, SIZE, AbstractValue, Moved, Obj, Ref, Unknown
from ortlint.analysis.execution import ranges
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import destroy_variables, havoc_memory
from ortlint.analysis.execution.evaluate import assume_statuses, convert_to_scalar, evaluate_lvalue, evaluate_rvalue
from ortlint.analysis.execution.paths import apply_to_states, join_states, partition_states, pop_exits
from ortlint.analysis.program.loop_summary import ScalarLoopSummary
from ortlint.analysis.program.polling import is_waiting_loop
from ortlint.ir import code
from ortlint.ir.unit import Callee

_NO_CALLEE = Callee("", "function", (), library=True)


def _try_apply_summary(context: AnalysisContext, loop: code.Loop | code.ForEach, states: list[State]) -> bool:
    """If `loop` can only change scalars in `states`, havoc those scalars instead of executing it and return
    True.
    """
    summary = context.view.get_loop_summary(loop)
    if summary is None or context.flow.observes_reads or any(_may_affect_borrows(summary, state) for state in states):
        return False
    apply_to_states(context, states, lambda context: _havoc_written_scalars(context, summary))
    return True


def _havoc_written_scalars(context: AnalysisContext, summary: ScalarLoopSummary) -> None:
    for lvalue in summary.written:
        address = evaluate_lvalue(context, lvalue)
        if context.types[get_type_at(context.types, address)].kind == "number":
            heap.write_unknown(context, address)
        elif lvalue in summary.resized:
            heap.havoc_scalars(context, address)
            heap.write_unknown(context, heap.extend_address(address, SIZE))
        elif not (model := context.types.get_model(get_type_at(context.types, address))) or model.holds == "inline":
            heap.havoc_scalars(context, address)
        elif model.layout == "map":  # an element access may insert a key that was absent
            table = heap.extend_address(address, *MEMBERSHIP)
            for path in [path for path, is_member in heap.list_scalars_under(context, table) if is_member == 0]:
                heap.write_unknown(context, (address[0], path))
        if type(block := heap.peek_value(context, address)) is Ref and context.types[block.obj.type].kind == "number":
            heap.havoc_scalars(context, (block.obj, ()))


def _execute_iteration(
    context: AnalysisContext, body: Sequence[code.Statement], states: list[State], finished: list[State]
) -> list[State]:
    exit_index = len(context.flow.exits)
    context.flow.loop_depth += 1
    outer, context.flow.arm = context.flow.arm, None
    states = context.interpreter.execute_statements(context, body, states) + pop_exits(context, exit_index, "continue")
    context.flow.arm = outer
    context.flow.loop_depth -= 1
    finished += pop_exits(context, exit_index, "break")
    return join_states(context, states)


def _apply_wait(context: AnalysisContext, loop: code.Loop | code.ForEach, states: list[State]) -> None:
    pending = context.objects.pending
    if any(state.get_written_cells(pending) for state in states) and is_waiting_loop(context.view, loop):
        for state in states:
            state.discard_cells(pending)


def execute_loop(context: AnalysisContext, loop: code.Loop, states: list[State]) -> list[State]:
    """Unroll `loop` twice if its trip count is unknown, so that iteration 2 observes the invalidations of iteration
    1.
    """
    if not loop.test_first and loop.condition == code.Const(0):
        finished: list[State] = []
        return join_states(context, _execute_iteration(context, loop.body, states, finished) + finished)
    _apply_wait(context, loop, states)
    if _try_apply_summary(context, loop, states):
        return states
    finished, entry_states = [], [state.fork() for state in states]
    element_count = max((_count_elements_to_last_invalid(context.bind(state)) for state in states), default=0)
    for iteration in itertools.count(1):
        is_decided = False
        if loop.test_first or iteration > 1:
            states, is_decided = _test_loop_condition(context, loop, states, finished)
            apply_to_states(
                context,
                states,
                lambda context: assume_statuses(context, convert_to_scalar(evaluate_rvalue(context, loop.condition))),
            )
        before, branch_index = [state.take_snapshot() for state in states], len(context.flow.branches)
        states = context.interpreter.execute_statements(
            context, loop.step, _execute_iteration(context, loop.body, states, finished)
        )
        if states and iteration < element_count and type(loop.condition) is not code.Const:
            continue
        reached_fixpoint = _is_fixpoint(states, before)
        if iteration == 1 and reached_fixpoint and _has_untaken_branch(context, branch_index):
            for state in states:
                state.widen_scalars(entry_states)
        elif reached_fixpoint or iteration >= (
            limits.MAX_UNROLL_COUNT
            if is_decided and type(loop.condition) is not code.Const
            else limits.DEFAULT_UNROLL_COUNT
        ):
            break
    return join_states(context, finished + _widen_and_exit_loop(context, loop, states, entry_states, bool(finished)))


def _is_fixpoint(states: list[State], before: list[CellSnapshot]) -> bool:
    """Return True if an iteration changed no cell that could lead to a hazard in the next one."""
    return all(state.matches_any(before) for state in states) or has_same_pointer_facts(states, before)


def _has_untaken_branch(context: AnalysisContext, branch_index: int) -> bool:
    branches = set(context.flow.branches[branch_index:])
    return any((arm, True) not in branches for arm, _ in branches)


def _count_elements_to_last_invalid(context: AnalysisContext) -> int:
    """Return the number of iterations in which a counter reaches every element that holds a dangling or moved value."""
    addresses = context.state.find_addresses(is_invalid)
    visited = set[Obj]()
    for obj, _ in addresses:
        if obj.kind and obj not in visited:
            visited.add(obj)
            addresses += [address for address, _ in heap.iter_references(context, obj)]
    keys = (key for obj, path in addresses if not obj.kind for key in path if type(key) is int)
    return min(max(keys, default=0) + 1, limits.MAX_INDEXED_UNROLL_COUNT)


def _test_loop_condition(
    context: AnalysisContext, loop: code.Loop, states: list[State], finished: list[State]
) -> tuple[list[State], bool]:
    live_states: list[State] = []
    is_decided = True
    for state in context.interpreter.execute_statements(context, loop.test, states):
        context.statement.loc = loop.loc
        condition = convert_to_scalar(evaluate_rvalue(context.bind(state), loop.condition))
        truth_value = arithmetic.decide_condition(state.path_condition, condition)
        is_decided &= truth_value is not None
        (finished if truth_value is False else live_states).append(state)
    return live_states, is_decided


def _widen_and_exit_loop(
    context: AnalysisContext, loop: code.Loop, states: list[State], entry_states: list[State], can_exit: bool
) -> list[State]:
    """Exit `loop` in the remaining `states`, widened to cover any number of further iterations."""
    exited: list[State] = []
    states, _ = _test_loop_condition(context, loop, states, exited)
    apply_to_states(context, states, lambda context: _havoc_unvisited_elements(context, entry_states))
    for state in states:
        state.widen_scalars(entry_states)
    looping, widened = (
        partition_states(context, loop.condition, context.interpreter.execute_statements(context, loop.test, states))
        if not loop.test
        else ([], states)
    )
    if exited or widened or can_exit or type(loop.condition) is code.Const:
        return exited + widened
    return looping


def _havoc_unvisited_elements(context: AnalysisContext, entry_states: list[State]) -> None:
    """If the unrolled iterations replaced some elements of an array, havoc the others: later iterations may replace
    them.
    """
    for address in context.state.find_unvisited_elements(entry_states):
        havoc_memory(context, address, depth=0)


def execute_for_each(context: AnalysisContext, loop: code.ForEach, states: list[State]) -> list[State]:
    _apply_wait(context, loop, states)
    if _try_apply_summary(context, loop, states):
        return states
    if (model := context.types.get_model(loop.range_type)) and model.adaptor:
        return _execute_view_loop(context, loop, states)
    plans = [(state, _get_element_pointers(context.bind(state), loop)) for state in states]
    finished: list[State] = []
    groups: dict[tuple[AbstractValue, ...], list[State]] = {}
    for state, pointers in plans:
        groups.setdefault(pointers, []).append(state)
    for pointers, group in groups.items():
        entry_states = [state.fork() for state in group]
        for pointer in pointers:
            before = [state.take_snapshot() for state in group]
            context.statement.loc = loop.loc
            group = _set_cursor(context, loop, pointer, group)
            group = _execute_iteration(context, loop.body, group, finished)
            group = _set_cursor(context, loop, 0, group)
            if not group:
                break
            if _is_fixpoint(group, before) and not (
                type(pointer) is Ref and _has_other_elements(context.bind(group[-1]), pointer)
            ):
                break
        for state in group:
            state.widen_scalars(entry_states)
        finished += group
    return join_states(context, finished)


def _execute_view_loop(context: AnalysisContext, loop: code.ForEach, states: list[State]) -> list[State]:
    """Execute `loop` over a lazy view, which computes each element at the start of its iteration."""
    temporaries: list[Obj] = []

    def bind_view(context: AnalysisContext) -> tuple[CallSite, Slot]:
        view = Slot(evaluate_lvalue(context, loop.range), loop.range_type)
        return CallSite(context, _NO_CALLEE, None, (), Slot(None)), view

    def advance_cursor(context: AnalysisContext, key: AbstractValue) -> None:
        element = ranges.evaluate_element(*bind_view(context), key, temporaries)
        heap.write_value(context, evaluate_lvalue(context, loop.cursor), element.value if element else Unknown())

    groups: dict[tuple[AbstractValue, ...], list[State]] = {}
    for state in states:
        groups.setdefault(tuple(ranges.list_keys(*bind_view(context.bind(state)))), []).append(state)
    finished: list[State] = []
    for keys, group in groups.items():
        entry_states = [state.fork() for state in group]
        for key in keys:
            context.statement.loc = loop.loc
            group = apply_to_states(context, group, partial(advance_cursor, key=key))
            group = _set_cursor(context, loop, 0, _execute_iteration(context, loop.body, group, finished))
            group = apply_to_states(context, group, partial(destroy_variables, variables=temporaries[::-1]))
        for state in group:
            state.widen_scalars(entry_states)
        finished += group
    return join_states(context, finished)


def _set_cursor(
    context: AnalysisContext, loop: code.ForEach, pointer: AbstractValue, states: list[State]
) -> list[State]:
    return apply_to_states(
        context, states, lambda context: heap.write_value(context, evaluate_lvalue(context, loop.cursor), pointer)
    )


def _has_other_elements(context: AnalysisContext, pointer: Ref) -> bool:
    return any(key != pointer.path[-1] for key in heap.get_element_keys(context, heap.get_extent(pointer)))


def _get_element_pointers(context: AnalysisContext, loop: code.ForEach) -> tuple[AbstractValue, ...]:
    site, slot = (
        CallSite(context, _NO_CALLEE, None, (), Slot(None)),
        Slot(evaluate_lvalue(context, loop.range), loop.range_type),
    )
    if not (context.types.get_model(slot.type) or context.types[slot.type].kind == "array"):
        return tuple(Unknown() for _ in range(limits.DEFAULT_UNROLL_COUNT))
    first, size = site.load_content(slot), site.get_size(slot)
    if type(first) is Moved:
        return ()  # a container that was moved from is empty
    context.checker.on_use(context, first)
    if type(first) is not Ref or first.invalidation:
        return (Unknown(),)
    keys = heap.get_element_keys(context, heap.get_extent(first)) if first.path[-1:] == (0,) else []
    constants = {key for key in keys if type(key) is int}
    if type(size) is int and len(constants) == len(keys):
        keys = [*sorted({*constants, *range(min(size, limits.DEFAULT_UNROLL_COUNT))})]
    elif not keys:
        keys = [*range(limits.DEFAULT_UNROLL_COUNT)]
    return tuple(heap.offset_pointer(first, key) for key in keys)


def _may_affect_borrows(summary: ScalarLoopSummary, state: State) -> bool:
    for cell in state.iter_cells():
        if type(cell) is Ref and cell.ownership == "points":
            if cell.invalidation or (
                cell.history and (cell.obj.is_watched or cell.obj.type in summary.reallocated_types)
            ):
                return True
        elif type(cell) is Moved and summary.reads_tracked:
            return True
    return False
