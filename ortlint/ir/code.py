"""Function bodies: side-effect-free lvalues and values inside structured statements.

Every side effect is a statement, in evaluation order. Casts are not represented. A reference is a pointer: it is bound
by storing an address and used through `Deref`. A base class has the address of its derived object. A class object is
never a value; it is constructed in an lvalue and passed by address.
"""

from typing import Literal

from msgspec import Struct

from ortlint.ir.location import Loc

type TypeId = str
"""Key into `Unit.types`. Equal ids mean equal types in every unit."""

type Symbol = str
"""`USR@file`: the file defines the class, or first declares the function or variable."""


def get_usr(symbol: Symbol) -> str:
    return symbol.rpartition("@")[0]


def get_declaring_file(symbol: Symbol) -> str:
    return symbol.rpartition("@")[2]


class Node(Struct, frozen=True, array_like=True, tag=True, tag_field="node", gc=False):
    pass


class Local(Node, frozen=True):
    """A parameter, variable or temporary: an index into `Function.locals`."""

    index: int


class Global(Node, frozen=True):
    """A variable with static storage: a key into `Unit.globals`."""

    symbol: Symbol


class Result(Node, frozen=True):
    """The storage for the return value of the current function."""


class Field(Node, frozen=True):
    """A data member or lambda capture. The parts of a `std::tuple` are named "0", "1" and so on."""

    base: LValue
    name: str


class Deref(Node, frozen=True):
    pointer: Value


type LValue = Local | Global | Result | Field | Deref


class Const(Node, frozen=True):
    """An integer, character, bool or enumerator; a string literal; or None for a null pointer."""

    value: int | str | None


class Load(Node, frozen=True):
    """Reads the scalar in `lvalue` or, if `pointer` is set, the pointer or reference in it."""

    lvalue: LValue
    pointer: bool


class AddressOf(Node, frozen=True):
    lvalue: LValue


class Decay(Node, frozen=True):
    """The address of the first element of an array or `std::array`."""

    lvalue: LValue


class Offset(Node, frozen=True):
    """Pointer arithmetic: `p[i]` is `Deref(Offset(p, i))`."""

    pointer: Value
    index: Value


class Operation(Node, frozen=True):
    """A built-in operator on integers, bools or (for comparisons and `!`) pointers and floats, spelled as in C.

    The operator "float" makes an uninterpreted symbol of the literal that its first operand spells.
    """

    operator: str
    operands: tuple[Value, ...]


class FunctionRef(Node, frozen=True):
    """A pointer to a function, or a function-pointer field of a library's table: a key into `Unit.callees`."""

    callee: Symbol


class Unknown(Node, frozen=True):
    """An unmodelled value, such as a float. `reads` keeps the pointer accesses in its operands."""

    reads: tuple[Value, ...] = ()


type Macros = tuple[tuple[str, str | None], ...]
"""The name and the `-D` argument of each macro that a configuration sets. None stands for `-U`."""


class Configuration(Node, frozen=True):
    """True if the file is compiled with one of the `candidates` at `indices`.

    The front end never emits it. It is the condition of an `If` in a body that was merged from several units.
    """

    indices: tuple[int, ...]
    candidates: tuple[Macros, ...]


type Value = Const | Load | AddressOf | Decay | Offset | Operation | FunctionRef | Unknown | Configuration


class Argument(Struct, frozen=True, array_like=True, gc=False):
    """`value` is the scalar or pointer itself in mode "value", and otherwise the address of the object.

    "lvalue" and "rvalue" bind a reference parameter; a const xvalue is an "lvalue", since it cannot be moved from. A
    class passed by value is first constructed in its own temporary, which is then an "rvalue". A braced
    `std::initializer_list` is the "lvalue" of a temporary array. `type` is the expression's type, without reference,
    before any conversion to a base class or to `void*`.
    """

    value: Value
    type: TypeId
    mode: Literal["value", "lvalue", "rvalue"]
    loc: Loc


class Store(Node, frozen=True):
    """Writes a scalar or pointer to `lvalue`, or binds a reference."""

    loc: Loc
    lvalue: LValue
    value: Value


class Evaluate(Node, frozen=True):
    """Evaluates `value` for its reads and discards the result. `non_null` marks a pointer that is then dereferenced."""

    loc: Loc
    value: Value
    non_null: bool = False


class Call(Node, frozen=True):
    """Calls `callee`, a key into `Unit.callees`, or else the function pointer `target`.

    A constructor constructs its object in `result` and has no receiver. Any other call constructs a class result there,
    or stores a scalar, pointer or reference there; only `void` and unused scalars have no `result`. `receiver` is the
    object of a method or member operator, never in mode "value". `arguments` includes default arguments. `virtual` is
    set for dynamic dispatch.
    """

    loc: Loc
    callee: Symbol | None
    arguments: tuple[Argument, ...]
    result: LValue | None
    result_type: TypeId
    receiver: Argument | None = None
    virtual: bool = False
    target: Value | None = None


class Transfer(Node, frozen=True):
    """Copy or move construction, or assignment if `assign` is set, from an object of the same class.

    The analysis selects the user-defined special member, the model or the memberwise default. `move` means that
    `source` is a non-const rvalue. `elidable` marks `return local;`. `loc` covers the source expression.
    """

    loc: Loc
    lvalue: LValue
    source: LValue
    type: TypeId
    move: bool
    assign: bool = False
    elidable: bool = False


class DefaultInit(Node, frozen=True):
    """Constructs an object or array with no arguments. If `zero` is set, scalars and pointers are zero-initialised.

    Aggregate initialisation is a `DefaultInit` with `parts_follow`, which only starts the object's lifetime, followed
    by one initialisation for each member or explicit element.
    """

    loc: Loc
    lvalue: LValue
    type: TypeId
    zero: bool = False
    parts_follow: bool = False


class New(Node, frozen=True):
    """Allocates storage for `type` and stores its address in `lvalue`. Later statements construct the object.

    `allocator` is the class-specific `operator new` or `operator new[]` that the expression selects. `count` is the
    length of an array.
    """

    loc: Loc
    lvalue: LValue
    type: TypeId
    array: bool
    allocator: Symbol | None = None
    count: Value | None = None


class Delete(Node, frozen=True):
    """`deallocator` is the class-specific `operator delete` or `operator delete[]` that the expression selects."""

    loc: Loc
    pointer: Value
    type: TypeId
    array: bool
    deallocator: Symbol | None = None


class RejectedCopy(Node, frozen=True):
    """A call to the deleted copy operation of `type`, which the compiler rejected.

    `loc` covers the source expression.
    """

    loc: Loc
    type: TypeId
    source: LValue | None


class Opaque(Node, frozen=True):
    """Code that could not be lowered. It may have any effect on `lvalues`."""

    loc: Loc
    lvalues: tuple[LValue, ...]
    reason: str


class Block(Node, frozen=True):
    """A scope, or the temporaries of a full expression. On every exit, `locals` are destroyed in reverse order.

    Each local that is not a parameter belongs to one block. `loc` is the closing brace or the whole expression.
    """

    loc: Loc
    locals: tuple[int, ...]
    body: tuple[Statement, ...]


class If(Node, frozen=True):
    loc: Loc
    condition: Value
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...]


class Loop(Node, frozen=True):
    """Runs `test`, checks `condition`, runs `body`, then `step`. A do-while skips the first test."""

    loc: Loc
    test: tuple[Statement, ...]
    condition: Value
    body: tuple[Statement, ...]
    step: tuple[Statement, ...]
    test_first: bool = True


class ForEach(Node, frozen=True):
    """A range-based for loop.

    Each iteration stores an element's address in `cursor`, from which `body` initialises the loop variable.
    """

    loc: Loc
    range: LValue
    range_type: TypeId
    cursor: LValue
    body: tuple[Statement, ...]


class Jump(Node, frozen=True):
    """`return` follows the write to `Result`. `break` and `continue` belong to the nearest loop, never a switch."""

    loc: Loc
    kind: Literal["return", "break", "continue", "throw"]


class Goto(Node, frozen=True):
    """Continues at a `Label` in an enclosing statement list. A switch is tests and gotos before its labelled body."""

    loc: Loc
    label: str


class Label(Node, frozen=True):
    loc: Loc
    name: str


class Try(Node, frozen=True):
    loc: Loc
    body: tuple[Statement, ...]
    handlers: tuple[Block, ...]


class StaticInit(Node, frozen=True):
    """Runs `body` the first time that control reaches a static local."""

    loc: Loc
    symbol: Symbol
    body: tuple[Statement, ...]


type Statement = (
    Store
    | Evaluate
    | Call
    | Transfer
    | DefaultInit
    | New
    | Delete
    | RejectedCopy
    | Opaque
    | Block
    | If
    | Loop
    | ForEach
    | Jump
    | Goto
    | Label
    | Try
    | StaticInit
)
