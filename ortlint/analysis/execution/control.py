"""Executes structured statements on a list of states: scopes, branches and jumps."""

from collections.abc import Sequence

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State, merge_states
from ortlint.analysis.domain.values import CONSTRUCTED, Arm
from ortlint.analysis.execution import heuristics, short_circuits
from ortlint.analysis.execution.context import AnalysisContext, Exit
from ortlint.analysis.execution.destruction import destroy_variables, expire_variables
from ortlint.analysis.execution.evaluate import get_global_variable
from ortlint.analysis.execution.paths import (
    apply_at_scope_end,
    apply_to_states,
    exit_scope,
    has_unwinding_hazard,
    join_states,
    partition_states,
    pop_exits,
    restrict_configurations,
    truncate_disjuncts,
)
from ortlint.ir import code


def execute_block(context: AnalysisContext, block: code.Block, states: list[State]) -> list[State]:
    exit_index, variables = len(context.flow.exits), context.stack.frames[-1].variables
    entering_count = len(states)
    states = context.interpreter.execute_statements(context, block.body, states)
    used = [obj for index in reversed(block.locals) if (obj := variables[index])]
    if not used:
        return states
    for index in block.locals:
        variables[index] = None

    def destroy_locals(context: AnalysisContext) -> None:
        destroy_variables(context, used)

    if any(context.types.has_noreturn_destructor(obj.type) for obj in used):
        states = []
    has_jump = len(context.flow.exits) > exit_index
    if not has_jump and len(states) == 1 and states[0].try_discard_scalar_variables(used):
        return states
    # The end of an expression rarely makes paths equal, so they are joined only if it has added some.
    if has_jump or len(states) > entering_count or any(obj.name for obj in used):
        states = exit_scope(context, exit_index, states, block.loc, destroy_locals)
    else:
        states = apply_at_scope_end(context, states, block.loc, destroy_locals)
    expire_variables(used)
    return states


def execute_if(context: AnalysisContext, statement: code.If, states: list[State]) -> list[State]:
    if type(statement.condition) is code.Configuration:
        mask = context.view.program.select_configurations(statement.condition)
        return _execute_variants(context, ((mask, statement.then), (~mask, statement.otherwise)), states)
    left_operand = short_circuits.find_left_operand(context, statement, states)
    taken, others = partition_states(context, statement.condition, states)
    if context.flow.loop_depth and type(statement.condition) is not code.Const:
        # The code after an `if` that ends in a jump is its other arm.
        has_otherwise = statement.otherwise or any(type(it) is code.Jump for it in statement.then)
        arms = (True, statement.then, taken), (False, has_otherwise, others)
        context.flow.branches += [((statement.loc, truth), bool(paths)) for truth, body, paths in arms if body]
    then = _execute_arm(context, (statement.loc, True), statement.then, taken, states)
    otherwise = _execute_arm(context, (statement.loc, False), statement.otherwise, others, states)
    if left_operand is not None and then and otherwise:
        return short_circuits.join_operands(context, statement, left_operand, then, otherwise)
    return join_states(context, then + otherwise)


def _execute_variants(
    context: AnalysisContext, variants: Sequence[tuple[int, Sequence[code.Statement]]], states: list[State]
) -> list[State]:
    """Execute each body in `variants` on the paths that are possible in one of the configurations of its mask."""
    final_states = []
    for mask, body in variants:
        entering = restrict_configurations(
            [it.fork() for it in states if it.configurations & mask], mask & context.entry.configurations
        )
        final_states += context.interpreter.execute_statements(context, body, entering)
    return join_states(context, final_states)


def _execute_arm(
    context: AnalysisContext,
    arm: Arm,
    body: Sequence[code.Statement],
    states: list[State],
    unforked_states: list[State],
) -> list[State]:
    """Execute `body`. If the condition is decided, `states` are among `unforked_states` and are never dropped."""
    if not (body and states):
        return states
    if arm in context.flow.arms_with_moves:
        states = [
            it
            for it in states
            if any(it is other for other in unforked_states) or not heuristics.is_repeated_move(context.bind(it), arm)
        ]
    outer, context.flow.arm = context.flow.arm, arm
    states = context.interpreter.execute_statements(context, body, states)
    context.flow.arm = outer
    return states


def execute_jump(context: AnalysisContext, jump: code.Jump | code.Goto, states: list[State]) -> list[State]:
    kind = f"goto {jump.label}" if isinstance(jump, code.Goto) else jump.kind
    for state in states:
        if kind == "throw":
            if not (context.flow.try_depth or has_unwinding_hazard(state)):
                continue
            state.thrown = context.make_step("use", detail="throw")
        context.flow.exits.append(Exit(kind, state, jump.loc))
    return []


def execute_try(context: AnalysisContext, statement: code.Try, states: list[State]) -> list[State]:
    exit_index, entry_states = len(context.flow.exits), [state.fork() for state in states]
    context.flow.try_depth += 1
    states = context.interpreter.execute_statements(context, statement.body, states)
    context.flow.try_depth -= 1
    caught = truncate_disjuncts(
        context, merge_states(pop_exits(context, exit_index, "throw")), limits.CAUGHT_PATH_COUNT
    )
    if not caught:
        caught = truncate_disjuncts(context, entry_states, 1)
        for state in caught:
            state.suppress_leaks = True
    for handler in statement.handlers:
        entering = [state.fork() for state in caught]
        for state in entering:
            state.thrown = None
        states = states + context.interpreter.execute_statements(context, [handler], entering)
    return join_states(context, states)


def execute_static_init(context: AnalysisContext, statement: code.StaticInit, states: list[State]) -> list[State]:
    variable = get_global_variable(context, statement.symbol)
    variable.escaped = False
    guard_address = context.objects.library, (CONSTRUCTED, statement.symbol)
    done = [state for state in states if state.has_scalar(guard_address)]
    first = apply_to_states(
        context,
        [state for state in states if state not in done],
        lambda context: heap.write_value(context, guard_address, 1),
    )
    constructed = context.interpreter.execute_statements(context, statement.body, first)
    for state in constructed:
        state.constructed_statics += (variable,)
    return join_states(context, done + constructed)
