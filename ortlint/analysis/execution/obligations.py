"""Creates and removes the obligations to release a raw handle or heap block."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import OBLIGATION, Address, Invalidation, Obj, Ref, ReleaseObligation
from ortlint.analysis.execution import heuristics
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ownership import Step


def add_obligation(context: AnalysisContext, obj: Obj, step: Step) -> None:
    heap.write_value(context, (obj, OBLIGATION), ReleaseObligation(step, context.entry.call_index))


def drop_raw_pointer(context: AnalysisContext, ref: Ref, invalidation: Invalidation) -> None:
    """Remove the target of `ref` from the state if it has an obligation and `ref` was the last pointer to it."""
    obligation = heap.get_obligation(context, ref.obj)
    if obligation is None or any(heap.iter_references(context, ref.obj)):
        return
    drop_reachable_obligations(context, (ref.obj, ()))
    heap.remove_object(context, ref.obj)
    context.checker.on_last_pointer_drop(context, ref, obligation, invalidation)


def discharge_obligation(context: AnalysisContext, obj: Obj) -> None:
    """Remove the obligation of `obj`, which was freed or escaped, and those of the other elements of its array."""
    context.checker.on_discharge(context, obj)
    heap.remove_obligation(context, obj)
    if context.flow.loop_depth or obj.parent:
        for (holder, path), _ in list(heap.iter_references(context, obj)):
            for other, cell in heap.get_cells(context, holder).items():
                if (
                    type(cell) is Ref
                    and other != path
                    and heuristics.is_sibling_element(context, cell.obj, other, path)
                ):
                    heap.remove_obligation(context, cell.obj)


def mark_escaped(context: AnalysisContext, ref: Ref) -> None:
    """Mark the target of the raw pointer `ref` as passed to external code, which may take ownership of it."""
    discharge_obligation(context, ref.obj)
    if heap.is_tracked(context, ref.obj) and (
        ref.obj.parent_ownership == "owns" or (ref.obj.origin and not ref.obj.variable)
    ):
        heap.write_value(context, (ref.obj, OBLIGATION), ReleaseObligation(None))
    # The owner of a handle that is passed in an array or struct may have to call `release()` afterwards.
    for _, cell in list(heap.iter_reachable_cells(context, heap.get_extent(ref), lambda inner: not inner.obj.kind)):
        if type(cell) is Ref and _is_alias_of_owned_handle(context, cell):
            heap.write_value(context, (cell.obj, OBLIGATION), ReleaseObligation(None))
    drop_reachable_obligations(context, heap.get_extent(ref))


def _is_alias_of_owned_handle(context: AnalysisContext, ref: Ref) -> bool:
    kind = ref.obj.kind
    if ref.ownership != "points" or ref.loan or ref.invalidation or not kind or kind.part or not kind.tracked:
        return False
    return any(other.ownership == "owns" for _, other in heap.iter_references(context, ref.obj))


def drop_reachable_obligations(context: AnalysisContext, address: Address) -> None:
    for _, cell in list(heap.iter_reachable_cells(context, address, lambda ref: True)):
        if type(cell) is Ref and not cell.loan and heuristics.is_ownership_unknown(context, cell.obj):
            heap.remove_obligation(context, cell.obj)


def complete_transfer(context: AnalysisContext, holder: Obj) -> None:
    """Make `holder` the owner of the handles that a `consumes` effect stored in it."""
    assert holder.origin
    for path, cell in list(heap.get_cells(context, holder).items()):
        if type(cell) is Ref and cell.ownership == "points" and not cell.invalidation:
            heap.write_value(context, (holder, path), cell.add_step(holder.origin)._replace(ownership="owns"))


def resolve_status_branch(context: AnalysisContext, status: Obj, failed: bool) -> None:
    """Apply the result of a status check: if `failed`, the call's outputs do not exist; otherwise `status` is null."""
    if failed and (obligation := heap.get_obligation(context, status)):
        heap.write_value(
            context, (status, OBLIGATION), obligation._replace(failure_check=context.make_step("use", detail="if"))
        )
    for output in [] if failed else status.outputs or []:
        if output.origin and output.origin.kind == "adopt":
            complete_transfer(context, output)
    nonexistent = (status.outputs or []) if failed else [status]
    for obj in nonexistent:
        for address, _ in list(heap.iter_references(context, obj)):
            heap.write_value(context, address, 0)
        heap.remove_object(context, obj)
    context.state.leaks = tuple(leak for leak in context.state.leaks if leak.obj not in nonexistent)
