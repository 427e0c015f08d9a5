"""The abstract values: objects, the pointers between them, and symbolic scalars."""

from dataclasses import dataclass
from functools import cache
from typing import Final, Literal, NamedTuple

from msgspec import Struct, field

from ortlint.analysis import limits
from ortlint.analysis.refutation import Refutation
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.models.schema import ObjectKind
from ortlint.ownership import Party, Step

type Key = AbstractValue
"""A member name, a ghost field or the index of an element."""

type Path = tuple[Key, ...]
type Address = tuple[Obj, Path]
type OwnershipKind = Literal["owns", "shares", "points"]
type Arm = tuple[Loc, bool]
"""One arm of an `if`."""

type Phase = Literal["construction", "destruction", "move-assignment"]


@dataclass(frozen=True, eq=False, slots=True)
class GhostField:
    """A field that only the analysis has."""

    name: str


class Part(GhostField):
    """A field of a library object that a model names, as in `result.buffer`. Create it with `get_part`."""

    __slots__ = ()


@cache
def get_part(name: str) -> Part:
    return Part(name)


FIELD_TYPES: Final = (str, GhostField)
"""The types of the keys that are not element indices."""

ANNOTATION = GhostField("annotation")  # a `Shape` or a `WeakTarget`
CAPACITY = GhostField("capacity")
CONSTRUCTED = GhostField("constructed")
COPIED = GhostField("copied")  # the unwritten pointers of this array are copies of unknown ones
DELETER = GhostField("deleter")
DYNAMIC_TYPE = GhostField("dynamic type")  # the class that a virtual call assumed for an unknown object
EXPECTS_EXCEPTION = GhostField("expects exception")  # the depth of the `try` in which a test expects one
INHERITED = GhostField("inherited")  # borrows copied from another library object
QUERIES = GhostField("queries")  # the results of library queries, by function and arguments
RETAINED = GhostField("retained")  # reference-counted objects that external code keeps alive
SIZE = GhostField("size")
TEXT = GhostField("text")
WRAPPED = GhostField("wrapped")  # the content of a class template that has no model
FOUND: Path = (QUERIES, GhostField("found"))  # of an iterator: false if it is the end of its container
MEMBERSHIP: Path = (QUERIES, GhostField("membership"))  # whether a map or set has each key; 0 itself if it has none
OBLIGATION: Path = (GhostField("obligation"),)
ZEROED: Path = (GhostField("zeroed"),)  # the unwritten pointers of this array are null


class Obj(Struct, eq=False):
    """A variable, temporary or heap block. Paths that execute a statement together share the objects that it creates.

    A heap block is an array of `type`, and pointers to it have the path `(0,)`. A pointer that is read before any write
    is materialized lazily and kept in `lazy_cells`, outside any state, so that a read never makes two paths differ. A
    lazily materialized object records its `parent` cell.
    """

    type: TypeId | None = None
    name: str = ""
    variable: bool = False
    kind: ObjectKind | None = None
    origin: Step | None = None
    deallocator: str = ""  # the function that must release it
    inner_family: str | None = None  # from the program's own allocator: what that one frees with, or "" if unknown
    is_array: bool = False  # allocated with `new[]`
    count: AbstractValue = None  # the pointer is null if this element count is 0
    parent: Address | None = None
    parent_ownership: OwnershipKind = "points"  # the ownership kind of the parent cell
    escaped: bool = False  # it comes from external code, which may share it
    nullable: bool = False
    is_expired: bool = False  # a variable whose scope every path has left
    is_watched: bool = False  # a checker reports any access, so loops that may access it are executed
    outputs: list[Obj] | None = None  # for a status: the objects that its call creates on success
    first_borrow: Step | None = None
    lazy_cells: dict[Path, dict[Scalar, Ref]] = field(default_factory=dict)  # keyed by path, then unknown value
    read_paths: dict[Path, None] = field(default_factory=dict)  # scalars read before any write, on any path
    referrers: dict[Obj, None] = field(default_factory=dict)  # every object that pointed here, on any path

    @property
    def tracked(self) -> bool:
        return self.kind is not None and self.kind.tracked

    @property
    def deallocator_spelling(self) -> str:
        """`deallocator` as it is written in source code."""
        return f"{self.deallocator}[]" if self.is_array else self.deallocator

    def accepts_deallocator(self, family: str) -> bool:
        if family == "delete" and self.kind and self.kind.deletable:
            return True
        return not self.deallocator or family == self.deallocator or self.inner_family in ("", family)


class Loan(NamedTuple):
    role: str
    need: frozenset[str]
    latent: bool = False


class MemberOperation(NamedTuple):
    """One member or base of the object at `address` is being constructed, destroyed or move-assigned."""

    address: Address
    owner: str
    member: Party
    phase: Phase


AUTOMATIC_INVALIDATIONS: Final = ("scope-end", "temporary-end")
"""The kinds of invalidation that the language performs, and not a statement of the program."""


class Invalidation(NamedTuple):
    """The event that made a pointer dangle. `call_index` is the index of the top-level call in a class's lifecycle."""

    step: Step
    subject: Party
    member_operations: tuple[MemberOperation, ...] = ()
    call_index: int = 0
    frames: tuple[Frame, ...] = ()  # the call stack at the invalidation
    history: tuple[Step, ...] = ()  # of the pointer that was freed
    jump: Loc | None = None  # the jump that exited the scope
    entry_method: str = ""  # the top-level method in a class's lifecycle


class Ref(NamedTuple):
    """A pointer. When its target is invalidated, `invalidation` is set on every copy."""

    obj: Obj
    path: Path = (0,)
    ownership: OwnershipKind = "points"
    history: tuple[Step, ...] = ()
    loan: Loan | None = None
    invalidation: Invalidation | None = None

    def add_step(self, step: Step) -> Ref:
        history = self.history if len(self.history) < limits.MAX_HISTORY_LENGTH else self.history[:-1]
        return Ref(self.obj, self.path, self.ownership, (*history, step), self.loan, self.invalidation)

    def make_raw_pointer(self) -> Ref:
        return self if self.ownership == "points" else Ref(self.obj, self.path, "points", (), None, self.invalidation)


class Moved(NamedTuple):
    """The null value of a moved-from wrapper."""

    step: Step
    noun: str
    call_index: int
    arm: Arm | None = None


class Unconstructed(NamedTuple):
    """A member whose constructor has not run yet."""

    member: MemberOperation


class ReleaseObligation(NamedTuple):
    """The object requires an explicit release.

    `step` is the acquisition, or None if the pointer escaped to an unknown callee.
    """

    step: Step | None
    call_index: int = 0
    failure_check: Step | None = None  # the branch that found a status to be a failure


class FunctionValue(NamedTuple):
    callee: Symbol


type Cell = Ref | Moved | Unconstructed | ReleaseObligation | FunctionValue | Literal[True]


class Unknown:
    """An unknown scalar or pointer that equals only itself."""

    __slots__ = ()


class Fresh(Unknown):
    """The unknown contents of a newly constructed object, which have no aliases."""

    __slots__ = ()


class Sum(NamedTuple):
    base: AbstractValue
    offset: int


class Term(NamedTuple):
    """Comparisons are reduced to "==" and "<", and negation to "== 0"."""

    operator: str
    left: AbstractValue
    right: AbstractValue
    size: int = 1


class Havocked(Struct, frozen=True):
    """The value at `path` in `obj` after one execution of a statement, identified by `unknown`, havocked it."""

    unknown: Unknown
    obj: Obj
    path: Path


class Derived(Struct, frozen=True):
    """An unknown function of `source`. Paths that execute a statement together share `unknown`, so they agree on it."""

    unknown: Unknown
    source: Key


class Membership(Struct, frozen=True):
    """Whether a map or set has a key, while the ghost field `entry` holds the unknown value `version`."""

    entry: Address
    version: AbstractValue


class PointerOffset(Struct, frozen=True):
    """The sum of a null or unknown `pointer` and `index`."""

    pointer: AbstractValue
    index: AbstractValue


class StringKey(Struct, frozen=True):
    """A string literal as the index of an element, where a plain `str` would name a member."""

    text: str


class CompositeKey(Struct, frozen=True):
    """A struct, tuple or range as the key of a map or set."""

    parts: tuple[AbstractValue, ...]


class BorrowKey(Struct, frozen=True):
    """The index of an inherited borrow."""

    history: tuple[Step, ...]


class Shape(NamedTuple):
    """The values that determine whether a matrix can reuse its storage. None is an unknown component."""

    components: tuple[AbstractValue, ...]


class WeakTarget(NamedTuple):
    address: Address


type Symbolic = Unknown | Sum | Term | Havocked | Derived | Membership | PointerOffset | Address | Obj
"""An `Address` stands for the value that it held on entry, and an `Obj` for whether a pointer to it is non-null."""

type Scalar = int | str | Symbolic | GhostField | StringKey | CompositeKey | BorrowKey | Shape | WeakTarget | None
"""A value that paths may differ in and still be joined. 0 is also the null pointer, and None is an absent operand."""

type AbstractValue = Cell | Scalar

type PathCondition = dict[AbstractValue | tuple[Literal["value", "text"], AbstractValue], int | str]
"""The truth value of each assumed condition, and the constant "value" or "text" that a symbol was assumed to have."""


class Actual(NamedTuple):
    """An evaluated `Argument`."""

    value: AbstractValue
    type: TypeId | None
    mode: Literal["value", "lvalue", "rvalue"]
    loc: Loc


class Leak(NamedTuple):
    obj: Obj
    obligation: ReleaseObligation
    steps: tuple[Step, ...]
    holder: Party
    refuted_by: Refutation | None
    owner_classes: tuple[str, ...]  # whose destruction loses the pointer


class Frame:
    """A stack frame. Variables are created on first use, and again each time their block is entered."""

    __slots__ = ("call_loc", "frames", "function", "needed_path_count", "result", "variables")

    def __init__(self, function: Function, call_loc: Loc, callers: tuple[Frame, ...]) -> None:
        self.function, self.call_loc = function, call_loc
        self.frames: tuple[Frame, ...] = (*callers, self)
        self.needed_path_count = 0
        self.variables: list[Obj | None] = [None] * len(function.locals)
        self.result = Obj(function.result_type, variable=True)

    def get_variable(self, index: int) -> Obj:
        obj = self.variables[index]
        if obj is None:
            declared = self.function.locals[index]
            origin = Step("allocate", declared.loc, declared.name, "", self.function.name)
            obj = self.variables[index] = Obj(declared.type, declared.name, True, origin=origin)
        return obj
