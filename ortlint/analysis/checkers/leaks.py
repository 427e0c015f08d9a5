"""Reports a leak when the last pointer to an unreleased object is dropped."""

from collections.abc import Sequence
from functools import partial
from typing import override

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.attribution import (
    Attribution,
    attribute_leak,
    count_shared_frames,
    is_method_of,
    relocate_hazard,
)
from ortlint.analysis.checkers.refutations import (
    add_configurations,
    make_borrower_refutation,
    make_handle_leak_refutation,
    make_holder_refutation,
    make_member_refutation,
    restrict_refutation,
)
from ortlint.analysis.checkers.reporter import Reporter, ReportingChecker
from ortlint.analysis.checkers.traces import build_trace
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.holders import Holder, get_parent_pointers, iter_held_objects, iter_holders
from ortlint.analysis.domain.naming import find_member_declaration, get_object_noun, make_party_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Address, Frame, Invalidation, Leak, Obj, Ref, ReleaseObligation
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import ReleaseFault, Route
from ortlint.analysis.program.accesses import find_accessing_depth
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import Call, Field, FunctionRef, Local, Store, Value
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_function_nodes, list_statements
from ortlint.ownership import Hazard, Party, Step

_LEAK_REASONS = {
    "temporary-end": "discarded",
    "replace": "overwritten",
    "member-end": "destructor",
    "free": "destructor",
}


class LeakChecker(ReportingChecker):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__(reporter)
        self._released_allocations: set[Loc] = set()  # acquisitions that some path releases
        self._freed_fields: dict[Obj, str] = {}  # the field of a freed struct that pointed to each object

    @override
    def on_discharge(self, context: AnalysisContext, obj: Obj) -> None:
        obligation = heap.get_obligation(context, obj)
        # A status is acquired by the same call as the handle.
        if obligation and obligation.step and obj.outputs is None:
            self._released_allocations.add(obligation.step.loc)
        if obj.parent and (declaration := find_member_declaration(context, obj.parent)):
            self.reporter.refutations.update(restrict_refutation(context, make_member_refutation(declaration)))
        self._refute_omissions(context, get_parent_pointers(obj))

    @override
    def on_process_exit(self, context: AnalysisContext) -> None:
        for variable in context.objects.globals.values():
            for _, pointers in iter_held_objects(context, (variable, ())):
                self._refute_omissions(context, pointers)

    @override
    def on_deallocate(self, context: AnalysisContext, obj: Obj, invalidation: Invalidation) -> None:
        """Refute the omission of each field of `obj` whose handle a caller still holds, and can release afterwards."""
        for path, cell in context.state.get_written_cells(obj).items():
            if type(cell) is not Ref or len(path) < 2 or type(path[1]) is not str or not context.stack.frames:
                continue
            self._freed_fields[cell.obj] = path[1]
            holders = (holder for (holder, _), _ in heap.iter_references(context, cell.obj))
            if heap.get_obligation(context, cell.obj) and any(it.variable and it.name for it in holders):
                # A block from `malloc` has no type, but the function that frees it has a typed pointer.
                pointees = (context.types.get_element(it.type) for it in context.stack.frames[-1].function.locals)
                for type_id in {obj.type, *pointees}:
                    self._refute_omissions(context, ((Obj(type_id), path),))

    def _refute_omissions(self, context: AnalysisContext, pointers: tuple[Address, ...]) -> None:
        for holder in iter_holders(context, pointers):
            self.reporter.refutations.update(restrict_refutation(context, make_holder_refutation(holder)))

    @override
    def on_teardown_omission(
        self, context: AnalysisContext, ref: Ref, acquisition: Step, holder: Holder, teardown: Step, loss: Leak | None
    ) -> None:
        if loss and _is_lost_by_callee(context, loss):
            self._report_leak(context, loss)
            return
        steps = build_trace([ref.obj.origin, acquisition], ref.history, [ref.obj.first_borrow, teardown])
        noun = "array" if holder.pointer_count > 1 else "struct" if holder.is_struct else "pointer"
        party = Party(holder.name, noun, holder.declaration)
        refutation = add_configurations(context, make_holder_refutation(holder))
        leak = Leak(ref.obj, ReleaseObligation(acquisition), steps, party, refutation, ())
        self._report_leak(context, leak)

    @override
    def on_release(
        self, context: AnalysisContext, ref: Ref, release: Invalidation, fault: ReleaseFault | None, by_library: bool
    ) -> None:
        obj = ref.obj
        if (obj.parent and obj.parent[0].kind) or any(step.kind == "borrow" for step in ref.history):
            self.reporter.refutations.add(make_borrower_refutation((obj.origin or release.step).loc))
        if release.step.kind == "free" and not (fault or obj.kind or release.step.detail.startswith("delete")):
            self._leak_owning_members(context, obj, release)

    def _leak_owning_members(self, context: AnalysisContext, block: Obj, release: Invalidation) -> None:
        """Leak what the members of `block` own, since `release` runs no destructor."""
        for path, cell in context.state.get_written_cells(block).items():
            if type(cell) is not Ref or cell.ownership != "owns" or cell.invalidation:
                continue
            if cell.obj.origin and heap.is_tracked(context, cell.obj) and any(type(key) is str for key in path):
                invalidation = release._replace(subject=make_party_at(context, (block, path)))
                self.on_last_pointer_drop(context, cell, ReleaseObligation(cell.obj.origin), invalidation)

    @override
    def on_entry_return(self, context: AnalysisContext, routes: Sequence[tuple[Route, Obj]]) -> None:
        """Report the objects that outlive the call although the caller receives no pointer that it could release."""
        result = context.entry.result
        for _, cell in heap.iter_reachable_cells(context, (result, ()), lambda ref: True):
            obligation = heap.get_obligation(context, cell.obj) if type(cell) is Ref else None
            if type(cell) is not Ref or not obligation or not obligation.step or context.state.suppress_leaks:
                continue
            references = list(heap.iter_references(context, cell.obj))
            if cell.obj.first_borrow and not cell.obj.kind and all(ref.loan for _, ref in references):
                refutation = make_borrower_refutation(obligation.step.loc)
            elif [holder for (holder, _), _ in references] == [result] and self._returns_borrowed_handle(context):
                refutation = None
            else:
                continue
            last = (cell.history or (obligation.step,))[-1]
            step = Step("lose", last.loc, "", "scope", last.function)
            context.stack.set_frames(step, context.stack.get_frames(obligation.step if refutation else last))
            steps = build_trace([cell.obj.origin, obligation.step], cell.history, [step])
            self._report_leak(context, Leak(cell.obj, obligation, steps, Party("", "pointer"), refutation, ()))

    def _returns_borrowed_handle(self, context: AnalysisContext) -> bool:
        """Return True if the entry point is a callback, and its result is a pointer to a const handle."""
        types, result_type = context.types, context.entry.result.type
        if not (types[result_type].const and types.is_pointer(result_type) and types.has_tracked_object(result_type)):
            return False
        functions = context.view.unit.functions
        bodies = [it for it in functions if it.name == context.entry.name and it.result_type == result_type]
        return any(map(partial(_has_callback_signature, context.view), bodies)) or any(
            map(partial(_registers_callback, context.view, {it.symbol for it in bodies}), functions)
        )

    @override
    def on_last_pointer_drop(
        self, context: AnalysisContext, ref: Ref, obligation: ReleaseObligation, invalidation: Invalidation
    ) -> None:
        """Add a leak to the state. It is not reported if the path terminates the process."""
        obj, state = ref.obj, context.state
        if (
            suppressions.is_owned_externally(context, obligation)
            or suppressions.is_untracked_allocation(context, obj)
            or suppressions.is_after_library_exception(context)
            or suppressions.is_empty_array(context, obj)
        ):
            return
        assert obligation.step
        # A callee of a member's initializer has that member's construction among its operations.
        destroyed_members = [it for it in invalidation.member_operations if it.phase == "destruction"]
        reason = "destructor" if destroyed_members else _LEAK_REASONS.get(invalidation.step.kind, "scope")
        if reason == "overwritten" and suppressions.is_overwritten_by_later_call(context, obligation):
            return
        is_cleared_by_destructor = reason == "overwritten" and 0 < obligation.call_index != context.entry.call_index
        if is_cleared_by_destructor:
            reason = "destructor"
        if state.thrown and reason != "overwritten":
            if suppressions.is_indirect_throw(context, obj, obligation.step, state.thrown):
                return
            reason = "throw"
        loc = (reason in ("scope", "throw") and context.flow.unwinding_jump) or invalidation.step.loc
        leak_step = Step("lose", loc, invalidation.subject.name, reason, invalidation.step.function)
        context.stack.set_frames(leak_step, self._find_responsible_frames(context, obj, obligation.step, invalidation))
        owner_classes = [it.owner for it in destroyed_members]
        if invalidation.step.kind == "replace":
            functions = (frame.function for frame in invalidation.frames)
            owner_classes += (it.name.rpartition("::")[0] for it in functions if it.kind == "destructor")
        steps = build_trace(
            [obj.origin, obligation.step], ref.history, [obj.first_borrow, obligation.failure_check, leak_step]
        )
        member = (
            add_configurations(context, make_member_refutation(invalidation.subject.loc))
            if (destroyed_members or is_cleared_by_destructor) and invalidation.subject.loc and context.entry.call_index
            else None
        )
        state.leaks += (
            Leak(
                obj,
                obligation,
                steps,
                invalidation.subject,
                member,
                tuple(owner_classes),
            ),
        )

    def _find_responsible_frames(
        self, context: AnalysisContext, obj: Obj, acquisition: Step, invalidation: Invalidation
    ) -> tuple[Frame, ...]:
        """A caller that pairs a struct's create and destroy functions is not responsible for a field that they leak."""
        frames, acquiring = context.stack.get_frames(invalidation.step), context.stack.get_frames(acquisition)
        shared = count_shared_frames(frames, acquiring)
        if invalidation.step.kind == "free" and shared < len(frames) and (field := self._freed_fields.get(obj)):
            depth = find_accessing_depth((it.function for it in acquiring), field)
            return acquiring[:depth] if depth > shared else frames
        return frames

    @override
    def on_paths_end(self, context: AnalysisContext, states: Sequence[State]) -> None:
        # Equal leaks of different calls have different frames.
        for leak in {id(leak): leak for state in states for leak in state.leaks}.values():
            self._report_leak(context, leak)

    def _report_leak(self, context: AnalysisContext, leak: Leak) -> None:
        obj, obligation, steps, holder, refuted_by, owner_classes = leak
        assert obligation.step
        acquired, leak_step = obligation.step, steps[-1]
        if suppressions.is_early_exit_from_main(context, leak, acquired.loc in self._released_allocations):
            return
        role = "handle" if heap.is_tracked(context, obj) else "buffer"
        subject = Party(holder.name, get_object_noun(context, obj), acquired.loc)
        hazard = Hazard(
            "leak", role, acquired.loc, context.entry.name, subject, holder, steps, remedy=obj.deallocator_spelling
        )
        key, attribution = _get_root_cause_key(
            obligation, leak_step, attribute_leak(context, acquired, leak_step, owner_classes)
        )
        hazard = relocate_hazard(hazard, attribution)
        # A call's handle leaks whenever it succeeds, so that finding replaces the one for its status.
        handle_leak = make_handle_leak_refutation(acquired)
        if obj.outputs is not None:
            self.reporter.record_candidate(context, ("status leak", key), hazard, refuted_by or handle_leak, cause=leak)
            return
        self.reporter.record_candidate(context, ("leak", key), hazard, refuted_by, cause=leak)
        if not (refuted_by or context.entry.member_order_only):
            self.reporter.refutations.add(handle_leak)


def _is_lost_by_callee(context: AnalysisContext, leak: Leak) -> bool:
    """Return True if `leak` is that of a `release()`, or of a class that acquired the object and does not free it.

    The mistake is then in that code, and not in a teardown function that leads to it.
    """
    assert leak.obligation.step
    step = leak.obligation.step
    functions = (frame.function for frame in context.stack.get_frames(step))
    return step.kind == "disown" or any(is_method_of(function, leak.owner_classes) for function in functions)


def _has_callback_signature(view: ProgramView, function: Function) -> bool:
    """Return True if no code calls the free `function`, and it ignores its first parameter, a library handle."""
    if function.owner or not function.parameter_count or not view.types.get_object_kind(function.locals[0].type):
        return False
    is_referenced = any(function.symbol in it.references for it in view.unit.functions)
    return not (is_referenced or Local(0) in list_function_nodes(function))


def _registers_callback(view: ProgramView, symbols: set[str], function: Function) -> bool:
    """Return True if `function` stores one of `symbols` in a struct, or passes it to the tracked library."""
    values: list[Value] = []
    for it in () if symbols.isdisjoint(function.references) else list_statements(function):
        if type(it) is Store and type(it.lvalue) is Field:
            values.append(it.value)
        elif type(it) is Call and it.callee and view.is_tracked_call(it.callee):
            values += (argument.value for argument in it.arguments)
    return any(type(value) is FunctionRef and value.callee in symbols for value in values)


def _get_root_cause_key(
    obligation: ReleaseObligation, leak_step: Step, acquisition: Attribution
) -> tuple[object, Attribution]:
    """Return the deduplication key of a leak: the code to fix, since one macro or check helper can leak many
    statuses.
    """
    assert obligation.step
    if failure_check := obligation.failure_check:
        if macro := failure_check.loc.macro or leak_step.loc.macro:
            return (macro.name, macro.spelled.file), acquisition
        if failure_check.function != obligation.step.function and leak_step.detail == "throw":
            return failure_check.loc.start, Attribution(leak_step, (), 0)
    macro = acquisition.loc.macro
    return macro.spelled.start if macro else acquisition.loc.start, acquisition
