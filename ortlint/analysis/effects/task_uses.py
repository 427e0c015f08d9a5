"""Finds the objects that a task uses through the tracked library, by observing its execution."""

import copy
from collections.abc import Callable, Collection, Iterable, Iterator
from types import SimpleNamespace
from typing import NamedTuple, cast

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.tasks import LOCKED
from ortlint.analysis.domain.values import AbstractValue, Address, Obj, Ref, Unconstructed
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker, combine_checkers
from ortlint.models.library import CallModel


class Use(NamedTuple):
    """An access through `ref`. It `is_locked` if the task holds a lock. An empty `role` is that of the target."""

    ref: Ref
    role: str
    is_locked: bool


def list_reachable_objects(
    context: AnalysisContext, roots: Iterable[Obj], should_traverse: Callable[[Ref], bool]
) -> dict[Obj, None]:
    objects = list(roots)
    found = dict.fromkeys(objects)
    for obj in objects:
        for cell in heap.get_cells(context, obj).values():
            if type(cell) is Ref and not cell.invalidation and cell.obj not in found and should_traverse(cell):
                found[cell.obj] = None
                objects.append(cell.obj)
    return found


def is_data_pointer(ref: Ref) -> bool:
    """Return True if `ref` points to a name, into a library object, or into a buffer through a tensor over it."""
    kind = ref.obj.kind
    return bool(kind.part or kind.role == "name" if kind else ref.loan and ref.loan.role == "buffer")


def _list_held_locks(context: AnalysisContext) -> set[Address]:
    return {it for it in context.state.find_addresses(lambda cell: cell is True) if it[1][-1:] == (LOCKED,)}


class UseRecorder:
    """Records the uses in an execution that starts from `context`. The task owns `owned_objects`."""

    def __init__(self, context: AnalysisContext, owned_objects: Collection[Obj]) -> None:
        self._checker, self._owned_objects = context.checker, owned_objects
        self._outer_locks = _list_held_locks(context)
        self._is_speculative = False
        self.uses: dict[Address, Use] = {}
        self.has_locked = False

    def observe(self, context: AnalysisContext, is_speculative: bool) -> AnalysisContext:
        """Return `context` with this recorder attached.

        If `is_speculative`, the state may not be one that the task sees, so the checkers get only the reads of the
        objects that the task owns.
        """
        self._is_speculative = is_speculative
        handlers = vars(combine_checkers([]) if is_speculative else self._checker)
        recording = {"on_use": self._on_use, "on_read": self._on_read, "on_call": self._on_call}
        checker = SimpleNamespace(handlers | recording | {"on_loss": self._checker.on_loss})
        return copy.replace(context, checker=cast(Checker, checker))

    def _on_call(self, site: CallSite, model: CallModel | None) -> None:
        self.has_locked = self.has_locked or self._is_locked(site.context)
        self._checker.on_call(site, model)

    def _on_use(
        self,
        context: AnalysisContext,
        value: AbstractValue,
        callee: str = "",
        by_library: bool = False,
        holder: Address | None = None,
    ) -> None:
        if not self._is_speculative:
            self._checker.on_use(context, value, callee, by_library, holder)
        if type(value) is Unconstructed:
            member = value.member
            self._record_use(context, Ref(*heap.extend_address(member.address, member.member.name)), "dependency")
        elif type(value) is Ref and not value.invalidation:
            if value.obj.kind:
                if value.obj.kind.tracked:
                    self._record_use(context, value, "" if is_data_pointer(value) else "dependency")
            elif _is_holder_of_tracked_object(context, value):
                self._record_use(context, value, "dependency")
            elif value.ownership == "points" and (by_library or is_data_pointer(value)):
                self._record_use(context, value, "")

    def _on_read(self, site: CallSite, slot: Slot, ref: Ref, needs: frozenset[str]) -> None:
        if not self._is_speculative or ref.obj in self._owned_objects:
            self._checker.on_read(site, slot, ref, needs)
        if not ref.invalidation:
            for need in sorted(needs):
                for loan in heap.iter_needed_loans(site.context, ref, need):
                    if loan.loan and not loan.invalidation:
                        self._record_use(site.context, loan, loan.loan.role)

    def _is_locked(self, context: AnalysisContext) -> bool:
        return not _list_held_locks(context) <= self._outer_locks

    def _record_use(self, context: AnalysisContext, ref: Ref, role: str) -> None:
        known = self.uses.get(address := heap.get_extent(ref))
        if known is None or (role and not known.role):
            self.uses[address] = Use(ref, role, self._is_locked(context))

    def _find_captured_pointers(self, context: AnalysisContext) -> dict[Address, Use]:
        """Return a use of each pointer variable that is captured by reference: reading one raises no event."""
        cells = (cell for obj in self._owned_objects for cell in heap.get_cells(context, obj).values())
        used_objects = {obj for obj, _ in self.uses}
        return {
            (cell.obj, cell.path): Use(cell, "dependency", is_locked=False)
            for cell in cells
            if type(cell) is Ref and cell.obj.variable and not cell.invalidation
            if context.types[cell.obj.type].kind == "pointer"
            if type(target := heap.peek_value(context, (cell.obj, cell.path))) is Ref and target.obj in used_objects
        }

    def iter_unguarded_uses(self, context: AnalysisContext, roots: Iterable[Obj], may_wait: bool) -> Iterator[Use]:
        """Yield the uses of the objects that `roots` reach and that no other thread may destroy while the task runs.

        Another thread may replace a heap object under the lock that the task uses it with, and one that the task can
        take a counted share of.
        """
        roots, is_synchronized = list(roots), may_wait or self.has_locked
        reachable = list_reachable_objects(context, roots, lambda ref: True)
        unshared = list_reachable_objects(
            context, roots, lambda ref: ref.ownership != "shares" or bool(ref.obj.kind and ref.obj.kind.part)
        )
        for (obj, path), use in (self._find_captured_pointers(context) | self.uses).items():
            is_member_or_variable = obj.variable or (bool(path) and type(path[-1]) is str)
            is_guarded = use.is_locked or (is_synchronized and obj not in unshared)
            if obj in reachable and obj not in self._owned_objects and (is_member_or_variable or not is_guarded):
                yield use


def _is_holder_of_tracked_object(context: AnalysisContext, ref: Ref) -> bool:
    """Return True if `ref` points to a wrapper, container or pointer through which a tracked object is reached."""
    types = context.types
    type_id = get_type_at(types, (ref.obj, ref.path))
    return bool(types.get_model(type_id) or types[type_id].kind == "pointer") and types.has_tracked_object(type_id)
