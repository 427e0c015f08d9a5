"""Reports uses of dangling pointers, and of members that are not yet constructed."""

from collections.abc import Sequence
from typing import override

from msgspec.structs import replace

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.attribution import (
    add_call_step,
    attribute_dangling,
    attribute_step,
    count_shared_frames,
    get_dangling_cause,
    relocate_hazard,
)
from ortlint.analysis.checkers.instantiations import find_instantiating_declaration
from ortlint.analysis.checkers.refutations import (
    make_instantiation_refutation,
    make_outlives_refutation,
    make_summarized_call_key,
)
from ortlint.analysis.checkers.reporter import Reporter, ReportingChecker
from ortlint.analysis.checkers.second_calls import requires_second_call
from ortlint.analysis.checkers.traces import build_trace, get_borrow_step, get_role
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import get_holder_name, get_name, get_object_noun, make_party_at
from ortlint.analysis.domain.values import (
    AUTOMATIC_INVALIDATIONS,
    AbstractValue,
    Address,
    Invalidation,
    MemberOperation,
    Obj,
    Ref,
    Unconstructed,
)
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.refutation import Refutation
from ortlint.analysis.results import get_operation_loc
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.ownership import Hazard, HazardKind, MemberOrder, Party, Step


class DanglingChecker(ReportingChecker):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__(reporter)
        self.used_borrows: set[Loc] = set()  # borrows that were used while valid

    @override
    def on_use(
        self,
        context: AnalysisContext,
        value: AbstractValue,
        callee: str = "",
        by_library: bool = False,
        holder: Address | None = None,
    ) -> None:
        if type(value) is Ref:
            if value.invalidation is None:
                if value.history:
                    self.used_borrows.add(get_borrow_step(value).loc)
            elif _points_to_owner(context, value, holder) or not suppressions.is_untracked_pointer(
                context, value, by_library
            ):
                party = make_party_at(context, holder) if holder else Party(_find_alias_name(context, value), "pointer")
                self.report_dangling(
                    context, value, "use-after-end", party, context.make_step("use", party.name, callee)
                )
        elif type(value) is Unconstructed and context.stack.member_operations:
            self._report_unconstructed(context, value, callee)

    @override
    def on_read(self, site: CallSite, slot: Slot, ref: Ref, needs: frozenset[str]) -> None:
        context = site.context
        if ref.invalidation or not context.state.may_have_cells(ref.obj):
            return
        name = get_name(context, slot.address) if slot.address else get_holder_name(context, ref.obj)
        holder = Party(name, get_object_noun(context, ref.obj))
        for need in sorted(needs):
            for borrowed in heap.iter_needed_loans(context, ref, need):
                if borrowed.invalidation is None:
                    self.used_borrows.add(get_borrow_step(borrowed).loc)
                elif not suppressions.is_untracked_pointer(context, borrowed, site.tracked):
                    use = context.make_step("use", name, site.name)
                    self.report_dangling(context, borrowed, "use-after-end", holder, use, ref.history)

    @override
    def on_invalidate(self, context: AnalysisContext, ref: Ref) -> None:
        if ref.loan and "always" in ref.loan.need:
            borrow = ref.history[-1]
            use = context.make_step("use", detail=borrow.detail, loc=borrow.loc)
            self.report_dangling(context, ref, "destroy-after-end", Party("", "asynchronous run"), use)

    @override
    def on_deallocate(self, context: AnalysisContext, obj: Obj, invalidation: Invalidation) -> None:
        for cell in heap.get_cells(context, obj).values() if obj.kind else ():
            if type(cell) is Ref and cell.invalidation and cell.loan and cell.loan.need & {"destroy", "order"}:
                holder = Party(invalidation.subject.name, get_object_noun(context, obj), invalidation.subject.loc)
                last = context.make_step("destroy", holder.name, loc=invalidation.step.loc)
                self.report_dangling(context, cell, "destroy-after-end", holder, last, invalidation.history)

    @override
    def on_share_drop(self, context: AnalysisContext, ref: Ref, invalidation: Invalidation) -> None:
        if ref.obj.kind and ref.obj.kind.keeps_alive:
            # Only `main` refutes for every caller. Any other entry point refutes only for its own callees.
            depths = [None] if context.entry.whole_program else range(1, len(invalidation.frames))
            self.reporter.refutations.update(make_outlives_refutation(invalidation, depth) for depth in depths)

    @override
    def on_isolated_call(self, context: AnalysisContext, function: Function) -> None:
        if context.stack.frames and context.view.may_join_counted_object(function):
            caller = None if context.entry.whole_program else context.stack.frames[0].function
            self.reporter.refutations.add(make_summarized_call_key(function, caller))

    def report_dangling(
        self,
        context: AnalysisContext,
        ref: Ref,
        kind: HazardKind,
        holder: Party,
        last: Step,
        carrier_steps: Sequence[Step] = (),
        refuted_by: Refutation | None = None,
        holder_operations: Sequence[MemberOperation] = (),
    ) -> None:
        invalidation = ref.invalidation
        assert invalidation
        if suppressions.is_still_shared(context, ref):
            return
        if kind == "use-after-end" and suppressions.is_use_after_explicit_release(context, invalidation):
            return
        borrow = get_borrow_step(ref) if ref.history else invalidation.step
        if requires_second_call(context, ref, invalidation, borrow):
            return
        was_used = borrow.loc in self.used_borrows
        if kind == "use-after-end" and suppressions.is_internal_call_sequence(context, invalidation, was_used):
            return
        if holder.noun == "variable":
            holder = Party(holder.name, "pointer", holder.loc)
        loc, calls = _get_use_location(context, invalidation) if kind == "use-after-end" else (last.loc, [])
        if kind == "destroy-after-end":
            loc = borrow.loc
        order = _find_member_order(invalidation.member_operations, holder_operations or context.stack.member_operations)
        members = _make_member_steps(order)
        steps = build_trace(
            [_make_allocation_step(invalidation), ref.obj.origin],
            ref.history,
            carrier_steps,
            members,
            [invalidation.step],
            calls,
            [last],
        )
        latent = bool(kind == "destroy-after-end" and ref.loan and ref.loan.latent)
        if order and order.dependency.loc:
            loc = order.dependency.loc
        hazard = Hazard(
            kind, get_role(context, ref), loc, context.entry.name, invalidation.subject, holder, steps, order, latent
        )
        if order:
            self._report_member_order(context, hazard, invalidation.member_operations)
        elif not suppressions.is_order_only_loan(context, ref):
            counted = ref.obj.kind and ref.obj.kind.keeps_alive and not context.entry.whole_program
            first = next((step for step in ref.history if step.kind == "borrow"), borrow)  # a reborrow is the same bug
            history = (*ref.history, *carrier_steps)
            hazard = replace(hazard, root_cause=get_dangling_cause(context, ref.obj, invalidation, history, last))
            at_borrow = attribute_step(context, first, invalidation.frames)
            if kind == "use-after-end" and at_borrow.depth and first in steps:
                hazard = add_call_step(hazard, at_borrow)  # which of the helper's calls made the borrow
            # An asynchronous run borrows an array of names and each name at one location.
            is_async_name = bool(ref.loan and "always" in ref.loan.need and ref.loan.role == "name")
            self.reporter.record_candidate(
                context,
                ("dangling", first.loc.start, _get_caller_key(first, invalidation), is_async_name),
                relocate_hazard(hazard, attribute_dangling(context, kind, invalidation, borrow, history, last)),
                make_outlives_refutation(invalidation, 0) if counted else refuted_by,
                at_borrow.call_sites,
                invalidation,
            )

    def _report_unconstructed(self, context: AnalysisContext, unconstructed: Unconstructed, callee: str) -> None:
        order = _find_member_order(
            [unconstructed.member],
            [t for t in context.stack.member_operations if t.address == unconstructed.member.address][-1:],
        )
        if order and order.dependency.loc:
            steps = build_trace(_make_member_steps(order), [context.make_step("use", order.dependency.name, callee)])
            subject, loc = order.dependency, order.dependency.loc
            hazard = Hazard(
                "use-before-construction", "dependency", loc, context.entry.name, subject, order.dependent, steps, order
            )
            self._report_member_order(context, hazard, [unconstructed.member])

    def _report_member_order(
        self, context: AnalysisContext, hazard: Hazard, operations: Sequence[MemberOperation]
    ) -> None:
        """`operations` include that of the dependency."""
        assert hazard.order
        operation = next(it for it in operations if it.member == hazard.order.dependency)
        refuted_by = None
        if instantiation := find_instantiating_declaration(context, operation):
            loc, is_own_declaration = instantiation
            refutation = make_instantiation_refutation(hazard.loc)
            if is_own_declaration:
                self.reporter.refutations.add(refutation)
            else:
                refuted_by = refutation
            steps = Step("instantiate", loc, hazard.order.owner), *hazard.steps
            hazard = replace(hazard, loc=loc, operation_loc=hazard.loc, steps=steps)
        key = "order", hazard.loc.start, get_operation_loc(hazard).start
        self.reporter.record_candidate(context, key, hazard, refuted_by)


def _points_to_owner(context: AnalysisContext, ref: Ref, holder: Address | None) -> bool:
    """Return True if `ref` points into an object of the project that holds a tracked one.

    A block from `malloc` has no type, so that of the pointer at `holder` counts too.
    """
    types = context.types
    declared = types.get_element(get_type_at(types, holder)) if holder else None
    return types.is_tracked_owner(ref.obj.type) or types.is_tracked_owner(declared)


def _find_alias_name(context: AnalysisContext, dangling_ref: Ref) -> str:
    """Return the name of the first variable or member that holds a copy of `dangling_ref`."""
    addresses = (
        (holder, path)
        for holder in dangling_ref.obj.referrers
        for path, cell in context.state.get_written_cells(holder).items()
        if type(cell) is Ref and cell.obj is dangling_ref.obj and cell.history[:1] == dangling_ref.history[:1]
    )
    return next(filter(None, (get_name(context, address) for address in addresses)), "")


def _get_caller_key(borrow: Step, invalidation: Invalidation) -> object:
    """Return a key that distinguishes callers: each one that passes a short-lived object to a helper is a separate
    bug.
    """
    in_other_function = (
        invalidation.step.kind in AUTOMATIC_INVALIDATIONS
        and not invalidation.member_operations
        and invalidation.step.function != borrow.function
    )
    return invalidation.subject.loc.start if in_other_function and invalidation.subject.loc else None


def _make_allocation_step(invalidation: Invalidation) -> Step | None:
    name, loc = invalidation.subject.name, invalidation.subject.loc
    return (
        Step("allocate", loc, name, "", invalidation.step.function)
        if loc and name and not invalidation.member_operations
        else None
    )


def _get_use_location(context: AnalysisContext, invalidation: Invalidation) -> tuple[Loc, list[Step]]:
    """Return the location to report and the call steps from there to the use.

    A use inside a callee is reported at the call in the function that invalidated the object.
    """
    shared = max(1, count_shared_frames(context.stack.frames, invalidation.frames))
    calls = [
        Step("call", frame.call_loc, "", frame.function.name.rpartition("::")[2], caller.function.name)
        for caller, frame in zip(context.stack.frames[shared - 1 :], context.stack.frames[shared:], strict=False)
    ]
    return (calls[0].loc if calls else context.statement.loc), calls


def _find_member_order(
    at_invalidation: Sequence[MemberOperation], at_use: Sequence[MemberOperation]
) -> MemberOrder | None:
    for first, second in zip(at_invalidation, at_use, strict=False):
        if first.address == second.address and first.phase == second.phase and first.member != second.member:
            return MemberOrder(first.owner, second.member, first.member, first.phase)
    return None


def _make_member_steps(order: MemberOrder | None) -> list[Step]:
    members = (order.dependent, order.dependency) if order else ()
    return [Step("member", member.loc, member.name, member.noun) for member in members if member.loc]
