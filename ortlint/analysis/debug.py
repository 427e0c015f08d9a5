"""Reruns the analysis of one file to show its states and decisions, for `ortlint debug`."""

from collections.abc import Collection, Sequence
from typing import override

from ortlint.analysis.checkers.refutations import make_refutation_record
from ortlint.analysis.debug_log import Record
from ortlint.analysis.domain.printer import format_state
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Frame
from ortlint.analysis.driver import analyze_files
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker
from ortlint.analysis.program.linker import Program
from ortlint.analysis.refutation import Refutation, is_refuted
from ortlint.ir import code
from ortlint.models import Models


def list_decisions(
    program: Program, models: Models, file: str, refutations: Collection[Refutation] = ()
) -> list[Record]:
    """Return each distinct decision of the analysis of `file`. `refutations` are those of the other files."""
    log: list[Record] = []
    result = analyze_files(program, models, [file], log)
    all_refutations = {*refutations, *result.refutations}
    log += [make_refutation_record(it) for it in result.candidates if is_refuted(it.refuted_by, all_refutations)]
    return list(dict.fromkeys(log))


def format_states(program: Program, models: Models, file: str, line: int) -> list[str]:
    """Return a description of the states each time that execution reaches `line` of `file`."""
    observer = _StateObserver(file, line)
    analyze_files(program, models, [file], observers=[observer])
    return observer.lines


class _StateObserver(Checker):
    def __init__(self, file: str, line: int) -> None:
        self.lines: list[str] = []
        self._position = file, line
        self._first_statements: dict[Frame, code.Statement] = {}  # a line is lowered to several statements

    @override
    def on_statement(self, context: AnalysisContext, statement: code.Statement, states: Sequence[State]) -> None:
        if (statement.loc.file, statement.loc.line) != self._position or type(statement) is code.Block:
            return
        frames = context.stack.frames
        if self._first_statements.setdefault(frames[-1], statement) is not statement:
            return
        variables = [variable for frame in frames for variable in frame.variables if variable]
        self.lines.append(f"entry point {context.entry.name}, in {' > '.join(frame.function.name for frame in frames)}")
        for number, state in enumerate(states, 1):
            self.lines.append(f"  state {number} of {len(states)}")
            self.lines += [
                f"    {line}" for line in format_state(state, [*variables, *context.objects.globals.values()])
            ]
