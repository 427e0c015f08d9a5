"""The effect that gives an implicitly shared object its own copy of the storage."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import Fresh, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.destruction import get_pointer_cell
from ortlint.models.effects import Effect


def apply_detach(site: CallSite, effect: Effect) -> None:
    """In a non-const method, replace the storage of `effect.subject` if it is borrowed or has another owner."""
    context, slot = site.context, site.get_slot(effect.subject)
    if site.callee.const or not slot.address:
        return
    cell = get_pointer_cell(context, slot.address, slot.type)
    storage = heap.peek_value(context, cell)
    if type(storage) is not Ref or storage.invalidation:
        return
    owner_count = sum(ref.ownership == "shares" for _, ref in heap.iter_references(context, storage.obj))
    if storage.ownership == "points" or owner_count > 1:
        heap.write_value(context, cell, Fresh())
