"""Follows a pointer to tensor data whose dereference would violate a contract."""

from typing import override

from ortlint.analysis.checkers.contracts.base import ContractChecker, Violation
from ortlint.analysis.checkers.contracts.facts import ObjectFacts
from ortlint.analysis.checkers.contracts.storage import StorageReader
from ortlint.analysis.checkers.reporter import Reporter
from ortlint.analysis.domain.values import AbstractValue, Address, Obj, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.refutation import Refutation
from ortlint.ir.location import Loc


class AccessChecker(ContractChecker):
    """Taking such a pointer is valid: the program may only pass it on, or copy bytes through it."""

    def __init__(self, reporter: Reporter, facts: ObjectFacts, storage: StorageReader) -> None:
        super().__init__(reporter, facts, storage)
        self._watched: dict[tuple[Obj, Loc], tuple[Violation, Refutation]] = {}

    def watch_pointer(self, context: AnalysisContext, ref: Ref, violation: Violation | None) -> None:
        """Report `violation` at the first access through `ref`, which the current call returns."""
        key, refutation = (ref.obj, context.statement.loc), self.make_refutation(context, "access")
        if violation:
            self._watched[key], ref.obj.is_watched = (violation, refutation), True
        else:
            self._watched.pop(key, None)
            self.reporter.refutations.add(refutation)

    def check_access(self, context: AnalysisContext, value: AbstractValue, callee: str = "") -> None:
        if type(value) is not Ref or not value.obj.is_watched or value.invalidation:
            return
        for step in value.history:
            if watched := self._watched.pop((value.obj, step.loc), None):
                violation, refutation = watched
                violation = violation._replace(steps=(*violation.steps, step))
                self.report_violation(context, violation, refutation, callee)

    @override
    def on_use(
        self,
        context: AnalysisContext,
        value: AbstractValue,
        callee: str = "",
        by_library: bool = False,
        holder: Address | None = None,
    ) -> None:
        if self._watched and not callee:
            self.check_access(context, value)
