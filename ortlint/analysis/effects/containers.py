"""Handlers for the model effects that change a container's elements, size or storage."""

from collections.abc import Sequence

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import make_party_at
from ortlint.analysis.domain.values import (
    CAPACITY,
    SIZE,
    TEXT,
    ZEROED,
    AbstractValue,
    Actual,
    Address,
    Derived,
    Fresh,
    FunctionValue,
    GhostField,
    Moved,
    Obj,
    Ref,
)
from ortlint.analysis.effects.capacities import UNBOUNDED_INCREASE, decide_reallocation
from ortlint.analysis.execution import heuristics, ranges
from ortlint.analysis.execution.call_site import CallSite, Slot, make_reference_argument
from ortlint.analysis.execution.construction import (
    assign_value,
    construct_value,
    escape_arguments,
    mark_possibly_retained,
)
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.copy_move import may_be_small_string, replace_elements, transfer_value
from ortlint.analysis.execution.destruction import (
    destroy_value,
    destroy_variable,
    destroy_variables,
    havoc_memory,
    invalidate_pointers,
    make_invalidation,
)
from ortlint.analysis.execution.obligations import drop_reachable_obligations
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir.code import TypeId
from ortlint.models.effects import Effect


def _write_ghost_field(
    context: AnalysisContext, address: Address, ghost_field: GhostField, scalar: AbstractValue
) -> None:
    heap.write_value(context, heap.extend_address(address, ghost_field), scalar)


def _reset_if_moved(site: CallSite, slot: Slot) -> Address | None:
    """Return the address of `slot`. A moved-from container is first reset to empty, since it may be reused."""
    if slot.address and type(heap.peek_value(site.context, slot.address)) is Moved:
        heap.write_value(site.context, slot.address, Fresh())
    return slot.address


def _exceeds_capacity(site: CallSite, slot: Slot, size: AbstractValue) -> bool | None:
    assert slot.address
    capacity = site.context.state.get_capacity(slot.address)
    unused_capacity, growth = (
        arithmetic.compute_difference(capacity, size),
        arithmetic.compute_difference(size, site.get_size(slot)),
    )
    if capacity != 0 and (unused_capacity is None or unused_capacity >= 0):
        return False
    return True if site.get_size(slot) == 0 and size != 0 else None if growth is None else growth > 0


def ensure_capacity(site: CallSite, slot: Slot, size: AbstractValue) -> None:
    """Invalidate the pointers into the contiguous container in `slot` if it must reallocate to hold `size` elements."""
    assert slot.address
    context, model = site.context, site.context.types.get_model(slot.type)
    block = heap.peek_value(context, slot.address)
    if not model or model.layout != "sequence" or type(block) is not Ref or block.invalidation:
        return
    if heuristics.has_unknown_capacity(context, block.obj):
        return
    if model.small_buffer and not (type(size) is int and size > max(context.types[slot.type].constants, default=0)):
        return
    exceeds_capacity = _exceeds_capacity(site, slot, size)
    if exceeds_capacity is False or (is_reallocated := decide_reallocation(site, slot, size)) is False:
        return
    exceeds_capacity = exceeds_capacity or is_reallocated

    def should_invalidate(ref: Ref) -> bool:
        return ref.ownership == "points" and (exceeds_capacity or not heuristics.may_keep_size(context, ref))

    invalidation = make_invalidation(context, "reallocate", make_party_at(context, slot.address, slot.type), site.name)
    invalidate_pointers(context, (block.obj, ()), invalidation, should_invalidate)
    for text in _find_small_string_buffers(context, block.obj):
        invalidate_pointers(context, (text, ()), invalidation, should_invalidate)


def _find_small_string_buffers(context: AnalysisContext, block: Obj) -> list[Obj]:
    found = []
    for path, cell in heap.get_cells(context, block).items():
        model = context.types.get_model(get_type_at(context.types, (block, path)))
        if model and model.short and type(cell) is Ref and may_be_small_string(context, (block, path)):
            found.append(cell.obj)
    return found


def _get_entry_key(site: CallSite, arguments: Sequence[Actual], size: AbstractValue) -> AbstractValue:
    """Return the index of the map entry that `arguments` construct. A pair gives its key."""
    types = site.context.types
    for pair in arguments[:1]:
        first = types.get_field(pair.type, "first")
        if first and type(pair.value) is Ref:
            key = Slot((pair.value.obj, (*pair.value.path, first.name)), first.type)
            if not types.is_object(first.type) or types.get_model(first.type) or site.find_composite_key(key):
                return site.get_key(key)
    return Derived(site.context.statement.unknown, size)


def append_element(site: CallSite, slot: Slot, arguments: Sequence[Actual], has_capacity: bool = False) -> None:
    context, address = site.context, _reset_if_moved(site, slot)
    if address is None:
        return
    element, model, size = context.types.get_element(slot.type), context.types.get_model(slot.type), site.get_size(slot)
    if not has_capacity:
        ensure_capacity(site, slot, arithmetic.add_scalars(size, 1))
    if context.types[element].kind != "number":
        key = _get_entry_key(site, arguments, size) if model and model.layout == "map" else size
        construct_value(
            context,
            heap.resolve_pointer(context, heap.offset_pointer(site.load_content(slot), key)),
            element,
            arguments,
        )
    _write_ghost_field(context, address, SIZE, arithmetic.add_scalars(size, 1))


def apply_append(site: CallSite, effect: Effect) -> None:
    assert effect.object
    append_element(site, site.get_slot(effect.subject), site.get_actuals(effect.object))


def apply_insert(site: CallSite, effect: Effect) -> None:
    """Append a copy of each element of the initializer list `effect.object`."""
    assert effect.object
    context, slot, initializer_list = site.context, site.get_slot(effect.subject), site.get_slot(effect.object)
    length, element = context.types[initializer_list.type].length, context.types.get_element(initializer_list.type)
    if slot.address is None or initializer_list.address is None or length is None:
        return
    size = arithmetic.add_scalars(site.get_size(slot), length)
    ensure_capacity(site, slot, size)
    if not context.types.is_pointer_free(element) or context.types.is_object(element):
        has_cells = heap.get_cells_under(context, initializer_list.address)
        for position in range(length if has_cells else min(length, limits.MAX_INITIALIZER_LIST_LENGTH)):
            item = make_reference_argument(context, heap.extend_address(initializer_list.address, position), element)
            append_element(site, slot, [item._replace(loc=site.get_actuals(effect.object)[0].loc)], has_capacity=True)
    _write_ghost_field(context, slot.address, SIZE, size)


def apply_resize(site: CallSite, effect: Effect) -> None:
    context, slot, size = site.context, site.get_slot(effect.subject), site.load_scalar(effect.object)
    if (address := _reset_if_moved(site, slot)) is None:
        return
    old = site.get_size(slot)
    if size == 0 and old != 0:
        replace_elements(context, address, None, slot.type)
    ensure_capacity(site, slot, size)
    if type(size) is int and type(old) is int and 0 < size < old:
        _destroy_elements_from(site, slot, size)
    if (arithmetic.compute_difference(size, old) or 0) < 0 and not heap.peek_value(
        context, heap.extend_address(address, CAPACITY)
    ):
        _write_ghost_field(context, address, CAPACITY, old)
    _write_ghost_field(context, address, SIZE, size)


def _destroy_elements_from(site: CallSite, slot: Slot, first: AbstractValue) -> None:
    context, block = site.context, site.load_content(slot)
    if slot.address and type(block) is Ref and not block.invalidation:
        invalidation = make_invalidation(context, "replace", make_party_at(context, slot.address, slot.type), site.name)
        for key in heap.get_element_keys(context, heap.get_extent(block)):
            if (distance := arithmetic.compute_difference(key, first)) is not None and distance >= 0:
                destroy_value(
                    context,
                    heap.resolve_pointer(context, heap.offset_pointer(block, key)),
                    context.types.get_element(slot.type),
                    invalidation,
                )


def apply_reserve(site: CallSite, effect: Effect) -> None:
    slot, capacity = site.get_slot(effect.subject), site.load_scalar(effect.object)
    if address := _reset_if_moved(site, slot):
        ensure_capacity(site, slot, capacity)
        _write_ghost_field(site.context, address, CAPACITY, capacity)


def apply_trim(site: CallSite, effect: Effect) -> None:
    """Shrink the capacity of `effect.subject` to its size, if it is known to have unused capacity."""
    context, slot = site.context, site.get_slot(effect.subject)
    if slot.address and context.state.get_capacity(slot.address) != 0:
        size = site.get_size(slot)
        has_unused_capacity = (arithmetic.compute_difference(context.state.get_capacity(slot.address), size) or 0) > 0
        _write_ghost_field(context, slot.address, CAPACITY, 0)
        if has_unused_capacity or size == 0:
            ensure_capacity(site, slot, arithmetic.add_scalars(size, 1))


def apply_visit(site: CallSite, effect: Effect) -> None:
    """Call `effect.subject` on each known element, and write the results through the output iterator `effect.using`, if
    any.
    """
    assert effect.object
    context, function = site.context, site.load_value(effect.subject)
    method = context.types.find_method(site.get_slot(effect.subject).type, "call")
    body = context.view.find_function(method.symbol if method else getattr(function, "callee", None))
    output = site.get_slot(effect.using) if effect.using else None
    inserter = output is not None and not (
        context.types.is_pointer(output.type) or context.types.is_iterator(output.type)
    )
    target = site.load_content(output) if output else None
    temporaries: list[Obj] = []
    elements = [slot for slot in ranges.list_elements(site, effect.object, temporaries) if slot.address]
    symbols = [function.callee] if type(function) is FunctionValue else []
    is_known = body or context.view.has_effect(symbols, VerbTrait.QUERY)
    if context.view.has_effect(symbols, VerbTrait.WAITS):
        context.state.discard_cells(context.objects.pending)  # as for a loop that joins
    # A library function has no body, and its result is assumed to have the type of the output's elements.
    result_type = body.result_type if body else _get_output_element(site, output, inserter)
    if type(target) is Ref and not target.invalidation and not (inserter and is_known):
        havoc_memory(context, heap.get_extent(target), depth=0)
    if not (is_known and elements) or (
        context.types.is_pointer_free(elements[0].type) and not context.types.is_object(elements[0].type)
    ):
        escape_arguments(context, site.get_actuals(effect.subject))
        for address in filter(None, (element.address for element in elements)):
            drop_reachable_obligations(context, address)  # the unknown function may release them
        elements = []
    context.flow.loop_depth += 1
    for position, element in enumerate(elements):
        assert element.address
        result = Obj(result_type, variable=True)
        context.interpreter.call_value(
            context, function, [make_reference_argument(context, element.address, element.type)], (result, ())
        )
        result_argument = make_reference_argument(
            context, (result, ()), context.types.remove_reference(result_type), move=True
        )
        if (
            output
            and type(target) is Ref
            and not target.invalidation
            and context.types[result_type].kind != "reference"
        ):
            if inserter:
                append_element(
                    site, Slot((target.obj, target.path), context.types.get_element(output.type)), [result_argument]
                )
            else:
                destination = heap.resolve_pointer(context, heap.offset_pointer(target, position))
                assign_value(context, destination, context.types.get_element(output.type), result_argument)
        destroy_variable(context, result)
    context.flow.loop_depth -= 1
    destroy_variables(context, reversed(temporaries))
    if inserter and type(target) is Ref and not target.invalidation:
        heap.write_unknown(context, (target.obj, (*target.path, SIZE)))


def _get_output_element(site: CallSite, output: Slot | None, is_inserter: bool) -> TypeId:
    types = site.context.types
    element = types.get_element(output.type) if output else None
    return (types.get_element(element) if is_inserter else element) or "void"


def apply_receive(site: CallSite, effect: Effect) -> None:
    """Move-construct a new element of the subject from each known element of the container `effect.object`.

    With `effect.using`, the two are iterators. Unless they span a whole container, its elements from the first
    iterator on become unknown.
    """
    assert effect.object
    destination = site.get_slot(effect.subject)
    if effect.using:
        first, last = site.load_value(effect.object), site.load_value(effect.using)
        is_plain = site.context.types.is_pointer_free(destination.type)
        if type(first) is Ref and type(last) is Ref and first[:2] == last[:2]:
            return
        if is_plain or not _spans_container(site, first, last):
            if type(first) is Ref and not first.invalidation:
                _havoc_elements_from(site.context, first, is_plain)
            apply_grow(site, effect)
            return
    for element in site.get_slots(effect.object._replace(steps=(*effect.object.steps, ("[", "*")))):
        if element.address:
            append_element(
                site, destination, [make_reference_argument(site.context, element.address, element.type, move=True)]
            )
    if destination.address:
        heap.write_unknown(site.context, heap.extend_address(destination.address, SIZE))


def _havoc_elements_from(context: AnalysisContext, first: Ref, is_plain: bool) -> None:
    """Havoc the array that `first` points into. Objects at a constant index before `first` are kept."""
    array = heap.get_extent(first)
    if is_plain or not (first.path and type(start := first.path[-1]) is int and start > 0):
        havoc_memory(context, array)
        return
    for key in heap.get_element_keys(context, array):
        if not (type(key) is int and key < start):
            havoc_memory(context, heap.extend_address(array, key))


def _spans_container(site: CallSite, first: AbstractValue, last: AbstractValue) -> bool:
    if type(first) is not Ref or type(last) is not Ref or first.path != (0,) or first.obj is not last.obj:
        return False
    owners = [address for address, ref in heap.iter_references(site.context, first.obj) if ref.ownership == "owns"]
    return any(last.path == (site.get_size(Slot(owner)),) for owner in (*owners, first.obj.parent) if owner)


def apply_splice(site: CallSite, effect: Effect) -> None:
    """Transfer all nodes of `effect.object` to the subject. Pointers to the elements stay valid."""
    assert effect.object
    context, destination, source = site.context, site.get_slot(effect.subject), site.get_slot(effect.object)
    if not (source.address and (address := _reset_if_moved(site, destination))) or address == source.address:
        return
    block, was_empty = site.load_content(source), site.get_size(destination) == 0
    if type(block) is not Ref or block.invalidation:
        return
    referenced = [
        ref.path[0] for _, ref in heap.iter_references(context, block.obj) if ref.ownership == "points" and ref.path
    ]
    for key in dict.fromkeys([*heap.get_element_keys(context, (block.obj, ())), *referenced]):
        node = heap.offset_pointer(
            site.load_content(destination), key if was_empty else Derived(context.statement.unknown, key)
        )
        heap.relocate_cells(context, block.obj, heap.resolve_pointer(context, node), (key,))
    _write_ghost_field(
        context, address, SIZE, site.get_size(source) if was_empty else Derived(context.statement.unknown, address)
    )
    _write_ghost_field(context, source.address, SIZE, 0)


def apply_grow(site: CallSite, effect: Effect) -> None:
    """Add an unknown number of elements at an unknown position."""
    slot = site.get_slot(effect.subject)
    if address := _reset_if_moved(site, slot):
        if site.context.state.get_capacity(address) == 0:
            ensure_capacity(site, slot, arithmetic.add_scalars(site.get_size(slot), UNBOUNDED_INCREASE))
        for ghost_field in (SIZE, TEXT):
            heap.write_unknown(site.context, heap.extend_address(address, ghost_field))


def apply_pop(site: CallSite, effect: Effect) -> None:
    slot = site.get_slot(effect.subject)
    if slot.address:
        size = arithmetic.add_scalars(site.get_size(slot), -1)
        _destroy_elements_from(site, slot, size)
        if type(block := heap.peek_value(site.context, slot.address)) is Ref:
            heap.havoc_scalars(site.context, (block.obj, (size,)))  # `appends` does not write a number
        _write_ghost_field(site.context, slot.address, CAPACITY, site.get_size(slot))
        _write_ghost_field(site.context, slot.address, SIZE, size)


def apply_erase(site: CallSite, effect: Effect) -> None:
    """Remove the element that `effect.subject` selects or points to, or unknown elements of a whole container."""
    context, entry, container = (
        site.context,
        site.get_slot(effect.subject),
        site.get_slot(effect.subject._replace(steps=())),
    )
    if container.address and not (effect.subject.steps or effect.subject.dereferenced):
        if not context.types.is_pointer_free(container.type):
            havoc_memory(context, container.address, depth=1)
        for ghost_field in (SIZE, CAPACITY):
            heap.write_unknown(context, heap.extend_address(container.address, ghost_field))
    elif entry.address and container.address:
        invalidation = make_invalidation(
            context, "replace", make_party_at(context, container.address, container.type), site.name
        )
        destroy_value(context, entry.address, entry.type, invalidation)
        invalidate_pointers(context, entry.address, invalidation, lambda ref: ref.ownership == "points")
        if effect.subject.steps:
            heap.write_unknown(context, heap.extend_address(container.address, SIZE))


def apply_clear(site: CallSite, effect: Effect) -> None:
    context, slot = site.context, site.get_slot(effect.subject)
    model = context.types.get_model(slot.type)
    if slot.address is None:
        if type(slot.value) is Ref:
            heap.erase_cells(context, (slot.value.obj, ()))
        return
    size = site.get_size(slot)
    if model is None or model.holds == "inline":
        destroy_value(
            context,
            slot.address,
            slot.type,
            make_invalidation(context, "replace", make_party_at(context, slot.address), site.name),
        )
    else:
        replace_elements(context, slot.address, None, slot.type)
        if size != 0 and not heap.peek_value(context, heap.extend_address(slot.address, CAPACITY)):
            _write_ghost_field(context, slot.address, CAPACITY, size)
    if model and model.layout != "map":
        _write_ghost_field(context, slot.address, SIZE, 0)


def apply_zero(site: CallSite, effect: Effect) -> None:
    """Mark the array `effect.subject` so that its unwritten pointers read as null."""
    slot = site.get_slot(effect.subject)
    element = site.context.types.get_element(slot.type)
    if (
        site.context.types.is_pointer(element)
        and type(block := site.load_content(slot)) is Ref
        and not block.invalidation
    ):
        heap.write_value(site.context, (block.obj, ZEROED), True)


def apply_copy(site: CallSite, effect: Effect) -> None:
    """Apply a copy of `effect.subject` to a destination that is not modelled."""
    slot = site.get_slot(effect.subject)
    if effect.subject.number >= len(site.arguments):
        return
    loc = site.arguments[effect.subject.number].loc
    site.context.checker.on_copy(site.context, slot.type, slot.address, loc)
    if slot.address and site.context.types.find_move_only_type(slot.type):
        havoc_memory(site.context, slot.address)
    elif slot.address:
        mark_possibly_retained(site.context, make_reference_argument(site.context, slot.address, slot.type))


def apply_swap(site: CallSite, effect: Effect) -> None:
    assert effect.object
    context, left, right = site.context, site.get_slot(effect.subject), site.get_slot(effect.object)
    if len({left.type, right.type}) > 1 and context.types.get_model(left.type) and context.types.get_model(right.type):
        return  # matrices of different types exchange their coefficients, not their storage
    if left.address and right.address:
        temporary = Obj(left.type, variable=True)
        for source, destination in (
            (left.address, (temporary, ())),
            (right.address, left.address),
            ((temporary, ()), right.address),
        ):
            _move_for_swap(context, destination, source, left.type)
        heap.remove_object(context, temporary)


def _move_for_swap(context: AnalysisContext, destination: Address, source: Address, type_id: TypeId | None) -> None:
    heap.erase_cells(context, destination)
    if context.types.get_definition(type_id):
        heap.relocate_cells(context, source[0], destination, source[1])
    else:
        transfer_value(context, destination, source, type_id, move=True)


def apply_spell(site: CallSite, effect: Effect) -> None:
    """Set the text and the length of the string `effect.subject`."""
    context, address, text = site.context, site.get_slot(effect.subject).address, site.load_value(effect.object)
    if address is None:
        return
    is_substring = any(context.types[argument.type].kind == "number" for argument in site.arguments)
    if type(text) is str and not is_substring:
        _write_ghost_field(context, address, TEXT, text)
    if type(text) is str and not is_substring and text.isascii() and "\\" not in text:
        _write_ghost_field(context, address, SIZE, len(text))
    else:
        heap.write_unknown(context, heap.extend_address(address, SIZE))


def apply_count(site: CallSite, effect: Effect) -> None:
    assert effect.object
    if address := site.get_slot(effect.subject).address:
        heap.write_value(site.context, address, site.get_size(site.get_slot(effect.object)))
