"""Reports uses of moved-from wrappers, and copies of move-only types."""

from typing import override

from msgspec.structs import replace

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.attribution import attribute_step, get_macro_cause, relocate_hazard
from ortlint.analysis.checkers.instantiations import find_instantiating_calls, iter_rejected_patterns
from ortlint.analysis.checkers.refutations import make_instantiation_refutation
from ortlint.analysis.checkers.reporter import ReportingChecker
from ortlint.analysis.checkers.traces import build_trace
from ortlint.analysis.domain.naming import get_name
from ortlint.analysis.domain.values import AbstractValue, Address, Moved
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir.code import RejectedCopy, Transfer, TypeId
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_statements
from ortlint.ownership import Hazard, Party


class MoveChecker(ReportingChecker):
    @override
    def on_use(
        self,
        context: AnalysisContext,
        value: AbstractValue,
        callee: str = "",
        by_library: bool = False,
        holder: Address | None = None,
    ) -> None:
        if type(value) is Moved:
            self._report_moved(context, value, callee)

    def _report_moved(self, context: AnalysisContext, moved: Moved, callee: str) -> None:
        if suppressions.is_moved_by_earlier_call(context, moved) or suppressions.is_exception_expected(context):
            return
        name = moved.step.subject
        depth = next(
            (n for n, frame in enumerate(context.stack.frames) if frame.function.name == moved.step.function), None
        )
        loc = (
            context.stack.frames[depth + 1].call_loc
            if depth is not None and depth + 1 < len(context.stack.frames)
            else context.statement.loc
        )
        use = context.make_step("use", name, callee)
        steps = (
            moved.step,
            *build_trace([context.make_step("call", loc=loc) if loc != context.statement.loc else None, use]),
        )
        hazard = Hazard("use-after-move", "", loc, context.entry.name, Party(name, moved.noun), None, steps)
        at_move, at_use = (
            attribute_step(context, moved.step, context.stack.frames),
            attribute_step(context, use, context.stack.get_frames(moved.step)),
        )
        hazard = replace(hazard, root_cause=get_macro_cause("moved", at_move.loc, at_use.loc))
        self.reporter.record_candidate(
            context, ("moved", moved.step.loc.start), relocate_hazard(hazard, at_use), call_sites=at_move.call_sites
        )


class CopyChecker(ReportingChecker):
    @override
    def on_copy(self, context: AnalysisContext, type_id: TypeId | None, source: Address | None, loc: Loc) -> None:
        if context.types.find_move_only_type(type_id):
            function = context.stack.frames[-1].function if context.stack.frames else None
            self._report_copy(context, function, type_id, source, loc)

    def _report_copy(
        self,
        context: AnalysisContext,
        function: Function | None,
        type_id: TypeId | None,
        source: Address | None,
        loc: Loc,
    ) -> None:
        move_only_type = context.types.find_move_only_type(type_id)
        subject = Party(get_name(context, source) if source else "", context.types.format_type(type_id))
        inner = Party("", context.types.format_type(move_only_type)) if move_only_type != type_id else None
        hazard = Hazard(
            "copy", "", loc, context.entry.name, subject, inner, (context.make_step("copy", subject.name, loc=loc),)
        )
        chains = find_instantiating_calls(context, function, context.stack.frames, type_id) if function else []
        for calls in chains:
            call_loc = calls[0].loc
            relocated = replace(hazard, loc=call_loc, operation_loc=loc, steps=(*calls, *hazard.steps))
            self.reporter.record_candidate(context, ("copy", call_loc.start), relocated)
            self.reporter.refutations.add(make_instantiation_refutation(loc))
        if not chains:
            self.reporter.record_candidate(
                context,
                ("copy", loc.file, context.statement.loc.line),
                replace(hazard, root_cause=get_macro_cause("copy", loc)),
                make_instantiation_refutation(loc),
            )

    @override
    def on_function_end(self, context: AnalysisContext, function: Function) -> None:
        """Report rejected copies in `function`: they are compile errors even in unreachable code."""
        for definition in (function, *iter_rejected_patterns(context, function)):
            self._report_rejected_copies(context, definition)

    def _report_rejected_copies(self, context: AnalysisContext, function: Function) -> None:
        for statement in list_statements(function):
            if (
                type(statement) is RejectedCopy or (type(statement) is Transfer and not statement.move)
            ) and context.types.find_move_only_type(statement.type):
                context.statement.loc = statement.loc
                self._report_copy(context, function, statement.type, None, statement.loc)
