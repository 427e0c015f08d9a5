"""Keeps the elements of short sequences of 64-bit integers, which may be shapes. Other vectors keep only a size."""

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.memory import Memory
from ortlint.analysis.domain.values import FIELD_TYPES, AbstractValue, Address, Obj, Ref
from ortlint.ir.code import TypeId

_DIMENSION_TYPES = frozenset({"long", "long long"})


def is_dimension_sequence(memory: Memory, type_id: TypeId | None) -> bool:
    model = memory.types.get_model(type_id) if memory.types.get_element(type_id) in _DIMENSION_TYPES else None
    return model is not None and model.layout == "sequence" and model.holds in ("owns", "inline")


def get_storage(memory: Memory, vector: Address) -> Obj | None:
    block = heap.peek_value(memory, vector)
    return block.obj if type(block) is Ref and not block.invalidation else None


def havoc_elements(memory: Memory, address: Address, type_id: TypeId | None) -> None:
    if memory.types[type_id].length is not None:
        heap.havoc_scalars(memory, address)
    elif block := get_storage(memory, address):
        heap.havoc_scalars(memory, (block, ()))


def store_element(memory: Memory, vector: Address, type_id: TypeId | None, index: int, value: AbstractValue) -> None:
    if 0 <= index < limits.MAX_RANK and type(block := heap.load_pointer(memory, vector, type_id)) is Ref:
        heap.write_value(memory, (block.obj, (index,)), value)


def copy_elements(memory: Memory, vector: Address, type_id: TypeId | None, source: Obj | None) -> None:
    """Give `vector`, which was just copied or moved to, the elements of the storage `source`."""
    if source is None:
        havoc_elements(memory, vector, type_id)
    elif type(block := heap.load_pointer(memory, vector, type_id)) is Ref and block.obj is not source:
        heap.copy_scalars(memory, (block.obj, ()), (source, ()))


def has_symbolic_index(memory: Memory, obj: Obj) -> bool:
    """Return True if this path wrote to `obj` at an index that is not constant, and so may alias any element."""
    paths = (*memory.state.scalars.get(obj, ()), *memory.state.get_written_cells(obj))
    return any(not isinstance(key, (int, *FIELD_TYPES)) for path in paths for key in path)


def is_unwritten(memory: Memory, obj: Obj) -> bool:
    """Return True if this path neither wrote nor havocked any part of `obj`."""
    return not (memory.state.scalars.get(obj) or memory.state.get_written_cells(obj))
