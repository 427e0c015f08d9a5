"""Reads and writes the cells of the current state."""

from collections.abc import Callable, Iterator

from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain import arithmetic
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.memory import Memory
from ortlint.analysis.domain.values import (
    CAPACITY,
    COPIED,
    FIELD_TYPES,
    OBLIGATION,
    ZEROED,
    AbstractValue,
    Address,
    Cell,
    Derived,
    Fresh,
    FunctionValue,
    GhostField,
    Havocked,
    Key,
    Moved,
    Obj,
    OwnershipKind,
    Path,
    PointerOffset,
    Ref,
    ReleaseObligation,
    Scalar,
    StringKey,
    Term,
    Unconstructed,
    get_part,
)
from ortlint.ir.code import TypeId
from ortlint.models.schema import ObjectKind
from ortlint.ownership import Step

_CELL_TYPES = frozenset({Ref, Moved, Unconstructed, ReleaseObligation, FunctionValue, bool})
CONTAINER_DEALLOCATOR = "its owner"  # the deallocator of a container's storage
_NO_CELLS: dict[Path, Cell] = {}
_NO_SCALARS: dict[Path, Scalar] = {}


def extend_address(address: Address, *keys: Key) -> Address:
    return address[0], address[1] + keys


def get_cells(memory: Memory, obj: Obj) -> dict[Path, Cell]:
    """Return the written cells of `obj`, and its lazily materialized cells that are still valid."""
    written = memory.state.cells.get(obj, _NO_CELLS)
    if not obj.lazy_cells:
        return written
    unknowns = memory.state.scalars.get(obj, _NO_SCALARS)
    return {path: ref for path, refs in obj.lazy_cells.items() if (ref := refs.get(unknowns.get(path)))} | written


def get_cells_under(memory: Memory, address: Address) -> list[tuple[Path, Cell]]:
    obj, prefix = address
    cells, size = get_cells(memory, obj), len(prefix)
    return [it for it in cells.items() if it[0][:size] == prefix] if size and cells else list(cells.items())


def list_scalars_under(memory: Memory, address: Address) -> list[tuple[Path, Scalar]]:
    obj, prefix = address
    return [it for it in memory.state.scalars.get(obj, _NO_SCALARS).items() if it[0][: len(prefix)] == prefix]


def get_element_keys(memory: Memory, address: Address) -> list[AbstractValue]:
    """Return the keys of the elements that have cells in the array or container at `address`."""
    depth = len(address[1])
    keys = (path[depth] for path, _ in get_cells_under(memory, address) if len(path) > depth)
    return [key for key in dict.fromkeys(keys) if not isinstance(key, FIELD_TYPES)]


def peek_value(memory: Memory, address: Address) -> AbstractValue:
    """Return the cell or constant at `address`, or None. Do not materialize anything."""
    obj, path = address
    if (cell := memory.state.cells.get(obj, _NO_CELLS).get(path)) is not None:
        return cell
    scalar = memory.state.scalars.get(obj, _NO_SCALARS).get(path)
    if type(scalar) is int or type(scalar) is str:
        return scalar
    return refs.get(scalar) if obj.lazy_cells and (refs := obj.lazy_cells.get(path)) else None


def load_scalar(memory: Memory, address: Address) -> AbstractValue:
    obj, path = address
    if (cell := memory.state.cells.get(obj, _NO_CELLS).get(path)) is not None:
        return cell
    scalar = memory.state.scalars.get(obj, _NO_SCALARS).get(path, address)
    if scalar is address:
        obj.read_paths[path] = None
    return scalar


def _list_read_paths(
    memory: Memory, address: Address, is_preserved: Callable[[Path], bool] | None = None
) -> list[Path]:
    """Return the scalars under `address` that were read but never written. A havoc must replace them too."""
    obj, prefix = address
    written = memory.state.scalars.get(obj, _NO_SCALARS)
    return [
        path
        for path in obj.read_paths
        if path[: len(prefix)] == prefix
        and path not in written
        and None not in obj.lazy_cells.get(path, ())
        and not (is_preserved and is_preserved(path))
        and not may_guard_cleanup(memory, (obj, path))
    ]


def load_pointer(memory: Memory, address: Address, slot_type: TypeId | None = None) -> AbstractValue:
    """Return the pointer at `address`, materializing it if needed.

    `address` is a raw pointer, a wrapper or a part of a library object.
    """
    if (found := peek_value(memory, address)) is not None:
        return found
    holder, path = address
    token = memory.state.scalars.get(holder, _NO_SCALARS).get(path)
    is_copied = memory.state.scalars.get(holder, _NO_SCALARS).get((*path[:-1], COPIED)) == 1
    if token is None and len(path) == 1 and _is_zeroed_element(memory, holder, path[0]):
        return 0
    if shared := _find_shared_part(memory, address):
        write_value(memory, address, shared)
        return shared
    obj = _materialize_object(memory, address, slot_type)
    obj.escaped = is_copied or (holder.escaped if token is None else type(token) is not Fresh)
    obj.referrers[holder] = None
    ref = holder.lazy_cells.setdefault(path, {})[token] = Ref(obj, (0,), obj.parent_ownership)
    return ref


def _is_zeroed_element(memory: Memory, array: Obj, index: Key) -> bool:
    """Return True if the unwritten element `index` of `array` is null. A symbolic index may equal a written one."""
    cells = memory.state.cells.get(array, _NO_CELLS)
    if ZEROED not in cells or type(index) is int:
        return ZEROED in cells
    keys = (path[0] for path in cells if path and not isinstance(path[0], (int, *FIELD_TYPES)))
    return all(arithmetic.compute_difference(key, index) is not None for key in keys)


def _find_shared_part(memory: Memory, address: Address) -> Ref | None:
    """Return the shared part that a model set on the whole container. It applies to each element."""
    holder, path = address
    if len(path) == 1 and isinstance(path[0], FIELD_TYPES) and holder.parent and holder.parent_ownership == "owns":
        found = get_cells(memory, holder.parent[0]).get(path)
        return found if type(found) is Ref and found.ownership == "shares" else None
    return None


def _materialize_object(memory: Memory, address: Address, slot_type: TypeId | None) -> Obj:
    types, (holder, path) = memory.types, address
    name = path[-1] if path and isinstance(path[-1], FIELD_TYPES) else ""
    if isinstance(name, GhostField):
        kind = memory.view.models.objects.get(name.name)
        return Obj(kind=kind, parent=address, parent_ownership=kind.part or "points" if kind else "points")
    if slot_type is None:
        outer = get_type_at(types, (holder, path[:-1])) if name else None
        wrapper = types.get_model(outer)
        slot_type = outer if wrapper and wrapper.field == name else get_type_at(types, address)
    model, kind = types.get_model(slot_type), types.get_object_kind(slot_type)
    ownership: OwnershipKind = model.holds if model and model.holds != "inline" else "points"
    deallocator = (
        "" if ownership == "points" or (model and model.deleter) else kind.release if kind else CONTAINER_DEALLOCATOR
    )
    nullable = model.nullable if model else types[slot_type].kind != "reference"
    return Obj(
        types.get_element(slot_type),
        kind=kind,
        deallocator=deallocator,
        parent=address,
        parent_ownership=ownership,
        nullable=nullable,
    )


def write_value(memory: Memory, address: Address, abstract_value: AbstractValue) -> None:
    """Write `abstract_value` to `address` without releasing the previous value."""
    obj, path = address
    state = memory.state
    written = state.cells.get(obj, _NO_CELLS)
    if type(abstract_value) in _CELL_TYPES:
        state.cells[obj] = {**written, path: abstract_value}  # type: ignore[dict-item]
        if type(abstract_value) is Ref:
            abstract_value.obj.referrers[obj] = None
            if abstract_value.loan or (abstract_value.obj.kind and (abstract_value.ownership != "points" or obj.name)):
                memory.objects.edges[obj, path, abstract_value.obj] = abstract_value, memory.statement.loc
        return
    if path in written:
        _write_cells(memory, obj, {key: cell for key, cell in written.items() if key != path})
    state.scalars[obj] = {**state.scalars.get(obj, _NO_SCALARS), path: abstract_value}  # type: ignore[dict-item]


def _write_cells(memory: Memory, obj: Obj, cells: dict[Path, Cell]) -> None:
    if cells:
        memory.state.cells[obj] = cells
    else:
        memory.state.cells.pop(obj, None)


def write_unknown(memory: Memory, address: Address) -> None:
    write_value(memory, address, Derived(memory.statement.unknown, address))


def erase_cells(memory: Memory, address: Address, fresh: bool = True) -> list[Cell]:
    """Remove and return the cells under `address`.

    It then reads as newly constructed if `fresh`, otherwise as unknown.
    """
    obj, prefix = address
    size, state = len(prefix), memory.state
    removed = get_cells_under(memory, address)
    if obj in state.cells:
        _write_cells(memory, obj, {path: cell for path, cell in state.cells[obj].items() if path[:size] != prefix})
    known = state.scalars.get(obj)
    if known or obj.lazy_cells or (obj.read_paths and not fresh):
        paths = [path for path in known or () if path[:size] == prefix]
        paths += () if fresh else _list_read_paths(memory, address)
        paths += [path for path in obj.lazy_cells if path[:size] == prefix]
        if paths:
            state.scalars[obj] = (known or {}) | {
                path: Fresh() if fresh else Havocked(memory.statement.unknown, obj, path) for path in paths
            }
    return [cell for _, cell in removed]


def havoc_scalars(memory: Memory, address: Address, is_preserved: Callable[[Path], bool] | None = None) -> None:
    """Havoc the scalars under `address`, except those whose path satisfies `is_preserved`. Keep its pointers."""
    obj, prefix = address
    known = memory.state.scalars.get(obj, _NO_SCALARS)
    paths = [
        path
        for path, scalar in known.items()
        if path[: len(prefix)] == prefix and type(scalar) is not Fresh and scalar not in obj.lazy_cells.get(path, ())
    ]
    havocked: dict[Path, Scalar] = {
        path: Havocked(memory.statement.unknown, obj, path)
        for path in (*paths, *(_list_read_paths(memory, address, is_preserved) if obj.read_paths else ()))
        if CAPACITY not in path and not (is_preserved and is_preserved(path))
    }
    if havocked:
        memory.state.scalars[obj] = known | havocked


def remove_object(memory: Memory, obj: Obj) -> list[Cell]:
    """Remove `obj` from the state and return its cells."""
    removed_cells = list(get_cells(memory, obj).values())
    memory.state.cells.pop(obj, None)
    memory.state.scalars.pop(obj, None)
    if obj in memory.state.retained:
        memory.state.retained -= {obj}
    # A lazily materialized cell must not keep its target alive after the removal.
    if obj.lazy_cells and (
        stale := [
            path
            for path, refs in obj.lazy_cells.items()
            if any(_should_track_referrers(memory, ref) for ref in refs.values())
        ]
    ):
        memory.state.scalars[obj] = dict.fromkeys(stale, 0)
    return removed_cells


def _should_track_referrers(memory: Memory, ref: Ref) -> bool:
    return ref.ownership == "shares" or is_tracked(memory, ref.obj)


def iter_references(memory: Memory, obj: Obj) -> Iterator[tuple[Address, Ref]]:
    """Yield each valid pointer to `obj` with its address, except the lazily materialized owner of an untracked
    buffer.
    """
    for holder in tuple(obj.referrers):
        includes_lazy_cells = (
            obj.parent
            and obj.parent[0] is holder
            and (
                obj.parent_ownership == "points"
                or _should_track_referrers(memory, Ref(obj, ownership=obj.parent_ownership))
            )
        )
        cells = get_cells(memory, holder) if includes_lazy_cells else memory.state.cells.get(holder, _NO_CELLS)
        for path, cell in cells.items():
            if type(cell) is Ref and cell.obj is obj and cell.invalidation is None:
                yield (holder, path), cell


def find_surviving_share(memory: Memory, handle: Ref) -> Ref | None:
    """Return another holder's share of the counted object that the released `handle` points to."""
    if not (handle.obj.kind and handle.obj.kind.shared_as) or handle.loan:
        return None
    parts = handle.obj.lazy_cells.get((get_part(handle.obj.kind.shared_as),), {}).values()
    return next((it for part in parts for _, it in iter_references(memory, part.obj) if it.ownership == "shares"), None)


def is_unreachable(obj: Obj) -> bool:
    """Return True if `obj` is an expired variable, or was materialized lazily and only such variables led to it."""
    holders = [obj]
    for holder in holders:
        if not (holder.is_expired or holder.parent):
            return False
        holders += () if holder.is_expired else [it for it in holder.referrers if it not in holders]
    return True


def is_unreferenced_buffer(memory: Memory, cell: AbstractValue) -> bool:
    """Return True if `cell` owns a lazily materialized buffer with no references and no known contents, so that
    replacing it has no effect.
    """
    if type(cell) is not Ref or cell.ownership != "owns" or cell.obj.kind or cell.obj in memory.state.cells:
        return False
    obj = cell.obj
    if obj.parent is None or any(iter_references(memory, obj)):
        return False
    return all(is_unreferenced_buffer(memory, inner) for inner in get_cells(memory, obj).values())


def iter_reachable_cells(
    memory: Memory, start: Address, should_traverse: Callable[[Ref], bool]
) -> Iterator[tuple[Address, Cell]]:
    """Yield the cells under `start` and those reachable through valid pointers that satisfy `should_traverse`."""
    pending, seen = [start], {start}
    for address in pending:
        for path, cell in get_cells_under(memory, address):
            yield (address[0], path), cell
            if (
                type(cell) is Ref
                and cell.invalidation is None
                and should_traverse(cell)
                and (target := get_extent(cell)) not in seen
            ):
                seen.add(target)
                pending.append(target)


def iter_needed_loans(memory: Memory, start: Ref, need: str) -> Iterator[Ref]:
    """Yield each borrow that is reachable from `start` and required for `need`."""

    def is_needed(ref: Ref) -> bool:
        return need in ref.loan.need if ref.loan else ref.ownership != "points"

    for _, cell in iter_reachable_cells(memory, get_extent(start), is_needed):
        if type(cell) is Ref and cell.loan and need in cell.loan.need:
            yield cell


def havoc_may_alias_elements(memory: Memory, address: Address) -> None:
    """Havoc the elements that may alias `address` and contain a dangling or moved-from value.

    A non-constant key may equal an existing key, so the write may have replaced such an element.
    """
    obj, path = address
    index = next(((depth, key) for depth, key in enumerate(path) if not isinstance(key, FIELD_TYPES)), None)
    if index is None:
        return
    depth, written_key = index
    for key in get_element_keys(memory, (obj, path[:depth])):
        if arithmetic.compute_difference(key, written_key) is None and not (
            type(key) is type(written_key) is StringKey
        ):
            entry = obj, (*path[:depth], key, *path[depth + 1 :])
            if may_overwrite_invalid_element(memory, entry):
                erase_cells(memory, entry, fresh=False)


def get_root_object(obj: Obj) -> Obj:
    """Return the object from which the lazily materialized `obj` was first reached."""
    while obj.parent:
        obj = obj.parent[0]
    return obj


def get_extent(ref: Ref) -> Address:
    """Return the memory accessible through `ref`: the whole array if it points to an element."""
    path = ref.path
    return ref.obj, path[:-1] if path and not isinstance(path[-1], FIELD_TYPES) else path


def resolve_pointer(memory: Memory, pointer: AbstractValue) -> Address:
    """Return the address that `pointer` points to. A null, dangling or unknown pointer gives an unknown object."""
    if type(pointer) is Ref and pointer.invalidation is None:
        return pointer.obj, pointer.path
    if (obj := memory.objects.pointees.get(key := (memory.statement.unknown, type(pointer) is Ref or pointer))) is None:
        obj = memory.objects.pointees[key] = Obj(escaped=True)
    return obj, (0,)


def offset_pointer(pointer: AbstractValue, index: AbstractValue) -> AbstractValue:
    if type(pointer) is not Ref:
        return pointer if type(pointer) in (Moved, Unconstructed) else PointerOffset(pointer, index)
    path = pointer.path
    if index != 0:
        path = (
            (*path[:-1], arithmetic.add_scalars(path[-1], index))
            if path and not isinstance(path[-1], FIELD_TYPES)
            else (*path, index)
        )
    return Ref(
        pointer.obj,
        path,
        "points",
        pointer.history if pointer.ownership == "points" else (),
        pointer.loan,
        pointer.invalidation,
    )


def get_obligation(memory: Memory, obj: Obj) -> ReleaseObligation | None:
    obligation = memory.state.cells.get(obj, _NO_CELLS).get(OBLIGATION)
    return obligation if type(obligation) is ReleaseObligation else None


def remove_obligation(memory: Memory, obj: Obj) -> None:
    if get_obligation(memory, obj):
        _write_cells(memory, obj, {path: cell for path, cell in memory.state.cells[obj].items() if path != OBLIGATION})


def relocate_cells(memory: Memory, source: Obj, destination: Address, prefix: Path = ()) -> None:
    """Move the contents under `prefix` in `source` bitwise to `destination`, as for copy elision."""
    size = len(prefix)
    obj, base = destination
    moved = [
        (path, cell)
        for path, cell in get_cells_under(memory, (source, prefix))
        if not is_unreferenced_buffer(memory, cell)
    ]
    known = {
        base + path[size:]: it for path, it in memory.state.scalars.get(source, {}).items() if path[:size] == prefix
    }
    erase_cells(memory, (source, prefix))
    if known:
        memory.state.scalars[obj] = memory.state.scalars.get(obj, {}) | known
    for path, cell in moved:
        write_value(memory, (obj, base + path[size:]), cell)
    for address, ref in list(iter_references(memory, source)):
        if ref.path[:size] == prefix and ref.ownership == "points":
            write_value(memory, address, ref._replace(obj=obj, path=base + ref.path[size:]))


def copy_scalars(memory: Memory, destination: Address, source: Address) -> None:
    known = memory.state.scalars
    size, (obj, base) = len(source[1]), destination
    stale = [path for path in known.get(obj, ()) if path[: len(base)] == base]
    stale += _list_read_paths(memory, destination)
    copied = {
        base + path[size:]: scalar
        for path, scalar in known.get(source[0], {}).items()
        if path[:size] == source[1] and path[-1:] != (CAPACITY,)
    }
    if stale or copied:
        known[obj] = known.get(obj, {}) | {path: Fresh() for path in stale} | copied


def allocate_object(
    memory: Memory, type_id: TypeId | None, origin: Step | None, deallocator: str, kind: ObjectKind | None = None
) -> Obj:
    """Return a new heap object. All paths get the same object from the same statement, so that they can be joined."""
    state, allocations, index = memory.state, memory.statement.allocations, 0
    while (obj := allocations.get((type_id, kind, deallocator, index))) and (
        obj in state.scalars or obj in state.cells
    ):
        index += 1
    if obj is None:
        obj = allocations[type_id, kind, deallocator, index] = Obj(
            type_id, kind=kind, origin=origin, deallocator=deallocator
        )
    state.scalars[obj] = {}
    return obj


def is_tracked(memory: Memory, obj: Obj) -> bool:
    """Return True if `obj` is a tracked library object, a wrapper or handle of one, or container storage for these."""
    if obj.kind:
        return obj.kind.tracked
    return memory.types.get_model(obj.type) is not None and memory.types.has_tracked_object(obj.type)


def is_tracked_pointer(memory: Memory, ref: Ref) -> bool:
    return bool(ref.loan and ref.loan.role) or is_tracked(memory, ref.obj)


@register_suppression
def may_guard_cleanup(memory: Memory, address: Address) -> bool:
    """This path tested the value, never wrote it, and has a release to come that a second test of it may select."""
    state = memory.state
    if address in state.path_condition:
        return state.has_obligation()
    terms = (condition for condition in state.path_condition if type(condition) is Term)
    return state.has_obligation() and any(address == term.left or address == term.right for term in terms)


@register_suppression
def may_overwrite_invalid_element(memory: Memory, element: Address) -> bool:
    """A write at a non-constant index may have replaced this dangling or moved-from element."""
    cells = iter_reachable_cells(memory, element, lambda ref: True)
    return any(type(cell) is Moved or (type(cell) is Ref and cell.invalidation) for _, cell in cells)
