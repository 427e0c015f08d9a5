"""The state of one path, and the join of states."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, field

from ortlint.analysis.domain.equivalence import Equivalence, compare_cells
from ortlint.analysis.domain.values import (
    CAPACITY,
    OBLIGATION,
    SIZE,
    AbstractValue,
    Address,
    Cell,
    Leak,
    Obj,
    Path,
    PathCondition,
    Ref,
    Scalar,
    Unknown,
)
from ortlint.ownership import Step

_NO_CELLS: dict[Path, Cell] = {}
_MAX_BUCKET_SIZE = 24


class CellSnapshot(NamedTuple):
    """The cells that a state had earlier, to detect a fixpoint."""

    cells: dict[Obj, dict[Path, Cell]]


class State(Struct):
    """The state of one path. Inner dictionaries are shared between states and never mutated.

    States with equal `cells` are joined, and keep their common `scalars` and `path_condition` entries. Reporting of
    `leaks` is deferred, because a path that terminates the process leaks nothing.
    """

    cells: dict[Obj, dict[Path, Cell]] = field(default_factory=dict)
    scalars: dict[Obj, dict[Path, Scalar]] = field(default_factory=dict)
    path_condition: PathCondition = field(default_factory=dict)
    leaks: tuple[Leak, ...] = ()
    thrown: Step | None = None
    suppress_leaks: bool = False  # set after a library call throws
    constructed_statics: tuple[Obj, ...] = ()  # in order of completed construction
    retained: frozenset[Obj] = frozenset()  # reference-counted objects that library code may have copied
    configurations: int = -1  # a bit for each `#if` configuration in which this path is possible

    def fork(self) -> State:
        copies = self.cells.copy(), self.scalars.copy(), self.path_condition.copy()
        return State(
            *copies,
            self.leaks,
            self.thrown,
            self.suppress_leaks,
            self.constructed_statics,
            self.retained,
            self.configurations,
        )

    def iter_cells(self) -> Iterator[Cell]:
        return chain.from_iterable(map(dict.values, self.cells.values()))

    def find_addresses(self, predicate: Callable[[Cell], bool]) -> list[Address]:
        return [(obj, path) for obj, cells in self.cells.items() for path, cell in cells.items() if predicate(cell)]

    def count_cells(self) -> int:
        return sum(map(len, self.cells.values()))

    def get_written_cells(self, obj: Obj) -> Mapping[Path, Cell]:
        return self.cells.get(obj, _NO_CELLS)

    def may_have_cells(self, obj: Obj) -> bool:
        """Return True if `obj` has a written cell, or a lazily materialized one on any path."""
        return obj in self.cells or bool(obj.lazy_cells)

    def has_obligation(self) -> bool:
        return any(OBLIGATION in cells for cells in self.cells.values())

    def has_open_obligation(self, obj: Obj) -> bool:
        return OBLIGATION in self.cells.get(obj, _NO_CELLS)

    def take_snapshot(self) -> CellSnapshot:
        return CellSnapshot(self.cells.copy())

    def matches_any(self, snapshots: Iterable[CellSnapshot]) -> bool:
        return any(self.cells == snapshot.cells for snapshot in snapshots)

    def iter_new_cells(self, snapshots: Sequence[CellSnapshot]) -> Iterator[Cell]:
        """Yield the cells that differ from those of each of `snapshots`."""
        for obj, cells in self.cells.items():
            earlier = [it.cells.get(obj, _NO_CELLS) for it in snapshots]
            if not any(old is cells for old in earlier):
                yield from (cell for path, cell in cells.items() if all(old.get(path) != cell for old in earlier))

    def discard_cells(self, obj: Obj) -> None:
        self.cells.pop(obj, None)

    def retain_cells(self, objects: Container[Obj]) -> None:
        self.cells = {obj: cells for obj, cells in self.cells.items() if obj in objects}

    def has_scalar(self, address: Address) -> bool:
        return address[1] in self.scalars.get(address[0], ())

    def has_written_scalars(self, obj: Obj) -> bool:
        return obj in self.scalars

    def has_constant_size(self, obj: Obj) -> bool:
        """Return True if `obj` is or contains a non-empty container of a known size."""
        sizes = (scalar for path, scalar in self.scalars.get(obj, {}).items() if path and path[-1] is SIZE)
        return any(type(size) is int and size > 0 for size in sizes)

    def get_capacity(self, address: Address) -> AbstractValue:
        """Return the reserved or retained capacity of the container at `address`, or 0 if it is unknown."""
        return self.scalars.get(address[0], {}).get((*address[1], CAPACITY), 0)

    def discard_scalars(self, obj: Obj) -> None:
        self.scalars.pop(obj, None)

    def try_discard_scalar_variables(self, variables: Sequence[Obj]) -> bool:
        """Remove `variables` if they hold no pointer and nothing ever pointed to them."""
        for obj in variables:
            if obj.referrers or obj.lazy_cells or obj in self.cells:
                return False
        for obj in variables:
            self.scalars.pop(obj, None)
        return True

    def find_unvisited_elements(self, entry_states: Sequence[State]) -> Iterator[Address]:
        """Yield the unchanged elements of each array in which a loop, entered as `entry_states`, replaced others."""
        for obj, cells in list(self.cells.items()):
            before = [start.cells[obj] for start in entry_states if obj in start.cells]
            if not before or any(old is cells for old in before):
                continue
            elements = [path for path in before[0] if path and type(path[0]) is int]
            replaced = {
                path for path in elements if all(_is_different_cell(old.get(path), cells.get(path)) for old in before)
            }
            replaced_suffixes = {path[1:] for path in replaced}
            yield from ((obj, path) for path in elements if path not in replaced and path[1:] in replaced_suffixes)

    def find_changed_paths(self, start: State, obj: Obj) -> tuple[list[Path], list[Path]]:
        """Return the paths in `obj` whose cells differ from those of `start`, and those whose scalars do."""
        cells, old_cells = self.get_written_cells(obj), start.get_written_cells(obj)
        scalars, old_scalars = self.scalars.get(obj, {}), start.scalars.get(obj, {})
        return (
            [path for path in {**old_cells, **cells} if cells.get(path) != old_cells.get(path)],
            [path for path in scalars if scalars[path] != old_scalars.get(path)],
        )

    def assign_from(self, other: State) -> None:
        self.cells, self.scalars, self.path_condition, self.leaks = (
            other.cells,
            other.scalars,
            other.path_condition,
            other.leaks,
        )
        self.constructed_statics, self.retained = other.constructed_statics, other.retained
        self.configurations = other.configurations

    def join(self, other: State) -> None:
        self.join_scalars(other.scalars)
        if self.path_condition != other.path_condition:
            self.path_condition = dict(self.path_condition.items() & other.path_condition.items())
        if self.leaks != other.leaks:
            self.leaks = tuple(dict.fromkeys(self.leaks + other.leaks))
        self.suppress_leaks &= other.suppress_leaks
        self.configurations |= other.configurations
        if self.retained is not other.retained:
            self.retained |= other.retained

    def adopt_objects(self, other: State) -> None:
        """Take the scalars that only describe the heap objects of `other`, so that a join into `other` keeps them."""
        for obj, values in other.scalars.items():
            own = self.scalars.get(obj)
            if own is None and not (obj.variable or obj.parent):
                self.scalars[obj] = values
        for obj in [obj for obj in self.scalars | other.scalars if obj.lazy_cells]:
            own, values = self.scalars.get(obj, {}), other.scalars.get(obj, {})
            if own is not values:
                paths = {path for path, refs in obj.lazy_cells.items() if values.get(path) in refs}
                self.scalars[obj] = {path: it for path, it in own.items() if path not in paths} | {
                    path: values[path] for path in paths if path in values
                }

    def widen_scalars(self, entry_states: Sequence[State]) -> None:
        """Havoc each scalar that a loop changed. This path entered the loop as one of `entry_states`."""
        for obj, values in self.scalars.items():
            before = [start.scalars[obj] for start in entry_states if obj in start.scalars]
            if before and not any(old is values for old in before):
                self.scalars[obj] = {
                    path: value if any(old.get(path, (obj, path)) == value for old in before) else Unknown()
                    for path, value in values.items()
                }

    def join_scalars(self, others: dict[Obj, dict[Path, Scalar]]) -> None:
        """Havoc each scalar whose value differs in `others`."""
        if self.scalars == others:
            return
        for obj in self.scalars | others:
            values, other_values = self.scalars.get(obj, {}), others.get(obj, {})
            if values is not other_values:
                self.scalars[obj] = {
                    path: value if values.get(path, (obj, path)) == other_values.get(path, (obj, path)) else Unknown()
                    for path, value in (values | other_values).items()
                }


def merge_states(states: Iterable[State]) -> list[State]:
    """Join the `states` that have equal pointer cells."""
    states = list(states)
    kept: list[State] = []
    buckets: dict[object, list[State]] = {}
    for state in states:
        # Hashing a state costs more than a few comparisons, and less than many.
        bucket = buckets.setdefault(_compute_merge_key(state) if len(states) > _MAX_BUCKET_SIZE else None, [])
        for other in bucket:
            if other.thrown != state.thrown or _differs_in_retention(other, state):
                continue
            is_equal = other.cells == state.cells
            equivalence = Equivalence.EQUAL if is_equal else compare_cells(other.cells, state.cells)
            if not equivalence or (
                other.configurations != state.configurations and _differs_in_constants(other, state)
            ):
                continue
            if equivalence is Equivalence.LEFT_COVERS:
                state.adopt_objects(other)
            elif equivalence is Equivalence.RIGHT_COVERS:
                other.adopt_objects(state)
                other.cells = state.cells
            elif not is_equal and state.count_cells() < other.count_cells():
                other.cells = state.cells
            other.join(state)
            break
        else:
            bucket.append(state)
            kept.append(state)
    return kept


def list_differing_objects[T](tables: Sequence[Mapping[Obj, T]]) -> set[Obj]:
    first = tables[0]
    differing = {obj for table in tables[1:] for obj, values in table.items() if first.get(obj) is not values}
    return differing.union(*(first.keys() - table.keys() for table in tables[1:]))


def _compute_merge_key(state: State) -> frozenset[tuple[Obj, Obj]]:
    return frozenset(
        (obj, cell.obj)
        for obj, cells in state.cells.items()
        for cell in cells.values()
        if type(cell) is Ref and cell.ownership != "shares"
    )


def _differs_in_retention(left: State, right: State) -> bool:
    """Return True if external code shares, on only one path, an object that is borrowed or allocated explicitly."""
    return left.retained is not right.retained and any(
        obj.first_borrow or obj.origin for obj in left.retained ^ right.retained
    )


def _differs_in_constants(left: State, right: State) -> bool:
    """Return True if a join would forget the value of a variable or member, which a later `#if` may rely on."""
    for obj in list_differing_objects([left.scalars, right.scalars]):
        values, others = left.scalars.get(obj), right.scalars.get(obj)
        # The variables of a scope that only one path has entered do not count.
        if (obj.escaped and obj.name) or (values is not None and others is not None):
            for path, value in (values or {}).items() ^ (others or {}).items():
                if type(value) is int and (type(path[-1]) is str if path else obj.variable):
                    return True
    return False


def _is_different_cell(old: Cell | None, new: Cell | None) -> bool:
    """Compare `old` and `new`. Pointers with the same target are equal, even if one was invalidated."""
    return old[:2] != new[:2] if type(old) is Ref and type(new) is Ref else old != new
