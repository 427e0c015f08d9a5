"""Describes the inputs of a pure call by values that change whenever the call's result may."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import QUERIES, SIZE, TEXT, AbstractValue, FunctionValue, Ref, StringKey
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.program.types import TypeResolver
from ortlint.ir.code import TypeId
from ortlint.models.effects import Operand


def list_argument_keys(site: CallSite) -> list[AbstractValue]:
    """Return the keys of all arguments of `site`. None stands for a value whose change would not be noticed."""
    slots = (
        Slot(None, it.type, it.value) if type(it.value) is FunctionValue else site.get_slot(Operand("arg", index))
        for index, it in enumerate(site.arguments)
    )
    return [key for slot in slots for key in list_value_keys(site, slot)]


def is_plain_range(types: TypeResolver, type_id: TypeId | None) -> bool:
    """Return True for a contiguous container, a view, an iterator or a pointer, of numbers or strings."""
    model, element = types.get_model(type_id), types.get_element(type_id)
    is_range = model.iterator or model.layout == "sequence" if model else types[type_id].kind in ("pointer", "array")
    element_model = types.get_model(element)
    return is_range and (element_model.short if element_model else types[element].kind == "number")


def list_value_keys(site: CallSite, slot: Slot) -> list[AbstractValue]:
    """Return the keys of the value in `slot`, as for `list_argument_keys`."""
    types, model = site.context.types, site.context.types.get_model(slot.type)
    if type(slot.value) is str or types[slot.type].kind == "number" or (model and model.short):
        return [site.get_key(slot)]
    if is_plain_range(types, slot.type):
        size = [site.get_size(slot)] if model and model.layout == "sequence" else []
        return [*_list_target_keys(site, site.load_content(slot)), *size]
    if model and model.layout == "tuple" and not types.get_fields(slot.type):
        return []  # a library's stateless function object
    if type(slot.value) is FunctionValue:
        body = site.context.view.find_function(slot.value.callee)
        return [StringKey(body.symbol) if body and site.context.view.is_pure(body) else None]
    return _list_function_object_keys(site, slot)


def _list_target_keys(site: CallSite, pointer: AbstractValue) -> list[AbstractValue]:
    """Return the position of `pointer`, and what the path has written to its array."""
    if type(pointer) is not Ref or pointer.invalidation:
        return [StringKey(pointer) if type(pointer) is str else None]
    context, extent = site.context, heap.get_extent(pointer)
    heap.load_scalar(context, heap.extend_address(extent, QUERIES))  # after this read, a havoc leaves a scalar
    keys: list[AbstractValue] = [pointer[:2]]
    for path, scalar in heap.list_scalars_under(context, extent):
        if scalar != (pointer.obj, path):
            keys += (pointer.obj, path), scalar
    if (owner := pointer.obj.parent) and (model := context.types.get_model(get_type_at(context.types, owner))):
        keys += [heap.load_scalar(context, heap.extend_address(owner, TEXT if model.short else SIZE))]
    return keys


def _list_function_object_keys(site: CallSite, slot: Slot) -> list[AbstractValue]:
    """Return the keys of the captures of a pure closure in `slot`."""
    context, types = site.context, site.context.types
    method = types.find_method(slot.type, "call")
    body = context.view.find_function(method.symbol) if method else None
    if not (slot.address and body and context.view.is_pure(body)):
        return [None]
    keys: list[AbstractValue] = [StringKey(body.symbol)]
    for field in types.get_fields(slot.type):
        capture = Slot(heap.extend_address(slot.address, field.name), field.type)
        if types[field.type].kind == "reference":
            capture = Slot(heap.resolve_pointer(context, site.load_content(capture)), types.get_element(field.type))
        is_opaque = types.get_definition(capture.type) or context.view.may_write(body, field.name)
        keys += [None] if is_opaque else list_value_keys(site, capture)
    return keys
