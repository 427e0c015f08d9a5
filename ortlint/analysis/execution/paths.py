"""Operations on lists of paths: mapping, forking, joining, and the exits from a scope."""

from collections.abc import Callable, Iterable, Sequence

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic
from ortlint.analysis.domain.selection import select_states
from ortlint.analysis.domain.state import State, merge_states
from ortlint.analysis.domain.values import Ref, Unknown
from ortlint.analysis.execution.context import AnalysisContext, CallOutcomes, Exit, ImplicitCall, PathTerminated
from ortlint.analysis.execution.evaluate import convert_to_scalar, evaluate_rvalue, fork_on_condition
from ortlint.ir import code
from ortlint.ir.location import Loc

type PathAction = Callable[[AnalysisContext], object]


def apply_to_states(context: AnalysisContext, states: Iterable[State], action: PathAction) -> list[State]:
    """Call `action` with the context of each of `states`, and return those whose path does not terminate."""
    statement = context.statement
    outer = statement.unknown, statement.allocations
    statement.unknown, statement.allocations = Unknown(), {}
    live_states = []
    for state in states:
        try:
            action(context if context.state is state else context.bind(state))
            live_states.append(state)
        except PathTerminated as terminated:
            record_library_exception(context, terminated.thrown)
    statement.unknown, statement.allocations = outer
    return live_states


def apply_with_outcomes(context: AnalysisContext, states: Iterable[State], action: PathAction) -> list[State]:
    """Like `apply_to_states`, but fork a path for each distinct outcome of the callbacks that `action` invokes."""
    flow, outer = context.flow, context.flow.outcomes
    pending = list(states)
    replays: dict[int, tuple[ImplicitCall, State]] = {}

    def apply_action(context: AnalysisContext) -> None:
        start = context.state.fork()
        flow.outcomes = outcomes = CallOutcomes(context.state, replays.get(id(context.state)))
        try:
            action(context)
        finally:
            flow.outcomes = outer
            for alternative in () if outcomes.replayed else outcomes.alternatives:
                pending.append(forked := start.fork())
                replays[id(forked)] = alternative

    return apply_to_states(context, pending, apply_action)


def rank_outcome(state: State, is_cleanup: bool) -> tuple[int, int]:
    """Prefer the final state with the fewest leaks, and then the most cells, or the fewest if `is_cleanup`."""
    return -len(state.leaks), -state.count_cells() if is_cleanup else state.count_cells()


def select_only_outcome(context: AnalysisContext, states: Sequence[State], is_cleanup: bool) -> State:
    """Return the best of the final `states` of an implicit call that cannot fork.

    It cannot stand for an `#if` configuration in which the callee has another effect, so that one is deferred.
    """
    ranks = {id(state): rank_outcome(state, is_cleanup) for state in states}
    selected, possible = max(reversed(states), key=lambda state: ranks[id(state)]), 0
    for state in states:
        possible |= state.configurations
        if ranks[id(state)] == ranks[id(selected)]:
            selected.configurations |= state.configurations
    if deferred := possible & context.entry.configurations & ~selected.configurations:
        context.entry.deferred_configurations.append(deferred)
    return selected


def truncate_disjuncts(context: AnalysisContext, states: list[State], count: int) -> list[State]:
    """Return `count` of `states`, or as many more as it takes to keep every borrow, invalidation and obligation."""
    if len(states) <= count:
        return states
    is_callee = len(context.stack.frames) > 1
    is_exhausted = context.budget.is_exhausted and (is_callee or bool(context.entry.method))
    max_count = limits.MAX_PATH_COUNT
    if is_exhausted:
        max_count = limits.MAX_EXHAUSTED_PATH_COUNT if is_callee else limits.MAX_EXHAUSTED_METHOD_PATH_COUNT
    max_count *= len({state.configurations for state in states})
    # Selecting costs several steps, and states that were all needed in this call usually still are.
    frame = context.stack.frames[-1] if context.stack.frames else None
    if frame and len(states) <= min(frame.needed_path_count, max_count):
        return states
    selection = select_states(states, min(count, max_count), max_count)
    if frame and len(selection.kept) > count:
        frame.needed_path_count = len(selection.kept)
    context.log_decision("limit", "paths", f"kept {len(selection.kept)} of {len(states)}")
    function_name = context.entry.name if is_exhausted else context.function_name
    snapshots = [states[index].take_snapshot() for index in selection.kept] if selection.lost else []
    for index in selection.lost:
        reason = f"more than {max_count} paths hold different pointers"
        lost = list(states[index].iter_new_cells(snapshots))
        context.checker.on_loss(context.bind(states[index]), reason, lost, function_name)
    return [states[index] for index in selection.kept]


def join_states(context: AnalysisContext, states: list[State]) -> list[State]:
    """Join `states`. Fewer combinations of their facts are kept in the callees of a large function."""
    if len(states) < 2:
        return states
    budget, count = context.budget, limits.PATH_COUNT
    if len(context.stack.frames) > 1 and budget.step_count > budget.inline_budget:
        count = limits.MIN_PATH_COUNT
    elif len(context.stack.frames) > 1 and budget.step_count > limits.PATH_REDUCTION_STEP_COUNT:
        count = limits.REDUCED_PATH_COUNT
    return truncate_disjuncts(context, merge_states(states), count)


def partition_states(
    context: AnalysisContext, condition: code.Value, states: list[State]
) -> tuple[list[State], list[State]]:
    taken: list[State] = []
    others: list[State] = []
    for state in states:
        path = context.bind(state)
        scalar = convert_to_scalar(evaluate_rvalue(path, condition))
        truth_value = arithmetic.decide_condition(state.path_condition, scalar)
        if truth_value is None:
            taken += fork_on_condition(path, scalar, True)
            others += fork_on_condition(path, scalar, False)
        else:
            (taken if truth_value else others).append(state)
    return taken, others


def restrict_configurations(states: Sequence[State], mask: int) -> list[State]:
    """Restrict `states` to the `#if` configurations in `mask`, and return those that are possible in one."""
    for state in states:
        state.configurations &= mask
    return [state for state in states if state.configurations]


def record_library_exception(context: AnalysisContext, state: State | None) -> None:
    """Record that a library call throws in `state`. The path continues only if there is an enclosing `catch`."""
    if state and context.flow.try_depth:
        context.flow.exits.append(Exit("throw", state, context.statement.loc))


def pop_exits(context: AnalysisContext, exit_index: int, kind: str) -> list[State]:
    taken = [pending_exit.state for pending_exit in context.flow.exits[exit_index:] if pending_exit.kind == kind]
    if taken:
        context.flow.exits[exit_index:] = [
            pending_exit for pending_exit in context.flow.exits[exit_index:] if pending_exit.kind != kind
        ]
    return taken


def exit_scope(
    context: AnalysisContext, exit_index: int, states: list[State], loc: Loc, clean_up: PathAction
) -> list[State]:
    """Call `clean_up` on `states` and on the pending exits from `exit_index` on, and return the joined `states`."""
    early_exits, outer = context.flow.exits[exit_index:], context.flow.unwinding_jump
    del context.flow.exits[exit_index:]
    by_kind: dict[str, list[Exit]] = {}
    for pending_exit in early_exits:
        by_kind.setdefault(pending_exit.kind, []).append(pending_exit)
    for exits in by_kind.values():
        live_exits = []
        # Each exit destroys all the variables of the scope, so they are selected before that and merged after it.
        selected = truncate_disjuncts(context, [it.state for it in exits], limits.EXIT_COUNT)
        for pending_exit in _filter_exits(exits, selected):
            context.statement.loc, context.flow.unwinding_jump = loc, pending_exit.loc
            if apply_to_states(context, [pending_exit.state], clean_up):
                live_exits.append(pending_exit)
        context.flow.exits += _filter_exits(live_exits, merge_states(it.state for it in live_exits))
    context.flow.unwinding_jump = outer
    return join_states(context, apply_at_scope_end(context, states, loc, clean_up))


def apply_at_scope_end(context: AnalysisContext, states: list[State], loc: Loc, clean_up: PathAction) -> list[State]:
    outer = context.flow.unwinding_jump
    context.statement.loc, context.flow.unwinding_jump = loc, None
    states = apply_to_states(context, states, clean_up)
    context.flow.unwinding_jump = outer
    return states


def _filter_exits(exits: list[Exit], states: list[State]) -> list[Exit]:
    state_ids = set(map(id, states))
    return [pending_exit for pending_exit in exits if id(pending_exit.state) in state_ids]


def has_unwinding_hazard(state: State) -> bool:
    """Return True if destroying the variables of `state` may leak a handle, or release one that has two owners."""
    if state.leaks or state.has_obligation():
        return True
    owned = [it.obj for it in state.iter_cells() if type(it) is Ref and it.obj.kind and it.ownership == "owns"]
    return len(set(owned)) < len(owned)
