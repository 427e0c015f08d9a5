"""Skips the statements that `program/slicing.py` finds, in the states in which they cannot have a hazard."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.evaluate import evaluate_lvalue
from ortlint.analysis.execution.paths import apply_to_states
from ortlint.analysis.program.slicing import Residue
from ortlint.ir import code


def has_unsafe_pointer(context: AnalysisContext, states: list[State]) -> bool:
    """Return True if even a read through one of the pointers in `states` may be a hazard. A status is never read."""
    return context.flow.observes_reads or any(
        cell.obj.is_watched or (heap.is_tracked_pointer(context, cell) and cell.obj.outputs is None)
        for state in states
        for cell in state.iter_cells()
        if type(cell) is Ref and (cell.invalidation or cell.obj.is_watched)
    )


def skip_statement(
    context: AnalysisContext, statement: code.Statement, residue: Residue | None, states: list[State]
) -> None:
    context.checker.on_statement(context, statement, states)
    if residue is Residue.UNKNOWN_RESULT and type(statement) is code.Call and (result := statement.result):
        apply_to_states(context, states, lambda context: heap.write_unknown(context, evaluate_lvalue(context, result)))
