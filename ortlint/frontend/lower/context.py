"""State shared by the functions of one unit: its tables, and the worklist of definitions to lower."""

from collections import defaultdict
from dataclasses import dataclass, field

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower.callees import CalleeTable, Signature
from ortlint.frontend.lower.names import NameResolver, derive_symbol
from ortlint.frontend.lower.sources import FileError, SourceManager
from ortlint.frontend.lower.types import Ty, TypeTable
from ortlint.frontend.lower.worklist import Worklist
from ortlint.ir.code import Global, Symbol, TypeId
from ortlint.ir.location import Loc
from ortlint.ir.unit import Class, Function, GlobalVariable, Variable


@dataclass(slots=True)
class Closure:
    expression: Cursor
    captures: dict[str, Ty] = field(default_factory=dict)


class LoweringContext:
    def __init__(self, sources: SourceManager) -> None:
        self.sources = sources
        self.names = NameResolver(self.sources)
        self.worklist = Worklist(self.sources)
        self.types = TypeTable(self.sources, self.names, self.worklist.add)
        self.callees = CalleeTable(self.sources, self.names, self.types)
        self.functions: dict[Symbol, Function] = {}
        self.classes: dict[Symbol, Class] = {}
        self.globals: dict[Symbol, GlobalVariable] = {}
        self.rejected_captures: set[FileError] = set()
        self.closures: dict[Ty, Closure] = {}
        self.call_operators: defaultdict[int, list[Cursor]] = defaultdict(list)
        """The instantiations of each generic lambda, by the identity of its class."""
        self.global_names: dict[str, tuple[Global, Ty]] = {}
        self.ambiguous_fields: set[tuple[TypeId, str]] = set()
        """The class and name of each field whose name another base of some derived class has too."""
        self.field_names: dict[int, str] = {}
        self._global_symbols: dict[int, Symbol] = {}
        self._used: set[Signature] = set()

    def add_reference(self, signature: Signature) -> Symbol:
        """Records that a function is called or named."""
        if signature not in self._used:
            self._used.add(signature)
            self.callees.register(signature)
            definition = signature.declaration and signature.declaration.get_definition()
            if definition and (self.sources.get_file(definition).is_primary or _may_affect_memory(signature)):
                self.worklist.add(definition)
        return signature.symbol

    def register_global(self, declaration: Cursor, used_at: Loc) -> Symbol:
        symbol = self._global_symbols.get(declaration.identity)
        if symbol is None:
            symbol = self._global_symbols[declaration.identity] = self.names.get_symbol(declaration)
            definition = declaration.get_definition()
            primary_declaration = definition or declaration
            variable = Variable(
                primary_declaration.spelling,
                self.types.get_declared_type(primary_declaration).id,
                self.sources.get_name_loc(primary_declaration) or used_at,
            )
            self.globals.setdefault(symbol, GlobalVariable(symbol, variable))
            if primary_declaration.get_parent().kind in Kind.FUNCTIONS:
                return symbol
            self.global_names[primary_declaration.spelling] = (
                Global(symbol),
                self.types.get_declared_type(primary_declaration),
            )
            if definition:
                self.worklist.add(definition)
        return symbol

    def create_static_temporary(self, owner: Symbol, ty: Ty, loc: Loc) -> Symbol:
        """Create a temporary whose lifetime is extended by `owner`, a variable with static storage."""
        symbol = derive_symbol(owner, f"temporary{loc.line}.{loc.column}")
        self.globals[symbol] = GlobalVariable(symbol, Variable("", ty.id, loc))
        return symbol


def _may_affect_memory(signature: Signature) -> bool:
    return (
        signature.callee.kind != "function"
        or signature.callee.noreturn
        or any(ty.kind not in ("number", "void") for ty in (signature.result, *signature.parameters))
    )
