"""Reports a violation of a contract only if no path satisfies the contract at the same call.

A single path proves little: it may combine branches that exclude each other, or skip an initialization.
"""

from collections.abc import Hashable
from typing import NamedTuple

from ortlint.analysis.checkers.attribution import attribute_step, relocate_hazard
from ortlint.analysis.checkers.contracts.certainty import has_assumed_template_arguments, has_assumption
from ortlint.analysis.checkers.contracts.facts import ObjectFacts
from ortlint.analysis.checkers.contracts.storage import StorageReader
from ortlint.analysis.checkers.refutations import make_satisfied_refutation
from ortlint.analysis.checkers.reporter import Reporter, ReportingChecker
from ortlint.analysis.checkers.traces import build_trace
from ortlint.analysis.domain.naming import find_declaration, get_name
from ortlint.analysis.domain.values import Address
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.refutation import Refutation
from ortlint.models.contracts import OperandText
from ortlint.ownership import Hazard, HazardKind, Mismatch, Party, Step


class Violation(NamedTuple):
    """`steps` precede the operation that fails."""

    role: str
    subject: Party
    mismatch: Mismatch
    steps: tuple[Step | None, ...] = ()
    root_cause: str = ""


def make_operand_party(site: CallSite, text: OperandText, noun: str, name: str = "") -> Party:
    """Return a party whose `loc` covers the expression of the operand `text`."""
    operand = text.operand
    if operand.root == "arg" and operand.number < len(site.arguments):
        return Party(name, noun, site.arguments[operand.number].loc)
    return Party(name, noun, site.receiver.loc if site.receiver else None)


def make_origin_step(context: AnalysisContext, address: Address) -> Step | None:
    if not address[0].variable and address[0].origin:
        return address[0].origin
    loc = find_declaration(context, address)
    return Step("allocate", loc, get_name(context, address)) if loc else None


class ContractChecker(ReportingChecker):
    kind: HazardKind

    def __init__(self, reporter: Reporter, facts: ObjectFacts, storage: StorageReader) -> None:
        super().__init__(reporter)
        self.facts, self.storage = facts, storage
        self._satisfied_groups: set[Hashable] = set()
        self._guarded_violations: dict[Hashable, list[Refutation]] = {}

    def make_refutation(self, context: AnalysisContext, check: str) -> Refutation:
        locs = [*(frame.call_loc for frame in context.stack.frames[1:]), context.statement.loc]
        return make_satisfied_refutation(context.entry.name, f"{self.kind} {check}", locs)

    def record_outcome(
        self, context: AnalysisContext, check: str, violation: Violation | None, storage: Hashable = None
    ) -> None:
        """Record that this path satisfies `check` at the current call, or has `violation`.

        A violation after an undecided branch is also refuted if another call of the same function satisfies `check`
        for `storage`: the branch then selects between the two calls.
        """
        refutation = self.make_refutation(context, check)
        group = context.stack.frames, check, storage
        if violation is None:
            self.reporter.refutations.add(refutation)
            self._satisfied_groups.add(group)
        else:
            self.report_violation(context, violation, refutation, violation.mismatch.callee)
            if storage is not None and has_assumption(context):
                self._guarded_violations.setdefault(group, []).append(refutation)
        if group in self._satisfied_groups:
            self.reporter.refutations.update(self._guarded_violations.pop(group, ()))

    def report_violation(
        self, context: AnalysisContext, violation: Violation, refutation: Refutation, callee: str
    ) -> None:
        if has_assumed_template_arguments(context):
            return
        role, subject, mismatch, steps, root_cause = violation
        use = context.make_step("use", detail=callee)
        trace = build_trace(steps, [use])
        hazard = Hazard(
            self.kind, role, use.loc, context.entry.name, subject, None, trace, root_cause=root_cause, mismatch=mismatch
        )
        # Each function is also an entry point, and the shortest chain of calls that shows the violation is kept.
        attribution = attribute_step(context, use, context.stack.frames[:1])
        hazard = relocate_hazard(hazard, attribution)
        self.reporter.record_candidate(context, (self.kind, use.loc.start), hazard, refutation, attribution.call_sites)
