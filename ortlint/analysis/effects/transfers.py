"""Handlers for the model effects that pass objects to a library, or receive them in a later call."""

from msgspec.structs import replace

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import Ref
from ortlint.analysis.effects import ownership
from ortlint.analysis.execution import obligations
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.copy_move import transfer_value
from ortlint.analysis.execution.destruction import store_value
from ortlint.models.effects import Effect


def apply_borrow(site: CallSite, effect: Effect) -> None:
    """Apply `borrows`. If `effect.object` ends in `[*]`, borrow each element into a separate slot."""
    subject, array = effect.subject, effect.object
    if not (array and array.is_wildcard):
        return ownership.apply_borrow(site, effect)
    for index in range(len(site.get_slots(array, effect.using))):
        steps = tuple((accessor, f"{name}{index}" if accessor == "." else name) for accessor, name in subject.steps)
        element = array._replace(steps=(*array.steps[:-1], ("[", str(index))))
        ownership.apply_borrow(site, effect._replace(subject=subject._replace(steps=steps), object=element))
    return None


def apply_consume(site: CallSite, effect: Effect) -> None:
    """Transfer the handles in `effect.object` to `effect.subject`, once the call's status is known to be a success."""
    assert effect.object
    context, destination = site.context, site.get_slot(effect.subject).address
    step = context.make_step("adopt", detail=site.name)
    # The holder is an output of the call, so a check of the status either completes the transfer or removes it.
    holder = heap.allocate_object(context, None, step, "")
    for index, source in enumerate(site.get_slots(effect.object, effect.using)):
        handle = site.load_content(source)
        context.checker.on_use(context, handle, site.name, site.tracked, source.address)
        if type(handle) is not Ref or handle.invalidation:
            continue
        if source.address and handle.ownership == "owns" and context.types.get_model(source.type):
            transfer_value(context, (holder, (index,)), source.address, source.type, move=True)
            continue
        obligations.discharge_obligation(context, handle.obj)
        heap.write_value(context, (holder, (index,)), Ref(handle.obj, handle.path))
        if source.address and effect.object.steps:
            heap.write_value(context, source.address, 0)
    if not context.types.is_pointer(site.result.type):
        obligations.complete_transfer(context, holder)  # the call reports a failure by throwing
    if destination:
        heap.write_value(context, destination, Ref(holder, (0,), "owns"))


def apply_deliver(site: CallSite, effect: Effect) -> None:
    """Store a new object through `effect.subject`, an output pointer that an earlier call passed to the library."""
    context, output = site.context, site.load_value(effect.subject)
    if type(output) is not Ref or output.invalidation:
        return
    kind, step = context.view.models.objects[effect.kind], context.make_step("acquire", detail=site.name)
    obj = heap.allocate_object(context, None, step, kind.release, kind)
    obj.count = site.load_value(effect.using)
    obligations.add_obligation(context, obj, step)
    history = tuple(replace(earlier, kind="store") for earlier in output.history[-1:])
    store_value(context, (output.obj, output.path), Ref(obj)._replace(history=history))
    _wrap_status(site)


def _wrap_status(site: CallSite) -> None:
    """If the result is a status wrapper, make the objects that the call has created depend on its success."""
    context, address, type_id = site.context, site.result.address, site.result.type
    kind = context.types.get_object_kind(type_id)
    if not (address and kind and kind.status and context.types.get_model(type_id)):
        return
    if type(wrapped := heap.peek_value(context, address)) is not Ref:
        wrapped = Ref(heap.allocate_object(context, None, None, kind.release, kind), (0,), "owns")
        heap.write_value(context, address, wrapped)
    wrapped.obj.nullable = True
    wrapped.obj.outputs = [obj for obj in context.statement.allocations.values() if obj.origin]
