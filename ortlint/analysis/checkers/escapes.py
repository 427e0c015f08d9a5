"""Reports dangling pointers that escape from an entry point to unknown callers."""

from collections.abc import Iterator, Sequence
from typing import override

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.dangling import DanglingChecker
from ortlint.analysis.checkers.refutations import make_unread_global_key
from ortlint.analysis.checkers.releases import ReleaseChecker
from ortlint.analysis.checkers.reporter import Reporter, ReportingChecker
from ortlint.analysis.checkers.traces import get_borrow_step, get_role
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import get_name, get_object_noun, make_party_at
from ortlint.analysis.domain.values import AUTOMATIC_INVALIDATIONS, Address, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Route
from ortlint.analysis.refutation import Refutation
from ortlint.ownership import Party, Step


class EscapeChecker(ReportingChecker):
    """An escape is a use or a release by the caller, so it is reported through the checkers of those."""

    def __init__(self, reporter: Reporter, dangling: DanglingChecker, releases: ReleaseChecker) -> None:
        super().__init__(reporter)
        self._dangling, self._releases = dangling, releases

    @override
    def on_read(self, site: CallSite, slot: Slot, ref: Ref, needs: frozenset[str]) -> None:
        if site.tracked and (root := heap.get_root_object(ref.obj)) in site.context.objects.globals.values():
            self.reporter.confirmations.add(make_unread_global_key(root))

    @override
    def on_entry_return(self, context: AnalysisContext, routes: Sequence[tuple[Route, Obj]]) -> None:
        for route, obj in routes:
            for address, ref, carriers in _iter_dangling_pointers(context, (obj, ()), route):
                assert ref.invalidation
                if (
                    ref.ownership == "owns"
                    and ref.invalidation.step.kind in AUTOMATIC_INVALIDATIONS
                    and heap.is_tracked(context, ref.obj)
                ):
                    self._releases.report_release(context, ref, ref.invalidation._replace(history=()), "twice")
                elif ref.ownership == "points" and ref.history and self._is_needed(context, ref, route):
                    is_returned_owner = route == "return" and context.types.is_tracked_owner(ref.obj.type)
                    if route == "global" and not heap.is_tracked_pointer(context, ref):
                        self._report_escape(context, route, address, ref, carriers, make_unread_global_key(obj))
                    elif is_returned_owner or not suppressions.is_untracked_pointer(context, ref, by_library=False):
                        self._report_escape(context, route, address, ref, carriers)

    @override
    def on_instance_end(self, context: AnalysisContext) -> None:
        for variable in context.objects.globals.values():
            for address, ref, carriers in _iter_dangling_pointers(context, (variable, ()), "return"):
                is_member_loan = ref.loan and ref.invalidation and ref.invalidation.step.kind == "member-end"
                # The next instance typically rebinds a static tensor before it uses it.
                is_long_lived = get_role(context, ref) in ("env", "allocator", "dependency")
                if is_member_loan and is_long_lived and not suppressions.is_unneeded_loan(context, ref):
                    self._report_escape(context, "global", address, ref, carriers)

    def _is_needed(self, context: AnalysisContext, ref: Ref, route: Route) -> bool:
        assert ref.invalidation
        if suppressions.is_unneeded_loan(context, ref):
            return False
        was_used = get_borrow_step(ref).loc in self._dangling.used_borrows
        return route == "return" or not (
            suppressions.is_invalidated_explicitly(context, ref, ref.invalidation)
            or suppressions.is_consumed_borrow(context, ref, route, was_used)
        )

    def _report_escape(
        self,
        context: AnalysisContext,
        route: Route,
        address: Address,
        ref: Ref,
        carriers: tuple[Ref, ...],
        refuted_by: Refutation | None = None,
    ) -> None:
        carrier_steps = [step for carrier in reversed(carriers) for step in carrier.history]
        escape_step: Step = next(
            (step for step in reversed((*ref.history, *carrier_steps)) if step.kind in ("return", "store", "move")),
            ref.history[-1],
        )
        if (
            route == "return"
            and escape_step.function != context.entry.name
            and ref.invalidation
            and ref.invalidation.jump
            and len(ref.invalidation.frames) == 1
        ):
            escape_step = Step("return", ref.invalidation.jump)
            context.stack.set_frames(escape_step, context.stack.get_frames(ref.invalidation.step))
        handle = next((carrier.obj for carrier in carriers if carrier.obj.kind), None)
        if handle:
            owner_addresses = [owner_address for owner_address, _ in heap.iter_references(context, handle)]
            holder = Party(
                get_name(context, owner_addresses[0]) if owner_addresses else "", get_object_noun(context, handle)
            )
        else:
            outer = get_type_at(context.types, (address[0], address[1][:-1]))
            model = context.types.get_model(outer)
            holder = make_party_at(context, address, outer if model and model.field else None)
        last = Step("escape", escape_step.loc, holder.name, route, context.entry.name)
        context.stack.set_frames(last, context.stack.get_frames(escape_step))
        others = [step for step in carrier_steps if step is not escape_step]
        self._dangling.report_dangling(
            context,
            ref._replace(history=tuple(s for s in ref.history if s is not escape_step or s is get_borrow_step(ref))),
            "escape",
            holder,
            last,
            others,
            refuted_by,
        )


def _iter_dangling_pointers(
    context: AnalysisContext, start: Address, route: Route
) -> Iterator[tuple[Address, Ref, tuple[Ref, ...]]]:
    """Yield the dangling pointers reachable from `start`. Private members are traversed only for a return."""
    pending: list[tuple[Address, tuple[Ref, ...], bool]] = [(start, (), True)]
    seen = {start[0]}
    for address, carriers, is_accessible in pending:
        for path, cell in heap.get_cells_under(context, address):
            public = is_accessible and _is_public(context, (address[0], path))
            if type(cell) is not Ref:
                continue
            if cell.invalidation:
                if public or not suppressions.is_private_member(context, cell.invalidation, route):
                    yield (address[0], path), cell, carriers
            elif (public or route == "return") and cell.obj not in seen:
                seen.add(cell.obj)
                pending.append(((cell.obj, ()), (*carriers, cell), public))


def _is_public(context: AnalysisContext, address: Address) -> bool:
    obj, path = address
    for size, key in enumerate(path):
        part = (
            context.types.get_field(get_type_at(context.types, (obj, path[:size])), key) if type(key) is str else None
        )
        if part and part.member and not part.member.public:
            return False
    return True
