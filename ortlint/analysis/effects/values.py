"""Handlers for the model effects that move or compute one value, or allocate from an arena."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import SIZE, Ref
from ortlint.analysis.execution.call_site import CallSite, Slot, make_reference_argument
from ortlint.analysis.execution.construction import escape_arguments
from ortlint.analysis.execution.copy_move import transfer_value
from ortlint.analysis.execution.destruction import havoc_memory
from ortlint.models.effects import Effect


def apply_extract(site: CallSite, effect: Effect) -> None:
    """Move-construct the subject from the target of `effect.object`. That of a stored pointer may be unknown."""
    assert effect.object
    context, destination, pointer = site.context, site.get_slot(effect.subject), site.load_value(effect.object)
    if destination.address is None:
        return
    source = heap.resolve_pointer(context, pointer)
    if effect.object.address or heap.get_cells_under(context, source):
        transfer_value(context, destination.address, source, destination.type, move=True)
    else:
        havoc_memory(context, destination.address)


def apply_map(site: CallSite, effect: Effect) -> None:
    """Call the function `effect.using` with the value in the optional `effect.object`, if it may have one.

    The function's result goes to the subject, which is the call's result or the value in it.
    """
    assert effect.object and effect.using and site.receiver
    context, source, result = site.context, site.get_slot(effect.object), site.result
    size, element = site.get_size(source), context.types.get_element(source.type)
    if not (source.address and result.address):
        return
    if size != 0:
        move = site.receiver.mode == "rvalue"
        value = make_reference_argument(context, heap.extend_address(source.address, 0), element, move)
        arguments = [] if context.types[element].kind == "void" else [value]
        destination = site.get_slot(effect.subject).address
        if not context.interpreter.call_value(context, site.load_value(effect.using), arguments, destination):
            escape_arguments(context, [*arguments, *site.get_actuals(effect.using)])
    if size == 0 or effect.subject.steps:
        heap.write_value(context, heap.extend_address(result.address, SIZE), size)
    elif size != 1:
        heap.write_unknown(context, heap.extend_address(result.address, SIZE))


def apply_suballocate(site: CallSite, effect: Effect) -> None:
    """Point the subject into the storage of the arena that `effect.object` points to, if its class has a model."""
    context, result, pointer = site.context, site.get_slot(effect.subject), site.load_value(effect.object)
    if result.address is None or type(pointer) is not Ref or pointer.invalidation:
        return
    address = pointer.obj, pointer.path
    arena = Slot(address, get_type_at(context.types, address))
    if context.types.get_model(arena.type):
        block = heap.offset_pointer(site.load_content(arena), context.statement.unknown)
        if type(block) is Ref:
            heap.write_value(context, result.address, block.add_step(context.make_step("point", detail=site.name)))
