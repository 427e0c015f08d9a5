"""The state of one function during lowering."""

from dataclasses import dataclass, field

from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.context import LoweringContext
from ortlint.frontend.lower.sources import FileError
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Block, Deref, Global, Load, Local, LValue, Statement, Symbol, Value
from ortlint.ir.location import Loc
from ortlint.ir.unit import Variable

EXPRESSION_DEPTH_LIMIT = 4000
# Deeper terms are truncated, so that the IR stays shallow enough for recursive traversal.
TERM_DEPTH_LIMIT = 40
STATEMENT_DEPTH_LIMIT = 100


@dataclass(slots=True)
class LexicalScope:
    """Statements, and the locals that are destroyed after them. `names` maps the variables declared directly in it."""

    outer_statements: list[Statement]
    statements: list[Statement] = field(default_factory=list)
    locals: list[int] = field(default_factory=list)
    names: dict[str, tuple[Local, Ty]] = field(default_factory=dict)


@dataclass(slots=True)
class SwitchContext:
    end: str
    cases: list[tuple[Cursor, str]] = field(default_factory=list)


class FunctionBuilder:
    def __init__(self, context: LoweringContext, loc: Loc, owner: Ty | None, result: Ty) -> None:
        self.context = context
        self.sources = context.sources
        self.types = context.types
        self.owner = owner
        self.result = result
        self.closure = context.closures.get(owner) if owner else None
        self.locals: list[Variable] = []
        self.local_types: list[Ty] = []
        self.parameter_end = 0
        self.variables: dict[int, tuple[Local, Ty]] = {}
        self.references: dict[Symbol, None] = {}

        self.output: list[Statement] = []
        self.scopes = [LexicalScope(self.output, self.output)]
        self.temporaries = self.scopes[0].locals
        self.expression_depth = 0
        self.statement_depth = 0
        self._label_count = 0

        self.default_location = loc
        self.location_override: Loc | None = None
        """The location of code that is written elsewhere, such as a default argument."""
        self.this: Value | None = None
        self.static_symbol: Symbol | None = None
        """The variable with static storage that is being initialised."""
        self.element: tuple[Cursor, LValue] | None = None
        """The implicit `*begin` of the range-for whose variable is being initialised, and the element it denotes."""
        self.break_targets: list[SwitchContext | None] = []
        self.init_statement_contexts: list[tuple[Cursor, LexicalScope, list[Statement]]] = []
        """Enclosing statements that may have an init-statement, which libclang does not visit, and where to emit it."""
        self.statement: Cursor | None = None
        self.statement_start: Cursor | None = None
        """The member's name, while `statement` is the expression of a constructor initialiser."""
        self.handled_errors: set[FileError] = set(context.rejected_captures) if self.closure else set()

        if owner:
            self.this = Load(self.create_local("this", self.types.get_pointer_type(owner), loc, []), True)

    def get_type(self, expression: Cursor) -> Ty:
        return self.types.convert_type(expression.type)

    def get_current_element(self, expression: Cursor) -> LValue | None:
        element = self.element
        return element[1] if element and expression.node == element[0].node else None

    def get_loc(self, cursor: Cursor, anchor: Cursor | None = None) -> Loc:
        return self.location_override or self.sources.get_loc(cursor, anchor) or self.default_location

    def get_name_loc(self, cursor: Cursor) -> Loc:
        return self.location_override or self.sources.get_name_loc(cursor) or self.default_location

    def emit(self, statement: Statement) -> None:
        self.output.append(statement)

    def add_reference(self, signature: Signature) -> Symbol:
        symbol = self.context.add_reference(signature)
        self.references[symbol] = None
        return symbol

    def create_label(self, purpose: str) -> str:
        self._label_count += 1
        return f"{purpose}.{self._label_count}"

    def create_local(self, name: str, ty: Ty, loc: Loc, owner: list[int]) -> Local:
        owner.append(len(self.locals))
        self.locals.append(Variable(name, ty.id, loc))
        self.local_types.append(ty)
        return Local(owner[-1])

    def declare_local(self, declaration: Cursor, ty: Ty, scope: LexicalScope | None = None) -> Local:
        scope = scope or self.scopes[-1]
        local = self.create_local(declaration.spelling, ty, self.get_name_loc(declaration), scope.locals)
        self.variables[declaration.identity] = scope.names[declaration.spelling] = local, ty
        return local

    def create_temporary(self, ty: Ty, loc: Loc) -> Local:
        return self.create_local("", ty, loc, self.temporaries)

    def create_extended_temporary(self, ty: Ty, loc: Loc) -> LValue:
        """Create a temporary whose lifetime is extended to that of the variable being initialised."""
        if self.static_symbol:
            return Global(self.context.create_static_temporary(self.static_symbol, ty, loc))
        return self.create_local("", ty, loc, self.scopes[-1].locals)

    def get_receiver_object(self) -> LValue | None:
        """Return the object that `this` points to in the IR, which in a lambda is the closure."""
        return Deref(self.this) if self.this else None

    def push_statement_list(self) -> list[Statement]:
        """Emit into a new statement list. Return the previous list, to be passed to `pop_statement_list`."""
        outer, self.output = self.output, []
        return outer

    def pop_statement_list(self, outer: list[Statement]) -> tuple[Statement, ...]:
        collected, self.output = self.output, outer
        return tuple(collected)

    def open_scope(self) -> LexicalScope:
        scope = LexicalScope(self.output)
        self.scopes.append(scope)
        self.output = scope.statements
        return scope

    def close_scope(self, statement: Cursor) -> None:
        scope = self.scopes.pop()
        self.output = scope.outer_statements
        if scope.locals:
            self.emit(Block(self.get_closing_loc(statement), tuple(scope.locals), tuple(scope.statements)))
        else:
            self.output.extend(scope.statements)

    def get_closing_loc(self, statement: Cursor) -> Loc:
        return self.location_override or self.sources.get_closing_loc(statement) or self.default_location


class FullExpression:
    """A context manager that wraps the temporaries created inside it in a block, which destroys them."""

    __slots__ = ("_builder", "_expression", "_outer", "_start", "temporaries")

    def __init__(self, builder: FunctionBuilder, expression: Cursor) -> None:
        self._builder = builder
        self._expression = expression
        self.temporaries: list[int] = []

    def __enter__(self) -> FullExpression:
        builder = self._builder
        self._outer, builder.temporaries = builder.temporaries, self.temporaries
        self._start = len(builder.output)
        return self

    def __exit__(self, *_: object) -> None:
        builder = self._builder
        builder.temporaries = self._outer
        if self.temporaries:
            block = Block(
                builder.get_loc(self._expression), tuple(self.temporaries), tuple(builder.output[self._start :])
            )
            builder.output[self._start :] = [block]

    @property
    def has_objects(self) -> bool:
        return any(self._builder.local_types[index].is_object for index in self.temporaries)
