"""Compares the cells of two paths up to differences that cannot change a hazard."""

from collections.abc import Container, Hashable, Iterable, Mapping
from enum import Enum, auto

from ortlint.analysis.domain.values import FIELD_TYPES, Cell, Obj, Path, Ref, StringKey

type Cells = Mapping[Obj, Mapping[Path, Cell]]
type _Entry = tuple[Obj, Path, Ref]

_NO_CELLS: Mapping[Path, Cell] = {}
_CONSTANT_KEY_TYPES = (int, StringKey, *FIELD_TYPES)


class Equivalence(Enum):
    EQUAL = auto()  # except in pointers that can be ignored
    LEFT_COVERS = auto()
    RIGHT_COVERS = auto()


def compare_cells(left: Cells, right: Cells) -> Equivalence | None:
    """Return which of `left` and `right` can stand for both, or None if neither can.

    Paths that run the same code in different branches create distinct objects for the same role, so these are compared
    by role. A buffer borrow must have the same target in both. The covering path may have further elements at unknown
    indices, which the other would materialize lazily.
    """
    if (left_only := _list_differences(left, right)) is None or (right_only := _list_differences(right, left)) is None:
        return None
    if not (left_only or right_only):
        return Equivalence.EQUAL
    common = {ref.obj for _, _, ref in left_only} & {ref.obj for _, _, ref in right_only}
    common |= left.keys() & right.keys()
    left_facts, right_facts = _collect_facts(left_only, common), _collect_facts(right_only, common)
    if not all(is_optional for is_optional, _ in left_facts ^ right_facts):
        return None
    if left_facts >= right_facts:
        return Equivalence.LEFT_COVERS
    return Equivalence.RIGHT_COVERS if right_facts >= left_facts else None


def _list_differences(cells: Cells, others: Cells) -> list[_Entry] | None:
    """Return the pointers in `cells` that `others` lacks, or None if a difference excludes an equivalence."""
    found = []
    for obj, values in reversed(cells.items()):  # type: ignore[call-overload]  # recent objects differ most often
        if (other_values := others.get(obj, _NO_CELLS)) is not values:
            for path, cell in values.items():
                if cell != other_values.get(path):
                    if type(cell) is not Ref or cell.invalidation:
                        return None
                    if not _can_ignore(cell):
                        found.append((obj, path, cell))
    return found


def _can_ignore(ref: Ref) -> bool:
    """Return True for a share of an unborrowed buffer, without which its lifetime can only be shorter, and for a borrow
    through a field of a library's struct that the program never wrote.
    """
    obj = ref.obj
    if obj.kind or obj.type or (ref.loan and ref.loan.role == "buffer"):
        return False
    if ref.ownership == "shares":
        return not obj.first_borrow
    return bool(
        ref.loan and obj.parent and obj.parent[0].variable and not obj.escaped and obj.parent_ownership == "points"
    )


def _collect_facts(entries: Iterable[_Entry], common: Container[Obj]) -> set[tuple[bool, Hashable]]:
    """Describe each of `entries` by the roles of its objects, with whether a covered path may lack it."""

    def get_role(obj: Obj) -> Hashable:
        if obj.parent:
            return get_role(obj.parent[0]), _abstract_path(obj.parent[1])
        if obj in common or not (obj.origin or obj.kind):
            return obj
        return obj.origin if obj.variable else (obj.kind, obj.type, obj.deallocator)

    facts: set[tuple[bool, Hashable]] = set()
    for obj, path, ref in entries:
        root, path = obj, _abstract_path(path)
        while root.parent:
            root = root.parent[0]
        is_element = None in path and ref.ownership == "owns" and not ref.obj.first_borrow
        is_optional = is_element or bool(ref.loan and ref.loan.role == "allocator" and root.kind and root not in common)
        is_buffer = ref.loan is not None and ref.loan.role == "buffer"
        target: Hashable
        if is_buffer:  # the offset into the buffer does not change what invalidates it
            target = ref.obj, ref.path[:-1] if ref.path and not isinstance(ref.path[-1], FIELD_TYPES) else ref.path
        else:
            target = get_role(ref.obj), _abstract_path(ref.path)
        facts.add((is_optional, (get_role(obj), path, target, ref.ownership, ref.loan)))
    return facts


def _abstract_path(path: Path) -> Path:
    return tuple([key if isinstance(key, _CONSTANT_KEY_TYPES) else None for key in path])
