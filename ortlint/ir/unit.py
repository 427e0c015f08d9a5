"""Declarations: the types, functions, classes and globals of one translation unit."""

from typing import Literal

from msgspec import Struct

from ortlint.ir.code import Block, Symbol, TypeId
from ortlint.ir.location import Loc


class Type(Struct, frozen=True, array_like=True, gc=False):
    """A canonical type without top-level qualifiers.

    `name` is a record's qualified name without template arguments or inline namespaces (`std::basic_string`), or
    the spelling of a number type. `arguments` holds the pointee, the element, or a record's type arguments with
    packs expanded and the standard library's default allocators, traits, comparators and deleters left out.
    `symbol` is set for a class or closure that the project declares. `const` is about the pointee or referent.
    `length` is that of an array or `std::array`. `constants` are a record's integer template arguments.
    """

    kind: Literal["void", "number", "pointer", "reference", "array", "record", "function", "unknown"]
    name: str = ""
    arguments: tuple[TypeId, ...] = ()
    symbol: Symbol | None = None
    const: bool = False
    length: int | None = None
    constants: tuple[int, ...] = ()


class Callee(Struct, frozen=True, array_like=True, gc=False):
    """What a call site knows of a function.

    `name` is qualified like `Type.name`: `std::vector::push_back`, `Ort::Env::Env`, `cv::Mat::operator()`. Every
    conversion function is `Class::operator cast`. A call through a function-pointer field of a struct is named after
    the field (`OrtApi::Run`) and has no receiver. `library` means declared outside the project's own files.
    `constants` are the integer template arguments (`std::get<1>`). `lifetimebound` lists marked parameters,
    with -1 for the object.
    """

    name: str
    kind: Literal["function", "method", "constructor", "destructor"]
    parameters: tuple[TypeId, ...]
    library: bool
    const: bool = False
    noreturn: bool = False
    constants: tuple[int, ...] = ()
    lifetimebound: tuple[int, ...] = ()
    type_argument: str = ""  # the first template argument of a library's static method, as clang prints it


class Variable(Struct, frozen=True, array_like=True, gc=False):
    """A variable or temporary. A temporary has no `name`, and its `loc` covers the expression that creates it."""

    name: str
    type: TypeId
    loc: Loc


class Initializer(Struct, frozen=True, array_like=True, gc=False):
    """An explicit constructor initialiser.

    `target` is a member name, or the type id of a base or of the class itself.
    """

    target: str
    body: Block


class Function(Struct, frozen=True, array_like=True, weakref=True):
    """A function definition; a template appears once for each instantiation.

    `locals` starts with the pointer `this`, if there is an `owner`, and then the `parameter_count` parameters. A
    lambda's owner is its closure class, and its captures are fields of `this`. `body` contains only explicit code: the
    analysis constructs and destroys members and bases. `loc` covers the name. `references` lists each function and
    global that the code names. `overrides` is transitive.
    """

    symbol: Symbol
    name: str
    kind: Literal["function", "method", "constructor", "destructor", "lambda", "initializer"]
    loc: Loc
    owner: TypeId | None
    parameter_count: int
    locals: tuple[Variable, ...]
    result_type: TypeId
    body: Block
    initializers: tuple[Initializer, ...] = ()
    references: tuple[Symbol, ...] = ()
    overrides: tuple[Symbol, ...] = ()
    is_synthetic: bool = False  # the front end chose its template arguments

    @property
    def input_count(self) -> int:
        """The number of `locals` that a call binds: `this`, if any, and the parameters."""
        return self.parameter_count + bool(self.owner)


class Member(Struct, frozen=True, array_like=True, gc=False):
    """A data member or capture. `initializer` is a function of `this` that runs its in-class initialiser."""

    name: str
    type: TypeId
    loc: Loc
    public: bool
    initializer: Symbol | None = None


class Base(Struct, frozen=True, array_like=True, gc=False):
    type: TypeId
    loc: Loc


class Method(Struct, frozen=True, array_like=True, gc=False):
    """A member function that the user declared, also listed in `Unit.callees`. "call" is `operator()`."""

    symbol: Symbol
    role: Literal["method", "call", "constructor", "destructor", "copy", "move", "copy-assign", "move-assign", "static"]
    public: bool
    definition: Literal["written", "default", "deleted", "pure"] = "written"
    required_arguments: int = 0
    is_instantiation: bool = False  # of a member template, which only the units that use it have


class Class(Struct, frozen=True, array_like=True, gc=False):
    """A class, struct, union or closure that the project defines. `incomplete` means that some of it did not parse.

    `deallocator` and `array_deallocator` are its own or inherited `operator delete` and `operator delete[]`. `public`
    is False for a private or protected nested class.
    """

    symbol: Symbol
    type: TypeId
    name: str
    loc: Loc
    bases: tuple[Base, ...]
    members: tuple[Member, ...]
    methods: tuple[Method, ...]
    incomplete: bool = False
    deallocator: Symbol | None = None
    array_deallocator: Symbol | None = None
    public: bool = True


class GlobalVariable(Struct, frozen=True, array_like=True, gc=False):
    """`initializer` is the function that runs before `main`; None for static locals and `extern` declarations."""

    symbol: Symbol
    variable: Variable
    initializer: Symbol | None = None
    const: bool = False
    thread_local: bool = False


class Gap(Struct, frozen=True, array_like=True, gc=False):
    """Code that was not analysed. A `fatal` gap hides all the ORT code of a file.

    `oversized_function` names the function that exceeds a bound of the analysis at `loc`, if that is the cause.
    """

    loc: Loc
    reason: str
    fatal: bool = False
    oversized_function: str = ""


class Unit(Struct, frozen=True, array_like=True):
    """One source file under one configuration, with what it uses from the project's headers.

    `globals` are in order of definition, which is their order of construction.
    `gaps` holds the unparsed code outside any function; inside a function, such code is an `Opaque` statement.
    """

    file: str
    types: dict[TypeId, Type]
    callees: dict[Symbol, Callee]
    functions: tuple[Function, ...]
    classes: tuple[Class, ...]
    globals: tuple[GlobalVariable, ...]
    gaps: tuple[Gap, ...] = ()
