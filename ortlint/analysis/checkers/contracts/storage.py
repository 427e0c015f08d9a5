"""Finds the type, length and contents of the storage that a pointer argument addresses, where these are certain."""

from itertools import pairwise
from typing import NamedTuple

from ortlint.analysis import limits
from ortlint.analysis.checkers.contracts.facts import ObjectFacts, get_element
from ortlint.analysis.domain import dimensions, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import SIZE, AbstractValue, Address, Obj, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.paths import apply_to_states
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.walk import list_statements


class Extent(NamedTuple):
    """`length` elements of `type` follow the pointer. `capacity` also counts those that a container has reserved.

    `address` is that of the array, container or single object.
    """

    length: int
    capacity: int | None
    type: TypeId | None
    address: Address


def find_global_symbol(context: AnalysisContext, obj: Obj) -> Symbol | None:
    return next((symbol for symbol, it in context.objects.globals.items() if it is obj), None)


def find_owner(context: AnalysisContext, block: Obj) -> Address | None:
    """Return the address of the container or smart pointer that owns `block`."""
    if block.parent and type(cell := heap.peek_value(context, block.parent)) is Ref and cell[:3:2] == (block, "owns"):
        return block.parent
    return next((address for address, ref in heap.iter_references(context, block) if ref.ownership == "owns"), None)


def _flatten_array(context: AnalysisContext, type_id: TypeId | None) -> tuple[TypeId | None, int | None]:
    """Return the innermost element type of `type_id` and how many elements it has. A non-array has one."""
    count: int | None = 1
    while (found := context.types[type_id]).kind == "array" or found.length is not None:
        count = count * found.length if count and found.length else None
        type_id = context.types.get_element(type_id)
    return type_id, count


def get_stored_type(context: AnalysisContext, ref: Ref) -> TypeId | None:
    """Return the declared type of the innermost elements that `ref` points to."""
    path = ref.path
    # An index into anything but an array is pointer arithmetic, which keeps the type.
    while len(path) > (not ref.obj.variable) and type(path[-1]) is not str:
        path = path[:-1]
    return _flatten_array(context, get_type_at(context.types, (ref.obj, path)))[0]


class StorageReader:
    def __init__(self, facts: ObjectFacts) -> None:
        self._facts = facts
        self._constant_states: dict[Obj, State | None] = {}

    def bind_constants(self, context: AnalysisContext, ref: Ref) -> AnalysisContext:
        """Return a context in which the target of `ref` is initialized, if it is a const global; else `context`."""
        root = heap.get_root_object(ref.obj)
        if not (root.escaped and root.origin):
            return context
        if root not in self._constant_states:
            self._constant_states[root] = _initialize_constant(context, root)
        state = self._constant_states[root]
        return context.bind(state) if state else context

    def find_extent(self, context: AnalysisContext, ref: Ref) -> Extent | None:
        obj, path = ref.obj, ref.path
        depth = max((position for position, key in enumerate(path, 1) if type(key) is str), default=0)
        indices = [key for key in path[depth:] if type(key) is int and key >= 0]
        if obj.kind or len(indices) != len(path) - depth:
            return None
        if obj.variable or depth:
            address = obj, path[:depth]
            type_id = get_type_at(context.types, address)
            element, total = _flatten_array(context, type_id)
            offset = _compute_offset(context, type_id, indices)
            if total is None or offset is None or not _is_complete_object(context, address, type_id):
                return None
            return Extent(total - offset, total - offset, element, address)
        element, stride = _flatten_array(context, obj.type)
        offset = _compute_offset(context, obj.type, indices[1:])
        if not indices or stride is None or offset is None:
            return None
        block = self._find_block_extent(self.bind_constants(context, ref), obj)
        if block is None:
            return None
        offset += indices[0] * stride
        capacity = None if block.capacity is None else block.capacity * stride - offset
        return Extent(block.length * stride - offset, capacity, element, block.address)

    def find_byte_count(self, context: AnalysisContext, ref: Ref, extent: Extent | None) -> int | None:
        if extent:
            # A buffer may span adjacent members of one element type.
            element = None if _is_followed(context, extent.address) else get_element(context, extent.type)
            return extent.capacity * element.size if element and extent.capacity is not None else None
        # The index of an untyped block has no known unit.
        return self._facts.byte_counts.values.get(ref.obj) if ref.path == (0,) else None

    def read_shape(self, context: AnalysisContext, pointer: AbstractValue, rank: int | None) -> tuple[int, ...] | None:
        """Return the `rank` dimensions at `pointer`, if all are non-negative constants."""
        if rank == 0:
            return ()
        if type(pointer) is not Ref or pointer.invalidation or rank is None or not 0 < rank <= limits.MAX_RANK:
            return None
        extent = self.find_extent(context, pointer)
        if extent is None or extent.length < rank or dimensions.has_symbolic_index(context, pointer.obj):
            return None
        context = self.bind_constants(context, pointer)
        addresses = (heap.resolve_pointer(context, heap.offset_pointer(pointer, index)) for index in range(rank))
        shape = [it for address in addresses if type(it := heap.peek_value(context, address)) is int and it >= 0]
        return tuple(shape) if len(shape) == rank else None

    def _find_block_extent(self, context: AnalysisContext, block: Obj) -> Extent | None:
        if (count := self._facts.element_counts.values.get(block)) is not None:
            return Extent(count, count, block.type, (block, ()))
        owner = find_owner(context, block)
        owner_type = get_type_at(context.types, owner) if owner else None
        model = context.types.get_model(owner_type)
        if owner and model and model.layout == "sequence" and not model.short:
            size = heap.peek_value(context, heap.extend_address(owner, SIZE))
            if type(size) is not int or size < 0:
                return None
            reserved = context.state.get_capacity(owner)
            # The capacity of a container from external code is unknown.
            capacity = max(size, reserved) if type(reserved) is int and not block.escaped else None
            return Extent(size, capacity, block.type, owner)
        is_single = block.origin and block.deallocator == "delete" and not block.is_array
        return Extent(1, 1, block.type, (block, ())) if is_single else None


def _compute_offset(context: AnalysisContext, type_id: TypeId | None, indices: list[int]) -> int | None:
    offset = 0
    for index in indices:
        if context.types[type_id].length is None:
            return None
        type_id = context.types.get_element(type_id)
        offset += index * (_flatten_array(context, type_id)[1] or 0)
    return offset


def _is_complete_object(context: AnalysisContext, address: Address, type_id: TypeId | None) -> bool:
    """Return False if objects of the same type may follow the variable or member at `address`."""
    (obj, path), types = address, context.types
    is_array = types[type_id].length is not None
    if types[type_id].kind == "unknown":
        return False
    if not path:
        return is_array or not obj.escaped or obj.origin is not None  # a reference parameter may be an element
    if any(type(key) is not str for key in path[not obj.variable :]):
        return False
    if not obj.variable and (obj.is_array or obj.deallocator == heap.CONTAINER_DEALLOCATOR):
        return False
    fields = types.get_fields(get_type_at(types, (obj, path[:-1])))
    index = next((index for index, it in enumerate(fields) if it.name == path[-1]), None)
    if index is None:
        return is_array
    if index + 1 == len(fields):
        # The last member may be a flexible array, and the only one may stand for an array of its class.
        return (types[type_id].length or 0) > 1 or (obj.variable and index > 0)
    return is_array or not _is_followed(context, address)


def _is_followed(context: AnalysisContext, address: Address) -> bool:
    """Return True if `address` is a number, array or object in a class whose next member has its element type."""
    (obj, path), types = address, context.types
    fields = types.get_fields(get_type_at(types, (obj, path[:-1]))) if path else ()
    for field, following in pairwise(fields):
        if field.name == path[-1]:
            element = _flatten_array(context, field.type)[0]
            is_container = (model := types.get_model(element)) and model.layout == "sequence"
            return not is_container and element == _flatten_array(context, following.type)[0]
    return False


def _initialize_constant(context: AnalysisContext, obj: Obj) -> State | None:
    variable = context.view.program.globals.get(find_global_symbol(context, obj) or "")
    initializer = context.view.find_function(variable.initializer) if variable and variable.const else None
    if initializer is None or len(list_statements(initializer)) > limits.MAX_INITIALIZER_LIST_LENGTH:
        return None
    if context.view.can_reach_tracked(initializer):
        return None
    states = apply_to_states(context, [State()], lambda it: it.interpreter.invoke_function(it, initializer, None))
    return states[0] if states else None
