"""Reports a session that depends on the order in which static objects are constructed or destroyed."""

from collections.abc import Sequence
from typing import override

from ortlint.analysis.checkers.contracts.base import ContractChecker, Violation
from ortlint.analysis.checkers.contracts.certainty import has_assumption
from ortlint.analysis.checkers.contracts.facts import ObjectFacts, load_reference
from ortlint.analysis.checkers.contracts.storage import StorageReader, find_global_symbol
from ortlint.analysis.checkers.reporter import Reporter
from ortlint.analysis.checkers.traces import build_trace
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import Invalidation, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Route
from ortlint.models.contracts import Contract
from ortlint.ownership import Hazard, Mismatch, Party, Step


class StaticInitializationChecker(ContractChecker):
    """Observes an entry point that is the initializer of a global."""

    kind = "static-lifetime"

    @override
    def on_contract(self, site: CallSite, contract: Contract) -> None:
        context = site.context
        if not (contract.session and (env := load_reference(site, contract.session.env))):
            return
        root = heap.get_root_object(env.obj)
        symbol, violation = find_global_symbol(context, root), None
        is_defined_here = any(it.symbol == symbol and it.initializer for it in context.view.unit.globals)
        # A static local is not escaped, since its declaration was executed.
        if symbol and root.escaped and not (is_defined_here or has_assumption(context)):
            subject = Party(root.name, "Env", root.origin.loc if root.origin else None)
            violation = Violation("initialization", subject, Mismatch(site.name), (root.origin,))
        self.record_outcome(context, "", violation)


class StaticDestructionChecker(ContractChecker):
    kind = "static-lifetime"

    def __init__(self, reporter: Reporter, facts: ObjectFacts, storage: StorageReader) -> None:
        super().__init__(reporter, facts, storage)
        self._provider_users: dict[Obj, tuple[Step, Step]] = {}  # the steps that add the provider and use it
        self._released: set[Obj] = set()
        self._has_exit_handler = False

    @override
    def on_contract_result(self, site: CallSite, contract: Contract) -> None:
        self._has_exit_handler |= contract.defers_cleanup
        if not contract.session:
            return
        options = load_reference(site, contract.session.options)
        if options and self.facts.providers.values.get(options.obj):
            steps = self.facts.providers.steps[options.obj], site.context.make_step("acquire", detail=site.name)
            for operand in (contract.session.value, contract.session.env):
                if ref := load_reference(site, operand):
                    self._provider_users.setdefault(ref.obj, steps)

    @override
    def on_deallocate(self, context: AnalysisContext, obj: Obj, invalidation: Invalidation) -> None:
        if obj in self._provider_users and invalidation.step.kind != "exit":
            self._released.add(obj)

    @override
    def on_entry_return(self, context: AnalysisContext, routes: Sequence[tuple[Route, Obj]]) -> None:
        self.reporter.needs_callers |= bool(self._find_static_owners(context))

    @override
    def on_process_exit(self, context: AnalysisContext) -> None:
        if not self._has_exit_handler:
            for obj, variable in self._find_static_owners(context).items():
                self._report_owner(context, variable, obj, self._provider_users[obj])

    def _find_static_owners(self, context: AnalysisContext) -> dict[Obj, Obj]:
        """Map each user of a provider to its static owner. One that another path releases is left out."""
        return {
            cell.obj: variable
            for variable in (context.objects.globals.values() if self._provider_users else ())
            if context.types.is_object(variable.type)
            for _, cell in heap.iter_reachable_cells(context, (variable, ()), lambda ref: ref.ownership != "points")
            if type(cell) is Ref and cell.ownership != "points" and not cell.invalidation
            if cell.obj in self._provider_users and cell.obj not in self._released
        }

    def _report_owner(self, context: AnalysisContext, variable: Obj, obj: Obj, steps: tuple[Step, Step]) -> None:
        if variable.origin is None:
            return
        loc, holder = variable.origin.loc, Party(variable.name, "variable", variable.origin.loc)
        hazard = Hazard(
            self.kind,
            "destruction",
            loc,
            context.entry.name,
            Party("", obj.kind.noun if obj.kind else "object"),
            holder,
            build_trace([variable.origin, *steps, context.make_step("exit", variable.name)]),
            latent=True,
            root_cause=f"static {steps[1].loc.start}",
            mismatch=Mismatch(steps[1].detail, actual_name=steps[0].subject),
        )
        self.reporter.record_candidate(context, (self.kind, loc.start), hazard)
