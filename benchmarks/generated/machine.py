"""An ownership model that guides the generator. It does not determine the oracle's result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from .kinds import LAST, Storage, Var


class InvalidProgram(Exception):
    """Execution cannot classify the program, or its bug involves no ORT object."""


class BugDetected(Exception):
    """The program has a bug of the given `category`."""

    def __init__(self, category: str) -> None:
        self.category = category


@dataclass(eq=False)
class ModelObject:
    category: str
    allocation_index: int = 0
    ort: bool = True
    alive: bool = True
    indeterminate: bool = False  # Possibly invalid, in a way that no dynamic checker detects.
    inline: bool = False
    reference_count: int = 1
    size: int = 4
    capacity: int = 4
    reserved: bool = False
    parts: dict[str, ModelObject] = field(default_factory=dict)
    dependency: ModelObject | None = None
    freed_by: ModelObject | None = None
    must_not_outlive: ModelObject | None = None

    def iter_reachable(self) -> Iterator[ModelObject]:
        """Yield this object and every object that a use of it reads."""
        yield self
        for other in (*self.parts.values(), self.dependency):
            if other:
                yield from other.iter_reachable()

    def mark_indeterminate(self) -> None:
        for obj in self.iter_reachable():
            obj.indeterminate = True

    def add_reference(self) -> ModelObject:
        self.reference_count += 1
        return self


MOVED = ModelObject("moved")


@dataclass(eq=False)
class Cell:
    """A variable's elements. `None` is a null pointer or wrapper."""

    var: Var
    slots: dict[int, ModelObject | None] = field(default_factory=dict)
    capacity: int = 0
    reserved: bool = False
    alive: bool = True

    def resolve_index(self, key: int) -> int:
        index = len(self.slots) - 1 if key == LAST else key
        if index not in self.slots:
            raise InvalidProgram
        return index


class Machine:
    """The state of one execution. `call_order` overrides the order in which a class's methods are called."""

    def __init__(self, inputs: dict[Var, int], call_order: tuple[int, ...] | None) -> None:
        self.inputs, self.call_order = inputs, call_order
        self.cells: dict[Var, Cell] = {}
        self.objects: list[ModelObject] = []
        self.temporaries: list[ModelObject] = []
        self.executed: set[object] = set()
        self.tasks: dict[object, Callable[[], None]] = {}  # What completes the running task of each scope.
        self.read_log: list[ModelObject] = []
        self.env: ModelObject | None = None
        self.has_unobserved_bug = False  # A bug occurred that is observable only if a later step reads the object.

    def allocate_object(
        self, category: str, *, ort: bool = True, dependency: ModelObject | None = None, **parts: ModelObject
    ) -> ModelObject:
        self.objects.append(ModelObject(category, len(self.objects), ort, parts=parts, dependency=dependency))
        return self.objects[-1]

    def allocate_buffer(self, category: str, *, inline: bool = False) -> ModelObject:
        buffer = self.allocate_object(category, ort=False, data=self.allocate_object(category, ort=False))
        buffer.inline = inline
        return buffer

    def clone_buffer(self, buffer: ModelObject) -> ModelObject:
        clone = self.allocate_buffer(buffer.category, inline=buffer.inline)
        clone.size = clone.capacity = buffer.size
        clone.indeterminate = buffer.indeterminate
        return clone

    def read_objects(self, objects: Iterable[ModelObject], *, by_ort: bool = True) -> None:
        for obj in objects:
            self.read_log.append(obj)
            if obj.indeterminate:
                raise InvalidProgram
            if not obj.alive:
                raise BugDetected(f"dead {obj.category}") if by_ort or obj.ort else InvalidProgram

    def release_object(self, obj: ModelObject | None) -> None:
        if obj is None or obj is MOVED:
            return
        if not obj.alive:
            raise BugDetected("double release") if obj.ort and obj.category != "env handle" else InvalidProgram
        obj.reference_count -= 1
        if obj.reference_count:
            return
        if obj.must_not_outlive and not obj.must_not_outlive.alive:
            raise InvalidProgram
        if obj.freed_by:
            self.read_objects([obj.freed_by])
        obj.alive = False
        for part in obj.parts.values():
            self.release_object(part)

    def end_statement(self) -> None:
        while self.temporaries:
            self.release_object(self.temporaries.pop())

    def declare_variable(self, cell: Cell) -> None:
        previous = self.cells.get(cell.var)
        if previous and cell.var.kind.inline and not cell.var.holder.on_heap:
            # The new variable may reuse the previous one's address, which makes that one readable again.
            for obj in filter(None, previous.slots.values()):
                if not obj.alive:
                    obj.mark_indeterminate()
        self.cells[cell.var] = cell

    def destroy_variable(self, cell: Cell) -> None:
        cell.alive = False
        if not cell.var.kind.is_pointer:
            for obj in cell.slots.values():
                self.release_object(obj)

    def discard_element(self, cell: Cell, obj: ModelObject | None, *, storage_freed: bool) -> None:
        if obj and not cell.var.kind.is_pointer:
            if obj.inline and not storage_freed:
                obj.mark_indeterminate()
            self.release_object(obj)

    def store_element(self, cell: Cell, key: int, obj: ModelObject | None) -> None:
        holder = cell.var.holder
        if holder.is_sequence:
            key = len(cell.slots)
            if holder.storage is Storage.VECTOR:
                self.ensure_capacity(cell, key + 1)
        self.discard_element(cell, cell.slots.get(key), storage_freed=holder.is_unique or holder.is_shared)
        cell.slots[key] = obj

    def ensure_capacity(self, cell: Cell, count: int) -> None:
        """Grow `cell` to at least `count` elements. Reallocation moves the data of inline elements."""
        grows = count > cell.capacity
        if grows:
            cell.capacity = max(count, 2 * cell.capacity)
        if not cell.var.kind.inline or (cell.reserved and not grows):
            return
        for key, obj in cell.slots.items():
            if obj:
                cell.slots[key] = self.clone_buffer(obj)
                self.discard_element(cell, obj, storage_freed=grows)

    def clear_element(self, cell: Cell, key: int) -> None:
        holder = cell.var.holder
        if holder.has_fields:
            self.store_element(cell, key, None)
            return
        for index in [key] if holder.storage is Storage.MAP else list(cell.slots):
            self.discard_element(cell, cell.slots.pop(index, None), storage_freed=holder.frees_each_element)

    def transfer_element(self, cell: Cell, key: int, *, move: bool) -> ModelObject | None:
        """Copy or move the element `key` of `cell`, and return the result."""
        index, kind = cell.resolve_index(key), cell.var.kind
        obj = cell.slots[index]
        if obj is MOVED:
            raise InvalidProgram
        if obj is None or kind.is_pointer:
            return obj
        if move and not kind.inline:
            cell.slots[index] = MOVED
            return obj
        clone = self.clone_buffer(obj)
        if move:
            obj.mark_indeterminate()
        return clone

    def transfer_variable(self, source: Cell, var: Var, *, move: bool) -> Cell:
        """Copy or move all of `source` into a new cell for `var`."""
        if move and var.holder.on_heap:
            moved = Cell(var, source.slots, source.capacity, source.reserved)
            source.slots, source.capacity, source.reserved = {}, 0, False
            return moved
        if var.holder.is_shared:
            return Cell(var, {key: obj and obj.add_reference() for key, obj in source.slots.items()})
        return Cell(
            var, {key: self.transfer_element(source, key, move=move) for key in source.slots}, len(source.slots)
        )

    def check_escaping_objects(self, first_local_index: int, escaping: Iterable[ModelObject | None]) -> None:
        """Record a bug if `escaping` reaches a destroyed local of the returning function, even if it is never read."""
        reachable = (other for obj in escaping if obj for other in obj.iter_reachable())
        self.has_unobserved_bug |= any(
            other.allocation_index >= first_local_index and not other.alive for other in reachable
        )

    def check_leaks(self) -> None:
        leaked = [obj for obj in self.objects if obj.alive]
        if any(obj.category == "env" for obj in leaked):
            raise InvalidProgram  # The library still points to its Env, so no leak checker reports it.
        if leaked and (self.has_unobserved_bug or not any(obj.ort for obj in leaked)):
            raise InvalidProgram
        if leaked:
            raise BugDetected("leak")
