"""Relates an object to the struct field or global variable that keeps it between calls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.memory import Memory
from ortlint.analysis.domain.values import Address, Obj, Ref
from ortlint.ir.location import Loc


class Holder(NamedTuple):
    """A field or variable. `pointer_count` is 1 if it points to the object, and 2 if to an array that does.

    `is_struct` is True if the pointer is one of its fields.
    """

    name: str
    declaration: Loc
    pointer_count: int
    is_struct: bool


def iter_holders(memory: Memory, pointers: tuple[Address, ...]) -> Iterator[Holder]:
    """Yield the fields along the chain of `pointers`, outermost first, and then the variable where it starts."""
    for index, (obj, path) in enumerate(pointers):
        for size, key in enumerate(path):
            if type(key) is str:
                field = memory.types.get_field(get_type_at(memory.types, (obj, path[:size])), key)
                if field and field.member:
                    yield Holder(key, field.member.loc, len(pointers) - index, _has_field(path[size + 1 :]))
    if pointers and (root := pointers[0][0]).variable and root.origin:
        yield Holder(root.name, root.origin.loc, len(pointers), _has_field(pointers[0][1]))


def _has_field(path: Sequence[object]) -> bool:
    return any(type(key) is str for key in path)


def get_parent_pointers(obj: Obj) -> tuple[Address, ...]:
    """Return the chain of pointers through which `obj` was lazily materialized."""
    return (*get_parent_pointers(obj.parent[0]), obj.parent) if obj.parent else ()


def iter_held_objects(memory: Memory, start: Address) -> Iterator[tuple[Ref, tuple[Address, ...]]]:
    """Yield a pointer to each live object that is reachable from `start` without a loan, and the chain to it."""
    pending: list[tuple[Address, tuple[Address, ...]]] = [(start, ())]
    seen = {start[0], memory.objects.library}
    for address, pointers in pending:
        for path, cell in heap.get_cells_under(memory, address):
            if type(cell) is Ref and not (cell.invalidation or cell.loan or cell.obj in seen):
                seen.add(cell.obj)
                chain = *pointers, (address[0], path)
                yield cell, chain
                pending.append(((cell.obj, ()), chain))
