"""Dispatches statements, and inlines calls to the project's functions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import make_party_at
from ortlint.analysis.domain.state import State, merge_states
from ortlint.analysis.domain.values import (
    AbstractValue,
    Actual,
    Address,
    Derived,
    Frame,
    FunctionValue,
    Ref,
)
from ortlint.analysis.execution import control, inlining, loops, obligations
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext, PathTerminated
from ortlint.analysis.execution.copy_move import mark_constructed
from ortlint.analysis.execution.destruction import (
    destroy_variable,
    destroy_variables,
    expire_variables,
    make_invalidation,
    store_value,
)
from ortlint.analysis.execution.dispatch import fork_on_overrides
from ortlint.analysis.execution.evaluate import evaluate_argument, evaluate_lvalue, evaluate_rvalue
from ortlint.analysis.execution.imports import record_call
from ortlint.analysis.execution.invocations import resolve_invocation
from ortlint.analysis.execution.member_framing import hide_unaccessed_members
from ortlint.analysis.execution.paths import (
    apply_to_states,
    apply_with_outcomes,
    exit_scope,
    join_states,
    pop_exits,
    rank_outcome,
    record_library_exception,
    restrict_configurations,
    select_only_outcome,
    truncate_disjuncts,
)
from ortlint.analysis.execution.prologue import Binding, bind_parameters, construct_members
from ortlint.analysis.execution.skipping import has_unsafe_pointer, skip_statement
from ortlint.analysis.execution.statements import execute_simple_statement
from ortlint.ir import code
from ortlint.ir.unit import Callee, Function

_UNKNOWN_CALLEE = Callee("", "function", (), library=False)


class StepLimitExceeded(Exception):
    pass


def execute_statements(
    context: AnalysisContext, statements: Sequence[code.Statement], states: list[State]
) -> list[State]:
    exit_index, is_callee = len(context.flow.exits), len(context.stack.frames) > 1
    residues, is_skipping = context.view.residues, False
    if len(states) == 1 and states[0] is not context.state:
        context = context.bind(states[0])  # once, instead of for each statement
    for statement in statements:
        if type(statement) is code.Label:
            states = join_states(context, states + pop_exits(context, exit_index, f"goto {statement.name}"))
            is_skipping = False
        elif states:
            context.statement.loc = statement.loc
            residue = residues.get(id(statement))
            if is_skipping := residue is not None and (is_skipping or not has_unsafe_pointer(context, states)):
                skip_statement(context, statement, residue, states)
                continue
            context.budget.step_count += len(states)
            if is_callee and (context.flow.loop_depth or len(states) > 1):
                context.budget.repeated_step_count += len(states)
            context.checker.on_statement(context, statement, states)
            states = _STATEMENT_HANDLERS.get(type(statement), execute_simple_statement)(context, statement, states)
    if context.budget.step_count > limits.MAX_STEPS:
        raise StepLimitExceeded
    return states


def _execute_call(context: AnalysisContext, call: code.Call, states: list[State]) -> list[State]:
    entering: dict[int, tuple[Function, list[Binding]]] = {}

    def dispatch_call(context: AnalysisContext) -> None:
        receiver = evaluate_argument(context, call.receiver) if call.receiver else None
        arguments = [evaluate_argument(context, argument) for argument in call.arguments]
        result = evaluate_lvalue(context, call.result) if call.result else None
        symbol = call.callee
        if call.target and type(target := evaluate_rvalue(context, call.target)) is FunctionValue:
            symbol = target.callee
        old = heap.peek_value(context, result) if result else None
        function = _apply_call(context, symbol, receiver, arguments, Slot(result, call.result_type), call.virtual, call)
        if result and type(old) is Ref and old.ownership == "points" and not (function or old.invalidation):
            obligations.drop_raw_pointer(
                context, old, make_invalidation(context, "replace", make_party_at(context, result))
            )
        if function:
            this = receiver.value if receiver else Ref(*result) if result else None
            entering.setdefault(id(function), (function, []))[1].append(Binding(context.state, this, arguments))

    if call.virtual:
        states = fork_on_overrides(context, call, states)
    apply = apply_with_outcomes if context.view.may_call_back(call) else apply_to_states
    states = apply(context, states, dispatch_call)
    for function, bindings in entering.values():
        states = [state for state in states if all(state is not binding.state for binding in bindings)]
        states += execute_function(
            context, function, bindings, lambda context: evaluate_lvalue(context, call.result) if call.result else None
        )
    return states


def _apply_call(
    context: AnalysisContext,
    symbol: code.Symbol | None,
    receiver: Actual | None,
    arguments: Sequence[Actual],
    result: Slot,
    virtual: bool,
    statement: code.Call | None = None,
) -> Function | None:
    """Apply the effects of a call, or return the callee's body if it should be inlined."""
    callee = context.view.program.callees.get(symbol or "", _UNKNOWN_CALLEE)
    site = CallSite(context, callee, receiver, arguments, result, bool(symbol) and context.view.is_tracked_call(symbol))
    function = inlining.resolve_callee(context, symbol, receiver, virtual) if symbol else None
    site.has_body, site.statement = function is not None, statement
    if virtual and receiver and context.types.has_tracked_object(result.type):
        this = receiver.value
        context.entry.has_assumed_override |= type(this) is not Ref or this.obj.escaped or this.obj.parent is not None
    model = context.view.find_call_model(callee, arguments, defined=site.has_body)
    reason = inlining.find_inline_reason(site, function) if function and not model else None
    if symbol and callee is not _UNKNOWN_CALLEE and not callee.library and (not model or model.unless_defined):
        record_call(site, symbol, function, virtual, is_skipped=function is not None and not reason)
    if model or (callee.library and not function and not virtual):
        context.log_decision("call", callee.name, "modelled" if model else "library: no model")
        context.stack.in_unmodelled_call = model is None
        context.effects.apply_library_call(site, model)
        context.stack.in_unmodelled_call = False
        record_library_exception(context, site.thrown)
    elif function is None:
        context.log_decision("call", callee.name, "unknown: no single override" if virtual else "unknown: no body")
        context.effects.apply_unknown_call(site)
    elif not reason:
        context.log_decision("call", callee.name, "skipped: it is not expected to affect a borrow or handle")
        context.effects.apply_skipped_call(site, function)
    elif (obstacle := inlining.find_inline_obstacle(context, function, site)) == inlining.NO_EXCHANGE:
        context.log_decision("call", callee.name, f"summarized: {obstacle}")
        context.effects.apply_summarized_call(site, function)
    elif obstacle:
        with hide_unaccessed_members(site, function):
            inlining.record_obstacle(context, function, obstacle, [argument.value for argument, _ in site.get_inputs()])
            context.effects.havoc_written_globals(context, function)
            context.effects.apply_unknown_call(site)
    else:
        context.log_decision("call", callee.name, f"inlined: {reason}")
        return function
    if callee.noreturn:
        raise PathTerminated
    return None


def execute_function(
    context: AnalysisContext,
    function: Function,
    bindings: Sequence[Binding],
    get_destination: Callable[[AnalysisContext], Address | None],
) -> list[State]:
    """Execute `function` for each of `bindings`.

    `get_destination` returns the result address in the caller's frame.
    """
    call_loc, callers, loop_depth = context.statement.loc, context.stack.frames, context.flow.loop_depth
    frame, exit_index = Frame(function, call_loc, callers), len(context.flow.exits)
    snapshots = [binding.state.take_snapshot() for binding in bindings]
    by_state = {id(binding.state): binding for binding in bindings}
    states = apply_to_states(
        context,
        [it.state for it in bindings],
        lambda context: bind_parameters(context, frame, by_state[id(context.state)]),
    )
    if not callers:
        mask = context.view.program.get_defining_configurations(function)
        states = restrict_configurations(states, mask & context.entry.configurations)
    context.view.slice_function(function)
    context.stack.frames = frame.frames
    context.entry.first_call_indices.setdefault(function.name, context.entry.call_index)
    if callers and callers[-1].function.kind != "constructor":
        context.entry.internal_callees.add(function.symbol)
    try:
        if function.kind == "constructor":
            states = construct_members(context, function, states)
        states = execute_statements(context, [function.body], states)
        context.flow.exits[exit_index:] = [
            pending_exit for pending_exit in context.flow.exits[exit_index:] if pending_exit.kind in ("return", "throw")
        ]
        parameters = [obj for obj in reversed(frame.variables[: function.input_count]) if obj]
        states = exit_scope(
            context, exit_index, states, function.body.loc, lambda context: destroy_variables(context, parameters)
        )
        states = pop_exits(context, exit_index, "return") + states
        expire_variables(parameters if callers else ())
    finally:
        context.stack.frames, context.statement.loc, context.flow.loop_depth = callers, call_loc, loop_depth
    if not callers:
        context.entry.result = frame.result
        inlining.record_exports(context, function, snapshots, states)
        return merge_states(states)

    def store_result(context: AnalysisContext) -> None:
        address = get_destination(context)
        if address and function.kind == "constructor":
            mark_constructed(context, address, function.owner)
        elif address:
            if not context.types.is_object(function.result_type):
                store_value(context, address, Derived(context.statement.unknown, address))
            heap.relocate_cells(context, frame.result, address)
        destroy_variable(context, frame.result)

    states = join_states(context, apply_to_states(context, states, store_result))
    inlining.record_exports(context, function, snapshots, states)
    return states


def invoke_function(
    context: AnalysisContext,
    function: Function,
    this: Address | None,
    arguments: Sequence[Actual] = (),
    result: Address | None = None,
    is_cleanup: bool = False,
) -> bool:
    """Execute an implicit call or library callback of `function`, and continue with one of its final states.

    The others become paths through `apply_with_outcomes`. A destructor or deleter (`is_cleanup`) has one
    outcome, the one that releases most, since its conditions usually test what the object owns.

    Return False, with no effect, if the call would exceed the depth limit or the inline budget.
    """
    call, outcomes = (function.symbol, this, result), context.flow.outcomes
    if outcomes and outcomes.state is not context.state:
        outcomes = None
    if outcomes and outcomes.replayed and outcomes.replayed[0] == call:
        context.state.assign_from(outcomes.replayed[1].fork())
        return True
    if obstacle := inlining.find_inline_obstacle(context, function):
        values = [this and Ref(*this), *(argument.value for argument in arguments)]
        inlining.record_obstacle(context, function, obstacle, values)
        return False
    context.log_decision("call", function.name, "inlined: implicit call or callback")
    state, exit_index, outer = (
        context.state,
        len(context.flow.exits),
        (context.stack.frames, context.flow.unwinding_jump),
    )
    thrown, state.thrown = state.thrown, None
    context.flow.uncaught_exception_count += thrown is not None
    context.stack.frames = context.stack.frames or (Frame(function, context.statement.loc, ()),)
    try:
        binding = Binding(state.fork(), this and Ref(*this), arguments)
        final_states = execute_function(context, function, [binding], lambda context: result)
    finally:
        del context.flow.exits[exit_index:]
        context.flow.uncaught_exception_count -= thrown is not None
        state.thrown, (context.stack.frames, context.flow.unwinding_jump) = thrown, outer
    if not final_states:
        raise PathTerminated
    if outcomes and not is_cleanup:
        final_states = truncate_disjuncts(context, final_states, 1)
        selected = max(reversed(final_states), key=partial(rank_outcome, is_cleanup=False))
        outcomes.alternatives += [(call, it) for it in final_states if it is not selected]
    else:
        selected = select_only_outcome(context, final_states, is_cleanup)
    state.assign_from(selected)
    return True


def call_value(
    context: AnalysisContext,
    function: AbstractValue,
    arguments: Sequence[Actual],
    result: Address | None = None,
    is_cleanup: bool = False,
) -> bool:
    """Call `function`, a function pointer or a pointer to a function object. Return False if it is unknown."""
    if (call := resolve_invocation(context, function, arguments)) is None:
        return False
    slot = Slot(result, result and get_type_at(context.types, result))
    body = _apply_call(context, call.symbol, call.receiver, call.arguments, slot, call.is_virtual)
    return not body or invoke_function(context, body, call.this, call.arguments, result, is_cleanup)


_STATEMENT_HANDLERS: dict[type, Callable[[AnalysisContext, Any, list[State]], list[State]]] = {
    code.Block: control.execute_block,
    code.Call: _execute_call,
    code.ForEach: loops.execute_for_each,
    code.Goto: control.execute_jump,
    code.If: control.execute_if,
    code.Jump: control.execute_jump,
    code.Loop: loops.execute_loop,
    code.StaticInit: control.execute_static_init,
    code.Try: control.execute_try,
}
