"""Handlers for the model effects that build lazy views, and copy the elements of a range."""

from collections.abc import Iterator

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import SIZE, AbstractValue, Actual, Address, FunctionValue, Ref
from ortlint.analysis.effects import containers
from ortlint.analysis.execution import ranges
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.construction import construct_value, escape_arguments
from ortlint.analysis.execution.destruction import havoc_memory
from ortlint.ir.code import TypeId
from ortlint.models.effects import Effect


def apply_adapt(site: CallSite, effect: Effect) -> None:
    """Build the subject, whose type decides how, from the ranges and function objects in `effect.object`."""
    assert effect.object
    context, result, arguments = site.context, site.get_slot(effect.subject), site.get_actuals(effect.object)
    model = context.types.get_model(result.type)
    if result.address is None:
        return
    if model and (model.layout == "tuple" or model.adaptor):
        _assemble_view(site, result.address, result.type, [part for it in arguments for part in _iter_parts(site, it)])
    elif model and arguments and model.holds == "points":
        _point_into_range(site, result.address, site.get_slot(effect.object._replace(root="arg")))
    elif model and arguments and model.holds == "owns":
        heap.write_value(context, heap.extend_address(result.address, SIZE), 0)
        apply_collect(site, effect._replace(object=effect.object._replace(root="arg")))
    else:
        escape_arguments(context, [it for it in arguments if not context.types.is_pointer_free(it.type)])


def _iter_parts(site: CallSite, argument: Actual) -> Iterator[Actual]:
    """Yield `argument` and, if it is a view or an adaptor closure, its members."""
    yield argument
    types = site.context.types
    if type(value := argument.value) is Ref and types.get_model(argument.type):
        for field in types.get_fields(argument.type):
            member = value._replace(path=(*value.path, field.name))
            yield from _iter_parts(site, argument._replace(value=member, type=field.type))


def _assemble_view(site: CallSite, address: Address, type_id: TypeId | None, parts: list[Actual]) -> None:
    """Construct a `type_id` at `address`, taking each of its members from the first of `parts` with the same type."""
    context, types = site.context, site.context.types

    def take_part(expected_type: TypeId | None) -> Actual | None:
        index = next((index for index, part in enumerate(parts) if part.type == expected_type), None)
        return None if index is None else parts.pop(index)

    if part := take_part(type_id):
        construct_value(context, address, type_id, [part])
    elif types.is_pointer(type_id) or ranges.get_adaptor(site, type_id) == "reference":
        if (part := take_part(types.get_element(type_id))) and type(part.value) in (Ref, FunctionValue):
            heap.write_value(context, address, part.value)
    elif types.get_model(type_id):
        for field in types.get_fields(type_id):
            _assemble_view(site, heap.extend_address(address, field.name), field.type, parts)


def _point_into_range(site: CallSite, address: Address, source: Slot) -> None:
    """Store at `address` a pointer to an unknown element of `source`, unless its elements are computed."""
    context = site.context
    pointer: AbstractValue = None
    if not ranges.is_computed(site, source.type):
        element = ranges.evaluate_element(site, source, context.statement.unknown, [])
        pointer = element.value if element else None
    if type(pointer) is Ref:
        heap.write_value(context, address, pointer.add_step(context.make_step("point", detail=site.name)))


def apply_iterate(site: CallSite, effect: Effect) -> None:
    """Make the subject an iterator of the view `effect.object`, or a pointer to one of its elements."""
    assert effect.object
    result, view = site.get_slot(effect.subject), site.get_slot(effect.object)
    types = site.context.types
    if result.address and view.address and ranges.get_adaptor(site, result.type) == "reference":
        heap.write_value(site.context, result.address, Ref(*view.address))
    elif result.address and (types.is_pointer(result.type) or types.get_model(result.type)):
        _point_into_range(site, result.address, view)


def _list_iterator_keys(site: CallSite, first: Slot, last: AbstractValue) -> tuple[list[AbstractValue], AbstractValue]:
    """Return the offsets to visit from the iterator `first` to the pointer `last`, and their distance."""
    start = site.load_content(first)
    count: AbstractValue = None
    if type(start) is Ref and type(last) is Ref and heap.get_extent(start) == heap.get_extent(last) and start.path:
        count = arithmetic.compute_difference(last.path[-1], start.path[-1])
    if type(count) is not int:
        return [0], site.get_size(Slot(None))
    keys = ranges.list_keys(site, Slot(None, first.type, start))
    return [key for key in dict.fromkeys([0, *keys]) if type(key) is int and key < count], count


def apply_collect(site: CallSite, effect: Effect) -> None:
    """Append to the subject each element of the range `effect.object`, or from that iterator to `effect.using`."""
    assert effect.object
    context, types = site.context, site.context.types
    destination, source = site.get_slot(effect.subject), site.get_slot(effect.object)
    if effect.using and not ranges.get_adaptor(site, source.type):
        keys, count = _list_iterator_keys(site, source, site.load_value(effect.using))
    elif effect.using:  # the iterators may not span the whole view
        keys, count = [0], site.get_size(Slot(None))
    else:
        keys, count = ranges.list_keys(site, source), ranges.get_size(site, source)
    if destination.address is None:
        return
    size = arithmetic.add_scalars(site.get_size(destination), count)
    if type(count) is int:
        containers.ensure_capacity(site, destination, size)
    else:
        old_size = site.get_size(destination)
        containers.apply_grow(site, effect)
        heap.write_value(context, heap.extend_address(destination.address, SIZE), old_size)
    is_known = True
    for key in keys[:1] if types[types.get_element(destination.type)].kind == "number" else keys:
        with ranges.borrow_element(site, source, key) as element:
            if element and element.type:
                context.checker.on_use(context, element.value, site.name)
                containers.append_element(site, destination, [element], has_capacity=True)
            else:
                is_known = False
    if not is_known and source.address:
        havoc_memory(context, source.address)  # its elements may have been moved
    heap.write_value(context, heap.extend_address(destination.address, SIZE), size)
