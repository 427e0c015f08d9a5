"""Keeps the value of `a && call()` and `a || call()`, which the IR computes with an `If`, across its join."""

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import AbstractValue, Unknown
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.evaluate import convert_to_scalar, evaluate_lvalue, evaluate_rvalue
from ortlint.analysis.execution.paths import join_states
from ortlint.ir import code


def _find_short_circuit(context: AnalysisContext, statement: code.If) -> tuple[code.Local, bool] | None:
    """Return the `bool` in which `statement` stores a logical operator's result, and whether that operator is `&&`."""
    if not (statement.then and statement.otherwise):
        return None
    match statement.then, statement.otherwise:
        case [_, *_, code.Store(_, code.Local() as result)], [code.Store(_, other, code.Const(0))]:
            is_conjunction = True
        case [code.Store(_, other, code.Const(1))], [_, *_, code.Store(_, code.Local() as result)]:
            is_conjunction = False
        case _:
            return None
    is_bool = context.stack.frames[-1].function.locals[result.index].type == "bool"
    return (result, is_conjunction) if is_bool and result == other else None


def find_left_operand(context: AnalysisContext, statement: code.If, states: list[State]) -> AbstractValue:
    """Return the condition of `statement` if it is a logical operator and all `states` agree on it, else None."""
    if _find_short_circuit(context, statement) is None:
        return None
    values = {convert_to_scalar(evaluate_rvalue(context.bind(it), statement.condition)) for it in states}
    return values.pop() if len(values) == 1 else None


def join_operands(
    context: AnalysisContext, statement: code.If, left: AbstractValue, then: list[State], otherwise: list[State]
) -> list[State]:
    """Join the arms of `statement`. A result that the join havocs becomes a term over `left` and the right operand."""
    short_circuit = _find_short_circuit(context, statement)
    assert short_circuit
    result, is_conjunction = evaluate_lvalue(context, short_circuit[0]), short_circuit[1]
    values = {id(it): heap.load_scalar(context.bind(it), result) for it in then + otherwise}
    right_values = {values[id(it)] for it in (then if is_conjunction else otherwise)}
    right = right_values.pop() if len(right_values) == 1 else Unknown()
    if is_conjunction:
        term = arithmetic.apply_operator(arithmetic.JOINED_AND, left, right)
    else:
        operands = map(arithmetic.negate_condition, (left, right))
        term = arithmetic.negate_condition(arithmetic.apply_operator(arithmetic.JOINED_AND, *operands))
    states = join_states(context, then + otherwise)
    for state in states:
        if heap.load_scalar(path := context.bind(state), result) != values[id(state)]:
            heap.write_value(path, result, term)
    return states
